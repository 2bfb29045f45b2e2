/* A table that has been read whole for learning, with a role for each column. */
#ifndef LAKATOS_MODEL_DATASET_H
#define LAKATOS_MODEL_DATASET_H

#include "model/model.h"

enum { MOST_CLASSES = 256 };

/* A feature that a search made. All zeroes is a stored one. */
typedef struct {
  double bits;      /* to name it among all those that it was chosen from */
  size_t literals;  /* that define it */
  bool is_quantity; /* its numbers are no codes, however few they are */
} ComputedFeature;

typedef struct {
  Table *table;
  Numbers targets, features; /* columns */
  Word *labelled;            /* the rows that have a value for some target, and some weight */
  double *weights;           /* for each row, finite and not negative; NULL if all count the same */
  ComputedFeature *computed; /* by feature; NULL if all are stored */
  struct LinkedTables *linked; /* NULL unless the table is a database's */
} Dataset;

/* Follows --target, --ignore, --types and --weights, and refuses a table that nothing can be
 * learned from. */
bool dataset_read(Run *run, const char *path, Dataset *dataset);
/* For a table whose roles are set and whose rows are read: checks the targets, and sets `labelled`
 * and `weights`. The column of weights may be NULL. */
bool dataset_take_rows(Run *run, Dataset *dataset, const Column *weights);
void dataset_free(Dataset *dataset);

static inline const Column *dataset_target(const Dataset *dataset, size_t index) {
  return &dataset->table->columns.items[dataset->targets.items[index]];
}

/* Whether a target holds numbers of which there are too many to be classes, or --types says so. */
bool target_is_quantity(const Column *target);

/* Refuses a numeric target with an infinite cell, which would make every mean and error infinite.
 */
bool check_finite_target(Table *table, const Column *target);

/* What --model names; or else a score if some target is a quantity, and otherwise rules. */
ModelShape dataset_shape(const Run *run, const Dataset *dataset);

/* giveaway.c: notes each column that a model tests and that alone tells a target. */
void note_giveaways(Run *run, const Dataset *dataset, const Model *model);

/* Fills an empty model of some shape, as induce_model() does. */
typedef bool (*Inducer)(Run *run, const Dataset *dataset, const Word *training, Model *model);

/* induce.c: fills the empty model from the `training` rows. A stopped run gives the best so far.
 * False if the options cannot be met, which fails the run. */
bool induce_model(Run *run, const Dataset *dataset, const Word *training, Model *model);

#endif
