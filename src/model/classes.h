/* The classes of a table's target, and how much the user cares about each. */
#ifndef LAKATOS_MODEL_CLASSES_H
#define LAKATOS_MODEL_CLASSES_H

#include "model/dataset.h"

typedef struct {
  const char *value;
  size_t place;  /* in the order of values, with a yes before its no */
  Word *rows;    /* the training rows that have it */
  double weight; /* their sum, by the table's row weights */
} TargetClass;

typedef struct {
  const Column *column;
  VEC(TargetClass) classes; /* a yes before its no, and otherwise the rarest first */
  /* What --fn-weight and --fp-weight speak of: the class that --positive names, or else the first.
   */
  size_t positive;
  bool named;    /* by --positive */
  bool is_label; /* one of several yes-or-no targets, which has no rules for its no */
  double weight;
} TargetClasses;

/* The sets of rows have `words` words. */
TargetClasses target_classes_new(const Run *run, const Dataset *dataset, size_t target,
                                 const Word *training, size_t words);
void target_classes_free(TargetClasses *target);
/* Fails the run if the options speak of classes that no target has. */
bool check_class_options(Run *run, const Dataset *dataset);

/* A class is rare if it has less than this share of a target of two classes. */
static const double RARE_SHARE = 1.0 / 3;

/* Whether the options make errors on some classes cost more than on others. */
static inline bool weighs_classes(const Options *options) {
  return options->balanced || options->fn_weight || options->fp_weight || options->class_weights;
}
/* The weight of each row in learning the target, as a number of rows, or NULL if all are 1. The
 * caller frees it. `target` may be NULL, for the table's own weights. */
double *training_weights(const Run *run, const Dataset *dataset, const Word *training,
                         const TargetClasses *target);
/* The share of the class's rows, by weight, on which the evaluated model predicts it. */
double class_recall(const Dataset *dataset, const Model *model, const Coverage *coverage,
                    const ModelTarget *target, const TargetClass *class);
/* Says what to pass if the evaluated model mostly misses a rare class. */
void advise_on_rare_classes(Run *run, const Dataset *dataset, const Model *model,
                            const Coverage *coverage);

#endif
