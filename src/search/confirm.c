#include "search/confirm.h"

#include "source/aleph/hooks.h"
#include "verify/checker.h"
#include "verify/target_conflicts.h"

static bool is_blamed(const Violations *violations, size_t clause) {
  VEC_EACH (violation, *violations)
    if (violation->clause == clause || violation->clause == WHOLE_PROGRAM)
      return true;
  return false;
}

static void remove_blamed(const Search *search, Program *program, const Violations *violations,
                          const char *cause) {
  const Terms *terms = search->task->terms;
  Program kept = {0};
  for (size_t i = 0; i < program->clauses.count; i++)
    if (!is_blamed(violations, i))
      VEC_PUSH(kept.clauses, program->clauses.items[i]);
  VEC_EACH (directive, program->directives)
    if (directive->kind == DECLARE_TABLE &&
        program_defines(&kept, terms, directive->name, directive->arity))
      VEC_PUSH(kept.directives, *directive);
  run_warn(search->run, "%s, so %zu of its %zu rules are left out: %s", cause,
           program->clauses.count - kept.clauses.count, program->clauses.count,
           violations->items->reason);
  search_finish_program(search, &kept);
  program_free(program);
  *program = kept;
}

static void warn_of_unfinished(const Search *search, const Verdicts *verdicts) {
  Text example = {0};
  write_term(&example, search->task->terms, verdicts->first_unfinished);
  run_warn(search->run, "with the program loaded, %ld examples do not finish; %.200s %s",
           verdicts->unfinished, example.items, text_string(&verdicts->cause));
  VEC_FREE(example);
}

/* Returns whether they were right, and every example finished. */
static bool take_counts(const Search *search, Solution *solution, const Verdicts *verdicts,
                        bool changed) {
  Confusion claimed = solution->score, counts = verdicts->counts;
  counts.fp += solution->implied_fp = verdicts->implied_fp;
  solution->score = counts;
  bool right = !memcmp(&claimed, &counts, sizeof counts);
  if (changed || !right)
    memcpy(solution->missed, verdicts->missed, sizeof solution->missed);
  if (!changed && !right)
    run_warn(search->run,
             "the search counted tp %ld and fp %ld, but SWI-Prolog gives tp %ld and fp %ld with "
             "the program loaded; the result has these",
             claimed.tp, claimed.fp, counts.tp, counts.fp);
  if (verdicts->unfinished)
    warn_of_unfinished(search, verdicts);
  if (verdicts->implied_unfinished)
    run_warn(search->run, "the program throws or loops on an implied negative, or when it is asked "
                          "for its outputs, or leaves one with a delayed goal");
  return right && !verdicts->unfinished && !verdicts->implied_unfinished;
}

/* Without its counts, a changed program cannot be described; the search's are for another. */
static void warn_of_no_counts(const Search *search, const ProgramCheck *check, bool changed) {
  if (check->counting == COUNTS_FAILED)
    run_warn(search->run, "SWI-Prolog could not run the program to check its counts: %s",
             text_string(&check->verdicts.cause));
  else if (changed)
    run_warn(search->run, "the counts include the rules that are left out; `lakatos test` gives "
                          "the right ones");
}

/* The search judges rules without calls one by one, as Aleph does. Blames each rule that breaks a
 * constraint beside the earlier ones. */
static Violations find_joint_violations(const Search *search, const Program *program) {
  Task *task = search->task;
  if (targets_may_conflict(task))
    return program_target_conflicts(task, program, NULL);
  Violations violations = {0};
  if (!task->hooks.constrains || run_stopped(search->run) ||
      hooks_allow(task, program->clauses.items, program->clauses.count))
    return violations;
  Program kept = {0};
  for (size_t i = 0; i < program->clauses.count; i++) {
    VEC_PUSH(kept.clauses, program->clauses.items[i]);
    if (hooks_allow(task, kept.clauses.items, kept.clauses.count))
      continue;
    kept.clauses.count--;
    VEC_PUSH(violations,
             (Violation){i, duplicate_string("each keeps to it alone, but together they do not")});
  }
  program_free(&kept);
  return violations;
}

/* Returns whether it left out any rule. */
static bool mend_joint_violations(const Search *search, Program *program) {
  Violations violations = find_joint_violations(search, program);
  bool any = violations.count;
  if (any)
    remove_blamed(search, program, &violations,
                  search->task->aleph ? "the best program breaks a constraint on false/0"
                                      : "the best program breaks a constraint");
  violations_free(&violations);
  return any;
}

/* Returns NULL if all is as the search said, and otherwise why there is no proof. */
static const char *confirm_solution(const Search *search, Solution *solution) {
  bool mended = mend_joint_violations(search, &solution->program);
  bool is_last = !mended && search->task->ends_with_proof && search->status == OPTIMAL &&
                 !search->run->options.all_opt;
  ProgramCheck check = check_program(search->task, &solution->program, &search->examples,
                                     is_last ? CHECK_LAST : CHECK_USUAL);
  bool changed = mended || check.violations.count, right = !changed;
  while (check.violations.count) {
    remove_blamed(search, &solution->program, &check.violations,
                  "the search made a program outside the space, which is a bug in Lakatos");
    program_check_free(&check);
    check = check_program(search->task, &solution->program, &search->examples, CHECK_AND_COUNT);
  }
  if (check.counting == COUNTS_KNOWN)
    right &= take_counts(search, solution, &check.verdicts, changed);
  else
    warn_of_no_counts(search, &check, changed);
  Counting counting = check.counting;
  program_check_free(&check);
  if (mended)
    return "the search judges rules by the constraints one by one";
  if (!right || counting == COUNTS_FAILED)
    return "it failed its check";
  return counting == COUNTS_TIMED_OUT ? "no time was left to check its counts in SWI-Prolog" : NULL;
}

static void drop_ties_that_break_constraints(Search *search) {
  size_t kept = 0;
  VEC_EACH (tie, search->ties) {
    Violations violations = find_joint_violations(search, &tie->program);
    if (violations.count)
      program_free(&tie->program);
    else
      search->ties.items[kept++] = *tie;
    violations_free(&violations);
  }
  search->ties.count = kept;
}

/* Ties are printed only with a proof. */
void search_confirm(Search *search) {
  Solution *best = &search->best;
  double start = run_seconds(search->run);
  const char *doubt = confirm_solution(search, best);
  search->checked = true;
  if (doubt)
    search->price =
        cost_price(&search->cost, program_size(&best->program), best->score.fn, best->score.fp);
  drop_ties_that_break_constraints(search);
  VEC_EACH (tie, search->ties)
    if (!doubt && search->status == OPTIMAL)
      doubt = confirm_solution(search, tie);
  if (doubt)
    search_withdraw_proof(search, doubt);
  RUN_TIME(search->run, check, start);
}

void search_confirm_model(Search *search, const Program *tests) {
  double start = run_seconds(search->run);
  ProgramCheck check = check_model(search->task, &search->best.program, tests, &search->examples);
  if (check.violations.count) {
    Text test = {0};
    write_program_clause(&test, search->task->terms,
                         &tests->clauses.items[check.violations.items->clause]);
    run_warn(search->run, "the test %s is outside the bias, which is a bug in Lakatos: %s",
             test.items, check.violations.items->reason);
    VEC_FREE(test);
  }
  check.verdicts.implied_fp = search->best.implied_fp;
  if (check.counting == COUNTS_KNOWN)
    take_counts(search, &search->best, &check.verdicts, false);
  else if (check.counting == COUNTS_TIMED_OUT)
    run_note(search->run, "no time was left to check the counts in SWI-Prolog");
  else
    warn_of_no_counts(search, &check, false);
  program_check_free(&check);
  search->checked = true;
  RUN_TIME(search->run, check, start);
}
