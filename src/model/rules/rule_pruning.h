/* Rules and conditions that decide no training row. The search leaves some: it judges a class
 * without the guards that exclude earlier classes, and it also fits rows that a forest labelled. */
#ifndef LAKATOS_MODEL_RULES_RULE_PRUNING_H
#define LAKATOS_MODEL_RULES_RULE_PRUNING_H

#include "model/dataset.h"
#include "model/model.h"

/* Drops them from an arranged model whose columns are the dataset's features, and returns whether
 * there were any. Every training row keeps its classes, and any other row still gets exactly one.
 */
bool drop_redundant(Model *model, const Dataset *dataset, const Word *training);

#endif
