/* The table from a score's total to the probability of the first of two classes. */
#ifndef LAKATOS_MODEL_SCORE_PROBABILITY_TABLE_H
#define LAKATOS_MODEL_SCORE_PROBABILITY_TABLE_H

#include "base/json.h"

/* The log-odds of a total are `unit` times it, plus `shift`. */
typedef struct {
  double unit, shift;
  long first, step, columns; /* the totals that are shown */
} ProbabilityTable;

/* From about 5% to about 95%. */
ProbabilityTable table_around_even_odds(double unit, double shift);
ProbabilityTable table_between_totals(double unit, double least, double most);
/* Two lines, each of which starts with `margin`. */
void write_totals_table(Text *text, const char *margin, ProbabilityTable table);
/* A list of {points, probability}. */
json_t *totals_table_json(ProbabilityTable table);

#endif
