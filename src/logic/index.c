/* Both layouts are stable sorts, so a group keeps the order of the file, as Prolog does. */
#include "logic/index.h"

/* Direct addressing may spend this many entries on each row, and this many regardless. */
enum { SPAN_PER_ROW = 8, FREE_SPAN = 2048 };
/* The hash of so many rows leaves the cache, whereas examples visit close ids in turn. */
enum { MANY_ROWS = 16384, MOST_SHARING_LEAD = 16 };

static bool few_share_lead(const Index *index, const FactTable *facts) {
  uint8_t *sharing = NEW(uint8_t, index->span);
  bool few = true;
  for (size_t row = 0; few && row < facts->count; row++)
    few = ++sharing[fact_table_row(facts, row)[index->positions[index->lead]] - index->first] <=
          MOST_SHARING_LEAD;
  free(sharing);
  return few;
}

static bool choose_direct(Index *index, const IndexedFacts *source) {
  const FactTable *facts = source->table;
  if (!index->key_count || (index->key_count > 1 && facts->count < MANY_ROWS))
    return false;
  const float *selectivity = source->selectivity;
  for (size_t key = 1; key < index->key_count; key++)
    if (selectivity[index->positions[key]] < selectivity[index->positions[index->lead]])
      index->lead = (uint8_t)key;
  Term first = facts->count ? UINT32_MAX : 0, last = 0;
  for (size_t row = 0; row < facts->count; row++) {
    Term key = fact_table_row(facts, row)[index->positions[index->lead]];
    first = MIN(first, key);
    last = MAX(last, key);
  }
  index->first = first;
  index->span = last - first + 1;
  size_t free_span = source->frugal ? MIN(FREE_SPAN, 32 * facts->count) : FREE_SPAN;
  return index->span <= free_span + SPAN_PER_ROW * facts->count &&
         (index->key_count == 1 || few_share_lead(index, facts));
}

static void copy_row(Term *rows, size_t place, const Term *row, size_t arity) {
  for (size_t i = 0; i < arity; i++)
    rows[place * arity + i] = row[i];
}

/* Orders a row against the bound terms. */
static inline int compare_bound(const Index *index, const Term *row, const Term *values,
                                const uint8_t *sources) {
  for (size_t i = 0; i < index->key_count; i++)
    if (row[index->positions[i]] != values[sources[i]])
      return row[index->positions[i]] < values[sources[i]] ? -1 : 1;
  return 0;
}

Answers index_narrow(const Index *index, uint32_t offset, const Term *values,
                     const uint8_t *sources) {
  Answers answers = {.rows = index->rows};
  for (size_t at = index->starts[offset + 1]; at-- > index->starts[offset];) {
    const Term *row = index->rows + at * index->arity;
    if (!compare_bound(index, row, values, sources))
      answers = (Answers){.rows = row, .count = answers.count + 1};
  }
  return answers;
}

/* A stable insertion sort of the rows that share a lead. */
static void sort_by_keys(Index *index, Term *rows, size_t count) {
  size_t arity = index->arity;
  for (Term *next = rows; next < rows + count * arity; next += arity) {
    Term moved[MAX_ARITY], *place = next;
    copy_row(moved, 0, next, arity);
    for (; place > rows && compare_bound(index, place - arity, moved, index->positions) > 0;
         place -= arity)
      copy_row(place, 0, place - arity, arity);
    copy_row(place, 0, moved, arity);
    uint32_t equal = 1;
    for (; place > rows && !compare_bound(index, place - arity, moved, index->positions);
         place -= arity)
      equal++;
    index->largest_group = MAX(index->largest_group, equal);
  }
}

static void fill_direct(Index *index, const FactTable *facts) {
  uint32_t *starts = index->starts = NEW(uint32_t, index->span + 2);
  size_t column = index->positions[index->lead];
  for (size_t row = 0; row < facts->count; row++)
    starts[fact_table_row(facts, row)[column] - index->first]++;
  for (uint32_t key = 0, end = 0; key < index->span + 2; key++) {
    index->groups += starts[key] > 0;
    index->largest_group = MAX(index->largest_group, starts[key]);
    starts[key] = end += starts[key];
  }
  for (size_t row = facts->count; row--;) {
    const Term *cells = fact_table_row(facts, row);
    copy_row(index->rows, --starts[cells[column] - index->first], cells, facts->arity);
  }
  if (index->key_count == 1)
    return;
  index->largest_group = 0;
  for (uint32_t key = 0; key < index->span; key++)
    sort_by_keys(index, index->rows + (size_t)starts[key] * facts->arity,
                 starts[key + 1] - starts[key]);
}

static void fill_hashed(Index *index, const FactTable *facts) {
  /* Most lookups miss, and a miss is quick only in a sparse table. Small ones can afford it. */
  size_t wanted = !index->key_count ? 2 : facts->count * (facts->count < 4096 ? 4 : 3) / 2 + 2;
  unsigned bits = WORD_BITS - (unsigned)__builtin_clzll(wanted);
  index->shift = WORD_BITS - bits;
  index->mask = (uint32_t)low_bits(bits);
  index->slots = NEW(IndexSlot, BIT(bits));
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
    copy_row(index->rows, --index->slots[homes[row]].start, fact_table_row(facts, row),
             facts->arity);
  free(homes);
}

static Index *index_new(const IndexedFacts *source, Mode mode) {
  const FactTable *facts = source->table;
  Index *index = NEW(Index, 1);
  index->arity = facts->arity;
  EACH_BIT (position, mode)
    index->positions[index->key_count++] = (uint8_t)position;
  index->rows = reallocate(NULL, facts->cells.count, sizeof(Term));
  (choose_direct(index, source) ? fill_direct : fill_hashed)(index, facts);
  return index;
}

const Index *index_build(IndexedFacts *facts, Mode mode) {
  assert(mode < BIT(facts->table->arity));
  pthread_mutex_lock(&facts->lock);
  if (!facts->by_mode[mode])
    facts->by_mode[mode] = index_new(facts, mode);
  pthread_mutex_unlock(&facts->lock);
  return facts->by_mode[mode];
}

void indexed_facts_start(IndexedFacts *facts, const FactTable *table) {
  *facts = (IndexedFacts){table, allocate_zeroed(BIT(table->arity), sizeof *facts->by_mode),
                          .lock = PTHREAD_MUTEX_INITIALIZER};
}

void indexed_facts_free(IndexedFacts *facts) {
  for (Mode mode = 0; facts->table && mode < BIT(facts->table->arity); mode++) {
    Index *index = facts->by_mode[mode];
    if (!index)
      continue;
    free(index->rows);
    free(index->starts);
    free(index->slots);
    free(index);
  }
  free(facts->by_mode);
}

void indexed_facts_measure(IndexedFacts *facts, uint32_t *tally) {
  const FactTable *table = facts->table;
  for (size_t column = 0; table->count && column < table->arity; column++) {
    double agreeing = 0;
    for (size_t row = 0; row < table->count; row++)
      agreeing += 2.0 * tally[fact_table_row(table, row)[column]]++ + 1;
    for (size_t row = 0; row < table->count; row++)
      tally[fact_table_row(table, row)[column]] = 0;
    facts->selectivity[column] = (float)(agreeing / (double)table->count / (double)table->count);
  }
}

Answers indexed_facts_find(IndexedFacts *facts, const Term *args) {
  Mode mode = 0;
  for (size_t i = 0; i < facts->table->arity; i++)
    mode |= (Mode)!term_is_open(args[i]) << i;
  const Index *index = index_for(facts, mode);
  return index_find(index, args, index->positions);
}
