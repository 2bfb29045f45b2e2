/* Cross-validation with stratified folds, for any source of examples. */
#ifndef LAKATOS_VERIFY_FOLDS_H
#define LAKATOS_VERIFY_FOLDS_H

#include "runtime/run.h"

/* Folds count from 1, so this one holds out no example. */
enum { NO_FOLD = 0 };

/* The fold of each of `count` items, under --folds and --seed; the caller frees it. `strata` holds
 * each item's class, as any number. Folds differ by at most one item, in all and in each class. */
uint32_t *assign_folds(const Options *options, const uint32_t *strata, size_t count);

typedef struct {
  void *source;
  /* Learns from the examples outside the fold, and publishes a result. That of a real fold counts
   * only if it has, in `held_out`, the scores (verify/scores.h) on the fold's examples. */
  void (*learn)(Run *run, void *source, size_t fold);
  /* Publishes `whole`, the result from all examples, with an estimate so far: the pooled figures,
   * and in `folds` each fold's own figures, program, size and status. Takes the estimate. */
  void (*publish)(Run *run, void *source, const Result *whole, json_t *estimate);
  /* Learning may take all the time that it is given, so each fold gets a share, and one thread.
   * Otherwise the caller has learned from all examples, and the folds follow while time remains. */
  bool is_anytime;
} FoldLearner;

void cross_validate(Run *run, const FoldLearner *learner);

#endif
