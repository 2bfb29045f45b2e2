/* The rounds of the parallel driver, and its list of jobs. This all runs on one thread, and is the
 * same in every process of a search. */
#include "search/driver_internal.h"

#include "base/numbers.h"
#include "prolog/fast/interpreter.h"
#include "runtime/threads.h"
#include "search/tree_share.h"

void driver_start(Driver *driver, size_t roots) {
  size_t threads = (size_t)driver->run->options.threads;
  DriverState *state = allocate_zeroed(1, sizeof *state + threads * sizeof *state->threads);
  state->top = (OpenNode){.branches = roots, .holders = 2, .made = &state->made_top};
  if (roots)
    VEC_PUSH(state->pending, (BranchRange){&state->top, .end = roots});
  driver->state = state;
}

bool driver_finished(const Driver *driver) { return !driver->state->pending.count; }

double driver_share_left(const Driver *driver) {
  double share = 0;
  VEC_EACH (job, driver->state->pending)
    share += tree_share(job->node, job->first, job->end);
  return share;
}

static void unmake(OpenNode *node) {
  if (node->made)
    search_node_free(node->made);
  node->made = NULL;
}

static void release(OpenNode *node) {
  assert(node->holders);
  while (!--node->holders) {
    OpenNode *parent = node->parent;
    unmake(node);
    free(node);
    node = parent;
  }
}

static void drop_pending(DriverState *state) {
  VEC_EACH (job, state->pending)
    release(job->node);
  state->pending.count = 0;
}

void driver_free(Driver *driver) {
  DriverState *state = driver->state;
  if (!state)
    return;
  driver->run->last_driver = NULL;
  drop_pending(state);
  VEC_FREE(state->pending);
  VEC_EACH (slot, state->slots) {
    VEC_FREE(slot->jobs);
    VEC_FREE(slot->paused);
    VEC_FREE(slot->learned);
  }
  VEC_FREE(state->slots);
  for (long i = 0; i < driver->run->options.threads; i++) {
    arena_free(&state->threads[i].arena);
    VEC_FREE(state->threads[i].counterexamples);
  }
  free(state);
  VEC_FREE(driver->counterexamples);
  VEC_FREE(driver->findings);
  *driver = (Driver){0};
}

/* Deals out the next branches, as many as should fill a turn if they are like their siblings. */
static void deal_jobs(DriverState *state, TurnSlot *slot) {
  slot->turn = (Turn){.bound = INT64_MAX};
  slot->jobs.count = slot->paused.count = slot->learned.count = 0;
  for (long room = state->turn_work; room > 0 && state->pending.count;) {
    BranchRange *next = &VEC_LAST(state->pending);
    long each = 1 + next->node->work / (long)MAX(1, next->node->tried);
    size_t count = MIN(next->end - next->first, (size_t)(1 + room / each));
    VEC_PUSH(slot->jobs, (BranchRange){next->node, next->first, .end = next->first + count});
    room -= each * (long)count;
    next->first += count;
    if (next->first < next->end)
      next->node->holders++;
    else
      state->pending.count--;
  }
}

/* Takes over a hold on the node. */
static void put_back(DriverState *state, OpenNode *node, size_t first, size_t end) {
  BranchRange *later = state->pending.count ? &VEC_LAST(state->pending) : NULL;
  if (later && later->node == node && later->first == end)
    later->first = first;
  else if (first < end) {
    VEC_PUSH(state->pending, (BranchRange){node, first, .end = end});
    return;
  }
  release(node);
}

/* Opens the nodes that the turn has left unfinished, and makes a job of each. */
static void add_paused_jobs(const TurnSlot *slot, BranchRanges *jobs) {
  const BranchRange *last = &VEC_LAST(slot->jobs);
  while (!last->tried)
    last--;
  VEC_RESERVE(*jobs, slot->paused.count);
  jobs->count = slot->paused.count;
  OpenNode *parent = last->node;
  for (size_t i = slot->paused.count; i--;) {
    const PausedNode *paused = &slot->paused.items[i];
    OpenNode node = {parent,       paused->step, paused->branches, 1,
                     paused->work, paused->next, paused->made,     PTHREAD_MUTEX_INITIALIZER};
    parent->holders++;
    parent = duplicate(&node, 1, sizeof node);
    jobs->items[i] = (BranchRange){parent, paused->next, .end = paused->branches};
  }
}

/* Puts what the turn has left ahead of the pending jobs. */
static void collect_jobs(DriverState *state, const TurnSlot *slot) {
  BranchRanges left = {0};
  if (slot->paused.count)
    add_paused_jobs(slot, &left);
  VEC_APPEND(left, slot->jobs.items, slot->jobs.count);
  for (size_t i = left.count; i--;) {
    const BranchRange *job = &left.items[i];
    job->node->work += job->work;
    job->node->tried += job->tried;
    put_back(state, job->node, job->first, job->end);
  }
  VEC_FREE(left);
}

/* Rounds grow with the work done: first in turns, then in their length, and at last in both. So a
 * search that ends early does little more than it would on one thread, and a long one can feed many
 * machines. The number of those plays no part. */
static void plan_round(const Driver *driver) {
  enum { NARROW_TURNS = 32 };
  const Tuning *tuning = &driver->run->tuning;
  DriverState *state = driver->state;
  long work = driver->work / tuning->round_share;
  long length = MAX(tuning->shortest_turn, MIN(work / NARROW_TURNS, tuning->longest_turn));
  long turns = MIN(1 + work / length, NARROW_TURNS);
  while (turns >= NARROW_TURNS && turns < tuning->most_turns &&
         turns * length < driver->work / tuning->wide_round_share) {
    turns += turns / 8;
    length += length / 16;
  }
  if (turns >= tuning->most_turns)
    length = MAX(length,
                 MIN(driver->work / tuning->wide_round_share / turns, tuning->longest_wide_turn));
  state->turn_work = length;
  for (state->turns = 0; state->turns < (size_t)turns && state->pending.count; state->turns++) {
    if (state->turns == state->slots.count)
      VEC_PUSH(state->slots, (TurnSlot){0});
    deal_jobs(state, &state->slots.items[state->turns]);
  }
}

static void take_numbered_turn(void *data, size_t index, size_t thread) {
  const Driver *driver = data;
  take_turn_in_slot(driver, &driver->state->slots.items[index], thread);
}

static void take_turns(Driver *driver) {
  const DriverState *state = driver->state;
  Interpreter *interpreter = driver->database ? driver->database->interpreter : NULL;
  interpreter_hold_credit(interpreter, true);
  if (driver->run->sharing && state->turns > 1 &&
      (long)state->turns * state->turn_work >= driver->run->tuning.shared_round)
    share_turns(driver);
  else
    parallel_for(driver->run, state->turns, take_numbered_turn, driver);
  interpreter_hold_credit(interpreter, false);
}

static void add_result(Driver *driver, TurnSlot *slot) {
  Turn *turn = &slot->turn;
  driver->bound = MIN(driver->bound, turn->bound);
  VEC_EACH (example, slot->learned)
    numbers_include(&driver->counterexamples, *example);
  VEC_APPEND(driver->findings, turn->findings.items, turn->findings.count);
  if (!turn->ends_search)
    driver->final_findings = driver->findings.count;
  VEC_FREE(turn->findings);
}

static void merge_turns(Driver *driver) {
  DriverState *state = driver->state;
  TurnSlot *slots = state->slots.items;
  size_t wanted = state->turns;
  driver->tally = (TurnTally){0};
  for (size_t i = state->turns; i--;) {
    const Turn *turn = &slots[i].turn;
    driver->work += turn->work;
    driver->tally.nodes += turn->tally.nodes;
    driver->tally.cut |= turn->tally.cut;
    driver->tally.doubtful |= turn->tally.doubtful;
    collect_jobs(state, &slots[i]);
    if (turn->ends_search) {
      drop_pending(state);
      wanted = i + 1;
    }
  }
  driver->findings.count = driver->final_findings = 0;
  for (size_t i = 0; i < state->turns; i++)
    if (i < wanted)
      add_result(driver, &slots[i]);
    else
      discard_findings(driver, &slots[i].turn);
}

long driver_round(Driver *driver) {
  DriverState *state = driver->state;
  if (++state->rounds % driver->run->tuning.rounds_per_replay == 0)
    VEC_EACH (job, state->pending)
      for (OpenNode *node = job->node; node->parent; node = node->parent)
        unmake(node);
  long before = driver->work;
  driver->run->last_driver = driver;
  plan_round(driver);
  take_turns(driver);
  merge_turns(driver);
  return driver->work - before;
}
