#include "search/narrower_search.h"

typedef struct {
  NarrowerRequest request;
  AddStrategies add_strategies;
  const Scheduler *whole;
  Scheduler scheduler; /* without a space until its first turn */
  Strategy *due;
  size_t left_out;
  long next_question; /* in the whole's work */
} NarrowerSearch;

static void end_scheduler(NarrowerSearch *narrower) {
  scheduler_free(&narrower->scheduler);
  space_free((Space *)narrower->scheduler.space);
  narrower->scheduler.space = NULL;
}

static void ask_what_to_leave_out(NarrowerSearch *narrower) {
  narrower->next_question = 2 * narrower->whole->work + 1;
  size_t left_out = narrower->request.count_left_out(narrower->whole);
  if (left_out > narrower->left_out)
    end_scheduler(narrower);
  narrower->left_out = left_out;
}

static void review(Strategy *strategy, const Strategy *leader);

/* Once a program fits, most of the work should go to the proof. */
static double matching_weight(const Scheduler *whole, const Strategy *own) {
  enum { DIVISOR_ONCE_FIT = 8 };
  double weight = 0;
  for (Strategy *const *earlier = whole->strategies.items; *earlier != own; earlier++)
    if ((*earlier)->stage == own->stage && (*earlier)->review != review)
      weight += (*earlier)->weight;
  return confusion_errors(whole->search->best.score) ? weight : weight / DIVISOR_ONCE_FIT;
}

static void review(Strategy *strategy, const Strategy *leader) {
  NarrowerSearch *narrower = strategy->state;
  NarrowerRequest *request = &narrower->request;
  if (request->count_left_out && narrower->whole->work >= narrower->next_question)
    ask_what_to_leave_out(narrower);
  if (narrower->scheduler.space)
    narrower->due = scheduler_review(&narrower->scheduler);
  if (request->adds_variables && narrower->scheduler.space && !narrower->due &&
      request->narrowing.max_vars + 1 < narrower->whole->space->narrowing.max_vars) {
    end_scheduler(narrower);
    request->narrowing.max_vars++;
  }
  bool waits = request->count_left_out && !narrower->left_out;
  strategy->weight = !waits && (!narrower->scheduler.space || narrower->due);
  if (request->adds_variables)
    strategy->weight *= leader ? leader->weight : 0;
  if (request->matches_stage)
    strategy->weight *= matching_weight(narrower->whole, strategy);
}

long narrower_start_work(const Task *task) {
  enum { ROW_WORK = 200 };
  size_t rows = 0;
  VEC_EACH (signature, task->signatures)
    rows += signature->facts ? signature->facts->count : 0;
  VEC_EACH (target, task->targets)
    rows += target->positives.count + target->negatives.count;
  return ROW_WORK * (long)rows;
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
  return narrower_start_work(search->task);
}

static void release(void *state) {
  end_scheduler(state);
  free(state);
}

void narrower_search_add(Scheduler *scheduler, NarrowerRequest request,
                         AddStrategies add_strategies) {
  NarrowerSearch narrower = {request, add_strategies, scheduler,
                             .scheduler = {scheduler->search, .label = request.label}};
  if (request.subspaces)
    scheduler_add(scheduler, (Strategy){request.name, request.subspaces, .assists = true,
                                        duplicate(&narrower, 1, sizeof narrower), review, take_turn,
                                        .release = release, request.stage, .work = request.work});
}
