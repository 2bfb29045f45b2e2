/* What the inference of links shares, whatever the width of the key. */
#include "source/database/inference.h"

/* Many programs write 0 or -1 for "none". */
static bool means_no_parent(const KeyColumns *child, size_t row) {
  int64_t bits = child->columns[0][row].bits;
  return key_is_missing(child, row) || bits == key_of_integer(0).bits ||
         bits == key_of_integer(-1).bits;
}

KeyOverlap measure_overlap(const KeyColumns *child, const KeyIndex *parent, double share) {
  KeyOverlap overlap = {.least = INT64_MAX, .most = INT64_MIN};
  uint32_t batch[KEY_BATCH];
  Word *seen = bitset_new(parent->key.rows + 1);
  size_t most_misses = (size_t)((1 - share) * (double)child->rows) + 1;
  for (size_t row = 0; row < child->rows && overlap.present - overlap.matched <= most_misses;
       row++) {
    if (row % KEY_BATCH == 0)
      key_index_find(parent, child, row, batch);
    uint32_t found = batch[row % KEY_BATCH];
    KeyCell cell = child->columns[0][row];
    overlap.present += found != NO_ROW || !means_no_parent(child, row);
    if (found == NO_ROW)
      continue;
    overlap.matched++;
    overlap.own += found == row;
    overlap.distinct += !bitset_has(seen, found);
    bitset_add(seen, found);
    overlap.least = key_is_integer(cell) ? MIN(overlap.least, key_integer(cell)) : overlap.least;
    overlap.most = key_is_integer(cell) ? MAX(overlap.most, key_integer(cell)) : overlap.most;
  }
  free(seen);
  return overlap;
}

double matched_share(const KeyOverlap *overlap) {
  return overlap->present ? (double)overlap->matched / (double)overlap->present : 0;
}

bool outranks(const KeyInference *inference, uint32_t a, uint32_t b) {
  const RelationalDatabase *database = inference->database;
  size_t rows_a = database->tables.items[a].table->rows;
  size_t rows_b = database->tables.items[b].table->rows;
  if (inference->clues[a].claim != inference->clues[b].claim)
    return inference->clues[a].claim > inference->clues[b].claim;
  if (rows_a != rows_b)
    return rows_a > rows_b;
  if (has_target(database) && (a == database->target || b == database->target))
    return a == database->target;
  return a < b;
}

bool is_free(const RelationalDatabase *database, uint32_t table, uint32_t column) {
  const SourceColumn *source = &database->tables.items[table].sources.items[column];
  return !source->is_ignored && !source->is_reference && may_be_key(database, table, column);
}

void add_inferred(RelationalDatabase *database, uint32_t child, const Numbers *from,
                  uint32_t parent, const Numbers *to) {
  size_t known = database->foreign_keys.count;
  if (database_link(database, child, from, parent, to) == known)
    VEC_LAST(database->foreign_keys).origin = KEY_INFERRED;
}

bool has_link(const RelationalDatabase *database, uint32_t child, uint32_t parent) {
  VEC_EACH (link, database->foreign_keys)
    if (link->child == child && link->parent == parent)
      return true;
  return false;
}
