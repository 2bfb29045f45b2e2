/* Runs a command on its own thread, and holds it to its time and memory limits. */
#ifndef LAKATOS_RUNTIME_SUPERVISOR_H
#define LAKATOS_RUNTIME_SUPERVISOR_H

#include "runtime/run.h"

typedef void (*Command)(Run *run, const char *const *arguments);

typedef struct {
  atomic_bool cancelled;
  lakatos_message_fn on_message;
  void *message_data;
  lakatos_progress_fn on_progress;
  void *progress_data;
} Observer;

typedef struct {
  Result result; /* no `fields` after an error */
  lakatos_error_t error;
  char *error_message;
} Outcome;

/* Takes ownership of the run; `arguments` ends with NULL. A command that ignores the stop flag, as
 * inside a slow Prolog built-in, is left behind, and frees the run if it ever ends. */
Outcome supervise(Run *run, Observer *observer, Command command, const char *const *arguments);

#endif
