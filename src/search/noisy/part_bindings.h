/* The bindings of one part, listed when first needed for each group of examples, and what they say
 * about many literals at once. It belongs to one thread. */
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

typedef struct {
  Sample *sample;
  Solver solver;
  long steps;
  size_t head, arity, length;
  size_t width, most_rows; /* the variables of a row, and the rows of a span */
  VarSet mentioned;        /* of the head's variables */
  const Word *scope;
  const Grouping *grouping;
  Plan plan;
  uint32_t load;
  GroupRows *spans; /* by key */
  Numbers rows;
  VEC(struct VariableTable) tables;
  Arena arena; /* for the tables */
} PartBindings;

/* What the rows say of one more literal. The sets are of keys of `grouping`. */
typedef struct {
  const Grouping *grouping;
  const Word *holds, *partial; /* for some row; and where not every row was listed */
  bool always;
} LiteralCoverage;

typedef enum {
  NOT_INDEXED,
  UPPER_BOUND, /* the literal may fail where it `holds` */
  EXACT
} LookupResult;

PartBindings part_bindings_new(Sample *sample);
void part_bindings_free(PartBindings *bindings);
/* The part is the first `length` literals of the rule, and covers no more than `scope`. */
void part_bindings_load(PartBindings *bindings, size_t head, const Rule *rule, size_t length,
                        const Word *scope);
const GroupRows *part_bindings_list(PartBindings *bindings, size_t example);
/* What the inverted index says of one more literal. `coverage` may point to `spare`. */
LookupResult part_bindings_look_up(PartBindings *bindings, const Literal *literal, Word *spare,
                                   LiteralCoverage *coverage);
/* Shows the visitor the example's bindings: those listed, or if `exhaustive`, any number. Returns
 * whether it saw them all. */
bool part_bindings_visit(PartBindings *bindings, size_t example, bool exhaustive, Visitor visit,
                         void *data);
/* As solve_each(), and counts the steps. */
Truth part_bindings_solve(PartBindings *bindings, const Plan *plan, Term *values, Visitor visit,
                          void *data);

static inline const GroupRows *part_bindings_of(PartBindings *bindings, size_t example) {
  const GroupRows *span = &bindings->spans[bindings->grouping->key_of[example]];
  return span->load == bindings->load ? span : part_bindings_list(bindings, example);
}

#endif
