#include "source/table/reader.h"

#include "base/hash.h"

#include <strings.h>

KHASH_MAP_INIT_STR(codes, uint32_t)

static bool names_are_distinct(Reader *reader) {
  khash_t(codes) *seen = kh_init(codes);
  int fresh = 1;
  for (size_t i = 0; fresh && i < reader->table->columns.count; i++) {
    const char *name = reader->table->columns.items[i].name;
    kh_put(codes, seen, name, &fresh);
    if (!fresh)
      READER_FAIL(reader, "two columns are named '%s'; the first row must name each column", name);
  }
  kh_destroy(codes, seen);
  return fresh;
}

Table *table_open(Run *run, const char *path) {
  Table *table = NEW(Table, 1);
  Reader *reader = table->reader = NEW(Reader, 1);
  table->path = duplicate_string(path);
  *reader = (Reader){.run = run, .table = table};
  if (reader_open(reader) &&
      (arff_recognise(reader) ? arff_read_header(reader) : csv_read_header(reader)) &&
      names_are_distinct(reader))
    return table;
  table_free(table);
  return NULL;
}

void table_free(Table *table) {
  if (!table)
    return;
  VEC_EACH (column, table->columns) {
    free(column->name);
    VEC_FREE(column->numbers);
    VEC_FREE(column->codes);
    VEC_FREE(column->values);
    kh_destroy(codes, column->code_by_value);
  }
  reader_close(table->reader);
  free(table->reader);
  VEC_FREE(table->columns);
  VEC_FREE(table->lines);
  arena_free(&table->texts);
  free(table->path);
  free(table);
}

uint32_t column_code_of(const Column *column, const char *text) {
  const khash_t(codes) *codes = column->code_by_value;
  khint_t slot = codes ? kh_get(codes, codes, text) : 0;
  return codes && slot != kh_end(codes) ? kh_value(codes, slot) : 0;
}

static uint32_t add_value(Table *table, Column *column, const char *text) {
  if (!column->code_by_value)
    column->code_by_value = kh_init(codes);
  khash_t(codes) *codes = column->code_by_value;
  reader_check_text(table->reader, text);
  VEC_PUSH(column->values, arena_string(&table->texts, text, strlen(text)));
  int fresh;
  khint_t slot = kh_put(codes, codes, VEC_LAST(column->values), &fresh);
  return kh_value(codes, slot) = (uint32_t)column->values.count;
}

static void store_cell(Table *table, Column *column, const char *text) {
  if (!*text || (*text == '?' && !text[1]))
    return;
  double number =
      column->keep & KEEP_NUMBERS ? cell_number(text, table->reader->decimal_comma) : NAN;
  if (table->reader->decimal_unsure && !isnan(number) && strchr(text, '.') &&
      number != cell_number(text, false))
    READER_FAIL(table->reader,
                "'%s' in the column '%s' may be a fraction or a count of thousands; say which "
                "mark is the decimal one, with --decimal point or --decimal comma",
                text, column->name);
  if (!isnan(number)) {
    while (column->numbers.count < table->rows)
      VEC_PUSH(column->numbers, NAN);
    VEC_PUSH(column->numbers, number);
  }
  if (isnan(number) || column->keep & KEEP_TEXT) {
    text = column->keep & KEEP_SPELLING ? text : cell_spelling(text);
    uint32_t code = column_code_of(column, text);
    while (column->codes.count < table->rows)
      VEC_PUSH(column->codes, 0);
    VEC_PUSH(column->codes, code ? code : add_value(table, column, text));
  }
}

bool table_read(Table *table, size_t most) {
  Reader *reader = table->reader;
  VEC_EACH (column, table->columns) {
    column->numbers.count = column->codes.count = column->values.count = 0;
    kh_clear(codes, column->code_by_value);
  }
  arena_clear(&table->texts);
  table->lines.count = 0;
  for (table->rows = 0; table->rows < most && reader->next_row(reader); table->rows++) {
    VEC_PUSH(table->lines, (uint32_t)reader->row_line);
    for (size_t i = 0; i < table->columns.count; i++)
      if (table->columns.items[i].keep)
        store_cell(table, &table->columns.items[i], reader->cells.items[i]);
  }
  return !run_stopped(reader->run);
}

Column *table_find(const Table *table, const char *name) {
  Column *similar = NULL;
  size_t similars = 0;
  VEC_EACH (column, table->columns) {
    if (!strcmp(column->name, name))
      return column;
    if (!strcasecmp(column->name, name)) {
      similar = column;
      similars++;
    }
  }
  return similars == 1 ? similar : NULL;
}

Column *table_require(Run *run, const Table *table, const char *name) {
  Column *found = table_find(table, name);
  if (found)
    return found;
  Nearest nearest = {.wanted = name};
  VEC_EACH (column, table->columns)
    nearest_offer(&nearest, column->name);
  if (nearest.name)
    run_bad_input(run, table->path, 0, "no column is named '%s'; did you mean '%s'?", name,
                  nearest.name);
  else
    run_bad_input(run, table->path, 0, "no column is named '%s'; the columns run from '%s' to '%s'",
                  name, table->columns.items[0].name, VEC_LAST(table->columns).name);
  return NULL;
}

/* A name may itself hold commas, so this takes the shortest run of pieces that names a column. */
static Column *find_first_listed(Run *run, const Table *table, const char **names) {
  const char *start = *names, *end = strchrnul(start, ',');
  for (bool last = false;; end = strchrnul(end + 1, ',')) {
    char *copy = allocated(strndup(start, (size_t)(end - start)));
    const char *name = trim_until(copy, strchr(copy, '\0'));
    Column *column = table_find(table, name);
    last = !*end;
    if (!column && last) {
      *strchrnul(copy, ',') = '\0';
      table_require(run, table, name);
    }
    free(copy);
    *names = end + !last;
    if (column || last)
      return column;
  }
}

bool table_find_list(Run *run, const Table *table, const char *names, Numbers *found) {
  while (*names) {
    const Column *column = find_first_listed(run, table, &names);
    if (!column)
      return false;
    VEC_PUSH(*found, (uint32_t)(column - table->columns.items));
  }
  return true;
}
