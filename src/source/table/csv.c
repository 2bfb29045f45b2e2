/* Delimited text: its header, and which of its lines are rows. */
#include "source/table/reader.h"

#include <strings.h>

static bool next_record(Reader *reader) {
  return csv_next_record(reader) || (reader->unclosed && !run_stopped(reader->run) &&
                                     READER_FAIL(reader, "a quote is never closed"));
}

static bool is_empty(const Reader *reader) {
  VEC_EACH (cell, reader->cells)
    if (**cell)
      return false;
  return true;
}

static bool only_follows(const Reader *reader, const char *characters) {
  const char *rest = reader_ahead(reader);
  return reader->drained && !rest[strspn(rest, characters)];
}

/* Predictions are matched to rows by their place, so a row of missing cells must get one. A blank
 * line is such a row only in a table of one column, and before its end. */
static bool counts_as_row(Reader *reader) {
  const Table *table = reader->table;
  if (table->use == FOR_LEARNING || reader->cells.count < table->columns.count)
    return false;
  if (reader->cells.count == 1 && !reader->quoted.count && only_follows(reader, " \t\r\n"))
    return false;
  if (!reader->said_empty)
    run_note(reader->run, "%s:%zu: every cell of this row is missing", table->path,
             reader->row_line);
  return reader->said_empty = true;
}

/* As where files were joined end to end. The later ones may start with a byte order mark. */
static bool repeats_header(const Reader *reader) {
  for (size_t i = 0; i < reader->cells.count; i++) {
    const Column *column = &reader->table->columns.items[i];
    const char *cell = reader->cells.items[i];
    cell += !i && *cell == '\xEF' && !strncmp(cell, "\xEF\xBB\xBF", 3) ? 3 : 0;
    bool unnamed = !*cell && !strncmp(column->name, "column ", strlen("column "));
    if (!unnamed && strcmp(cell, column->shared_name ? column->shared_name : column->name) != 0)
      return false;
  }
  return reader->has_header && reader->cells.count > 1 &&
         isnan(cell_number(reader->cells.items[0], false));
}

static bool says_total(const char *cell) {
  static const char *const WORDS[] = {"total", "totals", "total:", "grand total", "sum"};
  char first = *cell | ' ';
  for (size_t i = 0; (first == 't' || first == 'g' || first == 's') && i < COUNT_OF(WORDS); i++)
    if (!strcasecmp(cell, WORDS[i]))
      return true;
  return false;
}

/* A last row of totals is not learned from. It gets a prediction, as every row does. */
static bool skips_totals(Reader *reader) {
  if (reader->said_total || !says_total(reader->cells.items[0]))
    return false;
  reader->said_total = true;
  if (!only_follows(reader, " \t\r\n,;|"))
    return false;
  bool skipped = reader->table->use == FOR_LEARNING;
  run_warn(reader->run, "%s:%zu: the last row looks like totals, %s", reader->table->path,
           reader->row_line, skipped ? "and is left out" : "but is read as any other");
  return skipped;
}

static bool next_row(Reader *reader) {
  while (reader->holds_row || next_record(reader)) {
    reader->holds_row = false;
    bool empty = is_empty(reader);
    if (empty ? !counts_as_row(reader)
              : csv_is_comment(reader->cells.items[0], reader->cells.count,
                               reader->table->columns.count))
      continue;
    if (!reader_check_width(reader))
      return false;
    if (empty || (!repeats_header(reader) && !skips_totals(reader)))
      return true;
  }
  return false;
}

/* The record in hand is the first row, and its columns are named by their numbers. */
static void name_by_position(Reader *reader) {
  if (reader->run->options.header < 0)
    run_warn(reader->run,
             "%s:%zu: the first row looks like data rather than a header, so the columns are named "
             "'column 1' and so on; if it does name them, pass --header yes",
             reader->table->path, reader->row_line);
  for (size_t i = 0; i < reader->cells.count; i++)
    table_add_column(reader->table, "", reader->row_line);
  reader->holds_row = true;
}

static bool name_by_header(Reader *reader, bool unnamed_key) {
  while (!*VEC_LAST(reader->cells))
    reader->cells.count--;
  if (unnamed_key)
    table_add_column(reader->table, "", reader->row_line);
  VEC_EACH (name, reader->cells)
    if (!table_add_column(reader->table, *name, reader->row_line))
      return false;
  reader->table->columns.items[0].names_rows = unnamed_key || !*reader->cells.items[0];
  return true;
}

bool csv_read_header(Reader *reader, const char *known_name) {
  CsvLayout layout = csv_find_layout(reader, known_name);
  for (size_t read = 0; read <= layout.skipped || is_empty(reader); read++)
    if (!next_record(reader))
      return !run_stopped(reader->run) &&
             run_bad_input(reader->run, reader->table->path, 0,
                           "the file is empty, or has no row of column names");
  reader->next_row = next_row;
  reader->has_header = layout.has_header;
  if (!layout.has_header)
    name_by_position(reader);
  return !layout.has_header || name_by_header(reader, layout.unnamed_key);
}
