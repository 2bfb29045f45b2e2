/* The inputs of a database's model, in three stages.
 *
 * Each table is read once, into the keys and cells that are needed. Each join is then made once,
 * for all examples and for all the aggregates that share it. Last, their results are joined back to
 * the examples.
 *
 * A planner knows nothing of these columns, and nests its loops if it expects few rows. So every
 * join is a left join on the equality of one column, with no WHERE: it cannot have fewer rows than
 * there are examples. That also fixes its order. */
#include "model/linked/schema.h"
#include "model/model_columns.h"
#include "rewrite/export/sql_query.h"

/* SQLite joins at most 64 tables at once. */
enum { JOINS_IN_LAYER = 32 };

typedef struct {
  const char *name;
  Translation cells; /* its inputs are the table's cells that an aggregate reads */
  Expressions keys;  /* what the columns link1, link2 and so on hold */
} SqlTable;

typedef struct {
  const char *name;
  const JoinSteps *steps;
  Expressions conditions;     /* by step */
  Expressions terms, results; /* the columns of its tuples, and of each example's group of them */
  Expressions most_repeats;   /* more columns of its tuples, which need all the first */
  Expressions inputs;         /* as they follow from the results, and the example `r0` */
} SqlJoin;

typedef struct {
  SqlQuery *query;
  const Dialect *dialect;
  const Model *model;
  SqlTable *tables; /* by the schema's */
  VEC(SqlJoin) joins;
} LinkedQuery;

static const ListSyntax MORE_COLUMNS = {",\n    ", ",\n    ", "", ""};

static Translation *cells_of_row(const LinkedQuery *linked, const JoinSteps *steps, uint32_t row) {
  Translation *cells = &linked->tables[table_of_row(linked->model->schema, steps, row)].cells;
  cells->row = format_string("r%u", row);
  return cells;
}

static const char *cell_of(const LinkedQuery *linked, const JoinSteps *steps, uint32_t row,
                           uint32_t column) {
  return input_expression(cells_of_row(linked, steps, row), column,
                          model_profile(linked->model, column)->type);
}

static uint32_t time_column(const LinkedQuery *linked, const JoinSteps *steps, uint32_t row) {
  const Schema *schema = linked->model->schema;
  return schema->tables.items[table_of_row(schema, steps, row)].time;
}

static const char *time_of(const LinkedQuery *linked, const JoinSteps *steps, uint32_t row) {
  return cell_of(linked, steps, row, time_column(linked, steps, row));
}

/* Going by whole milliseconds keeps a row that is just 90 days old inside the last 90 days. */
static const char *age_of(const LinkedQuery *linked, const JoinSteps *steps, uint32_t row) {
  const char *now = time_of(linked, steps, 0), *then = time_of(linked, steps, row);
  char *elapsed = format_string("%s - %s", now, then);
  if (model_profile(linked->model, time_column(linked, steps, row))->type != TYPE_DATE)
    return format_string("(%s)", elapsed);
  return format_string("%s / %.0f", format_string(linked->dialect->milliseconds, elapsed),
                       DAY_MILLISECONDS);
}

static const char *key_of(const LinkedQuery *linked, const JoinSteps *steps, uint32_t row,
                          const ColumnNames *columns) {
  Expressions parts = {0};
  VEC_EACH (column, *columns)
    VEC_PUSH(parts, read_key(linked->dialect, *column));
  const char *key =
      list_expression((ListSyntax){"", linked->dialect->between_keys, "", NULL}, &parts);
  Expressions *keys = &linked->tables[table_of_row(linked->model->schema, steps, row)].keys;
  size_t index = 0;
  while (index < keys->count && strcmp(keys->items[index], key) != 0)
    index++;
  if (index == keys->count)
    VEC_PUSH(*keys, key);
  return format_string("r%u.link%zu", row, index + 1);
}

static const char *step_condition(const LinkedQuery *linked, const JoinSteps *steps, uint32_t row) {
  JoinStep step = steps->steps[row - 1];
  const Link *link = &linked->model->schema->links.items[step.link];
  Text condition = {0};
  text_printf(&condition, "%s = ", key_of(linked, steps, row, &link->to_columns));
  text_add(&condition, key_of(linked, steps, step.from, &link->from_columns));
  if (!link->to)
    text_printf(&condition, " AND r%u.id <> r0.id", row);
  if (time_column(linked, steps, row) != NO_TIME) {
    bool is_date = model_profile(linked->model, time_column(linked, steps, row))->type == TYPE_DATE;
    const char *then = time_of(linked, steps, row), *now = time_of(linked, steps, 0);
    text_add(&condition, " AND ");
    text_printf(&condition, is_date ? linked->dialect->known_by : "%s < %s", then, now);
  }
  return text_take(&condition);
}

static SqlJoin *join_for(LinkedQuery *linked, const JoinSteps *steps) {
  VEC_EACH (join, linked->joins)
    if (join->steps->count == steps->count &&
        !memcmp(join->steps->steps, steps->steps, steps->count * sizeof *steps->steps))
      return join;
  SqlJoin join = {.steps = steps};
  for (uint32_t row = 1; row <= steps->count; row++)
    VEC_PUSH(join.conditions, step_condition(linked, steps, row));
  VEC_PUSH(linked->joins, join);
  return &VEC_LAST(linked->joins);
}

static const char *filter_test(const LinkedQuery *linked, const JoinSteps *steps,
                               const RowFilter *filter) {
  if (filter->window > 0)
    return format_string("%s <= %s", age_of(linked, steps, filter->row),
                         linked->dialect->ordered(TYPE_NUMBER, filter->window));
  return test_expression(cells_of_row(linked, steps, filter->row), &filter->test);
}

static const char *where(const LinkedQuery *linked, const Expressions *tests, const char *value) {
  if (!tests->count)
    return value;
  return format_string("CASE WHEN %s THEN %s END",
                       list_expression(linked->query->translation.language->all, tests), value);
}

/* Tests that a tuple has every row. A row is there if a later one is, or if its cell gives a term.
 */
static Expressions presence_tests(const LinkedQuery *linked, const Aggregate *aggregate) {
  const JoinSteps *steps = &aggregate->join;
  bool is_implied[MOST_STEPS + 1] = {0};
  is_implied[takes_value(aggregate) ? aggregate->row : 0] = true;
  is_implied[aggregate->function == AGGREGATE_SHARE ? aggregate->counted.row : 0] = true;
  Expressions tests = {0};
  for (uint32_t row = steps->count; row; row--) {
    JoinStep step = steps->steps[row - 1];
    const Link *link = &linked->model->schema->links.items[step.link];
    if (!is_implied[row])
      VEC_PUSH(tests,
               format_string("%s IS NOT NULL", key_of(linked, steps, row, &link->to_columns)));
    is_implied[step.from] = true;
  }
  return tests;
}

/* What a tuple gives to the aggregate; null if it gives nothing. */
static const char *term_of(const LinkedQuery *linked, const Aggregate *aggregate) {
  const JoinSteps *steps = &aggregate->join;
  const RowFilter *counted = &aggregate->counted;
  Expressions tests = presence_tests(linked, aggregate);
  for (size_t i = 0; i < aggregate->filter_count; i++)
    VEC_PUSH(tests, filter_test(linked, steps, &aggregate->filters[i]));
  if (aggregate->function == AGGREGATE_COUNT)
    return where(linked, &tests, "1");
  if (aggregate->function == AGGREGATE_SHARE) {
    VEC_PUSH(tests, format_string("%s IS NOT NULL",
                                  cell_of(linked, steps, counted->row, counted->test.subject)));
    return where(linked, &tests,
                 format_string("CAST(CASE WHEN %s THEN 1 ELSE 0 END AS DOUBLE PRECISION)",
                               filter_test(linked, steps, counted)));
  }
  return where(linked, &tests,
               aggregate->value == ROW_AGE
                   ? age_of(linked, steps, aggregate->row)
                   : cell_of(linked, steps, aggregate->row, aggregate->value));
}

/* Adds the columns of the tuples that the aggregate needs, and returns its function of them. */
static const char *add_terms(const LinkedQuery *linked, SqlJoin *join, const Aggregate *aggregate) {
  static const char *const FUNCTIONS[AGGREGATE_FUNCTIONS] = {"count", "avg", "sum", "avg", "min",
                                                             "max",   "max", "max", "max"};
  const char *term = term_of(linked, aggregate);
  const char *name = format_string("term%zu", join->results.count + 1);
  VEC_PUSH(join->terms, format_string("%s AS %s", term, name));
  bool is_text = aggregate_type(linked->model, aggregate) == TYPE_TEXT;
  const char *result =
      format_string("%s(%s)", FUNCTIONS[aggregate->function],
                    is_text ? format_string(linked->dialect->by_bytes, name) : name);
  if (aggregate->function == AGGREGATE_COMMONEST) {
    VEC_PUSH(join->terms, format_string("count(%s) OVER (PARTITION BY r0.id, %s) AS %s_repeats",
                                        term, term, name));
    VEC_PUSH(join->most_repeats,
             format_string("max(%s_repeats) OVER (PARTITION BY id) AS %s_most", name, name));
    return format_string("%s FILTER (WHERE %s_repeats = %s_most)", result, name, name);
  }
  if (aggregate->function != AGGREGATE_LATEST)
    return result;
  const char *time = time_of(linked, join->steps, aggregate->row);
  VEC_PUSH(
      join->terms,
      format_string("%s = max(%s) FILTER (WHERE %s IS NOT NULL)\n      OVER (PARTITION BY r0.id) "
                    "AS %s_is_latest",
                    time, time, term, name));
  return format_string("%s FILTER (WHERE %s_is_latest)", result, name);
}

/* As finish_results() does. */
static const char *finished(LinkedQuery *linked, const Aggregate *aggregate, const char *result) {
  const Dialect *dialect = linked->dialect;
  if (aggregate->function == AGGREGATE_SUM)
    result = format_string("coalesce(%s, 0)", result);
  if (aggregate->comparison) {
    const char *own = format_string(
        dialect->finite, format_string("r0.%s", input_expression(&linked->query->translation,
                                                                 aggregate->own, TYPE_NUMBER)));
    result = format_string(
        aggregate->comparison == MINUS_OWN ? "(%s - %s)" : "(%s / NULLIF(%s, 0))", result, own);
  }
  int decimals = aggregate_decimals(linked->model, aggregate);
  if (decimals == NOT_ROUNDED)
    return result;
  return format_string("%s / 1e%d",
                       format_string(dialect->whole, format_string("%s * 1e%d", result, decimals)),
                       decimals);
}

static void add_aggregate(LinkedQuery *linked, const Aggregate *aggregate, const char *name) {
  SqlJoin *join = join_for(linked, &aggregate->join);
  const char *result = add_terms(linked, join, aggregate);
  VEC_PUSH(join->results, format_string("%s AS %s", result, name));
  VEC_PUSH(join->inputs, format_string("%s AS %s", finished(linked, aggregate, name), name));
}

static void select_cells(const LinkedQuery *linked, uint32_t table) {
  Translation *cells = &linked->tables[table].cells;
  VEC_EACH (input, cells->inputs) {
    input->in_table = name_in_table(linked->model, table, input->column);
    const char *cell = read_input(linked->dialect, cells, input);
    text_printf(&linked->query->text, ",\n    %s AS %s",
                input->type == TYPE_NUMBER ? format_string(linked->dialect->finite, cell) : cell,
                input->name);
  }
}

/* Where there is no key, `id` is the row's number too, and so must follow the table's order. */
static void select_example(const LinkedQuery *linked) {
  SqlQuery *query = linked->query;
  text_printf(&query->text, " row_number() OVER (%s) AS id",
              linked->model->schema->key.count ? "" : linked->dialect->stored_order);
  select_kept(query, true);
  VEC_EACH (input, query->translation.inputs)
    if (!model_aggregate(linked->model, input->column))
      text_printf(&query->text, ",\n    %s AS %s",
                  read_input(linked->dialect, &query->translation, input), input->name);
  query->columns = 1 + query->kept.count + query->translation.inputs.count +
                   linked->tables->keys.count + linked->tables->cells.inputs.count;
}

static void write_table(const LinkedQuery *linked, uint32_t index) {
  SqlQuery *query = linked->query;
  const SchemaTable *source = &linked->model->schema->tables.items[index];
  SqlTable *table = &linked->tables[index];
  table->name = start_expression(query, new_name(&query->translation, "%s_rows", source->name),
                                 "MATERIALIZED ");
  text_add(&query->text, "\n  SELECT");
  if (!index)
    select_example(linked);
  for (size_t i = 0; i < table->keys.count; i++)
    text_printf(&query->text, "%s\n    %s AS link%zu", i || !index ? "," : "", table->keys.items[i],
                i + 1);
  select_cells(linked, index);
  text_printf(&query->text, "\n  FROM %s%s%s AS t%s\n)",
              source->schema ? sql_name(source->schema) : "", source->schema ? "." : "",
              sql_name(source->name),
              index || linked->model->schema->key.count ? "" : linked->dialect->without_index);
}

static void write_join(const LinkedQuery *linked, SqlJoin *join) {
  Text *text = &linked->query->text;
  join->name = start_expression(
      linked->query, format_string("join%td", join - linked->joins.items + 1), "MATERIALIZED ");
  text_printf(text, "\n  SELECT id%s\n  FROM ", list_expression(MORE_COLUMNS, &join->results));
  if (join->most_repeats.count)
    text_printf(text, "(SELECT *%s\n  FROM ", list_expression(MORE_COLUMNS, &join->most_repeats));
  text_printf(text, "(SELECT r0.id%s\n    FROM %s AS r0",
              list_expression(MORE_COLUMNS, &join->terms), linked->tables->name);
  for (uint32_t row = 1; row <= join->steps->count; row++)
    text_printf(text, "\n    LEFT JOIN %s AS r%u ON %s",
                linked->tables[table_of_row(linked->model->schema, join->steps, row)].name, row,
                join->conditions.items[row - 1]);
  text_add(text, join->most_repeats.count ? ") AS counted" : "");
  text_add(text, ") AS tuples\n  GROUP BY id\n)");
}

static void write_results(const LinkedQuery *linked, const SqlJoin *joins, size_t count) {
  SqlQuery *query = linked->query;
  const char *below = query->layer;
  start_layer(query);
  text_add(&query->text, "\n  SELECT r0.*");
  for (size_t i = 0; i < count; i++)
    text_add(&query->text, list_expression(MORE_COLUMNS, &joins[i].inputs));
  text_printf(&query->text, "\n  FROM %s AS r0", below);
  for (size_t i = 0; i < count; i++)
    text_printf(&query->text, "\n  LEFT JOIN %s ON %s.id = r0.id", joins[i].name, joins[i].name);
  text_printf(&query->text, " %s\n)", query->dialect->fence);
}

void write_linked_inputs(SqlQuery *query) {
  const Translation *translation = &query->translation;
  const Schema *schema = translation->model->schema;
  LinkedQuery linked = {query, query->dialect, translation->model,
                        .tables = NEW(SqlTable, schema->tables.count)};
  for (size_t i = 0; i < schema->tables.count; i++)
    linked.tables[i].cells = (Translation){translation->language, translation->model,
                                           translation->options, .names = translation->names};
  /* A comparison adds an input, and may move the others. */
  for (size_t i = 0; i < translation->inputs.count; i++) {
    ExportInput input = translation->inputs.items[i];
    if (model_aggregate(linked.model, input.column))
      add_aggregate(&linked, model_aggregate(linked.model, input.column), input.name);
  }
  text_add(&query->text, linked.joins.count ? query->dialect->advice : "");
  for (uint32_t i = 0; i < schema->tables.count; i++)
    if (!i || linked.tables[i].keys.count)
      write_table(&linked, i);
  VEC_EACH (join, linked.joins)
    write_join(&linked, join);
  query->layer = linked.tables->name;
  for (size_t first = 0; first < linked.joins.count; first += JOINS_IN_LAYER)
    write_results(&linked, linked.joins.items + first,
                  MIN(linked.joins.count - first, JOINS_IN_LAYER));
}
