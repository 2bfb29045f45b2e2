#include "cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COMMAND(name, operands, least, most, call, summary, example)                               \
  static lakatos_result_t *call_##name(lakatos_t *handle, char **operand) { return call; }
#include "commands/all.def"

const Subcommand SUBCOMMANDS[] = {
#define COMMAND(name, operands, least, most, call, summary, example)                               \
  {#name, operands, least, most, call_##name, summary, example},
#include "commands/all.def"
    {0}};

static int report(lakatos_t *handle, const lakatos_result_t *result, const Arguments *arguments) {
  lakatos_error_t error = lakatos_error(handle);
  if (error)
    fprintf(stderr, "lakatos: %s\n", lakatos_error_message(handle));
  if (!result)
    return error == LAKATOS_STOPPED || error == LAKATOS_NO_MEMORY ? EXIT_NO_ANSWER : EXIT_BAD_INPUT;
  if (arguments->json)
    puts(lakatos_result_json(result));
  else if (!arguments->to_file || error)
    fputs(lakatos_result_text(result), stdout);
  return error ? EXIT_BAD_INPUT : lakatos_result_succeeded(result) ? EXIT_SUCCESS : EXIT_NO_ANSWER;
}

static int perform(const Subcommand *command, int count, char **words, lakatos_t *handle) {
  Arguments arguments = {0};
  if (!parse_arguments(command, count, words, handle, &arguments))
    return EXIT_BAD_INPUT;
  if (arguments.help) {
    print_help(command);
    return EXIT_SUCCESS;
  }
  terminal_attach(handle);
  lakatos_result_t *result = command->call(handle, arguments.operands);
  terminal_clear_progress();
  int status = report(handle, result, &arguments);
  lakatos_result_free(result);
  return status;
}

static int dispatch(int count, char **words, lakatos_t *handle) {
  const char *name = count > 1 ? words[1] : "";
  for (const Subcommand *command = SUBCOMMANDS; command->name; command++)
    if (!strcmp(command->name, name))
      return perform(command, count - 1, words + 1, handle);
  if (!strcmp(name, "--version")) {
    printf("lakatos %s\n", lakatos_version());
    return EXIT_SUCCESS;
  }
  bool asked = !strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help");
  if (!asked && *name)
    fprintf(stderr, "lakatos: unknown command '%s'\n", name);
  print_overview(asked ? stdout : stderr);
  return asked ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}

int main(int count, char **words) {
  lakatos_t *handle = lakatos_new();
  if (!handle) {
    fputs("lakatos: out of memory\n", stderr);
    return EXIT_NO_ANSWER;
  }
  int status = dispatch(count, words, handle);
  if (fflush(stdout) || ferror(stdout)) {
    fprintf(stderr, "lakatos: cannot write the output: %s\n", strerror(errno));
    status = EXIT_BAD_INPUT;
  }
  /* A command that was left behind may still be running in a library that exit() would tear down.
   */
  _exit(status);
}
