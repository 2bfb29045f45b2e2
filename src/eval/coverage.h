/* Rules on examples. */
#ifndef LAKATOS_EVAL_COVERAGE_H
#define LAKATOS_EVAL_COVERAGE_H

#include "eval/solve.h"

/* Binds the head's variables, which are the first. */
static inline Term *bind_example(const Example *example, size_t arity, Term *values) {
  for (size_t i = 0; i < arity; i++)
    values[i] = example->args[i];
  return values;
}

/* Sets the bits of the examples that the rule proves when Prolog runs it as written, on all the
 * run's threads. False if it throws or loops on one, or the run stops. */
bool rule_coverage(Database *database, const Rule *rule, const Examples *examples, Word *covered);
/* The same for what the background says of a target, with no rule added. */
void background_coverage(Database *database, size_t predicate, const Examples *examples,
                         Word *covered);
/* Whether it may prove two of them; if not, no specialisation does. */
bool rule_covers_two(Solver *solver, const Rule *rule, const Examples *examples);
/* Whether Prolog does, with the body in this order. */
bool order_covers_two(Solver *solver, const Rule *rule, const Examples *examples);
long covered_weight(const Examples *examples, const Word *covered);

#endif
