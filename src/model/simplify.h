/* Rewriting a model's rules for people to read, without changing what it predicts. */
#ifndef LAKATOS_MODEL_SIMPLIFY_H
#define LAKATOS_MODEL_SIMPLIFY_H

#include "model/model.h"

/* Leaves no condition or rule that another implies, one condition for an interval or a set of
 * values, and no concept that only renames another. The columns in `whole`, which may be NULL, are
 * taken to hold no fractions. Arranges the model. */
void model_simplify(Model *model, const Numbers *whole);
/* Makes a choice of each concept that has one use, not negated, and one condition in each rule.
 * Arranges the model. */
void model_find_choices(Model *model);
/* Moves conditions into concepts until no rule has more than `most`. Arranges the model. */
void model_limit_bodies(Model *model, size_t most);

#endif
