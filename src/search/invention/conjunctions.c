/* Bodies, shortest first. One is dropped if an earlier one holds on the same rows and has the same
 * head variables, and a rule if an earlier one has the same extension. */
#include "search/invention/listing.h"

/* The nanoseconds to consider a conjunction, and to check a rule against the bias. */
enum { CONJUNCTION_WORK = 10, RULE_WORK = 300 };

/* Adds the test, unless that passes a limit of the bias. */
static bool conjoin(const Space *space, const Scope *scope, size_t shorter, size_t test,
                    Conjunction *longer) {
  const Move *move = &scope->tests.items[test].move;
  const Predicate *predicate = database_predicate(space->database, &move->literal);
  const Draft *draft = &scope->draft;
  const Limits *limits = &space->task->limits;
  *longer = scope->conjunctions.items[shorter];
  longer->shorter = (uint32_t)shorter;
  longer->test = (uint32_t)test;
  longer->uses |= move->uses;
  longer->fresh += move->fresh;
  longer->constants += counted_constants(predicate);
  longer->numerical += predicate->signature.numerical != NOT_NUMERICAL;
  return draft->rule.variables + longer->fresh <= draft->max_vars &&
         draft->constants + longer->constants <= limits->max_magic &&
         draft->numerical + longer->numerical <= limits->max_numeric;
}

static bool is_empty_conjunction(Conjunction conjunction) { return conjunction.test == UINT32_MAX; }

void conjunction_rows(Listing *listing, const Scope *scope, Conjunction conjunction, Word *rows) {
  size_t words = bitset_words(scope->rows);
  bitset_fill(rows, scope->rows);
  for (; !is_empty_conjunction(conjunction);
       conjunction = scope->conjunctions.items[conjunction.shorter]) {
    bitset_and(rows, rows, scope->tests.items[conjunction.test].rows, words);
    listing->work += CONJUNCTION_WORK + (long)words / 2;
  }
}

void conjunction_draft(const Space *space, const Scope *scope, Conjunction conjunction,
                       Draft *draft) {
  if (is_empty_conjunction(conjunction)) {
    *draft = scope->draft;
    return;
  }
  Draft shorter;
  conjunction_draft(space, scope, scope->conjunctions.items[conjunction.shorter], &shorter);
  draft_extend(space, &shorter, &scope->tests.items[conjunction.test].move, draft);
}

void scope_project(Listing *listing, const Scope *scope, const Word *rows, Word *calls) {
  size_t words = bitset_words(scope->rows), call_words = bitset_words(scope->call_set->count);
  listing->work += CONJUNCTION_WORK + (long)words;
  if (!scope->parent) {
    memcpy(calls, rows, words * sizeof *rows);
    return;
  }
  memset(calls, 0, call_words * sizeof *calls);
  for (size_t row = bitset_next(rows, words, 0); row != SIZE_MAX; listing->work += 4) {
    size_t call = scope->owners[row];
    bitset_add(calls, call);
    row = bitset_next(rows, words, scope->starts[call + 1]);
  }
}

/* Whether a set that is not empty comes for the first time under this key. */
static bool is_new_set(Listing *listing, uint64_t key, const Word *set, size_t words) {
  listing->work += (long)words;
  return bitset_next(set, words, 0) != SIZE_MAX &&
         listing_is_new(listing, hash_step(hash_bytes(set, words * sizeof *set), key), 0);
}

static void keep_conjunction(Listing *listing, Scope *scope, Conjunction conjunction,
                             const Word *rows) {
  VarSet supplied = conjunction.uses & draft_missing(listing->space, &scope->draft);
  if (!is_new_set(listing, (uint64_t)(scope->number + 1) << 32 | supplied, rows,
                  bitset_words(scope->rows)))
    return;
  VEC_PUSH(scope->conjunctions, conjunction);
  listing->bytes += 2 * sizeof conjunction;
}

/* Calls `keep` for each way to add a later test to the conjunction. Only a test that is a
 * conjunction by itself is worth adding to another. */
static void extend(Listing *listing, Scope *scope, size_t shorter,
                   void (*keep)(Listing *, Scope *, Conjunction, const Word *rows)) {
  size_t words = bitset_words(scope->rows), count = shorter ? scope->ends[1] : scope->tests.count;
  Conjunction start = scope->conjunctions.items[shorter], longer;
  conjunction_rows(listing, scope, start, listing->more_rows);
  for (size_t i = shorter != 0; i < count; i++) {
    size_t test = shorter ? scope->conjunctions.items[i].test : i;
    listing->work++;
    if ((shorter && test <= start.test) || !conjoin(listing->space, scope, shorter, test, &longer))
      continue;
    bitset_and(listing->rows, listing->more_rows, scope->tests.items[test].rows, words);
    listing->work += CONJUNCTION_WORK + (long)words / 2;
    keep(listing, scope, longer, listing->rows);
  }
}

bool scope_list_conjunctions(Listing *listing, Scope *scope, size_t length) {
  if (!scope_open(listing, scope))
    return false;
  if (!scope->lengths) {
    bitset_fill(listing->rows, scope->rows);
    keep_conjunction(listing, scope, (Conjunction){.test = UINT32_MAX}, listing->rows);
    scope->ends[scope->lengths++] = scope->conjunctions.count;
  }
  while (scope->lengths <= length) {
    while (scope->grown < scope->ends[scope->lengths - 1]) {
      extend(listing, scope, scope->grown++, keep_conjunction);
      if (listing_must_pause(listing))
        return false;
    }
    scope->ends[scope->lengths++] = scope->conjunctions.count;
  }
  return true;
}

/* A rule that the bias forbids must not stand for an extension. */
static bool bias_may_allow(Listing *listing, const Scope *scope, Conjunction conjunction) {
  const Space *space = listing->space;
  if (!space->task->constraints && !space->task->metarules.count &&
      !(scope->draft.used & ~scope->draft.attached))
    return true;
  Draft draft;
  conjunction_draft(space, scope, conjunction, &draft);
  listing->work += RULE_WORK;
  return draft_complete(space, &draft) && !space_forbids(space, &listing->scratch, &draft);
}

static void keep_rule(Listing *listing, Scope *scope, Conjunction conjunction, const Word *rows) {
  if (!scope_is_used(listing, scope, conjunction.uses) ||
      !bias_may_allow(listing, scope, conjunction))
    return;
  CallSet *call_set = scope->call_set;
  size_t words = bitset_words(call_set->count);
  scope_project(listing, scope, rows, listing->calls);
  if (!is_new_set(listing, call_set->number, listing->calls, words))
    return;
  VEC_PUSH(call_set->rules,
           (ListedTest){scope, conjunction,
                        arena_copy(&listing->arena, listing->calls, words, sizeof(Word))});
  listing->bytes += 2 * sizeof(ListedTest);
}

static bool list_in_scope(Listing *listing, Scope *scope, size_t tests) {
  if (!scope_list_conjunctions(listing, scope, tests - 1))
    return false;
  size_t *cursor = &scope->call_set->conjunction_cursor;
  *cursor = MAX(*cursor, first_of_length(scope->ends, tests - 1));
  while (*cursor < scope->ends[tests - 1]) {
    extend(listing, scope, (*cursor)++, keep_rule);
    if (listing_must_pause(listing))
      return false;
  }
  *cursor = 0;
  return true;
}

bool call_set_list_rules(Listing *listing, CallSet *call_set, size_t length) {
  assert(length <= LONGEST_LISTED);
  while (call_set->lengths <= length) {
    if (!call_set_list_scopes(listing, call_set, call_set->lengths - 1))
      return false;
    for (; call_set->scope_cursor < call_set->scopes.count; call_set->scope_cursor++) {
      Scope *scope = call_set->scopes.items[call_set->scope_cursor];
      size_t bound = scope->draft.rule.length;
      if (bound >= call_set->lengths)
        break;
      if (!list_in_scope(listing, scope, call_set->lengths - bound))
        return false;
    }
    call_set->scope_cursor = 0;
    call_set->ends[call_set->lengths++] = call_set->rules.count;
  }
  return true;
}
