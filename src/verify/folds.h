/* Cross-validation with stratified folds, for any source of examples. */
#ifndef LAKATOS_VERIFY_FOLDS_H
#define LAKATOS_VERIFY_FOLDS_H

#include "runtime/run.h"

/* Folds count from 1, so this one holds out no example. */
enum { NO_FOLD = 0 };

/* Fails the run if there are fewer examples than folds. `noun` is what the source calls them. */
bool check_fold_count(Run *run, const char *path, size_t examples, const char *noun);
/* The fold of each of `count` items, under --folds and --seed; the caller frees it. `strata` holds
 * each item's class, as any number. Folds differ by at most one item, in all and in each class. */
uint32_t *assign_folds(const Options *options, const uint32_t *strata, size_t count);

/* Both functions run in trials (runtime/trials.h). */
typedef struct {
  void *source;
  /* Learns from the examples outside the fold, and publishes the result. */
  void (*learn)(Run *run, void *source, size_t fold);
  /* Publishes, as the field `held_out`, a program's scores (verify/scores.h) on the fold's
   * examples. If this is NULL, `learn` gives that field itself. */
  void (*score)(Run *run, void *source, size_t fold, const char *program);
  /* Learning may take all the time that it is given. Each fold then gets a share and one thread, as
   * does NO_FOLD, whose result becomes the run's. Otherwise the caller has learned from all
   * examples, and the folds follow in turn for as long as time remains. */
  bool is_anytime;
} FoldLearner;

/* Returns the pooled figures, and in `folds` those of each fold that ended, with any `program`,
 * `size`, `status` and `recurring` of its result. */
json_t *cross_validate(Run *run, const FoldLearner *learner);

#endif
