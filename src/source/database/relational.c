#include "source/database/connection.h"
#include "source/database/loading.h"

#include "base/numbers.h"
#include "runtime/file.h"
#include "runtime/threads.h"
#include "source/table/settle.h"

#include <strings.h>

bool is_database_path(const Run *run, const char *path) {
  return is_url(path) || is_sqlite_file(run, path) || is_table_folder(run, path);
}

DatabaseTable *database_add_table(RelationalDatabase *database, const char *name) {
  VEC_PUSH(database->tables, (DatabaseTable){.name = duplicate_string(name), .time = NO_COLUMN});
  return &VEC_LAST(database->tables);
}

char *table_path(const RelationalDatabase *database, const DatabaseTable *table) {
  return format_string("%s, table %s", database->path, table->name);
}

void database_start_table(const RelationalDatabase *database, DatabaseTable *table) {
  char *path = table_path(database, table);
  table->table = table_new(database->run, path, database->use);
  free(path);
}

bool database_add_column(DatabaseTable *table, const char *name) {
  VEC_PUSH(table->sources, (SourceColumn){.name = duplicate_string(name)});
  return table_add_column(table->table, name, 0);
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const DatabaseTable *)a)->name, ((const DatabaseTable *)b)->name);
}

static bool check_table_names(const RelationalDatabase *database) {
  VEC_EACH (table, database->tables) {
    char *normal = cell_normalised(table->name);
    if (!normal)
      return run_bad_input(database->run, database->path, 0, "a table's name is not UTF-8 text");
    free(normal);
  }
  return database->tables.count ||
         run_bad_input(database->run, database->path, 0, "the database has no tables");
}

static bool connect_to(RelationalDatabase *database, const char *path) {
  if (is_postgresql_url(path))
    return postgresql_connect(database, path);
  if (is_sqlite_file(database->run, path))
    return sqlite_connect(database, path);
  if (is_table_folder(database->run, path))
    return folder_connect(database, path);
  return run_bad_input(database->run, database->path, 0,
                       "%s; a database is an SQLite file, a postgresql:// URL or a folder of CSV "
                       "files",
                       is_url(path) ? "no such URL can be read"
                       : file_exists(database->run, path) || folder_exists(path)
                           ? "this is no database"
                           : "no such file or folder");
}

RelationalDatabase *database_open(Run *run, const char *path, TableUse use) {
  RelationalDatabase *database = NEW(RelationalDatabase, 1);
  *database = (RelationalDatabase){run, duplicate_string(path), use, .weights = NO_COLUMN};
  if (!connect_to(database, path) || !check_table_names(database))
    return NULL;
  VEC_SORT(database->tables, by_name);
  return database;
}

int database_find(const RelationalDatabase *database, const char *name) {
  int similar = NO_TABLE, similars = 0;
  VEC_EACH (table, database->tables) {
    if (!strcmp(table->name, name))
      return (int)index_of(database, table);
    if (!strcasecmp(table->name, name)) {
      similar = (int)index_of(database, table);
      similars++;
    }
  }
  return similars == 1 ? similar : NO_TABLE;
}

static void cover_columns(DatabaseTable *table) {
  while (table->sources.count < table->table->columns.count)
    VEC_PUSH(table->sources, (SourceColumn){0});
}

bool database_describe(const RelationalDatabase *database, DatabaseTable *table) {
  if (table->table)
    return true;
  if (!database->connection->describe(database, table))
    return false;
  table->source_width = table->table->columns.count;
  cover_columns(table);
  return true;
}

static void refuse_table(const RelationalDatabase *database, const char *name) {
  enum { LONGEST_LIST = 200 };
  Nearest nearest = {.wanted = name};
  Text list = {0};
  VEC_EACH (table, database->tables) {
    nearest_offer(&nearest, table->name);
    text_printf(&list, "%s%s", list.count ? ", " : "", table->name);
  }
  text_shorten(&list, LONGEST_LIST);
  if (nearest.name)
    run_bad_input(database->run, database->path, 0, "no table is named '%s'; did you mean '%s'?",
                  name, nearest.name);
  else
    run_bad_input(database->run, database->path, 0, "no table is named '%s'; the tables are %s",
                  name, text_string(&list));
  VEC_FREE(list);
}

int database_require(const RelationalDatabase *database, const char *name) {
  int found = database_find(database, name);
  if (found == NO_TABLE)
    refuse_table(database, name);
  return found != NO_TABLE && database_describe(database, &database->tables.items[found])
             ? found
             : NO_TABLE;
}

void database_keep_key(RelationalDatabase *database, uint32_t table, const Numbers *columns) {
  cover_columns(&database->tables.items[table]);
  VEC_EACH (column, *columns)
    database->tables.items[table].sources.items[*column].is_keyed = true;
}

static bool same_columns(const Numbers *a, const Numbers *b) {
  return a->count == b->count && !memcmp(a->items, b->items, a->count * sizeof *a->items);
}

uint32_t database_link(RelationalDatabase *database, uint32_t child, const Numbers *child_columns,
                       uint32_t parent, const Numbers *parent_columns) {
  assert(child_columns->count && child_columns->count == parent_columns->count);
  VEC_EACH (link, database->foreign_keys)
    if (link->child == child && link->parent == parent &&
        same_columns(&link->child_columns, child_columns) &&
        same_columns(&link->parent_columns, parent_columns))
      return (uint32_t)(link - database->foreign_keys.items);
  ForeignKey link = {.child = child, .parent = parent};
  VEC_APPEND(link.child_columns, child_columns->items, child_columns->count);
  VEC_APPEND(link.parent_columns, parent_columns->items, parent_columns->count);
  database_keep_key(database, child, child_columns);
  database_keep_key(database, parent, parent_columns);
  VEC_PUSH(database->foreign_keys, link);
  return (uint32_t)database->foreign_keys.count - 1;
}

KeyColumns key_columns(const DatabaseTable *table, const Numbers *columns) {
  assert(columns->count <= MOST_KEY_COLUMNS);
  KeyColumns key = {.width = columns->count, .rows = table->table->rows};
  for (size_t c = 0; c < columns->count; c++) {
    assert(table->sources.items[columns->items[c]].keys.count == key.rows);
    key.columns[c] = table->sources.items[columns->items[c]].keys.items;
  }
  return key;
}

uint32_t find_repeat(const DatabaseTable *table, const Numbers *columns) {
  KeyColumns key = key_columns(table, columns);
  KeyIndex index = key_index_new(&key);
  key_index_free(&index);
  return index.repeated;
}

const char *first_key_text(const SourceColumn *source) {
  VEC_EACH (cell, source->keys)
    if (key_is_integer(*cell) || (cell->bits && !cell_means_unknown(cell->text)))
      return key_is_integer(*cell) ? NULL : cell->text;
  return NULL;
}

static int by_child(const void *first, const void *second) {
  const ForeignKey *a = first, *b = second;
  if (a->child != b->child)
    return COMPARE(a->child, b->child);
  for (size_t c = 0; c < MIN(a->child_columns.count, b->child_columns.count); c++)
    if (a->child_columns.items[c] != b->child_columns.items[c])
      return COMPARE(a->child_columns.items[c], b->child_columns.items[c]);
  if (a->child_columns.count != b->child_columns.count)
    return COMPARE(a->child_columns.count, b->child_columns.count);
  return a->parent != b->parent ? COMPARE(a->parent, b->parent)
                                : COMPARE(*a->parent_columns.items, *b->parent_columns.items);
}

void sort_links(RelationalDatabase *database) { VEC_SORT(database->foreign_keys, by_child); }

void key_text(Text *text, const DatabaseTable *table, uint32_t column, size_t row) {
  key_write(text, key_cell(table, column, row));
}

void add_column_names(Text *text, const DatabaseTable *table, const Numbers *columns) {
  text_add(text, table->name);
  VEC_EACH (column, *columns)
    text_printf(text, "%c%s", column == columns->items ? '.' : '+',
                column_at(table, *column)->name);
}

void add_link_name(Text *text, const RelationalDatabase *database, const ForeignKey *link) {
  add_column_names(text, &database->tables.items[link->child], &link->child_columns);
  text_add(text, "=");
  add_column_names(text, &database->tables.items[link->parent], &link->parent_columns);
}

static void add_quoted_key(Text *message, const DatabaseTable *table, const Numbers *columns,
                           size_t row) {
  VEC_EACH (column, *columns) {
    text_add(message, column == columns->items ? "'" : "', '");
    key_text(message, table, *column, row);
  }
  text_add(message, "'");
}

static void add_repeated_key(Text *message, const DatabaseTable *table, const Numbers *columns,
                             size_t row) {
  text_add(message, "the key ");
  add_quoted_key(message, table, columns, row);
  text_add(message, " is in several rows, but ");
}

static bool check_target_key(const RelationalDatabase *database) {
  const DatabaseTable *table = &database->tables.items[database->target];
  if (!table->key.count)
    return true;
  uint32_t row = find_repeat(table, &table->key);
  if (row == NO_ROW)
    return true;
  Text message = {0};
  add_repeated_key(&message, table, &table->key, row);
  add_column_names(&message, table, &table->key);
  run_bad_input(database->run, table->table->path, table->table->lines.items[row],
                "%s must name one. Remove the repeats", message.items);
  VEC_FREE(message);
  return false;
}

static bool refuse_repeat(const RelationalDatabase *database, const ForeignKey *link, size_t row) {
  const DatabaseTable *parent = &database->tables.items[link->parent];
  const DatabaseTable *child = &database->tables.items[link->child];
  Text message = {0};
  add_repeated_key(&message, parent, &link->parent_columns, row);
  text_add(&message, "the link ");
  add_link_name(&message, database, link);
  text_add(&message, " must lead to one. Remove the repeats");
  if (link->origin == KEY_GIVEN)
    text_add(&message, ", or swap the sides of --link");
  else if (database->use == FOR_LEARNING)
    text_printf(&message, ", or drop the link with --ignore '%s.%s'", child->name,
                column_at(child, *link->child_columns.items)->name);
  run_bad_input(database->run, parent->table->path, parent->table->lines.items[row], "%s",
                message.items);
  VEC_FREE(message);
  return false;
}

typedef struct {
  ForeignKey *link;
  const KeyIndex *parents;
  KeyColumns children;
  atomic_size_t dangling;
} LinkFollowing;

enum { ROWS_IN_A_JOB = 1024 * KEY_BATCH };

static void follow_rows(void *data, size_t job, size_t worker) {
  (void)worker;
  LinkFollowing *following = data;
  size_t end = MIN((job + 1) * ROWS_IN_A_JOB, following->children.rows), dangling = 0;
  for (size_t row = job * ROWS_IN_A_JOB; row < end; row++) {
    uint32_t *parent = &following->link->parent_rows[row];
    if (row % KEY_BATCH == 0)
      key_index_find(following->parents, &following->children, row, parent);
    dangling += *parent == NO_ROW && !key_is_missing(&following->children, row);
  }
  following->dangling += dangling;
}

/* Keys that are spelled in two ways, as 7 and 007 are, would leave the link empty unnoticed. A
 * model may well be applied to a few of the parents, so then only a link that is empty counts. */
static void warn_of_dangling(const RelationalDatabase *database, const ForeignKey *link,
                             const KeyColumns *children) {
  size_t linked = 0, example = 0;
  for (size_t row = children->rows; link->dangling && row--;)
    if (link->parent_rows[row] != NO_ROW)
      linked++;
    else if (!key_is_missing(children, row))
      example = row;
  if (!link->dangling || linked > (database->use == FOR_LEARNING ? link->dangling / 9 : 0))
    return;
  Text name = {0}, key = {0};
  add_link_name(&name, database, link);
  add_quoted_key(&key, &database->tables.items[link->child], &link->child_columns, example);
  run_warn(database->run, "the link %s finds no row for %zu of its %zu keys, such as %s",
           name.items, link->dangling, link->dangling + linked, key.items);
  VEC_FREE(name);
  VEC_FREE(key);
}

static bool follow_link(RelationalDatabase *database, ForeignKey *link, const KeyIndex *parents) {
  LinkFollowing following = {
      link, parents, key_columns(&database->tables.items[link->child], &link->child_columns), 0};
  size_t rows = following.children.rows;
  link->parent_rows = NEW(uint32_t, rows + 1);
  parallel_for(database->run, (rows + ROWS_IN_A_JOB - 1) / ROWS_IN_A_JOB, follow_rows, &following);
  link->dangling = following.dangling;
  warn_of_dangling(database, link, &following.children);
  for (size_t row = 0; parents->repeats_mark && row < rows; row++)
    if (link->parent_rows[row] != NO_ROW && key_is_missing(&following.children, row))
      return refuse_repeat(database, link, link->parent_rows[row]);
  return true;
}

/* Follows this link, and the others to the same key. */
static bool follow_links_like(RelationalDatabase *database, const ForeignKey *first) {
  KeyColumns key = key_columns(&database->tables.items[first->parent], &first->parent_columns);
  KeyIndex parents = key_index_new(&key);
  bool unique = parents.repeated == NO_ROW || refuse_repeat(database, first, parents.repeated);
  VEC_EACH (link, database->foreign_keys)
    if (unique && link->parent == first->parent &&
        same_columns(&link->parent_columns, &first->parent_columns))
      unique = follow_link(database, link, &parents);
  key_index_free(&parents);
  return unique;
}

/* When a model is applied, only the position names a row that has no key. */
static void sort_table(void *data, size_t index, size_t worker) {
  (void)worker;
  const RelationalDatabase *database = data;
  DatabaseTable *table = &database->tables.items[index];
  if (table->table && (table->key.count || database->use == FOR_LEARNING))
    sort_rows(table);
}

bool database_settle(RelationalDatabase *database, const Numbers *tables) {
  VEC_EACH (index, *tables) {
    Table *table = database->tables.items[*index].table;
    if (table->rows && !table_settle(table))
      return false;
    VEC_EACH (column, table->columns)
      if (database->use == FOR_PREDICTION && !column_check_filled(table, column))
        return false;
  }
  parallel_for(database->run, database->tables.count, sort_table, database);
  VEC_EACH (link, database->foreign_keys)
    if (!link->parent_rows && !follow_links_like(database, link))
      return false;
  return !run_stopped(database->run);
}

static bool keeps_a_column(const DatabaseTable *table) {
  for (size_t c = 0; c < table->sources.count; c++)
    if (table->sources.items[c].is_keyed || column_at(table, c)->keep)
      return true;
  return false;
}

bool database_read(RelationalDatabase *database) {
  Numbers wanted = {0};
  VEC_EACH (table, database->tables) {
    if (!table->table)
      continue;
    database_keep_key(database, index_of(database, table), &table->key);
    if (index_of(database, table) == database->target || keeps_a_column(table))
      VEC_PUSH(wanted, index_of(database, table));
  }
  bool read = database->connection->read(database, &wanted) && database_settle(database, &wanted) &&
              check_target_key(database);
  VEC_FREE(wanted);
  return read;
}
