#include "model/linked/summary.h"

#include "base/numbers.h"

void terms_select(SelectedTerms *terms, const Tuples *tuples, const BoundSchema *bound,
                  const Aggregate *aggregate, bool whole, const Numbers *examples) {
  Numbers *selected = &terms->selected;
  selected->count = 0;
  VEC_RESERVE(*selected, tuple_count(tuples));
  VEC_EACH (example, *examples)
    for (uint32_t t = tuples->starts.items[*example]; t < tuples->starts.items[*example + 1]; t++)
      selected->items[selected->count++] = t;
  tuples_filter(tuples, bound, aggregate, whole, selected);
}

void terms_read(SelectedTerms *terms, const Tuples *tuples, const BoundSchema *bound,
                const Aggregate *aggregate) {
  terms->terms.count = terms->selected.count;
  terms->wants_commonest = aggregate->function == AGGREGATE_COMMONEST;
  terms->ages.count = aggregate->function == AGGREGATE_LATEST ? terms->selected.count : 0;
  VEC_RESERVE(terms->terms, terms->terms.count);
  VEC_RESERVE(terms->ages, terms->ages.count);
  tuples_terms(tuples, bound, aggregate, &terms->selected, terms->terms.items);
  if (terms->ages.count)
    tuples_cells(tuples, bound, aggregate->row, ROW_AGE, &terms->selected, terms->ages.items);
}

static double commonest(const double *terms, size_t count) {
  double *sorted = NEW(double, count), found = NAN;
  size_t known = 0, most = 0;
  for (size_t i = 0; i < count; i++)
    if (!isnan(terms[i]))
      sorted[known++] = terms[i];
  qsort(sorted, known, sizeof *sorted, compare_doubles);
  for (size_t i = 0, run = 0; i < known; i++) {
    run = i && sorted[i] == sorted[i - 1] ? run + 1 : 1;
    found = run >= most ? sorted[i] : found;
    most = MAX(most, run);
  }
  free(sorted);
  return found;
}

void terms_summarise(const SelectedTerms *terms, const Tuples *tuples, const Numbers *examples,
                     Summary *summaries) {
  size_t i = 0;
  VEC_EACH (example, *examples) {
    Summary summary = NO_TERMS;
    size_t first = i;
    uint32_t end = tuples->starts.items[*example + 1];
    for (; i < terms->selected.count && terms->selected.items[i] < end; i++)
      summary_add(&summary, terms->terms.items[i], term_age(terms, i));
    if (terms->wants_commonest && summary.count > 0)
      summary.greatest = commonest(terms->terms.items + first, i - first);
    *summaries++ = summary;
  }
}

void terms_free_selected(SelectedTerms *terms) {
  VEC_FREE(terms->selected);
  VEC_FREE(terms->terms);
  VEC_FREE(terms->ages);
}

static double compared(double result, double own, OwnComparison comparison) {
  double value = comparison == MINUS_OWN ? result - own : result / own;
  return isfinite(own) && isfinite(value) ? value : NAN;
}

void finish_results(const BoundSchema *bound, const Aggregate *aggregate, const uint32_t *rows,
                    size_t count, double *results) {
  for (size_t i = 0; aggregate->comparison && i < count; i++)
    results[i] =
        compared(results[i], slot_number(bound->columns.items[aggregate->own].cells, rows[i]),
                 aggregate->comparison);
  int decimals = aggregate_decimals(bound->model, aggregate);
  double scale = pow(10, decimals);
  /* Adding zero turns -0.0 into 0.0. */
  for (size_t i = 0; decimals != NOT_ROUNDED && i < count; i++)
    results[i] = round(results[i] * scale) / scale + 0;
}
