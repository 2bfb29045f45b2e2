#include "search/functions/functions.h"

#include "search/functions/function_rules.h"

typedef struct {
  BottomUp search;
  Solution best;
  long work;
} TargetFunction;

typedef struct FunctionSearch {
  const Scheduler *scheduler;
  Search *search;
  BriefCalls calls;
  TargetFunction *items; /* by target; NULL until the first turn */
  size_t count;
  Price offered; /* the price of its last program */
} FunctionSearch;

static void forget_best(TargetFunction *own) {
  const Target *target = own->search.points.target;
  program_free(&own->best.program);
  own->best = (Solution){
      .score = {.fn = examples_weight(&target->positives), examples_weight(&target->negatives)}};
}

static void start(FunctionSearch *functions) {
  const Task *task = functions->search->task;
  functions->calls = brief_calls_new(functions->search->database);
  functions->items = NEW(TargetFunction, functions->count = task->targets.count);
  for (size_t i = 0; i < functions->count; i++) {
    const Target *target = &task->targets.items[i];
    bottom_up_start(&functions->items[i].search, functions->scheduler->space, &functions->calls,
                    target);
    forget_best(&functions->items[i]);
  }
}

static TargetFunction *next_target(const FunctionSearch *functions) {
  TargetFunction *next = NULL;
  VEC_EACH (own, *functions)
    if ((!bottom_up_finished(&own->search) || own->search.fragments.new_rules) &&
        (!next || own->work < next->work))
      next = own;
  return next;
}

static bool is_spent(const FunctionSearch *functions) {
  const Run *run = functions->search->run;
  size_t bytes = brief_calls_bytes(&functions->calls);
  VEC_EACH (own, *functions)
    bytes += expressions_bytes(&own->search.expressions);
  return !next_target(functions) || bytes >> 20 >= (size_t)run->tuning.function_megabytes ||
         (run->options.search == SEARCH_HEURISTIC &&
          functions->calls.work > run->tuning.function_work_alone);
}

/* Most tasks are proved before it starts. It has a full share only where it is the likeliest source
 * of a better program: not where rules may call each other, or another search has found a fit. */
static void review(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  const FunctionSearch *functions = strategy->state;
  const Search *search = functions->search;
  const Scheduler *scheduler = functions->scheduler;
  const Tuning *tuning = &search->run->tuning;
  bool overtaken = search->price < functions->offered && !confusion_errors(search->best.score);
  bool likeliest = !(scheduler->subspaces & (SUBSPACES_CALLS | SUBSPACES_ARGUMENTS)) && !overtaken;
  bool waits = !functions->items &&
               search->earlier_work + scheduler->work < tuning->function_delay &&
               search->run->options.search != SEARCH_HEURISTIC;
  strategy->weight =
      waits || (functions->items && is_spent(functions))
          ? 0
          : (double)(likeliest ? tuning->function_weight : tuning->function_side_weight);
}

static void offer(FunctionSearch *functions) {
  Solution sum = {0};
  VEC_EACH (own, *functions)
    solution_add(&sum, &own->best);
  Search *search = functions->search;
  Price price = cost_price(&search->cost, program_size(&sum.program), sum.score.fn, sum.score.fp);
  if (price < functions->offered) {
    functions->offered = price;
    search_offer(search, sum);
  } else
    program_free(&sum.program);
}

/* A rule must by itself cost less than the best program, and than this target's own. */
static void limit_size(const Search *search, TargetFunction *own) {
  const Cost *cost = &search->cost;
  Price price =
      cost_price(cost, program_size(&own->best.program), own->best.score.fn, own->best.score.fp);
  Price literals = (MIN(price, search->price) - 1) / cost->literal;
  ExpressionStore *expressions = &own->search.expressions;
  expressions->most_applications =
      (unsigned)MIN(expressions->most_applications, MAX(literals - 1, 0));
}

static long take_turn(Strategy *strategy) {
  FunctionSearch *functions = strategy->state;
  Search *search = functions->search;
  if (!functions->items)
    start(functions);
  TargetFunction *own = next_target(functions);
  if (!own)
    return 0;
  long before = functions->calls.work;
  limit_size(search, own);
  while (functions->calls.work - before < search->run->tuning.exact_turn &&
         !bottom_up_finished(&own->search) && !run_stopped(search->run))
    bottom_up_step(&own->search);
  if (own->search.fragments.new_rules && !run_stopped(search->run)) {
    function_rules_choose(&own->search, &search->cost, &own->best);
    offer(functions);
  }
  own->work += functions->calls.work - before;
  return functions->calls.work - before;
}

static void function_search_free(void *state) {
  FunctionSearch *functions = state;
  if (!functions)
    return;
  VEC_EACH (own, *functions) {
    bottom_up_free(&own->search);
    program_free(&own->best.program);
  }
  if (functions->items)
    brief_calls_free(&functions->calls);
  free(functions->items);
  free(functions);
}

void functions_forget(Search *search) {
  function_search_free(search->functions);
  search->functions = NULL;
}

/* The expressions hold for the next scheduler too, unless they call a derived predicate. */
static void release(void *state) {
  const FunctionSearch *functions = state;
  bool derived = false;
  VEC_EACH (own, *functions)
    VEC_EACH (operation, own->search.operations)
      derived |= is_derived(operation->predicate);
  if (derived)
    functions_forget(functions->search);
}

/* There may be more negatives by now, so the rules are counted again. */
static void resume(FunctionSearch *functions, Scheduler *scheduler) {
  functions->scheduler = scheduler;
  functions->offered = NO_PRICE;
  VEC_EACH (own, *functions) {
    Fragments *fragments = &own->search.fragments;
    space_scratch_free(&fragments->scratch);
    fragments->scratch = (SpaceScratch){0};
    fragments->space = scheduler->space;
    fragments->new_rules = true;
    forget_best(own);
  }
}

/* A scheduler with a label searches a part of the space, beside one that has this strategy. It
 * needs its own only if it lacks a feature, which there takes most of the work. */
static bool is_repetition(const Scheduler *scheduler) {
  const Narrowing *narrowing = &scheduler->space->narrowing;
  return scheduler->label && !narrowing->first_order &&
         narrowing->negation == scheduler->search->task->limits.negation;
}

void functions_add(Scheduler *scheduler) {
  Search *search = scheduler->search;
  const Task *task = search->task;
  if (is_repetition(scheduler) || search->run->options.search == SEARCH_EXACT || task->has_blanks)
    return;
  VEC_EACH (target, task->targets)
    if (task->signatures.items[target->signature].definition != UNDEFINED ||
        !target_is_function(task, target))
      return;
  FunctionSearch *functions = scheduler->label ? NULL : search->functions;
  if (!functions)
    functions = duplicate(&(FunctionSearch){.search = search}, 1, sizeof *functions);
  if (!scheduler->label)
    search->functions = functions;
  resume(functions, scheduler);
  scheduler_add(scheduler,
                (Strategy){"functions", SUBSPACE_FLAT, .assists = true, .state = functions, review,
                           take_turn,
                           .release = scheduler->label ? function_search_free : release});
}
