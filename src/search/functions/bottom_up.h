/* The search for one target's rules, in rounds of increasing weight.
 *
 * A round first adds the expressions of its weight, keeping one for each row of values. It then
 * tries the last call of a rule on them, up to two weights further. That is far cheaper: nothing is
 * stored, and a call is made at one point only, unless it gives the right output there. An
 * operation that can run backwards is given that output instead, and the operand that it finds is
 * looked up. Conditions are listed once some rule needs one. */
#ifndef LAKATOS_SEARCH_FUNCTIONS_BOTTOM_UP_H
#define LAKATOS_SEARCH_FUNCTIONS_BOTTOM_UP_H

#include "search/functions/fragments.h"
#include "search/functions/operand_tuples.h"

typedef enum {
  GROWING,
  SOLVING_BACKWARDS,
  ENDING_ON_NEW,
  ENDING_FURTHER,
  TESTING_NEW,
  TESTING_FURTHER
} BottomUpPhase;

typedef struct {
  BottomUpPhase phase;
  unsigned round;
  size_t place, end; /* the pivots that are left, in ExpressionStore.operands */
  long work;
} BottomUpPass;

typedef struct {
  FunctionPoints points;
  Operations operations;
  ExpressionStore expressions;
  Fragments fragments;
  OperandTuples tuples;
  BottomUpPass main, tests;
  Numbers round_ends;     /* how many operands there were after each round had grown */
  size_t probe;           /* the point at which last calls are tried */
  VEC(uint64_t) by_value; /* each operand, under its value there */
  unsigned heaviest_call;
} BottomUp;

/* The search must not move afterwards. */
void bottom_up_start(BottomUp *search, const Space *space, BriefCalls *calls, const Target *target);
void bottom_up_free(BottomUp *search);
/* Forgets every expression, after the points have changed. */
void bottom_up_restart(BottomUp *search);
bool bottom_up_finished(const BottomUp *search);
/* Takes one pivot. The work is added to that of the calls. */
void bottom_up_step(BottomUp *search);

#endif
