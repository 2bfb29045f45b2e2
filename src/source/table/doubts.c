/* Messages about cells, and the slips that a column shows without a model to compare it with. */
#include "source/table/settle.h"

#include "base/hash.h"

KHASH_MAP_INIT_STR(folded, uint32_t)

/* Among more values than this, two that look alike are no surprise. */
enum { MOST_VALUES_COMPARED = 256 };

size_t column_line(const Table *table, const Column *column, size_t slot) {
  return table->lines.items[!column->sparse ? slot : slot ? column->listed.items[slot - 1] : 0];
}

/* The start of a message, and the line where the value first stands. */
static Text describe(const Table *table, const Column *column, uint32_t code, size_t *line) {
  enum { LONGEST_SHOWN = 60 };
  size_t slot = 0;
  while (slot_code(column, slot) != code)
    slot++;
  *line = column_line(table, column, slot);
  Text text = {0};
  text_printf(&text, "'%s", column->values.items[code - 1]);
  text_shorten(&text, LONGEST_SHOWN);
  text_printf(&text, "' in the column '%s' ", column->name);
  return text;
}

void column_doubt(Table *table, Column *column, uint32_t code, const char *format, ...) {
  if (column->doubted)
    return;
  column->doubted = true;
  size_t line;
  Text message = describe(table, column, code, &line);
  TEXT_FORMAT(&message, format);
  run_warn(table->run, "%s:%zu: %s", table->path, line, message.items);
  VEC_FREE(message);
}

bool column_refuse(Table *table, const Column *column, uint32_t code, const char *format, ...) {
  size_t line;
  Text message = describe(table, column, code, &line);
  TEXT_FORMAT(&message, format);
  run_bad_input(table->run, table->path, line, "%s", message.items);
  VEC_FREE(message);
  return false;
}

static void doubt_rarer(Table *table, Column *column, uint32_t first, uint32_t second) {
  size_t *cells = column_count_words(column);
  uint32_t rarer = cells[first] < cells[second] ? first : second, commoner = first + second - rarer;
  column_doubt(table, column, rarer, "is a different value from '%s'",
               column->values.items[commoner - 1]);
  free(cells);
}

static void doubt_similar_values(Table *table, Column *column) {
  khash_t(folded) *seen = kh_init(folded);
  VEC(char *) keys = {0};
  for (uint32_t code = 1; !column->doubted && code <= column->values.count; code++) {
    int fresh;
    VEC_PUSH(keys, cell_folded(column->values.items[code - 1]));
    khint_t place = kh_put(folded, seen, VEC_LAST(keys), &fresh);
    if (fresh)
      kh_value(seen, place) = code;
    else
      doubt_rarer(table, column, kh_value(seen, place), code);
  }
  VEC_EACH (key, keys)
    free(*key);
  VEC_FREE(keys);
  kh_destroy(folded, seen);
}

/* Many words among numbers are meant, as `more` is after 1, 2 and 3. Few are slips. */
static bool check_words(Table *table, Column *column) {
  size_t *cells = column_count_words(column), words = 0;
  uint32_t first = 0;
  for (uint32_t code = (uint32_t)column->values.count; code; code--) {
    words += cells[code];
    first = cells[code] ? code : first;
  }
  free(cells);
  const char *type = type_name(column->type);
  if (first && !column->numbers.count)
    return column_refuse(table, column, first, "is not a %s, and nor is any other cell", type);
  if (first && !column->is_target && (column->type_given || words <= 1 + table->rows / 20))
    column_doubt(table, column, first, "is not a %s, so it fails every comparison", type);
  return true;
}

bool column_check_alone(Table *table, Column *column) {
  if (!column->values.count)
    return true;
  if (column->type != TYPE_TEXT && !check_words(table, column))
    return false;
  if (column->values.count > 1 && column->values.count <= MOST_VALUES_COMPARED &&
      !column->case_matters)
    doubt_similar_values(table, column);
  return true;
}
