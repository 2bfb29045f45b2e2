/* The bindings of one part, listed when first needed for each group of examples, and what they say
 * about many literals at once. It belongs to one thread. */
#ifndef LAKATOS_SEARCH_NOISY_BINDINGS_H
#define LAKATOS_SEARCH_NOISY_BINDINGS_H

#include "eval/solve.h"
#include "search/noisy/sample.h"

typedef struct {
  uint32_t load; /* the rows are stale unless this is the current one */
  uint32_t start, count;
  bool partial; /* there may be more */
} Span;

typedef struct {
  Sample *sample;
  Solver solver;
  long steps;
  size_t subject, arity, length, width, most_rows;
  VarSet mentioned; /* of the head's variables */
  const Word *scope;
  const Grouping *grouping;
  Plan plan;
  uint32_t load;
  Span *spans; /* by key */
  Numbers rows;
  VEC(struct Table) tables;
  Arena arena; /* for the tables */
} Bindings;

/* What the rows say of one more literal. The sets are of keys of `grouping`. */
typedef struct {
  const Grouping *grouping;
  const Word *holds, *partial; /* for some row; and where not every row was listed */
  bool always;
} Verdict;

typedef enum {
  NO_VERDICT,
  UPPER_BOUND, /* the literal may fail where it `holds` */
  EXACT
} VerdictKind;

Bindings bindings_new(Sample *sample);
void bindings_free(Bindings *bindings);
/* The part is the first `length` literals of the rule, and covers no more than `scope`. */
void bindings_load(Bindings *bindings, size_t subject, const Rule *rule, size_t length,
                   const Word *scope);
const Span *bindings_list(Bindings *bindings, size_t example);
/* `spare` is a set that the verdict may use. */
VerdictKind bindings_judge(Bindings *bindings, const Literal *literal, Word *spare,
                           Verdict *verdict);
/* As solve_each(), and counts the steps. */
Truth bindings_solve(Bindings *bindings, const Plan *plan, Term *values, Visitor visit, void *data);

static inline const Span *bindings_of(Bindings *bindings, size_t example) {
  const Span *span = &bindings->spans[bindings->grouping->key_of[example]];
  return span->load == bindings->load ? span : bindings_list(bindings, example);
}

#endif
