/* The options that name a database's tables and columns. */
#include "source/database/option_reader.h"

#include "base/numbers.h"

bool mentions_table(const char *value, const char *name) {
  for (const char *at = value; value && *name && (at = strcasestr(at, name)); at++)
    if ((at == value || strchr(",=+ ", at[-1])) && at[strlen(name)] == '.')
      return true;
  return false;
}

/* A view repeats what the tables hold, and may show a row its own label under another name. */
static bool is_wanted(const RelationalDatabase *database, const DatabaseTable *table) {
  const Options *options = &database->run->options;
  VEC_EACH (other, database->tables)
    if (table->on_request && !other->on_request)
      return mentions_table(options->target, table->name) ||
             mentions_table(options->link, table->name) ||
             mentions_table(options->time, table->name);
  return true;
}

static void drop_tables(RelationalDatabase *database, const Numbers *dropped) {
  size_t kept = 0;
  for (size_t t = 0; t < database->tables.count; t++)
    if (numbers_have(dropped, t))
      VEC_PUSH(database->left_out, database->tables.items[t].name);
    else
      database->tables.items[kept++] = database->tables.items[t];
  database->tables.count = kept;
}

char *leave_out_tables(RelationalDatabase *database) {
  OptionReader reader = read_option(database, "ignore", database->run->options.ignore);
  Numbers dropped = {0};
  Text columns = {0}, unasked = {0};
  while (*reader.rest) {
    const char *start = reader.rest;
    int table = take_table(&reader, "");
    if (table != NO_TABLE)
      VEC_PUSH(dropped, (uint32_t)table);
    else {
      move_past(&reader, strchrnul(start, ','));
      text_append(&columns, start, (size_t)(reader.rest - start));
    }
  }
  VEC_EACH (table, database->tables)
    if (!is_wanted(database, table) && numbers_include(&dropped, index_of(database, table)))
      text_printf(&unasked, "%s%s", unasked.count ? ", " : "", table->name);
  if (unasked.count)
    run_note(database->run, "not read unless --target, --link or --time names them: %s",
             unasked.items);
  drop_tables(database, &dropped);
  VEC_FREE(dropped);
  VEC_FREE(unasked);
  return text_take(&columns);
}

static int target_table(const RelationalDatabase *database) {
  return has_target(database) ? (int)database->target : NO_TABLE;
}

bool take_target(RelationalDatabase *database) {
  OptionReader reader = read_option(database, "target", database->run->options.target);
  for (TableColumn named; *reader.rest;) {
    if (!take_column(&reader, ",", target_table(database), &named))
      return false;
    if (has_target(database) && named.table != database->target)
      return run_fail(database->run, LAKATOS_BAD_USAGE,
                      "--target names columns of both %s and %s; a model is for one table",
                      database->tables.items[database->target].name,
                      database->tables.items[named.table].name);
    database->target = named.table;
    if (!numbers_include(&database->target_columns, named.column))
      return run_fail(database->run, LAKATOS_BAD_USAGE, "--target names '%s' twice",
                      column_at(&database->tables.items[named.table], named.column)->name);
  }
  return true;
}

bool take_weights(RelationalDatabase *database) {
  OptionReader reader = read_option(database, "weights", database->run->options.weights);
  TableColumn named;
  if (!*reader.rest)
    return true;
  if (!take_column(&reader, "", target_table(database), &named))
    return false;
  if (target_table(database) != (int)named.table ||
      numbers_have(&database->target_columns, named.column))
    return run_fail(database->run, LAKATOS_BAD_USAGE,
                    "--weights must name another column of the table of --target");
  database->weights = (int)named.column;
  return true;
}

bool take_ignored(RelationalDatabase *database, const char *list) {
  OptionReader reader = read_option(database, "ignore", list);
  TableColumns named = {0};
  bool taken = true;
  while (taken && *reader.rest)
    taken = take_columns(&reader, ",", NO_TABLE, &named);
  VEC_EACH (each, named)
    database->tables.items[each->table].sources.items[each->column].is_ignored = true;
  VEC_FREE(named);
  return taken;
}

static bool take_type(OptionReader *reader, const TableColumns *named) {
  const char *end = strchrnul(reader->rest, ',');
  char *word = trimmed_copy(reader->rest, end);
  ColumnType type = reader->mark == '=' ? type_named(word) : TYPE_ANY;
  free(word);
  move_past(reader, end);
  VEC_EACH (each, *named) {
    Column *column = column_at(&reader->database->tables.items[each->table], each->column);
    column->type = type;
    column->type_given = true;
  }
  return type != TYPE_ANY ||
         run_fail(reader->database->run, LAKATOS_BAD_USAGE,
                  "--types takes TABLE.COLUMN=number, text, date or time, not '%s'",
                  reader->database->run->options.types);
}

bool take_types(RelationalDatabase *database) {
  OptionReader reader = read_option(database, "types", database->run->options.types);
  TableColumns named = {0};
  bool taken = true;
  while (taken && *reader.rest) {
    taken = take_columns(&reader, ",=", NO_TABLE, &named);
    if (taken && (reader.mark != ',' || !*reader.rest)) {
      taken = take_type(&reader, &named);
      named.count = 0;
    }
  }
  VEC_FREE(named);
  return taken;
}

static bool refuse_link(const RelationalDatabase *database, const char *cause) {
  return run_fail(database->run, LAKATOS_BAD_USAGE,
                  "--link %s: write CHILD.COLUMN=PARENT.COLUMN, or CHILD.A+B=PARENT.A+B for a key "
                  "of several columns",
                  cause);
}

static bool take_side(OptionReader *reader, uint32_t *table, Numbers *columns) {
  RelationalDatabase *database = reader->database;
  do {
    TableColumn named;
    if (!*reader->rest)
      return refuse_link(database, "ends too soon");
    if (!take_column(reader, "+=,", columns->count ? (int)*table : NO_TABLE, &named))
      return false;
    if ((columns->count && named.table != *table) || columns->count == MOST_KEY_COLUMNS)
      return refuse_link(database, "has a side that is no table's key");
    if (!may_be_key(database, named.table, named.column))
      return run_fail(database->run, LAKATOS_BAD_USAGE,
                      "--link cannot use '%s', which is a target or the weights",
                      column_at(&database->tables.items[named.table], named.column)->name);
    *table = named.table;
    VEC_PUSH(*columns, named.column);
  } while (reader->mark == '+');
  return true;
}

static bool take_link(OptionReader *reader) {
  RelationalDatabase *database = reader->database;
  uint32_t child = 0, parent = 0;
  Numbers from = {0}, to = {0};
  bool taken = take_side(reader, &child, &from) &&
               (reader->mark == '=' || refuse_link(database, "needs two sides")) &&
               take_side(reader, &parent, &to) &&
               ((from.count == to.count && reader->mark != '=') ||
                refuse_link(database, "has sides that do not match"));
  if (taken && child == parent && !memcmp(from.items, to.items, to.count * sizeof *to.items))
    taken = refuse_link(database, "links a column to itself");
  if (taken) {
    uint32_t link = database_link(database, child, &from, parent, &to);
    database->foreign_keys.items[link].origin = KEY_GIVEN;
  }
  VEC_FREE(from);
  VEC_FREE(to);
  return taken;
}

bool take_links(RelationalDatabase *database) {
  OptionReader reader = read_option(database, "link", database->run->options.link);
  while (*reader.rest)
    if (!take_link(&reader))
      return false;
  return true;
}

static bool give_time(RelationalDatabase *database, uint32_t index, int column) {
  DatabaseTable *table = &database->tables.items[index];
  if (table->time_is_given && table->time != column)
    return run_fail(database->run, LAKATOS_BAD_USAGE, "--time gives the table %s two times",
                    table->name);
  if (target_table(database) == (int)index &&
      (column == NO_COLUMN || numbers_have(&database->target_columns, (size_t)column)))
    return run_fail(database->run, LAKATOS_BAD_USAGE,
                    "--time must give %s a column that is no target; --time none turns times off",
                    table->name);
  table->time = column;
  return table->time_is_given = true;
}

bool take_times(RelationalDatabase *database) {
  OptionReader reader =
      read_option(database, "time", times_are_off(database) ? "" : database->run->options.time);
  TableColumns named = {0};
  bool taken = true;
  for (; taken && *reader.rest; named.count = 0) {
    int timeless = take_table(&reader, ".none");
    taken = timeless != NO_TABLE ? give_time(database, (uint32_t)timeless, NO_COLUMN)
                                 : take_columns(&reader, ",", target_table(database), &named);
    VEC_EACH (each, named)
      taken = taken && give_time(database, each->table, (int)each->column);
  }
  VEC_FREE(named);
  return taken;
}
