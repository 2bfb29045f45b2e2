/* Tests for sets of a column's values. For one class, the best sets are the values in which it is
 * commonest, down to some rate (Breiman and others, 1984), so they are ordered as thresholds are.
 */
#include "model/rules/value_sets.h"

#include "base/numbers.h"

/* With fewer values, the search finds a set as easily from the single ones. */
enum { FEWEST_VALUES = 12, SETS_TRIED = 12 };
/* A value of one row says nothing of any other. */
static const double FEWEST_ROWS = 2;

typedef struct {
  const char *text;
  double rows, hits, rate;
} ValueRate;
typedef VEC(ValueRate) ValueRates;

static int by_rate(const void *a, const void *b) {
  const ValueRate *first = a, *second = b;
  return first->rate != second->rate ? COMPARE(second->rate, first->rate)
                                     : strcmp(first->text, second->text);
}

/* Highest first. Each rate is drawn towards the mean by one row. */
static ValueRates rank_values(const Column *column, size_t rows, const Word *judged,
                              const Word *wanted, bool opposite) {
  ValueRate *all = NEW(ValueRate, column->values.count + 1);
  double count = 0, hits = 0;
  BITSET_EACH (row, judged, bitset_words(rows)) {
    bool hit = bitset_has(wanted, row) != opposite;
    all[column_code(column, row)].rows++;
    all[column_code(column, row)].hits += hit;
    count++;
    hits += hit;
  }
  ValueRates rates = {0};
  for (size_t code = 1; code <= column->values.count; code++)
    if (all[code].rows >= FEWEST_ROWS)
      VEC_PUSH(rates, (ValueRate){column->values.items[code - 1], all[code].rows, all[code].hits,
                                  (all[code].hits + hits / count) / (all[code].rows + 1)});
  free(all);
  VEC_SORT(rates, by_rate);
  return rates;
}

static ValueRate total_of(const ValueRates *rates) {
  ValueRate all = {0};
  VEC_EACH (value, *rates) {
    all.rows += value->rows;
    all.hits += value->hits;
  }
  return all;
}

/* Pearson's test. Without it, the values that chance favoured would make a set. */
static bool rates_differ(const ValueRates *rates) {
  static const double STANDARD_DEVIATIONS = 4;
  ValueRate all = total_of(rates);
  double mean = all.hits / all.rows, squares = 0, freedom = (double)rates->count - 1;
  VEC_EACH (value, *rates)
    squares += pow(value->hits - mean * value->rows, 2) / value->rows;
  return squares > mean * (1 - mean) * (freedom + STANDARD_DEVIATIONS * sqrt(2 * freedom));
}

/* How many of the first values to take for the least Gini impurity. */
static size_t purest_prefix(const ValueRates *rates) {
  ValueRate all = total_of(rates);
  double rows = 0, hits = 0, purest = 0;
  size_t best = 0;
  for (size_t count = 1; count < rates->count; count++) {
    rows += rates->items[count - 1].rows;
    hits += rates->items[count - 1].hits;
    double purity = hits * hits / rows + (all.hits - hits) * (all.hits - hits) / (all.rows - rows);
    best = purity > purest ? count : best;
    purest = fmax(purest, purity);
  }
  return best;
}

/* The values were chosen by their labels, so a set pays in full for which ones it has. */
static double subset_bits(double values, double chosen) {
  int sign;
  return (lgamma_r(values + 1, &sign) - lgamma_r(chosen + 1, &sign) -
          lgamma_r(values - chosen + 1, &sign)) /
         M_LN2;
}

/* A set has at most half of the values; the opposite order gives the others. */
static void offer_sets(Inputs *inputs, const Column *column, uint32_t subject, size_t rows,
                       const ValueRates *rates) {
  size_t most = rates->count / 2, purest = purest_prefix(rates);
  size_t stride = (most + SETS_TRIED - 1) / SETS_TRIED;
  bool first = true;
  for (size_t count = 2; count <= most; count++) {
    if (count != purest && count % stride)
      continue;
    const char **texts = arena_allocate(&inputs->values, count, sizeof *texts);
    for (size_t i = 0; i < count; i++)
      texts[i] = rates->items[i].text;
    Condition test = among_texts(subject, texts, count);
    Signal *signal = inputs_add(inputs, test, first);
    signal->bits += (float)subset_bits((double)rates->count, (double)count);
    column_test(column, rows, &test, signal->rows);
    first = false;
  }
}

void inputs_add_value_sets(Inputs *inputs, const Dataset *dataset, const Word *judged,
                           const Word *wanted) {
  for (uint32_t subject = 0; subject < dataset->features.count; subject++) {
    const Column *column = &dataset->table->columns.items[dataset->features.items[subject]];
    for (int opposite = 0; opposite < 2 && column->values.count >= FEWEST_VALUES; opposite++) {
      ValueRates rates = rank_values(column, dataset->table->rows, judged, wanted, opposite);
      if (rates.count >= FEWEST_VALUES && rates_differ(&rates))
        offer_sets(inputs, column, subject, dataset->table->rows, &rates);
      VEC_FREE(rates);
    }
  }
}

/* The other values of a column that has one in every row; NULL unless they are fewer. */
static const char **other_values(Inputs *inputs, const Column *column, size_t rows,
                                 const Condition *test, size_t *count) {
  if (2 * MAX(test->count, 1) <= column->values.count)
    return NULL;
  for (size_t row = 0; row < rows; row++)
    if (!column_code(column, row))
      return NULL;
  const char **others = arena_allocate(&inputs->values, column->values.count, sizeof *others);
  VEC_EACH (value, column->values)
    if (cell_passes(test, *value, NAN))
      others[(*count)++] = *value;
  return *count ? others : NULL;
}

void state_sets_positively(Inputs *inputs, const Dataset *dataset, Model *model) {
  VEC_EACH (index, model->order)
    VEC_EACH (rule, model->concepts.items[*index].rules)
      VEC_EACH (test, rule->body) {
        if (!tests_text(test) || !test->negated)
          continue;
        const Column *column =
            &dataset->table->columns.items[dataset->features.items[test->subject]];
        size_t count = 0;
        const char **others = other_values(inputs, column, dataset->table->rows, test, &count);
        if (others)
          *test = among_texts(test->subject, others, count);
        condition_keep(test, &model->strings);
      }
}
