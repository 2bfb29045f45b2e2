#include "model/linked/full_schema.h"

#include "model/model_columns.h"

static const char *column_name(const DatabaseTable *table, uint32_t column) {
  return table->table->columns.items[column].name;
}

static void record_column(Model *model, uint32_t column, const Table *table, const Column *cells) {
  if (model_profile(model, column))
    return;
  VEC_PUSH(model->profiles, column_profile(table, cells, &model->strings));
  VEC_LAST(model->profiles).name = model->columns.items[column];
}

/* Names with points can collide, as the column b.c of a and the column c of a.b do. The later one
 * is then left out. */
static void add_attribute(FullSchema *full, uint32_t table, const DatabaseTable *source,
                          uint32_t column) {
  size_t before = full->model.columns.count;
  uint32_t added = schema_column(&full->model, table, column_name(source, column));
  if (added < before) {
    run_warn(source->table->run, "'%s' names two columns, so only the first is used",
             full->model.columns.items[added]);
    return;
  }
  record_column(&full->model, added, source->table, &source->table->columns.items[column]);
  VEC_PUSH(full->attributes[table], added);
}

static void add_table(FullSchema *full, const DatabaseTable *source) {
  Model *model = &full->model;
  uint32_t table = schema_table(model, source->name);
  model->schema->tables.items[table].schema = source->schema;
  if (source->time != NO_COLUMN) {
    uint32_t time = schema_column(model, table, column_name(source, (uint32_t)source->time));
    record_column(model, time, source->table, &source->table->columns.items[source->time]);
    model->schema->tables.items[table].time = time;
  }
  /* Another date of an earlier example may still lie in the future. */
  VEC_EACH (column, source->attributes)
    if (!may_lie_in_future(source, *column))
      add_attribute(full, table, source, *column);
}

static ColumnNames column_names(const DatabaseTable *table, const Numbers *columns) {
  ColumnNames names = {0};
  VEC_EACH (column, *columns)
    VEC_PUSH(names, column_name(table, *column));
  return names;
}

static void add_links(FullSchema *full, const RelationalDatabase *database, const ForeignKey *key) {
  const DatabaseTable *child = &database->tables.items[key->child];
  const DatabaseTable *parent = &database->tables.items[key->parent];
  uint32_t from = schema_table(&full->model, child->name);
  uint32_t to = schema_table(&full->model, parent->name);
  VEC_PUSH(full->model.schema->links,
           (Link){parent->name, from, to, false, column_names(child, &key->child_columns),
                  column_names(parent, &key->parent_columns)});
  VEC_PUSH(full->model.schema->links,
           (Link){child->name, to, from, true, column_names(parent, &key->parent_columns),
                  column_names(child, &key->child_columns)});
}

static bool leads_to_examples(const Schema *schema, uint32_t table) {
  VEC_EACH (link, schema->links)
    if (link->from == table && !link->to && !link->to_many)
      return true;
  return !table;
}

/* A column of many values has too few examples for a rule on each. The labels of the other examples
 * with the same value speak for them all at once. */
static void add_links_by_value(FullSchema *full, uint32_t table) {
  enum { FEWEST_VALUES = 12 };
  Model *model = &full->model;
  VEC_EACH (column, full->attributes[table]) {
    const ColumnProfile *profile = model_profile(model, *column);
    if (profile->type != TYPE_TEXT || profile->values.count + profile->other_values < FEWEST_VALUES)
      continue;
    Link link = {.from = table, .to = table, .to_many = true};
    VEC_PUSH(link.from_columns, name_in_table(model, table, *column));
    VEC_PUSH(link.to_columns, *link.from_columns.items);
    char *name = format_string("%s with the same %s", model->schema->tables.items[table].name,
                               *link.from_columns.items);
    link.name = model_string(model, name);
    free(name);
    VEC_PUSH(model->schema->links, link);
  }
}

static bool name_is_taken(const Schema *schema, const Link *link, const char *name) {
  VEC_EACH (other, schema->links)
    if (other != link && other->from == link->from && !strcmp(other->name, name))
      return true;
  return false;
}

/* A link is named after its table, or where several lead there, after the foreign key's columns. */
static const char *distinct_name(Model *model, const Link *link) {
  if (!name_is_taken(model->schema, link, link->name))
    return link->name;
  const ColumnNames *columns = link->to_many ? &link->to_columns : &link->from_columns;
  Text name = {0};
  text_printf(&name, "%s by ", link->name);
  VEC_EACH (column, *columns)
    text_printf(&name, "%s%s", column == columns->items ? "" : " and ", *column);
  const char *kept =
      model_string(model, name.items + (link->to_many ? 0 : strlen(link->name) + strlen(" by ")));
  VEC_FREE(name);
  return kept;
}

static void name_links(Model *model) {
  Schema *schema = model->schema;
  ColumnNames names = {0};
  VEC_EACH (link, schema->links)
    VEC_PUSH(names, distinct_name(model, link));
  for (size_t i = 0; i < names.count; i++)
    schema->links.items[i].name = names.items[i];
  VEC_EACH (link, schema->links)
    for (const char *stem = link->name; name_is_taken(schema, link, link->name);
         stem = link->name) {
      char *longer = format_string("%s to %s", stem, schema->tables.items[link->to].name);
      link->name = model_string(model, longer);
      free(longer);
    }
  VEC_FREE(names);
}

static void bind_attributes(FullSchema *full, RelationalDatabase *database) {
  const Model *model = &full->model;
  schema_bind(&full->bound, model, database);
  for (uint32_t table = 0; table < model->schema->tables.count; table++)
    VEC_EACH (column, full->attributes[table])
      schema_bind_column(&full->bound, table, *column);
  VEC_EACH (column, full->own)
    schema_bind_own(&full->bound, *column);
  schema_index(&full->bound);
}

void full_schema_build(FullSchema *full, RelationalDatabase *database) {
  const DatabaseTable *examples = &database->tables.items[database->target];
  *full = (FullSchema){.attributes = NEW(Numbers, database->tables.count)};
  schema_new(&full->model)->key = column_names(examples, &examples->key);
  VEC_EACH (column, examples->attributes) {
    VEC_PUSH(full->own, model_column(&full->model, column_name(examples, *column)));
    record_column(&full->model, VEC_LAST(full->own), examples->table,
                  &examples->table->columns.items[*column]);
  }
  add_table(full, examples);
  VEC_EACH (table, database->tables)
    if (table != examples)
      add_table(full, table);
  VEC_EACH (key, database->foreign_keys)
    add_links(full, database, key);
  for (uint32_t table = 0; table < full->model.schema->tables.count; table++)
    if (leads_to_examples(full->model.schema, table))
      add_links_by_value(full, table);
  /* Only now, or a link by value would group the examples by their label. */
  VEC_EACH (column, database->target_columns)
    add_attribute(full, 0, examples, *column);
  name_links(&full->model);
  bind_attributes(full, database);
}

static uint32_t adopt_column(const FullSchema *full, uint32_t column, Model *model) {
  if (column == ROW_AGE)
    return ROW_AGE;
  uint32_t adopted = model_column(model, full->model.columns.items[column]);
  if (model_profile(model, adopted))
    return adopted;
  const ColumnProfile *profile = model_profile(&full->model, column);
  VEC_PUSH(model->profiles, *profile);
  ColumnProfile *copy = &VEC_LAST(model->profiles);
  memset(&copy->values, 0, sizeof copy->values);
  VEC_APPEND(copy->values, profile->values.items, profile->values.count);
  return adopted;
}

static uint32_t adopt_table(const FullSchema *full, uint32_t table, Model *model) {
  SchemaTable copy = full->model.schema->tables.items[table];
  uint32_t adopted = schema_table(model, copy.name);
  copy.time = copy.time == NO_TIME ? NO_TIME : adopt_column(full, copy.time, model);
  model->schema->tables.items[adopted] = copy;
  return adopted;
}

static ColumnNames copy_names(const ColumnNames *names) {
  ColumnNames copy = {0};
  VEC_APPEND(copy, names->items, names->count);
  return copy;
}

static uint32_t adopt_link(const FullSchema *full, uint32_t index, Model *model) {
  Link link = full->model.schema->links.items[index];
  link.from = adopt_table(full, link.from, model);
  link.to = adopt_table(full, link.to, model);
  Schema *schema = model->schema;
  for (uint32_t i = 0; i < schema->links.count; i++)
    if (schema->links.items[i].from == link.from && !strcmp(schema->links.items[i].name, link.name))
      return i;
  link.from_columns = copy_names(&link.from_columns);
  link.to_columns = copy_names(&link.to_columns);
  VEC_PUSH(schema->links, link);
  return (uint32_t)schema->links.count - 1;
}

void adopt_examples(const FullSchema *full, Model *model) {
  schema_new(model)->key = copy_names(&full->model.schema->key);
  adopt_table(full, 0, model);
}

void adopt_aggregate(const FullSchema *full, Aggregate aggregate, Model *model) {
  aggregate.column = model_column(model, full->model.columns.items[aggregate.column]);
  for (JoinStep *step = aggregate.join.steps; step < aggregate.join.steps + aggregate.join.count;
       step++)
    step->link = adopt_link(full, step->link, model);
  for (RowFilter *filter = aggregate.filters; filter < aggregate.filters + aggregate.filter_count;
       filter++)
    if (filter_column(filter) != ROW_AGE)
      filter->test.subject = adopt_column(full, filter->test.subject, model);
  if (aggregate.function == AGGREGATE_SHARE)
    aggregate.counted.test.subject = adopt_column(full, aggregate.counted.test.subject, model);
  if (takes_value(&aggregate))
    aggregate.value = adopt_column(full, aggregate.value, model);
  if (aggregate.comparison)
    aggregate.own = adopt_column(full, aggregate.own, model);
  VEC_PUSH(model->schema->aggregates, aggregate);
}
