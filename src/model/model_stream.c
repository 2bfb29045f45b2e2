#include "model/model_stream.h"

#include "model/dataset.h"
#include "model/linked/linked_rows.h"
#include "model/model_columns.h"
#include "model/model_scores.h"
#include "model/table_commands.h"
#include "runtime/file.h"

enum { BATCH_ROWS = 4096 };

bool is_table_path(const Run *run, const char *path) {
  static const char *const TASK_ENDINGS[] = {".b", ".f", ".n", ".pl"};
  const char *ending = strrchr(path, '.');
  for (size_t i = 0; ending && i < COUNT_OF(TASK_ENDINGS); i++)
    if (!strcmp(ending, TASK_ENDINGS[i]))
      return false;
  return file_exists(run, path) || is_database_path(run, path);
}

static Table *open_rows(ModelStream *stream, const char *path) {
  const Model *model = &stream->model;
  bool is_database = is_database_path(stream->run, path);
  if (model->schema && (is_database || !is_table_path(stream->run, path))) {
    stream->linked = NEW(BoundSchema, 1);
    return linked_rows_open(stream->run, model, path, stream->linked, &stream->coverage);
  }
  if (!model->schema && !is_database)
    return model_open_table(stream->run, model, path, &stream->coverage);
  run_bad_input(stream->run, stream->model_path, 0,
                is_database ? "this model was learned from one table, and is given a database"
                            : "this model was learned from a database, and is given one table");
  return NULL;
}

bool stream_open(ModelStream *stream, Run *run, const char *model_path, const Text *text,
                 const char *table_path) {
  *stream = (ModelStream){.run = run, .model_path = model_path};
  Text file = {0};
  if ((text || file_read(run, model_path, &file)) &&
      model_read_text(run, model_path, text ? text : &file, &stream->model))
    stream->table = open_rows(stream, table_path);
  VEC_FREE(file);
  return stream->table;
}

static void keep_classes(const Model *model, const ModelTarget *target, Column *truth) {
  truth->keep |= truth->keep ? KEEP_TEXT : KEEP_TEXT | KEEP_SPELLING;
  truth->is_target = true;
  if (target->kind == NUMERIC) {
    truth->keep |= KEEP_NUMBERS;
    truth->type = TYPE_NUMBER;
  }
  for (size_t i = 0; i < target_value_count(model, target); i++)
    VEC_PUSH(truth->expected.values, target_value(model, target, (int)i));
}

bool stream_keep_targets(ModelStream *stream, bool required) {
  stream->needs_targets = required;
  VEC_EACH (target, stream->model.targets) {
    Column *truth = required ? table_require(stream->run, stream->table, target->column)
                             : table_find(stream->table, target->column);
    if (truth)
      keep_classes(&stream->model, target, truth);
  }
  if (required && stream->run->options.weights && !run_stopped(stream->run))
    stream->weights_column = table_keep_weights(stream->table);
  return !run_stopped(stream->run);
}

/* A score means nothing where the table names the classes in another way. */
static bool check_truth(const ModelStream *stream, const ModelTarget *target) {
  Column *truth = table_find(stream->table, target->column);
  if (!truth || !truth->is_target)
    return true;
  if (target->kind == NUMERIC)
    return !stream->needs_targets || check_finite_target(stream->table, truth);
  uint32_t unknown = 0;
  for (uint32_t code = (uint32_t)truth->values.count; code; code--)
    if (target_class_named(&stream->model, target, truth->values.items[code - 1]) == NO_CLASS)
      unknown = code;
    else
      truth->was_matched = true;
  const char *example = target_value(&stream->model, target, 0);
  if (unknown && !truth->was_matched && truth->values.count > 1 && stream->needs_targets)
    return column_refuse(stream->table, truth, unknown,
                         "is no class of the model, and nor is any other value; it has classes "
                         "such as '%s'",
                         example);
  if (unknown)
    column_doubt(stream->table, truth, unknown,
                 "is no class of the model, so it is never predicted");
  return true;
}

static bool read_batch(ModelStream *stream, size_t rows) {
  if (!stream->linked)
    return table_read(stream->table, rows);
  if (stream->has_ended) {
    stream->table->rows = 0;
    return false;
  }
  stream->has_ended = true;
  return linked_rows_read(stream->linked);
}

/* A row without a target needs no weight. */
static bool read_weights(ModelStream *stream) {
  const Table *table = stream->table;
  free(stream->weights);
  stream->weights = NULL;
  if (!stream->needs_targets || (!stream->weights_column && !table->weights.count))
    return true;
  Word *labelled = bitset_new(table->rows + 1);
  VEC_EACH (target, stream->model.targets) {
    const Column *truth = table_find(table, target->column);
    for (size_t row = 0; row < table->rows; row++)
      if (column_code(truth, row))
        bitset_add(labelled, row);
  }
  stream->weights = table_row_weights(table, stream->weights_column, labelled);
  free(labelled);
  return stream->weights;
}

bool stream_read(ModelStream *stream, size_t rows) {
  stream->rows_before += stream->table->rows;
  if (!read_batch(stream, rows) || (stream->table->rows && !read_weights(stream)))
    return false;
  VEC_EACH (target, stream->model.targets)
    if (!check_truth(stream, target))
      return false;
  coverage_evaluate(&stream->coverage, &stream->model, stream->table->rows);
  return stream->table->rows;
}

bool stream_next(ModelStream *stream) { return stream_read(stream, BATCH_ROWS); }

void stream_close(ModelStream *stream) {
  model_free(&stream->model);
  table_free(stream->linked ? NULL : stream->table);
  coverage_free(&stream->coverage);
  free(stream->weights);
}
