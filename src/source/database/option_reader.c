#include "source/database/option_reader.h"

#include <strings.h>

char *trimmed_copy(const char *start, const char *end) {
  char *copy = allocated(strndup(start, (size_t)(end - start)));
  const char *text = trim_until(copy, strchr(copy, '\0'));
  return memmove(copy, text, strlen(text) + 1);
}

static int table_between(const RelationalDatabase *database, const char *start, const char *end) {
  char *name = trimmed_copy(start, end);
  int table = database_find(database, name);
  free(name);
  return table;
}

static bool add_if_present(const RelationalDatabase *database, int table, const char *name,
                           TableColumns *found) {
  const Table *cells = table == NO_TABLE ? NULL : database->tables.items[table].table;
  const Column *column = cells ? table_find(cells, name) : NULL;
  if (column)
    VEC_PUSH(*found, (TableColumn){(uint32_t)table, (uint32_t)(column - cells->columns.items)});
  return column;
}

/* A name without a table is a column of `home`, or of every table that has it if that is NO_TABLE.
 */
static bool find_columns(const RelationalDatabase *database, const char *name, int home,
                         TableColumns *found) {
  for (const char *dot = name; (dot = strchr(dot, '.')); dot++)
    if (add_if_present(database, table_between(database, name, dot), dot + 1, found))
      return true;
  if (home != NO_TABLE)
    return add_if_present(database, home, name, found);
  bool any = false;
  for (int table = 0; table < (int)database->tables.count; table++)
    any |= add_if_present(database, table, name, found);
  return any;
}

bool was_left_out(const RelationalDatabase *database, const char *name) {
  VEC_EACH (table, database->left_out)
    if (!strcasecmp(*table, name))
      return true;
  return false;
}

static void refuse_in_table(const RelationalDatabase *database, int table, const char *name) {
  const Table *cells = database->tables.items[table].table;
  if (cells->columns.count)
    table_require(database->run, cells, name);
  else
    run_bad_input(database->run, cells->path, 0, "the table has no columns");
}

static void refuse_anywhere(const RelationalDatabase *database, const char *option,
                            const char *name) {
  Nearest nearest = {.wanted = name};
  const char *home = NULL;
  VEC_EACH (table, database->tables)
    VEC_EACH (column, table->table->columns) {
      nearest_offer(&nearest, column->name);
      home = nearest.name == column->name ? table->name : home;
    }
  if (database_find(database, name) != NO_TABLE)
    run_fail(database->run, LAKATOS_BAD_USAGE, "--%s takes TABLE.COLUMN, and '%s' is a table",
             option, name);
  else if (home)
    run_bad_input(database->run, database->path, 0,
                  "no column is named '%s'; did you mean '%s.%s'?", name, home, nearest.name);
  else
    run_bad_input(database->run, database->path, 0,
                  "--%s names '%s', which is no table's column; `lakatos check` lists them", option,
                  name);
}

static void refuse_column(const RelationalDatabase *database, const char *option, const char *name,
                          int home) {
  for (const char *dot = name; (dot = strchr(dot, '.')); dot++)
    if (table_between(database, name, dot) != NO_TABLE) {
      refuse_in_table(database, table_between(database, name, dot), dot + 1);
      return;
    }
  char *table = trimmed_copy(name, strchrnul(name, '.'));
  if (strchr(name, '.') && was_left_out(database, table))
    run_fail(database->run, LAKATOS_BAD_USAGE,
             "--%s names '%s', but --ignore leaves that table out", option, name);
  else if (strchr(name, '.'))
    database_require(database, table);
  else if (home != NO_TABLE)
    refuse_in_table(database, home, name);
  else
    refuse_anywhere(database, option, name);
  free(table);
}

OptionReader read_option(RelationalDatabase *database, const char *option, const char *value) {
  return (OptionReader){database, option, value ? value : "", 0};
}

void move_past(OptionReader *reader, const char *end) {
  reader->mark = *end;
  reader->rest = end + (*end != '\0');
}

bool take_columns(OptionReader *reader, const char *marks, int home, TableColumns *found) {
  const char *start = reader->rest, *first_end = start + strcspn(start, marks);
  for (const char *end = first_end;; end += 1 + strcspn(end + 1, marks)) {
    char *name = trimmed_copy(start, end);
    bool named = find_columns(reader->database, name, home, found);
    free(name);
    if (named) {
      move_past(reader, end);
      return true;
    }
    if (!*end)
      break;
  }
  char *name = trimmed_copy(start, first_end);
  refuse_column(reader->database, reader->option, name, home);
  free(name);
  return false;
}

static bool refuse_several(const OptionReader *reader, const TableColumns *found) {
  Text list = {0};
  VEC_EACH (each, *found) {
    text_add(&list, list.count ? " or " : "");
    add_column_names(&list, &reader->database->tables.items[each->table],
                     &(Numbers){&each->column, 1, 1});
  }
  run_fail(reader->database->run, LAKATOS_BAD_USAGE,
           "--%s names a column that several tables have; write %s", reader->option, list.items);
  VEC_FREE(list);
  return false;
}

bool take_column(OptionReader *reader, const char *marks, int home, TableColumn *column) {
  TableColumns found = {0};
  bool taken = take_columns(reader, marks, home, &found) &&
               (found.count == 1 || refuse_several(reader, &found));
  *column = taken ? *found.items : (TableColumn){0};
  VEC_FREE(found);
  return taken;
}

int take_table(OptionReader *reader, const char *suffix) {
  size_t length = strlen(suffix);
  for (const char *end = strchrnul(reader->rest, ',');; end = strchrnul(end + 1, ',')) {
    bool fits = (size_t)(end - reader->rest) >= length && !strncmp(end - length, suffix, length);
    int table = fits ? table_between(reader->database, reader->rest, end - length) : NO_TABLE;
    if (table != NO_TABLE)
      move_past(reader, end);
    if (table != NO_TABLE || !*end)
      return table;
  }
}
