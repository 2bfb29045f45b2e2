/* What the public commands share. */
#ifndef LAKATOS_API_HANDLE_H
#define LAKATOS_API_HANDLE_H

#include "runtime/supervisor.h"

/* Runs a command under the handle's options, and writes --output. `arguments` ends with NULL.
 * `timeout` applies where the options give none; 0 is no limit. */
lakatos_result_t *handle_run(lakatos_t *handle, Command command, const char *const *arguments,
                             double timeout);
/* Runs a report on the command that has just ended, for the files that it writes. Its messages
 * would be repeats, and are dropped. */
void handle_follow(lakatos_t *handle, Command command, const char *const *arguments);
const Options *handle_options(const lakatos_t *handle);

#endif
