/* The flat search and the search for programs with calls take turns, by counted work. */
#include "search/fit.h"

#include "search/flat/flat.h"
#include "search/guess.h"
#include "search/recursive/recursive.h"
#include "search/shares.h"

/* A flat node counts as this many steps, which gives the flat search about a tenth of the time. */
enum { FLAT_STEPS = 2000 };

typedef struct {
  Search *search;
  FlatSearch *flat;
  RecursiveSearch *recursive; /* NULL without programs with calls */
  long flat_work, recursive_work;
  bool recursive_idle;
  Guesser guesser;
} Fit;

static bool fit_ended(const Fit *fit) { return fit->recursive_idle && flat_finished(fit->flat); }

static long fit_bound(const Fit *fit) {
  if (!fit->recursive)
    return flat_lower_bound(fit->flat);
  long with_calls = recursive_least_fit(fit->recursive);
  bool flat_falls_short = flat_finished(fit->flat) && !recursive_has_fit(fit->recursive);
  return flat_falls_short ? with_calls : MIN(with_calls, flat_lower_bound(fit->flat));
}

/* Most tasks are proved before guessing starts. It starts sooner while no program fits. */
static void guess(Fit *fit) {
  enum { NODES_UNFIT = 4000, NODES_FIT = 30000, STEPS_PER_NODE = 500 };
  Search *search = fit->search;
  long nodes = fit->flat_work / FLAT_STEPS;
  if (flat_finished(fit->flat) || flat_falls_short(fit->flat) ||
      nodes < (confusion_errors(search->best.score) ? NODES_UNFIT : NODES_FIT))
    return;
  Price before = search->price;
  guesser_work(&fit->guesser, search, STEPS_PER_NODE * nodes);
  if (search->price < before && !confusion_errors(search->best.score))
    flat_cut_off(fit->flat, program_size(&search->best.program));
}

static void fit_step(Fit *fit) {
  const Stats *stats = &fit->search->run->stats;
  if (fit->recursive_idle || (!flat_finished(fit->flat) && fit->flat_work <= fit->recursive_work)) {
    long before = stats->nodes + stats->passes;
    flat_step(fit->flat);
    fit->flat_work += FLAT_STEPS * (stats->nodes + stats->passes - before);
    guess(fit);
  } else {
    long taken = recursive_step(fit->recursive);
    fit->recursive_work += taken;
    fit->recursive_idle = !taken;
  }
  if (fit->recursive && recursive_has_fit(fit->recursive))
    flat_cut_off(fit->flat, program_size(&fit->search->best.program));
}

static void take_turns(Search *whole, Fit *fits, size_t count) {
  while (!run_stopped(whole->run)) {
    Fit *next = NULL;
    long bound = 0;
    for (Fit *fit = fits; fit < fits + count; fit++) {
      bound += fit_bound(fit);
      if (!fit_ended(fit) && (!next || fit->recursive_work < next->recursive_work))
        next = fit;
    }
    search_bound(whole, bound);
    if (next) {
      fit_step(next);
      continue;
    }
    whole->status = confusion_errors(whole->best.score) ? NO_SOLUTION : OPTIMAL;
    for (Fit *fit = fits; fit < fits + count; fit++)
      if (fit->recursive && !recursive_finished(fit->recursive))
        whole->status = HEURISTIC;
    return;
  }
}

void search_for_fit(Search *search) {
  Run *run = search->run;
  double start = run_seconds(run);
  Space *space = space_new_loose(search->database, false);
  RUN_TIME(run, prepare, start);
  if (!space)
    return;
  bool calls = recursive_possible(search->task);
  Shares *shares = calls && targets_are_independent(search->task) ? shares_new(search) : NULL;
  size_t count = shares ? shares->count : 1;
  /* The heuristic has no loose thresholds, and the flat search has its own for them. */
  bool guesses = !calls && !space->extended && run->options.search != SEARCH_EXACT;
  Fit *fits = NEW(Fit, count);
  for (size_t i = 0; i < count; i++) {
    Search *own = shares ? &shares->items[i].search : search;
    fits[i] =
        (Fit){own, flat_new(own, space), .recursive_idle = !calls, .guesser = {.ended = !guesses}};
    fits[i].recursive = calls ? recursive_new(own) : NULL;
  }
  take_turns(search, fits, count);
  for (size_t i = 0; i < count; i++) {
    recursive_free(fits[i].recursive);
    guesser_end(&fits[i].guesser);
    flat_free(fits[i].flat);
  }
  free(fits);
  if (shares)
    shares_free(shares);
  space_free(space);
}
