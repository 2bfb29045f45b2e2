#include "api/batch/batch.h"

#include "api/batch/saved_results.h"
#include "base/json.h"
#include "runtime/file.h"
#include "runtime/sharing.h"
#include "source/database/relational.h"

#include <ctype.h>

static char *trimmed(char *line) {
  for (char *end = strchr(line, '\0'); end > line && isspace((unsigned char)end[-1]);)
    *--end = '\0';
  return line + strspn(line, " \t");
}

static bool read_task_list(Batch *batch, const char *path) {
  Text text = {0};
  if (!file_read(batch->run, path, &text))
    return false;
  if (strlen(text.items) < text.count)
    return run_bad_input(batch->run, path, line_at(text.items, strchr(text.items, '\0')),
                         "this is not UTF-8 text: it holds a NUL byte");
  for (char *rest = text.items, *line; (line = strsep(&rest, "\n"));)
    if (*(line = trimmed(line)) && *line != '#')
      VEC_PUSH(batch->paths, hide_password(line));
  return batch->paths.count || run_bad_input(batch->run, path, 0, "it lists no task");
}

/* The counts so far, so that a batch that is killed has a result too. */
static void publish_summary(const Batch *batch) {
  json_t *summary = batch->summary;
  size_t left = batch->paths.count - batch->ended;
  json_object_update_new(summary,
                         json_pack("{sI sI sf}", "skipped", (json_int_t)batch->skipped, "left",
                                   (json_int_t)left, "seconds", run_seconds(batch->run)));
  bool succeeded = (size_t)field_integer(summary, "succeeded") == batch->paths.count;
  run_publish(batch->run, (Result){duplicate_string(""), json_incref(summary), succeeded});
  lakatos_progress_t progress = {.best_cost = -1,
                                 .tasks = (long)batch->paths.count,
                                 .tasks_ended = (long)batch->ended,
                                 .share_done = -1,
                                 .seconds_left = -1};
  run_send(batch->run, SENT_PROGRESS, 0, &progress, sizeof progress);
}

bool batch_start(Batch *batch, Run *run) {
  const Options *options = &run->options;
  batch->run = run;
  batch->folder = options->output && strcmp(options->output, "-") != 0 ? options->output : NULL;
  if (options->report || options->dot)
    return run_fail(run, LAKATOS_BAD_USAGE,
                    "--%s names one file, and there are many tasks; save them with --output, and "
                    "give it to `lakatos test` for one of them",
                    options->report ? "report" : "dot");
  if (options->checkpoint)
    return run_fail(run, LAKATOS_BAD_USAGE,
                    "--checkpoint saves one exact search, and there are many tasks; with --output, "
                    "a rerun skips those that are done");
  if (options->tasks && !run->follows && !read_task_list(batch, options->tasks))
    return false;
  VEC_EACH (path, batch->paths)
    if (!ranks_can_read(run, *path))
      return false;
  batch->rank = this_rank;
  this_rank = ONLY_RANK;
  if (batch->folder && !prepare_result_folder(run, batch->folder))
    return false;
  batch->summary = json_pack("{sI si si s{}}", "tasks", (json_int_t)batch->paths.count, "succeeded",
                             0, "failed", 0, "statuses");
  publish_summary(batch);
  return true;
}

static void pass_on_messages(Run *run, const json_t *line) {
  const char *task = field_text(line, "task"), *error = field_text(line, "error");
  JSON_EACH (warning, json_object_get(line, "warnings"))
    run_warn(run, "%s: %s", task, json_string_value(warning));
  if (*error)
    run_warn(run, "%s failed: %s", task, error);
}

static void count_line(Batch *batch, const json_t *line) {
  bool failed = *field_text(line, "error");
  batch->ended++;
  batch->skipped += field_true(line, "skipped");
  field_add(batch->summary, "failed", failed);
  field_add(batch->summary, "succeeded", field_true(line, "succeeded"));
  if (!failed)
    field_add(json_object_get(batch->summary, "statuses"), field_text(line, "status"), 1);
}

void batch_take_line(Batch *batch, json_t *line) {
  if (!field_true(line, "skipped"))
    pass_on_messages(batch->run, line);
  char *text = write_json_line(line);
  run_write(batch->run, text, strlen(text));
  free(text);
  count_line(batch, line);
  json_decref(line);
  publish_summary(batch);
}

void batch_finish(Batch *batch) {
  size_t count = batch->paths.count, left = count - batch->ended;
  long failed = field_integer(batch->summary, "failed");
  Text text = {0};
  JSON_FIELDS (status, tasks, json_object_get(batch->summary, "statuses"))
    text_printf(&text, ", %lld %s", json_integer_value(tasks), status);
  if (failed)
    text_printf(&text, ", %ld failed", failed);
  if (left)
    text_printf(&text, ", %zu not learned", left);
  if (batch->skipped)
    text_printf(&text, "; %zu of them from an earlier run", batch->skipped);
  if (left && batch->folder)
    text_add(&text, "; the same command goes on from here");
  if (batch->run->stop != STOP_ERROR)
    run_note(batch->run, "%zu task%s in %.2f s%s%s", count, count == 1 ? "" : "s",
             run_seconds(batch->run), count ? ":" : "", text_string(&text) + (count > 0));
  publish_summary(batch);
}
