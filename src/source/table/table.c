#include "source/table/reader.h"
#include "source/table/settle.h"

/* A sparse file with fewer cells than this is written out, which makes it faster to learn from. */
enum { MOST_DENSE_CELLS = 1 << 22 };
/* Beyond this many, looking a text up takes longer than reading it again. */
enum { MANY_TEXTS = 1 << 13 };

Table *table_new(Run *run, const char *path, TableUse use) {
  Table *table = NEW(Table, 1);
  *table = (Table){.run = run, .path = duplicate_string(path), .use = use};
  return table;
}

Table *table_open(Run *run, const char *path, TableUse use, const char *known_name) {
  Table *table = table_new(run, strcmp(path, "-") ? path : "standard input", use);
  Reader *reader = table->reader = NEW(Reader, 1);
  *reader = (Reader){.run = run, .table = table};
  if (reader_open(reader, path) &&
      (arff_recognise(reader) ? arff_read_header(reader) : csv_read_header(reader, known_name))) {
    table_number_repeats(table);
    return table;
  }
  table_free(table);
  return NULL;
}

void table_free(Table *table) {
  if (!table)
    return;
  VEC_EACH (column, table->columns)
    column_free(column);
  if (table->reader)
    reader_close(table->reader);
  free(table->reader);
  VEC_FREE(table->columns);
  VEC_FREE(table->lines);
  VEC_FREE(table->weights);
  arena_free(&table->texts);
  free(table->path);
  free(table);
}

static bool refuse_encoding(const Table *table, size_t line) {
  return run_bad_input(table->run, table->path, line,
                       "this line is not UTF-8 text; save the table in UTF-8");
}

static bool is_utf8(const char *text) {
  if (cell_is_ascii(text))
    return true;
  char *normal = cell_normalised(text);
  bool valid = normal;
  free(normal);
  return valid;
}

bool table_add_column(Table *table, const char *name, size_t line) {
  size_t number = table->columns.count + 1;
  VEC_PUSH(table->columns,
           (Column){.name = *name ? duplicate_string(name) : format_string("column %zu", number)});
  return is_utf8(name) || refuse_encoding(table, line);
}

static bool add_without_text(const Table *table, Column *column, size_t slot, const char *text) {
  if (table->use != FOR_LEARNING || column->keep & KEEP_TEXT)
    return false;
  if (!column->was_previewed && column->type == TYPE_ANY)
    column_preview_type(column);
  return column->type != TYPE_ANY && column_add_directly(column, slot, text);
}

static bool add_original(Table *table, Column *column, const char *text) {
  VEC_PUSH(column->originals, arena_string(&table->texts, text, strlen(text)));
  return is_utf8(text);
}

/* Every cell passes through here. */
__attribute__((always_inline)) static inline bool add_cell(Table *table, Column *column,
                                                           size_t slot, const char *text) {
  if (column->keep & KEEP_ORIGINAL && !add_original(table, column, text))
    return false;
  if (!(column->keep & (KEEP_NUMBERS | KEEP_TEXT)) || !*text ||
      (*text == '?' && !text[1] && !table->has_question_marks))
    return true;
  return (column->values.count >= MANY_TEXTS && add_without_text(table, column, slot, text)) ||
         column_add(column, slot, text, &table->texts);
}

static void end_row(Table *table, size_t line) {
  VEC_PUSH(table->lines, (uint32_t)line);
  table->rows++;
}

bool table_add_row(Table *table, char *const *cells, size_t line) {
  Column *column = table->columns.items, *end = column + table->columns.count;
  for (size_t row = table->rows; column < end; column++, cells++)
    if (!add_cell(table, column, row, *cells))
      return refuse_encoding(table, line);
  end_row(table, line);
  return true;
}

static bool start_sparse_batch(Table *table, const Reader *reader) {
  for (size_t i = 0; i < table->columns.count; i++) {
    Column *column = &table->columns.items[i];
    column->sparse = column->keep;
    if (!add_cell(table, column, 0, reader->defaults.items[i]))
      return refuse_encoding(table, 0);
  }
  return true;
}

static bool add_sparse_row(Table *table, const Reader *reader) {
  if (!table->rows && !start_sparse_batch(table, reader))
    return false;
  for (size_t i = 0; i < reader->cells.count; i++) {
    Column *column = &table->columns.items[reader->places.items[i]];
    if (!column->keep)
      continue;
    if (column->listed.count && VEC_LAST(column->listed) == table->rows)
      return READER_FAIL(reader, "this row gives '%s' twice", column->name);
    VEC_PUSH(column->listed, (uint32_t)table->rows);
    if (!add_cell(table, column, column->listed.count, reader->cells.items[i]))
      return refuse_encoding(table, reader->row_line);
  }
  end_row(table, reader->row_line);
  return true;
}

static bool stays_sparse(const Table *table, const Column *column) {
  return table->use == FOR_LEARNING && !column->is_target &&
         table->rows * table->columns.count > MOST_DENSE_CELLS &&
         4 * column->listed.count < table->rows;
}

bool table_settle(Table *table) {
  bool learning = table->use == FOR_LEARNING;
  VEC_EACH (column, table->columns) {
    if (column->sparse && !stays_sparse(table, column))
      column_make_dense(column, table->rows);
    if (learning && column->keep && column->type == TYPE_ANY)
      column_infer_type(table, column);
  }
  if (!table_convert_texts(table))
    return false;
  VEC_EACH (column, table->columns) {
    if (column->is_target)
      column_settle_classes(table, column);
    if (!(learning ? column_check_alone : column_check_expected)(table, column))
      return false;
  }
  return true;
}

bool table_read(Table *table, size_t most) {
  Reader *reader = table->reader;
  VEC_EACH (column, table->columns)
    column_clear(column);
  arena_clear(&table->texts);
  table->rows_before += table->rows;
  table->rows = table->lines.count = table->weights.count = 0;
  while (table->rows < most && reader->next_row(reader) &&
         (reader->sparse ? add_sparse_row(table, reader)
                         : table_add_row(table, reader->cells.items, reader->row_line)))
    continue;
  if (run_stopped(table->run) || (table->rows && !table_settle(table)))
    return false;
  VEC_EACH (column, table->columns)
    if (table->rows < most && table->use == FOR_PREDICTION && !column_check_filled(table, column))
      return false;
  return true;
}
