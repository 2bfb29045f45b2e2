/* A database as a dataset: the target's table, which gains a column for each aggregate that is
 * found worth offering. */
#ifndef LAKATOS_MODEL_LINKED_LINKED_DATASET_H
#define LAKATOS_MODEL_LINKED_LINKED_DATASET_H

#include "model/dataset.h"
#include "model/linked/full_schema.h"

typedef struct LinkedTables {
  FullSchema full;
  VEC(Aggregate) offered; /* of the full schema */
  size_t stored_columns, stored_features;
} LinkedTables;

/* Sets `dataset->linked`. False after failing the run. */
bool linked_dataset_read(Run *run, const char *path, Dataset *dataset);
/* Replaces the computed features by those that the `training` rows call for, learns as `induce`
 * does, and gives the model its schema. Bounds on size count the aggregates. */
bool induce_linked(Run *run, Dataset *dataset, const Word *training, Model *model, Inducer induce);
/* Computes the model's columns as `predict` would, which differs from learning in the labels that a
 * row sees. With `known`, the others are hidden. Returns whether any may have changed. */
bool compute_for_prediction(const Dataset *dataset, const Model *model, const Word *known);
/* NULL if the rows have no time. Otherwise a fold for each row, from NO_FOLD for the earliest,
 * which rises with time. The caller frees them. */
uint32_t *folds_in_time(const Run *run, const Dataset *dataset);

#endif
