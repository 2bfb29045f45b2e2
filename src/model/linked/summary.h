/* What the functions of an aggregate need to know of one example's terms. */
#ifndef LAKATOS_MODEL_LINKED_SUMMARY_H
#define LAKATOS_MODEL_LINKED_SUMMARY_H

#include "model/linked/tuples.h"

typedef struct {
  double count, sum, least, greatest;
  double latest, least_age;
} Summary;

static const Summary NO_TERMS = {0, 0, INFINITY, -INFINITY, -INFINITY, INFINITY};

static inline void summary_merge(Summary *summary, const Summary *more) {
  summary->count += more->count;
  summary->sum += more->sum;
  summary->least = MIN(summary->least, more->least);
  summary->greatest = MAX(summary->greatest, more->greatest);
  if (more->least_age < summary->least_age ||
      (more->least_age == summary->least_age && more->latest > summary->latest)) {
    summary->latest = more->latest;
    summary->least_age = more->least_age;
  }
}

static inline void summary_add(Summary *summary, double term, double age) {
  if (!isnan(term))
    summary_merge(summary, &(Summary){1, term, term, term, term, age});
}

/* The tuples of some examples that pass an aggregate's filters, in order, and their terms. All
 * zeroes is empty. */
typedef struct {
  Numbers selected;
  bool wants_commonest;    /* it is then summarised as the greatest */
  VEC(double) terms, ages; /* the ages are those of the value's row, and only for `latest` */
} SelectedTerms;

/* `examples` are rising places in tuples->starts. See tuples_filter() for `whole`. */
void terms_select(SelectedTerms *terms, const Tuples *tuples, const BoundSchema *bound,
                  const Aggregate *aggregate, bool whole, const Numbers *examples);
/* Reads the terms of the selected tuples, for an aggregate with the same filters. */
void terms_read(SelectedTerms *terms, const Tuples *tuples, const BoundSchema *bound,
                const Aggregate *aggregate);
static inline double term_age(const SelectedTerms *terms, size_t i) {
  return terms->ages.count ? terms->ages.items[i] : 0;
}
void terms_summarise(const SelectedTerms *terms, const Tuples *tuples, const Numbers *examples,
                     Summary *summaries);
void terms_free_selected(SelectedTerms *terms);

/* Before any comparison or rounding; NaN if it is missing. */
static inline double summary_result(const Summary *summary, AggregateFunction function) {
  if (function == AGGREGATE_COUNT || function == AGGREGATE_SUM)
    return summary->sum;
  if (summary->count == 0)
    return NAN;
  if (function == AGGREGATE_SHARE || function == AGGREGATE_MEAN)
    return summary->sum / summary->count;
  return function == AGGREGATE_LEAST    ? summary->least
         : function == AGGREGATE_LATEST ? summary->latest
                                        : summary->greatest;
}

/* Applies the aggregate's comparison and rounding to the results for these rows of the examples'
 * table. */
void finish_results(const BoundSchema *bound, const Aggregate *aggregate, const uint32_t *rows,
                    size_t count, double *results);

#endif
