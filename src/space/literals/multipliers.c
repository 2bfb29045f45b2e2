/* The candidates for multipliers. */
#include "base/numbers.h"
#include "eval/threshold.h"
#include "logic/number.h"
#include "space/literals/reachable.h"
#include "space/literals/vocabulary.h"

#include <math.h>
#include <stdio.h>

/* These define the list in docs/language.md, which a proof is relative to. */
enum {
  MOST_INTEGERS = 400,
  RATIO_EXAMPLES = 48, /* the positives searched for ratios, */
  RATIO_VALUES = 24,   /* and the values of each */
  RATIO_SUPPORT = 3,   /* the positives that must show a ratio */
  MOST_RATIOS = 16
};

typedef struct {
  Terms *terms;
  const Predicate *base;
  Numbers multipliers;
} Choosing;

/* To multiply by 0 or 1 computes nothing. */
static void offer(Choosing *choosing, Term multiplier) {
  double number = 0;
  term_to_number(choosing->terms, multiplier, &number);
  Bounds bounds = choosing->base->signature.bounds;
  if (number == 0 || number == 1 ||
      (bounds.given && (number < bounds.least || number > bounds.most)) ||
      (takes_integers(choosing->terms, choosing->base) && number != floor(number)))
    return;
  numbers_include(&choosing->multipliers, multiplier);
}

static void offer_both_signs(Choosing *choosing, double number) {
  offer(choosing, number_term(choosing->terms, number));
  offer(choosing, number_term(choosing->terms, -number));
}

static void offer_round_numbers(Choosing *choosing, bool slopes) {
  static const double FRACTIONS[] = {0.5, 0.1,  0.2, 0.3, 0.4,  0.6,  0.7, 0.8,
                                     0.9, 1.25, 1.5, 2.5, 0.01, 0.02, 0.05};
  bool whole = takes_integers(choosing->terms, choosing->base);
  for (int n = 1; n <= (slopes && whole ? 100 : 10); n++)
    offer_both_signs(choosing, n);
  for (size_t i = 0; i < (slopes ? COUNT_OF(FRACTIONS) : 1); i++)
    offer_both_signs(choosing, FRACTIONS[i]);
}

static void offer_slopes(Choosing *choosing, Database *database) {
  Reals slopes = fit_slopes(database, &choosing->base->signature);
  bool whole = takes_integers(choosing->terms, choosing->base);
  VEC_EACH (slope, slopes)
    offer(choosing, number_term(choosing->terms, whole ? round(*slope) : *slope));
  VEC_FREE(slopes);
}

typedef struct {
  Term multiplier;
  double number; /* the nearest to it */
  uint32_t example, support;
} Ratio;
typedef VEC(Ratio) Ratios;

/* NO_TERM unless both are exact. */
static Term exact_ratio(Terms *terms, Term operand, Term product) {
  if (term_kind(terms, operand) == TERM_FLOAT || term_kind(terms, product) == TERM_FLOAT)
    return NO_TERM;
  mpq_t divisor, ratio;
  mpq_inits(divisor, ratio, NULL);
  number_get(terms, operand, divisor);
  number_get(terms, product, ratio);
  if (mpq_sgn(divisor))
    mpq_div(ratio, ratio, divisor);
  Term multiplier = mpq_sgn(divisor) ? number_of(terms, ratio, false) : NO_TERM;
  mpq_clears(divisor, ratio, NULL);
  return multiplier;
}

/* The shortest decimal that gives the product exactly; NO_TERM if there is no short one. Only a
 * float makes one of an exact operand. */
static Term decimal_ratio(Terms *terms, Term operand, Term product) {
  char digits[32];
  double from = number_nearest(terms, operand), to = number_nearest(terms, product);
  (void)snprintf(digits, sizeof digits, "%.9g", to / from);
  double number = strtod(digits, NULL);
  if (!isfinite(number) || from * number != to)
    return NO_TERM;
  return term_kind(terms, operand) == TERM_FLOAT ? number_term(terms, number)
                                                 : term_float(terms, number);
}

static void note_ratio(Terms *terms, Ratios *ratios, Term operand, Term product, uint32_t example) {
  Term multiplier = exact_ratio(terms, operand, product);
  if (!multiplier)
    multiplier = decimal_ratio(terms, operand, product);
  if (multiplier && number_nearest(terms, multiplier) != 1)
    VEC_PUSH(*ratios, (Ratio){multiplier, number_nearest(terms, multiplier), example, 0});
}

static Ratios find_ratios(const Reachable *reachable, const Signature *signature) {
  Terms *terms = reachable->database->terms;
  Ratios ratios = {0};
  const ReachedValue *met[RATIO_VALUES];
  size_t count = 0;
  VEC_EACH (reached, reachable->values) {
    count = count && met[0]->example.number == reached->example.number ? count : 0;
    if (count == RATIO_VALUES || !term_is_number(terms, reached->value) ||
        (!types_agree(reached->type, signature->types[0]) &&
         !types_agree(reached->type, signature->types[2])))
      continue;
    for (size_t i = 0; i < count; i++) {
      note_ratio(terms, &ratios, reached->value, met[i]->value, reached->example.number);
      note_ratio(terms, &ratios, met[i]->value, reached->value, reached->example.number);
    }
    met[count++] = reached;
  }
  return ratios;
}

static int by_number(const void *a, const void *b) {
  const Ratio *x = a, *y = b;
  return x->number != y->number ? COMPARE(x->number, y->number) : (int)x->example - (int)y->example;
}

/* Of a ratio and its reciprocal, the larger reads better. */
static int by_support(const void *a, const void *b) {
  int lead = (int)((const Ratio *)b)->support - (int)((const Ratio *)a)->support;
  return lead ? lead : by_number(b, a);
}

/* A product that must equal another value needs the exact multiplier, and the positives show it. */
static void offer_ratios(Choosing *choosing, Database *database) {
  Reachable reachable = reachable_new(database, RATIO_EXAMPLES);
  Ratios ratios = find_ratios(&reachable, &choosing->base->signature);
  VEC_SORT(ratios, by_number);
  for (size_t first = 0, i = 0; i < ratios.count; i++) {
    first = ratios.items[i].number == ratios.items[first].number ? first : i;
    ratios.items[first].support +=
        i == first || ratios.items[i].example != ratios.items[i - 1].example;
  }
  VEC_SORT(ratios, by_support);
  size_t needed = MIN(RATIO_SUPPORT, database->task->targets.items->positives.count);
  for (size_t i = 0; i < MIN(ratios.count, MOST_RATIOS) && ratios.items[i].support >= needed; i++)
    offer(choosing, ratios.items[i].multiplier);
  VEC_FREE(ratios);
  reachable_free(&reachable);
}

static void derive_products(Database *database, Predicate *base) {
  Choosing choosing = {database->terms, .base = base};
  Bounds bounds = base->signature.bounds;
  bool finite = bounds.given && takes_integers(database->terms, base) &&
                bounds.most - bounds.least <= MOST_INTEGERS;
  /* A half-plane takes a product, a sum and a threshold. */
  bool slopes = database->task->limits.max_numeric > 2;
  if (slopes)
    offer_slopes(&choosing, database);
  offer_round_numbers(&choosing, slopes);
  for (int n = 0; finite && n <= bounds.most - bounds.least; n++)
    offer(&choosing, number_term(database->terms, bounds.least + n));
  if (!finite) {
    offer_ratios(&choosing, database);
    database->vocabulary->multipliers += choosing.multipliers.count;
  }
  VEC_EACH (multiplier, choosing.multipliers)
    derive_numerical(database, base, *multiplier);
  VEC_FREE(choosing.multipliers);
}

void derive_numbers(Database *database) {
  for (size_t id = 0; id < database->task->signatures.count; id++) {
    Predicate *base = database->predicates.items[id];
    if (base->signature.numerical == NUMERICAL_MULT)
      derive_products(database, base);
    else if (base->signature.numerical)
      derive_numerical(database, base, NO_TERM);
  }
}
