/* lakatos learn, on a task; table_learn.c has tables. */
#include "api/commands.h"

#include "api/checkpoint.h"
#include "bias/bias.h"
#include "explain/diagnosis.h"
#include "model/table_commands.h"
#include "report/part_result.h"
#include "report/solution.h"
#include "rewrite/compress/compress.h"
#include "runtime/sharing.h"
#include "verify/checker.h"
#include "verify/folds.h"
#include "verify/implied_errors.h"
#include "verify/scores.h"
#include "verify/target_conflicts.h"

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

/* Takes the fold's examples out of the task, and returns them. */
static Labelled hold_out(Task *task, size_t fold) {
  Numbers strata = {0};
  for (uint32_t i = 0; i < 2 * task->targets.count; i++)
    for (size_t left = stratum_of(task, i)->count; left--;)
      VEC_PUSH(strata, i);
  const uint32_t *folds = assign_folds(&task->run->options, strata.items, strata.count);
  Labelled held_out = {0};
  for (size_t i = 0; i < 2 * task->targets.count; i++) {
    size_t count = stratum_of(task, i)->count;
    move_fold(stratum_of(task, i), folds, fold, i % 2 ? &held_out.negatives : &held_out.positives);
    folds += count;
  }
  return held_out;
}

/* The implied negatives are then those of one side of the split, which has these positives. */
static void choose_side(Task *task, size_t fold, const Numbers *positives, bool held_out) {
  VEC_EACH (target, task->targets)
    if (target->implied) {
      target->implied->folds = (uint32_t)task->run->options.folds * (fold != NO_FOLD);
      target->implied->fold = (uint32_t)fold - 1;
      target->implied->seed = (uint64_t)task->run->options.seed;
      target->implied->held_out = held_out;
      implied_set_positives(target->implied, positives);
    }
}

static void learn_fold(Run *run, void *task, size_t fold) {
  hold_out(task, fold);
  Labelled kept = task_labelled(task);
  choose_side(task, fold, &kept.positives, false);
  if (run->options.model > SHAPE_RULES)
    part_learn(task, publish_part_result);
  else
    search_run(&(Search){0}, task, publish_solution);
}

static void score_fold(Run *run, void *task, size_t fold, const char *program) {
  Labelled held_out = hold_out(task, fold);
  Source source = {"the learned program", {(char *)program, strlen(program), 0}};
  Judge judge;
  Verdicts verdicts;
  choose_side(task, fold, &held_out.positives, true);
  if (!judge_take_over(&judge, task, &source))
    return;
  ImpliedExamples implied = add_implied_examples(&judge, task, &held_out);
  if (!judge_examples(&judge, &held_out, &verdicts))
    return;
  json_t *scores = scores_with_implied(&judge, &held_out, verdicts.counts, implied);
  run_publish(run, (Result){duplicate_string(""), json_pack("{so}", "held_out", scores), true});
}

static void publish_estimate(Run *run, json_t *estimate) {
  const json_t *folds = json_object_get(estimate, "folds");
  Text text = {0};
  text_add(&text, run->result.text);
  if (json_array_size(folds)) {
    text_printf(&text, "%% held-out examples of %zu folds, pooled:\n", json_array_size(folds));
    write_scores(&text, "% ", estimate);
    text_add(&text, "% balanced accuracy by fold:");
    JSON_EACH (fold, folds)
      text_printf(&text, " %.3f", field_real(fold, "balanced_accuracy"));
    text_add(&text, "\n");
  }
  json_t *fields = json_pack("{so sf}", "cross_validation", estimate, "seconds", run_seconds(run));
  json_object_update_missing(fields, run->result.fields);
  run_publish(run, (Result){text_take(&text), fields, run->result.succeeded});
}

static void learn_with_folds(Run *run, Task *task, const char *path) {
  size_t examples = 0;
  VEC_EACH (target, task->targets)
    examples += target->positives.count + target->negatives.count;
  if (check_fold_count(run, path, examples, "examples"))
    publish_estimate(run, cross_validate(run, &(FoldLearner){task, learn_fold, score_fold, true}));
}

static void on_better_program(const Search *search) {
  if (checkpoint_is_ahead(search))
    return;
  publish_solution(search);
  checkpoint_keep_result(search);
  reserve_for_diagnosis(search);
}

/* As in Popper, it bounds only the rules of a recursive or inventing program. */
static void warn_past_max_clauses(const Search *search) {
  const Task *task = search->task;
  size_t count = search->best.program.clauses.count;
  if (task->bias && task->limits.max_clauses && count > task->limits.max_clauses)
    run_warn(task->run,
             "%s:%zu: the program has %zu rules: max_clauses bounds only recursive and invented "
             "ones, and --max-rules bounds them all",
             task->bias->path, bias_line(task->bias, "max_clauses", NULL), count);
}

/* Constraints do not always see the whole program. */
static void warn_of_constraints_across_rules(const Search *search) {
  const Task *task = search->task;
  const Program *program = &search->best.program;
  size_t line = task->bias && program->clauses.count > 1 ? bias_line_across_rules(task->bias) : 0;
  if (line && !program_has_calls(program, task->terms) &&
      ((task->constraints && constraints_ask(task->constraints)) ||
       !program_is_allowed_whole(task, program)))
    run_warn(task->run,
             "%s:%zu: this constraint speaks of several rules, but rules that call no learned "
             "predicate are judged one by one; --max-rules bounds their number",
             task->bias->path, line);
}

static void learn_rules(Task *task, const char *path) {
  Search search;
  search_run(&search, task, on_better_program);
  if (!sharing_end(task->run))
    return;
  if (checkpoint_is_ahead(&search))
    return;
  warn_past_max_clauses(&search);
  warn_of_constraints_across_rules(&search);
  diagnose(&search, path);
}

static void learn_task(Run *run, const char *path) {
  publish_nothing(run);
  Task *task = task_read(run, path);
  RUN_TIME(run, load, 0);
  if (!task || !checkpoint_resume(run))
    return;
  task->ends_with_proof = !run->options.compress;
  if (run->options.folds)
    learn_with_folds(run, task, path);
  else if (run->options.model <= SHAPE_RULES)
    learn_rules(task, path);
  else if (sharing_end(run))
    part_learn(task, publish_part_result);
  if (sharing_end(run) && run->options.compress && !run->error)
    compress_result(task);
  checkpoint_note_progress(run);
}

void command_learn(Run *run, const char *const *arguments) {
  if (run->options.timeout == 0) {
    run_limit_time(run, DEFAULT_TIMEOUT);
    run->options.end_early |= !run->options.checkpoint;
  }
  run->options.end_early &= !run->follows;
  if (!ranks_can_read(run, arguments[0]) || !checkpoint_open(run, arguments[0]))
    return;
  (is_table_path(run, arguments[0]) ? table_learn : learn_task)(run, arguments[0]);
  if (run->options.stats && !run->error)
    note_stats(run);
}
