#include "model/model_stream.h"

#include "model/table_commands.h"
#include "runtime/file.h"

enum { BATCH_ROWS = 4096 };

bool is_table_path(const Run *run, const char *path) {
  static const char *const TASK_ENDINGS[] = {".b", ".f", ".n", ".pl"};
  const char *ending = strrchr(path, '.');
  for (size_t i = 0; ending && i < COUNT_OF(TASK_ENDINGS); i++)
    if (!strcmp(ending, TASK_ENDINGS[i]))
      return false;
  return file_exists(run, path);
}

bool stream_open(ModelStream *stream, Run *run, const char *model_path, const Text *text,
                 const char *table_path) {
  *stream = (ModelStream){.run = run, .model_path = model_path};
  Text file = {0};
  if ((text || file_read(run, model_path, &file)) &&
      model_read_text(run, model_path, text ? text : &file, &stream->model))
    stream->table = table_open(run, table_path);
  VEC_FREE(file);
  return stream->table && coverage_bind(run, &stream->coverage, &stream->model, stream->table);
}

bool stream_keep_targets(ModelStream *stream, bool required) {
  VEC_EACH (target, stream->model.targets) {
    Column *truth = required ? table_require(stream->run, stream->table, target->column)
                             : table_find(stream->table, target->column);
    if (truth)
      truth->keep |= KEEP_TEXT;
  }
  return !run_stopped(stream->run);
}

static void warn_of_slips(const ModelStream *stream) {
  const Model *model = &stream->model;
  VEC_EACH (index, model->order)
    VEC_EACH (rule, model->concepts.items[*index].rules)
      VEC_EACH (test, rule->body) {
        if (!tests_text(test) && test->kind < IS_EQUAL)
          continue;
        Column *column = (Column *)stream->coverage.columns[test->subject];
        for (size_t i = 0; test->texts && i < test->count; i++)
          doubt_letter_case(stream->table, column, test->texts[i]);
        if (test->kind == IS_TEXT)
          doubt_letter_case(stream->table, column, test->text);
        else if (!(column->keep & KEEP_TEXT))
          doubt_words(stream->table, column);
      }
}

bool stream_next(ModelStream *stream) {
  stream->rows_before += stream->table->rows;
  if (!table_read(stream->table, BATCH_ROWS))
    return false;
  warn_of_slips(stream);
  coverage_evaluate(&stream->coverage, &stream->model, stream->table->rows);
  return stream->table->rows;
}

void stream_close(ModelStream *stream) {
  model_free(&stream->model);
  table_free(stream->table);
  coverage_free(&stream->coverage);
}
