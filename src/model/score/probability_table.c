#include "model/score/probability_table.h"

#include <math.h>

enum { MOST_COLUMNS = 13, NARROWEST_COLUMN = 5 };
/* The log-odds of about 95%. */
static const double USUAL_REACH = 3;

ProbabilityTable table_around_even_odds(double unit, double shift) {
  double half = (MOST_COLUMNS - 1) / 2.0;
  long step = lround(ceil(USUAL_REACH / unit / half));
  long reach = lround(fmin(half, ceil(USUAL_REACH / unit / (double)step)));
  return (ProbabilityTable){unit, shift, lround(-shift / unit) - reach * step, step, 2 * reach + 1};
}

ProbabilityTable table_between_totals(double unit, double least, double most) {
  double step = fmax(1, ceil((most - least) / (MOST_COLUMNS - 1)));
  return (ProbabilityTable){unit, 0, lround(least), lround(step),
                            lround(ceil((most - least) / step)) + 1};
}

static long total_at(ProbabilityTable table, long column) {
  return table.first + column * table.step;
}

static double probability_at(ProbabilityTable table, long column) {
  return 1 / (1 + exp(-table.unit * (double)total_at(table, column) - table.shift));
}

/* Decimals show how near to 0% or 100% it is, so that a rare class is not all zeroes. */
static char *percentage(double probability) {
  double gap = 100 * fmin(probability, 1 - probability);
  return format_string("%.*f%%",
                       gap >= 1      ? 0
                       : gap >= 0.1  ? 1
                       : gap >= 0.01 ? 2
                                     : 3,
                       100 * probability);
}

void write_totals_table(Text *text, const char *margin, ProbabilityTable table) {
  Text below = {0};
  text_printf(text, "%stotal      ", margin);
  for (long column = 0; column < table.columns; column++) {
    char *total = format_string("%ld", total_at(table, column));
    char *share = percentage(probability_at(table, column));
    int width = (int)MAX(NARROWEST_COLUMN, MAX(strlen(total), strlen(share)));
    text_printf(text, " %*s", width, total);
    text_printf(&below, " %*s", width, share);
    free(total);
    free(share);
  }
  text_printf(text, "\n%sprobability%s\n", margin, text_string(&below));
  VEC_FREE(below);
}

json_t *totals_table_json(ProbabilityTable table) {
  json_t *columns = allocated(json_array());
  for (long column = 0; column < table.columns; column++)
    json_array_append_new(columns,
                          json_pack("{sI sf}", "points", (json_int_t)total_at(table, column),
                                    "probability", probability_at(table, column)));
  return columns;
}
