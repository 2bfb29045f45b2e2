#include "search/fit.h"

#include "search/flat/flat.h"

void search_for_fit(Search *search) {
  Run *run = search->run;
  double start = run_seconds(run);
  Space *space = space_new_loose(search->database, false);
  RUN_TIME(run, prepare, start);
  if (!space)
    return;
  FlatSearch *flat = flat_new(search, space);
  while (!run_stopped(run) && !flat_finished(flat)) {
    flat_step(flat);
    search_bound(search, flat_lower_bound(flat));
  }
  if (flat_finished(flat))
    search->status = confusion_errors(search->best.score) ? NO_SOLUTION : OPTIMAL;
  flat_free(flat);
  space_free(space);
}
