/* The command line: an ordinary client of lakatos.h. */
#ifndef LAKATOS_CLI_H
#define LAKATOS_CLI_H

#include <lakatos.h>
#include <stdio.h>

enum { EXIT_NO_ANSWER = 1, EXIT_BAD_INPUT = 2 };

typedef struct {
  const char *name, *operands;
  int least, most;
  lakatos_result_t *(*call)(lakatos_t *handle, char **operand);
  const char *summary, *example;
} Subcommand;

typedef struct {
  bool json, to_file, help;
  char **operands;
} Arguments;

/* Ends with a NULL name. */
extern const Subcommand SUBCOMMANDS[];

bool takes_option(const Subcommand *command, const lakatos_option_t *option);
/* Sets the handle's options from what follows the command's name; complains on stderr. */
bool parse_arguments(const Subcommand *command, int count, char **words, lakatos_t *handle,
                     Arguments *arguments);

void print_overview(FILE *stream);
void print_help(const Subcommand *command);

/* Sends messages and progress to stderr, streamed output to stdout, and Ctrl-C to the handle. */
void terminal_attach(lakatos_t *handle);
void terminal_clear_progress(void);

#endif
