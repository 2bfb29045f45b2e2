#include "model/linked/bound_schema.h"

#include "base/hash.h"
#include "model/model_columns.h"

KHASH_MAP_INIT_INT64(groups, uint32_t)

static bool find_columns(const BoundSchema *bound, uint32_t table, const ColumnNames *names,
                         Numbers *found) {
  const Table *cells = bound_table(bound, table)->table;
  VEC_EACH (name, *names) {
    const Column *column = table_require(bound->database->run, cells, *name);
    if (!column)
      return false;
    VEC_PUSH(*found, (uint32_t)(column - cells->columns.items));
  }
  return true;
}

static bool bind_link(BoundSchema *bound, const Link *link) {
  Numbers columns[2] = {0};
  uint32_t tables[] = {bound->tables.items[link->from], bound->tables.items[link->to]};
  size_t child = link->to_many, parent = !child;
  bool found = find_columns(bound, link->from, &link->from_columns, &columns[0]) &&
               find_columns(bound, link->to, &link->to_columns, &columns[1]);
  if (found && links_by_value(link)) {
    if (bound->database->use == FOR_PREDICTION)
      database_keep_key(bound->database, tables[0], &columns[0]);
    VEC_PUSH(bound->links, (LinkIndex){NO_ROW, .groups = NULL});
    VEC_PUSH(VEC_LAST(bound->links).column, *columns[0].items);
  } else if (found)
    VEC_PUSH(bound->links, (LinkIndex){.foreign_key = database_link(bound->database, tables[child],
                                                                    &columns[child], tables[parent],
                                                                    &columns[parent])});
  VEC_FREE(columns[0]);
  VEC_FREE(columns[1]);
  return found;
}

static bool bind_named(BoundSchema *bound, uint32_t table, const char *name, uint32_t column) {
  const Column *cells = table_require(bound->database->run, bound_table(bound, table)->table, name);
  if (cells)
    bound->columns.items[column] = (BoundColumn){
        cells, table, model_profile(bound->model, column)->type, .is_label = cells->is_target};
  return cells;
}

bool schema_bind_column(BoundSchema *bound, uint32_t table, uint32_t column) {
  return bind_named(bound, table, name_in_table(bound->model, table, column), column);
}

bool schema_bind_own(BoundSchema *bound, uint32_t column) {
  return bind_named(bound, 0, bound->model->columns.items[column], column);
}

static bool bind_aggregate(BoundSchema *bound, const Aggregate *aggregate) {
  JoinCell cells[MOST_CELLS];
  for (size_t i = aggregate_cells(aggregate, cells); i--;) {
    uint32_t table = table_of_row(bound->model->schema, &aggregate->join, cells[i].row);
    if (cells[i].column != ROW_AGE && !schema_bind_column(bound, table, cells[i].column))
      return false;
  }
  return !aggregate->comparison || schema_bind_own(bound, aggregate->own);
}

static bool bind_tables(BoundSchema *bound) {
  const Schema *schema = bound->model->schema;
  for (uint32_t i = 0; i < schema->tables.count; i++) {
    int table = database_require(bound->database, schema->tables.items[i].name);
    if (table == NO_TABLE)
      return false;
    VEC_PUSH(bound->tables, (uint32_t)table);
    uint32_t time = schema->tables.items[i].time;
    if (time != NO_TIME && !schema_bind_column(bound, i, time))
      return false;
  }
  return true;
}

bool schema_bind(BoundSchema *bound, const Model *model, RelationalDatabase *database) {
  *bound = (BoundSchema){model, database, .training = NULL};
  while (bound->columns.count < model->columns.count)
    VEC_PUSH(bound->columns, (BoundColumn){0});
  if (!bind_tables(bound))
    return false;
  VEC_EACH (link, model->schema->links)
    if (!bind_link(bound, link))
      return false;
  VEC_EACH (aggregate, model->schema->aggregates)
    if (!bind_aggregate(bound, aggregate))
      return false;
  return true;
}

/* A counting sort of the children by their parent. */
static void index_children(LinkIndex *index, const uint32_t *parent_rows, size_t children,
                           size_t parents) {
  uint32_t *starts = index->starts = NEW(uint32_t, parents + 2);
  index->rows = NEW(uint32_t, children + 1);
  for (size_t row = 0; row < children; row++)
    if (parent_rows[row] != NO_ROW)
      starts[parent_rows[row] + 2]++;
  for (size_t parent = 2; parent < parents + 2; parent++)
    starts[parent] += starts[parent - 1];
  for (uint32_t row = 0; row < children; row++)
    if (parent_rows[row] != NO_ROW)
      index->rows[starts[parent_rows[row] + 1]++] = row;
}

/* The cells were kept as keys only if a model asked for them. Learning goes by their texts. */
static void index_equal_cells(LinkIndex *index, const DatabaseTable *table, TableUse use) {
  size_t rows = table->table->rows;
  khash_t(groups) *groups = kh_init(groups);
  Text key = {0};
  index->groups = NEW(uint32_t, rows + 1);
  for (size_t row = 0; row < rows; row++) {
    uint64_t value = column_code(&table->table->columns.items[*index->column.items], row);
    if (use == FOR_PREDICTION) {
      key.count = 0;
      key_text(&key, table, *index->column.items, row);
      value = key.count ? hash_bytes(key.items, key.count) : 0;
    }
    int fresh;
    khint_t place = kh_put(groups, groups, value, &fresh);
    if (fresh)
      kh_value(groups, place) = kh_size(groups) - 1;
    index->groups[row] = value ? kh_value(groups, place) : NO_ROW;
  }
  index_children(index, index->groups, rows, kh_size(groups));
  kh_destroy(groups, groups);
  VEC_FREE(key);
}

static int by_bytes(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void rank_texts(BoundColumn *column) {
  size_t count = column->cells->values.count;
  column->ranks = NEW(uint32_t, count + 1);
  if (!count)
    return;
  column->texts = duplicate(column->cells->values.items, count, sizeof *column->texts);
  qsort(column->texts, count, sizeof *column->texts, by_bytes);
  for (uint32_t rank = 0; rank < count; rank++)
    column->ranks[column_code_of(column->cells, column->texts[rank])] = rank;
}

void schema_index(BoundSchema *bound) {
  for (size_t i = 0; i < bound->links.count; i++) {
    const Link *link = &bound->model->schema->links.items[i];
    LinkIndex *index = &bound->links.items[i];
    if (links_by_value(link)) {
      index_equal_cells(index, bound_table(bound, link->to), bound->database->use);
      continue;
    }
    uint32_t *parent_rows = bound->database->foreign_keys.items[index->foreign_key].parent_rows;
    if (link->to_many)
      index_children(index, parent_rows, bound_table(bound, link->to)->table->rows,
                     bound_table(bound, link->from)->table->rows);
    else
      index->rows = parent_rows;
  }
  VEC_EACH (column, bound->columns)
    if (column->type == TYPE_TEXT)
      rank_texts(column);
}
