/* One turn of the parallel driver. The nodes that it makes are its own until the round ends. */
#include "search/driver_internal.h"

void search_node_free(SearchNode *node) {
  Arena arena = node->arena;
  arena_free(&arena);
}

void discard_findings(const Driver *driver, Turn *turn) {
  if (driver->discard)
    driver->discard(&turn->findings);
  VEC_FREE(turn->findings);
}

static Turn begin_turn(const Driver *driver, size_t thread, PathStep from) {
  DriverThread *own = &driver->state->threads[thread];
  assert(from.counterexamples <= driver->counterexamples.count);
  own->counterexamples.count = 0;
  VEC_APPEND(own->counterexamples, driver->counterexamples.items, from.counterexamples);
  Turn turn = {thread,       &own->arena,           .bound = from.bound,
               from.version, &own->counterexamples, .shared = from.counterexamples};
  if (driver->start_turn)
    driver->start_turn(driver->data, &turn);
  return turn;
}

static SearchNode *make_child(const Driver *driver, Turn *turn, SearchNode *parent, size_t branch) {
  PathStep step = {(uint32_t)branch, (uint32_t)turn->shared, turn->version, turn->bound};
  long before = turn->work++;
  SearchNode *child = driver->expand(driver->data, turn, parent->parent ? parent : NULL, branch);
  if (!child) {
    arena_clear(turn->arena);
    return NULL;
  }
  assert(child->branches);
  *child = (SearchNode){child->branches, parent, step, parent->depth + 1, before, *turn->arena};
  *turn->arena = (Arena){0};
  return child;
}

static SearchNode *make_again(const Driver *driver, const OpenNode *node, size_t thread) {
  Turn turn = begin_turn(driver, thread, node->step);
  SearchNode *made = make_child(driver, &turn, node->parent->made, node->step.branch);
  discard_findings(driver, &turn);
  if (made && made->branches == node->branches)
    return made;
  if (made)
    search_node_free(made);
  if (!run_stopped(driver->run))
    run_fail(driver->run, LAKATOS_BAD_INPUT,
             "a part of the search could not be repeated: the background must give the same "
             "answers every time");
  return NULL;
}

/* Makes the search's node, and its ancestors, unless this process has them. False only if the run
 * has stopped. */
static bool provide_node(const Driver *driver, OpenNode *node, size_t thread) {
  if (node->made || !provide_node(driver, node->parent, thread))
    return node->made;
  pthread_mutex_lock(&node->making);
  if (!node->made && !run_stopped(driver->run))
    node->made = make_again(driver, node, thread);
  pthread_mutex_unlock(&node->making);
  return node->made;
}

static bool turn_over(const Driver *driver, const Turn *turn) {
  return turn->work >= driver->state->turn_work || turn->pauses || turn->ends_search ||
         run_stopped(driver->run);
}

/* Searches one branch of a job, until that or the turn ends. */
static void search_branch(const Driver *driver, TurnSlot *slot, Turn *turn, BranchRange *job) {
  long before = turn->work;
  SearchNode *top = job->node->made, *node = make_child(driver, turn, top, job->first++);
  size_t next = 0;
  while (node && node != top) {
    if (next < node->branches && !turn_over(driver, turn)) {
      SearchNode *child = make_child(driver, turn, node, next++);
      if (child)
        node = child, next = 0;
      continue;
    }
    SearchNode *left = node;
    bool is_unfinished = next < node->branches || slot->paused.count;
    if (is_unfinished)
      VEC_PUSH(slot->paused, (PausedNode){node->step, node->branches, next,
                                          turn->work - node->work_before, node});
    next = node->step.branch + 1;
    node = node->parent;
    if (!is_unfinished)
      search_node_free(left);
  }
  job->work += turn->work - before;
  job->tried++;
}

void take_turn_in_slot(const Driver *driver, TurnSlot *slot, size_t thread) {
  VEC_EACH (job, slot->jobs)
    provide_node(driver, job->node, thread);
  PathStep now = {0, (uint32_t)driver->counterexamples.count, driver->version, driver->bound};
  Turn turn = begin_turn(driver, thread, now);
  VEC_EACH (job, slot->jobs)
    while (job->first < job->end && job->node->made && !turn_over(driver, &turn))
      search_branch(driver, slot, &turn, job);
  slot->turn = turn;
  VEC_APPEND(slot->learned, turn.counterexamples->items + turn.shared,
             turn.counterexamples->count - turn.shared);
}
