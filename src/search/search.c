#include "search/search.h"

#include "prolog/fast/plain_facts.h"
#include "search/entangled.h"
#include "search/functional.h"
#include "search/shares.h"
#include "search/strategy.h"
#include "search/unlabelled.h"
#include "source/unfold.h"
#include "space/literals/vocabulary.h"

static void declare_targets(const Task *task, Program *program) {
  VEC_EACH (target, task->targets) {
    const Signature *signature = &task->signatures.items[target->signature];
    Directive directive = {DECLARE_REDEFINED, signature->name, signature->arity};
    if (prolog_name_status(term_string(task->terms, signature->name), signature->arity) ==
        NAME_RESERVED)
      VEC_PUSH(program->directives, directive);
    /* Loading a second file of clauses would otherwise wipe the background's. */
    bool defined = program_defines(program, task->terms, signature->name, signature->arity);
    directive.kind = defined ? DECLARE_MULTIFILE : DECLARE_DYNAMIC;
    if (defined == (signature->definition != UNDEFINED))
      VEC_PUSH(program->directives, directive);
  }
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
  /* A bound that includes the price of an error is no size: it says that nothing fits. */
  bool is_size = search->lower_bound < MIN(search->cost.fn, search->cost.fp);
  return is_size ? (double)search->lower_bound : search_shown_cost(search);
}

static void show_progress(const Search *search) {
  run_progress(search->run, search_shown_cost(search), search_shown_bound(search),
               confusion_errors(search->best.score));
}

static bool within_bounds(const Options *options, const Program *program) {
  return (!options->max_rules || program->clauses.count <= (size_t)options->max_rules) &&
         (!options->max_literals || program_size(program) <= options->max_literals);
}

void search_dress(const Search *search, Program *program) {
  task_unfold(search->task, program);
  declare_targets(search->task, program);
}

void search_offer(Search *search, Solution solution) {
  Price price = cost_price(&search->cost, program_size(&solution.program), solution.score.fn,
                           solution.score.fp);
  if (search->share) {
    share_offer(search->share, solution, price);
    return;
  }
  task_unfold(search->task, &solution.program);
  if (!within_bounds(&search->run->options, &solution.program))
    search->refused = MIN(search->refused, price);
  if (price >= search->price || !within_bounds(&search->run->options, &solution.program) ||
      (search->functional && !functional_admits(search, &solution))) {
    program_free(&solution.program);
    return;
  }
  search->price = price;
  declare_targets(search->task, &solution.program);
  program_free(&search->best.program);
  search->best = solution;
  show_progress(search);
  search->report(search);
}

void search_bound(Search *search, Price lower_bound) {
  if (!search->database->deferred.count)
    search->lower_bound = MAX(search->lower_bound, lower_bound);
  show_progress(search);
}

/* A proof covers the candidates that the space had. */
static void qualify_proof(Search *search) {
  const Vocabulary *vocabulary = search->database->vocabulary;
  if (!vocabulary || (search->status != OPTIMAL && search->status != NO_SOLUTION))
    return;
  if (vocabulary->omission) {
    search->status = HEURISTIC;
    search->lower_bound = 0;
    run_warn(search->run, "the result is not proved: %s", vocabulary->omission);
  } else if (vocabulary->multipliers)
    text_printf(
        &search->proviso,
        "%sthe proof covers %zu multipliers: round numbers, and those that the examples suggest",
        search->proviso.count ? "; " : "", vocabulary->multipliers);
}

static void forget_ties(Search *search) {
  VEC_EACH (tie, search->ties)
    program_free(&tie->program);
  VEC_FREE(search->ties);
}

/* Only a search that ends in time goes on to the predicates that are slow to call. */
static void search_cheap_first(Search *search) {
  if (database_defer_costly(search->database)) {
    run_note(search->run, "too slow for the time limit, and so tried last: %s",
             search->database->deferred.items);
    search_by_cost(search);
    search->status = UNFINISHED;
    VEC_FREE(search->proviso);
    forget_ties(search);
    if (run_stopped(search->run))
      return;
    database_free(search->database);
    search->database = database_new(search->task);
  }
  search_by_cost(search);
}

void search_run(Search *search, Task *task, void (*report)(const Search *search)) {
  Run *run = task->run;
  double start = run_seconds(run);
  *search = (Search){run, task, database_new(task), .price = NO_PRICE, .report = report};
  RUN_TIME(run, prepare, start);
  Examples *negatives = cost_kind(task) == COST_POSITIVE ? unlabelled_substitute(task) : NULL;
  if (cost_of_task(task, &search->cost)) {
    if (run->options.functional_test)
      search_functional(search, search_by_cost);
    else
      search_cheap_first(search);
  }
  if (negatives)
    unlabelled_restore(task, negatives);
  qualify_proof(search);
  if (search->price == NO_PRICE)
    return;
  search_confirm_if_entangled(search);
  report(search);
}

void search_free(Search *search) {
  program_free(&search->best.program);
  forget_ties(search);
  VEC_FREE(search->proviso);
  database_free(search->database);
}
