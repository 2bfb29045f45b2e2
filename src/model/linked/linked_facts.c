#include "model/linked/linked_facts.h"

#include "base/embed.h"
#include "logic/write.h"
#include "model/linked/row_names.h"
#include "model/model_columns.h"

EMBED_TEXT(linked_rows_library, "model/linked/linked_facts.pl");

enum { ROWS_AT_ONCE = 4096 };

/* The columns at one end of a link. */
typedef struct {
  const ColumnNames *names;
  const Numbers *columns;
} LinkEnd;

/* What is written of each row of a table. */
typedef struct {
  const BoundSchema *bound;
  uint32_t table;
  VEC(LinkEnd) keys;
  Numbers columns; /* the model's */
} TableFacts;

void write_linked_library(Text *text, const Model *model) {
  text_add(text, linked_rows_library);
  VEC_EACH (aggregate, model->schema->aggregates) {
    text_add(text, "computed_type(");
    write_atom(text, model->columns.items[aggregate->column]);
    text_printf(text, ", %s).\n", type_name(aggregate_type(model, aggregate)));
    if (aggregate_decimals(model, aggregate) == NOT_ROUNDED)
      continue;
    text_add(text, "decimals(");
    write_atom(text, model->columns.items[aggregate->column]);
    text_printf(text, ", %d).\n", aggregate_decimals(model, aggregate));
  }
}

static void start_row_fact(Text *text, const char *predicate, const BoundSchema *bound,
                           uint32_t table, size_t row) {
  char *name = format_string("%s#%zu", bound->model->schema->tables.items[table].name, row + 1);
  text_printf(text, "%s(", predicate);
  write_atom(text, name);
  text_add(text, ", ");
  free(name);
}

/* False if a cell is missing. */
static bool write_key_values(Text *text, const DatabaseTable *table, const Numbers *columns,
                             size_t row) {
  bool whole = true;
  VEC_EACH (column, *columns) {
    KeyCell cell = key_cell(table, *column, row);
    text_add(text, column == columns->items ? "" : ", ");
    if (key_is_integer(cell))
      key_write(text, cell);
    else
      write_atom(text, cell.bits ? cell.text : "");
    whole &= cell.bits != 0;
  }
  return whole;
}

static char *example_key(const DatabaseTable *table, size_t row) {
  Text key = {0};
  if (!table->key.count)
    text_printf(&key, "%zu", row + 1);
  text_add(&key, table->key.count > 1 ? "[" : "");
  write_key_values(&key, table, &table->key, row);
  text_add(&key, table->key.count > 1 ? "]" : "");
  return text_take(&key);
}

/* Only a missing key can repeat. The rows are sorted, so its repeats follow it. */
void write_example_fact(Text *text, const BoundSchema *bound, size_t row) {
  const DatabaseTable *table = bound_table(bound, 0);
  char *key = example_key(table, row), *previous = row ? example_key(table, row - 1) : NULL;
  start_row_fact(text, "example", bound, 0, row);
  if (previous && !strcmp(key, previous))
    text_printf(text, "again(%s, %zu)).\n", key, row + 1);
  else
    text_printf(text, "%s).\n", key);
  free(key);
  free(previous);
}

void start_cell_fact(Text *text, const BoundSchema *bound, uint32_t table, size_t row,
                     uint32_t column, ColumnType type) {
  start_row_fact(text, "cell", bound, table, row);
  write_atom(text, bound->model->columns.items[column]);
  text_printf(text, ", %s, ", type_name(type));
}

static void write_key_fact(Text *text, const TableFacts *facts, const LinkEnd *key, size_t row) {
  size_t start = text->count;
  start_row_fact(text, "row_key", facts->bound, facts->table, row);
  write_atom(text, facts->bound->model->schema->tables.items[facts->table].name);
  VEC_EACH (name, *key->names) {
    text_add(text, name == key->names->items ? ", [" : ", ");
    write_atom(text, *name);
  }
  text_add(text, "], [");
  if (write_key_values(text, bound_table(facts->bound, facts->table), key->columns, row))
    text_add(text, "]).\n");
  else
    text->items[text->count = start] = '\0';
}

static void write_time_fact(Text *text, const TableFacts *facts, size_t row) {
  uint32_t column = facts->bound->model->schema->tables.items[facts->table].time;
  const BoundColumn *times = column == NO_TIME ? NULL : &facts->bound->columns.items[column];
  if (!times || !isfinite(column_number(times->cells, row)))
    return;
  start_row_fact(text, "row_time", facts->bound, facts->table, row);
  text_printf(text, "%s(", type_name(times->type));
  cell_write(text, TYPE_NUMBER, column_number(times->cells, row));
  text_add(text, ")).\n");
}

static void write_linked_cell(Text *text, const TableFacts *facts, uint32_t column, size_t row) {
  const BoundColumn *read = &facts->bound->columns.items[column];
  if (!has_linked_cell(read, row))
    return;
  start_cell_fact(text, facts->bound, facts->table, row, column, read->type);
  if (read->type == TYPE_TEXT)
    write_atom(text, column_text(read->cells, row));
  else
    write_ordered_value(text, read->type, column_number(read->cells, row));
  text_add(text, ").\n");
}

static void add_key(TableFacts *facts, const ColumnNames *names, const Numbers *columns) {
  VEC_EACH (key, facts->keys) {
    bool same = key->names->count == names->count;
    for (size_t i = 0; same && i < names->count; i++)
      same = !strcmp(key->names->items[i], names->items[i]);
    if (same)
      return;
  }
  VEC_PUSH(facts->keys, (LinkEnd){names, columns});
}

static void find_keys(TableFacts *facts) {
  const BoundSchema *bound = facts->bound;
  for (size_t i = 0; i < bound->links.count; i++) {
    const Link *link = &bound->model->schema->links.items[i];
    if (links_by_value(link)) {
      if (link->from == facts->table)
        add_key(facts, &link->from_columns, &bound->links.items[i].column);
      continue;
    }
    const ForeignKey *key = &bound->database->foreign_keys.items[bound->links.items[i].foreign_key];
    const Numbers *child = &key->child_columns, *parent = &key->parent_columns;
    if (link->from == facts->table)
      add_key(facts, &link->from_columns, link->to_many ? parent : child);
    if (link->to == facts->table)
      add_key(facts, &link->to_columns, link->to_many ? child : parent);
  }
}

static void find_cells(TableFacts *facts) {
  const Model *model = facts->bound->model;
  bool *is_read = NEW(bool, model->columns.count);
  VEC_EACH (aggregate, model->schema->aggregates) {
    JoinCell cells[MOST_CELLS];
    for (size_t i = aggregate_cells(aggregate, cells); i--;)
      if (cells[i].column != ROW_AGE &&
          table_of_row(model->schema, &aggregate->join, cells[i].row) == facts->table)
        is_read[cells[i].column] = true;
  }
  for (uint32_t column = 0; column < model->columns.count; column++)
    if (is_read[column])
      VEC_PUSH(facts->columns, column);
  free(is_read);
}

static bool output_table(RowOutput *output, const TableFacts *facts) {
  for (size_t row = 0; row < bound_table(facts->bound, facts->table)->table->rows; row++) {
    if (row % ROWS_AT_ONCE == 0 && !output_flush(output))
      return false;
    VEC_EACH (key, facts->keys)
      write_key_fact(&output->text, facts, key, row);
    write_time_fact(&output->text, facts, row);
    VEC_EACH (column, facts->columns)
      write_linked_cell(&output->text, facts, *column, row);
  }
  return true;
}

void output_linked_facts(RowOutput *output) {
  const BoundSchema *bound = output->stream.linked;
  bool written = true;
  for (uint32_t table = 0; written && table < bound->tables.count; table++) {
    TableFacts facts = {bound, .table = table};
    find_keys(&facts);
    find_cells(&facts);
    written = output_table(output, &facts);
    VEC_FREE(facts.keys);
    VEC_FREE(facts.columns);
  }
}
