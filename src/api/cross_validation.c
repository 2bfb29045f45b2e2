/* Job 0 learns from every example, and job k from all but fold k. Each is a trial with a task of
 * its own, so no fold sees another's examples, constants or Prolog state. */
#include "api/cross_validation.h"

#include "report/scores.h"
#include "report/solution.h"
#include "runtime/threads.h"
#include "verify/folds.h"
#include "verify/judge.h"

#include <math.h>

/* Of a job's time; the rest is for winding up and scoring. */
static const double LEARNING_SHARE = 0.85;

typedef struct {
  Result learned;
  bool scored;
  Confusion counts;
} Fold;

typedef struct {
  Run *run;
  const char *path;
  size_t folds;
  Fold *jobs;
} Validation;

static Examples *class_of(Task *task, size_t number) {
  Target *target = &task->targets.items[number / 2];
  return number % 2 ? &target->negatives : &target->positives;
}

static void move_fold(Examples *examples, const uint32_t *folds, size_t fold, Numbers *held_out) {
  size_t kept = 0;
  for (size_t i = 0; i < examples->count; i++)
    if (folds[i] != fold)
      examples->items[kept++] = examples->items[i];
    else
      for (size_t repeat = 0; repeat < examples->items[i].weight; repeat++)
        VEC_PUSH(*held_out, examples->items[i].atom);
  examples->count = kept;
}

/* An example's repeats stay together, so none is both learned from and tested on. */
static bool hold_out(const Validation *validation, Task *task, size_t fold, Labelled *held_out) {
  Numbers strata = {0};
  for (uint32_t i = 0; i < 2 * task->targets.count; i++)
    for (size_t left = class_of(task, i)->count; left--;)
      VEC_PUSH(strata, i);
  bool enough =
      strata.count >= validation->folds ||
      run_bad_input(task->run, validation->path, 0, "%zu examples are too few for %zu folds",
                    strata.count, validation->folds);
  uint32_t *folds = assign_folds(strata.items, strata.count, validation->folds,
                                 (uint64_t)task->run->options.seed);
  for (size_t i = 0, first = 0; i < 2 * task->targets.count; i++) {
    size_t count = class_of(task, i)->count;
    move_fold(class_of(task, i), folds + first, fold,
              i % 2 ? &held_out->negatives : &held_out->positives);
    first += count;
  }
  free(folds);
  VEC_FREE(strata);
  return enough;
}

static void take_result(Run *trial, Result *result) {
  *result = trial->result;
  trial->result = (Result){0};
  if (json_is_null(json_object_get(result->fields, "status")))
    json_object_set_new(result->fields, "status", json_string(run_stop_status(trial)));
}

/* The judge's own trial keeps it from repeating the background's warnings. */
static void score(Run *run, const Task *task, const Labelled *held_out, Fold *fold) {
  Run *trial = run_new_trial(run, &run->options, 0);
  Source program = {"the learned program", {fold->learned.text, strlen(fold->learned.text), 0}};
  Judge judge;
  Verdicts verdicts = {0};
  fold->scored =
      judge_open(&judge, trial, task, &program) && judge_examples(&judge, held_out, &verdicts);
  fold->counts = verdicts.counts;
  VEC_FREE(verdicts.cause);
  judge_close(&judge);
  run_free(trial);
}

static Run *start_trial(const Validation *validation, size_t job) {
  Run *run = validation->run;
  double rounds = ceil((double)(validation->folds + 1 - job) / (double)run->options.threads);
  Run *trial = run_new_trial(run, &run->options,
                             fmax(LEARNING_SHARE * run_seconds_left(run) / rounds, 1e-3));
  trial->options.threads = 1;
  return trial;
}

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

static void run_job(void *data, size_t job, size_t worker) {
  (void)worker;
  Validation *validation = data;
  Fold *fold = &validation->jobs[job];
  Run *run = validation->run, *trial = start_trial(validation, job);
  Labelled held_out = {0};
  Task *task = run_stopped(run) ? NULL : task_read(trial, validation->path);
  RUN_TIME(trial, load, 0);
  if (task && (!job || hold_out(validation, task, job - 1, &held_out))) {
    Search search;
    search_run(&search, task, publish_solution);
    search_free(&search);
  }
  pass_on(trial, run, !job);
  take_result(trial, &fold->learned);
  if (fold->learned.fields && job)
    score(run, task, &held_out, fold);
  else if (fold->learned.fields)
    run_publish(run, (Result){duplicate_string(fold->learned.text),
                              json_deep_copy(fold->learned.fields), fold->learned.succeeded});
  labelled_free(&held_out);
  task_free(task);
  run_free(trial);
}

static json_t *describe_fold(const Fold *fold) {
  json_t *fields = scores_json(fold->counts);
  static const char *const KEPT[] = {"program", "size", "status"};
  for (size_t i = 0; i < COUNT_OF(KEPT); i++)
    json_object_set(fields, KEPT[i], json_object_get(fold->learned.fields, KEPT[i]));
  return fields;
}

static void publish_estimate(const Validation *validation) {
  Confusion total = {0};
  json_t *folds = json_array();
  Text text = {0}, each = {0};
  for (const Fold *fold = validation->jobs + 1; fold <= validation->jobs + validation->folds;
       fold++)
    if (fold->scored) {
      confusion_add(&total, fold->counts);
      json_array_append_new(folds, describe_fold(fold));
      text_printf(&each, " %.3f", confusion_balanced_accuracy(fold->counts));
    }
  size_t scored = json_array_size(folds);
  if (scored < validation->folds)
    run_warn(validation->run,
             "only %zu of %zu folds finished; --timeout is for all of them together", scored,
             validation->folds);
  Result *whole = &validation->jobs->learned;
  text_add(&text, whole->text);
  if (scored) {
    text_printf(&text, "%% held-out examples of %zu folds, pooled:\n", scored);
    write_scores(&text, "% ", total);
    text_printf(&text, "%% balanced accuracy by fold:%s\n", each.items);
  }
  json_t *estimate = scored ? scores_json(total) : json_object();
  json_object_set_new(estimate, "folds", folds);
  json_object_set_new(whole->fields, "cross_validation", estimate);
  json_object_set_new(whole->fields, "seconds", json_real(run_seconds(validation->run)));
  run_publish(validation->run,
              (Result){text_take(&text), json_incref(whole->fields), whole->succeeded});
  VEC_FREE(each);
}

void cross_validate_task(Run *run, const char *path) {
  size_t folds = (size_t)run->options.folds;
  Validation validation = {run, path, folds, NEW(Fold, folds + 1)};
  parallel_for(run, folds + 1, run_job, &validation);
  if (validation.jobs->learned.fields)
    publish_estimate(&validation);
  else
    run_stop(run, STOP_TIMEOUT);
  for (size_t i = 0; i <= folds; i++)
    result_free(&validation.jobs[i].learned);
  free(validation.jobs);
}
