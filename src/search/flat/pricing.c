/* One pass on all threads. The top of the tree is split into jobs in a way that does not depend on
 * the number of threads, each job starts from the same state, and results merge in job order. */
#include "search/flat/pricing.h"

#include "runtime/threads.h"
#include "search/flat/explorer.h"

enum { ENOUGH_JOBS = 64, DEEPEST_SPLIT = 4, JOBS_AFTER_A_FIND = 8, NODES_AFTER_A_FIND = 256 };

typedef struct {
  const Node *parent;
  size_t branch;
  Pass pass;
  Numbers heated;
} Subtree;
typedef VEC(Subtree) Subtrees;

typedef struct {
  Pricing *pricing;
  Explorer *explorers; /* one for each thread, then the one that splits */
  const Explorer *splitter;
  Subtrees subtrees;
  atomic_size_t last_needed;
} Passing;

typedef struct {
  Passing *passing;
  Explorer *explorer;
  size_t job;
  long node_limit;
} Descent;

static void note_find(Descent *descent) {
  descent->node_limit = 2 * descent->explorer->pass.nodes + NODES_AFTER_A_FIND;
  lower_atomically(&descent->passing->last_needed, descent->job + JOBS_AFTER_A_FIND);
}

static void descend(Descent *descent, const Node *parent, size_t branch) {
  Explorer *explorer = descent->explorer;
  if (explorer->pass.nodes > descent->node_limit || descent->job > descent->passing->last_needed ||
      run_stopped(explorer->space->task->run))
    return;
  explorer->arena = &explorer->levels[parent->draft.rule.length];
  arena_clear(explorer->arena);
  const Node *node = explorer_child(explorer, parent, branch);
  if (explorer->pass.proposals.count && descent->node_limit == INT64_MAX &&
      !explorer->pricing->exhaustive)
    note_find(descent);
  for (size_t i = 0; node && i < node->branch_count; i++)
    descend(descent, node, i);
}

static void explore_subtree(void *data, size_t job, size_t worker) {
  Passing *passing = data;
  if (job > passing->last_needed)
    return;
  Explorer *explorer = &passing->explorers[worker];
  Subtree *subtree = &passing->subtrees.items[job];
  const Numbers *hot = &passing->splitter->hot;
  explorer_reset(explorer, &passing->splitter->prices, hot);
  descend(&(Descent){passing, explorer, job, INT64_MAX}, subtree->parent, subtree->branch);
  subtree->pass = explorer->pass;
  VEC_APPEND(subtree->heated, explorer->hot.items + hot->count, explorer->hot.count - hot->count);
}

static void add_branches(Subtrees *subtrees, const Node *node) {
  for (size_t i = 0; node && i < node->branch_count; i++)
    VEC_PUSH(*subtrees, (Subtree){.parent = node, .branch = i});
}

static Subtrees split(Explorer *splitter) {
  Subtrees level = {0};
  VEC_EACH (start, *space_starts(splitter->space, splitter->pricing->head))
    if (!run_stopped(splitter->space->task->run))
      add_branches(&level, explorer_root(splitter, *start));
  for (int depth = 1; depth < DEEPEST_SPLIT && level.count < ENOUGH_JOBS; depth++) {
    Subtrees next = {0};
    VEC_EACH (subtree, level)
      if (!run_stopped(splitter->space->task->run))
        add_branches(&next, explorer_child(splitter, subtree->parent, subtree->branch));
    VEC_FREE(level);
    level = next;
  }
  return level;
}

static void heat(Numbers *hot, Word *is_hot, const Numbers *negatives) {
  VEC_EACH (negative, *negatives)
    if (!bitset_has(is_hot, *negative)) {
      bitset_add(is_hot, *negative);
      VEC_PUSH(*hot, *negative);
    }
}

static Pass merge(Passing *passing) {
  Pricing *pricing = passing->pricing;
  Pass pass = passing->splitter->pass;
  Word *is_hot = bitset_new(pricing->negatives->count);
  pricing->hot.count = 0;
  heat(&pricing->hot, is_hot, &passing->splitter->hot);
  for (size_t job = 0; job < passing->subtrees.count; job++) {
    Subtree *subtree = &passing->subtrees.items[job];
    if (job <= passing->last_needed) {
      VEC_APPEND(pass.proposals, subtree->pass.proposals.items, subtree->pass.proposals.count);
      pass.cut |= subtree->pass.cut;
      pass.nodes += subtree->pass.nodes;
      heat(&pricing->hot, is_hot, &subtree->heated);
    }
    VEC_FREE(subtree->pass.proposals);
    VEC_FREE(subtree->heated);
  }
  free(is_hot);
  return pass;
}

Pass pricing_pass(Pricing *pricing) {
  Run *run = pricing->space->task->run;
  size_t threads = (size_t)run->options.threads;
  Explorer *explorers = reallocate(NULL, threads + 1, sizeof *explorers);
  for (size_t i = 0; i <= threads; i++)
    explorer_init(&explorers[i], pricing, i);
  Explorer *splitter = &explorers[threads];
  explorer_reset(splitter, &pricing->prices, &pricing->hot);
  splitter->arena = splitter->levels;
  Passing passing = {pricing, explorers, splitter, split(splitter), SIZE_MAX};
  if (splitter->pass.proposals.count && !pricing->exhaustive)
    passing.last_needed = JOBS_AFTER_A_FIND;
  parallel_for(run, passing.subtrees.count, explore_subtree, &passing);
  Pass pass = merge(&passing);
  for (size_t i = 0; i <= threads; i++)
    explorer_free(&explorers[i]);
  free(explorers);
  VEC_FREE(passing.subtrees);
  RUN_COUNT(run, nodes, pass.nodes);
  RUN_COUNT(run, passes, 1);
  return pass;
}
