/* A task's scores or trees as Prolog, which defines each target and probability/2. */
#ifndef LAKATOS_MODEL_PARTS_PART_PROGRAM_H
#define LAKATOS_MODEL_PARTS_PART_PROGRAM_H

#include "model/parts/part_model.h"

/* Whether a program's clauses for this predicate would meet the background's, or a target's. */
bool task_uses_name(const Task *task, const char *name, size_t arity);
/* The clauses for a score's rules come first, in their order. */
Program part_program(const Database *database, const PartModels *models);
/* Each test of the models as a rule for its target, which is how the bias judges it. */
Program part_program_tests(const Database *database, const PartModels *models);

#endif
