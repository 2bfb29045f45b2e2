#include "search/narrower_search.h"

typedef struct {
  NarrowerRequest request;
  AddStrategies add_strategies;
  const Scheduler *whole;
  Scheduler scheduler; /* without a space until its first turn */
  Strategy *due;
  bool waits;
  long next_question; /* in the whole's work */
} NarrowerSearch;

static void end_scheduler(NarrowerSearch *narrower) {
  scheduler_free(&narrower->scheduler);
  space_free((Space *)narrower->scheduler.space);
  narrower->scheduler.space = NULL;
}

static void review(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  NarrowerSearch *narrower = strategy->state;
  if (narrower->request.narrows_further && narrower->whole->work > narrower->next_question) {
    narrower->next_question = 2 * narrower->whole->work;
    if (narrower->request.narrows_further(narrower->whole)) {
      end_scheduler(narrower);
      narrower->waits = false;
    }
  }
  if (narrower->scheduler.space)
    narrower->due = scheduler_review(&narrower->scheduler);
  strategy->weight = !narrower->waits && (!narrower->scheduler.space || narrower->due);
}

static long take_turn(Strategy *strategy) {
  NarrowerSearch *narrower = strategy->state;
  Scheduler *scheduler = &narrower->scheduler;
  if (scheduler->space)
    return scheduler_give_turn(scheduler, narrower->due);
  Search *search = scheduler->search;
  *scheduler =
      scheduler_new(search, space_build(search->database,
                                        (SpaceRequest){.narrowing = narrower->request.narrowing}));
  scheduler->label = narrower->request.label;
  scheduler->subspaces = narrower->request.subspaces;
  if (scheduler->space)
    narrower->add_strategies(scheduler);
  return 0;
}

static void release(void *state) {
  end_scheduler(state);
  free(state);
}

void narrower_search_add(Scheduler *scheduler, NarrowerRequest request,
                         AddStrategies add_strategies) {
  NarrowerSearch narrower = {request,
                             add_strategies,
                             scheduler,
                             {scheduler->search, .label = request.label},
                             .waits = request.narrows_further};
  if (request.subspaces)
    scheduler_add(scheduler, (Strategy){request.name, request.subspaces, .assists = true,
                                        duplicate(&narrower, 1, sizeof narrower), review, take_turn,
                                        .release = release, request.stage, .work = request.work});
}
