/* A score: rules that each add points to some outputs, whatever the other rules do.
 *
 * A response of two classes has one output, which speaks for its first class; a number has one,
 * whose total is the prediction; and more classes have one each. The outputs of the responses
 * follow one another. */
#ifndef LAKATOS_MODEL_SCORE_SCORE_H
#define LAKATOS_MODEL_SCORE_SCORE_H

#include "model/tests.h"
#include "runtime/run.h"

#include <math.h>

typedef struct {
  SignedTests body; /* never empty */
  double *points;   /* by output; 0 where the rule says nothing */
} ScoreRule;

typedef struct {
  size_t outputs;
  VEC(ScoreRule) rules;
  double *base; /* by output: the points that every example starts with */
  /* By output: the log-odds that a point is worth, which is the same for all of a response. The
   * points for classes are whole numbers. For a number it is 1. */
  double *unit;
} Score;

static inline size_t response_outputs(const Response *response) {
  return response->classes > 2 ? response->classes : 1;
}

/* Learns from the examples whose responses are known, and obeys --max-rules, --max-literals and
 * --max-body, counting a head and the sizes of the tests, after `fixed` literals that
 * any score has. A stopped run gives the best so far. */
void score_learn(Run *run, TestSource *source, const Response *responses, size_t count,
                 size_t fixed, Score *score);
void score_free(Score *score);

#endif
