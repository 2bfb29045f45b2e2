/* Both layouts are counting sorts, so a group keeps the order of the file, as Prolog does. */
#include "eval/index.h"

/* Direct addressing may spend this many entries on each row, and this many regardless. */
enum { SPAN_PER_ROW = 8, FREE_SPAN = 2048 };

static void *zeroed(Database *database, size_t count, size_t size) {
  return memset(arena_allocate(&database->arena, count, size), 0, count * size);
}

static bool choose_direct(Index *index, const FactTable *facts, size_t free_span) {
  if (index->key_count != 1)
    return false;
  Term first = facts->count ? UINT32_MAX : 0, last = 0;
  for (size_t row = 0; row < facts->count; row++) {
    Term key = fact_table_row(facts, row)[index->positions[0]];
    first = MIN(first, key);
    last = MAX(last, key);
  }
  index->first = first;
  index->span = last - first + 1;
  return index->span <= free_span + SPAN_PER_ROW * facts->count;
}

static void copy_row(Term *rows, size_t place, const Term *row, size_t arity) {
  for (size_t i = 0; i < arity; i++)
    rows[place * arity + i] = row[i];
}

static void fill_direct(Database *database, Index *index, const FactTable *facts, Term *rows) {
  uint32_t *starts = index->starts = zeroed(database, index->span + 2, sizeof *starts);
  size_t column = index->positions[0];
  for (size_t row = 0; row < facts->count; row++)
    starts[fact_table_row(facts, row)[column] - index->first]++;
  for (uint32_t key = 0, end = 0; key < index->span + 2; key++) {
    index->groups += starts[key] > 0;
    index->largest_group = MAX(index->largest_group, starts[key]);
    starts[key] = end += starts[key];
  }
  for (size_t row = facts->count; row--;) {
    const Term *cells = fact_table_row(facts, row);
    copy_row(rows, --starts[cells[column] - index->first], cells, facts->arity);
  }
}

static void fill_hashed(Database *database, Index *index, const FactTable *facts, Term *rows) {
  /* Most lookups miss, and a miss is quick only in a sparse table. Small ones can afford it. */
  size_t wanted = !index->key_count ? 2 : facts->count * (facts->count < 4096 ? 4 : 3) / 2 + 2;
  unsigned bits = WORD_BITS - (unsigned)__builtin_clzll(wanted);
  index->shift = WORD_BITS - bits;
  index->mask = (uint32_t)low_bits(bits);
  index->slots = zeroed(database, BIT(bits), sizeof(IndexSlot));
  uint32_t *homes = reallocate(NULL, facts->count, sizeof *homes);
  for (size_t row = 0; row < facts->count; row++) {
    const Term *cells = fact_table_row(facts, row);
    IndexSlot *slot = index_slot(index, facts->cells.items, cells, index->positions);
    *slot = (IndexSlot){index_key(index, cells, index->positions), (uint32_t)row, slot->count + 1};
    homes[row] = (uint32_t)(slot - index->slots);
  }
  for (uint32_t at = 0, end = 0; at <= index->mask; at++) {
    index->groups += index->slots[at].count > 0;
    index->largest_group = MAX(index->largest_group, index->slots[at].count);
    index->slots[at].start = end += index->slots[at].count;
  }
  for (size_t row = facts->count; row--;)
    copy_row(rows, --index->slots[homes[row]].start, fact_table_row(facts, row), facts->arity);
  free(homes);
}

static Index *index_new(Database *database, const Predicate *predicate, Mode mode) {
  const FactTable *facts = predicate->signature.facts;
  Index *index = zeroed(database, 1, sizeof *index);
  index->arity = facts->arity;
  EACH_BIT (position, mode)
    index->positions[index->key_count++] = (uint8_t)position;
  Term *rows = arena_allocate(&database->arena, facts->cells.count, sizeof *rows);
  index->rows = rows;
  /* There may be thousands of derived predicates. */
  size_t free_span = predicate->base ? MIN(FREE_SPAN, 32 * facts->count) : FREE_SPAN;
  (choose_direct(index, facts, free_span) ? fill_direct : fill_hashed)(database, index, facts,
                                                                       rows);
  return index;
}

const Index *index_build(Database *database, Predicate *predicate, Mode mode) {
  pthread_mutex_lock(&database->lock);
  if (!predicate->indexes[mode])
    predicate->indexes[mode] = index_new(database, predicate, mode);
  pthread_mutex_unlock(&database->lock);
  return predicate->indexes[mode];
}
