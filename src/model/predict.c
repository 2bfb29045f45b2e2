/* `predict`: one line of CSV for each row, and with --json one object. */
#include "model/table_commands.h"

#include "base/numbers.h"
#include "model/calibration.h"
#include "model/linked/linked_rows.h"
#include "model/model_scores.h"
#include "model/points.h"
#include "model/row_output.h"
#include "model/sentences.h"

typedef struct {
  RowOutput output;
  Numbers kept;      /* the table's columns that --keep names */
  VEC(char *) names; /* of the columns that are written */
  size_t next;       /* the column of the next cell */
  json_t *rows;      /* NULL without --json */
  VEC(double) probabilities;
  size_t undecided; /* cells with no class, or several */
} Predictions;

/* Whether a spreadsheet would run the text. Values such as -1, + and +/- are safe as they are. */
static bool is_formula(const char *text) {
  if (*text == '=' || *text == '@')
    return text[1];
  return (*text == '+' || *text == '-') && text[strspn(text, "+-/")] &&
         isnan(cell_number(text, false));
}

static void add_csv_text(Text *text, const char *cell) {
  bool formula = is_formula(cell);
  if (!formula && !strpbrk(cell, ",;\t\"\r\n")) {
    text_add(text, cell);
    return;
  }
  text_add(text, formula ? "\"'" : "\"");
  for (; *cell; cell++)
    text_append(text, *cell == '"' ? "\"\"" : cell, *cell == '"' ? 2 : 1);
  text_add(text, "\"");
}

/* Takes the cell's JSON, which is NULL without --json. */
static void end_cell(Predictions *predictions, json_t *value) {
  if (value && !predictions->next)
    json_array_append_new(predictions->rows, json_object());
  if (value)
    json_object_set_new(json_array_get(predictions->rows, json_array_size(predictions->rows) - 1),
                        predictions->names.items[predictions->next], value);
  bool last = ++predictions->next == predictions->names.count;
  text_append(&predictions->output.text, last ? "\n" : ",", 1);
  predictions->next = last ? 0 : predictions->next;
}

/* NULL is a cell that the model leaves undecided. */
static void add_text(Predictions *predictions, const char *cell) {
  add_csv_text(&predictions->output.text, cell ? cell : "?");
  end_cell(predictions, !predictions->rows ? NULL
                        : cell && *cell    ? json_string(cell)
                                           : json_null());
}

static void add_number(Predictions *predictions, double number) {
  text_printf(&predictions->output.text, "%.9g", number);
  end_cell(predictions, predictions->rows ? json_real(number) : NULL);
}

static void add_amount(Predictions *predictions, const ModelTarget *target, size_t row) {
  double amount = tidy_sum(*coverage_totals(&predictions->output.stream.coverage, target, row));
  cell_write(&predictions->output.text, TYPE_NUMBER, amount);
  end_cell(predictions, predictions->rows ? json_real(amount) : NULL);
}

static void add_class(Predictions *predictions, const ModelTarget *target, size_t row) {
  const ModelStream *stream = &predictions->output.stream;
  int class = coverage_class(&stream->coverage, &stream->model, target, row);
  if (class < 0 && !predictions->undecided++)
    run_warn(stream->run, "%s:%u: the model gives '%s' %s; such cells are written as ?",
             stream->table->path, stream->table->lines.items[row], target->column,
             class == NO_CLASS ? "no class" : "several classes");
  add_text(predictions, target_value(&stream->model, target, class));
}

static void add_scores(Predictions *predictions, const ModelTarget *target, size_t row) {
  const ModelStream *stream = &predictions->output.stream;
  size_t count = target_value_count(&stream->model, target);
  VEC_RESERVE(predictions->probabilities, count);
  double *probabilities = predictions->probabilities.items;
  class_probabilities(&stream->coverage, &stream->model, target, row, probabilities);
  for (size_t i = 0; i < count; i++)
    add_number(predictions, probabilities[i]);
}

static void add_reason(Predictions *predictions, const ModelTarget *target, size_t row) {
  const ModelStream *stream = &predictions->output.stream;
  Text reason = {0};
  write_deciding_rule(&reason, &stream->coverage, &stream->model, target, row);
  add_text(predictions, reason.items);
  VEC_FREE(reason);
}

static void add_key(Predictions *predictions, size_t row) {
  const BoundSchema *linked = predictions->output.stream.linked;
  Text key = {0};
  for (size_t part = 0; linked && part < key_width(linked); part++) {
    key.count = 0;
    write_key_part(&key, linked, part, row);
    add_text(predictions, text_string(&key));
  }
  VEC_FREE(key);
}

static void add_row(void *data, size_t row) {
  Predictions *predictions = data;
  const ModelStream *stream = &predictions->output.stream;
  add_key(predictions, row);
  VEC_EACH (index, predictions->kept)
    add_text(predictions, column_original(&stream->table->columns.items[*index], row));
  VEC_EACH (target, stream->model.targets)
    (target->kind == NUMERIC ? add_amount : add_class)(predictions, target, row);
  VEC_EACH (target, stream->model.targets)
    if (stream->run->options.scores && target->kind != NUMERIC)
      add_scores(predictions, target, row);
  VEC_EACH (target, stream->model.targets)
    if (stream->run->options.why)
      add_reason(predictions, target, row);
}

static void name_scores(Predictions *predictions, const Model *model) {
  VEC_EACH (target, model->targets)
    for (size_t i = 0; i < target_value_count(model, target); i++)
      VEC_PUSH(predictions->names, probability_name(model, target, (int)i));
}

/* A kept column gives way where its name is taken, as the table's own target does. */
static void rename_kept(Predictions *predictions, size_t index) {
  char **name = &predictions->names.items[index];
  for (size_t i = index + 1; i < predictions->names.count; i++)
    if (!strcmp(*name, predictions->names.items[i])) {
      char *renamed = format_string("%s (given)", *name);
      free(*name);
      *name = renamed;
    }
}

static void add_header(Predictions *predictions) {
  const ModelStream *stream = &predictions->output.stream;
  for (size_t part = 0; stream->linked && part < key_width(stream->linked); part++)
    VEC_PUSH(predictions->names, duplicate_string(key_name(stream->linked, part)));
  size_t first_kept = predictions->names.count;
  VEC_EACH (index, predictions->kept)
    VEC_PUSH(predictions->names, duplicate_string(stream->table->columns.items[*index].name));
  VEC_EACH (target, stream->model.targets)
    VEC_PUSH(predictions->names, duplicate_string(target->column));
  if (stream->run->options.scores)
    name_scores(predictions, &stream->model);
  VEC_EACH (target, stream->model.targets)
    if (stream->run->options.why)
      VEC_PUSH(predictions->names,
               format_string(stream->model.targets.count > 1 || !strcmp(target->column, "why")
                                 ? "why(%s)"
                                 : "why",
                             target->column));
  for (size_t i = 0; i < predictions->kept.count; i++)
    rename_kept(predictions, first_kept + i);
  VEC_EACH (name, predictions->names)
    add_text(predictions, *name);
}

/* A database's key is written anyway, and a computed column has no text to copy. */
static bool check_kept(Predictions *predictions) {
  const ModelStream *stream = &predictions->output.stream;
  if (!stream->linked)
    return true;
  size_t kept = 0, stored = stream->table->columns.count - stream->model.schema->aggregates.count;
  VEC_EACH (index, predictions->kept)
    if (*index >= stored)
      return run_fail(
          stream->run, LAKATOS_BAD_USAGE,
          "--keep copies stored columns, and '%s' is computed; `explain` shows its value",
          stream->table->columns.items[*index].name);
    else if (!numbers_have(&bound_table(stream->linked, 0)->key, *index))
      predictions->kept.items[kept++] = *index;
  predictions->kept.count = kept;
  return true;
}

static bool prepare(Predictions *predictions) {
  const ModelStream *stream = &predictions->output.stream;
  Run *run = stream->run;
  if ((run->options.scores && !require_calibration(run, &stream->model, stream->model_path)) ||
      (run->options.keep &&
       !table_find_list(run, stream->table, run->options.keep, &predictions->kept)) ||
      !check_kept(predictions))
    return false;
  VEC_EACH (index, predictions->kept)
    stream->table->columns.items[*index].keep |= KEEP_ORIGINAL;
  add_header(predictions);
  predictions->rows = run->options.json ? json_array() : NULL;
  return true;
}

void table_predict(Run *run, const char *model_path, const char *path) {
  Predictions predictions = {0};
  RowOutput *output = &predictions.output;
  if (stream_open(&output->stream, run, model_path, NULL, path) && prepare(&predictions) &&
      output_rows(output, add_row, &predictions))
    output_publish(output, json_pack("{sO*}", "predictions", predictions.rows),
                   !predictions.undecided);
  output_close(output);
  json_decref(predictions.rows);
  VEC_EACH (name, predictions.names)
    free(*name);
  VEC_FREE(predictions.names);
  VEC_FREE(predictions.kept);
  VEC_FREE(predictions.probabilities);
}
