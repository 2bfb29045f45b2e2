/* The strategies once more, on a part of the space where they get further. They prove nothing. */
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
  /* If set, the search waits until this is above 0, and starts again each time that it rises. It is
   * asked whenever the whole's work has doubled. */
  size_t (*count_left_out)(const Scheduler *whole);
  /* It has its leader's weight. Each time that it ends it starts again with one more variable,
   * until that would be the whole. */
  bool adds_variables;
  /* It has the weight of its stage's other strategies together, apart from narrower searches. */
  bool matches_stage;
} NarrowerRequest;

void narrower_search_add(Scheduler *scheduler, NarrowerRequest request,
                         AddStrategies add_strategies);
/* The steps that it takes to start one, which reads every fact and example. */
long narrower_start_work(const Task *task);

#endif
