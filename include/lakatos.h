/* Lakatos, a rule learner. This is the library's one public header.
 *
 * Make a handle, set its options, and run commands on it. A command returns a result that the
 * caller frees, or NULL with the reason in lakatos_error(). A handle serves one thread at a time;
 * separate handles may run at once. Strings are UTF-8, and are copied where they are kept.
 *
 * Each command runs in a process of its own. The library never prints, never exits and installs no
 * signal handler. */
#ifndef LAKATOS_H
#define LAKATOS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LAKATOS_API __attribute__((visibility("default")))

typedef struct lakatos lakatos_t;
typedef struct lakatos_result lakatos_result_t;

LAKATOS_API const char *lakatos_version(void);

/* Handles */

/* A handle with default options, or NULL when memory is exhausted. */
LAKATOS_API lakatos_t *lakatos_new(void);
/* Frees a handle, or does nothing with NULL. Its results stay valid. */
LAKATOS_API void lakatos_free(lakatos_t *handle);

/* Errors */

typedef enum {
  LAKATOS_OK,
  LAKATOS_BAD_INPUT, /* a file is missing or wrong; the message has the file, line and cause */
  LAKATOS_BAD_USAGE, /* an unknown option, or a value out of range */
  LAKATOS_NO_MEMORY,
  LAKATOS_STOPPED, /* the time limit or a cancellation came before any result */
  LAKATOS_SYSTEM,  /* the operating system refused, as with a full disk */
  LAKATOS_CRASHED  /* the worker process died; its best result, if any, is still returned */
} lakatos_error_t;

/* Why the last call on the handle failed. The message lives until the next call. */
LAKATOS_API lakatos_error_t lakatos_error(const lakatos_t *handle);
LAKATOS_API const char *lakatos_error_message(const lakatos_t *handle);

/* Options */

typedef struct {
  const char *name;     /* as on the command line, without the dashes */
  char letter;          /* the short form, or 0 */
  const char *argument; /* what the value stands for, or NULL for a switch */
  const char *initial;  /* the default, or NULL where there is none */
  const char *commands; /* the commands that read it, between spaces; "*" for all */
  const char *help;
} lakatos_option_t;

/* The option at an index, or NULL past the last. It lives for ever. */
LAKATOS_API const lakatos_option_t *lakatos_option(size_t index);
/* Sets an option for later commands. A switch takes "true" or "false". */
LAKATOS_API bool lakatos_set(lakatos_t *handle, const char *name, const char *value);
/* Makes later commands read these bytes wherever they would read the file at `path`. */
LAKATOS_API bool lakatos_provide(lakatos_t *handle, const char *path, const char *bytes,
                                 size_t length);

/* Callbacks. They run on the thread that called the command, and their arguments live until
 * they return. */

typedef enum { LAKATOS_NOTE, LAKATOS_WARNING } lakatos_level_t;
typedef void (*lakatos_message_fn)(void *data, lakatos_level_t level, const char *message);
LAKATOS_API void lakatos_on_message(lakatos_t *handle, lakatos_message_fn callback, void *data);

typedef struct {
  double seconds;
  double best_cost;        /* negative until there is a program */
  double lower_bound;      /* proved so far */
  long errors;             /* training errors of the best program; negative for a table */
  long tasks, tasks_ended; /* of lakatos_learn_many(), which has no cost; otherwise 0 */
  /* Rough estimates for the proof of the best program, negative while there are none. The time is
   * infinite where no proof can come. */
  double share_done, seconds_left;
} lakatos_progress_t;
/* Called about ten times a second. Returning false cancels the command. */
typedef bool (*lakatos_progress_fn)(void *data, const lakatos_progress_t *progress);
LAKATOS_API void lakatos_on_progress(lakatos_t *handle, lakatos_progress_fn callback, void *data);

/* Receives, in order, output that is too large to hold. Returning false fails the command. */
typedef bool (*lakatos_write_fn)(void *data, const char *bytes, size_t length);
/* Without this callback, such output becomes the result's text. */
LAKATOS_API void lakatos_on_output(lakatos_t *handle, lakatos_write_fn callback, void *data);

/* Ends the running command, or else the next, with its best result so far. Safe from any thread
 * and from a signal handler. */
LAKATOS_API void lakatos_cancel(lakatos_t *handle);

/* Results */

/* What the command line prints: a Prolog program for `learn`. Lives as long as the result. */
LAKATOS_API const char *lakatos_result_text(const lakatos_result_t *result);
/* The same result as one JSON object. Lives as long as the result. */
LAKATOS_API const char *lakatos_result_json(const lakatos_result_t *result);
/* A top-level field of that object: NULL or NaN where it is absent or of another type. */
LAKATOS_API const char *lakatos_result_string(const lakatos_result_t *result, const char *field);
LAKATOS_API double lakatos_result_number(const lakatos_result_t *result, const char *field);
/* Whether the answer is the wanted one: for `learn`, a program that its cost accepts. */
LAKATOS_API bool lakatos_result_succeeded(const lakatos_result_t *result);
LAKATOS_API void lakatos_result_free(lakatos_result_t *result);

/* Commands. docs/commands.md describes each under the same name. */

/* Learns from a task folder or a table. */
LAKATOS_API lakatos_result_t *lakatos_learn(lakatos_t *handle, const char *path);
/* Learns from each of these, and then from those that the option "tasks" lists, several at a time.
 * The output is a line of JSON for each, as it ends, and the result's fields are a summary. The
 * options "timeout" and "memory" are each task's, and "output" is a folder. A task that fails is no
 * error of the call; the result succeeds if every task does. */
LAKATOS_API lakatos_result_t *lakatos_learn_many(lakatos_t *handle, const char *const *paths,
                                                 size_t count);
/* Scores a program on a task, or a model on a table. */
LAKATOS_API lakatos_result_t *lakatos_test(lakatos_t *handle, const char *path,
                                           const char *program);
/* Validates a task, and describes its predicates and its space of rules. */
LAKATOS_API lakatos_result_t *lakatos_check(lakatos_t *handle, const char *task);
/* Proves an atom from a task's background and a program, which may be NULL, or shows where each
 * rule fails. It succeeds if the atom follows. With the option "row" or "key", `task` is a model,
 * `atom` is a table or a database, and `program` is NULL. */
LAKATOS_API lakatos_result_t *lakatos_explain(lakatos_t *handle, const char *task,
                                              const char *program, const char *atom);
/* Lists the minimal sets of facts that would make an atom follow. `program` may be NULL. It
 * succeeds if there is one. */
LAKATOS_API lakatos_result_t *lakatos_abduce(lakatos_t *handle, const char *task,
                                             const char *program, const char *atom);
/* Succeeds if the first rule, given as Prolog text, theta-subsumes the second. */
LAKATOS_API lakatos_result_t *lakatos_subsumes(lakatos_t *handle, const char *general,
                                               const char *specific);
/* Applies a model to a table, giving CSV. */
LAKATOS_API lakatos_result_t *lakatos_predict(lakatos_t *handle, const char *model,
                                              const char *table);
/* Writes a table's rows as the Prolog facts that a model runs on. */
LAKATOS_API lakatos_result_t *lakatos_facts(lakatos_t *handle, const char *model,
                                            const char *table);
/* Gives the model with its probabilities fitted on a table's labelled rows. */
LAKATOS_API lakatos_result_t *lakatos_calibrate(lakatos_t *handle, const char *model,
                                                const char *table);
/* Writes a model as sentences, an SQL query or a Python function, as the option "to" says. */
LAKATOS_API lakatos_result_t *lakatos_export(lakatos_t *handle, const char *model);
/* Turns a weighted rule set or a decision list into a declarative model. */
LAKATOS_API lakatos_result_t *lakatos_structure(lakatos_t *handle, const char *rules);
/* Makes a program smaller by inventing predicates. */
LAKATOS_API lakatos_result_t *lakatos_compress(lakatos_t *handle, const char *program);

#ifdef __cplusplus
}
#endif

#endif
