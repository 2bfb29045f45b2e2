/* Links on several columns, which are inferred only where all their names agree. */
#include "source/database/inference.h"

#include "base/numbers.h"

/* The child's column for one of a parent's: of the same name, or with the parent's before it. */
static int namesake(const KeyInference *inference, uint32_t child, uint32_t parent,
                    uint32_t column) {
  const DatabaseTable *tables = inference->database->tables.items;
  const Table *table = tables[child].table;
  const char *prefixes[] = {tables[parent].name, inference->clues[parent].name.stem, ""};
  const Column *found = NULL;
  for (size_t i = 0; !found && i < COUNT_OF(prefixes); i++) {
    char *name = format_string("%s%s", prefixes[i], column_at(&tables[parent], column)->name);
    found = table_find(table, name);
    free(name);
  }
  uint32_t index = found ? (uint32_t)(found - table->columns.items) : 0;
  return found && is_free(inference->database, child, index) ? (int)index : NO_COLUMN;
}

static bool find_namesakes(const KeyInference *inference, uint32_t child, uint32_t parent,
                           const Numbers *key, Numbers *found) {
  VEC_EACH (column, *key) {
    int same = namesake(inference, child, parent, *column);
    if (same == NO_COLUMN || !make_keyed(inference, child, (uint32_t)same))
      return false;
    VEC_PUSH(*found, (uint32_t)same);
  }
  return true;
}

static bool is_keyed_by(const KeyInference *inference, uint32_t child, const Numbers *columns) {
  const DatabaseTable *table = &inference->database->tables.items[child];
  bool is_prefix = true;
  VEC_EACH (column, *columns)
    is_prefix &= table->key.count ? numbers_have(&table->key, *column) : *column < columns->count;
  return is_prefix && find_repeat(table, columns) == NO_ROW;
}

static void try_composite(KeyInference *inference, uint32_t child, uint32_t parent,
                          const Numbers *key) {
  static const double ENOUGH = 0.7;
  RelationalDatabase *database = inference->database;
  DatabaseTable *tables = database->tables.items;
  Numbers from = {0};
  if (find_namesakes(inference, child, parent, key, &from) &&
      (outranks(inference, parent, child) || !is_keyed_by(inference, child, &from))) {
    KeyColumns parents = key_columns(&tables[parent], key);
    KeyColumns children = key_columns(&tables[child], &from);
    KeyIndex index = key_index_new(&parents);
    KeyOverlap overlap = measure_overlap(&children, &index, ENOUGH);
    key_index_free(&index);
    if (matched_share(&overlap) >= ENOUGH) {
      add_inferred(database, child, &from, parent, key);
      if (!tables[parent].key.count)
        VEC_APPEND(tables[parent].key, key->items, key->count);
    }
  }
  VEC_FREE(from);
}

static void link_to_composite(KeyInference *inference, uint32_t parent) {
  const RelationalDatabase *database = inference->database;
  const DatabaseTable *table = &database->tables.items[parent];
  Numbers key = {0};
  VEC_APPEND(key, table->key.items, table->key.count);
  bool is_known = key.count;
  for (uint32_t child = 0; child < database->tables.count; child++) {
    if (child == parent || database->tables.items[child].declares_links ||
        has_link(database, child, parent) || has_link(database, parent, child))
      continue;
    if (!is_known && namesake(inference, child, parent, 0) != NO_COLUMN &&
        namesake(inference, child, parent, 1) != NO_COLUMN) {
      key = unique_prefix(inference, parent);
      is_known = true;
    }
    if (key.count)
      try_composite(inference, child, parent, &key);
  }
  VEC_FREE(key);
}

void infer_composite_links(KeyInference *inference) {
  VEC_EACH (table, inference->database->tables)
    if (table->key.count != 1 && table->sources.count > 1)
      link_to_composite(inference, index_of(inference->database, table));
}
