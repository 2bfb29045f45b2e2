/* The worker's side of the public commands. The process ends with each, so none need free. */
#ifndef LAKATOS_API_COMMANDS_H
#define LAKATOS_API_COMMANDS_H

#include "runtime/run.h"

enum { DEFAULT_TIMEOUT = 60 }; /* of learn, in seconds */

#define WORKER_COMMAND(name) void command_##name(Run *run, const char *const *arguments);
#include "api/commands.def"

/* `input` is the command's first argument. */
void warn_of_unread_options(Run *run, const char *command, const char *input);

/* Reads one request from the channel, and performs it as a worker. */
_Noreturn void serve_request(int channel);

#endif
