/* The flat search and the search over whole programs take turns, by counted work. The second covers
 * flat programs too, so its proof needs no other; the first finds large ones far sooner. */
#include "search/fit.h"

#include "search/flat/flat.h"
#include "search/recursive/recursive.h"

/* A flat node counts as this many steps, which gives the flat search about a fifth of the time. */
enum { FLAT_NODE_STEPS = 600, FLAT_PASS_STEPS = 2000 };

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

static bool search_both(Search *search, FlatSearch *flat) {
  Run *run = search->run;
  RecursiveSearch *recursive = recursive_new(search);
  bool proved = false;
  for (long work = flat_work(run), taken = 1; recursive && !run_stopped(run) && !proved;) {
    bool flat_done = flat_finished(flat);
    if (!flat_done && (flat_work(run) <= work || !taken))
      flat_step(flat);
    else if (taken)
      work += taken = recursive_step(recursive, flat_done);
    else {
      search->status = HEURISTIC;
      break;
    }
    search_bound(search, recursive_least_fit(recursive));
    proved = !run_stopped(run) && recursive_finished(recursive);
  }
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
