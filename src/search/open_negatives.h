/* Negatives that hold `_`, as instances: at first one with an unknown value, and then those that a
 * program is seen to prove. Where every literal is a relation, a program that proves an instance
 * proves its negative, so it has no more errors on the instances than in Prolog. */
#ifndef LAKATOS_SEARCH_OPEN_NEGATIVES_H
#define LAKATOS_SEARCH_OPEN_NEGATIVES_H

#include "search/search.h"

typedef struct {
  Examples *negatives; /* its target's */
  size_t place;        /* there, of its first instance */
  Numbers instances;   /* that programs have proved */
} OpenNegative;

typedef struct {
  Search *search;
  VEC(OpenNegative) open;
  Numbers atoms;     /* of the same negatives, as they were read */
  bool counts_twice; /* some negative has several instances, under a cost that allows errors */
} OpenNegatives;

/* These change the task's negatives. */
OpenNegatives open_negatives_replace(Search *search);
void open_negatives_put_back(OpenNegatives *state);
/* Adds the instances that the best program proves, of negatives that the search did not know to be
 * proved. Returns whether there were any. */
bool open_negatives_add_proved(OpenNegatives *state);

static inline void example_set_atom(const Terms *terms, Example *example, Term atom) {
  example->atom = atom;
  example->args = term_args(terms, atom);
}

#endif
