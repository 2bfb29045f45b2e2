/* The options that the command line adds to the library's, and which command takes which. */
#include "cli.h"

#include <string.h>

static const char IGNORED[] = "accepted for Popper's scripts, and ignored";

static const lakatos_option_t OWN[] = {
    {"quiet", 'q', NULL, NULL, "*", "print no warnings, notes or progress"},
    {"verbose", 'v', NULL, NULL, "learn", "log progress line by line, and imply --stats"},
    {"debug", 0, NULL, NULL, "learn", "the same as --verbose"},
    {"nuwls", 0, NULL, NULL, "popper", IGNORED},
    {"solver", 0, "NAME", NULL, "popper", IGNORED},
    {"anytime-solver", 0, "NAME", NULL, "popper", IGNORED},
    {"anytime-timeout", 0, "SECONDS", NULL, "popper", IGNORED},
    {"eval-timeout", 0, "SECONDS", NULL, "popper", IGNORED},
    {"bkcons", 0, NULL, NULL, "popper", IGNORED},
    {"datalog", 0, NULL, NULL, "popper", IGNORED},
    {"showcons", 0, NULL, NULL, "popper", IGNORED}};

bool is_library_option(size_t index) { return lakatos_option(index) != NULL; }

const lakatos_option_t *option_at(size_t index) {
  static size_t in_library;
  while (is_library_option(in_library))
    in_library++;
  if (index < in_library)
    return lakatos_option(index);
  return index - in_library < sizeof OWN / sizeof *OWN ? &OWN[index - in_library] : NULL;
}

bool lists_option(const Subcommand *command, const lakatos_option_t *option) {
  size_t length = strlen(command->name);
  for (const char *word = option->commands; *word; word += *word == ' ') {
    size_t span = strcspn(word, " ");
    if (span == length && !strncmp(word, command->name, length))
      return true;
    word += span;
  }
  return false;
}

bool takes_option(const Subcommand *command, const lakatos_option_t *option) {
  return is_common(option) || lists_option(command, option) ||
         (is_popper(command) && lists_option(find_command("learn"), option));
}

bool is_ignored(const lakatos_option_t *option) { return option->help == IGNORED; }

bool is_choice(const lakatos_option_t *option) {
  return option->argument && strchr(option->argument, '|');
}

void print_choices(const lakatos_option_t *option, const char *separator) {
  for (const char *at = option->argument; *at; at++)
    if (*at == '|')
      fputs(separator, stdout);
    else
      putchar(*at);
}
