#include "search/proof_estimate.h"

#include "search/driver.h"

#include <math.h>

/* A tree is measured again once its strategy's work has grown by this fraction. */
enum { MEASURING_INTERVAL = 32 };

void estimate_note_depth(Strategy *strategy, const Search *search) {
  DepthRecord *record = &strategy->record;
  Price depth = strategy->depth, last = strategy->last_depth;
  if (!last) {
    depth = strategy->bound / search->cost.literal;
    last = (search_to_beat(search) - 1) / search->cost.literal;
  }
  record->depths_left = MAX(last - depth, 0);
  if (depth == record->depth)
    return;
  long spent = depth > record->depth ? strategy->work - record->started : 0;
  *record =
      (DepthRecord){depth, record->depths_left, .started = strategy->work, .previous = spent,
                    .growth = record->previous ? (double)spent / (double)record->previous : 0};
}

void estimate_note_turn(Strategy *strategy, const Run *run) {
  DepthRecord *record = &strategy->record;
  const Driver *driver = run->last_driver;
  if (!driver || strategy->work < record->next_measurement)
    return;
  record->next_measurement = strategy->work + strategy->work / MEASURING_INTERVAL;
  double left = driver_share_left(driver);
  record->tree_end = (double)strategy->work + (double)driver->work * left / fmax(1 - left, 1e-9);
  record->earlier_trees = MAX(strategy->work - driver->work - record->started, 0);
}

/* Bodies run out of variables and of examples, so each depth grows by less than the one before. */
static double next_growth(const Strategy *strategy, const Tuning *tuning, double growth) {
  long lasting = strategy->last_depth ? tuning->lasting_body_growth : tuning->lasting_size_growth;
  return pow(fmin(fmax(growth, 1), (double)tuning->most_growth), (double)lasting / 100);
}

/* A depth that has needed several trees is likely to need more. While they are few, the earlier
 * depths say more about it. */
static double own_work_left(const Strategy *strategy, const Tuning *tuning) {
  if (strategy->work_left)
    return strategy->work_left(strategy);
  const DepthRecord *record = &strategy->record;
  double now = (double)strategy->work, spent = now - (double)record->started;
  double previous = (double)record->previous;
  double work = fmax(spent + fmax(record->tree_end - now, 0) + (double)record->earlier_trees / 2,
                     previous * next_growth(strategy, tuning, record->growth));
  double left = work - spent, growth = work / (previous + 1);
  for (long i = 0; i < MIN(record->depths_left, tuning->depths_ahead); i++) {
    growth = next_growth(strategy, tuning, growth);
    work *= growth;
    left += work;
  }
  return left;
}

/* NULL if no strategy with work to do can prove the subspace. */
static const Strategy *quickest_prover(const Scheduler *scheduler, Subspaces subspace) {
  const Tuning *tuning = &scheduler->search->run->tuning;
  const Strategy *quickest = NULL;
  VEC_EACH (each, scheduler->strategies)
    if ((*each)->weight && scheduler_trusts(scheduler, *each, subspace) &&
        (!quickest || own_work_left(*each, tuning) < own_work_left(quickest, tuning)))
      quickest = *each;
  return quickest;
}

double estimate_work_left(const Scheduler *scheduler) {
  double left = 0, proving = 1;
  for (Subspaces open = scheduler->open; open;) {
    const Strategy *prover = quickest_prover(scheduler, BIT(lowest_bit(open)));
    if (!prover)
      return INFINITY;
    left += own_work_left(prover, &scheduler->search->run->tuning);
    open &= ~prover->proves;
  }
  VEC_EACH (each, scheduler->strategies)
    proving += (*each)->proves ? (double)(*each)->work : 0;
  return left * fmax((double)scheduler->work / proving, 1);
}
