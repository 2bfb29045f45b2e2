#include "logic/number.h"

#include <float.h>
#include <math.h>

/* Prolog writes a rational as 1r3, and GMP as 1/3. */
static void respell(char *text, char from, char to) {
  char *bar = strchr(text, from);
  if (bar)
    *bar = to;
}

void number_get(const Terms *terms, Term number, mpq_t value) {
  const TermNode *node = term_node(terms, number);
  assert(term_is_number(terms, number));
  if (node->kind == TERM_FLOAT)
    mpq_set_d(value, node->real);
  else if (node->kind == TERM_INTEGER)
    mpq_set_si(value, node->integer, 1);
  else {
    char *text = duplicate_string(node->text);
    respell(text, 'r', '/');
    mpq_set_str(value, text, 10);
    free(text);
  }
}

Term number_of(Terms *terms, const mpq_t value, bool is_threshold) {
  if (!mpz_cmp_ui(mpq_denref(value), 1) && mpz_fits_slong_p(mpq_numref(value)))
    return term_integer(terms, mpz_get_si(mpq_numref(value)));
  char *text =
      NEW(char, mpz_sizeinbase(mpq_numref(value), 10) + mpz_sizeinbase(mpq_denref(value), 10) + 3);
  respell(mpq_get_str(text, 10, value), '/', 'r');
  Term term = is_threshold ? term_threshold_numeral(terms, text)
                           : term_text(terms, TERM_NUMERAL, text, strlen(text));
  free(text);
  return term;
}

/* GMP rounds towards zero. The result is that double or the next, and a tie goes to the even one.
 */
double rational_nearest(const mpq_t value) {
  double inner = mpq_get_d(value), outer = nextafter(inner, mpq_sgn(value) * INFINITY);
  if (!mpq_sgn(value) || !isfinite(outer))
    return inner;
  mpq_t middle, other;
  mpq_inits(middle, other, NULL);
  mpq_set_d(middle, inner);
  mpq_set_d(other, outer);
  mpq_add(middle, middle, other);
  mpq_div_2exp(middle, middle, 1);
  int side = mpq_cmp(value, middle);
  mpq_clears(middle, other, NULL);
  uint64_t bits;
  memcpy(&bits, &inner, sizeof bits);
  return (side ? (side > 0) == (outer > inner) : bits & 1) ? outer : inner;
}

double number_nearest(const Terms *terms, Term number) {
  const TermNode *node = term_node(terms, number);
  if (node->kind != TERM_NUMERAL)
    return node->kind == TERM_FLOAT ? node->real : (double)node->integer;
  mpq_t value;
  mpq_init(value);
  number_get(terms, number, value);
  double nearest = rational_nearest(value);
  mpq_clear(value);
  return nearest;
}

static bool has_float(const Terms *terms, Term a, Term b) {
  return term_kind(terms, a) == TERM_FLOAT || term_kind(terms, b) == TERM_FLOAT;
}

bool number_at_least(const Terms *terms, Term number, Term other) {
  if (has_float(terms, number, other))
    return number_nearest(terms, number) >= number_nearest(terms, other);
  if (term_kind(terms, number) == TERM_INTEGER && term_kind(terms, other) == TERM_INTEGER)
    return term_node(terms, number)->integer >= term_node(terms, other)->integer;
  mpq_t a, b;
  mpq_inits(a, b, NULL);
  number_get(terms, number, a);
  number_get(terms, other, b);
  bool at_least = mpq_cmp(a, b) >= 0;
  mpq_clears(a, b, NULL);
  return at_least;
}

Term number_combine(Terms *terms, Term a, Term b, bool adds) {
  if (has_float(terms, a, b)) {
    double x = number_nearest(terms, a), y = number_nearest(terms, b);
    double result = adds ? x + y : x * y;
    return isfinite(result) ? term_float(terms, result) : NO_TERM;
  }
  mpq_t x, y;
  mpq_inits(x, y, NULL);
  number_get(terms, a, x);
  number_get(terms, b, y);
  (adds ? mpq_add : mpq_mul)(x, x, y);
  Term result = number_of(terms, x, false);
  mpq_clears(x, y, NULL);
  return result;
}
