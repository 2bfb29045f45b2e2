/* Learns one task of a batch after another, and gives each result as a line of JSON. */
#include "api/batch/batch.h"

#include "api/batch/saved_results.h"
#include "api/warm_start.h"
#include "base/json.h"
#include "runtime/file.h"
#include "runtime/processes.h"

#include <sys/mman.h>
#include <unistd.h>

static const char *const ERROR_KINDS[] = {
    [LAKATOS_BAD_INPUT] = "bad_input", [LAKATOS_BAD_USAGE] = "bad_usage",
    [LAKATOS_NO_MEMORY] = "no_memory", [LAKATOS_STOPPED] = "stopped",
    [LAKATOS_SYSTEM] = "system",       [LAKATOS_CRASHED] = "crashed"};

static void keep_message(void *data, lakatos_level_t level, const char *message) {
  const TaskLearner *learner = data;
  field_append(learner->messages, level == LAKATOS_WARNING ? "warnings" : "notes",
               json_any_bytes(message));
}

static bool may_go_on(void *data, const lakatos_progress_t *progress) {
  (void)progress;
  return !run_stopped(data);
}

static void set_number(lakatos_t *handle, const char *name, long value) {
  char text[32];
  snprintf(text, sizeof text, "%ld", value);
  if (!lakatos_set(handle, name, text))
    out_of_memory();
}

void learner_start(TaskLearner *learner, const Batch *batch, size_t neighbours) {
  lakatos_t *handle = allocated(lakatos_new());
  *learner =
      (TaskLearner){batch, handle, batch->folder ? memfd_create("inputs", MFD_CLOEXEC) : -1, NULL};
  set_number(handle, "memory", MAX(1, (long)(default_memory_limit() / (double)neighbours) >> 20));
  bool ready = warm_start_enable() && (!batch->folder || learner->input_log >= 0);
  VEC_EACH (setting, batch->settings)
    if (strcmp(setting->name, "output") != 0 && strcmp(setting->name, "tasks") != 0)
      ready &= lakatos_set(handle, setting->name, setting->value);
  VEC_EACH (file, batch->run->files)
    ready &= lakatos_provide(handle, file->path, file->bytes, file->length);
  if (!ready)
    out_of_memory();
  lakatos_on_message(handle, keep_message, learner);
  lakatos_on_progress(handle, may_go_on, batch->run);
}

static void add_error(json_t *line, lakatos_error_t error, const char *message) {
  json_object_update_new(line,
                         json_pack("{sb so ss}", "succeeded", false, "error",
                                   json_any_bytes(message), "error_kind", ERROR_KINDS[error]));
}

static json_t *line_of_failure(const char *path, lakatos_error_t error, const char *message) {
  json_t *line = allocated(json_pack("{so ss}", "task", json_any_bytes(path), "status", "failed"));
  add_error(line, error, message);
  return line;
}

static json_t *line_of_result(const char *path, const lakatos_result_t *result) {
  json_t *line = allocated(json_pack("{so sb}", "task", json_any_bytes(path), "succeeded",
                                     lakatos_result_succeeded(result)));
  json_object_update_missing_new(
      line, allocated(json_loads(lakatos_result_json(result), JSON_ALLOW_NUL, NULL)));
  return line;
}

static json_t *learn_afresh(TaskLearner *learner, const char *path, SavedResult *saved) {
  lakatos_t *handle = learner->handle;
  learner->messages = allocated(json_object());
  warm_start_if_wanted();
  file_log_inputs(learner->input_log);
  lakatos_result_t *result = lakatos_learn(handle, path);
  file_log_inputs(-1);
  lakatos_error_t error = lakatos_error(handle);
  json_t *line = result ? line_of_result(path, result)
                        : line_of_failure(path, error, lakatos_error_message(handle));
  if (error)
    add_error(line, error, lakatos_error_message(handle));
  json_object_update_new(line, learner->messages);
  if (saved && !error)
    saved_result_write(saved, line, lakatos_result_text(result), learner->input_log);
  if (saved)
    (void)!ftruncate(learner->input_log, lseek(learner->input_log, 0, SEEK_SET));
  lakatos_result_free(result);
  return line;
}

static json_t *learn_unless_saved(TaskLearner *learner, const char *path) {
  if (!learner->batch->folder)
    return learn_afresh(learner, path, NULL);
  SavedResult saved;
  json_t *line = saved_result_open(&saved, learner->batch, path);
  if (!line && !saved.outcome.error)
    line = learn_afresh(learner, path, &saved);
  if (!line)
    line = line_of_failure(path, saved.outcome.error, allocated(saved.outcome.error_message));
  else if (saved.outcome.error)
    add_error(line, saved.outcome.error, allocated(saved.outcome.error_message));
  saved_result_close(&saved);
  return line;
}

static json_t *numbered(json_t *line, size_t task) {
  json_object_set_new(line, "number", json_integer((json_int_t)task + 1));
  return line;
}

json_t *learner_learn(TaskLearner *learner, size_t task, long threads) {
  set_number(learner->handle, "threads", threads);
  return numbered(learn_unless_saved(learner, learner->batch->paths.items[task]), task);
}

json_t *line_of_lost_task(const Batch *batch, size_t task, const WorkOutcome *learner) {
  const char *cause = allocated(learner->error_message);
  return numbered(line_of_failure(batch->paths.items[task], learner->error, cause), task);
}
