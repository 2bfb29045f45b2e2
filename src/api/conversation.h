/* The host's side of one command: it sends the request to a worker, and passes on what comes back.
 * No allocation here ends the process. */
#ifndef LAKATOS_API_CONVERSATION_H
#define LAKATOS_API_CONVERSATION_H

#include "runtime/outcome.h"

#include <stdatomic.h>

enum { MOST_ARGUMENTS = 3 };

/* An option or a provided file, ready to send. */
typedef struct RequestPart {
  struct RequestPart *next;
  MessageKind kind;
  size_t length;
  char bytes[]; /* the name, a NUL, and the value */
} RequestPart;

typedef struct {
  lakatos_message_fn on_message;
  lakatos_progress_fn on_progress;
  lakatos_write_fn on_output; /* without it, streamed output starts the result's text */
  void *message_data, *progress_data, *output_data;
} Callbacks;

typedef struct {
  const char *command, *arguments[MOST_ARGUMENTS];
  const char *const *tasks; /* of learn_many */
  size_t task_count;
  const char *timeout; /* replaces the option unless it is NULL */
  const RequestPart *parts;
  Callbacks callbacks;
  atomic_bool *cancelled;
  int directory; /* the working directory when the command was called, or -1 */
} CommandCall;

WorkOutcome call_worker(const CommandCall *call);

#endif
