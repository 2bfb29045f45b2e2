/* --model score and --model tree on a Prolog task (docs/ranking.md). */
#ifndef LAKATOS_MODEL_PARTS_PART_LEARN_H
#define LAKATOS_MODEL_PARTS_PART_LEARN_H

#include "model/parts/part_model.h"

typedef struct {
  Search search;     /* has the program, its counts and its status */
  PartModels models; /* by target */
} PartResult;

/* Reports a model without tests at once, and then each better result. It changes the task's bias
 * into that for parts. */
void part_learn(Task *task, void (*report)(const PartResult *result));

#endif
