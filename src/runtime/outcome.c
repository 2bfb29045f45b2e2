#include "runtime/outcome.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>

_Static_assert(EXIT_OUT_OF_MEMORY == WORKER_EXIT + STOP_MEMORY, "a failed allocation is a stop");

const char *stop_status(Stop stop) {
  return stop == STOP_MEMORY        ? "memory"
         : stop == STOP_INTERRUPTED ? "interrupted"
         : stop == STOP_ERROR       ? "crashed"
                                    : "timeout";
}

static void move_string(char **to, char **from) {
  free(*to);
  *to = *from;
  *from = NULL;
}

void outcome_take(WorkOutcome *outcome, Message *message) {
  if (message->kind == SENT_ACTIVITY)
    move_string(&outcome->activity, message->length ? &message->bytes : &(char *){NULL});
  else if (message->kind == SENT_TEXT)
    move_string(&outcome->next_text, &message->bytes);
  else if (message->kind == SENT_RESULT) {
    move_string(&outcome->result.text, &outcome->next_text);
    move_string(&outcome->json, &message->bytes);
    outcome->result.succeeded = message->number;
  } else if (message->kind == SENT_ERROR) {
    outcome->error = (lakatos_error_t)message->number;
    move_string(&outcome->error_message, &message->bytes);
  }
  free(message->bytes);
}

void outcome_fail(WorkOutcome *outcome, lakatos_error_t error, const char *format, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, format);
  if (vasprintf(&text, format, arguments) < 0)
    text = NULL;
  va_end(arguments);
  outcome->error = error;
  move_string(&outcome->error_message, &text);
}

static void describe_crash(WorkOutcome *outcome, int status) {
  int signal = status >= 0 && WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  const char *activity = outcome->activity;
  outcome_fail(outcome, LAKATOS_CRASHED, "the worker process crashed (%s)%s%s%s",
               signal ? strsignal(signal) : "it ended without a reason", activity ? " while " : "",
               activity ? activity : "",
               signal == SIGKILL   ? "; the system may have run out of memory"
               : signal == SIGSEGV ? "; a very deep term can overflow SWI-Prolog's C stack"
                                   : "");
}

/* A null status stands for "unfinished", whatever the cause turns out to be. */
static bool read_fields(WorkOutcome *outcome) {
  json_t *fields = outcome->result.fields = json_loads(outcome->json, JSON_ALLOW_NUL, NULL);
  return fields &&
         !(json_is_null(json_object_get(fields, "status")) &&
           json_object_set_new(fields, "status", json_string(stop_status(outcome->stop))));
}

void outcome_settle(WorkOutcome *outcome, int status) {
  int stop = status >= 0 && WIFEXITED(status) ? WEXITSTATUS(status) - WORKER_EXIT : -1;
  bool crashed = stop < RUNNING || stop > STOP_ERROR || (stop == STOP_ERROR && !outcome->error);
  outcome->stop = crashed ? STOP_ERROR : (Stop)stop;
  if (outcome->error && outcome->error != LAKATOS_CRASHED)
    result_free(&outcome->result);
  else if (outcome->json && !read_fields(outcome)) {
    result_free(&outcome->result);
    outcome_fail(outcome, LAKATOS_NO_MEMORY, "out of memory: the result could not be read");
  } else if (crashed)
    describe_crash(outcome, status);
  else if (!outcome->json && !outcome->error)
    outcome_fail(outcome, stop == STOP_MEMORY ? LAKATOS_NO_MEMORY : LAKATOS_STOPPED,
                 "stopped before any result: %s", stop_status(outcome->stop));
}

void outcome_free(WorkOutcome *outcome) {
  result_free(&outcome->result);
  free(outcome->error_message);
  free(outcome->activity);
  free(outcome->next_text);
  free(outcome->json);
  *outcome = (WorkOutcome){0};
}

void result_free(Result *result) {
  free(result->text);
  json_decref(result->fields);
  *result = (Result){0};
}

bool is_finished_proof(const json_t *fields) {
  const char *status = json_string_value(json_object_get(fields, "status"));
  return status && (!strcmp(status, "optimal") || !strcmp(status, "no_solution")) &&
         !json_is_false(json_object_get(fields, "all_listed")) &&
         !json_object_get(fields, "cross_validation");
}
