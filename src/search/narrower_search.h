/* The strategies once more, on a part of the space where they get further. They prove nothing, and
 * have a stage of their own (strategy.h). */
#ifndef LAKATOS_SEARCH_NARROWER_SEARCH_H
#define LAKATOS_SEARCH_NARROWER_SEARCH_H

#include "search/scheduler.h"

typedef void (*AddStrategies)(Scheduler *scheduler);

typedef struct {
  const char *name, *label; /* for --stats: of the whole, and after each strategy's name */
  Narrowing narrowing;
  Subspaces subspaces;
  Stage stage;
  long work; /* it starts as if it had done this much */
  /* If set, the search waits until this is true, and starts again each time that it is. It is
   * asked whenever the whole's work has doubled. */
  bool (*narrows_further)(const Scheduler *whole);
} NarrowerRequest;

void narrower_search_add(Scheduler *scheduler, NarrowerRequest request,
                         AddStrategies add_strategies);

#endif
