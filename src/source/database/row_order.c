/* Puts a table's rows in an order that depends only on their cells, so that no result depends on
 * the order in which a source gives them.
 *
 * A row is read as a string of 64-bit digits, column after column. Rows are sorted by their first
 * digit, and those that tie by the next. */
#include "source/database/loading.h"

#include "base/numbers.h"

#include <endian.h>

typedef struct {
  uint64_t digit;
  uint32_t row;
} __attribute__((packed)) RowDigit;

/* A column's first digit is its number. The later ones are the bytes of its text, 8 at a time. */
typedef struct {
  size_t column, depth;
} DigitPlace;

typedef struct {
  const DatabaseTable *table;
  Numbers columns; /* in the order in which they count */
  RowDigit *spare;
} RowSort;

static const uint64_t SIGN = (uint64_t)1 << 63;

static uint64_t number_digit(const DatabaseTable *table, uint32_t column, size_t row) {
  const SourceColumn *source = &table->sources.items[column];
  if (source->is_keyed) {
    KeyCell cell = source->keys.items[row];
    return key_is_integer(cell) ? (uint64_t)cell.bits ^ SIGN : cell.bits ? UINT64_MAX : 0;
  }
  double number = column_number(column_at(table, column), row);
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return isnan(number) ? UINT64_MAX : bits & SIGN ? ~bits : bits | SIGN;
}

static const char *cell_text(const DatabaseTable *table, uint32_t column, size_t row) {
  const SourceColumn *source = &table->sources.items[column];
  if (!source->is_keyed)
    return column_text(column_at(table, column), row);
  return key_is_integer(source->keys.items[row]) ? NULL : source->keys.items[row].text;
}

/* The text reaches to this depth, or its rows would have moved on to the next column. */
static uint64_t digit_at(const RowSort *sort, DigitPlace place, size_t row) {
  uint32_t column = sort->columns.items[place.column];
  if (!place.depth)
    return number_digit(sort->table, column, row);
  const char *text = cell_text(sort->table, column, row);
  text = text ? text + sizeof(uint64_t) * (place.depth - 1) : "";
  uint64_t bytes = 0;
  memcpy(&bytes, text, strnlen(text, sizeof bytes));
  return be64toh(bytes);
}

/* The texts of keys lie all over memory, so they are asked for ahead. */
static void read_digits(const RowSort *sort, RowDigit *rows, size_t count, DigitPlace place) {
  const KeyCell *keys = sort->table->sources.items[sort->columns.items[place.column]].keys.items;
  for (size_t start = 0; start < count; start += KEY_BATCH) {
    size_t end = MIN(start + KEY_BATCH, count);
    for (size_t i = start; keys && place.depth && i < end; i++)
      key_prefetch(keys[rows[i].row]);
    for (size_t i = start; i < end; i++)
      rows[i].digit = digit_at(sort, place, rows[i].row);
  }
}

static DigitPlace place_after(DigitPlace place, uint64_t digit) {
  bool goes_on = place.depth ? digit & UINT8_MAX : digit == UINT64_MAX;
  return goes_on ? (DigitPlace){place.column, place.depth + 1} : (DigitPlace){place.column + 1, 0};
}

static void insertion_sort(RowDigit *rows, size_t count) {
  for (size_t i = 1; i < count; i++) {
    RowDigit moved = rows[i];
    size_t place = i;
    for (; place && rows[place - 1].digit > moved.digit; place--)
      rows[place] = rows[place - 1];
    rows[place] = moved;
  }
}

/* A radix sort, which starts each time from the highest bit in which the digits differ. */
static void sort_digits(RowDigit *rows, size_t count, RowDigit *spare) {
  enum { FEW = 48, BITS = 8, BUCKETS = 1 << BITS };
  uint64_t differing = 0;
  bool is_sorted = true;
  for (size_t i = 1; i < count; i++) {
    differing |= rows[i].digit ^ rows[0].digit;
    is_sorted &= rows[i - 1].digit <= rows[i].digit;
  }
  if (is_sorted)
    return;
  if (count <= FEW) {
    insertion_sort(rows, count);
    return;
  }
  int shift = MAX(WORD_BITS - __builtin_clzll(differing), BITS) - BITS;
  uint32_t ends[BUCKETS + 1] = {0};
  for (size_t i = 0; i < count; i++)
    ends[(rows[i].digit >> shift) % BUCKETS + 1]++;
  for (size_t b = 1; b < BUCKETS; b++)
    ends[b] += ends[b - 1];
  for (size_t i = 0; i < count; i++)
    spare[ends[(rows[i].digit >> shift) % BUCKETS]++] = rows[i];
  memcpy(rows, spare, count * sizeof *rows);
  for (size_t b = 0, start = 0; b < BUCKETS; start = ends[b++])
    sort_digits(rows + start, ends[b] - start, spare);
}

static size_t count_ties(const RowDigit *rows, size_t count) {
  size_t ties = 1;
  while (ties < count && rows[ties].digit == rows[0].digit)
    ties++;
  return ties;
}

/* A run of more than half the rows is left to the loop, which bounds the depth of the recursion. */
static void sort_from(const RowSort *sort, RowDigit *rows, size_t count, DigitPlace place) {
  while (count > 1 && place.column < sort->columns.count) {
    read_digits(sort, rows, count, place);
    sort_digits(rows, count, sort->spare);
    RowDigit *most = rows;
    size_t most_count = 0;
    for (size_t start = 0, ties; start < count; start += ties) {
      ties = count_ties(rows + start, count - start);
      if (2 * ties > count) {
        most = rows + start;
        most_count = ties;
      } else if (ties > 1)
        sort_from(sort, rows + start, ties, place_after(place, rows[start].digit));
    }
    rows = most;
    count = most_count;
    place = place_after(place, most->digit);
  }
}

/* A list stops at its last value, so it is first filled up with `blank`. */
#define REORDER(list, rows, total, blank)                                                          \
  do {                                                                                             \
    if (!(list).count)                                                                             \
      break;                                                                                       \
    __typeof__((list).items) moved = reallocate(NULL, total, sizeof *moved);                       \
    for (size_t i = 0; i < (total); i++)                                                           \
      moved[i] = (rows)[i].row < (list).count ? (list).items[(rows)[i].row] : (blank);             \
    free((list).items);                                                                            \
    (list).items = moved;                                                                          \
    (list).count = (list).capacity = (total);                                                      \
  } while (0)

static void reorder_column(Column *column, const RowDigit *rows, size_t count) {
  REORDER(column->numbers, rows, count, NAN);
  REORDER(column->codes, rows, count, 0);
  REORDER(column->originals, rows, count, NULL);
  uint32_t *same = column_same_codes(column);
  column_recode(column, same);
  free(same);
}

static void reorder_table(DatabaseTable *table, const RowDigit *rows, size_t count) {
  REORDER(table->table->lines, rows, count, 0);
  VEC_EACH (source, table->sources)
    REORDER(source->keys, rows, count, (KeyCell){0});
  VEC_EACH (column, table->table->columns)
    reorder_column(column, rows, count);
}

void sort_rows(DatabaseTable *table) {
  size_t count = table->table->rows, unmoved = 0;
  if (count < 2)
    return;
  RowSort sort = {table, .spare = NEW(RowDigit, count)};
  VEC_APPEND(sort.columns, table->key.items, table->key.count);
  for (uint32_t c = 0; c < table->sources.count; c++)
    if (!numbers_have(&table->key, c))
      VEC_PUSH(sort.columns, c);
  RowDigit *rows = NEW(RowDigit, count);
  for (uint32_t row = 0; row < count; row++)
    rows[row].row = row;
  sort_from(&sort, rows, count, (DigitPlace){0});
  free(sort.spare);
  VEC_FREE(sort.columns);
  while (unmoved < count && rows[unmoved].row == unmoved)
    unmoved++;
  if (unmoved < count)
    reorder_table(table, rows, count);
  free(rows);
}
