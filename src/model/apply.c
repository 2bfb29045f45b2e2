/* `predict` and `facts`: some text for each row of a table. */
#include "model/table_commands.h"

#include "logic/write.h"
#include "model/calibration.h"
#include "model/model_scores.h"
#include "model/model_stream.h"

typedef struct {
  ModelStream stream;
  Text text; /* not yet written */
  VEC(double) probabilities;
  size_t undecided; /* cells with no class, or several */
} RowOutput;

/* A batch is written only once the next has been read, so a short table with a bad row writes
 * nothing. Output that was cut short is no result. */
static void write_rows(RowOutput *output, void (*add_row)(RowOutput *output, size_t row)) {
  ModelStream *stream = &output->stream;
  for (bool more = true; more;) {
    more = stream_next(stream);
    if (run_stopped(stream->run) || !run_write(stream->run, output->text.items, output->text.count))
      return;
    output->text.count = 0;
    for (size_t row = 0; row < stream->table->rows; row++)
      add_row(output, row);
  }
  run_publish(stream->run, (Result){duplicate_string(""),
                                    json_pack("{sI}", "rows", (json_int_t)stream->rows_before),
                                    !output->undecided});
}

static void add_csv_cell(Text *text, const char *cell, bool last) {
  /* A spreadsheet would run this as a formula; values such as -1 or + stay as they are. */
  bool formula = *cell && strchr("=+-@", *cell) && strpbrk(cell, "(|!");
  if (!formula && !strpbrk(cell, ",;\t\"\r\n"))
    text_add(text, cell);
  else {
    text_add(text, formula ? "\"'" : "\"");
    for (; *cell; cell++)
      text_append(text, *cell == '"' ? "\"\"" : cell, *cell == '"' ? 2 : 1);
    text_add(text, "\"");
  }
  text_append(text, last ? "\n" : ",", 1);
}

/* With several targets, a class is named as its predicate is. */
static void add_score_names(Text *text, const Model *model) {
  VEC_EACH (target, model->targets)
    for (size_t i = 0, count = target_value_count(model, target); i < count; i++) {
      bool alone = model->targets.count == 1;
      char *name = format_string("p(%s%s%s)", alone ? "" : target->column, alone ? "" : " = ",
                                 target_value(model, target, (int)i));
      add_csv_cell(text, name, target == &VEC_LAST(model->targets) && i + 1 == count);
      free(name);
    }
}

static void add_scores(RowOutput *output, size_t row) {
  const Model *model = &output->stream.model;
  VEC_EACH (target, model->targets) {
    size_t count = target_value_count(model, target);
    VEC_RESERVE(output->probabilities, count);
    class_probabilities(&output->stream.coverage, model, target, row, output->probabilities.items);
    for (size_t i = 0; i < count; i++)
      text_printf(&output->text, "%.9g%c", output->probabilities.items[i],
                  target == &VEC_LAST(model->targets) && i + 1 == count ? '\n' : ',');
  }
}

static void add_prediction(RowOutput *output, size_t row) {
  const ModelStream *stream = &output->stream;
  const Model *model = &stream->model;
  VEC_EACH (target, model->targets) {
    int class = coverage_class(&stream->coverage, model, target, row);
    if (class < 0 && !output->undecided++)
      run_warn(stream->run, "%s:%u: the model gives '%s' %s; such cells are written as ?",
               stream->table->path, stream->table->lines.items[row], target->column,
               class == NO_CLASS ? "no class" : "several classes");
    add_csv_cell(&output->text, class < 0 ? "?" : target_value(model, target, class),
                 target == &VEC_LAST(model->targets) && !stream->run->options.scores);
  }
  if (stream->run->options.scores)
    add_scores(output, row);
}

void table_predict(Run *run, const char *model_path, const char *path) {
  RowOutput output = {0};
  const Model *model = &output.stream.model;
  bool scores = run->options.scores;
  if (stream_open(&output.stream, run, model_path, NULL, path) &&
      (!scores || require_calibration(run, model, model_path))) {
    VEC_EACH (target, model->targets)
      add_csv_cell(&output.text, target->column, target == &VEC_LAST(model->targets) && !scores);
    if (scores)
      add_score_names(&output.text, model);
    write_rows(&output, add_prediction);
  }
  VEC_FREE(output.probabilities);
  stream_close(&output.stream);
  VEC_FREE(output.text);
}

static void add_prediction_clause(Text *text, const ModelTarget *target, const char *value,
                                  const Concept *class, bool negated) {
  text_add(text, "prediction(R, ");
  write_atom(text, target->column);
  text_add(text, ", ");
  write_atom(text, value);
  text_add(text, negated ? ") :- row(R), \\+ " : ") :- row(R), ");
  write_atom(text, class->name);
  text_add(text, "(R).\n");
}

static void add_prediction_clauses(Text *text, const Model *model) {
  text_add(text, ":- encoding(utf8).\n:- dynamic row/1, text/3, number/3.\n"
                 ":- discontiguous row/1, text/3, number/3.\n");
  VEC_EACH (target, model->targets)
    VEC_EACH (index, target->classes) {
      const Concept *class = &model->concepts.items[*index];
      add_prediction_clause(text, target, class->value, class, false);
      if (target_otherwise(model, target))
        add_prediction_clause(text, target, target_otherwise(model, target), class, true);
    }
}

static void start_fact(Text *text, const char *predicate, size_t row, const char *column) {
  text_printf(text, "%s(%zu, ", predicate, row);
  write_atom(text, column);
  text_add(text, ", ");
}

static void add_facts(RowOutput *output, size_t row) {
  const ModelStream *stream = &output->stream;
  Text *text = &output->text;
  size_t number = stream->rows_before + row + 1;
  text_printf(text, "row(%zu).\n", number);
  for (size_t c = 0; c < stream->model.columns.count; c++) {
    const Column *column = stream->coverage.columns[c];
    if (!column || !column_text(column, row))
      continue;
    start_fact(text, "text", number, stream->model.columns.items[c]);
    write_atom(text, column_text(column, row));
    text_add(text, ").\n");
    if (isnan(column_number(column, row)))
      continue;
    start_fact(text, "number", number, stream->model.columns.items[c]);
    model_write_number(text, column_number(column, row));
    text_add(text, ").\n");
  }
}

void table_facts(Run *run, const char *model_path, const char *path) {
  RowOutput output = {0};
  if (stream_open(&output.stream, run, model_path, NULL, path)) {
    VEC_EACH (column, output.stream.table->columns)
      column->keep = column->keep ? KEEP_TEXT | KEEP_NUMBERS : 0;
    add_prediction_clauses(&output.text, &output.stream.model);
    write_rows(&output, add_facts);
  }
  stream_close(&output.stream);
  VEC_FREE(output.text);
}
