#include "model/model_scores.h"

#include "base/hash.h"
#include "model/calibration.h"
#include "model/points.h"
#include "verify/scores.h"

#include <strings.h>

/* How many rows that were given one probability of a class have that class, and how many do not. */
typedef struct {
  double probability;
  double own, other;
} RowsAtProbability;
KHASH_MAP_INIT_INT64(ranks, RowsAtProbability)

/* The rows of an evaluated batch that have a value for one target. */
typedef struct {
  const Coverage *coverage;
  const Column *truth;
  const Word *rows;
  const double *weights;
} ScoredRows;

static double weight_of(const double *weights, size_t row) { return weights ? weights[row] : 1; }

size_t target_value_count(const Model *model, const ModelTarget *target) {
  return target->classes.count + (target_otherwise(model, target) != NULL);
}

/* A table that was saved again may spell a class as 1.0 or YES. */
int target_class_named(const Model *model, const ModelTarget *target, const char *text) {
  int similar = NO_CLASS;
  for (size_t i = 0; i < target_value_count(model, target); i++) {
    const char *value = target_value(model, target, (int)i);
    if (!strcmp(value, text))
      return (int)i;
    if (!strcasecmp(value, text) || cell_number(value, false) == cell_number(text, false))
      similar = (int)i;
  }
  return similar;
}

/* With several targets, a class is named as its predicate is. */
char *probability_name(const Model *model, const ModelTarget *target, int index) {
  bool alone = model->targets.count == 1;
  return format_string("p(%s%s%s)", alone ? "" : target->column, alone ? "" : " = ",
                       target_value(model, target, index));
}

/* Beside numbers alone, a yes-or-no target is scored as if it were the only one: on both classes.
 */
static bool has_several_labels(const Model *model) {
  size_t labels = 0;
  VEC_EACH (target, model->targets)
    labels += target->kind != NUMERIC;
  return labels > 1;
}

static json_t *describe_target(const Model *model, const ModelTarget *target) {
  json_t *scores = allocated(json_pack("{ss}", "column", target->column));
  int count = (int)target_value_count(model, target);
  for (int i = 0; i < count; i++) {
    const char *value = target_value(model, target, i), *yes = yes_for(value);
    field_append(scores, "classes", json_string(value));
    if (has_several_labels(model) && count == 2 && yes &&
        !strcmp(yes, target_value(model, target, !i)))
      json_object_set_new(scores, "unscored", json_string(value));
  }
  return scores;
}

static const char *class_key(const Model *model, const ModelTarget *target, int class) {
  return class < 0 ? "" : target_value(model, target, class);
}

/* The class of each of a column's texts; the caller frees them. */
static int *classes_of_texts(const Model *model, const ModelTarget *target, const Column *truth) {
  int *classes = NEW(int, truth->values.count);
  for (size_t i = 0; i < truth->values.count; i++)
    classes[i] = target_class_named(model, target, truth->values.items[i]);
  return classes;
}

static void count_probability(khash_t(ranks) * ranks, double probability, bool own, double weight) {
  uint64_t bits;
  memcpy(&bits, &probability, sizeof bits);
  int fresh;
  khint_t slot = kh_put(ranks, ranks, bits, &fresh);
  RowsAtProbability before = fresh ? (RowsAtProbability){0} : kh_value(ranks, slot);
  kh_value(ranks, slot) =
      (RowsAtProbability){probability, before.own + own * weight, before.other + !own * weight};
}

/* Rules give few distinct probabilities, so they are counted here and only then made JSON. */
static void rank_target(json_t *scores, const Model *model, const ModelTarget *target,
                        ScoredRows scored) {
  size_t count = target_value_count(model, target);
  int *actual = classes_of_texts(model, target, scored.truth);
  double *probabilities = NEW(double, count);
  khash_t(ranks) **ranks = NEW(khash_t(ranks) *, count);
  for (size_t i = 0; i < count; i++)
    ranks[i] = kh_init(ranks);
  BITSET_EACH (row, scored.rows, scored.coverage->words) {
    class_probabilities(scored.coverage, model, target, row, probabilities);
    for (size_t i = 0; i < count; i++)
      count_probability(ranks[i], probabilities[i],
                        actual[column_code(scored.truth, row) - 1] == (int)i,
                        weight_of(scored.weights, row));
  }
  for (size_t i = 0; i < count; i++) {
    RowsAtProbability at;
    kh_foreach_value(
        ranks[i], at,
        scores_rank(scores, target_value(model, target, (int)i), at.probability, at.own, at.other));
    kh_destroy(ranks, ranks[i]);
  }
  free(ranks);
  free(probabilities);
  free(actual);
}

static json_t *score_target(const Model *model, const ModelTarget *target, ScoredRows scored,
                            Word *wrong) {
  size_t texts = scored.truth->values.count, width = target_value_count(model, target) + 1;
  int *actual = classes_of_texts(model, target, scored.truth);
  double *counts = NEW(double, (texts * width)); /* by the cell's text, and 1 + the prediction */
  BITSET_EACH (row, scored.rows, scored.coverage->words) {
    size_t text = column_code(scored.truth, row) - 1;
    int predicted = coverage_class(scored.coverage, model, target, row);
    counts[text * width + (size_t)MAX(0, predicted + 1)] += weight_of(scored.weights, row);
    if (predicted < 0 || predicted != actual[text])
      bitset_add(wrong, row);
  }
  json_t *scores = describe_target(model, target);
  for (size_t i = 0; i < texts * width; i++)
    if (counts[i] > 0)
      scores_count(scores, class_key(model, target, actual[i / width]),
                   class_key(model, target, (int)(i % width) - 1), counts[i]);
  free(counts);
  free(actual);
  return scores;
}

static json_t *score_number(const ModelTarget *target, ScoredRows scored) {
  NumberErrors errors = {0};
  BITSET_EACH (row, scored.rows, scored.coverage->words) {
    double actual = column_number(scored.truth, row);
    double error = *coverage_totals(scored.coverage, target, row) - actual;
    double weight = weight_of(scored.weights, row);
    number_errors_add(
        &errors, (NumberErrors){weight, actual, 0, weight * error * error, weight * fabs(error)});
  }
  return number_scores(target->column, errors);
}

static double total_weight(const double *weights, const Word *rows, size_t words) {
  double total = 0;
  BITSET_EACH (row, rows, words)
    total += weights[row];
  return total;
}

json_t *model_scores(const Model *model, const Coverage *coverage, const Table *table,
                     const Word *chosen, const double *weights, Word *wrong, bool ranked) {
  size_t words = coverage->words;
  Word *rows = NEW(Word, 3 * words), *scored = rows + words, *mistaken = scored + words;
  json_t *scores = allocated(json_object());
  VEC_EACH (target, model->targets) {
    const Column *truth = table_find(table, target->column);
    column_test(truth, coverage->rows,
                &(Condition){.kind = target->kind == NUMERIC ? IS_NUMBER : IS_PRESENT}, rows);
    bitset_and(rows, rows, chosen ? chosen : rows, words);
    bitset_or(scored, scored, rows, words);
    Word *own = wrong ? wrong + (target - model->targets.items) * words : mistaken;
    ScoredRows known = {coverage, truth, rows, weights};
    json_t *counts = target->kind == NUMERIC ? score_number(target, known)
                                             : score_target(model, target, known, own);
    if (ranked && target_has_probabilities(model, target))
      rank_target(counts, model, target, known);
    field_append(scores, "targets", counts);
    bitset_or(mistaken, mistaken, own, words);
  }
  field_add(scores, "examples", (long)bitset_count(scored, words));
  field_add(scores, "mistaken", (long)bitset_count(mistaken, words));
  if (weights)
    json_object_update_new(scores,
                           json_pack("{sf sf}", "weight", total_weight(weights, scored, words),
                                     "lost", total_weight(weights, mistaken, words)));
  free(rows);
  return scores;
}
