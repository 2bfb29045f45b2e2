#include "search/search.h"

#include "bias/higher_order.h"
#include "bias/implied_negatives.h"
#include "eval/failed_calls.h"
#include "eval/huge_values.h"
#include "eval/mode_revision.h"
#include "eval/predicate_times.h"
#include "logic/void_arguments.h"
#include "prolog/callees.h"
#include "prolog/fast/plain_facts.h"
#include "search/cheap_first.h"
#include "search/confirm.h"
#include "search/counterexamples.h"
#include "search/early_end.h"
#include "search/fewer_features.h"
#include "search/flat/fewer_variables.h"
#include "search/flat/flat.h"
#include "search/functional.h"
#include "search/functions/functions.h"
#include "search/invention/element_helpers.h"
#include "search/invention/nested_tests.h"
#include "search/join/recursive_parts.h"
#include "search/joint_constraints.h"
#include "search/open_examples.h"
#include "search/per_target.h"
#include "search/provisos.h"
#include "search/recursive/recursive.h"
#include "search/recursive/rule_by_rule.h"
#include "search/target_callers.h"
#include "search/unlabelled.h"
#include "search/without_negation.h"
#include "source/unfold.h"
#include "space/definition.h"
#include "space/literals/vocabulary.h"
#include "verify/checker.h"

/* The search's counts hold only where the same helpers are tabled (eval/relations/prolog_calls.c).
 */
static void declare_tabled_helpers(const Task *task, Program *program) {
  Terms *terms = task->terms;
  Numbers goals = {0};
  VEC_EACH (clause, program->clauses) {
    Numbers literals = clause_literals(terms, clause);
    VEC_APPEND(goals, literals.items, literals.count);
    VEC_FREE(literals);
  }
  Term list = term_list(terms, goals.items, goals.count, terms->nil);
  for (list = prolog_helpers_needed(task->prolog, list); list != terms->nil;
       list = term_args(terms, list)[1]) {
    const Term *parts = term_args(terms, *term_args(terms, list));
    VEC_PUSH(program->directives,
             (Directive){DECLARE_TABLE, parts[0], (uint32_t)term_node(terms, parts[1])->integer});
  }
  VEC_FREE(goals);
}

void search_add_declarations(const Search *search, Program *program) {
  const Task *task = search->task;
  table_calls_with_voids(task->terms, program);
  if (task->prolog)
    declare_tabled_helpers(task, program);
  FunctorIndex heads = program_heads(program, task->terms);
  VEC_EACH (target, task->targets) {
    const Signature *signature = &task->signatures.items[target->signature];
    Directive directive = {DECLARE_REDEFINED, signature->name, signature->arity};
    if (prolog_name_status(term_string(task->terms, signature->name), signature->arity) ==
        NAME_RESERVED)
      VEC_PUSH(program->directives, directive);
    /* Loading a second file of clauses would otherwise wipe the background's. */
    bool defined = functor_index_find(&heads, signature->name, signature->arity) != NO_FUNCTOR;
    directive.kind = defined ? DECLARE_MULTIFILE : DECLARE_DYNAMIC;
    if (defined == (signature->definition != UNDEFINED))
      VEC_PUSH(program->directives, directive);
  }
  functor_index_free(&heads);
}

void solution_add(Solution *sum, const Solution *part) {
  VEC_APPEND(sum->program.clauses, part->program.clauses.items, part->program.clauses.count);
  VEC_APPEND(sum->program.directives, part->program.directives.items,
             part->program.directives.count);
  confusion_add(&sum->score, part->score);
  for (size_t i = 0; i < COUNT_OF(part->missed) && part->missed[i]; i++)
    solution_note_missed(sum, part->missed[i]);
}

double search_shown_cost(const Search *search) {
  return search->cost.kind == COST_FIT ? program_size(&search->best.program)
                                       : cost_shown(&search->cost, search->price);
}

double search_shown_bound(const Search *search) {
  if (search->status == OPTIMAL)
    return search_shown_cost(search);
  if (search->cost.kind != COST_FIT)
    return cost_shown(&search->cost, MIN(search->lower_bound, search->price));
  /* A bound with other errors in it than the best's is no size: it says that nothing fits. */
  Price size = search->lower_bound % search->cost.fn, errors = search->lower_bound - size;
  bool is_size = !errors || errors == search_error_price(search);
  return is_size ? (double)size : search_shown_cost(search);
}

static void show_progress(const Search *search) {
  run_progress(search->run, search_shown_cost(search), search_shown_bound(search),
               confusion_errors(search->best.score));
}

void search_finish_program(const Search *search, Program *program) {
  task_unfold(search->task, program);
  search_add_declarations(search, program);
}

/* One target's search keeps any program: it is the whole that must be within the bounds. */
bool search_offer(Search *search, Solution solution) {
  unsigned size = program_size(&solution.program);
  Price price = cost_price(&search->cost, size, solution.score.fn, solution.score.fp);
  bool allowed = search->whole ||
                 space_within_bounds(&search->run->options, solution.program.clauses.count, size);
  if (!search->whole)
    task_unfold(search->task, &solution.program);
  if (price >= search->price || !allowed ||
      (search->functional && !functional_admits(search, &solution)) ||
      (search->counterexamples && !counterexamples_judge(search, &solution, search->price))) {
    program_free(&solution.program);
    return allowed;
  }
  search->price = cost_price(&search->cost, size, solution.score.fn, solution.score.fp);
  program_free(&search->best.program);
  search->best = solution;
  search->checked = false;
  if (!search->whole) {
    search_add_declarations(search, &search->best.program);
    show_progress(search);
    search->report(search);
  }
  return true;
}

void search_add_proviso(Search *search, const char *format, ...) {
  Text *proviso = search->whole ? &search->whole->proviso : &search->proviso;
  text_add(proviso, proviso->count ? "; " : "");
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(proviso, format, arguments);
  va_end(arguments);
}

void search_bound(Search *search, Price lower_bound) {
  if (!search->database->deferred.count && !search->database->too_wide &&
      !search->database->postponed_a_call && !search->is_branch)
    search->lower_bound = MAX(search->lower_bound, lower_bound);
  show_progress(search);
}

void search_withdraw_proof(Search *search, const char *reason) {
  if (search->status == OPTIMAL || search->status == NO_SOLUTION) {
    search->status = HEURISTIC;
    run_warn(search->run, "the result is not proved: %s", reason);
  }
  search->lower_bound = 0;
}

void search_forget_ties(Search *search) {
  VEC_EACH (tie, search->ties)
    program_free(&tie->program);
  VEC_FREE(search->ties);
  search->all_ties = false;
}

static void add_searches_with_calls(Scheduler *scheduler) {
  recursive_add(scheduler);
  nested_tests_add(scheduler);
  element_helpers_add(scheduler);
}

/* The order matters: a strategy can only lead those that come after it. */
static void add_own_strategies(Scheduler *scheduler) {
  if (!(scheduler->subspaces & SUBSPACE_FLAT)) {
    add_searches_with_calls(scheduler);
    return;
  }
  bool flat = flat_suits(scheduler), apart = flat && per_target_add(scheduler);
  functions_add(scheduler);
  if (apart && !(scheduler->features & FEATURE_SIZE_BOUNDS) &&
      !scheduler->search->run->options.all_opt)
    return;
  if (flat) {
    flat_add(scheduler);
    fewer_variables_add(scheduler);
  }
  NoisySearch *noisy = noisy_add(scheduler);
  if (!flat)
    noisy_incumbent(noisy);
  recursive_parts_add(scheduler, noisy);
  rule_by_rule_add(scheduler);
  add_searches_with_calls(scheduler);
}

static void add_strategies(Scheduler *scheduler) {
  add_own_strategies(scheduler);
  fewer_features_add(scheduler, add_strategies);
}

static void run_scheduler(Search *search) {
  double start = run_seconds(search->run);
  Space *space = space_new(search->database, false);
  RUN_TIME(search->run, prepare, start);
  if (!space)
    return;
  VEC_FREE(search->proviso);
  Scheduler scheduler = scheduler_new(search, space);
  add_strategies(&scheduler);
  without_negation_add(&scheduler, add_strategies);
  cheap_first_add(&scheduler, add_strategies);
  scheduler_run(&scheduler);
  search->earlier_work += scheduler.work;
  scheduler_free(&scheduler);
  space_free(space);
}

/* Returns whether it has widened the space (space/floating.c). */
static bool admit_large_suppliers(const Search *search) {
  Vocabulary *vocabulary = search->database->vocabulary;
  if (!vocabulary || !vocabulary->large_supplier || search->status == HEURISTIC ||
      !confusion_errors(search->best.score))
    return false;
  vocabulary->large_supplier = NULL;
  return vocabulary->starts_from_large = true;
}

/* A search puts off the calls that meet huge values, and takes the modes of the background on
 * trust. It is run again if it met such a call, if a mode proves wrong, or with more negatives. */
static bool must_run_again(Search *search) {
  return !run_stopped(search->run) &&
         (counterexamples_add(search) || database_revise_modes(search->database) ||
          database_admit_huge_values(search->database) || admit_large_suppliers(search));
}

static void run_strategies(Search *search) {
  database_postpone_huge_values(search->database);
  search_within_constraints(search, run_scheduler);
  while (must_run_again(search)) {
    search->status = UNFINISHED;
    search->lower_bound = 0;
    search_forget_ties(search);
    search_within_constraints(search, run_scheduler);
  }
  search->database->modest_symbols = 0;
}

void search_renew_database(Search *search) {
  functions_forget(search);
  Database *old = search->database;
  search->database = database_new(search->task);
  for (size_t i = 0; i < search->task->signatures.count; i++) {
    PredicateCost *cost = &search->database->predicates.items[i]->cost;
    cost->calls += old->predicates.items[i]->cost.calls;
    cost->nanoseconds += old->predicates.items[i]->cost.nanoseconds;
  }
  inherit_failed_calls(search->database, old);
  database_free(old);
}

/* Only a search that ends in time goes on to the predicates that are slow to call. */
static void search_cheap_first(Search *search) {
  if (database_defer_costly(search->database)) {
    run_note(search->run, "too slow for the time limit, and so tried last: %s",
             search->database->deferred.items);
    run_strategies(search);
    search->status = UNFINISHED;
    search_forget_ties(search);
    if (run_stopped(search->run))
      return;
    search_renew_database(search);
  }
  run_strategies(search);
}

static void search_task(Search *search) {
  if (search->run->options.functional_test)
    search_functional(search, run_strategies);
  else
    search_cheap_first(search);
}

void search_run(Search *search, Task *task, void (*report)(const Search *search)) {
  Run *run = task->run;
  bool unlabelled = cost_kind(task) == COST_POSITIVE;
  bool implies = task_implies_negatives(task);
  Examples *negatives =
      unlabelled || implies || run->options.functional_test ? task_save_negatives(task) : NULL;
  if (unlabelled)
    unlabelled_substitute(task);
  double start = run_seconds(run);
  Database *database =
      run->options.functional_test ? database_new(task) : database_new_sparing(task);
  *search = (Search){run, task, database, .price = NO_PRICE, .report = report};
  RUN_TIME(run, prepare, start);
  search->examples = task_labelled(task);
  search_find_target_callers(search);
  if (cost_of_task(task, &search->cost) && (!implies || counterexamples_start(search)))
    search_with_open_examples(search, search_task);
  functions_forget(search);
  counterexamples_end(search);
  note_predicate_times(search->database,
                       search->status == UNFINISHED &&
                           (run->stop == STOP_TIMEOUT || run->stop == STOP_RESTART));
  if (negatives)
    task_restore_negatives(task, negatives);
  search_qualify_proof(search);
  if (search->price == NO_PRICE)
    return;
  search_doubt_target_callers(search);
  search_confirm(search);
  report(search);
  if (search->ended_early && search->status == HEURISTIC)
    note_early_end(search);
}

void search_free(Search *search) {
  program_free(&search->best.program);
  search_forget_ties(search);
  VEC_FREE(search->proviso);
  labelled_free(&search->examples);
  database_free(search->database);
}
