/* The numbers in thresholds, for every strategy.
 *
 * The space has one literal without a number, called loose, for all the thresholds of one kind on a
 * variable. A search gives it a number by tightening it past values of negative examples, and
 * centre.h places it in the end.
 *
 * A level is the number, negated for an upper threshold, so that a higher level always admits less
 * and one piece of code serves both kinds. */
#ifndef LAKATOS_EVAL_THRESHOLD_H
#define LAKATOS_EVAL_THRESHOLD_H

#include "eval/derived.h"

#include <math.h>

typedef struct {
  double nearest;
  Term exact; /* if it is a rational, or an integer so large that doubles skip some */
} ThresholdLevel;

#define ABOVE_ALL_LEVELS ((ThresholdLevel){.nearest = INFINITY})
#define BELOW_ALL_LEVELS ((ThresholdLevel){.nearest = -INFINITY})

static inline bool level_is_finite(ThresholdLevel level) {
  return level.exact || isfinite(level.nearest);
}

/* -1, 0 or 1. */
int levels_compare(const Terms *terms, ThresholdLevel a, ThresholdLevel b);

/* Whether a numerical predicate's constant must be an integer. */
bool takes_integers(const Terms *terms, const Predicate *predicate);
/* An integer where the number is a small one. */
Term number_term(Terms *terms, double number);
/* The literal's number. Where that is no double, literal_threshold() gives NaN. */
Term threshold_number(Terms *terms, const Literal *literal);
/* Whether Prolog's comparison succeeds. The value must be a number. */
bool threshold_admits(const Database *database, const Literal *literal, Term value);

ThresholdLevel threshold_level(const Database *database, const Literal *literal);
void threshold_set_level(const Database *database, Literal *literal, ThresholdLevel level);
/* Makes the literal admit all that the bounds allow. */
void threshold_loosen(const Database *database, Literal *literal);

/* The lowest level that excludes a value that the literal admits. It is `ceiling` if the bounds
 * allow none below that, or if the literal excludes the value already. */
ThresholdLevel level_excluding(const Database *database, const Literal *literal, Term value,
                               ThresholdLevel ceiling);
/* The highest level that admits the value; not finite if the bounds allow none. */
ThresholdLevel level_admitting(const Database *database, const Literal *literal, Term value);
/* A round level within the bounds, above `excluded` and no higher than `admitted`. */
ThresholdLevel level_between(const Database *database, const Literal *literal,
                             ThresholdLevel excluded, ThresholdLevel admitted);

#endif
