#include "source/table/column.h"

#include "base/hash.h"

KHASH_MAP_INIT_STR(codes, uint32_t)
KHASH_SET_INIT_INT64(distinct)

/* Sets a slot of one of a column's lists, and fills any gap before it with `blank`. */
#define SET_SLOT(list, slot, value, blank)                                                         \
  do {                                                                                             \
    if ((list).count != (slot) || (slot) == (list).capacity) {                                     \
      VEC_RESERVE(list, (slot) + 1);                                                               \
      while ((list).count < (slot))                                                                \
        (list).items[(list).count++] = (blank);                                                    \
    }                                                                                              \
    (list).count += (list).count == (slot);                                                        \
    (list).items[slot] = (value);                                                                  \
  } while (0)

size_t column_sparse_slot(const Column *column, size_t row) {
  size_t low = 0, high = column->listed.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (column->listed.items[middle] == row)
      return middle + 1;
    if (column->listed.items[middle] < row)
      low = middle + 1;
    else
      high = middle;
  }
  return 0;
}

void column_rows_of_slots(const Column *column, const Word *slots, size_t rows, Word *result) {
  memset(result, 0, bitset_words(rows) * sizeof *result);
  if (bitset_has(slots, 0))
    bitset_fill(result, rows);
  for (size_t i = 0; i < column->listed.count; i++)
    (bitset_has(slots, i + 1) ? bitset_add : bitset_remove)(result, column->listed.items[i]);
}

uint32_t column_code_of(const Column *column, const char *text) {
  const khash_t(codes) *codes = column->code_by_value;
  khint_t place = codes ? kh_get(codes, codes, text) : 0;
  return codes && place != kh_end(codes) ? kh_value(codes, place) : 0;
}

/* The text must outlive the batch. */
static uint32_t give_code(Column *column, const char *text, uint32_t code) {
  if (!column->code_by_value)
    column->code_by_value = kh_init(codes);
  khash_t(codes) *codes = column->code_by_value;
  int fresh;
  khint_t place = kh_put(codes, codes, text, &fresh);
  return kh_value(codes, place) = code;
}

static uint32_t add_value(Column *column, char *text) {
  VEC_PUSH(column->values, text);
  return give_code(column, text, (uint32_t)column->values.count);
}

/* 0 if the text is not UTF-8. A spelling that is not normal gets the code of the one that is. */
static uint32_t code_for(Column *column, const char *text, Arena *texts) {
  uint32_t code = column_code_of(column, text);
  if (code)
    return code;
  char *copy = arena_string(texts, text, strlen(text));
  if (cell_is_ascii(text))
    return add_value(column, copy);
  char *normal = cell_normalised(text);
  if (!normal)
    return 0;
  bool stays = column->keep & KEEP_BYTES || !*normal || !strcmp(normal, text);
  code = stays ? add_value(column, copy) : give_code(column, copy, code_for(column, normal, texts));
  free(normal);
  return code;
}

void column_set_number(Column *column, size_t slot, double number) {
  SET_SLOT(column->numbers, slot, number, NAN);
}

static bool add_text(Column *column, size_t slot, const char *text, Arena *texts) {
  text = column->keep & KEEP_SPELLING ? text : cell_spelling(text);
  uint32_t code = column_code_of(column, text);
  code = code ? code : code_for(column, text, texts);
  SET_SLOT(column->codes, slot, code, 0);
  return code;
}

/* Most numbers are plain. Their text need not be stored, since it can be printed again. */
bool column_add(Column *column, size_t slot, const char *text, Arena *texts) {
  if (*text > '9' || column->keep & KEEP_TEXT || column->type > TYPE_NUMBER)
    return add_text(column, slot, text, texts);
  uint8_t decimals;
  double number = plain_number(text, &decimals);
  if (isnan(number))
    return add_text(column, slot, text, texts);
  SET_SLOT(column->numbers, slot, number, NAN);
  if (decimals)
    SET_SLOT(column->decimals, slot, decimals, 0);
  return true;
}

void column_add_number(Column *column, size_t slot, double number, bool is_integer) {
  SET_SLOT(column->numbers, slot, number + 0.0, NAN);
  if (!is_integer)
    SET_SLOT(column->decimals, slot, NO_FIXED_DECIMALS, 0);
}

static uint8_t slot_decimals(const Column *column, size_t slot) {
  return slot < column->decimals.count ? column->decimals.items[slot] : 0;
}

void column_spell_numbers(Column *column, Arena *texts) {
  Text text = {0};
  for (size_t slot = 0; slot < column->numbers.count; slot++) {
    double number = column->numbers.items[slot];
    if (isnan(number))
      continue;
    text.count = 0;
    if (slot_decimals(column, slot) == NO_FIXED_DECIMALS)
      text_add_float(&text, number);
    else
      text_printf(&text, "%.*f", slot_decimals(column, slot), number);
    uint32_t code = code_for(column, text.items, texts);
    SET_SLOT(column->codes, slot, code, 0);
  }
  VEC_FREE(column->numbers);
  VEC_FREE(column->decimals);
  VEC_FREE(text);
}

uint32_t *column_same_codes(const Column *column) {
  uint32_t *codes = NEW(uint32_t, column->values.count + 1);
  for (uint32_t code = 1; code <= column->values.count; code++)
    codes[code] = code;
  return codes;
}

void column_recode(Column *column, const uint32_t *replacement) {
  char **old_values = column->values.items;
  uint32_t *new_code = NEW(uint32_t, column->values.count + 1);
  memset(&column->values, 0, sizeof column->values);
  kh_destroy(codes, column->code_by_value);
  column->code_by_value = NULL;
  VEC_EACH (code, column->codes) {
    uint32_t old = replacement[*code];
    if (old && !new_code[old])
      new_code[old] = add_value(column, old_values[old - 1]);
    *code = new_code[old];
  }
  if (!column->values.count)
    VEC_FREE(column->codes);
  free(new_code);
  free(old_values);
}

size_t *column_count_words(const Column *column) {
  size_t *cells = NEW(size_t, column->values.count + 1);
  size_t slots = column->codes.count, mixed = MIN(slots, column->numbers.count);
  const uint32_t *codes = column->codes.items;
  for (size_t slot = 0; slot < slots; slot++)
    cells[codes[slot]] += slot >= mixed || isnan(column->numbers.items[slot]);
  cells[0] = 0;
  return cells;
}

size_t column_distinct_numbers(const Column *column, size_t enough) {
  khash_t(distinct) *seen = kh_init(distinct);
  int fresh;
  for (size_t slot = 0; slot < column->numbers.count && kh_size(seen) < enough; slot++)
    if (!isnan(column->numbers.items[slot]))
      kh_put(distinct, seen, hash_bytes(&column->numbers.items[slot], sizeof(double)), &fresh);
  size_t count = kh_size(seen);
  kh_destroy(distinct, seen);
  return count;
}

static void free_cells(Column *column) {
  VEC_FREE(column->listed);
  VEC_FREE(column->numbers);
  VEC_FREE(column->decimals);
  VEC_FREE(column->codes);
  VEC_FREE(column->originals);
}

static void copy_slot(Column *to, size_t row, const Column *from, size_t slot) {
  if (!isnan(slot_number(from, slot)))
    column_set_number(to, row, slot_number(from, slot));
  if (slot_decimals(from, slot))
    SET_SLOT(to->decimals, row, slot_decimals(from, slot), 0);
  if (slot_code(from, slot))
    SET_SLOT(to->codes, row, slot_code(from, slot), 0);
  if (slot < from->originals.count)
    VEC_PUSH(to->originals, from->originals.items[slot]);
}

void column_make_dense(Column *column, size_t rows) {
  Column dense = {0};
  for (size_t row = 0, next = 0; row < rows; row++) {
    bool listed = next < column->listed.count && column->listed.items[next] == row;
    copy_slot(&dense, row, column, listed ? ++next : 0);
  }
  free_cells(column);
  column->sparse = false;
  column->numbers = dense.numbers;
  column->decimals = dense.decimals;
  column->codes = dense.codes;
  column->originals = dense.originals;
  uint32_t *same = column_same_codes(column);
  column_recode(column, same);
  free(same);
}

void column_clear(Column *column) {
  column->listed.count = column->numbers.count = column->decimals.count = 0;
  column->codes.count = column->values.count = column->originals.count = 0;
  kh_clear(codes, column->code_by_value);
}

void column_free(Column *column) {
  free_cells(column);
  free(column->name);
  free(column->shared_name);
  free(column->date_pattern);
  VEC_FREE(column->expected.values);
  VEC_FREE(column->values);
  kh_destroy(codes, column->code_by_value);
}
