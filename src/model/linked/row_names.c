#include "model/linked/row_names.h"

#include "source/database/name_stems.h"

/* Where the source declares no key, the columns that a link refers to are one. */
static void take_referred_key(RelationalDatabase *database, uint32_t table) {
  Numbers *key = &database->tables.items[table].key;
  VEC_EACH (link, database->foreign_keys)
    if (link->parent == table && !key->count)
      VEC_APPEND(*key, link->parent_columns.items, link->parent_columns.count);
}

/* Failing that, a column such as `id` or `payment_id` is how a reader would find the row. */
static void take_named_key(DatabaseTable *table) {
  NameStem own = table_stem(table->name);
  for (uint32_t c = 0; c < table->table->columns.count && !table->key.count; c++) {
    NameStem column = column_stem(table->table->columns.items[c].name);
    if (column.mark == MARKED_AS_ID && (!*column.stem || !strcmp(column.stem, own.stem)))
      VEC_PUSH(table->key, c);
    name_stem_free(&column);
  }
  name_stem_free(&own);
}

bool keep_row_names(const BoundSchema *bound) {
  for (size_t i = 1; i < bound->tables.count; i++) {
    if (!database_take_declared_key(bound->database, bound->tables.items[i]))
      return false;
    take_referred_key(bound->database, bound->tables.items[i]);
    take_named_key(&bound->database->tables.items[bound->tables.items[i]]);
  }
  return true;
}

json_t *row_key_json(const BoundSchema *bound, uint32_t table, size_t row) {
  const DatabaseTable *source = bound_table(bound, table);
  json_t *key = allocated(json_object());
  VEC_EACH (column, source->key) {
    Text cell = {0};
    key_text(&cell, source, *column, row);
    json_object_set_new(key, source->table->columns.items[*column].name, json_taking(&cell));
  }
  return key;
}

static void write_key(Text *text, const DatabaseTable *table, size_t row, const char *between) {
  VEC_EACH (column, table->key) {
    text_add(text, column == table->key.items ? "" : between);
    key_text(text, table, *column, row);
  }
}

void write_row_name(Text *text, const BoundSchema *bound, uint32_t table, size_t row) {
  const DatabaseTable *source = bound_table(bound, table);
  Text key = {0};
  write_key(&key, source, row, ", ");
  if (key.count)
    text_printf(text, source->key.count > 1 ? "%s (%s)" : "%s %s", source->name, key.items);
  else
    text_printf(text, "row %zu of %s", row + 1, source->name);
  VEC_FREE(key);
}

/* Adds the parts of a key as key_text() would give them. One part may hold commas. */
static void write_given_key(Text *text, const char *given, bool composite) {
  Arena texts = {0};
  char *copy = duplicate_string(given);
  for (char *rest = copy, *part; (part = strsep(&rest, composite ? "," : ""));) {
    key_write(text, key_of_text(trim_until(part, part + strlen(part)), &texts));
    text_add(text, rest ? "," : "");
  }
  free(copy);
  arena_free(&texts);
}

static void refuse_key(const DatabaseTable *table, const char *given) {
  Text columns = {0};
  VEC_EACH (column, table->key)
    text_printf(&columns, "%s%s", columns.count ? "," : "",
                table->table->columns.items[*column].name);
  if (table->key.count)
    run_bad_input(table->table->run, table->table->path, 0, "no row has '%s' as its %s", given,
                  columns.items);
  else
    run_fail(table->table->run, LAKATOS_BAD_USAGE,
             "the model has no key for the table '%s'; choose a row with --row N", table->name);
  VEC_FREE(columns);
}

uint32_t example_with_key(const BoundSchema *bound, const char *given) {
  const DatabaseTable *table = bound_table(bound, 0);
  Text wanted = {0}, key = {0};
  write_given_key(&wanted, given, table->key.count > 1);
  uint32_t found = NO_ROW;
  for (uint32_t row = 0; table->key.count && found == NO_ROW && row < table->table->rows; row++) {
    key.count = 0;
    write_key(&key, table, row, ",");
    if (!strcmp(text_string(&key), text_string(&wanted)) || !strcmp(text_string(&key), given))
      found = row;
  }
  if (found == NO_ROW)
    refuse_key(table, given);
  VEC_FREE(wanted);
  VEC_FREE(key);
  return found;
}
