#include "eval/threshold.h"

#include "base/gap.h"

#include <float.h>
#include <math.h>

bool takes_integers(const Terms *terms, const Predicate *predicate) {
  Term type = predicate->base->signature.types[1];
  return type != ANY_TYPE &&
         (term_is(terms, type, "int", 0) || term_is(terms, type, "integer", 0) ||
          term_is(terms, type, "element", 0));
}

Term number_term(Terms *terms, double number) {
  return number == floor(number) && fabs(number) < 0x1p63 ? term_integer(terms, (int64_t)number)
                                                          : term_float(terms, number);
}

/* The levels that a threshold may take. */
typedef struct {
  double sign; /* turns a number into its level, and back */
  double lowest, highest;
  bool whole;
} Scale;

static double sign_of(const Database *database, const Literal *literal) {
  assert(is_threshold(database_predicate(database, literal)));
  return database_predicate(database, literal)->signature.numerical == NUMERICAL_GEQ ? 1 : -1;
}

static Scale scale_of(const Database *database, const Literal *literal) {
  const Predicate *predicate = database_predicate(database, literal);
  Bounds bounds = predicate->signature.bounds;
  double sign = sign_of(database, literal);
  double one = sign * (bounds.given ? bounds.least : -DBL_MAX);
  double other = sign * (bounds.given ? bounds.most : DBL_MAX);
  return (Scale){sign, MIN(one, other), MAX(one, other),
                 takes_integers(database->terms, predicate)};
}

double threshold_level(const Database *database, const Literal *literal) {
  return sign_of(database, literal) * literal_threshold(literal);
}

void threshold_set_level(const Database *database, Literal *literal, double level) {
  /* Adding zero turns -0.0 into 0.0, which has other bytes. */
  literal_set_threshold(literal, sign_of(database, literal) * level + 0.0);
}

void threshold_loosen(const Database *database, Literal *literal) {
  threshold_set_level(database, literal, scale_of(database, literal).lowest);
}

/* The value's level, rounded down to one that the threshold can take; NAN if it is no number. */
static double level_of(const Terms *terms, Scale scale, Term value) {
  double level = NAN;
  term_to_number(terms, value, &level);
  level *= scale.sign;
  const TermNode *node = term_node(terms, value);
  if (node->kind == TERM_INTEGER && level > scale.sign * (long double)node->integer)
    return nextafter(level, -INFINITY);
  return scale.whole ? floor(level) : level;
}

double level_excluding(const Database *database, const Literal *literal, Term value,
                       double ceiling) {
  Scale scale = scale_of(database, literal);
  double level = nextafter(level_of(database->terms, scale, value), INFINITY);
  level = scale.whole ? ceil(level) : level;
  bool tightens = level > threshold_level(database, literal);
  return tightens && level <= scale.highest && level < ceiling ? level : INFINITY;
}

double level_admitting(const Database *database, const Literal *literal, Term value) {
  Scale scale = scale_of(database, literal);
  double level = level_of(database->terms, scale, value);
  return level >= scale.lowest ? MIN(level, scale.highest) : -INFINITY;
}

double level_between(const Database *database, const Literal *literal, double excluded,
                     double admitted) {
  Scale scale = scale_of(database, literal);
  double high = fmin(admitted, scale.highest);
  /* With nothing to exclude, the gap is taken to be as wide as the number. */
  double low = isinf(excluded) ? high - fmax(fabs(high), 1) : excluded;
  return round_between(fmax(low, nextafter(scale.lowest, -INFINITY)), high, scale.whole);
}
