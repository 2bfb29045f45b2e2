#include "cli.h"

enum { HELP_COLUMN = 28 };

void print_overview(FILE *stream) {
  fputs("usage: lakatos COMMAND ARGUMENTS [options]\n\n", stream);
  EACH_COMMAND (command)
    fprintf(stream, "  %-10s %s\n", command->name, command->summary);
  fputs("\n`lakatos COMMAND --help` lists a command's options.\n"
        "`lakatos --generate man|markdown|bash|zsh|fish` prints the manual or completions.\n",
        stream);
}

static void print_option(const lakatos_option_t *option) {
  int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
  width += printf("--%s %s", option->name, option->argument ? option->argument : "");
  if (width >= HELP_COLUMN) {
    putchar('\n');
    width = 0;
  }
  printf("%*s%s", HELP_COLUMN - width, "", option->help);
  if (option->initial)
    printf(" (default: %s)", option->initial);
  putchar('\n');
}

void print_help(const Subcommand *command) {
  printf("usage: lakatos %s %s [options]\n  %s\n\noptions:\n", command->name, command->operands,
         command->summary);
  EACH_OPTION (option)
    if (takes_option(command, option))
      print_option(option);
  printf("\nexample:\n  lakatos %s %s\n", command->name, command->example);
}
