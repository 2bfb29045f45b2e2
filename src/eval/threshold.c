#include "eval/threshold.h"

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

typedef struct {
  double lowest, highest;
} Levels;

static Levels allowed_levels(const Predicate *predicate) {
  Bounds bounds = predicate->signature.bounds;
  if (!bounds.given)
    return (Levels){-DBL_MAX, DBL_MAX};
  double a = threshold_level(predicate, bounds.least), b = threshold_level(predicate, bounds.most);
  return (Levels){fmin(a, b), fmax(a, b)};
}

void threshold_loosen(const Predicate *predicate, Literal *literal) {
  threshold_set_level(predicate, literal, allowed_levels(predicate).lowest);
}

/* The value's level, rounded down where a double cannot hold it. */
static double level_of(const Terms *terms, const Predicate *predicate, Term value) {
  double number = NAN;
  term_to_number(terms, value, &number);
  double level = threshold_level(predicate, number);
  const TermNode *node = term_node(terms, value);
  bool rounded_up = node->kind == TERM_INTEGER &&
                    level > threshold_level(predicate, 1) * (long double)node->integer;
  return rounded_up ? nextafter(level, -INFINITY) : level;
}

double level_excluding(const Terms *terms, const Predicate *predicate, Term value) {
  double level = nextafter(level_of(terms, predicate, value), INFINITY);
  level = takes_integers(terms, predicate) ? ceil(level) : level;
  Levels allowed = allowed_levels(predicate);
  return level <= allowed.highest ? fmax(level, allowed.lowest) : INFINITY;
}

double level_admitting(const Terms *terms, const Predicate *predicate, Term value) {
  double level = level_of(terms, predicate, value);
  level = takes_integers(terms, predicate) ? floor(level) : level;
  Levels allowed = allowed_levels(predicate);
  return level >= allowed.lowest ? fmin(level, allowed.highest) : -INFINITY;
}

/* Dividing by a power of ten gives the double that the short decimal reads as. */
static double round_to_power(double number, int power) {
  double scale = pow(10, abs(power));
  return power < 0 ? round(number * scale) / scale : round(number / scale) * scale;
}

double round_between(double low, double high, bool whole) {
  /* How far rounding may move the number, as a share of the gap. */
  static const double PLAY = 0.1;
  enum { FINEST_POWER = -22 };
  double middle = low / 2 + high / 2, play = PLAY * high - PLAY * low;
  int coarsest = (int)ceil(log10(fmax(fmin(play, DBL_MAX), DBL_MIN))) + 1;
  for (int power = MAX(coarsest, 0); power >= (whole ? 0 : FINEST_POWER); power--) {
    double number = round_to_power(middle, power);
    if (number > low && number <= high && (fabs(number - middle) <= play || (whole && !power)))
      return number;
  }
  return whole ? floor(high) : high;
}

double level_between(const Terms *terms, const Predicate *predicate, double excluded,
                     double admitted) {
  Levels allowed = allowed_levels(predicate);
  double high = fmin(admitted, allowed.highest);
  /* With nothing to exclude, the gap is taken to be as wide as the number. */
  double low = isinf(excluded) ? high - fmax(fabs(high), 1) : excluded;
  return round_between(fmax(low, nextafter(allowed.lowest, -INFINITY)), high,
                       takes_integers(terms, predicate));
}
