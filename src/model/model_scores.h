/* A model's predictions against a table's own targets, as the scores of verify/scores.h. */
#ifndef LAKATOS_MODEL_MODEL_SCORES_H
#define LAKATOS_MODEL_MODEL_SCORES_H

#include "model/model.h"

/* The values that target_value() numbers, and the number of a cell's text, or NO_CLASS. */
size_t target_value_count(const Model *model, const ModelTarget *target);
int target_class_named(const Model *model, const ModelTarget *target, const char *text);
/* The heading of a class's probability, such as p(yes). The caller frees it. */
char *probability_name(const Model *model, const ModelTarget *target, int index);

/* Scores the evaluated rows, or those in `chosen` if it is not NULL; a cell whose true value is
 * missing is not scored. The table must keep the text of the targets. `wrong` is NULL, or has an
 * empty set for each target, which receives the rows that it gets wrong. `weights` is NULL if all
 * rows count the same. With `ranked`, the probabilities are scored too, if the model has them. */
json_t *model_scores(const Model *model, const Coverage *coverage, const Table *table,
                     const Word *chosen, const double *weights, Word *wrong, bool ranked);

#endif
