#include "verify/folds.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "runtime/sharing.h"
#include "runtime/trials.h"
#include "verify/scores.h"

#include <math.h>

/* Of the time limit; it is kept for scoring the programs of anytime learners. */
static const double SCORING_SHARE = 0.1;

bool check_fold_count(Run *run, const char *path, size_t examples, const char *noun) {
  return examples >= (size_t)run->options.folds ||
         run_bad_input(run, path, 0, "%zu %s are too few for %ld folds", examples, noun,
                       run->options.folds);
}

/* Shuffles the items, sorts them by class, and gives them to the folds in turn. */
uint32_t *assign_folds(const Options *options, const uint32_t *strata, size_t count) {
  uint32_t *shuffled = NEW(uint32_t, count), *fold_of = NEW(uint32_t, count);
  uint64_t *keys = NEW(uint64_t, count);
  for (size_t i = 0; i < count; i++)
    shuffled[i] = (uint32_t)i;
  random_shuffle(&(Random){(uint64_t)options->seed}, shuffled, count);
  for (size_t i = 0; i < count; i++)
    keys[i] = (uint64_t)strata[shuffled[i]] << 32 | i;
  qsort(keys, count, sizeof *keys, compare_keys);
  for (size_t i = 0; i < count; i++)
    fold_of[shuffled[(uint32_t)keys[i]]] = 1 + (uint32_t)(i % (size_t)options->folds);
  free(keys);
  free(shuffled);
  return fold_of;
}

typedef struct {
  const FoldLearner *learner;
  size_t number;
  double rounds, reserve; /* how many folds share its thread from it on, and the seconds to leave */
  Result learned;
} Fold;

static void learn_fold(Run *run, void *data) {
  const Fold *fold = data;
  if (fold->learner->is_anytime)
    run_limit_time(run, fmax((run_seconds_left(run) - fold->reserve) / fold->rounds, 1e-3));
  fold->learner->learn(run, fold->learner->source, fold->number);
}

static void score_fold(Run *run, void *data) {
  const Fold *fold = data;
  if (fold->learned.fields)
    fold->learner->score(run, fold->learner->source, fold->number, fold->learned.text);
}

/* Each trial's result joins its fold's. */
static void run_folds(Run *run, Fold *folds, size_t count, WorkFunction work) {
  bool side_by_side = folds->learner->is_anytime;
  Trial *trials = NEW(Trial, count);
  for (size_t i = 0; i < count; i++) {
    bool whole = folds[i].number == NO_FOLD;
    trials[i] =
        (Trial){work, &folds[i], .threads = side_by_side, .speaks = whole, .publishes = whole};
  }
  trials_share(run, trials, count, side_by_side ? (size_t)run->options.threads : 1);
  for (size_t i = 0; i < count; i++) {
    trial_pass_error(run, &trials[i]);
    if (folds[i].learned.fields)
      json_object_update_missing(folds[i].learned.fields, trials[i].outcome.result.fields);
    else
      folds[i].learned = trials[i].outcome.result;
  }
}

static json_t *pool_folds(Run *run, const Fold *folds, size_t count) {
  json_t *pooled = allocated(json_object()), *ended = allocated(json_array());
  for (const Fold *fold = folds; fold < folds + count; fold++) {
    json_t *scores = json_object_get(fold->learned.fields, "held_out");
    if (!scores)
      continue;
    scores_pool(pooled, scores);
    json_t *figures = score_figures(scores);
    static const char *const KEPT[] = {"program", "size", "status", "recurring"};
    for (size_t i = 0; i < COUNT_OF(KEPT); i++)
      field_copy(figures, fold->learned.fields, KEPT[i]);
    json_array_append_new(ended, figures);
  }
  if (json_array_size(ended) < count && !run->error)
    run_warn(run, "only %zu of %zu folds finished; --timeout is for all of them together",
             json_array_size(ended), count);
  json_t *estimate = json_array_size(ended) ? score_figures(pooled) : json_object();
  json_object_set_new(estimate, "folds", ended);
  return estimate;
}

json_t *cross_validate(Run *run, const FoldLearner *learner) {
  size_t count = (size_t)run->options.folds, first = learner->is_anytime ? NO_FOLD : 1;
  assert(count >= 2);
  double at_once = (double)run->options.threads * (double)sharing_ranks(run);
  Fold *folds = NEW(Fold, count + 1);
  for (size_t i = 0; i <= count; i++)
    folds[i] = (Fold){learner, i, ceil((double)(count + 1 - i) / at_once),
                      .reserve = SCORING_SHARE * run->options.timeout};
  run_folds(run, folds + first, count + 1 - first, learn_fold);
  if (folds[NO_FOLD].learned.fields)
    run_publish(run, folds[NO_FOLD].learned);
  if (learner->score)
    run_folds(run, folds + 1, count, score_fold);
  return pool_folds(run, folds + 1, count);
}
