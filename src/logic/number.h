/* Arithmetic on numbers of any kind, with Prolog's results.
 *
 * Integers and rationals are exact, whatever their size. Beside a float, an exact number counts as
 * the float that is nearest to it. These functions are for the rare large or fractional case. */
#ifndef LAKATOS_LOGIC_NUMBER_H
#define LAKATOS_LOGIC_NUMBER_H

#include "logic/term.h"

#include <gmp.h>

static inline bool term_is_number(const Terms *terms, Term term) {
  return term_kind(terms, term) >= TERM_NUMERAL && term_kind(terms, term) <= TERM_FLOAT;
}

/* Sets `value`, which must be initialised, to a number other than an infinity or NaN. */
void number_get(const Terms *terms, Term number, mpq_t value);
/* `is_threshold` says that no variable of a rule takes this value. */
Term number_of(Terms *terms, const mpq_t value, bool is_threshold);
/* The nearest double, or an infinity. */
double rational_nearest(const mpq_t value);
double number_nearest(const Terms *terms, Term number);

bool number_at_least(const Terms *terms, Term number, Term other);
/* The sum or the product; NO_TERM where Prolog throws, since a float overflows. */
Term number_combine(Terms *terms, Term a, Term b, bool adds);

#endif
