/* A table that has been read whole for learning, with a role for each column. */
#ifndef LAKATOS_MODEL_DATASET_H
#define LAKATOS_MODEL_DATASET_H

#include "model/rules/emit.h"
#include "model/rules/problem.h"

enum { MOST_CLASSES = 256 };

typedef struct {
  Table *table;
  Numbers targets, features; /* columns */
  Word *labelled;            /* the rows that have a value for some target */
  double *weights;           /* for each row, finite and not negative; NULL if all count the same */
} Dataset;

/* Follows --target and --ignore, and refuses a table that nothing can be learned from. */
bool dataset_read(Run *run, const char *path, Dataset *dataset);
void dataset_free(Dataset *dataset);

static inline const Column *dataset_target(const Dataset *dataset, size_t index) {
  return &dataset->table->columns.items[dataset->targets.items[index]];
}

/* The inputs of the search, and the condition that each stands for. */
typedef struct {
  Problem problem;
  Meanings meanings;
  VEC(Word *) sets;
} Inputs;

/* inputs.c: chooses tests for the features, looking only at the `training` rows. The conditions
 * refer to the columns of `model`. */
void inputs_build(Run *run, Inputs *inputs, const Dataset *dataset, const Word *training,
                  Model *model);
/* An empty set of rows that lives as long as the inputs. */
Word *inputs_new_set(Inputs *inputs);
/* Lets later rules use a concept that holds on `rows`. */
void inputs_add_concept(Inputs *inputs, uint32_t predicate, const Word *rows);
void inputs_free(Inputs *inputs);

/* sharpen.c: moves the thresholds that the graph reads, for the problem's present goals. */
void sharpen_thresholds(Run *run, Inputs *inputs, const Dataset *dataset, Graph *graph);
/* Before the search of a long table, puts steps of the ladders where a draft wants thresholds. */
void align_ladders(Run *run, Inputs *inputs, const Dataset *dataset);
/* A number of few digits from `low` up to, but not including, `high`, near the middle. */
double threshold_between(double low, double high);

/* induce.c: fills the empty model from the `training` rows. A stopped run gives the best so far. */
void induce_model(Run *run, const Dataset *dataset, const Word *training, Model *model);

#endif
