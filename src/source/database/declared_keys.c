/* The primary and foreign keys that an SQL database declares. */
#include "source/database/connection.h"
#include "source/database/loading.h"

#include "base/numbers.h"

void declare_column(DeclaredKeys *keys, bool starts_key, const char *parent, const char *column,
                    const char *parent_column) {
  if (starts_key || !keys->count)
    VEC_PUSH(*keys, (DeclaredKey){.parent = parent ? duplicate_string(parent) : NULL});
  VEC_PUSH(VEC_LAST(*keys).columns, duplicate_string(column));
  if (parent_column)
    VEC_PUSH(VEC_LAST(*keys).parent_columns, duplicate_string(parent_column));
}

static void free_declared(DeclaredKeys *keys) {
  VEC_EACH (key, *keys) {
    VEC_EACH (name, key->columns)
      free(*name);
    VEC_EACH (name, key->parent_columns)
      free(*name);
    VEC_FREE(key->columns);
    VEC_FREE(key->parent_columns);
    free(key->parent);
  }
  VEC_FREE(*keys);
}

bool may_be_key(const RelationalDatabase *database, uint32_t table, uint32_t column) {
  return table != database->target ||
         (!numbers_have(&database->target_columns, column) && (int)column != database->weights);
}

bool is_linking(const RelationalDatabase *database, uint32_t table, uint32_t column) {
  VEC_EACH (link, database->foreign_keys)
    if (link->child == table && numbers_have(&link->child_columns, column))
      return true;
  return false;
}

static bool find_named(const DatabaseTable *table, char *const *names, size_t count,
                       Numbers *found) {
  for (size_t i = 0; i < count; i++) {
    const Column *column = table_find(table->table, names[i]);
    if (!column)
      return false;
    VEC_PUSH(*found, (uint32_t)(column - table->table->columns.items));
  }
  return count <= MOST_KEY_COLUMNS;
}

/* A link through a target would show a row its own label. */
static bool all_may_be_keys(const RelationalDatabase *database, uint32_t table,
                            const Numbers *columns) {
  VEC_EACH (column, *columns)
    if (!may_be_key(database, table, *column))
      return false;
  return true;
}

static void take_primary_key(RelationalDatabase *database, uint32_t index, const DeclaredKey *key) {
  DatabaseTable *table = &database->tables.items[index];
  if (!find_named(table, key->columns.items, key->columns.count, &table->key) ||
      !all_may_be_keys(database, index, &table->key))
    table->key.count = 0;
  database_keep_key(database, index, &table->key);
}

static bool read_declarations(RelationalDatabase *database, uint32_t index, DeclaredKeys *keys) {
  DatabaseTable *table = &database->tables.items[index];
  if (database->connection->declare && !database->connection->declare(database, table, keys))
    return false;
  VEC_EACH (key, *keys)
    if (!key->parent && !table->key.count)
      take_primary_key(database, index, key);
  return true;
}

bool database_take_declared_key(RelationalDatabase *database, uint32_t table) {
  DeclaredKeys keys = {0};
  bool read = read_declarations(database, table, &keys);
  free_declared(&keys);
  return read;
}

/* Whether --ignore drops a link from these columns, or --link gives them another. */
static bool is_overruled(const RelationalDatabase *database, uint32_t child,
                         const Numbers *columns) {
  VEC_EACH (column, *columns)
    if (database->tables.items[child].sources.items[*column].is_ignored)
      return true;
  VEC_EACH (link, database->foreign_keys) {
    size_t shared = 0;
    VEC_EACH (column, *columns)
      shared += numbers_have(&link->child_columns, *column);
    if (link->origin == KEY_GIVEN && link->child == child && shared == columns->count)
      return true;
  }
  return false;
}

static bool find_parent_columns(const DatabaseTable *parent, const DeclaredKey *key,
                                Numbers *found) {
  if (!key->parent_columns.count)
    VEC_APPEND(*found, parent->key.items, parent->key.count);
  return find_named(parent, key->parent_columns.items, key->parent_columns.count, found) &&
         found->count == key->columns.count;
}

static void take_foreign_key(RelationalDatabase *database, uint32_t child, const DeclaredKey *key) {
  DatabaseTable *table = &database->tables.items[child];
  int parent = database_find(database, key->parent);
  Numbers from = {0}, to = {0};
  bool whole = find_named(table, key->columns.items, key->columns.count, &from) &&
               parent != NO_TABLE && find_parent_columns(&database->tables.items[parent], key, &to);
  if (whole && !is_overruled(database, child, &from) && all_may_be_keys(database, child, &from) &&
      all_may_be_keys(database, (uint32_t)parent, &to))
    database_link(database, child, &from, (uint32_t)parent, &to);
  if (whole || was_left_out(database, key->parent)) {
    table->declares_links = true;
    VEC_EACH (column, from)
      table->sources.items[*column].is_reference = true;
  } else
    run_note(database->run, "%s.%s is declared to refer to %s, but there is no such %s",
             table->name, *key->columns.items, key->parent,
             parent == NO_TABLE ? "table" : "key there");
  VEC_FREE(from);
  VEC_FREE(to);
}

bool take_declared_keys(RelationalDatabase *database) {
  size_t count = database->tables.count;
  DeclaredKeys *keys = NEW(DeclaredKeys, count + 1);
  bool read = true;
  for (uint32_t t = 0; read && t < count; t++)
    read = read_declarations(database, t, &keys[t]);
  for (uint32_t t = 0; t < count; t++) {
    VEC_EACH (key, keys[t])
      if (read && key->parent)
        take_foreign_key(database, t, key);
    free_declared(&keys[t]);
  }
  free(keys);
  return read;
}
