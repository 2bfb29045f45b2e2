#include "search/strategy.h"

#include "search/fit.h"
#include "search/noisy/noisy.h"
#include "search/recursive/recursive.h"

/* The steps to spend on a first answer before handing over to the search for a fit. */
enum { BRIEF = 5000000 };

typedef struct {
  Search *search;
  NoisySearch *noisy;
  RecursiveSearch *recursive; /* NULL if the task has no programs with calls */
  long noisy_steps, recursive_steps;
  bool recursive_idle;
} Strategy;

static bool is_bounded(const Options *options) {
  return options->max_rules || options->max_literals;
}

/* The search for a fit is far quicker, and its optimum is this cost's if that never accepts a false
 * positive, or if errors come before size and there is a program without any. */
static bool fit_decides(const Search *search) {
  const Options *options = &search->run->options;
  RuleQuality quality = search->task->quality;
  CostKind kind = search->cost.kind;
  if (options->join || options->search == SEARCH_HEURISTIC)
    return false;
  if (kind == COST_FIT)
    return true;
  if (kind == COST_MDL || kind == COST_POSITIVE || quality.least_positives > 1 ||
      recursive_possible(search->task))
    return false;
  return kind == COST_FP_FN || kind == COST_FP_FN_SIZE || !confusion_errors(search->best.score);
}

static bool is_finished(const Strategy *strategy) {
  bool waits = strategy->recursive && !strategy->recursive_idle &&
               strategy->search->run->options.search != SEARCH_HEURISTIC;
  return run_stopped(strategy->search->run) || (noisy_finished(strategy->noisy) && !waits);
}

/* A task that allows recursion mostly needs it, so that search gets most of the time. With joins,
 * recursive parts are the likelier need. */
static bool recursion_is_due(const Strategy *strategy) {
  double share = strategy->search->run->options.join ? 0.125 : 4;
  return (double)(RECURSIVE_STEP * strategy->recursive_steps) <
         share * (double)strategy->noisy_steps;
}

static void step(Strategy *strategy) {
  if (strategy->recursive && !strategy->recursive_idle &&
      (noisy_finished(strategy->noisy) || recursion_is_due(strategy))) {
    long steps = recursive_step(strategy->recursive);
    strategy->recursive_steps += steps;
    strategy->recursive_idle = !steps;
  } else
    strategy->noisy_steps += noisy_step(strategy->noisy);
  Price bound = noisy_lower_bound(strategy->noisy);
  if (strategy->recursive)
    bound = MIN(bound, recursive_lower_bound(strategy->recursive));
  search_bound(strategy->search, bound);
}

static void conclude(Search *search, bool proved) {
  bool unfit = search->cost.kind == COST_FIT && confusion_errors(search->best.score);
  search->status = !proved ? HEURISTIC : unfit ? NO_SOLUTION : OPTIMAL;
}

/* Its proof does not hold if it found a better program that is too big to accept. */
static bool hand_over(Search *search) {
  search->refused = NO_PRICE;
  search_for_fit(search);
  bool proved = search->status == OPTIMAL || search->status == NO_SOLUTION;
  search->status = UNFINISHED;
  return proved && search->refused >= search->price;
}

static bool prove(Strategy *strategy) {
  Search *search = strategy->search;
  for (bool handed_over = false; !is_finished(strategy);) {
    step(strategy);
    if (!handed_over && strategy->noisy_steps > BRIEF && fit_decides(search) &&
        !is_finished(strategy)) {
      handed_over = true;
      if (hand_over(search))
        return true;
    }
  }
  return !run_stopped(search->run) && noisy_proved(strategy->noisy) &&
         (!strategy->recursive || recursive_finished(strategy->recursive));
}

/* Where size only breaks ties, they have the size of the best. */
static unsigned largest_tie(const Search *search) {
  bool trades = search->cost.kind == COST_MDL || search->cost.kind == COST_POSITIVE;
  return trades ? (unsigned)MIN(search->price / search->cost.literal, UINT16_MAX)
                : program_size(&search->best.program);
}

static bool list_recursive_ties(Strategy *strategy) {
  Search *search = strategy->search;
  Findings findings = {0};
  recursive_list(strategy->recursive, largest_tie(search), search->price + 1, &findings,
                 &strategy->recursive_steps);
  bool room = true;
  VEC_EACH (finding, findings) {
    room &= search_offer_tie(search, finding->solution);
    finding->solution = (Solution){0};
  }
  findings_free(&findings);
  return room && !search->task->limits.invention && !run_stopped(search->run);
}

static void list_ties(Strategy *strategy) {
  Search *search = strategy->search;
  search->report(search);
  search->all_ties = noisy_list_ties(strategy->noisy);
  if (strategy->recursive)
    search->all_ties &= list_recursive_ties(strategy);
  search_settle_ties(search);
}

static void search_by_parts(Search *search, const Space *space) {
  Strategy strategy = {search, .noisy = noisy_new(search, space)};
  if (recursive_possible(search->task))
    strategy.recursive = recursive_new(search);
  bool proved = prove(&strategy);
  if (proved || !run_stopped(search->run))
    conclude(search, proved);
  if (search->status == OPTIMAL && search->run->options.all_opt)
    list_ties(&strategy);
  recursive_free(strategy.recursive);
  noisy_free(strategy.noisy);
}

void search_by_cost(Search *search) {
  Run *run = search->run;
  if (search->cost.kind == COST_FIT && fit_decides(search) && !is_bounded(&run->options) &&
      !run->options.all_opt) {
    search_for_fit(search);
    return;
  }
  double start = run_seconds(run);
  Space *space = space_new(search->database, false);
  RUN_TIME(run, prepare, start);
  if (space)
    search_by_parts(search, space);
  space_free(space);
}
