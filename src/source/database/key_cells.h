/* The cells of keys, which are matched between tables and have no type.
 *
 * A whole number is the same key however it is stored, as 5, '5' or 5.0. Any other cell is its
 * text, so 007 is not 7. */
#ifndef LAKATOS_SOURCE_DATABASE_KEY_CELLS_H
#define LAKATOS_SOURCE_DATABASE_KEY_CELLS_H

#include "base/text.h"

#define NO_ROW UINT32_MAX
enum { MOST_KEY_COLUMNS = 32 }; /* as in PostgreSQL */

/* All zeroes if the cell is missing. A text is aligned, so the lowest bit marks a number. */
typedef union {
  int64_t bits;
  const char *text;
} KeyCell;
typedef VEC(KeyCell) KeyCells;

/* Numbers of up to 18 digits leave room for that bit. */
static inline bool key_holds_integer(int64_t number) {
  return number > -1000000000000000000 && number < 1000000000000000000;
}
static inline KeyCell key_of_integer(int64_t number) { return (KeyCell){2 * number + 1}; }
static inline bool key_is_integer(KeyCell cell) { return cell.bits & 1; }
static inline int64_t key_integer(KeyCell cell) { return cell.bits >> 1; }
static inline void key_prefetch(KeyCell cell) {
  if (!key_is_integer(cell))
    __builtin_prefetch(cell.text);
}
/* Any text is copied into the arena. */
KeyCell key_of_text(const char *text, Arena *texts);
void key_write(Text *text, KeyCell cell);

/* The cells of a key's columns, by row. */
typedef struct {
  const KeyCell *columns[MOST_KEY_COLUMNS];
  size_t width, rows;
} KeyColumns;

/* Whether some cell of the row's key is empty, or a mark such as NULL. Such a mark still finds a
 * parent that has it, since NA is also a country. */
bool key_is_missing(const KeyColumns *key, size_t row);

enum { KEY_BATCH = 64 };

/* Finds a row by its key. */
typedef struct {
  KeyColumns key;
  uint32_t repeated; /* a row whose key an earlier row has, or NO_ROW; then the index is partial */
  bool repeats_mark; /* several rows have a key such as NULL, which does not count as that */
  uint64_t *slots;   /* the high half of a key's hash, then its row plus 1 */
  size_t size;
  uint32_t *rows_from_least; /* replaces the slots where the key is a dense range of numbers */
  int64_t least;
} KeyIndex;

KeyIndex key_index_new(const KeyColumns *key);
/* For up to KEY_BATCH rows of another table, from `start`: the row that has its key, or NO_ROW. */
void key_index_find(const KeyIndex *index, const KeyColumns *other, size_t start, uint32_t *found);
void key_index_free(KeyIndex *index);

#endif
