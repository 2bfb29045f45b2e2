#include "search/early_end.h"

#include "runtime/sharing.h"
#include "search/proof_estimate.h"

#include <math.h>

static const double STEPS_PER_SECOND = 1e9;
/* The estimate is made again once the work has grown by this fraction. */
enum { ESTIMATING_INTERVAL = 32 };

ProofWatch proof_watch_new(const Scheduler *scheduler) {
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
  double seconds_per_step = (run_seconds(search->run) - watch->started) / done;
  done += (double)search->earlier_work;
  run_estimate(search->run, (ProofEstimate){done / (done + left), left * seconds_per_step});
}

bool proof_watch_gives_up(ProofWatch *watch) {
  const Scheduler *scheduler = watch->scheduler;
  const Run *run = scheduler->search->run;
  long work = scheduler->work;
  if (work < watch->next_estimate || run->options.search == SEARCH_HEURISTIC)
    return false;
  watch->next_estimate = work + work / ESTIMATING_INTERVAL;
  double left = estimate_work_left(scheduler);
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
