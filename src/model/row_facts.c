/* `facts`: a table's rows as the Prolog facts that a model runs on. */
#include "model/table_commands.h"

#include "logic/write.h"
#include "model/model_columns.h"
#include "model/points.h"
#include "model/row_output.h"

/* A row on which several rules fire is still one answer. */
static void add_prediction_clause(Text *text, const ModelTarget *target, const char *value,
                                  const Concept *class, bool negated) {
  text_add(text, "prediction(R, ");
  write_atom(text, target->column);
  text_add(text, ", ");
  write_atom(text, value);
  text_add(text, negated ? ") :- row(R), \\+ " : ") :- row(R), once(");
  write_atom(text, class->name);
  text_add(text, negated ? "(R).\n" : "(R)).\n");
}

static void add_prediction_clauses(Text *text, const Model *model) {
  text_add(text, ":- encoding(utf8).\n:- dynamic row/1, text/3, number/3, date/3, time/3.\n"
                 ":- discontiguous row/1, text/3, number/3, date/3, time/3.\n");
  if (model_has_points(model))
    text_add(text, "prediction(R, Column, Value) :- row(R), predicted(R, Column, Value).\n");
  VEC_EACH (target, model->targets)
    for (size_t i = 0; target->kind == BY_RULES && i < target->classes.count; i++) {
      const Concept *class = &model->concepts.items[target->classes.items[i]];
      add_prediction_clause(text, target, class->value, class, false);
      if (target_otherwise(model, target))
        add_prediction_clause(text, target, target_otherwise(model, target), class, true);
    }
}

static void start_fact(Text *text, ColumnType type, size_t row, const char *column) {
  text_printf(text, "%s(%zu, ", type_name(type), row);
  write_atom(text, column);
  text_add(text, ", ");
}

static void add_facts(void *data, size_t row) {
  RowOutput *output = data;
  const ModelStream *stream = &output->stream;
  const Model *model = &stream->model;
  Text *text = &output->text;
  size_t number = stream->rows_before + row + 1;
  text_printf(text, "row(%zu).\n", number);
  for (uint32_t c = 0; c < model->columns.count; c++) {
    const Column *column = stream->coverage.columns[c];
    if (!column || !column_text(column, row))
      continue;
    start_fact(text, TYPE_TEXT, number, model->columns.items[c]);
    write_atom(text, column_text(column, row));
    text_add(text, ").\n");
    if (isnan(column_number(column, row)))
      continue;
    ColumnType type = model_column_type(model, c);
    start_fact(text, type, number, model->columns.items[c]);
    write_ordered_value(text, type, column_number(column, row));
    text_add(text, ").\n");
  }
}

void table_facts(Run *run, const char *model_path, const char *path) {
  RowOutput output = {0};
  if (stream_open(&output.stream, run, model_path, NULL, path)) {
    VEC_EACH (column, output.stream.table->columns)
      column->keep |= column->keep ? KEEP_TEXT | KEEP_NUMBERS : 0;
    add_prediction_clauses(&output.text, &output.stream.model);
    if (output_rows(&output, add_facts, &output))
      output_publish(
          &output, json_pack("{ss*}", "facts", run->options.json ? output.text.items : NULL), true);
  }
  output_close(&output);
}
