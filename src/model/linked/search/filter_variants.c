/* Every filter on one cell, in one pass. Each example's terms are summarised by bucket, and each
 * filter adds one bucket to the one before it, or starts again. */
#include "model/linked/search/variants.h"

#include "base/numbers.h"

enum { LARGEST_SET = 12, FEWEST_VALUES_FOR_SETS = 4, COARSE_STRIDE = 4 };
static const double TUPLE_STEPS = 4, BUCKET_STEPS = 4;

typedef struct {
  uint8_t bucket;
  bool starts, is_offered;
  RowFilter filter;
} BucketChoice;
typedef VEC(BucketChoice) BucketChoices;

static void choose_bounds(const VariantMaker *maker, const Bucketing *cell, bool above,
                          BucketChoices *choices) {
  for (size_t i = 0; i < cell->count; i++) {
    size_t last = above ? cell->count - i : i + 1;
    bool offered = !maker->is_coarse || cell->count <= COARSE_STRIDE || last % COARSE_STRIDE == 2;
    VEC_PUSH(*choices,
             (BucketChoice){(uint8_t)(last + above), !i, offered, bound_filter(cell, last, above)});
  }
}

static void choose_values(VariantMaker *maker, const Bucketing *cell, BucketChoices *choices) {
  for (uint8_t bucket = 1; bucket <= cell->count; bucket++)
    VEC_PUSH(*choices,
             (BucketChoice){bucket, true, true,
                            values_filter(&maker->full->bound, cell, &bucket, 1, maker->arena)});
}

/* For each bucket, the errors on the examples that have a tuple in it. */
static void sum_errors(const VariantMaker *maker, const Tuples *tuples, const Bucketing *cell,
                       LossTerms *sums) {
  const Numbers *selected = &maker->terms.selected;
  size_t i = 0;
  for (size_t e = 0; e < maker->node->examples.count; e++) {
    Word seen = 0;
    uint32_t end = tuples->starts.items[maker->node->examples.items[e] + 1];
    for (; i < selected->count && selected->items[i] < end; i++)
      seen |= cell->buckets[selected->items[i]] <= cell->count
                  ? BIT(cell->buckets[selected->items[i]])
                  : 0;
    EACH_BIT (bucket, seen) {
      sums[bucket].residual += maker->node->errors.items[e].residual;
      sums[bucket].weight += maker->node->errors.items[e].weight;
    }
  }
}

static int by_step(const void *a, const void *b, void *sums) {
  uint8_t i = *(const uint8_t *)a, j = *(const uint8_t *)b;
  double first = newton_step(((LossTerms *)sums)[i]), second = newton_step(((LossTerms *)sums)[j]);
  return first != second ? COMPARE(first, second) : COMPARE(i, j);
}

/* Ever larger sets of the values whose examples the model most overrates, and most underrates. */
static void choose_sets(VariantMaker *maker, const Tuples *tuples, const Bucketing *cell,
                        BucketChoices *choices) {
  LossTerms sums[MOST_BUCKETS] = {0};
  sum_errors(maker, tuples, cell, sums);
  uint8_t order[MOST_BOUNDS], set[LARGEST_SET];
  for (uint8_t i = 0; i < cell->count; i++)
    order[i] = i + 1;
  qsort_r(order, cell->count, sizeof *order, by_step, sums);
  for (int from_top = 0; from_top < 2; from_top++)
    for (size_t i = 0; i < MIN(LARGEST_SET, cell->count - 1); i++) {
      set[i] = order[from_top ? cell->count - 1 - i : i];
      VEC_PUSH(*choices,
               (BucketChoice){set[i], !i, i > 0,
                              values_filter(&maker->full->bound, cell, set, i + 1, maker->arena)});
    }
}

/* That a label is unknown says only that its row is one to predict. */
static void choose_missing(const VariantMaker *maker, const Bucketing *cell,
                           BucketChoices *choices) {
  const BoundSchema *bound = &maker->full->bound;
  if (!cell->has_missing || bound->columns.items[cell->cell.column].is_label)
    return;
  VEC_PUSH(*choices, (BucketChoice){MISSING_BUCKET, true, true, missing_filter(bound, cell, true)});
  for (size_t bucket = 1; bucket <= cell->count + 1; bucket++)
    VEC_PUSH(*choices, (BucketChoice){(uint8_t)bucket, bucket == 1, bucket == cell->count + 1,
                                      missing_filter(bound, cell, false)});
}

static BucketChoices list_choices(VariantMaker *maker, const Tuples *tuples, const Bucketing *cell,
                                  bool as_share) {
  BucketChoices choices = {0};
  bool is_age = cell->cell.column == ROW_AGE;
  if (cell->ordered && (is_age || !as_share))
    choose_bounds(maker, cell, false, &choices);
  if (cell->ordered && !is_age)
    choose_bounds(maker, cell, true, &choices);
  if (!cell->ordered)
    choose_values(maker, cell, &choices);
  if (!cell->ordered && !maker->is_coarse && cell->count >= FEWEST_VALUES_FOR_SETS)
    choose_sets(maker, tuples, cell, &choices);
  if (!as_share && !is_age)
    choose_missing(maker, cell, &choices);
  return choices;
}

/* Sets `values`, whose entries for one choice lie `stride` apart from the next one's. */
static void apply_choices(const BucketChoices *choices, const Summary *buckets,
                          AggregateFunction function, double known, double *values, size_t stride) {
  Summary summary = NO_TERMS;
  VEC_EACH (choice, *choices) {
    if (choice->starts)
      summary = buckets[choice->bucket];
    else if (buckets[choice->bucket].count > 0)
      summary_merge(&summary, &buckets[choice->bucket]);
    if (!choice->is_offered)
      continue;
    *values = known < 0   ? summary_result(&summary, function)
              : known > 0 ? summary.count / known
                          : NAN;
    values += stride;
  }
}

static void compute_values(VariantMaker *maker, const PathAggregate *parent, const Bucketing *cell,
                           const BucketChoices *choices, bool as_share) {
  const SelectedTerms *terms = &maker->terms;
  const Numbers *examples = &maker->node->examples;
  VEC_RESERVE(maker->values, choices->count * examples->count);
  Summary buckets[MOST_BUCKETS];
  for (size_t bucket = 0; bucket < MOST_BUCKETS; bucket++)
    buckets[bucket] = NO_TERMS;
  for (size_t e = 0, i = 0; e < examples->count; e++) {
    size_t first = i;
    uint32_t end = parent->path->tuples.starts.items[examples->items[e] + 1];
    for (; i < terms->selected.count && terms->selected.items[i] < end; i++)
      summary_add(&buckets[cell->buckets[terms->selected.items[i]]], terms->terms.items[i],
                  term_age(terms, i));
    double known = as_share ? (double)(i - first) - buckets[MISSING_BUCKET].count : -1;
    apply_choices(choices, buckets, parent->aggregate.function, known, maker->values.items + e,
                  examples->count);
    for (size_t j = first; j < MIN(i, first + MOST_BUCKETS); j++)
      buckets[i - first < MOST_BUCKETS ? cell->buckets[terms->selected.items[j]] : j - first] =
          NO_TERMS;
  }
  maker->steps += TUPLE_STEPS * (double)terms->selected.count +
                  BUCKET_STEPS * (double)(choices->count * examples->count);
}

static bool comes_after(const RowFilter *a, const RowFilter *b) {
  return a->row != b->row ? a->row > b->row : filter_column(a) > filter_column(b);
}

bool add_filter(Aggregate *aggregate, RowFilter filter, Arena *arena) {
  for (RowFilter *old = aggregate->filters; old < aggregate->filters + aggregate->filter_count;
       old++)
    if (old->row == filter.row && filter_column(old) == filter_column(&filter)) {
      Condition first = old->test;
      return filter.window == 0 && first.kind != IS_BETWEEN &&
             condition_merge(&first, &filter.test, BOTH, false, arena, &old->test) == MERGED &&
             old->test.kind == IS_BETWEEN && !old->test.negated;
    }
  size_t place = aggregate->filter_count++;
  /* One order, so that the same filters get the same name. */
  for (; place && comes_after(&aggregate->filters[place - 1], &filter); place--)
    aggregate->filters[place] = aggregate->filters[place - 1];
  aggregate->filters[place] = filter;
  return true;
}

void offer_filters(VariantMaker *maker, const PathAggregate *parent, const Bucketing *cell,
                   bool as_share) {
  BucketChoices choices = list_choices(maker, &parent->path->tuples, cell, as_share);
  if (choices.count && !run_stopped(maker->full->bound.database->run)) {
    compute_values(maker, parent, cell, &choices, as_share);
    double *values = maker->values.items;
    VEC_EACH (choice, choices) {
      if (!choice->is_offered)
        continue;
      PathAggregate variant = *parent;
      if (as_share) {
        variant.aggregate.function = AGGREGATE_SHARE;
        variant.aggregate.counted = choice->filter;
      }
      if (as_share || add_filter(&variant.aggregate, choice->filter, maker->arena))
        offer_variant(maker, &variant, values);
      values += maker->node->examples.count;
    }
  }
  VEC_FREE(choices);
}
