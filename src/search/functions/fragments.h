/* Rules, and pieces of rules, with what they do at the points.
 *
 * A fragment may give some of the target's outputs. One that gives none is a condition. A fragment
 * that lacks an output, ignores an input or has a wrong answer is joined with each other one that
 * could mend that. */
#ifndef LAKATOS_SEARCH_FUNCTIONS_FRAGMENTS_H
#define LAKATOS_SEARCH_FUNCTIONS_FRAGMENTS_H

#include "search/functions/expressions.h"

enum { MOST_EQUATIONS = 2 };

typedef struct {
  ApplicationSet needs;
  Word holds;                  /* the points at which every call succeeds, */
  Word right;                  /* those of them with the positive's outputs, */
  Word wrong;                  /* and those with forbidden ones, once it has them all */
  Mode gives;                  /* positions of the head */
  uint32_t outputs[MAX_ARITY]; /* the expressions at those */
  uint32_t reads;              /* a set of inputs */
  uint8_t equation_count;      /* pairs of expressions that share a variable */
  uint32_t equations[MOST_EQUATIONS][2];
} Fragment;
typedef VEC(Fragment) FragmentList;

typedef struct {
  const Space *space;
  SpaceScratch scratch;
  ExpressionStore *expressions;
  FragmentList conditions, unfinished;
  FragmentList rules; /* in the space, and without a wrong answer */
  size_t kept;        /* in all, so far */
  bool new_rules, wants_conditions;
} Fragments;

void fragments_free(Fragments *fragments);
/* Tries an expression as each output of its type. */
void fragments_add_result(Fragments *fragments, uint32_t expression);
/* Takes `needs`, `holds` and any equation. */
void fragments_add_condition(Fragments *fragments, Fragment condition);
/* False if it is not a rule of the space. */
bool fragment_draft(Fragments *fragments, const Fragment *fragment, Draft *draft);

#endif
