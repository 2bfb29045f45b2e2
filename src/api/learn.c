/* lakatos learn, on a task; table_learn.c has tables. */
#include "api/commands.h"

#include "explain/diagnosis.h"
#include "model/table_commands.h"
#include "report/solution.h"
#include "rewrite/compress/compress.h"
#include "verify/folds.h"
#include "verify/judge.h"
#include "verify/scores.h"

/* Each target has two strata: its positives, and then its negatives. */
static Examples *stratum_of(Task *task, size_t number) {
  Target *target = &task->targets.items[number / 2];
  return number % 2 ? &target->negatives : &target->positives;
}

/* An example's repeats stay together, so none is both learned from and tested on. */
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

static bool hold_out(Task *task, const char *path, size_t fold, Labelled *held_out) {
  const Options *options = &task->run->options;
  Numbers strata = {0};
  for (uint32_t i = 0; i < 2 * task->targets.count; i++)
    for (size_t left = stratum_of(task, i)->count; left--;)
      VEC_PUSH(strata, i);
  uint32_t *folds = assign_folds(options, strata.items, strata.count);
  size_t total = 0;
  for (size_t i = 0; i < 2 * task->targets.count; i++) {
    size_t first = total;
    total += stratum_of(task, i)->count;
    move_fold(stratum_of(task, i), folds + first, fold,
              i % 2 ? &held_out->negatives : &held_out->positives);
  }
  free(folds);
  VEC_FREE(strata);
  return total >= (size_t)options->folds ||
         run_bad_input(task->run, path, 0, "%zu examples are too few for %ld folds", total,
                       options->folds);
}

/* The judge's own trial keeps it from repeating the background's warnings. */
static void score_held_out(Run *run, const Task *task, const Labelled *held_out) {
  Run *trial = run_new_trial(run->parent, &run->options, 0);
  Source program = {"the learned program", {run->result.text, strlen(run->result.text), 0}};
  Judge judge;
  Verdicts verdicts = {0};
  if (judge_open(&judge, trial, task, &program) && judge_examples(&judge, held_out, &verdicts))
    run_amend(run, "held_out", task_scores(verdicts.counts));
  VEC_FREE(verdicts.cause);
  judge_close(&judge);
  run_free(trial);
}

static void on_better_program(const Search *search) {
  publish_solution(search);
  if (!search->run->options.folds)
    reserve_for_diagnosis(search);
}

/* Each fold reads the task itself, so none sees another's examples, constants or Prolog state. */
static void learn_task(Run *run, void *path, size_t fold) {
  Labelled held_out = {0};
  Task *task = task_read(run, path);
  RUN_TIME(run, load, 0);
  if (task && (fold == NO_FOLD || hold_out(task, path, fold, &held_out))) {
    Search search;
    search_run(&search, task, on_better_program);
    if (!run->options.folds)
      diagnose(&search, path);
    search_free(&search);
  }
  if (fold != NO_FOLD && run->result.fields)
    score_held_out(run, task, &held_out);
  labelled_free(&held_out);
  task_free(task);
}

static void publish_with_estimate(Run *run, void *path, const Result *whole, json_t *estimate) {
  (void)path;
  const json_t *folds = json_object_get(estimate, "folds");
  Text text = {0};
  text_add(&text, whole->text);
  if (json_array_size(folds)) {
    text_printf(&text, "%% held-out examples of %zu folds, pooled:\n", json_array_size(folds));
    write_scores(&text, "% ", estimate);
    text_add(&text, "% balanced accuracy by fold:");
    JSON_EACH (fold, folds)
      text_printf(&text, " %.3f", field_real(fold, "balanced_accuracy"));
    text_add(&text, "\n");
  }
  json_object_set_new(whole->fields, "cross_validation", estimate);
  json_object_set_new(whole->fields, "seconds", json_real(run_seconds(run)));
  run_publish(run, (Result){text_take(&text), json_incref(whole->fields), whole->succeeded});
}

void command_learn(Run *run, const char *const *arguments) {
  void *path = (void *)arguments[0];
  if (is_table_path(run, path)) {
    table_learn(run, path);
    return;
  }
  publish_nothing(run);
  if (run->options.folds)
    cross_validate(run,
                   &(FoldLearner){path, learn_task, publish_with_estimate, .is_anytime = true});
  else
    learn_task(run, path, NO_FOLD);
  if (run->options.stats && !run->error)
    note_stats(run);
  if (run->options.compress)
    compress_result(run);
}
