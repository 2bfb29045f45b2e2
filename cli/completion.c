/* Shell completions, from the tables of commands and options. */
#include "cli.h"

#include <string.h>

/* Prints text for the inside of single quotes, with a backslash before each `special`. */
static void print_quoted(const char *text, const char *special) {
  for (; *text; text++)
    if (*text == '\'')
      fputs("'\\''", stdout);
    else
      printf(strchr(special, *text) ? "\\%c" : "%c", *text);
}

static void print_bash_words(void) {
  puts("  case $2:${COMP_WORDS[1]} in");
  EACH_COMMAND (command) {
    printf("    -*:%s) words='--help", command->name);
    EACH_OPTION (option)
      if (takes_option(command, option))
        printf(" --%s", option->name);
    puts("' ;;");
  }
  puts("  esac\n  case $3 in\n    --generate) words='man markdown bash zsh fish' ;;");
  EACH_OPTION (option)
    if (is_choice(option)) {
      printf("    --%s) words='", option->name);
      print_choices(option, " ");
      puts("' ;;");
    }
  puts("  esac");
}

void print_bash_completion(void) {
  puts("_lakatos() {\n  local words=");
  print_bash_words();
  fputs("  [ \"$COMP_CWORD\" -gt 1 ] || words='--help --version --generate", stdout);
  EACH_COMMAND (command)
    printf(" %s", command->name);
  puts("'\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
       "complete -o default -F _lakatos lakatos");
}

static void print_zsh_option(const lakatos_option_t *option) {
  printf(" \\\n    '--%s[", option->name);
  print_quoted(option->help, "[]:\\");
  putchar(']');
  if (is_choice(option)) {
    fputs(":choice:(", stdout);
    print_choices(option, " ");
    putchar(')');
  } else if (option->argument)
    printf(":%s:%s", option->name, strstr(option->argument, "FILE") ? "_files" : "");
  putchar('\'');
}

void print_zsh_completion(void) {
  puts("#compdef lakatos\nif (( CURRENT == 2 )); then\n  local -a subcommands=(");
  EACH_COMMAND (command) {
    printf("    '%s:", command->name);
    print_quoted(command->summary, "");
    puts("'");
  }
  puts("  )\n  _describe command subcommands\n  return\nfi\n"
       "shift words\n(( CURRENT-- ))\ncase $words[1] in");
  EACH_COMMAND (command) {
    printf("  %s) _arguments '*:file:_files'", command->name);
    EACH_OPTION (option)
      if (takes_option(command, option))
        print_zsh_option(option);
    puts(" ;;");
  }
  puts("esac");
}

static void print_fish_option(const lakatos_option_t *option) {
  fputs("complete -c lakatos -n '__fish_seen_subcommand_from", stdout);
  EACH_COMMAND (command)
    if (takes_option(command, option))
      printf(" %s", command->name);
  printf("' -l %s%s", option->name, option->argument ? " -r" : "");
  if (option->letter)
    printf(" -s %c", option->letter);
  if (is_choice(option)) {
    fputs(" -f -a '", stdout);
    print_choices(option, " ");
    putchar('\'');
  }
  fputs(" -d '", stdout);
  print_quoted(option->help, "\\");
  puts("'");
}

void print_fish_completion(void) {
  EACH_COMMAND (command) {
    printf("complete -c lakatos -n __fish_use_subcommand -f -a %s -d '", command->name);
    print_quoted(command->summary, "\\");
    puts("'");
  }
  EACH_OPTION (option)
    print_fish_option(option);
}
