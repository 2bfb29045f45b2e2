/* The dual of the relaxed cover: maximise the sum of prices, with one constraint for each column.
 * All prices zero is feasible, so a condensed tableau needs no first phase, and stopping early
 * still leaves a valid bound. */
#include "search/select/cover.h"

enum { MOST_PRICED_ROWS = 256, PIVOTS_PER_VARIABLE = 20 };
static const double TOLERANCE = 1e-9;

typedef struct {
  size_t constraints, prices;
  double *cells; /* a line for each constraint, then the objective; each ends with its constant */
  size_t *basic, *nonbasic; /* a price's row, or a number past the prices for a slack */
} Tableau;

static double *line(const Tableau *tableau, size_t index) {
  return tableau->cells + index * (tableau->prices + 1);
}

static Tableau tableau_new(const Cover *cover) {
  size_t prices = MIN(cover->rows, MOST_PRICED_ROWS), constraints = cover->columns;
  Tableau tableau = {constraints, prices, NEW(double, (constraints + 1) * (prices + 1)),
                     NEW(size_t, constraints), NEW(size_t, prices)};
  for (size_t row = 0; row < prices; row++) {
    BITSET_EACH (column, cover_options(cover, row), bitset_words(constraints))
      line(&tableau, column)[row] = 1;
    line(&tableau, constraints)[row] = -1;
    tableau.nonbasic[row] = row;
  }
  for (size_t column = 0; column < constraints; column++) {
    /* Slightly unequal costs keep the method from cycling. */
    line(&tableau, column)[prices] = cover->costs[column] - 1e-8 * (double)(column % 97);
    tableau.basic[column] = prices + column;
  }
  return tableau;
}

VECTOR_KERNEL static void subtract_multiple(double *restrict from, const double *restrict source,
                                            double factor, size_t count) {
  for (size_t i = 0; i < count; i++)
    from[i] -= factor * source[i];
}

static void pivot(Tableau *tableau, size_t leaving, size_t entering) {
  double *source = line(tableau, leaving), scale = 1 / source[entering];
  source[entering] = 1;
  for (size_t i = 0; i <= tableau->prices; i++)
    source[i] *= scale;
  for (size_t other = 0; other <= tableau->constraints; other++) {
    double *target = line(tableau, other), factor = target[entering];
    if (other == leaving || factor == 0)
      continue;
    target[entering] = 0;
    subtract_multiple(target, source, factor, tableau->prices + 1);
  }
  size_t swapped = tableau->basic[leaving];
  tableau->basic[leaving] = tableau->nonbasic[entering];
  tableau->nonbasic[entering] = swapped;
}

static bool improve(Tableau *tableau) {
  const double *objective = line(tableau, tableau->constraints);
  size_t entering = 0, leaving = SIZE_MAX;
  for (size_t i = 1; i < tableau->prices; i++)
    entering = objective[i] < objective[entering] ? i : entering;
  double tightest = 0;
  for (size_t i = 0; objective[entering] < -TOLERANCE && i < tableau->constraints; i++) {
    const double *cells = line(tableau, i);
    if (cells[entering] > TOLERANCE &&
        (leaving == SIZE_MAX || cells[tableau->prices] / cells[entering] < tightest))
      leaving = i, tightest = cells[tableau->prices] / cells[entering];
  }
  if (leaving != SIZE_MAX)
    pivot(tableau, leaving, entering);
  return leaving != SIZE_MAX;
}

double cover_prices(const Cover *cover, double *prices) {
  Tableau tableau = tableau_new(cover);
  for (size_t left = PIVOTS_PER_VARIABLE * tableau.prices; left && improve(&tableau); left--)
    continue;
  double total = 0;
  memset(prices, 0, cover->rows * sizeof *prices);
  for (size_t i = 0; i < tableau.constraints; i++)
    if (tableau.basic[i] < tableau.prices && line(&tableau, i)[tableau.prices] > 1e-5)
      total += prices[tableau.basic[i]] = line(&tableau, i)[tableau.prices];
  free(tableau.cells);
  free(tableau.basic);
  free(tableau.nonbasic);
  return total;
}
