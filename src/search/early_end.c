#include "search/early_end.h"

#include "runtime/sharing.h"
#include "search/proof_estimate.h"

#include <math.h>

static const double STEPS_PER_SECOND = 1e9;
/* The estimate is made again once the work has grown by this fraction. */
enum { ESTIMATING_INTERVAL = 32 };

ProofWatch proof_watch_new(Scheduler *scheduler) {
  const Run *run = scheduler->search->run;
  return (ProofWatch){scheduler, run_seconds(run), .next_estimate = run->tuning.first_estimate};
}

/* The steps that the whole time limit allows. */
static double reach(const Run *run) {
  return STEPS_PER_SECOND * run->options.timeout * (double)run->options.threads *
         (double)sharing_ranks(run);
}

/* Where a program must fit, one that does not is no answer; nor, under noise, is the empty one. */
static bool is_worth_keeping(const Search *search) {
  return search->best.program.clauses.count &&
         (search->cost.kind != COST_FIT || !confusion_errors(search->best.score));
}

static bool has_stopped_improving(const Scheduler *scheduler) {
  const Tuning *tuning = &scheduler->search->run->tuning;
  return scheduler->work > tuning->least_patience + tuning->patience * scheduler->work_at_best;
}

static void publish_estimate(const ProofWatch *watch, double left) {
  Search *search = watch->scheduler->search;
  double done = (double)watch->scheduler->work;
  double seconds_per_step =
      (run_seconds(search->run) - watch->started) / (done - (double)watch->work_at_start);
  done += (double)search->earlier_work;
  run_estimate(search->run, (ProofEstimate){done / (done + left), left * seconds_per_step});
}

/* It follows the whole proof's work, and not the time limit or the ranks, so every run takes the
 * same path. Where no proof can come, there is no limit. */
static double unshared_allowance(const Search *search, double proof) {
  const Tuning *tuning = &search->run->tuning;
  if (!is_worth_keeping(search))
    return 0;
  return fmax(sqrt(proof * (double)tuning->unshared_scale), proof / (double)tuning->unshared_share);
}

bool proof_watch_gives_up(ProofWatch *watch) {
  Scheduler *scheduler = watch->scheduler;
  const Run *run = scheduler->search->run;
  long work = scheduler->work;
  /* A checkpoint is read far faster than the search will go on. */
  if (sharing_is_replaying(run)) {
    watch->started = run_seconds(run);
    watch->work_at_start = work;
  }
  if (work < watch->next_estimate || run->options.search == SEARCH_HEURISTIC)
    return false;
  watch->next_estimate = work + work / ESTIMATING_INTERVAL;
  double left = estimate_work_left(scheduler);
  scheduler->unshared_allowance = unshared_allowance(scheduler->search, (double)work + left);
  if (work > watch->work_at_start)
    publish_estimate(watch, left);
  if ((double)work + left < reach(run))
    watch->in_reach = work;
  /* One high estimate may come of a large branch, so it must have lasted for half of the work. */
  return run->options.end_early && work > 2 * watch->in_reach &&
         is_worth_keeping(scheduler->search) && has_stopped_improving(scheduler);
}

static void write_duration(Text *text, double seconds) {
  static const struct {
    const char *name;
    double seconds, most;
  } UNITS[] = {{"s", 1, 100}, {"minutes", 60, 100}, {"hours", 3600, 48}, {"days", 86400, 365}};
  for (size_t i = 0; i < COUNT_OF(UNITS); i++)
    if (seconds < UNITS[i].most * UNITS[i].seconds) {
      text_printf(text, "about %.0f %s", ceil(seconds / UNITS[i].seconds), UNITS[i].name);
      return;
    }
  text_add(text, "over a year");
}

void note_early_end(const Search *search) {
  Run *run = search->run;
  double seconds = run_seconds(run) + run->estimate.seconds_left;
  Text text = {0};
  if (isinf(seconds))
    text_add(&text, "no search can prove it; give --timeout SECONDS to search for longer");
  else {
    text_add(&text, "a proof would take ");
    write_duration(&text, seconds);
    text_add(&text, "; give --timeout SECONDS to wait for it");
  }
  run_note(run, "ended early: the program has stopped improving, and %s", text.items);
  VEC_FREE(text);
}
