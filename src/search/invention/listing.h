/* Small rules, listed bottom-up, one for each extension.
 *
 * A call set holds the ground calls that a sample of the examples can make of one predicate. A
 * scope adds the literals that bind further variables, and has a row for each binding. Every other
 * literal is then a test, a bitset over those rows, and a body is a scope with a conjunction of its
 * tests. A rule's extension is the set of calls that keep a row.
 *
 * Everything is listed when it is first needed, and is shared by all the programs that make the
 * same calls. A function that returns whether a list is whole stops when the work runs out, always
 * after some progress, and goes on from there when it is called again. */
#ifndef LAKATOS_SEARCH_INVENTION_LISTING_H
#define LAKATOS_SEARCH_INVENTION_LISTING_H

#include "space/definition.h"

/* A listed rule has at most so many literals of the background, and so many calls. */
enum { LONGEST_LISTED = 6, MOST_CALLS = 3, WIDEST_LISTED = 4 };

typedef struct CallSet CallSet;
typedef struct Scope Scope;

/* Its fresh variables, if any, occur nowhere else in the rule. */
typedef struct {
  Move move;
  const Word *rows;
} ScopeTest;

/* The first of a scope is the empty one. Each other adds a test to an earlier one. */
typedef struct {
  uint32_t shorter, test;
  VarSet uses;
  uint8_t fresh, constants, numerical;
} Conjunction;

/* The arguments of one or more calls of a predicate, in a body. */
typedef struct {
  uint8_t count, arity;
  uint8_t args[MOST_CALLS][WIDEST_LISTED];
  VarSet uses;
  CallSet *callee;       /* NULL until it is needed, and then if it is too large */
  const uint32_t *calls; /* what each row asks of the callee, `count` for a row */
  Scope *closed;         /* of a recursive call: the same scope in the callee */
  bool is_known;
} CallPattern;
typedef VEC(CallPattern) CallPatterns;

struct Scope {
  CallSet *call_set;
  const Scope *parent;
  Move binder; /* what it adds to its parent */
  Draft draft;
  VEC(VarSet) unread; /* what each literal binds, where no later one reads any of it */

  size_t rows;
  const Term *values;     /* by row, then by variable */
  const uint32_t *starts; /* of each call's rows; NULL until the scope is opened */
  const uint32_t *owners; /* each row's call */

  Moves moves;   /* one without a `cover` binds no variable here, as an earlier scope has it so */
  size_t tested; /* how many of the moves */
  VEC(ScopeTest) tests;
  VEC(Scope *) children;
  VEC(Conjunction) conjunctions;
  size_t ends[LONGEST_LISTED + 1], lengths, grown; /* by length; how many are whole; a cursor */
  CallPatterns patterns[MOST_CALLS + 1];           /* by count; the first are recursive calls */
  uint32_t number;
};

typedef struct {
  const Scope *scope;
  Conjunction conjunction;
  const Word *extension;
} ListedTest;

struct CallSet {
  uint32_t head, number;
  size_t count, arity;
  const Term *args;
  struct kh_numbers_by_hash_s *places;

  VEC(Scope *) scopes; /* those with the fewest literals first */
  size_t expanded;     /* how many of them have their children there */
  VEC(ListedTest) rules;
  size_t ends[LONGEST_LISTED + 1], lengths; /* as for conjunctions */
  size_t scope_cursor, conjunction_cursor;
};

typedef struct {
  const Space *space;
  /* By its number and arity: an invented predicate, and its negation; or 0. */
  uint32_t invented[MOST_INVENTED][WIDEST_LISTED + 1][2];
  VEC(CallSet *) call_sets; /* the first is the sample */
  struct kh_numbers_by_hash_s *by_content, *seen;
  uint32_t scopes;
  long work, limit; /* `limit` counts the background's work too */
  size_t bytes;     /* outside the arena */
  Arena arena;
  SpaceScratch scratch;
  Word *rows, *more_rows, *calls; /* working memory */
} Listing;

/* call_sets.c */

Listing listing_new(const Space *space);
void listing_free(Listing *listing);
size_t listing_bytes(const Listing *listing);
/* Whether this is the first time that the key comes with so small a size. */
bool listing_is_new(Listing *listing, uint64_t key, uint32_t size);
/* The calls keep their order, and must differ. */
CallSet *call_set_new(Listing *listing, size_t head, const Term *types, const Term *args,
                      size_t count);
/* The ways to make so many calls of an invented predicate, or with 0, one recursive call. */
CallPatterns *scope_patterns(Listing *listing, Scope *scope, size_t count);
/* Sets the callee of a pattern of an open scope. False if there is none. */
bool pattern_resolve(Listing *listing, const Scope *scope, CallPattern *pattern);
/* The same for a recursive call. The callee has the scope's own calls first, and all that they lead
 * to; `calls` is for the rows of `closed`. Returns whether it is done, with a callee or without. */
bool pattern_close(Listing *listing, const Scope *scope, CallPattern *pattern);

static inline bool listing_must_pause(const Listing *listing) {
  return listing->work + database_work(listing->space->database) >= listing->limit;
}

static inline size_t listing_most_rows(const Listing *listing) {
  return (size_t)listing->space->task->run->tuning.scope_rows;
}

/* scopes.c */

Scope *scope_of_head(Listing *listing, CallSet *call_set, const Term *types);
/* Frees its children too. */
void scope_free(Scope *scope);
/* Finds its rows, its tests and its children. */
bool scope_open(Listing *listing, Scope *scope);
/* Lists the scopes that have up to this many literals. */
bool call_set_list_scopes(Listing *listing, CallSet *call_set, size_t length);
/* Whether a body that also uses these variables has every head variable that it must, and reads
 * each literal of the scope. A literal that is not read is a test in a smaller scope. */
bool scope_is_used(const Listing *listing, const Scope *scope, VarSet uses);

/* conjunctions.c */

/* Lists the conjunctions of up to this many tests, one for each set of rows. */
bool scope_list_conjunctions(Listing *listing, Scope *scope, size_t length);
void conjunction_rows(Listing *listing, const Scope *scope, Conjunction conjunction, Word *rows);
/* The calls that have one of these rows. */
void scope_project(Listing *listing, const Scope *scope, const Word *rows, Word *calls);
/* The scope's draft, with the tests added. */
void conjunction_draft(const Space *space, const Scope *scope, Conjunction conjunction,
                       Draft *draft);
/* Lists the rules with bodies of up to this length, one for each extension. */
bool call_set_list_rules(Listing *listing, CallSet *call_set, size_t length);

/* Where the entries of this length start, in a list with these `ends`. */
static inline size_t first_of_length(const size_t *ends, size_t length) {
  return length ? ends[length - 1] : 0;
}

#endif
