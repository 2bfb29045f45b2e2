/* The numbers in thresholds: tightening them against a value, and placing them in the end.
 *
 * A level is a number, negated for an upper threshold, so that a higher level always admits less
 * and one piece of code serves both kinds. */
#ifndef LAKATOS_EVAL_THRESHOLD_H
#define LAKATOS_EVAL_THRESHOLD_H

#include "eval/derived.h"

/* A number and its level are each other's. */
static inline double threshold_level(const Predicate *predicate, double number) {
  return predicate->signature.numerical == NUMERICAL_GEQ ? number : -number;
}

static inline void threshold_set_level(const Predicate *predicate, Literal *literal, double level) {
  /* Adding zero turns -0.0 into 0.0, which has other bytes. */
  literal_set_threshold(literal, threshold_level(predicate, level) + 0.0);
}

/* Whether a numerical predicate's constant must be an integer. */
bool takes_integers(const Terms *terms, const Predicate *predicate);
/* An integer where the number is one. */
Term number_term(Terms *terms, double number);

/* Makes the literal admit all that the bounds allow. */
void threshold_loosen(const Predicate *predicate, Literal *literal);
/* The lowest level that excludes the value and the highest that admits it; infinite where the
 * bounds allow none. */
double level_excluding(const Terms *terms, const Predicate *predicate, Term value);
double level_admitting(const Terms *terms, const Predicate *predicate, Term value);
/* A number of few digits near the middle, above `low` and no higher than `high`. */
double round_between(double low, double high, bool whole);
/* Such a level within the bounds, between a value to exclude and a value to admit. */
double level_between(const Terms *terms, const Predicate *predicate, double excluded,
                     double admitted);

#endif
