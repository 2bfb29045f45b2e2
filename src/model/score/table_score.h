/* `--model score` on a table. */
#ifndef LAKATOS_MODEL_SCORE_TABLE_SCORE_H
#define LAKATOS_MODEL_SCORE_TABLE_SCORE_H

#include "model/dataset.h"

/* As induce_model(). The model has its probabilities, and needs no calibration. */
bool induce_score(Run *run, const Dataset *dataset, const Word *training, Model *model);

#endif
