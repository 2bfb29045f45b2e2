/* The command line: an ordinary client of lakatos.h. */
#ifndef LAKATOS_CLI_H
#define LAKATOS_CLI_H

#include <lakatos.h>
#include <stdio.h>
#include <string.h>

enum { EXIT_NO_ANSWER = 1, EXIT_BAD_INPUT = 2 };

typedef struct {
  const char *name, *operands;
  int least, most;
  lakatos_result_t *(*call)(lakatos_t *handle, char **operand);
  const char *summary, *example;
} Subcommand;

typedef struct {
  bool json, help, quiet, verbose;
  bool limits_time;
  char **operands;
  size_t operand_count;
  bool many_tasks;                   /* `learn` has several, or a list */
  const char *output, *report, *dot; /* the values of those options, or NULL */
  char *ignore, *keep, *types;       /* the lists so far, which last as long as the process */
  const char *ignored;               /* one of the options that have no effect */
} Arguments;

static inline bool is_stdout(const char *path) { return path && !strcmp(path, "-"); }

/* Ends with a NULL name. */
extern const Subcommand SUBCOMMANDS[];
/* NULL if there is none of this name. */
const Subcommand *find_command(const char *name);

/* The library's options and then the command line's own; NULL past the last. */
const lakatos_option_t *option_at(size_t index);
bool is_library_option(size_t index);
/* Whether the option's row names the command. */
bool lists_option(const Subcommand *command, const lakatos_option_t *option);
bool takes_option(const Subcommand *command, const lakatos_option_t *option);
static inline bool is_common(const lakatos_option_t *option) { return *option->commands == '*'; }
/* Whether it is only accepted for the sake of Popper's scripts. */
bool is_ignored(const lakatos_option_t *option);
/* Whether its value is one of a list of words. */
bool is_choice(const lakatos_option_t *option);
void print_choices(const lakatos_option_t *option, const char *separator);

#define EACH_COMMAND(command)                                                                      \
  for (const Subcommand *(command) = SUBCOMMANDS; (command)->name; (command)++)
#define EACH_OPTION(option)                                                                        \
  for (size_t index_ = 0; option_at(index_); index_++)                                             \
    for (const lakatos_option_t *(option) = option_at(index_); option; (option) = NULL)

/* Sets the handle's options from what follows the command's name; complains on stderr. */
bool parse_arguments(const Subcommand *command, int count, char **words, lakatos_t *handle,
                     Arguments *arguments);

void print_overview(FILE *stream);
void print_help(const Subcommand *command);
void print_man_page(void);
void print_markdown(void);
void print_bash_completion(void);
void print_zsh_completion(void);
void print_fish_completion(void);

bool is_popper(const Subcommand *command);
/* Sets Popper's default time limit, which a run need not use up. */
void popper_defaults(lakatos_t *handle);
/* As in Popper, a partial program or NO SOLUTION is a success; a stop before any rule is not. */
bool popper_succeeded(const lakatos_result_t *result);
/* Prints what `learn` found as Popper's result block. */
void print_as_popper(const lakatos_result_t *result);

/* Comes first. In lakatos-mpi it forks, and only the process that runs the command returns. */
void start_ranks(void);

/* Sends messages and progress to stderr, streamed output to stdout, and Ctrl-C to the handle. */
void terminal_attach(lakatos_t *handle, const Arguments *arguments);
void terminal_clear_progress(void);

#endif
