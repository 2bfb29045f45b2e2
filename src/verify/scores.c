#include "verify/scores.h"

json_t *task_scores(Confusion counts) {
  json_t *target = allocated(json_pack("{s[ss]}", "classes", "positive", "negative"));
  scores_count(target, "positive", "positive", counts.tp);
  scores_count(target, "positive", "negative", counts.fn);
  scores_count(target, "negative", "negative", counts.tn);
  scores_count(target, "negative", "positive", counts.fp);
  json_int_t mistaken = counts.fn + counts.fp;
  return allocated(json_pack("{sI sI s[o]}", "examples", counts.tp + counts.tn + mistaken,
                             "mistaken", mistaken, "targets", target));
}

void scores_count(json_t *target, const char *actual, const char *predicted, long count) {
  field_add(field_object(field_object(target, "matrix"), actual), predicted, count);
}

void scores_pool(json_t *total, json_t *part) {
  assert(json_typeof(total) == json_typeof(part));
  if (json_is_integer(part))
    json_integer_set(total, json_integer_value(total) + json_integer_value(part));
  for (size_t i = 0; i < json_array_size(part); i++)
    scores_pool(json_array_get(total, i), json_array_get(part, i));
  JSON_FIELDS (key, value, part)
    if (json_object_get(total, key))
      scores_pool(json_object_get(total, key), value);
    else
      json_object_set_new(total, key, json_deep_copy(value));
}

static double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

static double f1_of(Confusion counts) {
  return ratio(2.0 * counts.tp, 2.0 * counts.tp + counts.fn + counts.fp);
}

/* One class against the rest. */
static Confusion confusion_of(const json_t *target, const char *class) {
  long cells[2][2] = {0};
  JSON_FIELDS (actual, row, json_object_get(target, "matrix"))
    JSON_FIELDS (predicted, count, row)
      cells[!strcmp(actual, class)][!strcmp(predicted, class)] += json_integer_value(count);
  return (Confusion){.tp = cells[1][1], .fn = cells[1][0], .tn = cells[0][0], .fp = cells[0][1]};
}

static json_t *class_figures(const json_t *target, json_t *class, Confusion counts) {
  json_t *column = json_object_get(target, "column");
  return json_pack("{sO* sO* sI sI sI sI sf sf sf}", "column", column, "value",
                   column ? class : NULL, "tp", (json_int_t)counts.tp, "fn", (json_int_t)counts.fn,
                   "tn", (json_int_t)counts.tn, "fp", (json_int_t)counts.fp, "precision",
                   ratio(counts.tp, counts.tp + counts.fp), "recall",
                   ratio(counts.tp, counts.tp + counts.fn), "f1", f1_of(counts));
}

/* Sums over the classes of all targets. A class that is neither present nor predicted has no F1,
 * and one that is absent has no recall. */
typedef struct {
  json_t *classes;
  Confusion pooled;
  double cells, right_cells, f1, with_f1, recall, with_recall;
} ClassSums;

static void sum_classes(ClassSums *sums, const json_t *target) {
  JSON_EACH (class, json_object_get(target, "classes")) {
    Confusion counts = confusion_of(target, json_string_value(class));
    sums->cells += class_index ? 0 : counts.tp + counts.fn + counts.tn + counts.fp;
    sums->right_cells += counts.tp;
    if (json_equal(class, json_object_get(target, "unscored")))
      continue;
    json_array_append_new(sums->classes, class_figures(target, (json_t *)class, counts));
    confusion_add(&sums->pooled, counts);
    sums->f1 += f1_of(counts);
    sums->with_f1 += counts.tp + counts.fn + counts.fp > 0;
    sums->recall += ratio(counts.tp, counts.tp + counts.fn);
    sums->with_recall += counts.tp + counts.fn > 0;
  }
}

json_t *score_figures(const json_t *scores) {
  const json_t *targets = json_object_get(scores, "targets");
  ClassSums sums = {.classes = allocated(json_array())};
  JSON_EACH (target, targets)
    sum_classes(&sums, target);
  json_int_t examples = field_integer(scores, "examples");
  double accuracy = ratio(sums.right_cells, sums.cells);
  json_t *figures =
      json_array_size(targets) > 1
          ? json_pack("{sf sf sf}", "hamming_accuracy", accuracy, "subset_accuracy",
                      ratio(examples - field_integer(scores, "mistaken"), examples), "micro_f1",
                      f1_of(sums.pooled))
          : json_pack("{sf}", "balanced_accuracy", ratio(sums.recall, sums.with_recall));
  json_object_set_new(figures, "accuracy", json_real(accuracy));
  if (json_object_get(json_array_get(targets, 0), "column"))
    json_object_update_new(figures,
                           json_pack("{sI sf sO}", "rows", examples, "macro_f1",
                                     ratio(sums.f1, sums.with_f1), "classes", sums.classes));
  else
    json_object_update(figures, json_array_get(sums.classes, 0));
  json_decref(sums.classes);
  return allocated(figures);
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
                                   {"macro_f1", "macro F1"}};
  int digits = json_object_get(figures, "rows") ? 4 : 3;
  for (size_t i = 0, start = text->count; i < COUNT_OF(labels); i++)
    if (json_object_get(figures, labels[i][0]))
      text_printf(text, "%s%s %.*f", text->count > start ? ", " : "", labels[i][1], digits,
                  field_real(figures, labels[i][0]));
}

void write_scores(Text *text, const char *margin, const json_t *figures) {
  const json_t *classes = json_object_get(figures, "classes");
  if (classes)
    text_printf(text, "%ld rows: ", field_integer(figures, "rows"));
  else
    text_printf(text, "%s%20s %13s\n%spositive %11ld %13ld\n%snegative %11ld %13ld\n%s", margin,
                "entailed", "not entailed", margin, field_integer(figures, "tp"),
                field_integer(figures, "fn"), margin, field_integer(figures, "fp"),
                field_integer(figures, "tn"), margin);
  write_figures(text, figures);
  text_add(text, classes ? "\n\n     rows precision    recall        F1  class\n" : "\n");
  JSON_EACH (class, classes)
    text_printf(text, "%9ld %9.4f %9.4f %9.4f  %s = %s\n",
                field_integer(class, "tp") + field_integer(class, "fn"),
                field_real(class, "precision"), field_real(class, "recall"),
                field_real(class, "f1"), field_text(class, "column"), field_text(class, "value"));
}
