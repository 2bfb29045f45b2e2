/* Multipliers for half-planes, fitted to the examples. */
#ifndef LAKATOS_SPACE_LITERALS_SLOPES_H
#define LAKATOS_SPACE_LITERALS_SLOPES_H

#include "eval/database.h"

typedef VEC(double) Reals;

/* Numbers c, the best first, for which a threshold on X * c + Y cuts many examples of one class off
 * from all of the other. X and Y are attributes: arguments of an example, or what one call gives
 * for one. */
Reals fit_slopes(Database *database, const Signature *multiplication);

#endif
