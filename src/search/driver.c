/* Nodes that a turn makes are its own until the round ends, and are shared and counted only then,
 * on one thread. So nothing here needs a lock. */
#include "search/driver.h"

#include "base/numbers.h"
#include "runtime/threads.h"
#include "search/tree_share.h"

/* A job whose node is at hand. It holds the node. */
typedef struct {
  SearchNode *node;
  size_t first, end;
  long work; /* spent on it in this round, on `tried` branches */
  size_t tried;
} BranchRange;
typedef VEC(BranchRange) BranchRanges;

typedef struct {
  BranchRanges jobs;
  SearchNode *paused; /* the deepest unfinished node that the turn made */
  size_t next;        /* its next branch */
  Turn turn;
  Numbers learned; /* counterexamples */
} TurnSlot;

typedef struct {
  Arena arena;
  Numbers counterexamples;
} DriverThread;

typedef struct DriverState {
  SearchNode top;       /* its branches are the roots */
  BranchRanges pending; /* the next job comes last */
  TurnSlot slots[MOST_TURNS];
  long turn_work, rounds;
  DriverThread threads[];
} DriverState;

void driver_start(Driver *driver, size_t roots) {
  size_t threads = (size_t)driver->run->options.threads;
  DriverState *state = allocate_zeroed(1, sizeof *state + threads * sizeof *state->threads);
  state->top = (SearchNode){.branches = roots, .holders = 2};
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

/* Returns the parent. */
static SearchNode *free_node(SearchNode *node) {
  SearchNode *parent = node->parent;
  Arena arena = node->arena;
  arena_free(&arena);
  return parent;
}

static void release(SearchNode *node) {
  assert(node->holders);
  while (!--node->holders)
    node = free_node(node);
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
  for (size_t i = 0; i < MOST_TURNS; i++) {
    VEC_FREE(state->slots[i].jobs);
    VEC_FREE(state->slots[i].learned);
  }
  for (long i = 0; i < driver->run->options.threads; i++) {
    arena_free(&state->threads[i].arena);
    VEC_FREE(state->threads[i].counterexamples);
  }
  free(state);
  VEC_FREE(driver->counterexamples);
  *driver = (Driver){0};
}

static Turn begin_turn(const Driver *driver, size_t slot, size_t thread, PathStep from) {
  DriverThread *own = &driver->state->threads[thread];
  assert(from.counterexamples <= driver->counterexamples.count);
  own->counterexamples.count = 0;
  VEC_APPEND(own->counterexamples, driver->counterexamples.items, from.counterexamples);
  Turn turn = {slot,
               thread,
               &own->arena,
               0,
               from.bound,
               &own->counterexamples,
               .shared = from.counterexamples};
  if (driver->start_turn)
    driver->start_turn(driver->data, &turn);
  return turn;
}

static SearchNode *make_child(const Driver *driver, Turn *turn, SearchNode *parent, size_t branch) {
  PathStep step = {(uint32_t)branch, (uint32_t)turn->shared, turn->bound};
  long before = turn->work++;
  SearchNode *child = driver->expand(driver->data, turn, parent->parent ? parent : NULL, branch);
  if (!child) {
    arena_clear(turn->arena);
    return NULL;
  }
  assert(child->branches);
  /* Until the turn ends, `work` is the turn's count from before the node. */
  *child = (SearchNode){child->branches,   parent,         step,
                        parent->depth + 1, .work = before, .arena = *turn->arena};
  *turn->arena = (Arena){0};
  return child;
}

static bool turn_over(const Driver *driver, const Turn *turn) {
  return turn->work >= driver->state->turn_work || turn->ends_search || run_stopped(driver->run);
}

/* Searches one branch of a job, until that or the turn ends. */
static void search_branch(const Driver *driver, TurnSlot *slot, Turn *turn, BranchRange *job) {
  long before = turn->work;
  SearchNode *node = make_child(driver, turn, job->node, job->first++);
  size_t next = 0;
  while (node && node != job->node) {
    if (next == node->branches) {
      next = node->step.branch + 1;
      node = free_node(node);
    } else if (turn_over(driver, turn)) {
      slot->paused = node;
      slot->next = next;
      break;
    } else {
      SearchNode *child = make_child(driver, turn, node, next++);
      if (child)
        node = child, next = 0;
    }
  }
  job->work += turn->work - before;
  job->tried++;
}

static void take_turn(void *data, size_t index, size_t thread) {
  const Driver *driver = data;
  TurnSlot *slot = &driver->state->slots[index];
  PathStep now = {.counterexamples = (uint32_t)driver->counterexamples.count, driver->bound};
  Turn turn = begin_turn(driver, index, thread, now);
  slot->paused = NULL;
  VEC_EACH (job, slot->jobs)
    while (job->first < job->end && !turn_over(driver, &turn))
      search_branch(driver, slot, &turn, job);
  slot->turn = turn;
  slot->learned.count = 0;
  VEC_APPEND(slot->learned, turn.counterexamples->items + turn.shared,
             turn.counterexamples->count - turn.shared);
}

/* Deals out the next branches, as many as should fill a turn if they are like their siblings. */
static void deal_jobs(DriverState *state, TurnSlot *slot) {
  slot->jobs.count = 0;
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
static void put_back(DriverState *state, SearchNode *node, size_t first, size_t end) {
  BranchRange *later = state->pending.count ? &VEC_LAST(state->pending) : NULL;
  if (later && later->node == node && later->first == end)
    later->first = first;
  else if (first < end) {
    VEC_PUSH(state->pending, (BranchRange){node, first, .end = end});
    return;
  }
  release(node);
}

/* Shares the nodes that the turn has left unfinished, and makes a job of each. */
static void add_paused_jobs(TurnSlot *slot, BranchRanges *jobs) {
  size_t next = slot->next;
  SearchNode *node = slot->paused;
  for (; !node->holders; next = node->step.branch + 1, node = node->parent) {
    node->holders = 1 + (node != slot->paused);
    node->work = slot->turn.work - node->work;
    node->tried = next;
    VEC_PUSH(*jobs, (BranchRange){node, next, .end = node->branches});
  }
  node->holders++;
}

/* Puts what the turn has left ahead of the pending jobs. */
static void collect_jobs(DriverState *state, TurnSlot *slot) {
  BranchRanges left = {0};
  if (slot->paused)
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

/* Rounds grow with the work done, first in turns and then in their length. So a search that ends
 * early does little more than it would on one thread, and a long one seldom waits for a thread. */
static size_t plan_round(const Driver *driver) {
  const Tuning *tuning = &driver->run->tuning;
  DriverState *state = driver->state;
  long work = driver->work / tuning->round_share;
  state->turn_work = MAX(tuning->shortest_turn, MIN(work / MOST_TURNS, tuning->longest_turn));
  size_t most = (size_t)MIN(1 + work / state->turn_work, MOST_TURNS), count = 0;
  while (count < most && state->pending.count)
    deal_jobs(state, &state->slots[count++]);
  return count;
}

long driver_round(Driver *driver) {
  DriverState *state = driver->state;
  if (++state->rounds % driver->run->tuning.rounds_per_replay == 0 && !driver->unrepeatable) {
    PlainJobs jobs = {0};
    driver_export(driver, SIZE_MAX, &jobs);
    driver_import(driver, &jobs);
  }
  driver->run->last_driver = driver;
  driver->turns = plan_round(driver);
  parallel_for(driver->run, driver->turns, take_turn, driver);
  long before = driver->work;
  for (size_t i = driver->turns; i--;) {
    driver->work += state->slots[i].turn.work;
    collect_jobs(state, &state->slots[i]);
    if (state->slots[i].turn.ends_search) {
      drop_pending(state);
      driver->turns = i + 1;
    }
  }
  for (const TurnSlot *slot = state->slots; slot < state->slots + driver->turns; slot++) {
    driver->bound = MIN(driver->bound, slot->turn.bound);
    VEC_EACH (example, slot->learned)
      numbers_include(&driver->counterexamples, *example);
  }
  return driver->work - before;
}

void driver_export(Driver *driver, size_t most, PlainJobs *jobs) {
  BranchRanges *pending = &driver->state->pending;
  size_t count = MIN(most, pending->count);
  assert(!driver->unrepeatable);
  for (size_t i = count; i--;) {
    const BranchRange *job = &pending->items[i];
    PlainJob plain = {.first = (uint32_t)job->first, .end = (uint32_t)job->end};
    VEC_RESERVE(plain.path, job->node->depth);
    plain.path.count = job->node->depth;
    for (const SearchNode *node = job->node; node->parent; node = node->parent)
      plain.path.items[node->depth - 1] = node->step;
    VEC_PUSH(*jobs, plain);
    release(job->node);
  }
  pending->count -= count;
  if (count)
    memmove(pending->items, pending->items + count, pending->count * sizeof *pending->items);
}

/* Moves a hold from `node` to the end of the job's path, making only the nodes that they do not
 * share. Returns where it got to, which is short of the end only if the run has stopped. */
static SearchNode *follow_path(const Driver *driver, SearchNode *node, const PlainJob *job) {
  const PathStep *path = job->path.items;
  SearchNode *common = node;
  for (SearchNode *up = node; up->parent; up = up->parent)
    if (up->depth > job->path.count || path[up->depth - 1].branch != up->step.branch)
      common = up->parent;
  common->holders++;
  release(node);
  for (node = common; node->depth < job->path.count;) {
    Turn turn = begin_turn(driver, MOST_TURNS, 0, path[node->depth]);
    SearchNode *child = make_child(driver, &turn, node, path[node->depth].branch);
    if (!child)
      break;
    child->work = turn.work;
    child->holders = 1;
    node = child;
  }
  return node;
}

void driver_import(Driver *driver, PlainJobs *jobs) {
  SearchNode *node = &driver->state->top;
  node->holders++;
  for (size_t i = jobs->count; i--;) {
    PlainJob *job = &jobs->items[i];
    node = follow_path(driver, node, job);
    if (node->depth == job->path.count && job->end <= node->branches) {
      node->holders++;
      put_back(driver->state, node, job->first, job->end);
    } else if (!run_stopped(driver->run))
      run_fail(driver->run, LAKATOS_BAD_INPUT, "a job does not belong to this search");
    VEC_FREE(job->path);
  }
  release(node);
  VEC_FREE(*jobs);
}
