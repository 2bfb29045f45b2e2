#include "model/linked/linked_rows.h"

#include "model/linked/computed_columns.h"
#include "model/model_columns.h"

static bool add_computed_columns(Run *run, const Model *model, Table *table) {
  size_t stored = table->columns.count;
  VEC_EACH (aggregate, model->schema->aggregates) {
    const char *name = model->columns.items[aggregate->column];
    for (size_t i = 0; i < stored; i++)
      if (!strcmp(table->columns.items[i].name, name))
        return run_bad_input(run, table->path, 0,
                             "the table has a column '%s', and the model computes one of that name",
                             name);
    table_add_column(table, name, 0);
  }
  return true;
}

static bool keep_key(const Schema *schema, RelationalDatabase *database) {
  DatabaseTable *examples = &database->tables.items[database->target];
  VEC_EACH (name, schema->key) {
    const Column *column = table_require(database->run, examples->table, *name);
    if (!column)
      return false;
    VEC_PUSH(examples->key, (uint32_t)(column - examples->table->columns.items));
  }
  database_keep_key(database, database->target, &examples->key);
  return true;
}

/* A column of the examples' table may be expected already, under its plain name. */
static bool expect_linked_columns(const BoundSchema *bound) {
  for (uint32_t c = 0; c < bound->columns.count; c++) {
    const BoundColumn *read = &bound->columns.items[c];
    if (read->cells && read->cells->expected.type == TYPE_ANY &&
        !model_expect_column(bound_table(bound, read->table)->table, bound->model, c,
                             (Column *)read->cells))
      return false;
  }
  return true;
}

Table *linked_rows_open(Run *run, const Model *model, const char *path, BoundSchema *bound,
                        Coverage *coverage) {
  RelationalDatabase *database = database_open(run, path, FOR_PREDICTION);
  int target = database ? database_require(database, model->schema->tables.items->name) : NO_TABLE;
  if (target == NO_TABLE)
    return NULL;
  database->target = (uint32_t)target;
  Table *table = database->tables.items[target].table;
  return keep_key(model->schema, database) && add_computed_columns(run, model, table) &&
                 schema_bind(bound, model, database) &&
                 model_bind_table(run, model, table, coverage) && expect_linked_columns(bound)
             ? table
             : NULL;
}

static void warn_of_missing_times(const BoundSchema *bound) {
  uint32_t time = bound->model->schema->tables.items->time;
  const Table *table = bound_table(bound, 0)->table;
  size_t missing = 0;
  for (size_t row = 0; time != NO_TIME && row < table->rows; row++)
    missing += !isfinite(column_number(bound->columns.items[time].cells, row));
  if (missing)
    run_warn(table->run, "'%s' is missing in %zu row%s, and without it no dated row is seen",
             bound->model->columns.items[time], missing, missing == 1 ? "" : "s");
}

bool linked_rows_read(BoundSchema *bound) {
  if (!database_read(bound->database))
    return false;
  warn_of_missing_times(bound);
  schema_index(bound);
  compute_columns(bound, bound->model->schema->aggregates.items,
                  bound->model->schema->aggregates.count);
  return !run_stopped(bound->database->run);
}

size_t key_width(const BoundSchema *bound) { return MAX(bound_table(bound, 0)->key.count, 1); }

const char *key_name(const BoundSchema *bound, size_t part) {
  const ColumnNames *key = &bound->model->schema->key;
  return key->count ? key->items[part] : "row";
}

void write_key_part(Text *text, const BoundSchema *bound, size_t part, size_t row) {
  const DatabaseTable *examples = bound_table(bound, 0);
  if (examples->key.count)
    key_text(text, examples, examples->key.items[part], row);
  else
    text_printf(text, "%zu", row + 1);
}
