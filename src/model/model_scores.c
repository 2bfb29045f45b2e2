#include "model/model_scores.h"

size_t target_value_count(const Model *model, const ModelTarget *target) {
  return target->classes.count + (target_otherwise(model, target) != NULL);
}

static void list_classes(Score *score, const Model *model) {
  score->targets = model->targets.count;
  for (uint32_t t = 0; t < model->targets.count; t++) {
    const ModelTarget *target = &model->targets.items[t];
    int count = (int)target_value_count(model, target);
    for (int i = 0; i < count; i++) {
      const char *value = target_value(model, target, i), *yes = yes_for(value);
      bool is_no = count == 2 && yes && !strcmp(yes, target_value(model, target, !i));
      VEC_PUSH(
          score->classes,
          (ClassScore){t, duplicate_string(target->column), duplicate_string(value), is_no, {0}});
    }
  }
}

/* A table that was saved again may spell a class as 1.0 or TRUE. */
int target_class_named(const Model *model, const ModelTarget *target, const char *text) {
  int similar = NO_CLASS;
  for (size_t i = 0; i < target_value_count(model, target); i++) {
    const char *value = target_value(model, target, (int)i);
    if (!strcmp(value, text))
      return (int)i;
    if (!strcmp(cell_spelling(value), cell_spelling(text)) ||
        cell_number(value, false) == cell_number(text, false))
      similar = (int)i;
  }
  return similar;
}

typedef struct {
  const Model *model;
  const Coverage *coverage;
  Word *rows, *scored, *wrong;
} Batch;

static void score_target(Score *score, Batch *batch, const ModelTarget *target, const Column *truth,
                         ClassScore *classes) {
  size_t count = target_value_count(batch->model, target), cells = 0;
  int *class_of = NEW(int, truth->values.count);
  for (size_t i = 0; i < truth->values.count; i++)
    class_of[i] = target_class_named(batch->model, target, truth->values.items[i]);
  Confusion *counts = NEW(Confusion, count);
  BITSET_EACH (row, batch->rows, batch->coverage->words) {
    if (!column_code(truth, row))
      continue;
    int actual = class_of[column_code(truth, row) - 1];
    int guess = coverage_class(batch->coverage, batch->model, target, row);
    bool right = actual >= 0 && actual == guess;
    cells++;
    score->right_cells += right;
    bitset_add(right ? batch->scored : batch->wrong, row);
    if (actual >= 0)
      ++*(right ? &counts[actual].tp : &counts[actual].fn);
    if (guess >= 0)
      counts[guess].fp += !right;
  }
  for (size_t i = 0; i < count; i++) {
    counts[i].tn = cells - counts[i].tp - counts[i].fn - counts[i].fp;
    confusion_add(&classes[i].counts, counts[i]);
  }
  score->cells += cells;
  free(counts);
  free(class_of);
}

void score_add(Score *score, const Model *model, const Coverage *coverage, const Table *table,
               const Word *chosen) {
  size_t words = coverage->words;
  Word *sets = NEW(Word, 3 * words);
  Batch batch = {model, coverage, sets, sets + words, sets + 2 * words};
  bitset_fill(batch.rows, coverage->rows);
  if (chosen)
    bitset_and(batch.rows, batch.rows, chosen, words);
  if (!score->targets)
    list_classes(score, model);
  ClassScore *classes = score->classes.items;
  VEC_EACH (target, model->targets) {
    score_target(score, &batch, target, table_find(table, target->column), classes);
    classes += target_value_count(model, target);
  }
  bitset_or(batch.scored, batch.scored, batch.wrong, words);
  score->rows += bitset_count(batch.scored, words);
  score->right_rows += bitset_count(batch.scored, words) - bitset_count(batch.wrong, words);
  free(sets);
}

void score_free(Score *score) {
  VEC_EACH (class, score->classes) {
    free(class->column);
    free(class->value);
  }
  VEC_FREE(score->classes);
}

typedef struct {
  double hamming, subset, micro_f1, macro_f1, balanced;
} Figures;

static bool is_left_out(const Score *score, const ClassScore *class) {
  return class->is_no && score->targets > 1;
}

/* A class that is neither present nor predicted has no F1, and one that is absent has no recall. */
static Figures figures_of(const Score *score) {
  Confusion pooled = {0};
  double f1 = 0, with_f1 = 0, recall = 0, with_recall = 0;
  VEC_EACH (class, score->classes) {
    if (is_left_out(score, class))
      continue;
    confusion_add(&pooled, class->counts);
    f1 += confusion_f1(class->counts);
    with_f1 += class->counts.tp + class->counts.fn + class->counts.fp > 0;
    recall += confusion_recall(class->counts);
    with_recall += class->counts.tp + class->counts.fn > 0;
  }
  return (Figures){(double)score->right_cells / fmax(1, (double)score->cells),
                   (double)score->right_rows / fmax(1, (double)score->rows), confusion_f1(pooled),
                   f1 / fmax(1, with_f1), recall / fmax(1, with_recall)};
}

static json_t *class_json(const ClassScore *class) {
  Confusion counts = class->counts;
  return json_pack("{ss ss sI sI sI sI sf sf sf}", "column", class->column, "value", class->value,
                   "tp", (json_int_t)counts.tp, "fn", (json_int_t)counts.fn, "tn",
                   (json_int_t)counts.tn, "fp", (json_int_t)counts.fp, "precision",
                   confusion_precision(counts), "recall", confusion_recall(counts), "f1",
                   confusion_f1(counts));
}

json_t *score_json(const Score *score) {
  Figures figures = figures_of(score);
  json_t *classes = json_array();
  VEC_EACH (class, score->classes)
    if (!is_left_out(score, class))
      json_array_append_new(classes, class_json(class));
  json_t *fields = score->targets > 1
                       ? json_pack("{sf sf sf}", "hamming_accuracy", figures.hamming,
                                   "subset_accuracy", figures.subset, "micro_f1", figures.micro_f1)
                       : json_pack("{sf}", "balanced_accuracy", figures.balanced);
  json_object_update_new(fields, json_pack("{sI sf sf so}", "rows", (json_int_t)score->rows,
                                           "accuracy", figures.hamming, "macro_f1",
                                           figures.macro_f1, "classes", classes));
  return allocated(fields);
}

void score_summarise(Text *text, const Score *score) {
  Figures figures = figures_of(score);
  if (score->targets > 1)
    text_printf(text, "Hamming accuracy %.4f, subset accuracy %.4f, micro F1 %.4f", figures.hamming,
                figures.subset, figures.micro_f1);
  else
    text_printf(text, "accuracy %.4f, balanced accuracy %.4f", figures.hamming, figures.balanced);
  text_printf(text, ", macro F1 %.4f", figures.macro_f1);
}

void score_tabulate(Text *text, const Score *score) {
  text_printf(text, "%9s %9s %9s %9s  class\n", "rows", "precision", "recall", "F1");
  VEC_EACH (class, score->classes) {
    if (is_left_out(score, class))
      continue;
    Confusion counts = class->counts;
    text_printf(text, "%9zu %9.4f %9.4f %9.4f  %s = %s\n", counts.tp + counts.fn,
                confusion_precision(counts), confusion_recall(counts), confusion_f1(counts),
                class->column, class->value);
  }
}
