/* Handles and results: the public face of options, runs and outcomes. */
#include "api/handle.h"

#include "runtime/file.h"

#include <math.h>

/* A short --timeout is meant for the search, and must not cost its report. */
static const double FOLLOWING_SECONDS = 60;

struct lakatos {
  Options options;
  ProvidedFiles files;
  Observer observer;
  lakatos_write_fn write;
  void *write_data;
  lakatos_error_t error;
  char *error_message;
};

struct lakatos_result {
  Result result;
  char *json;
};

const char *lakatos_version(void) { return LAKATOS_VERSION; }

lakatos_t *lakatos_new(void) {
  lakatos_t *handle = calloc(1, sizeof *handle);
  if (handle)
    options_init(&handle->options);
  return handle;
}

void lakatos_free(lakatos_t *handle) {
  if (!handle)
    return;
  options_free(&handle->options);
  VEC_EACH (file, handle->files) {
    free(file->path);
    free(file->bytes);
  }
  VEC_FREE(handle->files);
  free(handle->error_message);
  free(handle);
}

/* Takes ownership of the message; NULL means success. */
static bool set_error(lakatos_t *handle, lakatos_error_t error, char *message) {
  free(handle->error_message);
  handle->error = message ? error : LAKATOS_OK;
  handle->error_message = message;
  return !message;
}

lakatos_error_t lakatos_error(const lakatos_t *handle) { return handle->error; }

const char *lakatos_error_message(const lakatos_t *handle) {
  return handle->error_message ? handle->error_message : "";
}

const lakatos_option_t *lakatos_option(size_t index) { return options_describe(index); }

bool lakatos_set(lakatos_t *handle, const char *name, const char *value) {
  locale_t plain = allocated(newlocale(LC_ALL_MASK, "C", (locale_t)0)), host = uselocale(plain);
  char *complaint = options_set(&handle->options, name, value);
  uselocale(host);
  freelocale(plain);
  return set_error(handle, LAKATOS_BAD_USAGE, complaint);
}

static bool provide(ProvidedFiles *files, const char *path, const char *bytes, size_t length) {
  char *copy = malloc(length + 1);
  if (!copy)
    return false;
  ProvidedFile added = {duplicate_string(path), memcpy(copy, bytes, length), length};
  VEC_EACH (file, *files)
    if (!strcmp(file->path, path)) {
      free(file->path);
      free(file->bytes);
      *file = added;
      return true;
    }
  VEC_PUSH(*files, added);
  return true;
}

bool lakatos_provide(lakatos_t *handle, const char *path, const char *bytes, size_t length) {
  bool kept = provide(&handle->files, path, bytes, length);
  return set_error(handle, LAKATOS_NO_MEMORY, kept ? NULL : duplicate_string("out of memory"));
}

void lakatos_on_message(lakatos_t *handle, lakatos_message_fn callback, void *data) {
  handle->observer.on_message = callback;
  handle->observer.message_data = data;
}

void lakatos_on_progress(lakatos_t *handle, lakatos_progress_fn callback, void *data) {
  handle->observer.on_progress = callback;
  handle->observer.progress_data = data;
}

void lakatos_on_output(lakatos_t *handle, lakatos_write_fn callback, void *data) {
  handle->write = callback;
  handle->write_data = data;
}

void lakatos_cancel(lakatos_t *handle) { handle->observer.cancelled = true; }

static bool write_output(lakatos_t *handle, const char *text) {
  Run *writing = run_new(&handle->options);
  bool written = file_write(writing, handle->options.output, text, strlen(text)) ||
                 set_error(handle, writing->error, duplicate_string(writing->error_message));
  run_free(writing);
  return written;
}

static Run *start_run(lakatos_t *handle) {
  Run *run = run_new(&handle->options);
  run->write = handle->options.output ? NULL : handle->write;
  run->write_data = handle->write_data;
  /* Copies, because a command that is left behind outlives the handle. */
  VEC_EACH (file, handle->files)
    if (!provide(&run->files, file->path, file->bytes, file->length))
      run_fail(run, LAKATOS_NO_MEMORY, "out of memory");
  return run;
}

const Options *handle_options(const lakatos_t *handle) { return &handle->options; }

void handle_follow(lakatos_t *handle, Command command, const char *const *arguments) {
  Run *run = start_run(handle);
  run->options.timeout = fmax(run->options.timeout, FOLLOWING_SECONDS);
  Observer *observer = &handle->observer;
  lakatos_message_fn on_message = observer->on_message;
  lakatos_progress_fn on_progress = observer->on_progress;
  observer->on_message = NULL;
  observer->on_progress = NULL;
  Outcome outcome = supervise(run, observer, command, arguments);
  observer->on_message = on_message;
  observer->on_progress = on_progress;
  if (outcome.error)
    set_error(handle, outcome.error, format_string("no report: %s", outcome.error_message));
  free(outcome.error_message);
  result_free(&outcome.result);
}

lakatos_result_t *handle_run(lakatos_t *handle, Command command, const char *const *arguments,
                             double timeout) {
  Run *run = start_run(handle);
  if (run->options.timeout == 0)
    run->options.timeout = timeout;
  Outcome outcome = supervise(run, &handle->observer, command, arguments);
  if (!set_error(handle, outcome.error, outcome.error_message))
    return NULL;
  lakatos_result_t *result = NEW(lakatos_result_t, 1);
  result->result = outcome.result;
  result->json = allocated(json_dumps(outcome.result.fields, JSON_REAL_PRECISION(15)));
  /* A result that could not be saved is still returned, beside the error. */
  if (handle->options.output)
    write_output(handle, outcome.result.text);
  return result;
}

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
