/* `predict`, `facts` and `test`: a table streams through a model in batches. */
#include "model/table_commands.h"

#include "logic/write.h"
#include "model/model_scores.h"

enum { BATCH_ROWS = 4096 };

typedef struct {
  Run *run;
  Model model;
  Table *table;
  Coverage coverage;
  size_t rows_before; /* this batch */
  Text output;
  size_t undecided; /* cells with no class, or several */
} Stream;

static bool stream_open(Stream *stream, Run *run, const char *model_path, const char *path) {
  *stream = (Stream){.run = run};
  if (!model_read(run, model_path, &stream->model))
    return false;
  stream->table = table_open(run, path);
  return stream->table && coverage_bind(run, &stream->coverage, &stream->model, stream->table);
}

static void voice_doubts(const Stream *stream) {
  const Model *model = &stream->model;
  VEC_EACH (index, model->order)
    VEC_EACH (rule, model->concepts.items[*index].rules)
      VEC_EACH (test, rule->body) {
        if (test->kind != IS_TEXT && test->kind < IS_EQUAL)
          continue;
        Column *column = (Column *)stream->coverage.columns[test->subject];
        if (test->kind == IS_TEXT)
          doubt_letter_case(stream->table, column, test->text);
        else if (!(column->keep & KEEP_TEXT))
          doubt_words(stream->table, column);
      }
}

/* Reads the next batch, and then writes what the last one gave. */
static bool stream_next(Stream *stream) {
  stream->rows_before += stream->table->rows;
  if (!table_read(stream->table, BATCH_ROWS) ||
      (stream->output.count && !run_write(stream->run, stream->output.items, stream->output.count)))
    return false;
  stream->output.count = 0;
  voice_doubts(stream);
  coverage_evaluate(&stream->coverage, &stream->model, stream->table->rows);
  return stream->table->rows;
}

static void stream_close(Stream *stream) {
  model_free(&stream->model);
  table_free(stream->table);
  coverage_free(&stream->coverage);
  VEC_FREE(stream->output);
}

/* Output that was cut short is no result. */
static void publish_streamed(Stream *stream) {
  if (!run_stopped(stream->run))
    run_publish(stream->run, (Result){duplicate_string(""),
                                      json_pack("{sI}", "rows", (json_int_t)stream->rows_before),
                                      !stream->undecided});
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

static void predict_row(Stream *stream, size_t row) {
  const Model *model = &stream->model;
  VEC_EACH (target, model->targets) {
    int class = coverage_class(&stream->coverage, model, target, row);
    if (class < 0 && !stream->undecided++)
      run_warn(stream->run, "%s:%u: the model gives '%s' %s; such cells are written as ?",
               stream->table->path, stream->table->lines.items[row], target->column,
               class == NO_CLASS ? "no class" : "several classes");
    add_csv_cell(&stream->output, class < 0 ? "?" : target_value(model, target, class),
                 target == &VEC_LAST(model->targets));
  }
}

void table_predict(Run *run, const char *model_path, const char *path) {
  Stream stream;
  if (stream_open(&stream, run, model_path, path)) {
    VEC_EACH (target, stream.model.targets)
      add_csv_cell(&stream.output, target->column, target == &VEC_LAST(stream.model.targets));
    while (stream_next(&stream))
      for (size_t row = 0; row < stream.table->rows; row++)
        predict_row(&stream, row);
    publish_streamed(&stream);
  }
  stream_close(&stream);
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

static void add_facts(Stream *stream, size_t row) {
  Text *text = &stream->output;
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
  Stream stream;
  if (stream_open(&stream, run, model_path, path)) {
    VEC_EACH (column, stream.table->columns)
      column->keep = column->keep ? KEEP_TEXT | KEEP_NUMBERS : 0;
    add_prediction_clauses(&stream.output, &stream.model);
    while (stream_next(&stream))
      for (size_t row = 0; row < stream.table->rows; row++)
        add_facts(&stream, row);
    publish_streamed(&stream);
  }
  stream_close(&stream);
}

static bool keep_targets(Stream *stream) {
  VEC_EACH (target, stream->model.targets) {
    Column *truth = table_require(stream->run, stream->table, target->column);
    if (!truth)
      return false;
    truth->keep |= KEEP_TEXT;
  }
  return true;
}

static void publish_score(Run *run, const Score *score, const Model *model) {
  Text text = {0};
  text_printf(&text, "%zu rows: ", score->rows);
  score_summarise(&text, score);
  text_add(&text, "\n\n");
  score_tabulate(&text, score);
  json_t *fields = score_json(score);
  json_object_set_new(fields, "size", json_integer((json_int_t)model_size(model)));
  run_publish(run, (Result){text_take(&text), fields, true});
}

void table_test(Run *run, const char *path, const char *model_path) {
  Stream stream;
  Score score = {0};
  if (stream_open(&stream, run, model_path, path) && keep_targets(&stream))
    while (stream_next(&stream))
      score_add(&score, &stream.model, &stream.coverage, stream.table, NULL);
  if (!run_stopped(run) && !score.rows)
    run_bad_input(run, path, 0, "no row has a value for '%s'", stream.model.targets.items->column);
  if (!run_stopped(run))
    publish_score(run, &score, &stream.model);
  score_free(&score);
  stream_close(&stream);
}
