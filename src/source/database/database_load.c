/* Reads a whole database for learning. */
#include "source/database/connection.h"
#include "source/database/inference.h"

#include "base/numbers.h"

static bool take_options(RelationalDatabase *database) {
  char *ignored = leave_out_tables(database);
  bool taken = database->tables.count ||
               run_fail(database->run, LAKATOS_BAD_USAGE, "--ignore leaves no table");
  VEC_EACH (table, database->tables)
    taken = taken && database_describe(database, table);
  taken = taken && take_target(database) && take_weights(database) &&
          take_ignored(database, ignored) && take_types(database) && take_times(database) &&
          take_links(database);
  free(ignored);
  return taken;
}

/* A key is read as nothing else, until restore_values() knows what more it is. */
static void prepare_column(RelationalDatabase *database, DatabaseTable *table, uint32_t index) {
  SourceColumn *source = &table->sources.items[index];
  Column *column = column_at(table, index);
  bool in_target = has_target(database) && index_of(database, table) == database->target;
  if (in_target && (int)index == database->weights) {
    column->type = TYPE_NUMBER;
    column->keep = KEEP_NUMBERS;
  } else if (in_target && numbers_have(&database->target_columns, index))
    column_prepare(column, true);
  else if (may_be_named_time(database, table, index) || (!source->is_ignored && !source->is_keyed))
    column_prepare(column, false);
  else
    source->read_if_date = source->is_ignored && !times_are_off(database);
}

static void mark_reached(RelationalDatabase *database) {
  DatabaseTable *tables = database->tables.items;
  VEC_EACH (table, database->tables)
    table->is_reached = !has_target(database) || table == &tables[database->target];
  for (bool grew = true; grew;) {
    grew = false;
    VEC_EACH (link, database->foreign_keys)
      if (tables[link->child].is_reached != tables[link->parent].is_reached)
        grew = tables[link->child].is_reached = tables[link->parent].is_reached = true;
  }
}

static void note_unreached(const RelationalDatabase *database) {
  Text names = {0};
  VEC_EACH (table, database->tables)
    if (!table->is_reached)
      text_printf(&names, "%s%s", names.count ? ", " : "", table->name);
  if (names.count)
    run_note(database->run, "no link leads from %s to %s; --link can add one",
             database->tables.items[database->target].name, names.items);
  VEC_FREE(names);
}

/* No rule can test these cells, so none of them need make sense. */
static void drop_values(DatabaseTable *table) {
  VEC_EACH (column, table->table->columns) {
    column_clear(column);
    column->keep = 0;
  }
}

/* A source may give the class 1 as 1.0 or 1.00, by the type in which it stores it. */
static void drop_trailing_zeros(Column *target) {
  uint32_t *same = column_same_codes(target);
  VEC_EACH (value, target->values) {
    char *point = *value + (**value == '-') + leading_digits(*value + (**value == '-'));
    if (*point != '.' || point == *value || point[1 + leading_digits(point + 1)])
      continue;
    char *last = point + strlen(point) - 1;
    while (*last == '0')
      last--;
    last[last != point] = '\0';
  }
  column_recode(target, same);
  /* Spellings that have become equal now find one code. */
  for (uint32_t code = 1; code <= target->values.count; code++)
    same[code] = column_code_of(target, target->values.items[code - 1]);
  column_recode(target, same);
  free(same);
}

static bool read_whole(RelationalDatabase *database, const Numbers *tables) {
  KeyInference inference = inference_start(database);
  VEC_EACH (table, database->tables)
    for (uint32_t c = 0; c < table->sources.count; c++)
      prepare_column(database, table, c);
  if (!database->connection->read(database, tables))
    return false;
  inference_finish(&inference);
  mark_reached(database);
  note_unreached(database);
  VEC_EACH (table, database->tables) {
    restore_values(database, table);
    if (!table->is_reached)
      drop_values(table);
  }
  if (!database_settle(database, tables) || !choose_times(database))
    return false;
  VEC_EACH (column, database->target_columns) {
    Column *target = column_at(&database->tables.items[database->target], *column);
    if (target->type == TYPE_NUMBER)
      drop_trailing_zeros(target);
  }
  VEC_EACH (table, database->tables)
    choose_attributes(database, table);
  return true;
}

static bool check_target_given(const RelationalDatabase *database) {
  return has_target(database) ||
         run_fail(database->run, LAKATOS_BAD_USAGE,
                  "%s is a database; say what to predict with --target TABLE.COLUMN. `lakatos "
                  "check` lists its tables and columns",
                  database->path);
}

static RelationalDatabase *load(Run *run, const char *path, bool needs_target) {
  RelationalDatabase *database = database_open(run, path, FOR_LEARNING);
  if (!database || !take_options(database) || (needs_target && !check_target_given(database)) ||
      !take_declared_keys(database))
    return NULL;
  Numbers tables = {0};
  for (uint32_t t = 0; t < database->tables.count; t++)
    VEC_PUSH(tables, t);
  bool read = read_whole(database, &tables);
  VEC_FREE(tables);
  return read ? database : NULL;
}

RelationalDatabase *database_load(Run *run, const char *path) { return load(run, path, true); }

RelationalDatabase *database_inspect(Run *run, const char *path) { return load(run, path, false); }
