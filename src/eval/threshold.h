/* The numbers in thresholds, for every strategy.
 *
 * The space has one loose literal for all the thresholds of one kind on a variable. A search gives
 * it a number by tightening it past values of negative examples, and centre.h places it in the end.
 *
 * A level is the number, negated for an upper threshold, so that a higher level always admits less
 * and one piece of code serves both kinds. */
#ifndef LAKATOS_EVAL_THRESHOLD_H
#define LAKATOS_EVAL_THRESHOLD_H

#include "eval/derived.h"

/* Whether a numerical predicate's constant must be an integer. */
bool takes_integers(const Terms *terms, const Predicate *predicate);
/* An integer where the number is one. */
Term number_term(Terms *terms, double number);

double threshold_level(const Database *database, const Literal *literal);
void threshold_set_level(const Database *database, Literal *literal, double level);
/* Makes the literal admit all that the bounds allow. */
void threshold_loosen(const Database *database, Literal *literal);

/* The lowest level that excludes a value that the literal admits. It is infinite if the bounds
 * allow none below `ceiling`, or if the literal excludes the value already. */
double level_excluding(const Database *database, const Literal *literal, Term value,
                       double ceiling);
/* The highest level that admits the value, or minus infinity if the bounds allow none. */
double level_admitting(const Database *database, const Literal *literal, Term value);
/* A round level within the bounds, above `excluded` and no higher than `admitted`. */
double level_between(const Database *database, const Literal *literal, double excluded,
                     double admitted);

#endif
