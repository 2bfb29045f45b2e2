/* The search for the conjunction of tests that best fits what a score still gets wrong. */
#ifndef LAKATOS_MODEL_SCORE_NEXT_RULE_H
#define LAKATOS_MODEL_SCORE_NEXT_RULE_H

#include "model/score/bins.h"
#include "model/score/points_fit.h"

enum { MOST_SCORE_TESTS = 6 };

typedef struct {
  SignedTest tests[MOST_SCORE_TESTS];
  size_t count;
  size_t size;  /* in literals */
  double bits;  /* to name the tests */
  double merit; /* the fall in the loss, less what chance would give, for each literal */
} ScoreBody;

/* The body has no tests if none of at most `most_literals` gains anything. Each `turn` tries to
 * vary other rules of the fit. */
ScoreBody find_next_rule(PointsFit *fit, const TestBins *bins, size_t most_literals, size_t turn);

#endif
