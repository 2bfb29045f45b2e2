#include "cli.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 128, FIRST_LONG_CODE = 256 };

typedef struct {
  struct option names[MOST_OPTIONS];
  char letters[2 * MOST_OPTIONS];
} Syntax;

static int code_of(size_t index) {
  char letter = option_at(index)->letter;
  return letter ? letter : FIRST_LONG_CODE + (int)index;
}

static void describe_syntax(Syntax *syntax) {
  *syntax = (Syntax){{{"help", no_argument, NULL, 'h'}}, ":h"};
  char *letter = strchr(syntax->letters, '\0');
  const lakatos_option_t *option;
  for (size_t i = 0; i + 2 < MOST_OPTIONS && (option = option_at(i)); i++) {
    syntax->names[i + 1] =
        (struct option){option->name, option->argument != NULL, NULL, code_of(i)};
    if (option->letter)
      *letter++ = option->letter;
    if (option->letter && option->argument)
      *letter++ = ':';
  }
}

static bool set_option(lakatos_t *handle, const char *name, const char *value) {
  if (lakatos_set(handle, name, value))
    return true;
  fprintf(stderr, "lakatos: %s\n", lakatos_error_message(handle));
  return false;
}

/* A list of columns that is given twice has the items of both. */
static const char *whole_value(const char *name, const char *value, Arguments *arguments) {
  char **list = !strcmp(name, "ignore")  ? &arguments->ignore
                : !strcmp(name, "keep")  ? &arguments->keep
                : !strcmp(name, "types") ? &arguments->types
                                         : NULL;
  char *joined;
  if (!list || !*value ||
      asprintf(&joined, "%s%s%s", *list ? *list : "", *list ? "," : "", value) < 0)
    return value;
  free(*list);
  return *list = joined;
}

static bool apply(const Subcommand *command, int code, lakatos_t *handle, Arguments *arguments) {
  size_t index = 0;
  while (code_of(index) != code)
    index++;
  const lakatos_option_t *option = option_at(index);
  if (!takes_option(command, option)) {
    fprintf(stderr, "lakatos: %s does not take --%s\n", command->name, option->name);
    return false;
  }
  if (is_ignored(option))
    arguments->ignored = option->name;
  arguments->json |= !strcmp(option->name, "json");
  arguments->quiet |= !strcmp(option->name, "quiet");
  arguments->many_tasks |= !strcmp(option->name, "tasks");
  arguments->limits_time |= !strcmp(option->name, "timeout");
  if (!strcmp(option->name, "report"))
    arguments->report = optarg;
  if (!strcmp(option->name, "dot"))
    arguments->dot = optarg;
  if (!strcmp(option->name, "output")) {
    arguments->output = optarg;
    return true;
  }
  if (!strcmp(option->name, "verbose") || !strcmp(option->name, "debug"))
    return arguments->verbose = set_option(handle, "stats", "true");
  return !is_library_option(index) ||
         set_option(handle, option->name,
                    option->argument ? whole_value(option->name, optarg, arguments) : "true");
}

static bool reject(int code, char *word, lakatos_t *handle) {
  if (code == ':')
    fprintf(stderr, "lakatos: %s needs a value\n", word);
  else if (optopt && strncmp(word, "--", 2) != 0)
    fprintf(stderr, "lakatos: unknown option -%c\n", optopt);
  else if (optopt)
    fprintf(stderr, "lakatos: %s takes no value\n", strtok(word, "="));
  else /* The library's complaint has the nearest name. */
    set_option(handle, strtok(word, "=") + 2, "");
  return false;
}

bool parse_arguments(const Subcommand *command, int count, char **words, lakatos_t *handle,
                     Arguments *arguments) {
  Syntax syntax;
  describe_syntax(&syntax);
  for (int code; (code = getopt_long(count, words, syntax.letters, syntax.names, NULL)) != -1;) {
    if (code == '?' || code == ':')
      return reject(code, words[optind - 1], handle);
    if (code == 'h')
      return arguments->help = true;
    if (!apply(command, code, handle, arguments))
      return false;
  }
  /* Without the option, the result goes to stdout as it is, streamed and in the form asked for. */
  if (arguments->output && !is_stdout(arguments->output) &&
      !set_option(handle, "output", arguments->output))
    return false;
  arguments->operands = words + optind;
  int given = count - optind;
  arguments->operand_count = (size_t)given;
  if (is_popper(command) && arguments->many_tasks) {
    fputs("lakatos: popper takes one task; --tasks is for learn\n", stderr);
    return false;
  }
  arguments->many_tasks |= command == find_command("learn") && given > 1;
  if (arguments->many_tasks || (given >= command->least && given <= command->most))
    return true;
  fprintf(stderr, "usage: lakatos %s %s [options]\n", command->name, command->operands);
  return false;
}
