/* The flat search and the search for programs with calls take turns, by counted work. */
#include "search/fit.h"

#include "search/flat/flat.h"
#include "search/recursive/recursive.h"

/* A flat node counts as this many steps, which gives the flat search about a tenth of the time. */
enum { FLAT_NODE_STEPS = 2000, FLAT_PASS_STEPS = 2000 };

static long flat_work(const Run *run) {
  return FLAT_NODE_STEPS * run->stats.nodes + FLAT_PASS_STEPS * run->stats.passes;
}

static bool search_flat(Search *search, FlatSearch *flat) {
  while (!run_stopped(search->run) && !flat_finished(flat)) {
    flat_step(flat);
    search_bound(search, flat_lower_bound(flat));
  }
  return flat_finished(flat);
}

static bool take_turns(Search *search, FlatSearch *flat, RecursiveSearch *recursive) {
  Run *run = search->run;
  for (long work = flat_work(run), taken = 1; !run_stopped(run);) {
    bool flat_done = flat_finished(flat);
    if (!flat_done && (flat_work(run) <= work || !taken))
      flat_step(flat);
    else if (taken)
      work += taken = recursive_step(recursive);
    else {
      search->status = HEURISTIC;
      return recursive_finished(recursive);
    }
    if (recursive_has_fit(recursive))
      flat_cut_off(flat, program_size(&search->best.program));
    long least = recursive_least_fit(recursive);
    search_bound(search, flat_done && !recursive_has_fit(recursive)
                             ? least
                             : MIN(least, flat_lower_bound(flat)));
  }
  return false;
}

static bool search_both(Search *search, FlatSearch *flat) {
  RecursiveSearch *recursive = recursive_new(search);
  bool proved = recursive && take_turns(search, flat, recursive);
  recursive_free(recursive);
  return proved;
}

void search_for_fit(Search *search) {
  Run *run = search->run;
  double start = run_seconds(run);
  Space *space = space_new_loose(search->database, false);
  RUN_TIME(run, prepare, start);
  if (!space)
    return;
  FlatSearch *flat = flat_new(search, space);
  if (recursive_possible(search->task) ? search_both(search, flat) : search_flat(search, flat))
    search->status = confusion_errors(search->best.score) ? NO_SOLUTION : OPTIMAL;
  flat_free(flat);
  space_free(space);
}
