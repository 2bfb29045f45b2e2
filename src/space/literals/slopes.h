/* Multipliers for half-planes, fitted to the examples. */
#ifndef LAKATOS_SPACE_LITERALS_SLOPES_H
#define LAKATOS_SPACE_LITERALS_SLOPES_H

#include "space/literals/attributes.h"

/* Numbers c, the best first, for which a threshold on X * c + Y cuts many examples of one class off
 * from all of the other. X and Y are attributes. */
Reals fit_slopes(Database *database, const Signature *multiplication);

#endif
