/* Chooses, for each table, the column that says from when a row is known. A wrong choice would show
 * a row the future, so whatever is in doubt is a question to the user. */
#include "source/database/hidden_times.h"
#include "source/database/loading.h"

static bool is_empty(const Column *column) {
  return !column->numbers.count && !column->values.count;
}

/* Ignoring one of several dates chooses among them. Ignoring the only one does not make the rows
 * always visible. */
Numbers date_columns(const DatabaseTable *table) {
  Numbers dates = {0};
  for (int pass = 0; pass < 2 && !dates.count; pass++)
    for (uint32_t c = 0; c < table->sources.count; c++)
      if (column_at(table, c)->type == TYPE_DATE && column_at(table, c)->keep &&
          table->sources.items[c].is_ignored == pass)
        VEC_PUSH(dates, c);
  return dates;
}

bool may_be_named_time(const RelationalDatabase *database, const DatabaseTable *table,
                       uint32_t column) {
  const DatabaseTable *target = &database->tables.items[database->target];
  if (table->time_is_given || !has_target(database) || target->time == NO_COLUMN)
    return table->time == (int)column;
  return table_find(table->table, column_at(target, (size_t)target->time)->name) ==
         column_at(table, column);
}

bool may_be_time(const RelationalDatabase *database, const DatabaseTable *table, uint32_t column) {
  const char *text = first_key_text(&table->sources.items[column]);
  Readings readings;
  return may_be_named_time(database, table, column) ||
         (text && !times_are_off(database) && !read_amount(text, &readings) &&
          read_date(text, &readings));
}

/* Free it. */
static char *listed_names(const DatabaseTable *table, const Numbers *columns) {
  Text list = {0};
  VEC_EACH (column, *columns)
    text_printf(&list, "%s'%s'", list.count ? ", " : "", column_at(table, *column)->name);
  return text_take(&list);
}

static const DatabaseTable *first_dated(const RelationalDatabase *database) {
  VEC_EACH (table, database->tables) {
    Numbers dates = date_columns(table);
    bool dated = table->is_reached && (dates.count || table->time != NO_COLUMN);
    VEC_FREE(dates);
    if (dated)
      return table;
  }
  return NULL;
}

static TimeSpan span_of(const DatabaseTable *table, uint32_t column) {
  return column_time_span(column_at(table, column), table->table->rows);
}

/* The columns that seem to hold times of the same period as `wanted`. Years say too little about a
 * finer time, and many an amount looks like one. Free the list. */
static Numbers columns_in_period(const DatabaseTable *table, TimeSpan wanted) {
  Numbers found = {0};
  for (uint32_t c = 0; wanted.notation && c < table->sources.count; c++) {
    TimeSpan span = span_of(table, c);
    if (spans_overlap(span, wanted) && (span.notation != AS_YEARS || wanted.notation == AS_YEARS))
      VEC_PUSH(found, c);
  }
  return found;
}

static bool is_period_of_linked_table(const RelationalDatabase *database, TimeSpan span) {
  bool shared = false;
  VEC_EACH (table, database->tables)
    if (table->is_reached && index_of(database, table) != database->target) {
      Numbers columns = columns_in_period(table, span);
      shared |= columns.count > 0;
      VEC_FREE(columns);
    }
  return shared;
}

/* The target's dates. Failing those, its numbers that stand for dates, if a linked table bears that
 * out. Free the list. */
static Numbers target_dates(const RelationalDatabase *database) {
  const DatabaseTable *target = &database->tables.items[database->target];
  Numbers dates = date_columns(target);
  if (dates.count)
    return dates;
  for (uint32_t c = 0; c < target->sources.count; c++) {
    TimeSpan span = span_of(target, c);
    if (span.notation > AS_YEARS && may_be_key(database, database->target, c) &&
        is_period_of_linked_table(database, span))
      VEC_PUSH(dates, c);
  }
  return dates;
}

static bool infer_target_time(RelationalDatabase *database) {
  DatabaseTable *target = &database->tables.items[database->target];
  Numbers dates = target_dates(database);
  char *names = listed_names(target, &dates);
  const DatabaseTable *dated = first_dated(database);
  if (dates.count == 1) {
    target->time = (int)*dates.items;
    run_note(database->run,
             "the time of a row of %s is %s, and it sees only linked rows that are earlier; "
             "--time none turns that off",
             target->name, names);
  } else if (dates.count)
    run_fail(database->run, LAKATOS_BAD_USAGE,
             "%s has several dates: %s. Say at which one a row is predicted, as in --time '%s', so "
             "that it sees only earlier rows; or pass --time none",
             target->name, names, column_at(target, *dates.items)->name);
  else if (dated)
    run_fail(database->run, LAKATOS_BAD_USAGE,
             "%s has dates, but %s has none, so a row might see its own future. Name its time with "
             "--time COLUMN, or pass --time none if all linked rows are known beforehand",
             dated->name, target->name);
  free(names);
  VEC_FREE(dates);
  return !run_stopped(database->run);
}

/* A column without values takes any type, since it may be filled when the model is applied. */
static bool adopt_time(DatabaseTable *table, Column *column, ColumnType type) {
  if (column->keep && is_empty(column)) {
    column->type = type;
    column->keep = KEEP_NUMBERS;
  }
  if (column->type != type || !column->keep)
    return false;
  table->time = (int)(column - table->table->columns.items);
  return true;
}

static bool refuse_given_time(const RelationalDatabase *database, const DatabaseTable *table,
                              const char *wanted) {
  const Column *column = column_at(table, (size_t)table->time);
  return run_fail(database->run, LAKATOS_BAD_USAGE,
                  "--time names %s.%s, which holds %s, but it must hold %s; --types can say how to "
                  "read it",
                  table->name, column->name,
                  is_empty(column)              ? "nothing"
                  : column->type == TYPE_TEXT   ? "text"
                  : column->type == TYPE_NUMBER ? "numbers"
                  : column->type == TYPE_DATE   ? "dates"
                                                : "times of day",
                  wanted);
}

/* `cause` goes on from the table's name. */
static bool ask_for_time(const RelationalDatabase *database, const DatabaseTable *table,
                         const char *cause, const char *example) {
  const DatabaseTable *target = &database->tables.items[database->target];
  const char *given = database->run->options.time;
  given = given && *given ? given : column_at(target, (size_t)target->time)->name;
  return run_fail(database->run, LAKATOS_BAD_USAGE,
                  "%s %s. Say from when its rows are known, as in --time '%s,%s.%s'; or that they "
                  "always are, with %s.none",
                  table->name, cause, given, table->name, example, table->name);
}

static bool ask_to_convert(const RelationalDatabase *database, const DatabaseTable *table,
                           uint32_t column, TimeNotation wanted) {
  const char *name = column_at(table, column)->name;
  TimeNotation found = span_of(table, column).notation;
  Text cause = {0};
  text_printf(&cause, "seems to have %s in '%s', but the target's time is in %s; ",
              notation_name(found), name, notation_name(wanted));
  if (wanted == AS_DATES && (found == AS_DIGITS || found == AS_TEXT))
    text_printf(&cause, "try --types '%s.%s=date', or ", table->name, name);
  text_add(&cause, "store both in one way");
  ask_for_time(database, table, cause.items, "COLUMN");
  VEC_FREE(cause);
  return false;
}

/* For a table without dates. */
static bool infer_hidden_time(RelationalDatabase *database, DatabaseTable *table) {
  const DatabaseTable *target = &database->tables.items[database->target];
  TimeSpan wanted = span_of(target, (uint32_t)target->time);
  Numbers times = columns_in_period(table, wanted);
  char *names = listed_names(table, &times);
  char *cause = format_string("has several times: %s", names);
  if (times.count && span_of(table, *times.items).notation != wanted.notation)
    ask_to_convert(database, table, *times.items, wanted.notation);
  else if (times.count > 1)
    ask_for_time(database, table, cause, column_at(table, *times.items)->name);
  else if (times.count) {
    table->time = (int)*times.items;
    run_note(database->run, "the time of a row of %s is %s, which holds %s as the target's does",
             table->name, names, notation_name(wanted.notation));
  }
  free(cause);
  free(names);
  VEC_FREE(times);
  return !run_stopped(database->run);
}

static bool infer_linked_time(RelationalDatabase *database, DatabaseTable *table,
                              const Column *target_time) {
  Column *same = table_find(table->table, target_time->name);
  if (same && adopt_time(table, same, target_time->type))
    return true;
  Numbers dates = date_columns(table);
  char *names = listed_names(table, &dates), *cause = NULL;
  if (dates.count && target_time->type == TYPE_NUMBER)
    cause = format_string("has only dates (%s), but the target's time is a number", names);
  else if (dates.count > 1)
    cause = format_string("has several dates: %s", names);
  else if (dates.count)
    table->time = (int)*dates.items;
  else if (same && same->keep)
    cause = format_string("has a column '%s', but unlike the target's it holds no %ss", same->name,
                          type_name(target_time->type));
  bool usable = dates.count && target_time->type == TYPE_DATE;
  bool chosen = !cause || ask_for_time(database, table, cause,
                                       usable ? column_at(table, *dates.items)->name : "COLUMN");
  free(cause);
  free(names);
  VEC_FREE(dates);
  return chosen && (table->time != NO_COLUMN || infer_hidden_time(database, table));
}

static bool choose_linked_times(RelationalDatabase *database) {
  DatabaseTable *target = &database->tables.items[database->target];
  const Column *time = column_at(target, (size_t)target->time);
  if (target->table->rows && (time->type != TYPE_DATE && time->type != TYPE_NUMBER))
    return refuse_given_time(database, target, "dates or numbers");
  VEC_EACH (table, database->tables) {
    if (table == target || !table->is_reached)
      continue;
    if (!table->time_is_given && !infer_linked_time(database, table, time))
      return false;
    if (table->time != NO_COLUMN &&
        !adopt_time(table, column_at(table, (size_t)table->time), time->type))
      return refuse_given_time(database, table,
                               time->type == TYPE_DATE ? "dates, as the target's time does"
                                                       : "numbers, as the target's time does");
  }
  return true;
}

static void count_timeless(const RelationalDatabase *database, DatabaseTable *table) {
  const Column *time = column_at(table, (size_t)table->time);
  for (size_t row = 0; row < table->table->rows; row++)
    table->timeless += isnan(column_number(time, row));
  if (table->timeless && has_target(database))
    run_note(database->run, "%zu of the %zu rows of %s have no time in '%s', so no row sees them%s",
             table->timeless, table->table->rows, table->name, time->name,
             index_of(database, table) == database->target ? ", and they see no row that has one"
                                                           : "");
}

/* Without a target nothing is asked, and a table with one date is shown with it. */
static void take_single_dates(RelationalDatabase *database) {
  VEC_EACH (table, database->tables) {
    Numbers dates = date_columns(table);
    if (dates.count == 1 && !table->time_is_given)
      table->time = (int)*dates.items;
    VEC_FREE(dates);
  }
}

bool choose_times(RelationalDatabase *database) {
  const DatabaseTable *target = &database->tables.items[database->target];
  if (times_are_off(database))
    return true;
  if (!has_target(database))
    take_single_dates(database);
  else if ((target->time == NO_COLUMN && !infer_target_time(database)) ||
           (target->time != NO_COLUMN && !choose_linked_times(database)))
    return false;
  VEC_EACH (table, database->tables) {
    table->time = table->is_reached ? table->time : NO_COLUMN;
    if (table->time != NO_COLUMN)
      count_timeless(database, table);
  }
  return true;
}
