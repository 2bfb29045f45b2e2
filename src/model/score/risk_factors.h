/* Rules predict a class only where it is the likeliest, so they may say nothing of a rare one, and
 * give nearly every row the same probability of it. Risk factors rank those rows. */
#ifndef LAKATOS_MODEL_SCORE_RISK_FACTORS_H
#define LAKATOS_MODEL_SCORE_RISK_FACTORS_H

#include "model/dataset.h"

/* If the learned rules miss nearly all of the rarer of two classes, gives the model's RISK_FACTOR a
 * rule for each test that makes that class likelier. No prediction changes. */
void add_risk_factors(Run *run, const Dataset *dataset, const Word *training, Model *model);

#endif
