/* The searches judge rules without calls one by one, so their optimum may break a constraint. Then
 * this branches on a rule that takes part: either every rule is judged beside that one, or that one
 * is left out. Each branch is a search of its own, with the best program so far to beat.
 *
 * Soundness. A constraint that some rules break is taken to stay broken when others are added. So a
 * program with the rule that keeps to the constraints has only rules that do so beside it, and is
 * in the first branch. Any other is in the second. */
#include "search/joint_constraints.h"

#include "search/target_constraints.h"
#include "source/aleph/hooks.h"
#include "verify/target_conflicts.h"

typedef struct {
  Search *search;
  SearchOnce search_once;
  KeptSolution best; /* among those that keep to the constraints */
  bool has_gap;      /* some branch ended without a proof */
} ConstraintBranching;

static bool best_is_allowed(const Search *search) {
  Task *task = search->task;
  const Program *program = &search->best.program;
  if (!targets_may_conflict(task))
    return !task->hooks.constrains ||
           hooks_allow(task, program->clauses.items, program->clauses.count);
  Violations violations = program_target_conflicts(task, program, NULL);
  bool allowed = !violations.count;
  violations_free(&violations);
  return allowed;
}

/* One of a least set of the best program's rules that break a constraint. False if there is none
 * that this branch has not decided. */
static bool choose_rule(const Search *search, ProgramClause *chosen) {
  size_t count = search->best.program.clauses.count;
  ProgramClause *items = duplicate(search->best.program.clauses.items, count, sizeof *items);
  for (size_t i = count; i--;) {
    ProgramClause left_out = items[i];
    items[i] = items[count - 1];
    items[count - 1] = left_out;
    count -= !hooks_allow(search->task, items, count - 1);
  }
  *chosen = *items;
  free(items);
  return count > 1 && !hooks_have_decided(search->task, chosen);
}

/* Takes the result of a search. Returns whether to branch on `rule`. */
static bool needs_branch(ConstraintBranching *branching, ProgramClause *rule) {
  Search *search = branching->search;
  branching->has_gap |= search->status == HEURISTIC;
  if (search->price >= branching->best.price)
    return false;
  if (best_is_allowed(search)) {
    keep_best(search, &branching->best);
    return false;
  }
  bool branches = !search_was_cut_short(search) && choose_rule(search, rule);
  branching->has_gap |= !branches;
  return branches;
}

static void search_branch(ConstraintBranching *branching) {
  Search *search = branching->search;
  restore_best(search, &branching->best);
  search->status = UNFINISHED;
  bool was_branch = search->is_branch;
  search->is_branch = true;
  branching->search_once(search);
  search->is_branch = was_branch;
}

/* The node itself has just been searched. */
static void explore(ConstraintBranching *branching) {
  Task *task = branching->search->task;
  RuleDecisions before = task->hooks.decided;
  for (ProgramClause rule; needs_branch(branching, &rule);) {
    RuleDecisions undecided = task->hooks.decided;
    hooks_assume(task, &rule);
    search_branch(branching);
    explore(branching);
    if (search_was_cut_short(branching->search))
      break;
    task->hooks.decided = undecided;
    hooks_exclude(task, &rule);
    search_branch(branching);
  }
  task->hooks.decided = before;
}

void search_within_constraints(Search *search, SearchOnce search_once) {
  if (targets_may_conflict(search->task)) {
    search_across_targets(search, search_once);
    return;
  }
  search_once(search);
  if (search_was_cut_short(search) || best_is_allowed(search))
    return;
  KeptSolution first = {0};
  keep_best(search, &first);
  ConstraintBranching branching = {search, search_once, .best.price = NO_PRICE};
  explore(&branching);
  if (settle_branches(search, &branching.best, &first, branching.has_gap))
    search_add_proviso(search, "the proof assumes that no further rule mends a broken constraint");
  program_free(&first.solution.program);
  program_free(&branching.best.solution.program);
}

bool search_needs_no_branch(const Search *search) {
  return !search->is_branch && best_is_allowed(search);
}
