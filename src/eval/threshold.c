#include "eval/threshold.h"

#include "base/gap.h"
#include "base/numbers.h"
#include "logic/number.h"

#include <float.h>

/* Up to here, every integer is a double. */
static const double LARGEST_PLAIN = 0x1p53;

bool takes_integers(const Terms *terms, const Predicate *predicate) {
  Term type = predicate->base->signature.types[1];
  return type != ANY_TYPE &&
         (term_is(terms, type, "int", 0) || term_is(terms, type, "integer", 0) ||
          term_is(terms, type, "element", 0));
}

Term number_term(Terms *terms, double number) {
  return number == floor(number) && fabs(number) <= LARGEST_PLAIN
             ? term_integer(terms, (int64_t)number)
             : term_float(terms, number);
}

/* A literal keeps an exact number as a NaN, whose low bits are the term. */
typedef union {
  double number;
  uint64_t bits;
} StoredNumber;

Term threshold_number(Terms *terms, const Literal *literal) {
  StoredNumber stored = {literal_threshold(literal)};
  return isnan(stored.number) ? (Term)stored.bits : number_term(terms, stored.number);
}

/* Turns a number into its level, and back. */
static double sign_of(const Database *database, const Literal *literal) {
  assert(is_threshold(database_predicate(database, literal)));
  return database_predicate(database, literal)->signature.numerical == NUMERICAL_GEQ ? 1 : -1;
}

static Term times_sign(Terms *terms, Term number, double sign) {
  if (sign > 0)
    return number;
  mpq_t value;
  mpq_init(value);
  number_get(terms, number, value);
  mpq_neg(value, value);
  number = number_of(terms, value, true);
  mpq_clear(value);
  return number;
}

/* A loose literal holds the last double, so that it can be printed, and admits what lies beyond. */
bool threshold_admits(const Database *database, const Literal *literal, Term value) {
  Terms *terms = database->terms;
  const TermNode *node = term_node(terms, value);
  double sign = sign_of(database, literal), number = literal_threshold(literal);
  double plain = node->kind == TERM_FLOAT ? node->real : (double)node->integer;
  /* An integer that rounds to the threshold needs the exact comparison. */
  if (!isnan(number) && node->kind != TERM_NUMERAL && fabs(number) != LARGEST_PLAIN)
    return sign * plain >= sign * number;
  Term threshold = threshold_number(terms, literal);
  return sign * number == -DBL_MAX || (sign > 0 ? number_at_least(terms, value, threshold)
                                                : number_at_least(terms, threshold, value));
}

ThresholdLevel threshold_level(const Database *database, const Literal *literal) {
  double sign = sign_of(database, literal), level = sign * literal_threshold(literal);
  if (!isnan(level))
    return (ThresholdLevel){.nearest = level == -DBL_MAX ? -INFINITY : level};
  Term exact = times_sign(database->terms, threshold_number(database->terms, literal), sign);
  return (ThresholdLevel){number_nearest(database->terms, exact), exact};
}

void threshold_set_level(const Database *database, Literal *literal, ThresholdLevel level) {
  double sign = sign_of(database, literal);
  /* Adding zero turns -0.0 into 0.0, which has other bytes. */
  StoredNumber stored = {level.exact ? NAN : sign * fmax(level.nearest, -DBL_MAX) + 0.0};
  stored.bits |= level.exact ? times_sign(database->terms, level.exact, sign) : 0;
  literal_set_threshold(literal, stored.number);
}

static void level_get(const Terms *terms, ThresholdLevel level, mpq_t value) {
  if (level.exact)
    number_get(terms, level.exact, value);
  else
    mpq_set_d(value, level.nearest);
}

static bool is_integer(const mpq_t value) { return !mpz_cmp_ui(mpq_denref(value), 1); }

static ThresholdLevel level_from(Terms *terms, const mpq_t value) {
  double nearest = rational_nearest(value);
  bool plain = is_integer(value) && fabs(nearest) < LARGEST_PLAIN;
  return (ThresholdLevel){nearest, plain ? NO_TERM : number_of(terms, value, true)};
}

int levels_compare(const Terms *terms, ThresholdLevel a, ThresholdLevel b) {
  if (a.nearest != b.nearest || a.exact == b.exact)
    return COMPARE(a.nearest, b.nearest);
  if (!level_is_finite(a) || !level_is_finite(b))
    return (a.nearest > 0) == level_is_finite(b) ? 1 : -1;
  mpq_t x, y;
  mpq_inits(x, y, NULL);
  level_get(terms, a, x);
  level_get(terms, b, y);
  int order = mpq_cmp(x, y);
  mpq_clears(x, y, NULL);
  return COMPARE(order, 0);
}

/* The levels that a threshold may take. */
typedef struct {
  Terms *terms;
  double sign;
  ThresholdLevel lowest, highest;
  bool whole;
} Scale;

static Scale scale_of(const Database *database, const Literal *literal) {
  const Predicate *predicate = database_predicate(database, literal);
  Bounds bounds = predicate->signature.bounds;
  double sign = sign_of(database, literal);
  double one = sign * (bounds.given ? bounds.least : -INFINITY);
  double other = sign * (bounds.given ? bounds.most : INFINITY);
  return (Scale){database->terms,
                 sign,
                 {.nearest = MIN(one, other)},
                 {.nearest = MAX(one, other)},
                 takes_integers(database->terms, predicate)};
}

void threshold_loosen(const Database *database, Literal *literal) {
  threshold_set_level(database, literal, scale_of(database, literal).lowest);
}

static void round_down(mpq_t value) {
  mpz_fdiv_q(mpq_numref(value), mpq_numref(value), mpq_denref(value));
  mpz_set_ui(mpq_denref(value), 1);
}

/* The value's level, rounded down to one that the threshold can take. What no threshold admits is
 * below all levels. */
static ThresholdLevel level_of(const Scale *scale, Term value) {
  if (!term_is_number(scale->terms, value))
    return BELOW_ALL_LEVELS;
  TermKind kind = term_kind(scale->terms, value);
  double level = scale->sign * number_nearest(scale->terms, value);
  if (kind == TERM_FLOAT && !isfinite(level))
    return level > 0 ? ABOVE_ALL_LEVELS : BELOW_ALL_LEVELS;
  if (kind != TERM_NUMERAL &&
      (fabs(level) < LARGEST_PLAIN || (kind == TERM_FLOAT && !scale->whole)))
    return (ThresholdLevel){.nearest = scale->whole ? floor(level) : level};
  mpq_t exact;
  mpq_init(exact);
  number_get(scale->terms, times_sign(scale->terms, value, scale->sign), exact);
  if (scale->whole)
    round_down(exact);
  ThresholdLevel result = level_from(scale->terms, exact);
  mpq_clear(exact);
  return result;
}

/* No value lies between the level of this one and the result. Two rationals with denominators q and
 * s differ by at least 1/qs, and no s has more digits than the longest rational. */
static ThresholdLevel level_after(const Scale *scale, ThresholdLevel level, bool of_float) {
  unsigned digits = scale->whole ? 0 : scale->terms->longest_rational;
  double next = nextafter(level.nearest, INFINITY);
  if (!level.exact && (of_float || !digits))
    return (ThresholdLevel){.nearest = scale->whole ? ceil(next) : next};
  mpq_t exact, step;
  mpq_inits(exact, step, NULL);
  level_get(scale->terms, level, exact);
  mpq_set_ui(step, 1, 1);
  mpz_ui_pow_ui(mpq_denref(step), 10, digits);
  mpz_mul(mpq_denref(step), mpq_denref(step), mpq_denref(exact));
  mpq_add(exact, exact, step);
  if (of_float)
    mpq_set_d(exact, fmin(next, DBL_MAX));
  level = level_from(scale->terms, exact);
  mpq_clears(exact, step, NULL);
  return level;
}

ThresholdLevel level_excluding(const Database *database, const Literal *literal, Term value,
                               ThresholdLevel ceiling) {
  Scale scale = scale_of(database, literal);
  ThresholdLevel level = level_of(&scale, value);
  if (!level_is_finite(level) || !threshold_admits(database, literal, value))
    return ceiling;
  level = level_after(&scale, level, term_kind(scale.terms, value) == TERM_FLOAT);
  bool allowed = levels_compare(scale.terms, level, threshold_level(database, literal)) > 0 &&
                 levels_compare(scale.terms, level, scale.highest) <= 0;
  return allowed && levels_compare(scale.terms, level, ceiling) < 0 ? level : ceiling;
}

ThresholdLevel level_admitting(const Database *database, const Literal *literal, Term value) {
  Scale scale = scale_of(database, literal);
  ThresholdLevel level = level_of(&scale, value);
  if (levels_compare(scale.terms, level, scale.lowest) < 0)
    return BELOW_ALL_LEVELS;
  if (levels_compare(scale.terms, level, scale.highest) < 0)
    return level;
  return (ThresholdLevel){.nearest = fmin(scale.highest.nearest, DBL_MAX)};
}

/* Rounds the middle of the gap to a power of ten that is small beside it. */
static ThresholdLevel exactly_between(const Scale *scale, ThresholdLevel low, ThresholdLevel high) {
  mpq_t middle, gap, unit, ten;
  mpq_inits(middle, gap, unit, ten, NULL);
  level_get(scale->terms, high, gap);
  level_get(scale->terms, level_is_finite(low) ? low : high, middle);
  mpq_sub(gap, gap, middle);
  mpq_div_2exp(gap, gap, 1);
  mpq_add(middle, middle, gap);
  mpq_set_ui(unit, 1, 1);
  mpq_set_ui(ten, 10, 1);
  bool fractional = !scale->whole && scale->terms->longest_rational && mpq_sgn(gap) > 0;
  while (fractional && mpq_cmp(unit, gap) > 0)
    mpq_div(unit, unit, ten);
  for (mpq_div(gap, gap, ten), mpq_div_2exp(gap, gap, 2); mpq_cmp(unit, gap) <= 0;)
    mpq_mul(unit, unit, ten);
  mpq_div_2exp(gap, unit, 1);
  mpq_add(middle, middle, gap);
  mpq_div(middle, middle, unit);
  round_down(middle);
  mpq_mul(middle, middle, unit);
  ThresholdLevel level = level_from(scale->terms, middle);
  mpq_clears(middle, gap, unit, ten, NULL);
  return level;
}

ThresholdLevel level_between(const Database *database, const Literal *literal,
                             ThresholdLevel excluded, ThresholdLevel admitted) {
  Scale scale = scale_of(database, literal);
  bool capped = levels_compare(scale.terms, admitted, scale.highest) > 0;
  ThresholdLevel high = capped ? scale.highest : admitted;
  /* With nothing to exclude, the gap is taken to be as wide as the number. */
  double low =
      level_is_finite(excluded) ? excluded.nearest : high.nearest - fmax(fabs(high.nearest), 1);
  low = fmax(fmax(low, -DBL_MAX), nextafter(scale.lowest.nearest, -INFINITY));
  double round = round_between(low, fmin(high.nearest, DBL_MAX), scale.whole);
  bool inside = round > excluded.nearest && (round < high.nearest || !high.exact);
  bool of_floats = !excluded.exact && !high.exact && !scale.whole && fabs(round) >= 0x1p63;
  if (inside && (fabs(round) < LARGEST_PLAIN || of_floats))
    return (ThresholdLevel){.nearest = round};
  /* A float is compared with the nearest double, so that too must lie above it. */
  ThresholdLevel level = exactly_between(&scale, excluded, high);
  inside = excluded.exact ? levels_compare(scale.terms, level, excluded) > 0
                          : level.nearest > excluded.nearest;
  return inside && levels_compare(scale.terms, level, high) <= 0 ? level : high;
}
