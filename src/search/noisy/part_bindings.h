/* The bindings of one part, listed when first needed for each group of examples. They belong to one
 * thread. */
#ifndef LAKATOS_SEARCH_NOISY_PART_BINDINGS_H
#define LAKATOS_SEARCH_NOISY_PART_BINDINGS_H

#include "eval/solve.h"
#include "search/noisy/sample.h"

/* The rows of one group of examples. A row holds a value for each variable of the part. */
typedef struct {
  uint32_t load; /* the rows are stale unless this is the current one */
  uint32_t start, count;
  bool partial; /* there may be more */
} GroupRows;

typedef struct PartBindings {
  Sample *sample;
  Solver *solver;
  long *steps; /* the count that its work is added to */
  size_t head, arity, length;
  size_t width, most_rows; /* the variables of a row, and the rows of a span */
  VarSet mentioned;        /* of the head's variables */
  const Word *scope;
  const Grouping *grouping;
  Rule rule;
  struct PartBindings *prefix;                      /* if not NULL, those of its first literals */
  Plan rest, plan;                                  /* of the literals after those, and of all */
  enum { UNPLANNED, PLANNED, UNRUNNABLE } planning; /* of `plan` */
  uint32_t load;
  GroupRows *spans; /* by key */
  Numbers rows;
} PartBindings;

PartBindings *part_bindings_new(Sample *sample, Solver *solver, long *steps);
/* Accepts NULL. */
void part_bindings_free(PartBindings *bindings);
/* The part is the first `length` literals of the rule, and covers no more than `scope`. The rows of
 * a `prefix`, which must stay loaded, are extended where that saves solving the part afresh. */
void part_bindings_load(PartBindings *bindings, size_t head, const Rule *rule, size_t length,
                        const Word *scope, PartBindings *prefix);
const GroupRows *part_bindings_list(PartBindings *bindings, size_t example);
/* Shows the visitor the example's bindings: those listed, or if `exhaustive`, any number. Returns
 * whether it saw them all. */
bool part_bindings_visit(PartBindings *bindings, size_t example, bool exhaustive, Visitor visit,
                         void *data);
/* Whether two of its variables are known to be equal in every binding of a positive. */
bool part_bindings_agree(PartBindings *bindings, size_t first, size_t second);
/* As solve_each(), and counts the steps. */
Truth part_bindings_solve(PartBindings *bindings, const Plan *plan, Term *values, Visitor visit,
                          void *data);

static inline const GroupRows *part_bindings_of(PartBindings *bindings, size_t example) {
  const GroupRows *span = &bindings->spans[bindings->grouping->key_of[example]];
  return span->load == bindings->load ? span : part_bindings_list(bindings, example);
}

/* Of the head's variables, a row holds only those that the part mentions. */
static inline const Term *part_bindings_rows(const PartBindings *bindings, const GroupRows *span) {
  return bindings->rows.items + span->start;
}

#endif
