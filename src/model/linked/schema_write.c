#include "model/linked/schema_file.h"

#include "logic/write.h"
#include "model/model_columns.h"

typedef struct {
  Text *text;
  const Model *model;
  const Aggregate *aggregate;
  size_t variable; /* the next one for a cell; the rows have the first */
} AggregateWriter;

static bool row_is_used(const Aggregate *aggregate, uint32_t row) {
  JoinCell cells[MOST_CELLS];
  for (size_t i = aggregate_cells(aggregate, cells); i--;)
    if (cells[i].row == row)
      return true;
  for (size_t i = 0; i < aggregate->join.count; i++)
    if (aggregate->join.steps[i].from == row)
      return true;
  return false;
}

static void write_row(Text *text, const Aggregate *aggregate, uint32_t row) {
  if (row && row_is_used(aggregate, row))
    write_variable(text, row - 1);
  else
    text_add(text, row ? "_" : "R");
}

static void write_filter(AggregateWriter *writer, const RowFilter *filter) {
  Text row = {0};
  write_row(&row, writer->aggregate, filter->row);
  if (filter->window > 0) {
    text_printf(writer->text, "within(%s, ", row.items);
    cell_write(writer->text, TYPE_NUMBER, filter->window);
    text_add(writer->text, ")");
  } else
    writer->variable = model_write_cell_test(writer->text, writer->model, &filter->test, row.items,
                                             writer->variable);
  VEC_FREE(row);
}

static void write_column(Text *text, const Model *model, uint32_t column) {
  write_atom(text, column == ROW_AGE ? "age" : model->columns.items[column]);
}

/* A name such as `mod` is an operator. */
static void write_operand(Text *text, const char *name) {
  text_add(text, atom_may_be_operator(name) ? "(" : "");
  write_atom(text, name);
  text_add(text, atom_may_be_operator(name) ? ")" : "");
}

static void write_function(AggregateWriter *writer) {
  const Aggregate *aggregate = writer->aggregate;
  Text *text = writer->text;
  text_add(text, function_name(aggregate->function));
  if (aggregate->function == AGGREGATE_SHARE) {
    bool several = binds_variable(&aggregate->counted.test) && !aggregate->counted.test.negated;
    text_add(text, several ? "((" : "(");
    write_filter(writer, &aggregate->counted);
    text_add(text, several ? "))" : ")");
  } else if (takes_value(aggregate)) {
    text_add(text, "(");
    write_row(text, aggregate, aggregate->row);
    text_add(text, ", ");
    write_column(text, writer->model, aggregate->value);
    text_add(text, ")");
  }
  if (aggregate->comparison) {
    text_add(text, aggregate->comparison == MINUS_OWN ? " - " : " / ");
    write_operand(text, writer->model->columns.items[aggregate->own]);
  }
}

static void write_aggregate(Text *text, const Model *model, const Aggregate *aggregate) {
  AggregateWriter writer = {text, model, aggregate, aggregate->join.count};
  text_add(text, "computed(R, ");
  write_column(text, model, aggregate->column);
  text_add(text, aggregate->function == AGGREGATE_COUNT ? ", " : ",\n         ");
  write_function(&writer);
  for (uint32_t i = 0; i < aggregate->join.count; i++) {
    text_add(text, i ? ", linked(" : ") :-\n    linked(");
    write_row(text, aggregate, aggregate->join.steps[i].from);
    text_add(text, ", ");
    write_atom(text, model->schema->links.items[aggregate->join.steps[i].link].name);
    text_add(text, ", ");
    write_row(text, aggregate, i + 1);
    text_add(text, ")");
  }
  for (uint32_t i = 0; i < aggregate->filter_count; i++) {
    text_add(text, i ? ", " : ",\n    ");
    write_filter(&writer, &aggregate->filters[i]);
  }
  text_add(text, ".");
}

static void start_fact(Text *text, const char *predicate, const SchemaTable *table) {
  text_printf(text, "%s(", predicate);
  write_atom(text, table->name);
  text_add(text, ", ");
}

static void write_link(Text *text, const Schema *schema, const Link *link) {
  start_fact(text, "link", &schema->tables.items[link->from]);
  write_atom(text, link->name);
  text_add(text, link->to_many ? ", many(" : ", one(");
  write_atom(text, schema->tables.items[link->to].name);
  for (size_t i = 0; i < link->from_columns.count; i++) {
    text_add(text, i ? ", " : "), [");
    write_operand(text, link->from_columns.items[i]);
    text_add(text, " = ");
    write_operand(text, link->to_columns.items[i]);
  }
  text_add(text, "]).\n");
}

static void write_table_fact(Text *text, const char *predicate, const SchemaTable *table,
                             const char *value) {
  start_fact(text, predicate, table);
  write_atom(text, value);
  text_add(text, ").\n");
}

static void write_tables(Text *text, const Model *model) {
  const Schema *schema = model->schema;
  start_fact(text, "examples", schema->tables.items);
  text_add(text, "[");
  VEC_EACH (name, schema->key) {
    text_add(text, name == schema->key.items ? "" : ", ");
    write_atom(text, *name);
  }
  text_add(text, "]).\n");
  VEC_EACH (table, schema->tables)
    if (table->schema)
      write_table_fact(text, "in_schema", table, table->schema);
  for (uint32_t i = 0; i < schema->tables.count; i++)
    if (schema->tables.items[i].time != NO_TIME)
      write_table_fact(text, "time", &schema->tables.items[i],
                       name_in_table(model, i, schema->tables.items[i].time));
}

void schema_write(Text *text, const Model *model) {
  if (!model->schema)
    return;
  text_add(text, model->schema->aggregates.count ? "\n%% Columns computed from linked rows\n" : "");
  VEC_EACH (aggregate, model->schema->aggregates) {
    write_aggregate(text, model, aggregate);
    text_add(text, "\n");
  }
  text_add(text, "\n%% The tables\n");
  write_tables(text, model);
  VEC_EACH (link, model->schema->links)
    write_link(text, model->schema, link);
}

json_t *computed_columns_json(const Model *model) {
  json_t *list = json_array();
  VEC_EACH (aggregate, model->schema->aggregates) {
    Text text = {0};
    write_aggregate(&text, model, aggregate);
    json_array_append_new(
        list, json_pack("{ss so sI}", "name", model->columns.items[aggregate->column], "text",
                        json_taking(&text), "size", (json_int_t)aggregate_size(aggregate)));
  }
  return list;
}
