/* A lower bound on the size of the programs that contain a partial one, and the breaking of
 * symmetries between invented predicates. */
#ifndef LAKATOS_SEARCH_RECURSIVE_SIZE_BOUND_H
#define LAKATOS_SEARCH_RECURSIVE_SIZE_BOUND_H

#include "eval/procedure.h"
#include "space/definition.h"

/* The first is for a rule with a body. */
enum { SMALLEST_RULE = 2, NOT_ALLOWED = 10000 };

typedef struct {
  const Space *space;
  bool must_invent; /* another search has the programs without invention */
  /* No rule is smaller: one without calls, and a target's with calls. */
  unsigned smallest_base, smallest_caller;
  Word skipped;              /* the targets that this search leaves alone */
  Word need_rules;           /* those that a wanted program has a rule for */
  bool needs_its_inventions; /* see needless_inventions.h */
} ProgramSpace;

typedef struct {
  unsigned size;
  unsigned least;  /* the size of any wanted program that contains this one; or NOT_ALLOWED */
  unsigned apart;  /* the same, without the literals that these rules gain */
  bool lacks_call; /* one of those must call an invention */
  bool negates;    /* some call is negated */
  Word undefined;  /* the invented predicates that are called and have no rule */
  Word heads;      /* the targets, and the invented predicates in use */
} ProgramSummary;

/* The same for all the variants of an invented predicate. */
static inline size_t head_number(const Database *database, const Literal *literal) {
  return database_predicate(database, literal)->head_number;
}

/* Adding a literal or a rule never lowers `least`. */
ProgramSummary summary_of(const ProgramSpace *programs, const Rule *const *rules, size_t count);
/* A bound on `least` that depends only on the literals' predicates. */
unsigned least_by_predicates(const ProgramSpace *programs, const Rule *const *rules, size_t count);
/* The same if the rule in this place gains a literal of the predicate. */
unsigned least_with_literal(const ProgramSpace *programs, const Rule *const *rules, size_t count,
                            size_t place, size_t predicate);
/* Whether a rule that takes the program from one summary to the other brings in invented predicates
 * in the one way, of those that differ by renaming, that the search keeps. */
bool summary_is_canonical(const ProgramSpace *programs, ProgramSummary before, ProgramSummary after,
                          const Rule *rule);

#endif
