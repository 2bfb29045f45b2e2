/* Sets of a column's values, as one condition each. */
#ifndef LAKATOS_MODEL_RULES_VALUE_SETS_H
#define LAKATOS_MODEL_RULES_VALUE_SETS_H

#include "model/rules/inputs.h"

/* Replaces "is none of these" by "is one of the others" where the table has fewer others. */
void state_sets_positively(Inputs *inputs, const Dataset *dataset, Model *model);

#endif
