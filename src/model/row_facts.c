/* `facts`: a table's rows as the Prolog facts that a model runs on. */
#include "model/table_commands.h"

#include "logic/write.h"
#include "model/linked/linked_facts.h"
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
  text_add(text, ":- encoding(utf8).\n");
  if (model->schema)
    write_linked_library(text, model);
  else
    text_add(text, ":- dynamic row/1, text/3, number/3, date/3, time/3.\n"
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

static void start_fact(RowOutput *output, ColumnType type, size_t row, uint32_t column) {
  const ModelStream *stream = &output->stream;
  Text *text = &output->text;
  if (stream->linked) {
    start_cell_fact(text, stream->linked, 0, row, column, type);
    return;
  }
  text_printf(text, "%s(%zu, ", type_name(type), stream->rows_before + row + 1);
  write_atom(text, stream->model.columns.items[column]);
  text_add(text, ", ");
}

typedef struct {
  RowOutput output;
  const Column **columns; /* by the model's; NULL where a row has no fact */
} RowFacts;

static void add_facts(void *data, size_t row) {
  RowFacts *facts = data;
  const ModelStream *stream = &facts->output.stream;
  Text *text = &facts->output.text;
  if (stream->linked)
    write_example_fact(text, stream->linked, row);
  else
    text_printf(text, "row(%zu).\n", stream->rows_before + row + 1);
  for (uint32_t c = 0; c < stream->model.columns.count; c++) {
    const Column *column = facts->columns[c];
    if (!column || !column_text(column, row))
      continue;
    start_fact(&facts->output, TYPE_TEXT, row, c);
    write_atom(text, column_text(column, row));
    text_add(text, ").\n");
    if (isnan(column_number(column, row)))
      continue;
    ColumnType type = model_column_type(&stream->model, c);
    start_fact(&facts->output, type, row, c);
    write_ordered_value(text, type, column_number(column, row));
    text_add(text, ").\n");
  }
}

/* A database is one batch, and its other tables follow the last example. */
static void add_linked_facts(void *data, size_t row) {
  RowFacts *facts = data;
  add_facts(facts, row);
  if (row + 1 == facts->output.stream.table->rows)
    output_linked_facts(&facts->output);
}

/* Prolog computes the computed columns itself, from the linked rows and the example's own cells. */
static void choose_columns(RowFacts *facts) {
  const ModelStream *stream = &facts->output.stream;
  const Model *model = &stream->model;
  facts->columns = duplicate(stream->coverage.columns, model->columns.count, sizeof(Column *));
  for (size_t i = 0; model->schema && i < model->schema->aggregates.count; i++) {
    const Aggregate *aggregate = &model->schema->aggregates.items[i];
    facts->columns[aggregate->column] = NULL;
    if (aggregate->comparison)
      facts->columns[aggregate->own] = stream->linked->columns.items[aggregate->own].cells;
  }
  for (uint32_t c = 0; c < model->columns.count; c++)
    if (facts->columns[c])
      ((Column *)facts->columns[c])->keep |= KEEP_TEXT | KEEP_NUMBERS;
}

void table_facts(Run *run, const char *model_path, const char *path) {
  RowFacts facts = {0};
  RowOutput *output = &facts.output;
  if (stream_open(&output->stream, run, model_path, NULL, path)) {
    choose_columns(&facts);
    add_prediction_clauses(&output->text, &output->stream.model);
    if (output_rows(output, output->stream.linked ? add_linked_facts : add_facts, &facts))
      output_publish(
          output, json_pack("{ss*}", "facts", run->options.json ? output->text.items : NULL), true);
  }
  output_close(output);
  free(facts.columns);
}
