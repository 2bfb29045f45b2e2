#include "source/database/key_cells.h"

#include "base/hash.h"
#include "source/table/cell.h"

#include <inttypes.h>

/* A hash table takes 16 bytes for a row, and a range takes 4 for each number in it. */
enum { NUMBERS_FOR_A_ROW = 4 };

KeyCell key_of_text(const char *text, Arena *texts) {
  enum { MOST_DIGITS = 18 };
  if (!*text)
    return (KeyCell){0};
  const char *first = text + (*text == '-');
  size_t digits = leading_digits(first);
  const char *rest = first + digits;
  if (*rest == '.' && rest[1] == '0')
    rest += 1 + strspn(rest + 1, "0");
  if (*rest || !digits || digits > MOST_DIGITS || (*first == '0' && digits > 1))
    return (KeyCell){.text = arena_string(texts, text, strlen(text))};
  int64_t number = 0;
  for (size_t i = 0; i < digits; i++)
    number = 10 * number + (first[i] - '0');
  return key_of_integer(first == text ? number : -number);
}

void key_write(Text *text, KeyCell cell) {
  if (key_is_integer(cell))
    text_printf(text, "%" PRId64, key_integer(cell));
  else if (cell.bits)
    text_add(text, cell.text);
}

bool key_is_missing(const KeyColumns *key, size_t row) {
  for (size_t c = 0; c < key->width; c++) {
    KeyCell cell = key->columns[c][row];
    if (!cell.bits || (!key_is_integer(cell) && cell_marks_missing(cell.text)))
      return true;
  }
  return false;
}

/* False if a cell is empty. */
static bool hash_key(const KeyColumns *key, size_t row, uint32_t *hash) {
  uint64_t mixed = 0;
  for (size_t c = 0; c < key->width; c++) {
    KeyCell cell = key->columns[c][row];
    if (!cell.bits)
      return false;
    mixed = hash_step(mixed, key_is_integer(cell) ? hash_bytes(&cell, sizeof cell)
                                                  : hash_bytes(cell.text, strlen(cell.text)));
  }
  *hash = (uint32_t)(mixed >> 32);
  return true;
}

static bool same_key(const KeyColumns *key, size_t row, const KeyColumns *other, size_t other_row) {
  for (size_t c = 0; c < key->width; c++) {
    KeyCell a = key->columns[c][row], b = other->columns[c][other_row];
    if (a.bits != b.bits && (key_is_integer(a) || key_is_integer(b) || strcmp(a.text, b.text) != 0))
      return false;
  }
  return true;
}

static size_t first_place(const KeyIndex *index, uint32_t hash) {
  return (size_t)((double)hash * 0x1p-32 * (double)index->size);
}

/* The first slot from this place on that is empty or has this hash. */
static size_t place_with_hash(const KeyIndex *index, size_t place, uint32_t hash) {
  for (;; place++) {
    place = place < index->size ? place : 0;
    if (!index->slots[place] || index->slots[place] >> 32 == hash)
      return place;
  }
}

/* The slot that holds this key, or the empty one where it belongs. */
static uint64_t *slot_for(const KeyIndex *index, const KeyColumns *key, size_t row, uint32_t hash) {
  for (size_t place = first_place(index, hash);; place++) {
    place = place_with_hash(index, place, hash);
    uint64_t *slot = &index->slots[place];
    if (!*slot || same_key(&index->key, (uint32_t)*slot - 1, key, row))
      return slot;
  }
}

/* In a large table each step of a look-up waits for memory. So rows take each step together, and
 * ask ahead for what the next one reads. */
typedef struct {
  size_t count;
  uint32_t rows[KEY_BATCH], hashes[KEY_BATCH];
} KeyBatch;

/* Of the next rows, those whose keys have no empty cell. */
static KeyBatch hash_batch(const KeyIndex *index, const KeyColumns *key, size_t start) {
  KeyBatch batch = {0};
  size_t end = MIN(start + KEY_BATCH, key->rows);
  for (size_t row = start; row < end; row++)
    key_prefetch(key->columns[0][row]);
  for (size_t row = start; row < end; row++)
    if (hash_key(key, row, &batch.hashes[batch.count])) {
      __builtin_prefetch(&index->slots[first_place(index, batch.hashes[batch.count])]);
      batch.rows[batch.count++] = (uint32_t)row;
    }
  return batch;
}

static void fill_slots(KeyIndex *index) {
  const KeyColumns *key = &index->key;
  index->size = 2 * key->rows + 1;
  index->slots = NEW(uint64_t, index->size);
  prefer_large_pages(index->slots, index->size * sizeof *index->slots);
  for (size_t start = 0; start < key->rows && index->repeated == NO_ROW; start += KEY_BATCH) {
    KeyBatch batch = hash_batch(index, key, start);
    for (size_t i = 0; i < batch.count && index->repeated == NO_ROW; i++) {
      uint64_t *slot = slot_for(index, key, batch.rows[i], batch.hashes[i]);
      if (!*slot)
        *slot = (uint64_t)batch.hashes[i] << 32 | (batch.rows[i] + 1);
      else if (key_is_missing(key, batch.rows[i]))
        index->repeats_mark = true;
      else
        index->repeated = batch.rows[i];
    }
  }
}

/* Sets the index's range, if the key is one column of numbers with few gaps. */
static bool find_dense_range(KeyIndex *index) {
  const KeyColumns *key = &index->key;
  int64_t least = INT64_MAX, most = INT64_MIN;
  for (size_t row = 0; key->width == 1 && row < key->rows; row++) {
    KeyCell cell = key->columns[0][row];
    if (!key_is_integer(cell))
      return false;
    least = MIN(least, key_integer(cell));
    most = MAX(most, key_integer(cell));
  }
  if (most < least || (size_t)(most - least) > NUMBERS_FOR_A_ROW * key->rows)
    return false;
  index->least = least;
  index->size = (size_t)(most - least) + 1;
  return true;
}

static void fill_range(KeyIndex *index) {
  uint32_t *rows = index->rows_from_least = NEW(uint32_t, index->size);
  for (uint32_t row = 0; row < index->key.rows && index->repeated == NO_ROW; row++) {
    uint32_t *place = &rows[key_integer(index->key.columns[0][row]) - index->least];
    index->repeated = *place ? row : NO_ROW;
    *place = row + 1;
  }
}

KeyIndex key_index_new(const KeyColumns *key) {
  KeyIndex index = {.key = *key, .repeated = NO_ROW};
  if (find_dense_range(&index))
    fill_range(&index);
  else
    fill_slots(&index);
  return index;
}

static void prefetch_matches(const KeyIndex *index, const KeyBatch *batch) {
  const KeyCell *cells[KEY_BATCH];
  size_t count = 0;
  for (const uint32_t *hash = batch->hashes; hash < batch->hashes + batch->count; hash++) {
    uint32_t stored =
        (uint32_t)index->slots[place_with_hash(index, first_place(index, *hash), *hash)];
    if (stored)
      __builtin_prefetch(cells[count++] = &index->key.columns[0][stored - 1]);
  }
  for (size_t i = 0; i < count; i++)
    key_prefetch(*cells[i]);
}

static uint32_t find_in_range(const KeyIndex *index, KeyCell cell) {
  size_t place = (size_t)(key_integer(cell) - index->least);
  return key_is_integer(cell) && place < index->size ? index->rows_from_least[place] - 1 : NO_ROW;
}

/* Rows are stored plus 1, so an empty place gives NO_ROW. */
void key_index_find(const KeyIndex *index, const KeyColumns *other, size_t start, uint32_t *found) {
  for (size_t row = start; row < MIN(start + KEY_BATCH, other->rows); row++)
    found[row - start] = index->slots ? NO_ROW : find_in_range(index, other->columns[0][row]);
  if (!index->slots)
    return;
  KeyBatch batch = hash_batch(index, other, start);
  prefetch_matches(index, &batch);
  for (size_t i = 0; i < batch.count; i++)
    found[batch.rows[i] - start] =
        (uint32_t)*slot_for(index, other, batch.rows[i], batch.hashes[i]) - 1;
}

void key_index_free(KeyIndex *index) {
  free(index->slots);
  free(index->rows_from_least);
}
