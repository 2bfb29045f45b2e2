/* The calls that a body makes of an invented predicate.
 *
 * Tuples and bitsets are told apart by their hashes alone. A collision could only lose a candidate,
 * since every program is run before it is offered. */
#include "search/invention/listing.h"

#include "eval/procedure.h"

KHASH_MAP_INIT_INT64(numbers_by_hash, uint32_t)
typedef khash_t(numbers_by_hash) NumbersByHash;

/* The nanoseconds to look up a hash, and to make a call set. */
enum { LOOKUP_WORK = 25, CALL_SET_WORK = 2000 };

Listing listing_new(const Space *space) {
  const Task *task = space->task;
  Listing listing = {space, .by_content = kh_init(numbers_by_hash),
                     .seen = kh_init(numbers_by_hash)};
  listing.rows = bitset_new(listing_most_rows(&listing));
  listing.more_rows = bitset_new(listing_most_rows(&listing));
  listing.calls = bitset_new(listing_most_rows(&listing));
  for (uint32_t id = 0; id < space->roles.count; id++) {
    const Predicate *predicate = space->database->predicates.items[id];
    if (space->roles.items[id].in_body && is_invention(task, predicate))
      listing.invented[predicate->head_number - task->targets.count][predicate->signature.arity]
                      [is_negated(predicate)] = id;
  }
  return listing;
}

void listing_free(Listing *listing) {
  VEC_EACH (each, listing->call_sets) {
    scope_free(*(*each)->scopes.items);
    VEC_FREE((*each)->scopes);
    VEC_FREE((*each)->rules);
    kh_destroy(numbers_by_hash, (*each)->places);
  }
  VEC_FREE(listing->call_sets);
  kh_destroy(numbers_by_hash, listing->by_content);
  kh_destroy(numbers_by_hash, listing->seen);
  arena_free(&listing->arena);
  space_scratch_free(&listing->scratch);
  free(listing->rows);
  free(listing->more_rows);
  free(listing->calls);
  *listing = (Listing){0};
}

static size_t table_bytes(const NumbersByHash *table) {
  return kh_n_buckets(table) * (sizeof(uint64_t) + sizeof(uint32_t));
}

size_t listing_bytes(const Listing *listing) {
  return listing->bytes + listing->arena.total + table_bytes(listing->seen);
}

/* The key's number. A new key gets `fresh`. */
static uint32_t *number_of(NumbersByHash *table, uint64_t key, uint32_t fresh) {
  int absent;
  khint_t slot = kh_put(numbers_by_hash, table, key, &absent);
  if (absent)
    kh_value(table, slot) = fresh;
  return &kh_value(table, slot);
}

bool listing_is_new(Listing *listing, uint64_t key, uint32_t size) {
  listing->work += 3L * LOOKUP_WORK;
  uint32_t *least = number_of(listing->seen, key, UINT32_MAX);
  bool is_new = size < *least;
  *least = MIN(*least, size);
  return is_new;
}

/* Distinct calls, in order of appearance. */
typedef struct {
  size_t arity, count;
  Numbers args;
  NumbersByHash *places;
  uint64_t sum; /* of their hashes, so the same in any order */
} CallCollector;

static CallCollector collector_new(size_t arity) {
  return (CallCollector){arity, .places = kh_init(numbers_by_hash)};
}

static void collector_free(CallCollector *collector) {
  VEC_FREE(collector->args);
  kh_destroy(numbers_by_hash, collector->places);
}

static uint32_t collect(Listing *listing, CallCollector *collector, const Term *args) {
  uint64_t hash = hash_bytes(args, collector->arity * sizeof *args);
  uint32_t place = *number_of(collector->places, hash, (uint32_t)collector->count);
  listing->work += LOOKUP_WORK;
  if (place == collector->count) {
    VEC_APPEND(collector->args, args, collector->arity);
    collector->count++;
    collector->sum += hash;
  }
  return place;
}

/* Takes the collector's memory. */
static CallSet *add_call_set(Listing *listing, size_t head, const Term *types,
                             CallCollector *collector) {
  Arena *arena = &listing->arena;
  CallSet *call_set = arena_allocate(arena, 1, sizeof *call_set);
  *call_set =
      (CallSet){(uint32_t)head,
                (uint32_t)listing->call_sets.count,
                collector->count,
                collector->arity,
                arena_copy(arena, collector->args.items, collector->args.count, sizeof(Term)),
                collector->places,
                .lengths = 1};
  VEC_FREE(collector->args);
  VEC_PUSH(listing->call_sets, call_set);
  VEC_PUSH(call_set->scopes, scope_of_head(listing, call_set, types));
  listing->bytes += table_bytes(call_set->places);
  listing->work += CALL_SET_WORK;
  return call_set;
}

CallSet *call_set_new(Listing *listing, size_t head, const Term *types, const Term *args,
                      size_t count) {
  CallCollector collector =
      collector_new(listing->space->database->predicates.items[head]->signature.arity);
  for (size_t i = 0; i < count; i++)
    collect(listing, &collector, args + i * collector.arity);
  assert(collector.count == count);
  return add_call_set(listing, head, types, &collector);
}

/* Takes the collector's memory. An earlier call set with the same key serves instead. */
static CallSet *intern_calls(Listing *listing, uint64_t key, const Term *types,
                             CallCollector *collector) {
  key = hash_step(key, hash_bytes(types, collector->arity * sizeof *types));
  uint32_t number = *number_of(listing->by_content, key, (uint32_t)listing->call_sets.count);
  if (number == listing->call_sets.count)
    return add_call_set(listing, listing->invented[0][collector->arity][0], types, collector);
  collector_free(collector);
  return listing->call_sets.items[number];
}

static Term *call_args(const CallPattern *pattern, size_t call, const Term *values, Term *args) {
  for (size_t i = 0; i < pattern->arity; i++)
    args[i] = values[pattern->args[call][i]];
  return args;
}

static void place_calls(Listing *listing, const Scope *scope, CallPattern *pattern) {
  uint32_t *calls = arena_allocate(&listing->arena, scope->rows * pattern->count, sizeof *calls);
  pattern->calls = calls;
  Term args[WIDEST_LISTED];
  for (size_t row = 0; row < scope->rows; row++)
    for (size_t call = 0; call < pattern->count; call++) {
      call_args(pattern, call, scope->values + row * scope->draft.rule.variables, args);
      *calls++ =
          *number_of(pattern->callee->places, hash_bytes(args, pattern->arity * sizeof *args), 0);
    }
  listing->work += LOOKUP_WORK * (long)(scope->rows * pattern->count);
}

bool pattern_resolve(Listing *listing, const Scope *scope, CallPattern *pattern) {
  if (pattern->is_known)
    return pattern->callee;
  pattern->is_known = true;
  CallCollector collector = collector_new(pattern->arity);
  Term args[WIDEST_LISTED];
  for (size_t row = 0; row < scope->rows; row++)
    for (size_t call = 0; call < pattern->count; call++)
      collect(listing, &collector,
              call_args(pattern, call, scope->values + row * scope->draft.rule.variables, args));
  if (collector.count > listing_most_rows(listing)) {
    collector_free(&collector);
    return false;
  }
  pattern->callee = intern_calls(listing, collector.sum,
                                 call_args(pattern, 0, scope->draft.types, args), &collector);
  place_calls(listing, scope, pattern);
  return true;
}

typedef struct {
  Listing *listing;
  const CallPattern *pattern;
  CallCollector collector;
  size_t rows;
} Closure;

/* A call on a term that the task lacks may be the first of an endless chain. */
static bool collect_recursive_call(void *data, const Term *values) {
  Closure *closure = data;
  Term args[WIDEST_LISTED];
  call_args(closure->pattern, 0, values, args);
  for (size_t i = 0; i < closure->pattern->arity; i++)
    if (args[i] >= closure->listing->space->database->own_terms || term_is_open(args[i]))
      return true;
  collect(closure->listing, &closure->collector, args);
  return ++closure->rows > listing_most_rows(closure->listing) ||
         closure->collector.count > listing_most_rows(closure->listing);
}

static CallSet *close_calls(Listing *listing, const Scope *scope, const CallPattern *pattern) {
  CallSet *own = scope->call_set;
  Closure closure = {listing, pattern, .collector = collector_new(own->arity)};
  CallCollector *collector = &closure.collector;
  for (size_t i = 0; i < own->count; i++)
    collect(listing, collector, own->args + i * own->arity);
  Solver solver = solver_new(listing->space->database);
  Plan plan;
  plan_as_written(solver.database, &scope->draft.rule, &plan);
  Truth ended = NO;
  for (size_t i = 0; ended == NO && i < collector->count; i++) {
    Term values[MAX_VARS];
    memcpy(values, collector->args.items + i * own->arity, own->arity * sizeof *values);
    ended = solve_each(&solver, &plan, values, collect_recursive_call, &closure);
  }
  listing->work += solver.work;
  solver_free(&solver);
  if (ended == NO && collector->count > own->count)
    return intern_calls(listing, hash_step(own->number + 1, collector->sum), scope->draft.types,
                        collector);
  collector_free(collector);
  return ended == NO ? own : NULL;
}

/* Sets the callee's scope that has the same literals as this one, or NULL. */
static bool find_scope(Listing *listing, CallSet *callee, const Scope *scope, Scope **found) {
  *found = *callee->scopes.items;
  if (scope->parent) {
    Scope *parent;
    if (!find_scope(listing, callee, scope->parent, &parent))
      return false;
    *found = NULL;
    for (size_t i = 0; parent && i < parent->children.count; i++)
      if (literal_equal(&parent->children.items[i]->binder.literal, &scope->binder.literal))
        *found = parent->children.items[i];
  }
  return !*found || scope_open(listing, *found);
}

bool pattern_close(Listing *listing, const Scope *scope, CallPattern *pattern) {
  if (!pattern->is_known)
    pattern->callee = close_calls(listing, scope, pattern);
  pattern->is_known = true;
  if (!pattern->callee || pattern->closed)
    return true;
  if (!find_scope(listing, pattern->callee, scope, &pattern->closed))
    return (pattern->closed = NULL);
  if (pattern->closed)
    place_calls(listing, pattern->closed, pattern);
  else
    pattern->callee = NULL;
  return true;
}

typedef struct {
  const Scope *scope;
  const Term *types; /* of the arguments, or NULL while the first call is chosen */
  CallPatterns *patterns;
} PatternLister;

static void choose_argument(PatternLister lister, CallPattern pattern, size_t call,
                            size_t position);

/* The order of the callee's arguments is free, so the first call has its variables in order. The
 * later ones come in order too, and each differs from the first. */
static void finish_call(PatternLister lister, CallPattern pattern, size_t call) {
  const uint8_t *args = pattern.args[call];
  if (call && (!memcmp(args, *pattern.args, pattern.arity) ||
               (call > 1 && memcmp(args, pattern.args[call - 1], pattern.arity) <= 0)))
    return;
  Term types[WIDEST_LISTED];
  lister.types = call_args(&pattern, 0, lister.scope->draft.types, types);
  if (call + 1 < pattern.count)
    choose_argument(lister, pattern, call + 1, 0);
  else
    VEC_PUSH(*lister.patterns, pattern);
}

static void choose_argument(PatternLister lister, CallPattern pattern, size_t call,
                            size_t position) {
  if (position == pattern.arity) {
    finish_call(lister, pattern, call);
    return;
  }
  const Draft *draft = &lister.scope->draft;
  VarSet choices = draft->safe, uses = pattern.uses;
  for (size_t i = 0; i < position; i++)
    choices &= lister.types ? ~BIT(pattern.args[call][i]) : ~low_bits(pattern.args[call][i] + 1U);
  EACH_BIT (variable, choices)
    if (!lister.types || draft->types[variable] == lister.types[position]) {
      pattern.args[call][position] = (uint8_t)variable;
      pattern.uses = uses | 1U << variable;
      choose_argument(lister, pattern, call, position + 1);
    }
}

CallPatterns *scope_patterns(Listing *listing, Scope *scope, size_t count) {
  CallPatterns *patterns = &scope->patterns[count];
  if (patterns->capacity)
    return patterns;
  VEC_RESERVE(*patterns, 1);
  if (!count)
    choose_argument((PatternLister){scope, scope->draft.types, patterns},
                    (CallPattern){1, .arity = (uint8_t)scope->call_set->arity}, 0, 0);
  for (uint8_t arity = 1; count && arity <= WIDEST_LISTED; arity++)
    if (listing->invented[0][arity][0])
      choose_argument((PatternLister){scope, .patterns = patterns},
                      (CallPattern){(uint8_t)count, .arity = arity}, 0, 0);
  listing->work += LOOKUP_WORK * (long)patterns->count;
  listing->bytes += patterns->capacity * sizeof *patterns->items;
  return patterns;
}
