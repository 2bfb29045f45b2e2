/* The functions of the public header. They run in the host, where nothing may end the process. */
#include "api/conversation.h"
#include "api/output.h"
#include "base/memory.h"
#include "runtime/options.h"

#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <unistd.h>

/* For the workers that follow a search: its report, and a second check. */
static const char FOLLOW_UP_TIMEOUT[] = "60";

static const char *const STOP_NOTES[] = {
    [STOP_TIMEOUT] = "timeout: this is the best result so far; --timeout allows more time",
    [STOP_INTERRUPTED] = "interrupted: this is the best result so far",
    [STOP_MEMORY] = "out of memory: this is the best result so far; --memory sets the limit"};

struct lakatos {
  Options options; /* the worker builds its own from `parts` */
  RequestPart *parts;
  Callbacks callbacks;
  atomic_bool cancelled;
  WorkOutcome last; /* only its error */
};

struct lakatos_result {
  Result result;
  char *json;
};

const char *lakatos_version(void) { return LAKATOS_VERSION; }

static bool fail_for_memory(lakatos_t *handle) {
  outcome_fail(&handle->last, LAKATOS_NO_MEMORY, "out of memory");
  return false;
}

/* Sets an option, or all the defaults if there is no name. */
static bool change_options(lakatos_t *handle, const char *name, const char *value) {
  jmp_buf recovery;
  memory_recovery = &recovery;
  if (setjmp(recovery))
    fail_for_memory(handle);
  else if (!name)
    options_init(&handle->options);
  else if ((handle->last.error_message = options_set(&handle->options, name, value)))
    handle->last.error = LAKATOS_BAD_USAGE;
  memory_recovery = NULL;
  return !handle->last.error;
}

/* Numbers are read with a decimal point, whatever locale the host has chosen. */
static bool change_options_plainly(lakatos_t *handle, const char *name, const char *value) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain)
    return fail_for_memory(handle);
  locale_t host = uselocale(plain);
  bool changed = change_options(handle, name, value);
  uselocale(host);
  freelocale(plain);
  return changed;
}

lakatos_t *lakatos_new(void) {
  lakatos_t *handle = calloc(1, sizeof *handle);
  if (handle && change_options_plainly(handle, NULL, NULL))
    return handle;
  lakatos_free(handle);
  return NULL;
}

void lakatos_free(lakatos_t *handle) {
  if (!handle)
    return;
  options_free(&handle->options);
  for (RequestPart *part = handle->parts, *next; part; part = next) {
    next = part->next;
    free(part);
  }
  outcome_free(&handle->last);
  free(handle);
}

lakatos_error_t lakatos_error(const lakatos_t *handle) { return handle->last.error; }

const char *lakatos_error_message(const lakatos_t *handle) {
  const char *message = handle->last.error_message;
  return message ? message : handle->last.error ? "out of memory" : "";
}

const lakatos_option_t *lakatos_option(size_t index) { return options_describe(index); }

/* Adds a part, in place of any other of its kind and name. A setting must first be accepted. */
static bool keep_part(lakatos_t *handle, MessageKind kind, const char *name, const char *value,
                      size_t length) {
  outcome_free(&handle->last);
  size_t name_bytes = strlen(name) + 1;
  RequestPart *part = length < PTRDIFF_MAX ? malloc(sizeof *part + name_bytes + length) : NULL;
  if (!part)
    return fail_for_memory(handle);
  if (kind == SENT_SETTING && !change_options_plainly(handle, name, value)) {
    free(part);
    return false;
  }
  RequestPart **place = &handle->parts;
  while (*place && ((*place)->kind != kind || strcmp((*place)->bytes, name) != 0))
    place = &(*place)->next;
  *part = (RequestPart){*place ? (*place)->next : NULL, kind, name_bytes + length};
  memcpy(mempcpy(part->bytes, name, name_bytes), length ? value : "", length);
  free(*place);
  *place = part;
  return true;
}

bool lakatos_set(lakatos_t *handle, const char *name, const char *value) {
  return keep_part(handle, SENT_SETTING, name, value, strlen(value));
}

bool lakatos_provide(lakatos_t *handle, const char *path, const char *bytes, size_t length) {
  return keep_part(handle, SENT_FILE, path, bytes, length);
}

void lakatos_on_message(lakatos_t *handle, lakatos_message_fn callback, void *data) {
  handle->callbacks.on_message = callback;
  handle->callbacks.message_data = data;
}

void lakatos_on_progress(lakatos_t *handle, lakatos_progress_fn callback, void *data) {
  handle->callbacks.on_progress = callback;
  handle->callbacks.progress_data = data;
}

void lakatos_on_output(lakatos_t *handle, lakatos_write_fn callback, void *data) {
  handle->callbacks.on_output = callback;
  handle->callbacks.output_data = data;
}

void lakatos_cancel(lakatos_t *handle) { handle->cancelled = true; }

/* Results */

const char *lakatos_result_text(const lakatos_result_t *result) { return result->result.text; }
const char *lakatos_result_json(const lakatos_result_t *result) { return result->json; }
bool lakatos_result_succeeded(const lakatos_result_t *result) { return result->result.succeeded; }

const char *lakatos_result_string(const lakatos_result_t *result, const char *field) {
  return json_string_value(json_object_get(result->result.fields, field));
}

double lakatos_result_number(const lakatos_result_t *result, const char *field) {
  json_t *value = json_object_get(result->result.fields, field);
  return json_is_number(value) ? json_number_value(value) : NAN;
}

void lakatos_result_free(lakatos_result_t *result) {
  if (!result)
    return;
  result_free(&result->result);
  free(result->json);
  free(result);
}

/* Moves the result out of the handle's outcome. */
static lakatos_result_t *take_result(lakatos_t *handle) {
  Result *taken = &handle->last.result;
  if (!taken->fields)
    return NULL;
  lakatos_result_t *result = malloc(sizeof *result);
  if (result)
    *result = (lakatos_result_t){*taken, json_dumps(taken->fields, JSON_REAL_PRECISION(15))};
  if (!result || !result->json) {
    free(result);
    fail_for_memory(handle);
    return NULL;
  }
  *taken = (Result){0};
  return result;
}

/* Commands */

static void note(const lakatos_t *handle, const char *first, const char *link, const char *rest) {
  char text[1024];
  snprintf(text, sizeof text, "%s%s%s", first, rest ? link : "", rest ? rest : "");
  if (handle->callbacks.on_message)
    handle->callbacks.on_message(handle->callbacks.message_data, LAKATOS_NOTE, text);
}

/* Whether the command was stopped before it had found a single rule. A model starts as a
 * constant one, which tests nothing. Under a cost that allows errors, the
 * empty program is an answer once the search has used its time and ruled out the shortest rules. */
static bool learned_nothing(const lakatos_t *handle, const lakatos_result_t *result) {
  enum { SHORTEST_RULE_SIZE = 2 };
  if (result->result.succeeded && handle->last.stop == STOP_TIMEOUT &&
      lakatos_result_number(result, "lower_bound") > SHORTEST_RULE_SIZE)
    return false;
  const char *status = lakatos_result_string(result, "status");
  return status && !strcmp(status, stop_status(handle->last.stop)) &&
         (lakatos_result_number(result, "size") == 0 ||
          json_is_true(json_object_get(result->result.fields, "constant")));
}

static bool check_outputs(lakatos_t *handle, int directory) {
  const Options *options = &handle->options;
  const char *paths[] = {options->output, options->report, options->dot, options->checkpoint};
  for (size_t i = 0; i < COUNT_OF(paths); i++)
    for (size_t other = 0; other < i; other++)
      if (outputs_collide(directory, paths[i], paths[other])) {
        outcome_fail(&handle->last, LAKATOS_BAD_USAGE, "two outputs would both be written to %s",
                     paths[other]);
        return false;
      }
  return true;
}

/* A run may be stopped while it reads a finished proof back. */
static bool is_saved_proof(const lakatos_t *handle, const lakatos_result_t *result) {
  return handle->options.checkpoint && is_finished_proof(result->result.fields);
}

/* A result that could not be saved is still returned, beside the error. */
static void deliver(lakatos_t *handle, lakatos_result_t *result, int directory) {
  WorkOutcome *last = &handle->last;
  const char *output = handle->options.output, *text = result->result.text;
  if (last->stop > STOP_RESTART && last->stop < STOP_ERROR && !is_saved_proof(handle, result))
    note(handle, STOP_NOTES[last->stop], "; it was still ", last->activity);
  if (learned_nothing(handle, result)) {
    result->result.succeeded = false;
    if (output)
      note(handle, "nothing was learned", ", so nothing was written to ", output);
  } else if (output)
    output_write(directory, output, text, strlen(text), &handle->cancelled, last);
}

/* The report has a worker of its own, so a search that was killed has one too. Its messages would
 * be repeats, and are dropped. The call's arguments are the task, and any file with the program. */
static void add_report(lakatos_t *handle, const lakatos_result_t *result, const CommandCall *call) {
  const Options *options = &handle->options;
  if (!(options->report || options->dot) || learned_nothing(handle, result))
    return;
  /* A short --timeout is meant for the search, and must not cost its report. */
  bool is_short = options->timeout < strtod(FOLLOW_UP_TIMEOUT, NULL);
  WorkOutcome report =
      call_worker(&(CommandCall){"report",
                                 {call->arguments[0], result->json, call->arguments[1]},
                                 .timeout = is_short ? FOLLOW_UP_TIMEOUT : NULL,
                                 .parts = handle->parts,
                                 .cancelled = &handle->cancelled,
                                 .directory = call->directory});
  handle->cancelled = false;
  if (report.error)
    outcome_fail(&handle->last, report.error, "no report: %s",
                 report.error_message ? report.error_message : "out of memory");
  outcome_free(&report);
}

static bool is_unchecked(const lakatos_t *handle) {
  const json_t *fields = handle->last.result.fields;
  return json_is_false(json_object_get(fields, "checked")) &&
         json_integer_value(json_object_get(fields, "size")) &&
         handle->options.model <= SHAPE_RULES;
}

/* See api/recheck.c. If that has no time either, the result stays as it is, and says so. */
static void recheck(lakatos_t *handle, const CommandCall *learned) {
  Result *result = &handle->last.result;
  char *json = json_dumps(result->fields, 0);
  if (!json)
    return;
  atomic_bool cancelled = false;
  WorkOutcome checked =
      call_worker(&(CommandCall){"recheck",
                                 {learned->arguments[0], json},
                                 .timeout = FOLLOW_UP_TIMEOUT,
                                 .parts = handle->parts,
                                 .callbacks = {.on_message = learned->callbacks.on_message,
                                               .message_data = learned->callbacks.message_data},
                                 .cancelled = &cancelled,
                                 .directory = learned->directory});
  if (checked.result.fields && !json_object_set(checked.result.fields, "status",
                                                json_object_get(result->fields, "status"))) {
    result_free(result);
    *result = checked.result;
    checked.result = (Result){0};
  }
  outcome_free(&checked);
  free(json);
}

typedef enum { NO_REPORT, WITH_REPORT } Reporting;

/* Another thread may change the working directory meanwhile. The command keeps to its own, or else
 * an output might not be the file that was compared with the inputs. */
static void begin_call(lakatos_t *handle, CommandCall *call) {
  call->parts = handle->parts;
  call->callbacks = handle->callbacks;
  call->cancelled = &handle->cancelled;
  call->directory = open(".", O_PATH | O_CLOEXEC);
  outcome_free(&handle->last);
}

static void end_call(const CommandCall *call) {
  if (call->directory >= 0)
    close(call->directory);
}

static lakatos_result_t *perform(lakatos_t *handle, CommandCall call, Reporting reporting) {
  begin_call(handle, &call);
  if (handle->options.output)
    call.callbacks.on_output = NULL;
  if (check_outputs(handle, call.directory))
    handle->last = call_worker(&call);
  if (is_unchecked(handle))
    recheck(handle, &call);
  lakatos_result_t *result = take_result(handle);
  if (result)
    deliver(handle, result, call.directory);
  handle->cancelled = false;
  if (result && reporting == WITH_REPORT)
    add_report(handle, result, &call);
  end_call(&call);
  return result;
}

#define PERFORM(name, ...)                                                                         \
  perform(handle, (CommandCall){.command = #name, .arguments = {__VA_ARGS__}}, NO_REPORT)

lakatos_result_t *lakatos_learn(lakatos_t *handle, const char *path) {
  return perform(handle, (CommandCall){.command = "learn", .arguments = {path}}, WITH_REPORT);
}

/* Here `output` is a folder, which the worker fills. */
lakatos_result_t *lakatos_learn_many(lakatos_t *handle, const char *const *paths, size_t count) {
  CommandCall call = {.command = "learn_many", .tasks = paths, .task_count = count};
  begin_call(handle, &call);
  handle->last = call_worker(&call);
  handle->cancelled = false;
  end_call(&call);
  return take_result(handle);
}

lakatos_result_t *lakatos_test(lakatos_t *handle, const char *path, const char *program) {
  CommandCall call = {.command = "test", .arguments = {path, program}};
  return perform(handle, call, WITH_REPORT);
}

lakatos_result_t *lakatos_check(lakatos_t *handle, const char *task) {
  return PERFORM(check, task);
}

lakatos_result_t *lakatos_explain(lakatos_t *handle, const char *task, const char *program,
                                  const char *atom) {
  return PERFORM(explain, task, atom, program);
}

lakatos_result_t *lakatos_abduce(lakatos_t *handle, const char *task, const char *program,
                                 const char *atom) {
  return PERFORM(abduce, task, atom, program);
}

lakatos_result_t *lakatos_subsumes(lakatos_t *handle, const char *general, const char *specific) {
  return PERFORM(subsumes, general, specific);
}

lakatos_result_t *lakatos_predict(lakatos_t *handle, const char *model, const char *table) {
  return PERFORM(predict, model, table);
}

lakatos_result_t *lakatos_facts(lakatos_t *handle, const char *model, const char *table) {
  return PERFORM(facts, model, table);
}

lakatos_result_t *lakatos_calibrate(lakatos_t *handle, const char *model, const char *table) {
  return PERFORM(calibrate, model, table);
}

lakatos_result_t *lakatos_export(lakatos_t *handle, const char *model) {
  return PERFORM(export, model);
}

lakatos_result_t *lakatos_structure(lakatos_t *handle, const char *rules) {
  return PERFORM(structure, rules);
}

lakatos_result_t *lakatos_compress(lakatos_t *handle, const char *program) {
  return PERFORM(compress, program);
}
