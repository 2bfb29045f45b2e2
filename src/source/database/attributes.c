/* Which columns a rule may test. */
#include "source/database/hidden_times.h"
#include "source/database/loading.h"

#include "base/numbers.h"

#include <strings.h>

/* A short list that many rows refer to, such as of countries or statuses. Its names are categories
 * to those rows, though they identify its own. */
static bool is_lookup_table(const RelationalDatabase *database, const DatabaseTable *table) {
  enum { MOST_ROWS = 1000, FEWEST_REFERENCES = 10 };
  uint32_t index = index_of(database, table);
  size_t rows = table->table->rows;
  if (rows > MOST_ROWS || (has_target(database) && index == database->target))
    return false;
  VEC_EACH (link, database->foreign_keys)
    if (link->parent == index &&
        database->tables.items[link->child].table->rows >= FEWEST_REFERENCES * rows)
      return true;
  return false;
}

static bool holds_only_words(const SourceColumn *source) {
  VEC_EACH (cell, source->keys)
    if (key_is_integer(*cell) || (cell->bits && strpbrk(cell->text, "0123456789")))
      return false;
  return true;
}

/* The parts of a key of several columns, such as the kind of a measurement, mean something alone.
 */
static bool is_bare_key(const RelationalDatabase *database, const DatabaseTable *table,
                        uint32_t column) {
  const SourceColumn *source = &table->sources.items[column];
  uint32_t index = index_of(database, table);
  if (source->is_reference || is_linking(database, index, column))
    return true;
  bool names_row = table->key.count == 1 && *table->key.items == column;
  VEC_EACH (link, database->foreign_keys)
    names_row |= link->parent == index && link->parent_columns.count == 1 &&
                 *link->parent_columns.items == column;
  return names_row && !(is_lookup_table(database, table) && holds_only_words(source));
}

static void fill_from_keys(DatabaseTable *table, Column *column, const KeyCells *keys) {
  Text text = {0};
  column_prepare(column, false);
  for (size_t row = 0; row < keys->count; row++) {
    KeyCell cell = keys->items[row];
    if (key_is_integer(cell) && column->type <= TYPE_NUMBER &&
        llabs(key_integer(cell)) < INT32_MAX) {
      column_add_number(column, row, (double)key_integer(cell), true);
      continue;
    }
    text.count = 0;
    key_write(&text, cell);
    if (text.count && strcmp(text.items, "?") != 0)
      column_add(column, row, text.items, &table->table->texts);
  }
  VEC_FREE(text);
}

static bool is_in_a_key(const RelationalDatabase *database, const DatabaseTable *table,
                        uint32_t column) {
  uint32_t index = index_of(database, table);
  VEC_EACH (link, database->foreign_keys)
    if (link->parent == index && numbers_have(&link->parent_columns, column))
      return true;
  return is_linking(database, index, column) || numbers_have(&table->key, column);
}

void restore_values(RelationalDatabase *database, DatabaseTable *table) {
  for (uint32_t c = 0; c < table->sources.count; c++) {
    SourceColumn *source = &table->sources.items[c];
    Column *column = column_at(table, c);
    if (!source->is_keyed)
      continue;
    bool tested = !source->is_ignored && !source->has_blobs && !is_bare_key(database, table, c);
    if (!tested && !may_be_time(database, table, c)) {
      column_clear(column);
      column->keep = 0;
    } else if (!column->keep)
      fill_from_keys(table, column, &source->keys);
    source->is_keyed = is_in_a_key(database, table, c);
    if (!source->is_keyed)
      VEC_FREE(source->keys);
  }
}

bool may_lie_in_future(const DatabaseTable *table, uint32_t column) {
  if (table->time == NO_COLUMN)
    return false;
  size_t rows = table->table->rows;
  TimeSpan span = column_time_span(column_at(table, column), rows);
  return column_at(table, column)->type == TYPE_DATE ||
         (span.notation > AS_YEARS &&
          spans_overlap(span, column_time_span(column_at(table, (size_t)table->time), rows)));
}

/* The example's own dates are known when it is predicted. */
bool is_later_date(const RelationalDatabase *database, const DatabaseTable *table,
                   uint32_t column) {
  return has_target(database) && index_of(database, table) != database->target &&
         may_lie_in_future(table, column);
}

static bool may_be_tested(const RelationalDatabase *database, const DatabaseTable *table,
                          uint32_t index) {
  const SourceColumn *source = &table->sources.items[index];
  const Column *column = column_at(table, index);
  return (column->numbers.count || column->values.count) && !source->is_ignored &&
         !source->has_blobs && (int)index != table->time &&
         may_be_key(database, index_of(database, table), index) &&
         !is_bare_key(database, table, index) && !is_later_date(database, table, index);
}

/* False if either is missing. */
static bool same_cell(const Column *a, size_t row, const Column *b, size_t other_row) {
  const char *text = column_text(a, row), *other = column_text(b, other_row);
  return column_number(a, row) == column_number(b, other_row) ||
         (text && other && !strcasecmp(text, other));
}

static bool has_cell(const Column *column, size_t row) {
  return column_code(column, row) || !isnan(column_number(column, row));
}

/* Whether the two ends of a link always agree, in too many and too varied rows for chance. */
static bool agree_along(const ForeignKey *link, size_t rows, const Column *child,
                        const Column *parent) {
  enum { FEWEST_PAIRS = 20 };
  size_t pairs = 0, first = 0;
  bool varies = false;
  for (size_t row = 0; row < rows; row++) {
    uint32_t parent_row = link->parent_rows[row];
    if (parent_row == NO_ROW || !has_cell(child, row) || !has_cell(parent, parent_row))
      continue;
    if (!same_cell(child, row, parent, parent_row))
      return false;
    first = pairs++ ? first : row;
    varies |= !same_cell(child, row, child, first);
  }
  return varies && pairs >= FEWEST_PAIRS;
}

/* A backup, a view's own table or a denormalised child repeats the label under its name, and so
 * would show an example its own. */
static bool copies_target(const RelationalDatabase *database, const DatabaseTable *table,
                          const Column *column) {
  const DatabaseTable *examples = &database->tables.items[database->target];
  uint32_t index = index_of(database, table);
  VEC_EACH (target, database->target_columns) {
    const Column *label = column_at(examples, *target);
    if (table == examples || strcasecmp(label->name, column->name) != 0)
      continue;
    VEC_EACH (link, database->foreign_keys)
      if ((link->child == index && link->parent == database->target &&
           agree_along(link, table->table->rows, column, label)) ||
          (link->child == database->target && link->parent == index &&
           agree_along(link, examples->table->rows, label, column)))
        return true;
  }
  return false;
}

void choose_attributes(RelationalDatabase *database, DatabaseTable *table) {
  Word *all = bitset_new(table->table->rows + 1);
  bitset_fill(all, table->table->rows);
  bool keeps_names = is_lookup_table(database, table);
  for (uint32_t c = 0; c < table->sources.count; c++) {
    if (!may_be_tested(database, table, c))
      continue;
    const Column *column = column_at(table, c);
    if (copies_target(database, table, column)) {
      table->sources.items[c].copies_target = true;
      run_note(database->run, "%s.%s repeats the target in every linked row, so no rule tests it",
               table->name, column->name);
    } else if (!(keeps_names && column->type == TYPE_TEXT) &&
               column_is_identifier(table->table, column, all))
      table->sources.items[c].is_identifier = true;
    else
      VEC_PUSH(table->attributes, c);
  }
  free(all);
}
