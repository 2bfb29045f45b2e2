#include "cli.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define COMMAND(name, operands, least, most, call, summary, example)                               \
  static lakatos_result_t *call_##name(lakatos_t *handle, char **operand) { return call; }
#include "commands/all.def"

const Subcommand SUBCOMMANDS[] = {
#define COMMAND(name, operands, least, most, call, summary, example)                               \
  {#name, operands, least, most, call_##name, summary, example},
#include "commands/all.def"
    {0}};

static const struct {
  const char *name;
  void (*print)(void);
} FORMATS[] = {{"man", print_man_page},
               {"markdown", print_markdown},
               {"bash", print_bash_completion},
               {"zsh", print_zsh_completion},
               {"fish", print_fish_completion}};

const Subcommand *find_command(const char *name) {
  EACH_COMMAND (command)
    if (!strcmp(command->name, name))
      return command;
  return NULL;
}

static int report(const Subcommand *command, lakatos_t *handle, const lakatos_result_t *result,
                  const Arguments *arguments) {
  lakatos_error_t error = lakatos_error(handle);
  if (error)
    fprintf(stderr, "lakatos: %s\n", lakatos_error_message(handle));
  if (!result)
    return error == LAKATOS_STOPPED || error == LAKATOS_NO_MEMORY ? EXIT_NO_ANSWER : EXIT_BAD_INPUT;
  /* A page or a graph on stdout is meant for another program, so the result makes way for it. */
  if (!arguments->output && (is_stdout(arguments->report) || is_stdout(arguments->dot)))
    dup2(STDERR_FILENO, STDOUT_FILENO);
  if (arguments->json)
    puts(lakatos_result_json(result));
  else if (is_popper(command))
    print_as_popper(result);
  else if (!arguments->output || is_stdout(arguments->output) || error)
    fputs(lakatos_result_text(result), stdout);
  if (error)
    return EXIT_BAD_INPUT;
  bool succeeded = is_popper(command) ? popper_succeeded(result) : lakatos_result_succeeded(result);
  return succeeded ? EXIT_SUCCESS : EXIT_NO_ANSWER;
}

/* The lines and the summary have been printed by now. */
static int status_of_many(lakatos_t *handle, const lakatos_result_t *result) {
  if (lakatos_error(handle))
    fprintf(stderr, "lakatos: %s\n", lakatos_error_message(handle));
  if (lakatos_error(handle) || lakatos_result_number(result, "failed") > 0)
    return EXIT_BAD_INPUT;
  return lakatos_result_succeeded(result) ? EXIT_SUCCESS : EXIT_NO_ANSWER;
}

static int perform(const Subcommand *command, int count, char **words, lakatos_t *handle) {
  Arguments arguments = {0};
  if (!parse_arguments(command, count, words, handle, &arguments))
    return EXIT_BAD_INPUT;
  if (arguments.help) {
    print_help(command);
    return EXIT_SUCCESS;
  }
  if (arguments.ignored && !arguments.quiet)
    fprintf(stderr, "--%s is ignored, as is every option for Popper's own solvers\n",
            arguments.ignored);
  if (is_popper(command) && !arguments.limits_time)
    popper_defaults(handle);
  terminal_attach(handle, &arguments);
  lakatos_result_t *result =
      arguments.many_tasks ? lakatos_learn_many(handle, (const char *const *)arguments.operands,
                                                arguments.operand_count)
                           : command->call(handle, arguments.operands);
  terminal_clear_progress();
  int status = arguments.many_tasks ? status_of_many(handle, result)
                                    : report(command, handle, result, &arguments);
  lakatos_result_free(result);
  return status;
}

static int generate(const char *format) {
  for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++)
    if (!strcmp(FORMATS[i].name, format)) {
      FORMATS[i].print();
      return EXIT_SUCCESS;
    }
  fputs("usage: lakatos --generate man|markdown|bash|zsh|fish\n", stderr);
  return EXIT_BAD_INPUT;
}

static int dispatch(int count, char **words, lakatos_t *handle) {
  const char *name = count > 1 ? words[1] : "", *topic = count > 2 ? words[2] : "";
  if (find_command(name))
    return perform(find_command(name), count - 1, words + 1, handle);
  if (!strcmp(name, "--generate"))
    return generate(topic);
  if (!strcmp(name, "--version")) {
    printf("lakatos %s\n", lakatos_version());
    return EXIT_SUCCESS;
  }
  bool asked = !strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help");
  if (!asked && *name)
    fprintf(stderr, "lakatos: unknown command '%s'\n", name);
  if (asked && find_command(topic))
    print_help(find_command(topic));
  else
    print_overview(asked ? stdout : stderr);
  return asked ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}

/* Each thread's own heap would reserve 64 MB or more of a limited address space. */
static void fit_address_space(void) {
  struct rlimit limit;
  if (!getrlimit(RLIMIT_AS, &limit) && limit.rlim_cur != RLIM_INFINITY)
    mallopt(M_ARENA_MAX, 1 + (int)(limit.rlim_cur >> 30));
}

int main(int count, char **words) {
  start_ranks();
  fit_address_space();
  lakatos_t *handle = lakatos_new();
  if (!handle) {
    fputs("lakatos: out of memory\n", stderr);
    return EXIT_NO_ANSWER;
  }
  int status = dispatch(count, words, handle);
  /* After an earlier failure, errno is no longer its cause, and the command has given that. */
  bool reported = lakatos_error(handle) == LAKATOS_SYSTEM;
  if ((fflush(stdout) || ferror(stdout)) && !reported) {
    fprintf(stderr, "lakatos: cannot write the output: %s\n", strerror(errno));
    status = EXIT_BAD_INPUT;
  }
  /* exit() would run the destructors of libraries that only the worker has used. */
  _exit(status);
}
