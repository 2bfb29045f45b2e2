/* How a worker's work ended, as gathered from its messages. The host uses this too, so a failed
 * allocation is an error value here. */
#ifndef LAKATOS_RUNTIME_OUTCOME_H
#define LAKATOS_RUNTIME_OUTCOME_H

#include "lakatos.h"
#include "runtime/channel.h"

#include <jansson.h>

/* STOP_RESTART ends the work in hand and not the command, which then calls run_resume(). */
typedef enum {
  RUNNING,
  STOP_RESTART,
  STOP_TIMEOUT,
  STOP_INTERRUPTED,
  STOP_MEMORY,
  STOP_ERROR
} Stop;

/* A worker exits with this plus its Stop. Any other end is a crash. */
enum { WORKER_EXIT = 100 };

typedef struct {
  char *text;
  json_t *fields;
  bool succeeded;
} Result;

typedef struct {
  /* The last one published. It has no `fields` if there was none, or after any error but a crash.
   */
  Result result;
  Stop stop;
  lakatos_error_t error; /* there is one wherever there is no result */
  char *error_message;   /* NULL if memory ran out */
  char *activity;        /* what the work was doing when it ended, or NULL */
  char *next_text, *json;
} WorkOutcome;

/* Keeps what a message says about the outcome, and frees the message. */
void outcome_take(WorkOutcome *outcome, Message *message);
/* Completes the outcome, given the worker's status from wait(), or -1 if that is unknown. */
void outcome_settle(WorkOutcome *outcome, int status);
/* Replaces the error. */
__attribute__((format(printf, 3, 4))) void outcome_fail(WorkOutcome *outcome, lakatos_error_t error,
                                                        const char *format, ...);
void outcome_free(WorkOutcome *outcome);
void result_free(Result *result);

/* Whether a result has a proof, and nothing that more time would add to. */
bool is_finished_proof(const json_t *fields);
/* The status of a result that was cut short: "timeout", "interrupted", "memory" or "crashed". */
const char *stop_status(Stop stop);

#endif
