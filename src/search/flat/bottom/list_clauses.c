/* Listing the maximal bottom clauses.
 *
 * Literals are grouped by their body variables. Each group has an array, indexed by the values of
 * those, of the literals that hold. A binding's clause is the union of one entry from each. */
#include "eval/coverage.h"
#include "runtime/threads.h"
#include "search/flat/bottom/bottom.h"

/* Nanoseconds to look a literal up, to note one of its facts, and for a word of a clause. */
enum { LOOKUP_WORK = 15, FACT_WORK = 4, WORD_WORK = 3 };
enum { GROUPS = 1 << MOST_BODY_VARIABLES };

typedef struct {
  size_t strides[MOST_BODY_VARIABLES]; /* in words; 0 for a variable of another group */
  Word *entries;                       /* NULL for a group without literals */
} LiteralGroup;

/* A hash set whose slots hold the clauses themselves. An empty clause is an empty slot. */
typedef struct {
  Word *slots;
  unsigned bits;
  Words listed;
} DistinctClauses;

typedef struct {
  const Bottom *bottom;
  BottomTable *table;
  size_t arity, width;
  long work;
  size_t room;               /* in words */
  const atomic_bool *failed; /* on any table */
  Step *steps;               /* by literal */
  LiteralGroup groups[GROUPS];
  size_t values[MOST_BODY_VARIABLES];
  Word *clauses[MOST_BODY_VARIABLES]; /* for each value of a variable, the literals up to it */
  DistinctClauses distinct;
  ClauseSet own; /* of one positive */
  Numbers order;
} ClauseListing;

static inline Word *find_slot(const DistinctClauses *distinct, const Word *clause, size_t width,
                              bool *taken) {
  uint64_t hash = 0;
  for (size_t w = 0; w < width; w++)
    hash = hash_step(hash, clause[w] ^ clause[w] >> 29);
  for (size_t at = hash >> (WORD_BITS - distinct->bits);;
       at = (at + 1) & low_bits(distinct->bits)) {
    Word *slot = distinct->slots + at * width, any = 0, differs = 0;
    for (size_t w = 0; w < width; w++)
      any |= slot[w], differs |= slot[w] ^ clause[w];
    *taken = !differs;
    if (!differs || !any)
      return slot;
  }
}

static void rehash(DistinctClauses *distinct, size_t width, unsigned bits) {
  free(distinct->slots);
  distinct->slots = NEW(Word, width << bits);
  distinct->bits = bits;
  bool taken;
  for (size_t i = 0; i < distinct->listed.count; i += width)
    memcpy(find_slot(distinct, &distinct->listed.items[i], width, &taken),
           &distinct->listed.items[i], width * sizeof(Word));
}

static inline void note_clause(DistinctClauses *distinct, const Word *clause, size_t width) {
  bool taken;
  Word *slot = find_slot(distinct, clause, width, &taken);
  if (taken)
    return;
  memcpy(slot, clause, width * sizeof *slot);
  VEC_APPEND(distinct->listed, clause, width);
  if (3 * distinct->listed.count > width << distinct->bits)
    rehash(distinct, width, distinct->bits + 1);
}

static void forget_clauses(ClauseListing *listing) {
  enum { FIRST_BITS = 8 };
  listing->distinct.listed.count = 0;
  rehash(&listing->distinct, listing->width, FIRST_BITS);
}

static LiteralGroup *group_of(ClauseListing *listing, size_t literal) {
  return &listing->groups[listing->table->uses.items[literal] >> listing->arity];
}

static bool open_group(ClauseListing *listing, LiteralGroup *group) {
  size_t size = listing->width;
  for (size_t v = listing->table->variables; v--;)
    if ((group - listing->groups) >> v & 1) {
      group->strides[v] = size;
      size *= listing->table->domains[v]->values;
    }
  if (size > listing->room)
    return false;
  group->entries = NEW(Word, size);
  return true;
}

/* Sets or clears the literal in its group's entries, for these values of the head's variables. */
static void mark_literal(ClauseListing *listing, size_t literal, Term *values, bool holds) {
  const Step *step = &listing->steps[literal];
  const LiteralGroup *group = group_of(listing, literal);
  Answers answers = index_find(step->index, values, step->sources);
  listing->work += LOOKUP_WORK + FACT_WORK * (long)answers.count;
  Word bit = BIT(literal % WORD_BITS);
  for (size_t row = 0; row < answers.count; row++) {
    if (!step_bind(step, answers.rows + row * step->literal.arity, values))
      continue;
    Word *word = group->entries + literal / WORD_BITS;
    EACH_BIT (v, step->binds >> listing->arity)
      word += group->strides[v] *
              (listing->table->domains[v]->numbers[values[listing->arity + v]] - 1U);
    *word = holds ? *word | bit : *word & ~bit;
  }
}

static void mark_example(ClauseListing *listing, const Example *example, bool holds) {
  Term values[MAX_VARS];
  bind_example(example, listing->arity, values);
  for (size_t literal = 0; literal < listing->table->literals.count; literal++)
    if (listing->steps[literal].reads)
      mark_literal(listing, literal, values, holds);
}

static inline void note_clauses(ClauseListing *listing, const Word *clauses, size_t count,
                                size_t width) {
  for (size_t i = 0; i < count; i++)
    note_clause(&listing->distinct, clauses + i * width, width);
}

/* `before` has the literals over the earlier variables. Those of one type take ascending values. */
VECTOR_KERNEL static void bind_from(ClauseListing *listing, size_t variable, const Word *before) {
  const BottomTable *table = listing->table;
  const Domain *domain = table->domains[variable];
  size_t width = listing->width,
         first =
             variable && domain == table->domains[variable - 1] ? listing->values[variable - 1] : 0,
         count = domain->values - first;
  Word *restrict clauses = listing->clauses[variable];
  for (size_t w = 0; w < width; w++)
    for (size_t i = 0; i < count; i++)
      clauses[i * width + w] = before[w];
  for (size_t number = BIT(variable); number < BIT(variable + 1); number++) {
    const LiteralGroup *group = &listing->groups[number];
    if (!group->entries)
      continue;
    const Word *restrict entries = group->entries + first * width;
    for (size_t v = 0; v < variable; v++)
      entries += group->strides[v] * listing->values[v];
    for (size_t i = 0; i < count * width; i++)
      clauses[i] |= entries[i];
  }
  listing->work += WORD_WORK * (long)(count * (width + 1));
  if (variable + 1 < table->variables)
    for (size_t i = 0; i < count; i++) {
      listing->values[variable] = first + i;
      bind_from(listing, variable + 1, clauses + i * width);
    }
  else if (width == 2)
    note_clauses(listing, clauses, count, 2);
  else if (width == 3)
    note_clauses(listing, clauses, count, 3);
  else
    note_clauses(listing, clauses, count, width);
}

static bool has_room(const ClauseListing *listing) {
  const BottomTable *table = listing->table;
  size_t words =
      listing->distinct.listed.count * table->renamings.count + table->positives.clauses.count;
  return words <= listing->room && !*listing->failed &&
         !run_stopped(listing->bottom->space->task->run);
}

static void note_example(ClauseListing *listing, const Example *example) {
  mark_example(listing, example, true);
  if (listing->table->variables)
    bind_from(listing, 0, listing->groups[0].entries);
  else
    note_clause(&listing->distinct, listing->groups[0].entries, listing->width);
  mark_example(listing, example, false);
}

/* Adds the noted clauses and their renamings, but none that the set or `excluded` contains. Both
 * hold the renamings of their members, and a clause is in no shorter one. */
static void keep_maximal(ClauseListing *listing, ClauseSet *set, const ClauseSet *excluded) {
  const Words *listed = &listing->distinct.listed;
  size_t width = listing->width;
  order_by_length(listed->items, listed->count / width, width, &listing->order);
  for (size_t n = 0; n < listing->order.count && has_room(listing); n++) {
    const Word *clause = listed->items + listing->order.items[n] * width;
    if (clause_set_contains(set, 0, clause, &listing->work) ||
        (excluded && clause_set_contains(excluded, 0, clause, &listing->work)))
      continue;
    size_t first = set->count;
    VEC_EACH (renaming, listing->table->renamings) {
      Word image[LITERAL_WORDS] = {0};
      EACH_LITERAL (literal, clause, width)
        bitset_add(image, (*renaming)[literal]);
      size_t same = first;
      while (same < set->count && memcmp(clause_at(set, same), image, width * sizeof *image) != 0)
        same++;
      if (same == set->count)
        clause_set_add(set, image);
    }
  }
}

static bool list_negatives(ClauseListing *listing) {
  ClauseSet *negatives = &listing->table->negatives;
  forget_clauses(listing);
  VEC_EACH (example, *listing->bottom->negatives)
    if (has_room(listing))
      note_example(listing, example);
  keep_maximal(listing, negatives, NULL);
  if (!negatives->count)
    clause_set_add(negatives, (Word[LITERAL_WORDS]){0});
  return has_room(listing);
}

static bool list_positives(ClauseListing *listing) {
  BottomTable *table = listing->table;
  for (uint32_t i = 0; i < listing->bottom->positives->count; i++) {
    forget_clauses(listing);
    note_example(listing, &listing->bottom->positives->items[i]);
    clause_set_clear(&listing->own, table->literals.count);
    keep_maximal(listing, &listing->own, &table->negatives);
    for (size_t n = 0; n < listing->own.count; n++) {
      clause_set_add(&table->positives, clause_at(&listing->own, n));
      VEC_PUSH(table->owners, i);
    }
    if (!has_room(listing))
      return false;
  }
  return true;
}

/* Also marks the literals without head variables, which hold alike for every example. */
static bool start_listing(ClauseListing *listing) {
  BottomTable *table = listing->table;
  listing->steps = NEW(Step, table->literals.count);
  for (size_t v = 0; v < table->variables; v++)
    listing->clauses[v] = NEW(Word, table->domains[v]->values * listing->width);
  open_group(listing, listing->groups);
  for (size_t literal = 0; literal < table->literals.count; literal++) {
    Step *step = &listing->steps[literal];
    step_compile(listing->bottom->space->database, &table->literals.items[literal],
                 (VarSet)low_bits(listing->arity), step);
    if (!group_of(listing, literal)->entries && !open_group(listing, group_of(listing, literal)))
      return false;
    if (!step->reads)
      mark_literal(listing, literal, (Term[MAX_VARS]){0}, true);
  }
  return true;
}

static void free_listing(ClauseListing *listing) {
  free(listing->steps);
  for (size_t i = 0; i < GROUPS; i++)
    free(listing->groups[i].entries);
  for (size_t v = 0; v < MOST_BODY_VARIABLES; v++)
    free(listing->clauses[v]);
  free(listing->distinct.slots);
  VEC_FREE(listing->distinct.listed);
  clause_set_free(&listing->own);
  VEC_FREE(listing->order);
}

typedef struct {
  Bottom *bottom;
  atomic_long work;
  atomic_bool failed;
} ClauseListings;

static void list_table(void *data, size_t index, size_t worker) {
  (void)worker;
  ClauseListings *listings = data;
  const Bottom *bottom = listings->bottom;
  BottomTable *table = &bottom->tables.items[index];
  clause_set_clear(&table->negatives, table->literals.count);
  clause_set_clear(&table->positives, table->literals.count);
  if (!table->literals.count || listings->failed)
    return;
  size_t bytes = (size_t)bottom->space->task->run->tuning.bottom_megabytes << 20;
  ClauseListing listing = {bottom,
                           table,
                           bottom->empty.rule.variables,
                           table->negatives.width,
                           .room = bytes / sizeof(Word),
                           &listings->failed};
  if (!start_listing(&listing) || !list_negatives(&listing) || !list_positives(&listing))
    listings->failed = true;
  listings->work += listing.work;
  free_listing(&listing);
}

bool bottom_list_clauses(Bottom *bottom, long *work) {
  ClauseListings listings = {.bottom = bottom};
  parallel_for(bottom->space->task->run, bottom->tables.count, list_table, &listings);
  /* How far the others had got when one failed depends on the threads. */
  *work += listings.failed ? 0 : listings.work;
  VEC_EACH (table, bottom->tables)
    RUN_COUNT(bottom->space->task->run, bottom_clauses,
              listings.failed ? 0 : table->negatives.count + table->positives.count);
  return !listings.failed;
}
