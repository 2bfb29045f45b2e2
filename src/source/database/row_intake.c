/* Takes the cells of a row from any source. A number that arrives in binary is stored as its text
 * would be, so that every source gives the same table. */
#include "source/database/connection.h"

#include <inttypes.h>

static char EMPTY[] = "";

RowIntake intake_start(DatabaseTable *table) {
  size_t width = table->table->columns.count;
  RowIntake intake = {table, .cells = NEW(char *, width), .copies = NEW(Text, width),
                      .use = table->table->use};
  for (uint32_t c = 0; c < width; c++) {
    Column *column = &table->table->columns.items[c];
    const SourceColumn *source = &table->sources.items[c];
    intake.cells[c] = EMPTY;
    column->was_previewed |= intake.use == FOR_PREDICTION;
    if (c < table->source_width && (column->keep || source->is_keyed || source->read_if_date))
      VEC_PUSH(intake.wanted, c);
  }
  /* A table is read whole, and the same lines of a file are its rows whatever its use. */
  table->table->use = FOR_LEARNING;
  return intake;
}

static char *rewritten(RowIntake *intake, uint32_t column, const char *text, size_t length) {
  Text *copy = &intake->copies[column];
  copy->count = 0;
  text_append(copy, text, length);
  return trim_until(copy->items, copy->items + length);
}

static void decide_by_first_value(SourceColumn *source, Column *column, const char *text) {
  if (!*text || !strcmp(text, "?") || cell_means_unknown(text))
    return;
  Readings readings;
  source->read_if_date = false;
  if (!read_amount(text, &readings) && read_date(text, &readings))
    column->keep |= KEEP_NUMBERS;
}

static bool add_key(RowIntake *intake, uint32_t column, const char *text) {
  DatabaseTable *table = intake->table;
  VEC_PUSH(table->sources.items[column].keys, key_of_text(text, &table->key_texts));
  if (cell_is_ascii(text))
    return true;
  char *normal = cell_normalised(text);
  bool is_text = normal;
  free(normal);
  return is_text || run_bad_input(table->table->run, table->table->path, table->table->rows + 1,
                                  "the key '%s' is not UTF-8 text in this row",
                                  table->table->columns.items[column].name);
}

/* As PostgreSQL prints one, and so as it stands in the files that are saved from there. */
static bool is_printed_blob(const char *text) {
  return text[1] == 'x' && !text[2 + strspn(text + 2, "0123456789abcdef")];
}

bool intake_text(RowIntake *intake, uint32_t column, const char *text, size_t length) {
  SourceColumn *source = &intake->table->sources.items[column];
  if (length && ((unsigned char)*text <= ' ' || (unsigned char)text[length - 1] <= ' '))
    text = rewritten(intake, column, text, length);
  if (*text == '\\' && is_printed_blob(text)) {
    source->has_blobs = true;
    return !source->is_keyed || add_key(intake, column, text);
  }
  if (source->read_if_date)
    decide_by_first_value(source, &intake->table->table->columns.items[column], text);
  intake->cells[column] = (char *)text;
  return !source->is_keyed || add_key(intake, column, text);
}

static bool takes_numbers(const Column *column) {
  return !(column->keep & (KEEP_TEXT | KEEP_ORIGINAL)) && column->type <= TYPE_NUMBER;
}

static Text *start_copy(RowIntake *intake, uint32_t column) {
  intake->copies[column].count = 0;
  return &intake->copies[column];
}

void intake_integer(RowIntake *intake, uint32_t index, int64_t number) {
  static const int64_t TOO_LONG = 1000000000000000; /* see EXACT_DIGITS */
  Table *table = intake->table->table;
  Column *column = &table->columns.items[index];
  SourceColumn *source = &intake->table->sources.items[index];
  source->read_if_date = false;
  if (column->keep ? !takes_numbers(column) || number >= TOO_LONG || number <= -TOO_LONG
                   : !key_holds_integer(number)) {
    Text *text = start_copy(intake, index);
    text_printf(text, "%" PRId64, number);
    intake_text(intake, index, text->items, text->count);
    return;
  }
  if (source->is_keyed)
    VEC_PUSH(source->keys, key_of_integer(number));
  if (column->keep)
    column_add_number(column, table->rows, (double)number, true);
}

void intake_real(RowIntake *intake, uint32_t index, double number) {
  Table *table = intake->table->table;
  Column *column = &table->columns.items[index];
  SourceColumn *source = &intake->table->sources.items[index];
  source->read_if_date = false;
  if (source->is_keyed || !takes_numbers(column) || !isfinite(number)) {
    Text *text = start_copy(intake, index);
    if (isfinite(number))
      text_add_float(text, number);
    else
      text_printf(text, "%g", number);
    intake_text(intake, index, text->items, text->count);
  } else if (column->keep)
    column_add_number(column, table->rows, number, false);
}

/* A key, such as a UUID, is spelled as PostgreSQL prints it. */
void intake_blob(RowIntake *intake, uint32_t column, const unsigned char *bytes, size_t length) {
  static const char DIGITS[] = "0123456789abcdef";
  SourceColumn *source = &intake->table->sources.items[column];
  source->has_blobs = true;
  if (!source->is_keyed)
    return;
  Text *text = start_copy(intake, column);
  text_add(text, "\\x");
  for (size_t i = 0; i < length; i++)
    text_append(text, (char[]){DIGITS[bytes[i] >> 4], DIGITS[bytes[i] & 15]}, 2);
  add_key(intake, column, text->items);
}

bool intake_end_row(RowIntake *intake, size_t line) {
  Table *table = intake->table->table;
  if (table->rows == NO_ROW - 1)
    return run_bad_input(table->run, table->path, 0, "the table has too many rows");
  if (!table_add_row(table, intake->cells, line ? line : table->rows + 1))
    return false;
  VEC_EACH (column, intake->wanted) {
    SourceColumn *source = &intake->table->sources.items[*column];
    intake->cells[*column] = EMPTY;
    if (source->is_keyed && source->keys.count < table->rows)
      VEC_PUSH(source->keys, (KeyCell){0});
  }
  return !run_stopped(table->run);
}

void intake_finish(RowIntake *intake) {
  Table *table = intake->table->table;
  table->use = intake->use;
  for (size_t c = 0; c < table->columns.count; c++) {
    SourceColumn *source = &intake->table->sources.items[c];
    while (source->is_keyed && source->keys.count < table->rows)
      VEC_PUSH(source->keys, (KeyCell){0});
    VEC_FREE(intake->copies[c]);
  }
  VEC_FREE(intake->wanted);
  free(intake->copies);
  free(intake->cells);
}
