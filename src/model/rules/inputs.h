/* The yes-or-no tests that a table offers to the search for rules. */
#ifndef LAKATOS_MODEL_RULES_INPUTS_H
#define LAKATOS_MODEL_RULES_INPUTS_H

#include "model/dataset.h"
#include "model/rules/emit.h"
#include "model/rules/problem.h"

/* The inputs of the search, and the condition that each stands for. */
typedef struct {
  Problem problem;
  Meanings meanings;
  VEC(Word *) sets;
  Numbers coded;         /* the model's columns that hold a few whole numbers */
  Arena values;          /* of the tests for sets */
  const double *weights; /* of the rows, for the present goals; NULL if all are 1 */
  const ComputedFeature *computed;
} Inputs;

/* Chooses tests for the features, looking only at the `training` rows. The conditions
 * refer to the columns of `model`. */
void inputs_build(Run *run, Inputs *inputs, const Dataset *dataset, const Word *training,
                  Model *model);
/* An empty set of rows that lives as long as the inputs. */
Word *inputs_new_set(Inputs *inputs);
/* Adds a concept, or the next of some ever wider sets of values, with no rows yet. */
Signal *inputs_add(Inputs *inputs, Condition test, bool starts_group);
/* value_sets.c: groups the values of each column that has many, to tell `wanted` from the other
 * rows of `judged`. */
void inputs_add_value_sets(Inputs *inputs, const Dataset *dataset, const Word *judged,
                           const Word *wanted);
void inputs_free(Inputs *inputs);

/* place_thresholds.c: moves the thresholds that the graph reads, for the problem's present goals.
 */
void place_thresholds(Run *run, Inputs *inputs, const Dataset *dataset, Graph *graph);
/* Before the search of a long table, moves cut points to where a brief search wants them. */
void align_cut_points(Run *run, Inputs *inputs, const Dataset *dataset);
/* A number of few digits, or a round date, from `low` up to, but not including, `high`, near the
 * middle. */
double threshold_between(const Column *column, double low, double high);

#endif
