/* A program that fails the test gave some answer that it should not have. That answer becomes a
 * negative example, and the search starts again, so every strategy gets the test for nothing.
 *
 * Soundness. The test is taken to go on holding when the target gains answers. If it holds with
 * one answer alone, no program that passes gives that answer; the same goes for an answer beside
 * its positive, among programs that must cover every positive. Such negatives cost a passing
 * program nothing, so an optimum that passes is the optimum of those that pass. Any other blame
 * is a guess, and gives up the proof. */
#include "search/functional.h"

#include "base/numbers.h"
#include "prolog/non_functional.h"

/* Where errors are allowed, a negative that is proved again gets a larger weight, up to a limit. */
enum { WEIGHT_STEP = 16, MOST_WEIGHT = 1 << 20 };

typedef struct Functional {
  Numbers positives, forbidden;
  Offences pending;
  long added_weight;
  bool guessed, warned;
} Functional;

static Examples *negatives_of(const Task *task, Term atom) {
  const Signature *signature =
      task_signature(task, term_name(task->terms, atom), term_arity(task->terms, atom));
  return &task->targets.items[signature - task->signatures.items].negatives;
}

static Example *find_example(const Examples *examples, Term atom) {
  VEC_EACH (example, *examples)
    if (example->atom == atom)
      return example;
  return NULL;
}

static bool can_forbid(const Search *search, const Offence *offence) {
  if (offence->blame == BLAME_NONE)
    return false;
  const Example *known = find_example(negatives_of(search->task, offence->atom), offence->atom);
  return !known || (search->cost.kind != COST_FIT && known->weight < MOST_WEIGHT);
}

static void forbid(Search *search, Term atom) {
  Functional *functional = search->functional;
  Examples *negatives = negatives_of(search->task, atom);
  if (!find_example(negatives, atom))
    VEC_PUSH(*negatives, (Example){atom, 0, term_args(search->task->terms, atom)});
  Example *negative = find_example(negatives, atom);
  uint32_t added = WEIGHT_STEP * MAX(negative->weight, 1);
  negative->weight += added;
  functional->added_weight += added;
  numbers_include(&functional->forbidden, atom);
}

/* The examples must not change under the search, so this only asks it to stop. */
static void note_offence(Search *search, const Offence *offence) {
  Functional *functional = search->functional;
  Blame provable = search->cost.kind == COST_FIT ? BLAME_WITH_EXAMPLE : BLAME_ALONE;
  bool mendable = can_forbid(search, offence);
  functional->guessed |= !mendable || offence->blame > provable;
  VEC_EACH (noted, functional->pending)
    mendable &= noted->atom != offence->atom;
  if (mendable) {
    VEC_PUSH(functional->pending, *offence);
    run_stop(search->run, STOP_RESTART);
  }
}

static bool judge(Search *search, Solution *solution, Offences *offences) {
  Functional *functional = search->functional;
  Text program = {0}, complaint = {0};
  write_program(&program, search->task->terms, &solution->program);
  bool tried = prolog_find_offences(search->task->prolog, &program, &functional->positives,
                                    &functional->forbidden, offences, &complaint) ||
               run_fail(search->run, LAKATOS_BAD_INPUT, "non_functional/1 could not be run");
  if (complaint.count && !functional->warned)
    run_warn(search->run, "non_functional/1 gave no answer, which counts as passing: %s",
             complaint.items);
  functional->warned |= complaint.count > 0;
  solution->score.tn -= functional->added_weight;
  VEC_FREE(program);
  VEC_FREE(complaint);
  return tried && !offences->count;
}

bool functional_passes(Search *search, Solution *solution) {
  Offences offences = {0};
  bool passes = judge(search, solution, &offences);
  VEC_FREE(offences);
  return passes;
}

bool functional_admits(Search *search, Solution *solution) {
  Offences offences = {0};
  bool passes = judge(search, solution, &offences);
  VEC_EACH (offence, offences)
    note_offence(search, offence);
  VEC_FREE(offences);
  return passes;
}

static bool start_again(Search *search) {
  Functional *functional = search->functional;
  if (!functional->pending.count)
    return false;
  search->status = UNFINISHED;
  if (!run_resume(search->run))
    return false;
  VEC_EACH (offence, functional->pending)
    forbid(search, offence->atom);
  functional->pending.count = 0;
  search_renew_database(search);
  return true;
}

void search_functional(Search *search, void (*run_strategies)(Search *search)) {
  Task *task = search->task;
  if (!task->prolog ||
      !prolog_definition(task->prolog, term_atom(task->terms, "non_functional"), 1)) {
    run_fail(search->run, LAKATOS_BAD_INPUT,
             "--functional-test needs a rule for non_functional/1 in the background");
    return;
  }
  Functional functional = {0};
  VEC_EACH (target, task->targets)
    VEC_EACH (positive, target->positives)
      VEC_PUSH(functional.positives, positive->atom);
  search->functional = &functional;
  do
    run_strategies(search);
  while (start_again(search));
  search->functional = NULL;
  if (functional.guessed)
    search_withdraw_proof(search, "non_functional/1 does not show which answer is wrong");
  if (search->price == NO_PRICE && !run_stopped(search->run))
    run_fail(search->run, LAKATOS_BAD_INPUT, "non_functional/1 holds before anything is learned");
  VEC_FREE(functional.positives);
  VEC_FREE(functional.forbidden);
  VEC_FREE(functional.pending);
}
