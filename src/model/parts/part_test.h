/* What a test of a task's examples means: a part holds, one of its variables takes at least so
 * many values, or the example matches a head with constants. It is evaluated here just as
 * SWI-Prolog runs its goals. */
#ifndef LAKATOS_MODEL_PARTS_PART_TEST_H
#define LAKATOS_MODEL_PARTS_PART_TEST_H

#include "space/space.h"

typedef struct {
  Rule rule;        /* in the order to print */
  uint32_t least;   /* 1 if nothing is counted */
  uint32_t counted; /* the variable */
} PartTest;

/* Runs one rule at a time on examples. */
typedef struct {
  Solver solver;
  Plan plan;
  Rule rule;
  uint32_t counts[MAX_VARS]; /* of the values of each variable outside the head */
  VEC(struct ValueMark) marks;
  uint32_t visit;
  size_t rows_left;
} PartRunner;

PartRunner part_runner_new(Database *database);
void part_runner_free(PartRunner *runner);
void part_runner_load(PartRunner *runner, const Rule *rule);
Truth part_runner_prove(PartRunner *runner, const Term *args);
/* Sets `counts`. False if a call throws, a value is not ground, or the bindings are too many. */
bool part_runner_count(PartRunner *runner, const Term *args, size_t most_bindings);
/* The test's rule must be loaded. */
Truth part_test_holds(PartRunner *runner, const PartTest *test, const Term *args);

/* In literals. A count adds one, and so does each constant that the head would have. */
unsigned part_test_size(const Database *database, const PartTest *test);
/* A call of the target with a variable for each argument. */
Term target_pattern(const Database *database, size_t target);
/* The test or its negation as a body for that head. With `once`, a part that has variables of its
 * own is not tried again when a later goal fails. */
ProgramClause part_test_clause(const Database *database, const PartTest *test, bool negated,
                               bool once);
/* The test as one goal, over the same variables. */
Term part_test_goal(const Database *database, const PartTest *test);

/* name(arguments...) */
#define COMPOUND(terms, name, ...)                                                                 \
  term_compound(terms, term_atom(terms, name), (Term[]){__VA_ARGS__},                              \
                COUNT_OF(((Term[]){__VA_ARGS__})))

#endif
