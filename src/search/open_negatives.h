/* Negatives that hold `_`, as instances: at first one with an unknown value, and then those that a
 * program is seen to prove. Where every literal is a relation, a program that proves an instance
 * proves its negative. So it has no more errors on the instances than in Prolog, unless it proves
 * two of one negative. */
#ifndef LAKATOS_SEARCH_OPEN_NEGATIVES_H
#define LAKATOS_SEARCH_OPEN_NEGATIVES_H

#include "search/search.h"

/* Which programs a branch of the search is about: any, those that prove the negative, or those that
 * do not. In the second its error is paid in advance, and it has no instances. */
typedef enum { NEGATIVE_UNDECIDED, NEGATIVE_PAID, NEGATIVE_AVOIDED } NegativeDecision;

typedef struct {
  Target *target;
  Example unknown;   /* with an unknown value for each `_` */
  Numbers instances; /* that programs have proved */
  NegativeDecision decision;
} OpenNegative;

typedef struct {
  Search *search;
  VEC(OpenNegative) open;
  Numbers atoms;   /* of the same negatives, as they were read */
  Examples *given; /* by target, all of its negatives as they were read */
} OpenNegatives;

/* These change the task's negatives. */
OpenNegatives open_negatives_replace(Search *search);
void open_negatives_put_back(OpenNegatives *state);
void open_negatives_decide(OpenNegatives *state, OpenNegative *open, NegativeDecision decision);
/* Adds the instances that the best program proves, of negatives that the search did not know to be
 * proved. Returns whether there were any. */
bool open_negatives_add_proved(OpenNegatives *state);

/* Whether a program could pay for it more than once. */
bool open_negative_counts_twice(const OpenNegatives *state, const OpenNegative *open);

static inline void example_set_atom(const Terms *terms, Example *example, Term atom) {
  example->atom = atom;
  example->args = term_args(terms, atom);
}

#endif
