/* Ground facts, indexed on demand for each mode: the rows are grouped by the bound arguments. */
#ifndef LAKATOS_LOGIC_INDEX_H
#define LAKATOS_LOGIC_INDEX_H

#include "base/hash.h"
#include "logic/facts.h"
#include "logic/rule.h"

/* The answers to one call. Those of facts have none of the flags. */
typedef struct {
  const Term *rows; /* each holds every argument */
  uint32_t count;
  bool open;       /* some row holds a variable */
  bool threw;      /* after these rows */
  bool unfinished; /* there may be more: it ran out of steps, or threw with an argument unbound */
} Answers;

static inline bool answers_have_row(Answers answers, const Term *wanted, size_t arity) {
  for (size_t row = 0; row < answers.count; row++)
    if (!memcmp(answers.rows + row * arity, wanted, arity * sizeof *wanted))
      return true;
  return false;
}

typedef struct {
  uint64_t key; /* the bound terms themselves if they are two or fewer; otherwise their hash */
  uint32_t start, count;
} IndexSlot;

typedef struct {
  Term *rows;
  uint32_t arity, key_count, groups, largest_group;
  uint8_t positions[MAX_ARITY];
  /* Where the terms of one bound argument, the lead, have close ids, `starts` is addressed by id.
   * If others are bound too, few rows share a lead, and they are sorted by the others. */
  uint8_t lead; /* its place in `positions` */
  Term first;
  uint32_t span;
  uint32_t *starts;
  IndexSlot *slots; /* otherwise, a hash table */
  uint32_t shift, mask;
} Index;

/* Any thread may read it. Only building an index takes the lock. */
typedef struct {
  const FactTable *table;
  _Atomic(Index *) *by_mode;
  float selectivity[MAX_ARITY]; /* the chance that two rows agree in a column; 0 if unmeasured */
  bool frugal;                  /* one of thousands, so its indexes must be small */
  pthread_mutex_t lock;
} IndexedFacts;

/* The table must outlive it. */
void indexed_facts_start(IndexedFacts *facts, const FactTable *table);
/* All zeroes may be freed too. */
void indexed_facts_free(IndexedFacts *facts);
/* Sets the selectivities. `tally` has a zero for each term, before and after. */
void indexed_facts_measure(IndexedFacts *facts, uint32_t *tally);
/* The rows that agree with the ground arguments. The caller must match the others. */
Answers indexed_facts_find(IndexedFacts *facts, const Term *args);

const Index *index_build(IndexedFacts *facts, Mode mode);

static inline const Index *index_for(IndexedFacts *facts, Mode mode) {
  const Index *index = atomic_load_explicit(&facts->by_mode[mode], memory_order_acquire);
  return index ? index : index_build(facts, mode);
}

/* The bound terms are values[sources[0]], values[sources[1]] and so on. */
static inline uint64_t index_key(const Index *index, const Term *values, const uint8_t *sources) {
  uint64_t key = index->key_count ? values[sources[0]] : 0;
  if (index->key_count == 2)
    return key << 32 | values[sources[1]];
  for (size_t i = 1; i < index->key_count; i++)
    key = hash_step(key, values[sources[i]]);
  return key;
}

/* The slot of the key, or the empty one where it would go. A slot's `start` is a row of `rows`. */
static inline IndexSlot *index_slot(const Index *index, const Term *rows, const Term *values,
                                    const uint8_t *sources) {
  uint64_t key = index_key(index, values, sources);
  for (uint32_t at = (uint32_t)(hash_step(0, key) >> index->shift);; at = (at + 1) & index->mask) {
    IndexSlot *slot = &index->slots[at];
    if (!slot->count)
      return slot;
    bool same = slot->key == key;
    for (size_t i = 0; same && index->key_count > 2 && i < index->key_count; i++)
      same = rows[(size_t)slot->start * index->arity + index->positions[i]] == values[sources[i]];
    if (same)
      return slot;
  }
}

/* Of the rows that share the lead, those that agree on the other bound arguments. */
Answers index_narrow(const Index *index, uint32_t offset, const Term *values,
                     const uint8_t *sources);

static inline uint32_t index_offset(const Index *index, const Term *values,
                                    const uint8_t *sources) {
  return MIN(values[sources[index->lead]] - index->first, index->span);
}

static inline bool index_has(const Index *index, const Term *values, const uint8_t *sources) {
  if (!index->starts)
    return index_slot(index, index->rows, values, sources)->count;
  uint32_t offset = index_offset(index, values, sources);
  if (index->key_count > 1)
    return index_narrow(index, offset, values, sources).count;
  return index->starts[offset + 1] != index->starts[offset];
}

static inline Answers index_find(const Index *index, const Term *values, const uint8_t *sources) {
  uint32_t start, count;
  if (index->starts) {
    uint32_t offset = index_offset(index, values, sources);
    if (index->key_count > 1)
      return index_narrow(index, offset, values, sources);
    start = index->starts[offset];
    count = index->starts[offset + 1] - start;
  } else {
    const IndexSlot *slot = index_slot(index, index->rows, values, sources);
    start = slot->start;
    count = slot->count;
  }
  return (Answers){.rows = index->rows + (size_t)start * index->arity, .count = count};
}

#endif
