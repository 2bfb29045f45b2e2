/* Branch and bound. A node orders its candidates, and the branch that takes one leaves only the
 * earlier ones to its subtree. One more branch takes none of the last.
 *
 * The last are those with most to gain, which lead to good programs, and keep the bound down.
 * Where no candidate adds a false positive, they cover the positive with fewest candidates. */
#include "search/noisy/exact_tree.h"
#include "space/definition.h"

typedef struct SelectionBranch {
  Price bound;
  uint32_t earlier; /* the candidates left to the subtree */
  bool takes;       /* the candidate after those */
} SelectionBranch;

typedef struct {
  Price paid;                /* for the sizes and the false positives */
  size_t size, count, rules; /* `rules` includes those of recursive parts */
  const Body **chosen;
  Word *open; /* the examples that no chosen rule covers */
} PartialProgram;

typedef struct {
  SearchNode tree;
  PartialProgram state;
  SelectionBranch *branches;
  const Body **candidates;
} SelectionNode;

/* PRUNE_SUPPORT: a rule whose new positives do not pay for its size can be dropped from any program
 * below this node. Keeps the others, keyed by what their new positives gain, and returns the most
 * that one gains. */
VECTOR_KERNEL static Price keep_useful(ExactWorker *worker, const PartialProgram *state,
                                       const Body *const *rules, size_t count,
                                       bool *adds_negatives) {
  const Sample *sample = worker->sample;
  bool prunes = pruning_on(sample->run, PRUNE_SUPPORT);
  Price most = worker->others.count = worker->keys.count = 0;
  for (const Body *const *each = rules; each < rules + count; each++) {
    unsigned size = (*each)->traits.size;
    CoverCounts tally = {.tp = count_common((*each)->cover, state->open, 0, sample->split)};
    Price gain = sample_gain(sample, size, tally);
    if (pruned_if(sample->run, PRUNE_SUPPORT,
                  prunes ? gain + worker->cutoff.ties <= 0 : !tally.tp) ||
        !space_within_bounds(&sample->run->options,
                             state->rules + (*each)->traits.recursive_rules + 1,
                             state->size + size + 1))
      continue;
    tally.fp = count_common((*each)->cover, state->open, sample->split, sample->words);
    if (state->paid + cost_price(&sample->cost, size + 1, 0, tally.fp) >= worker->turn->bound)
      continue;
    *adds_negatives |= tally.fp;
    most = MAX(most, gain);
    VEC_PUSH(worker->others, *each);
    VEC_PUSH(worker->keys, (uint32_t)(MAX(gain, 0) / sample->cost.fn));
  }
  worker->ascent.steps += (long)(count * (2 + sample->words / 4));
  return most;
}

static void add_branch(ExactWorker *worker, Price bound, size_t earlier, bool takes) {
  VEC_PUSH(worker->selection_branches, (SelectionBranch){bound, (uint32_t)earlier, takes});
}

/* PRUNE_PRICES: drops the candidates that no cheaper program below this node has. Puts the others
 * in order, and returns how many of them to branch on. */
static size_t arrange(ExactWorker *worker, Price bound, bool adds_negatives) {
  const Word *options = dual_ascent_scarcest(&worker->ascent);
  Run *run = worker->sample->run;
  size_t kept = 0, leading = 0, share = (size_t)run->tuning.branching_share;
  worker->prices.count = 0;
  for (size_t i = 0; i < worker->others.count; i++) {
    Price least =
        pruning_on(run, PRUNE_PRICES) ? bound + dual_ascent_surcharge(&worker->ascent, i) : 0;
    if (pruned_if(run, PRUNE_PRICES, least >= worker->turn->bound))
      continue;
    leading += bitset_has(options, i);
    worker->keys.items[kept] = adds_negatives ? worker->keys.items[i] : bitset_has(options, i);
    worker->others.items[kept++] = worker->others.items[i];
    VEC_PUSH(worker->prices, least);
  }
  worker->keys.count = kept;
  order_by_keys(&worker->keys, &worker->order, &worker->counts);
  worker->candidates.count = 0;
  VEC_EACH (index, worker->order)
    VEC_PUSH(worker->candidates, worker->others.items[*index]);
  return adds_negatives ? (kept + share - 1) / share : leading;
}

static void choose_branches(ExactWorker *worker, Price bound, bool adds_negatives) {
  size_t leading = arrange(worker, bound, adds_negatives), count = worker->candidates.count;
  worker->selection_branches.count = 0;
  for (; leading--; count--)
    add_branch(worker, worker->prices.items[worker->order.items[count - 1]], count - 1, true);
  if (count)
    add_branch(worker, bound, count, false);
}

static SearchNode *pack(ExactWorker *worker, const PartialProgram *state) {
  const SelectionBranch *branches = worker->selection_branches.items;
  size_t count = worker->selection_branches.count;
  SelectionNode node = {
      {.branches = count},
      *state,
      NODE_COPY(worker, branches, count),
      NODE_COPY(worker, worker->candidates.items, branches->earlier + branches->takes)};
  node.state.open = NODE_COPY(worker, state->open, worker->sample->words);
  node.state.chosen = NODE_COPY(worker, state->chosen, state->count);
  return NODE_COPY(worker, &node, 1);
}

static Price state_price(const Sample *sample, const PartialProgram *state) {
  return state->paid + sample->cost.fn * (Price)bitset_count(state->open, sample->split);
}

static SearchNode *visit_node(ExactWorker *worker, const PartialProgram *state,
                              const Body *const *rules, size_t count) {
  const Sample *sample = worker->sample;
  Price room = sample->run->options.max_rules - (Price)state->rules;
  if (sample->run->options.max_rules && !room)
    return NULL;
  bool adds_negatives = false;
  Price most = keep_useful(worker, state, rules, count, &adds_negatives);
  /* Under --max-rules, the rules that are left must between them gain enough. */
  if (!worker->others.count ||
      (room > 0 && (state_price(sample, state) - worker->turn->bound) / room >= most + 1))
    return NULL;
  Price enough = pruning_on(sample->run, PRUNE_PRICES) ? worker->turn->bound - state->paid : 0;
  Price bound = state->paid + dual_ascent_bound(&worker->ascent, sample, state->open,
                                                worker->others.items, worker->others.count, enough);
  if (pruned_if(sample->run, PRUNE_PRICES, bound >= worker->turn->bound))
    return NULL;
  choose_branches(worker, bound, adds_negatives);
  return worker->selection_branches.count ? pack(worker, state) : NULL;
}

static void take(const Sample *sample, ExactWorker *worker, PartialProgram *state,
                 const Body *rule) {
  worker->chosen.count = 0;
  VEC_APPEND(worker->chosen, state->chosen, state->count);
  VEC_PUSH(worker->chosen, rule);
  CoverCounts added = {.fp = sample_tally(sample, rule->cover, state->open).fp};
  bitset_minus(worker->cover, state->open, rule->cover, sample->words);
  *state = (PartialProgram){state->paid - sample_gain(sample, rule->traits.size, added),
                            state->size + rule->traits.size + 1,
                            state->count + 1,
                            state->rules + rule->traits.recursive_rules + 1,
                            worker->chosen.items,
                            worker->cover};
}

static void note_choice(ExactWorker *worker, const PartialProgram *state) {
  Price price = state_price(worker->sample, state);
  if (price >= worker->turn->bound)
    return;
  exact_report(
      worker,
      &(Body){.cover = state->open, .parts = state->chosen, .part_count = (uint32_t)state->count});
  if (!worker->cutoff.ties)
    worker->turn->bound = cost_to_beat(&worker->sample->cost, price);
}

static SearchNode *visit_root(ExactWorker *worker) {
  ExactTree *tree = worker->tree;
  PartialProgram empty = {.open = worker->sample->all};
  worker->turn->is_local = true;
  tree->bound = MIN(worker->turn->bound, state_price(worker->sample, &empty));
  note_choice(worker, &empty);
  SearchNode *root =
      visit_node(worker, &empty, (const Body *const *)tree->given->items, tree->given->count);
  for (size_t i = 0; root && i < root->branches; i++)
    tree->bound = MIN(tree->bound, ((SelectionNode *)root)->branches[i].bound);
  return root;
}

SearchNode *expand_selection(ExactWorker *worker, const SearchNode *parent, size_t branch) {
  enum { STEPS_PER_NODE = 20 };
  const SelectionNode *node = (const SelectionNode *)parent;
  worker->steps += STEPS_PER_NODE;
  if (!node)
    return visit_root(worker);
  const SelectionBranch *taken = &node->branches[branch];
  if (taken->bound >= worker->turn->bound)
    return NULL;
  PartialProgram state = node->state;
  if (taken->takes) {
    take(worker->sample, worker, &state, node->candidates[taken->earlier]);
    note_choice(worker, &state);
  }
  RUN_COUNT(worker->sample->run, selections, 1);
  return visit_node(worker, &state, node->candidates, taken->earlier);
}
