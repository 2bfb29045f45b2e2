#include "model/linked/schema.h"

#include "model/model_columns.h"

/* A double has 15 digits. The rest absorb the errors of a sum of a million terms. */
enum { DIGITS_KEPT = 10, MOST_DECIMALS = 20 };

Schema *schema_new(Model *model) { return model->schema = NEW(Schema, 1); }

void schema_free(Schema *schema) {
  if (!schema)
    return;
  VEC_EACH (link, schema->links) {
    VEC_FREE(link->from_columns);
    VEC_FREE(link->to_columns);
  }
  VEC_FREE(schema->tables);
  VEC_FREE(schema->key);
  VEC_FREE(schema->links);
  VEC_FREE(schema->aggregates);
  free(schema);
}

uint32_t schema_table(Model *model, const char *name) {
  Schema *schema = model->schema;
  for (uint32_t i = 0; i < schema->tables.count; i++)
    if (!strcmp(schema->tables.items[i].name, name))
      return i;
  VEC_PUSH(schema->tables, (SchemaTable){model_string(model, name), .time = NO_TIME});
  return (uint32_t)schema->tables.count - 1;
}

uint32_t schema_column(Model *model, uint32_t table, const char *name) {
  char *qualified = format_string("%s.%s", model->schema->tables.items[table].name, name);
  uint32_t column = model_column(model, qualified);
  free(qualified);
  return column;
}

const char *name_in_table(const Model *model, uint32_t table, uint32_t column) {
  const char *prefix = model->schema->tables.items[table].name;
  const char *name = model->columns.items[column];
  size_t length = strlen(prefix);
  return !strncmp(name, prefix, length) && name[length] == '.' ? name + length + 1 : NULL;
}

uint32_t table_of_row(const Schema *schema, const JoinSteps *join, uint32_t row) {
  return row ? schema->links.items[join->steps[row - 1].link].to : 0;
}

uint32_t last_of_many(const Schema *schema, const JoinSteps *join) {
  uint32_t row = join->count;
  while (row && !leads_to_many(schema, join, row))
    row--;
  return row;
}

const Aggregate *model_aggregate(const Model *model, uint32_t column) {
  for (size_t i = 0; model->schema && i < model->schema->aggregates.count; i++)
    if (model->schema->aggregates.items[i].column == column)
      return &model->schema->aggregates.items[i];
  return NULL;
}

const char *function_name(AggregateFunction function) {
  static const char *const NAMES[AGGREGATE_FUNCTIONS] = {
      "count", "share", "sum", "mean", "least", "greatest", "latest", "commonest", "value"};
  return NAMES[function];
}

static const ColumnProfile *value_profile(const Model *model, const Aggregate *aggregate) {
  return takes_value(aggregate) && aggregate->value != ROW_AGE
             ? model_profile(model, aggregate->value)
             : NULL;
}

ColumnType aggregate_type(const Model *model, const Aggregate *aggregate) {
  const ColumnProfile *profile = value_profile(model, aggregate);
  return profile ? profile->type : TYPE_NUMBER;
}

/* An age is counted as if it went up to some years. */
static double largest_term(const Model *model, const Aggregate *aggregate) {
  const ColumnProfile *profile = value_profile(model, aggregate);
  double largest = profile ? fmax(fabs(profile->least), fabs(profile->most)) : 1;
  if (aggregate->comparison == OVER_OWN || !(largest > 0))
    return 1;
  return takes_value(aggregate) && !profile ? 1000 : largest;
}

int aggregate_decimals(const Model *model, const Aggregate *aggregate) {
  bool adds = aggregate->function >= AGGREGATE_SHARE && aggregate->function <= AGGREGATE_MEAN;
  bool is_age = takes_value(aggregate) && aggregate->value == ROW_AGE;
  if (!adds && !is_age && !aggregate->comparison)
    return NOT_ROUNDED;
  int decimals = DIGITS_KEPT - 1 - (int)floor(log10(largest_term(model, aggregate)));
  return MAX(0, MIN(decimals, MOST_DECIMALS));
}

size_t aggregate_size(const Aggregate *aggregate) {
  return 2 + aggregate->join.count + aggregate->filter_count +
         (aggregate->function == AGGREGATE_SHARE) + (aggregate->comparison != NOT_COMPARED);
}

size_t aggregate_cells(const Aggregate *aggregate, JoinCell *cells) {
  size_t count = 0;
  for (const RowFilter *filter = aggregate->filters;
       filter < aggregate->filters + aggregate->filter_count; filter++)
    cells[count++] = (JoinCell){filter->row, filter_column(filter)};
  if (aggregate->function == AGGREGATE_SHARE)
    cells[count++] = (JoinCell){aggregate->counted.row, aggregate->counted.test.subject};
  if (takes_value(aggregate))
    cells[count++] = (JoinCell){aggregate->row, aggregate->value};
  return count;
}
