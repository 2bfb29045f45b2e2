/* The man page and docs/commands.md, from the tables of commands and options. */
#include "cli.h"

#include <string.h>

static const char *const STATUSES[][2] = {
    {"0", "The answer is the wanted one. For learn, that is a complete and consistent program or, "
          "under a cost that allows errors, any program."},
    {"1", "There is no such answer, or none was found before the run stopped."},
    {"2", "The input or the usage is wrong, or the output could not be written."}};

static const char STREAMS[] =
    "The result goes to standard output; warnings, notes and progress go to standard error. "
    "A time limit, a memory limit, Ctrl-C and SIGTERM all end a run with its best result so far.";

static const char TRUST[] =
    "A task's background (bk.pl, or Aleph's .b file) and its exs.pl are Prolog programs, and run "
    "with your rights: use only tasks that you trust. Tables and the models learned from them are "
    "data, and never run.";

/* Puts a backslash before each of the `special` characters. */
static void print_escaped(const char *text, const char *special) {
  for (; *text; text++)
    printf(strchr(special, *text) ? "\\%c" : "%c", *text);
}

static void print_roff(const char *before, const char *text, const char *after) {
  fputs(before, stdout);
  print_escaped(text, "-\\");
  fputs(after, stdout);
}

static bool in_section(const Subcommand *command, const lakatos_option_t *option) {
  return command ? lists_option(command, option) : is_common(option);
}

/* With no command, prints the options that all share. */
static void print_man_options(const Subcommand *command) {
  EACH_OPTION (option) {
    if (!in_section(command, option))
      continue;
    puts(".TP");
    if (option->letter)
      printf("\\fB\\-%c\\fR, ", option->letter);
    print_roff("\\fB\\-\\-", option->name, "\\fR");
    if (option->argument)
      print_roff(" \\fI", is_choice(option) ? "CHOICE" : option->argument, "\\fR");
    print_roff("\n\\&", option->help, "\n");
    if (option->initial)
      print_roff("(default: ", option->initial, ")\n");
    if (is_choice(option)) {
      fputs("(choices: ", stdout);
      print_choices(option, ", ");
      puts(")");
    }
  }
}

void print_man_page(void) {
  printf(".TH LAKATOS 1 \"\" \"lakatos %s\" \"User Commands\"\n.nh\n.ad l\n", lakatos_version());
  puts(".SH NAME\nlakatos \\- learn the smallest logic program, or layered rules from a table\n"
       ".SH SYNOPSIS\n.B lakatos\n.I COMMAND ARGUMENTS\n.RI [ options ]\n.br\n"
       ".B lakatos \\-\\-generate\nman|markdown|bash|zsh|fish\n.br\n.B lakatos \\-\\-version\n"
       ".SH DESCRIPTION");
  print_roff("", STREAMS, "\n.PP\n");
  print_roff("", TRUST, "\n.SH OPTIONS OF EVERY COMMAND\n");
  print_man_options(NULL);
  puts(".SH COMMANDS");
  EACH_COMMAND (command) {
    print_roff(".SS lakatos ", command->name, " ");
    print_roff("", command->operands, "\n");
    print_roff("\\&", command->summary, "\n");
    print_man_options(command);
    print_roff(".PP\nExample:\n.IP\n.EX\nlakatos ", command->name, " ");
    print_roff("", command->example, "\n.EE\n");
  }
  puts(".SH EXIT STATUS");
  for (size_t i = 0; i < sizeof STATUSES / sizeof *STATUSES; i++)
    printf(".TP\n%s\n%s\n", STATUSES[i][0], STATUSES[i][1]);
  puts(
      ".SH SEE ALSO\n.BR swipl (1),\nand the manual and examples in\n.IR /usr/share/doc/lakatos .");
}

static void print_markdown_option(const lakatos_option_t *option) {
  fputs("| ", stdout);
  if (option->letter)
    printf("`-%c`, ", option->letter);
  const char *argument = is_choice(option) ? "CHOICE" : option->argument;
  printf("`--%s%s%s` | ", option->name, argument ? " " : "", argument ? argument : "");
  print_escaped(option->help, "|*<");
  if (option->initial)
    printf(" (default: `%s`)", option->initial);
  if (is_choice(option)) {
    fputs("; choices: `", stdout);
    print_choices(option, "`, `");
    putchar('`');
  }
  puts(" |");
}

static void print_markdown_options(const Subcommand *command) {
  const char *heading = "\n| Option | Meaning |\n|---|---|\n";
  EACH_OPTION (option)
    if (in_section(command, option)) {
      fputs(heading, stdout);
      heading = "";
      print_markdown_option(option);
    }
}

void print_markdown(void) {
  printf("<!-- `make docs` writes this page from the tables of commands and options. -->\n"
         "# Commands\n\n%s\n\n%s\n\n| Command | What it does |\n|---|---|\n",
         STREAMS, TRUST);
  EACH_COMMAND (command)
    printf("| [`%s`](#%s) | %s |\n", command->name, command->name, command->summary);
  puts("\n`lakatos COMMAND --help` lists a command's options. `lakatos --generate FORMAT` prints "
       "the man page (`man`) or completions for `bash`, `zsh` or `fish`.\n"
       "\n## Exit status\n\n| Status | Meaning |\n|---|---|");
  for (size_t i = 0; i < sizeof STATUSES / sizeof *STATUSES; i++)
    printf("| %s | %s |\n", STATUSES[i][0], STATUSES[i][1]);
  puts("\n## Options of every command");
  print_markdown_options(NULL);
  EACH_COMMAND (command) {
    printf("\n## %s\n\n`lakatos %s %s`: %s.\n\n    lakatos %s %s\n", command->name, command->name,
           command->operands, command->summary, command->name, command->example);
    print_markdown_options(command);
  }
}
