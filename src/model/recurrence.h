/* Which of a model's conditions the models of the folds have too. One that most of them find owes
 * little to the choice of rows. */
#ifndef LAKATOS_MODEL_RECURRENCE_H
#define LAKATOS_MODEL_RECURRENCE_H

#include "model/model.h"

/* For each distinct condition on a column in `model`, 1 if `other` has one like it, and else 0.
 * Both are evaluated on one table. */
json_t *recurring_conditions(const Model *model, const Coverage *coverage, const Model *other,
                             const Coverage *other_coverage);
/* Adds up the `recurring` of each fold into [{condition, folds}], the commonest first. */
json_t *count_recurrences(const Model *model, const json_t *folds);

#endif
