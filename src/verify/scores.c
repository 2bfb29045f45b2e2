#include "verify/scores.h"

#include "base/numbers.h"

#include <float.h>
#include <math.h>

/* A true class that was given less counts as given this, so that the log loss is finite. */
static const double LEAST_PROBABILITY = 1e-15;

/* One class against the rest, by weight. */
typedef struct {
  double tp, fn, tn, fp;
} ClassCounts;

/* A whole count stays an integer in JSON. */
static json_t *count_json(double count) {
  return count == floor(count) && count < 0x1p53 ? json_integer((json_int_t)count)
                                                 : json_real(count);
}

static void add_count(json_t *object, const char *name, double count) {
  json_object_set_new(object, name, count_json(field_real(object, name) + count));
}

json_t *task_scores(Confusion counts) {
  json_t *target = allocated(json_pack("{s[ss]}", "classes", "positive", "negative"));
  scores_count(target, "positive", "positive", (double)counts.tp);
  scores_count(target, "positive", "negative", (double)counts.fn);
  scores_count(target, "negative", "negative", (double)counts.tn);
  scores_count(target, "negative", "positive", (double)counts.fp);
  json_int_t mistaken = counts.fn + counts.fp;
  return allocated(json_pack("{sI sI s[o]}", "examples", counts.tp + counts.tn + mistaken,
                             "mistaken", mistaken, "targets", target));
}

void scores_count(json_t *target, const char *actual, const char *predicted, double count) {
  add_count(field_object(field_object(target, "matrix"), actual), predicted, count);
}

/* To the digits that `predict --scores` prints, so that its output gives the same figures. */
void scores_rank(json_t *target, const char *class, double probability, double own, double other) {
  char *key = format_string("%.9g", probability);
  json_t *counts = field_object(field_object(field_object(target, "ranks"), class), key);
  add_count(counts, "own", own);
  add_count(counts, "other", other);
  free(key);
}

/* Chan's update, which unlike a sum of squares loses nothing where the mean is large. */
void number_errors_add(NumberErrors *total, NumberErrors part) {
  double count = total->count + part.count, gap = part.mean - total->mean;
  double share = count > 0 ? part.count / count : 0;
  *total = (NumberErrors){count, total->mean + gap * share,
                          total->deviations + part.deviations + gap * gap * total->count * share,
                          total->squared + part.squared, total->absolute + part.absolute};
}

/* JSON has no infinity. */
static double finite_figure(double figure) { return fmax(-DBL_MAX, fmin(DBL_MAX, figure)); }

json_t *number_scores(const char *column, NumberErrors errors) {
  return allocated(json_pack("{ss s[fffff]}", "column", column, "errors", errors.count,
                             finite_figure(errors.mean), finite_figure(errors.deviations),
                             finite_figure(errors.squared), finite_figure(errors.absolute)));
}

/* False for any other part of the scores. */
static bool read_errors(const json_t *target, NumberErrors *errors) {
  json_t *list = json_object_get(target, "errors");
  return json_is_array(list) &&
         !json_unpack(list, "[FFFFF]", &errors->count, &errors->mean, &errors->deviations,
                      &errors->squared, &errors->absolute);
}

void scores_pool(json_t *total, json_t *part) {
  assert(json_typeof(total) == json_typeof(part));
  NumberErrors errors, more;
  if (read_errors(total, &errors) && read_errors(part, &more)) {
    number_errors_add(&errors, more);
    json_object_update_new(total, number_scores(field_text(part, "column"), errors));
    return;
  }
  for (size_t i = 0; i < json_array_size(part); i++)
    scores_pool(json_array_get(total, i), json_array_get(part, i));
  JSON_FIELDS (key, value, part)
    if (json_is_number(value))
      add_count(total, key, json_number_value(value));
    else if (json_object_get(total, key))
      scores_pool(json_object_get(total, key), value);
    else
      json_object_set_new(total, key, json_deep_copy(value));
}

static double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

static double f1_of(ClassCounts counts) {
  return ratio(2.0 * counts.tp, 2.0 * counts.tp + counts.fn + counts.fp);
}

static ClassCounts confusion_of(const json_t *target, const char *class) {
  double cells[2][2] = {0};
  JSON_FIELDS (actual, row, json_object_get(target, "matrix"))
    JSON_FIELDS (predicted, count, row)
      cells[!strcmp(actual, class)][!strcmp(predicted, class)] += json_number_value(count);
  return (ClassCounts){.tp = cells[1][1], .fn = cells[1][0], .tn = cells[0][0], .fp = cells[0][1]};
}

static int by_probability(const void *a, const void *b) {
  return COMPARE(((const ProbabilityRank *)a)->probability,
                 ((const ProbabilityRank *)b)->probability);
}

ProbabilityRanks sorted_ranks(json_t *ranks) {
  ProbabilityRanks sorted = {0};
  JSON_FIELDS (key, counts, ranks)
    VEC_PUSH(sorted, (ProbabilityRank){strtod(key, NULL), field_real(counts, "own"),
                                       field_real(counts, "other")});
  VEC_SORT(sorted, by_probability);
  return sorted;
}

/* The mean, over the class's examples, of the precision among all that rank at least as high. */
static double average_precision(json_t *ranks) {
  ProbabilityRanks sorted = sorted_ranks(ranks);
  double own = 0, all = 0, sum = 0;
  for (size_t i = sorted.count; i--;) {
    own += sorted.items[i].own;
    all += sorted.items[i].own + sorted.items[i].other;
    sum += sorted.items[i].own * ratio(own, all);
  }
  VEC_FREE(sorted);
  return ratio(sum, own);
}

/* The chance that an example of the class is given a higher probability of it than another example
 * is, with a tie as half; NaN unless there are both. */
static double area_under_curve(json_t *ranks) {
  ProbabilityRanks sorted = sorted_ranks(ranks);
  double own = 0, others = 0, wins = 0;
  VEC_EACH (rank, sorted) {
    wins += rank->own * (others + rank->other / 2);
    own += rank->own;
    others += rank->other;
  }
  VEC_FREE(sorted);
  return own * others > 0 ? wins / (own * others) : NAN;
}

/* In natural units, summed over the examples. One whose class the model lacks was given nothing. */
static double total_log_loss(const json_t *target) {
  double loss = 0;
  JSON_FIELDS (class, ranks, json_object_get(target, "ranks"))
    JSON_FIELDS (key, counts, ranks)
      loss -= field_real(counts, "own") * log(fmax(strtod(key, NULL), LEAST_PROBABILITY));
  JSON_FIELDS (predicted, count, json_object_get(json_object_get(target, "matrix"), ""))
    loss -= json_number_value(count) * log(LEAST_PROBABILITY);
  return loss;
}

static json_t *class_figures(const json_t *target, json_t *class, ClassCounts counts) {
  json_t *column = json_object_get(target, "column");
  return json_pack("{sO* sO* so so so so sf sf sf}", "column", column, "value",
                   column ? class : NULL, "tp", count_json(counts.tp), "fn", count_json(counts.fn),
                   "tn", count_json(counts.tn), "fp", count_json(counts.fp), "precision",
                   ratio(counts.tp, counts.tp + counts.fp), "recall",
                   ratio(counts.tp, counts.tp + counts.fn), "f1", f1_of(counts));
}

/* Sums over the classes of all targets. A class that is neither present nor predicted has no F1,
 * and one that is absent has no recall or AUC. */
typedef struct {
  json_t *classes;
  ClassCounts pooled;
  double cells, right_cells, f1, with_f1, recall, with_recall, auc, with_auc, log_loss;
  bool ranked;
} ClassSums;

static void sum_classes(ClassSums *sums, const json_t *target) {
  const json_t *ranks = json_object_get(target, "ranks");
  sums->ranked |= ranks != NULL;
  sums->log_loss += total_log_loss(target);
  JSON_EACH (class, json_object_get(target, "classes")) {
    ClassCounts counts = confusion_of(target, json_string_value(class));
    sums->cells += class_index ? 0 : counts.tp + counts.fn + counts.tn + counts.fp;
    sums->right_cells += counts.tp;
    if (json_equal(class, json_object_get(target, "unscored")))
      continue;
    json_t *figures = class_figures(target, (json_t *)class, counts);
    json_array_append_new(sums->classes, figures);
    double auc = area_under_curve(json_object_get(ranks, json_string_value(class)));
    if (!isnan(auc)) {
      json_object_set_new(figures, "auc", json_real(auc));
      json_object_set_new(
          figures, "average_precision",
          json_real(average_precision(json_object_get(ranks, json_string_value(class)))));
      sums->auc += auc;
      sums->with_auc++;
    }
    sums->pooled.tp += counts.tp;
    sums->pooled.fn += counts.fn;
    sums->pooled.fp += counts.fp;
    sums->f1 += f1_of(counts);
    sums->with_f1 += counts.tp + counts.fn + counts.fp > 0;
    sums->recall += ratio(counts.tp, counts.tp + counts.fn);
    sums->with_recall += counts.tp + counts.fn > 0;
  }
}

static json_t *figures_of_classes(const json_t *scores, const json_t *targets) {
  ClassSums sums = {.classes = allocated(json_array())};
  JSON_EACH (target, targets)
    sum_classes(&sums, target);
  json_int_t examples = field_integer(scores, "examples");
  bool weighted = json_object_get(scores, "weight");
  double weight = field_real(scores, weighted ? "weight" : "examples");
  double lost = field_real(scores, weighted ? "lost" : "mistaken");
  double accuracy = ratio(sums.right_cells, sums.cells);
  json_t *figures =
      json_array_size(targets) > 1
          ? json_pack("{sf sf sf}", "hamming_accuracy", accuracy, "subset_accuracy",
                      ratio(weight - lost, weight), "micro_f1", f1_of(sums.pooled))
          : json_pack("{sf}", "balanced_accuracy", ratio(sums.recall, sums.with_recall));
  json_object_set_new(figures, "accuracy", json_real(accuracy));
  if (sums.with_auc > 0)
    json_object_set_new(figures, "auc", json_real(sums.auc / sums.with_auc));
  if (sums.ranked)
    json_object_set_new(figures, "log_loss", json_real(ratio(sums.log_loss, sums.cells)));
  if (json_object_get(json_array_get(targets, 0), "column"))
    json_object_update_new(figures,
                           json_pack("{sI sf sO}", "rows", examples, "macro_f1",
                                     ratio(sums.f1, sums.with_f1), "classes", sums.classes));
  else
    json_object_update(figures, json_array_get(sums.classes, 0));
  json_decref(sums.classes);
  return allocated(figures);
}

/* Where the truth does not vary, R² is 1 without errors and else 0, as in scikit-learn. */
static json_t *figures_of_number(const char *column, NumberErrors errors) {
  double r2 = errors.deviations > 0 ? 1 - errors.squared / errors.deviations : errors.squared == 0;
  return json_pack("{ss so sf sf sf}", "column", column, "rows", count_json(errors.count), "r2",
                   finite_figure(r2), "rmse", sqrt(ratio(errors.squared, errors.count)), "mae",
                   ratio(errors.absolute, errors.count));
}

/* Errors in different units have no mean. */
static void add_numbers(json_t *figures, const json_t *scores, json_t *numbers) {
  double r2 = 0;
  JSON_EACH (number, numbers)
    r2 += field_real(number, "r2") / (double)json_array_size(numbers);
  json_object_update_new(figures, json_pack("{sI sf sO}", "rows",
                                            (json_int_t)field_integer(scores, "examples"), "r2", r2,
                                            "numbers", numbers));
  if (json_array_size(numbers) == 1) {
    field_copy(figures, json_array_get(numbers, 0), "rmse");
    field_copy(figures, json_array_get(numbers, 0), "mae");
  }
}

/* As in a learned program's result, `tn` and `fp` are of the listed examples. The ratios are of
 * all.
 */
static void set_implied_apart(json_t *figures, const json_t *implied) {
  double tn = field_real(implied, "tn"), fp = field_real(implied, "fp");
  add_count(figures, "tn", -tn);
  add_count(figures, "fp", -fp);
  json_object_update_new(
      figures, json_pack("{so so}", "implied_fp", count_json(fp), "implied_negatives",
                         field_true(implied, "endless") ? json_null() : count_json(tn + fp)));
}

json_t *score_figures(const json_t *scores) {
  json_t *with_classes = allocated(json_array()), *numbers = allocated(json_array());
  NumberErrors errors;
  JSON_EACH (target, json_object_get(scores, "targets"))
    if (read_errors(target, &errors))
      json_array_append_new(numbers, figures_of_number(field_text(target, "column"), errors));
    else
      json_array_append(with_classes, (json_t *)target);
  json_t *figures = json_array_size(numbers) && !json_array_size(with_classes)
                        ? allocated(json_object())
                        : figures_of_classes(scores, with_classes);
  if (json_array_size(numbers))
    add_numbers(figures, scores, numbers);
  if (json_object_get(scores, "implied"))
    set_implied_apart(figures, json_object_get(scores, "implied"));
  json_decref(with_classes);
  json_decref(numbers);
  return figures;
}

void write_figures(Text *text, const json_t *figures) {
  const char *accuracy = json_object_get(figures, "micro_f1") ? "Hamming accuracy" : "accuracy";
  const char *const labels[][2] = {{"precision", "precision"},
                                   {"recall", "recall"},
                                   {"f1", "F1"},
                                   {"accuracy", accuracy},
                                   {"balanced_accuracy", "balanced accuracy"},
                                   {"subset_accuracy", "subset accuracy"},
                                   {"micro_f1", "micro F1"},
                                   {"macro_f1", "macro F1"},
                                   {"auc", "AUC"},
                                   {"average_precision", "average precision"},
                                   {"log_loss", "log loss"},
                                   {"r2", "R²"}};
  int digits = json_object_get(figures, "rows") ? 4 : 3;
  for (size_t i = 0, start = text->count; i < COUNT_OF(labels); i++)
    if (json_object_get(figures, labels[i][0]))
      text_printf(text, "%s%s %.*f", text->count > start ? ", " : "", labels[i][1], digits,
                  field_real(figures, labels[i][0]));
  if (json_object_get(figures, "rmse"))
    text_printf(text, ", RMSE %.6g, MAE %.6g", field_real(figures, "rmse"),
                field_real(figures, "mae"));
}

static void write_numbers(Text *text, const json_t *numbers) {
  if (json_array_size(numbers) < 2)
    return;
  text_add(text, "\n     rows        R²         RMSE          MAE  number\n");
  JSON_EACH (number, numbers)
    text_printf(text, "%9.9g %9.4f %12.6g %12.6g  %s\n", field_real(number, "rows"),
                field_real(number, "r2"), field_real(number, "rmse"), field_real(number, "mae"),
                field_text(number, "column"));
}

static void write_matrix(Text *text, const char *margin, const json_t *figures) {
  text_printf(text, "%s%20s %13s\n%spositive %11ld %13ld\n%snegative %11ld %13ld\n", margin,
              "entailed", "not entailed", margin, field_integer(figures, "tp"),
              field_integer(figures, "fn"), margin, field_integer(figures, "fp"),
              field_integer(figures, "tn"));
  const json_t *implied = json_object_get(figures, "implied_negatives");
  long proved = field_integer(figures, "implied_fp");
  if (json_is_null(implied))
    text_printf(text, "%sproves %ld of the implied negatives\n", margin, proved);
  else if (implied)
    text_printf(text, "%sproves %ld of the %.0f implied negatives\n", margin, proved,
                json_number_value(implied));
  text_add(text, margin);
}

void write_scores(Text *text, const char *margin, const json_t *figures) {
  const json_t *classes = json_object_get(figures, "classes");
  if (json_object_get(figures, "rows"))
    text_printf(text, "%ld rows: ", field_integer(figures, "rows"));
  else
    write_matrix(text, margin, figures);
  write_figures(text, figures);
  text_add(text, classes ? "\n\n     rows precision    recall        F1  class\n" : "\n");
  JSON_EACH (class, classes)
    text_printf(text, "%9.9g %9.4f %9.4f %9.4f  %s = %s\n",
                field_real(class, "tp") + field_real(class, "fn"), field_real(class, "precision"),
                field_real(class, "recall"), field_real(class, "f1"), field_text(class, "column"),
                field_text(class, "value"));
  write_numbers(text, json_object_get(figures, "numbers"));
}
