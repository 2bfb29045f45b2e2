/* How well a model's predictions match a table's own targets, summed over batches or folds. */
#ifndef LAKATOS_MODEL_MODEL_SCORES_H
#define LAKATOS_MODEL_MODEL_SCORES_H

#include "base/metrics.h"
#include "model/model.h"

typedef struct {
  uint32_t target;
  char *column, *value;
  bool is_no; /* the no of a yes-or-no target, which F1 over labels leaves out */
  Confusion counts;
} ClassScore;

/* All zeroes to begin. A cell whose true value is missing is not scored. */
typedef struct {
  size_t targets;
  size_t rows, right_rows; /* a row is right if all its targets are */
  size_t cells, right_cells;
  VEC(ClassScore) classes;
} Score;

/* The values that target_value() numbers, and the number of a cell's text, or NO_CLASS. */
size_t target_value_count(const Model *model, const ModelTarget *target);
int target_class_named(const Model *model, const ModelTarget *target, const char *text);

/* Scores the evaluated rows, or those in `chosen` if it is not NULL. The table must keep the text
 * of the model's targets, and every model given must have the same classes. */
void score_add(Score *score, const Model *model, const Coverage *coverage, const Table *table,
               const Word *chosen);
void score_free(Score *score);

json_t *score_json(const Score *score);
/* The main figures, as a phrase. */
void score_summarise(Text *text, const Score *score);
/* A line for each class. */
void score_tabulate(Text *text, const Score *score);

#endif
