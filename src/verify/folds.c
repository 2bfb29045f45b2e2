#include "verify/folds.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "runtime/threads.h"
#include "verify/scores.h"

#include <math.h>

/* Of a fold's time; the rest is for winding up and scoring. */
static const double LEARNING_SHARE = 0.85;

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
  Run *run;
  const FoldLearner *learner;
  Result *results; /* by fold, NO_FOLD included */
} CrossValidation;

static void pass_on(const Run *trial, Run *run, bool messages) {
  VEC_EACH (message, trial->messages)
    if (messages)
      (message->level == LAKATOS_WARNING ? run_warn : run_note)(run, "%s", message->text);
#define COUNTER(field, label) RUN_COUNT(run, field, trial->stats.field);
#define TIMER(field, label) COUNTER(field##_microseconds, label)
#include "runtime/stats.def"
  if (trial->error)
    run_fail(run, trial->error, "%s", trial->error_message);
}

static void run_fold(void *data, size_t fold, size_t worker) {
  (void)worker;
  const CrossValidation *validation = data;
  const FoldLearner *learner = validation->learner;
  Run *run = validation->run;
  double rounds =
      ceil((double)((size_t)run->options.folds + 1 - fold) / (double)run->options.threads);
  double share = fmax(LEARNING_SHARE * run_seconds_left(run) / rounds, 1e-3);
  Run *trial = run_new_trial(run, &run->options, learner->is_anytime ? share : 0);
  trial->options.threads = learner->is_anytime ? 1 : run->options.threads;
  if (!run_stopped(run))
    learner->learn(trial, learner->source, fold);
  pass_on(trial, run, fold == NO_FOLD);
  Result *result = &validation->results[fold];
  *result = trial->result;
  trial->result = (Result){0};
  if (json_is_null(json_object_get(result->fields, "status")))
    json_object_set_new(result->fields, "status", json_string(run_stop_status(trial)));
  if (fold == NO_FOLD && result->fields)
    run_publish(run, (Result){duplicate_string(result->text), json_deep_copy(result->fields),
                              result->succeeded});
  run_free(trial);
}

/* Returns how many folds have ended. */
static size_t publish_estimate(const CrossValidation *validation) {
  json_t *pooled = allocated(json_object()), *folds = allocated(json_array());
  for (long fold = 1; fold <= validation->run->options.folds; fold++) {
    const json_t *fields = validation->results[fold].fields;
    json_t *scores = json_object_get(fields, "held_out");
    if (!scores)
      continue;
    scores_pool(pooled, scores);
    json_t *figures = score_figures(scores);
    field_copy(figures, fields, "program");
    field_copy(figures, fields, "size");
    field_copy(figures, fields, "status");
    json_array_append_new(folds, figures);
  }
  size_t ended = json_array_size(folds);
  json_t *estimate = ended ? score_figures(pooled) : json_object();
  json_object_set_new(estimate, "folds", folds);
  json_decref(pooled);
  validation->learner->publish(validation->run, validation->learner->source, validation->results,
                               estimate);
  return ended;
}

void cross_validate(Run *run, const FoldLearner *learner) {
  size_t folds = (size_t)run->options.folds;
  CrossValidation validation = {run, learner, NEW(Result, folds + 1)};
  if (learner->is_anytime)
    parallel_for(run, folds + 1, run_fold, &validation);
  for (size_t fold = 1; !learner->is_anytime && fold <= folds && !run_stopped(run); fold++) {
    publish_estimate(&validation);
    run_fold(&validation, fold, 0);
  }
  size_t ended = folds;
  if (learner->is_anytime && !validation.results[NO_FOLD].fields)
    run_stop(run, STOP_TIMEOUT);
  else
    ended = publish_estimate(&validation);
  if (ended < folds && !run->error)
    run_warn(run, "only %zu of %zu folds finished; --timeout is for all of them together", ended,
             folds);
  for (size_t fold = 0; fold <= folds; fold++)
    result_free(&validation.results[fold]);
  free(validation.results);
}
