/* Branch and bound. A node orders its candidates, and the branch that takes one leaves only the
 * earlier ones to its subtree.
 *
 * The order is by the false positives that each would add, so the rule taken adds the most, and
 * what is paid for them soon ends the subtree. Where none adds any, the last are those that cover
 * the positive with fewest candidates. One more branch takes none of the last. */
#include "search/noisy/selection.h"

#include "search/noisy/dual_ascent.h"
#include "search/noisy/lanes.h"

typedef struct {
  Price bound;
  uint32_t earlier; /* the candidates left to the subtree */
  bool takes;       /* the candidate after those */
} SelectionBranch;

typedef struct {
  Price paid; /* for the sizes and the false positives */
  size_t size, count;
  const Body **chosen;
  Word *open; /* the examples that no chosen rule covers */
} PartialProgram;

typedef struct {
  Fork fork;
  PartialProgram state;
  SelectionBranch *branches;
  const Body **candidates;
} SelectionNode;

typedef struct {
  DualAscent ascent;
  VEC(const Body *) chosen, useful, ordered;
  Numbers added, order, scratch; /* `added` is by useful rule */
  VEC(SelectionBranch) branches;
  Word *open;
} Selector;

struct Selection {
  const Sample *sample;
  const Cutoff *cutoff;
  Price bound, ceilings[LANES];
  Choices found[LANES];
  Lanes lanes;
  Selector *selectors; /* by thread */
};

/* A node being made. */
typedef struct {
  const Selection *selection;
  Selector *selector;
  PartialProgram state;
  Price ceiling;
} SelectionVisit;

/* PRUNE_SUPPORT: a rule whose new positives do not pay for its size can be dropped from any program
 * below this node. Keeps the other rules, and returns the most that one gains. */
VECTOR_KERNEL static Price keep_useful(const SelectionVisit *visit, const Body *const *rules,
                                       size_t count) {
  const Sample *sample = visit->selection->sample;
  const PartialProgram *state = &visit->state;
  Selector *selector = visit->selector;
  size_t most_literals = (size_t)sample->run->options.max_literals;
  bool prunes = pruning_on(sample->run, PRUNE_SUPPORT);
  Price most = selector->useful.count = selector->added.count = 0;
  for (const Body *const *each = rules; each < rules + count; each++) {
    unsigned size = (*each)->traits.size;
    CoverCounts tally = {.tp = count_common((*each)->cover, state->open, 0, sample->split)};
    Price gain = sample_gain(sample, size, tally);
    if (pruned_if(sample->run, PRUNE_SUPPORT,
                  prunes ? gain + visit->selection->cutoff->ties <= 0 : !tally.tp) ||
        (most_literals && state->size + size >= most_literals))
      continue;
    tally = (CoverCounts){
        .fp = count_common((*each)->cover, state->open, sample->split, sample->words)};
    if (state->paid - sample_gain(sample, size, tally) >= visit->ceiling)
      continue;
    most = MAX(most, gain);
    VEC_PUSH(selector->useful, *each);
    VEC_PUSH(selector->added, tally.fp);
  }
  selector->ascent.steps += (long)(count * (2 + sample->words / 4));
  return most;
}

static void arrange(Selector *selector) {
  order_by_keys(&selector->added, &selector->order, &selector->scratch);
  selector->ordered.count = 0;
  VEC_EACH (index, selector->order)
    VEC_PUSH(selector->ordered, selector->useful.items[*index]);
}

static void add_branch(const SelectionVisit *visit, Price bound, size_t earlier, bool takes) {
  if (!pruned_if(visit->selection->sample->run, PRUNE_PRICES, bound >= visit->ceiling))
    VEC_PUSH(visit->selector->branches, (SelectionBranch){bound, (uint32_t)earlier, takes});
}

/* PRUNE_PRICES: no program below this node, of its first `count` candidates, costs less. */
static Price bound_with(const SelectionVisit *visit, size_t count) {
  Price paid = visit->state.paid;
  bool prunes = pruning_on(visit->selection->sample->run, PRUNE_PRICES);
  return paid +
         dual_ascent_bound(&visit->selector->ascent, count, prunes ? visit->ceiling - paid : 0);
}

/* A bound holds for fewer candidates too, so it is renewed only as they dwindle. */
static void branch_on_negatives(const SelectionVisit *visit) {
  Selector *selector = visit->selector;
  size_t count = selector->ordered.count, bounded = count;
  Price bound = bound_with(visit, count);
  for (; count && bound < visit->ceiling && selector->added.items[selector->order.items[count - 1]];
       count--) {
    if (4 * count <= 3 * bounded)
      bound = bound_with(visit, bounded = count);
    add_branch(visit, bound + dual_ascent_surcharge(&selector->ascent, count - 1), count - 1, true);
  }
  if (count)
    add_branch(visit, bound, count, false);
}

static void branch_on_positive(const SelectionVisit *visit) {
  Selector *selector = visit->selector;
  size_t count = selector->ordered.count;
  Price bound = bound_with(visit, count);
  const Word *options = dual_ascent_scarcest(&selector->ascent);
  for (size_t i = 0; i < count; i++)
    selector->added.items[i] = bitset_has(options, i);
  arrange(selector);
  for (; count && selector->added.items[selector->order.items[count - 1]]; count--)
    add_branch(visit, bound + selector->ascent.slack[selector->order.items[count - 1]], count - 1,
               true);
  if (count)
    add_branch(visit, bound, count, false);
}

static Fork *pack(const SelectionVisit *visit) {
  const Selector *selector = visit->selector;
  const PartialProgram *state = &visit->state;
  size_t count = selector->branches.count, words = visit->selection->sample->words;
  size_t candidates = selector->branches.items[0].earlier + selector->branches.items[0].takes;
  SelectionNode *node =
      reallocate(NULL, 1,
                 sizeof(SelectionNode) + count * sizeof(SelectionBranch) + words * sizeof(Word) +
                     (candidates + state->count) * sizeof(Body *));
  *node = (SelectionNode){{.branches = count}, *state, .branches = (SelectionBranch *)(node + 1)};
  for (size_t i = 0; i < count; i++)
    node->branches[i] = selector->branches.items[count - 1 - i];
  node->state.open = memcpy(node->branches + count, state->open, words * sizeof(Word));
  node->candidates =
      memcpy(node->state.open + words, selector->ordered.items, candidates * sizeof(Body *));
  node->state.chosen = node->candidates + candidates;
  for (size_t i = 0; i < state->count; i++)
    node->state.chosen[i] = state->chosen[i];
  return &node->fork;
}

static Price state_price(const Sample *sample, const PartialProgram *state) {
  return state->paid + sample->cost.fn * (Price)bitset_count(state->open, sample->split);
}

static Fork *visit_node(const SelectionVisit *visit, const Body *const *rules, size_t count) {
  const Sample *sample = visit->selection->sample;
  Selector *selector = visit->selector;
  Price room = sample->run->options.max_rules - (Price)visit->state.count;
  if (sample->run->options.max_rules && !room)
    return NULL;
  Price most = keep_useful(visit, rules, count);
  /* Under --max-rules, the rules that are left must between them gain enough. */
  if (!selector->useful.count ||
      (room > 0 && (state_price(sample, &visit->state) - visit->ceiling) / room >= most + 1))
    return NULL;
  arrange(selector);
  dual_ascent_load(&selector->ascent, sample, visit->state.open, selector->ordered.items,
                   selector->ordered.count);
  selector->branches.count = 0;
  if (selector->added.items[VEC_LAST(selector->order)])
    branch_on_negatives(visit);
  else
    branch_on_positive(visit);
  return selector->branches.count ? pack(visit) : NULL;
}

static void take(const Sample *sample, Selector *selector, PartialProgram *state,
                 const Body *rule) {
  selector->chosen.count = 0;
  VEC_APPEND(selector->chosen, state->chosen, state->count);
  VEC_PUSH(selector->chosen, rule);
  CoverCounts added = {.fp = sample_tally(sample, rule->cover, state->open).fp};
  bitset_minus(selector->open, state->open, rule->cover, sample->words);
  *state = (PartialProgram){state->paid - sample_gain(sample, rule->traits.size, added),
                            state->size + rule->traits.size + 1, state->count + 1,
                            selector->chosen.items, selector->open};
}

static void note_choice(Selection *selection, size_t lane, const PartialProgram *state) {
  Price price = state_price(selection->sample, state);
  if (price >= selection->ceilings[lane])
    return;
  Bodies choice = {0};
  VEC_APPEND(choice, state->chosen, state->count);
  VEC_PUSH(selection->found[lane], choice);
  if (!selection->cutoff->ties)
    selection->ceilings[lane] = cost_to_beat(&selection->sample->cost, price);
}

static Fork *descend(void *data, Turn *turn, const Fork *fork, size_t index) {
  Selection *selection = data;
  const SelectionNode *parent = (const SelectionNode *)fork;
  const SelectionBranch *branch = &parent->branches[index];
  if (branch->bound >= selection->ceilings[turn->lane])
    return NULL;
  SelectionVisit visit = {selection, &selection->selectors[turn->worker], .state = parent->state};
  if (branch->takes) {
    take(selection->sample, visit.selector, &visit.state, parent->candidates[branch->earlier]);
    note_choice(selection, turn->lane, &visit.state);
  }
  visit.ceiling = selection->ceilings[turn->lane];
  visit.selector->ascent.steps = 0;
  Fork *child = visit_node(&visit, parent->candidates, branch->earlier);
  turn->steps += visit.selector->ascent.steps;
  RUN_COUNT(selection->sample->run, selections, 1);
  return child;
}

Selection *selection_new(const Sample *sample, const Cutoff *cutoff, const Bodies *rules) {
  Selection *selection = NEW(Selection, 1);
  *selection = (Selection){sample, cutoff, .lanes = {sample->run, descend, .data = selection},
                           .selectors = NEW(Selector, (size_t)sample->run->options.threads)};
  for (long i = 0; i < sample->run->options.threads; i++)
    selection->selectors[i].open = sample_set(sample);
  SelectionVisit visit = {selection, selection->selectors, {.open = sample->all}, cutoff->ceiling};
  selection->ceilings[0] = cutoff->ceiling;
  note_choice(selection, 0, &visit.state);
  SelectionNode *root =
      (SelectionNode *)visit_node(&visit, (const Body *const *)rules->items, rules->count);
  selection->bound = MIN(cutoff->ceiling, state_price(sample, &visit.state));
  for (size_t i = 0; root && i < root->fork.branches; i++)
    selection->bound = MIN(selection->bound, root->branches[i].bound);
  lanes_add_root(&selection->lanes, (Fork *)root);
  return selection;
}

void selection_free(Selection *selection) {
  if (!selection)
    return;
  for (long i = 0; i < selection->sample->run->options.threads; i++) {
    Selector *selector = &selection->selectors[i];
    dual_ascent_free(&selector->ascent);
    VEC_FREE(selector->chosen);
    VEC_FREE(selector->useful);
    VEC_FREE(selector->ordered);
    VEC_FREE(selector->added);
    VEC_FREE(selector->order);
    VEC_FREE(selector->scratch);
    VEC_FREE(selector->branches);
    free(selector->open);
  }
  for (Choices *found = selection->found; found < selection->found + LANES; found++) {
    VEC_EACH (choice, *found)
      VEC_FREE(*choice);
    VEC_FREE(*found);
  }
  lanes_free(&selection->lanes);
  free(selection->selectors);
  free(selection);
}

long selection_step(Selection *selection, Choices *found) {
  for (size_t lane = 0; lane < LANES; lane++)
    selection->ceilings[lane] = selection->cutoff->ceiling;
  long steps = lanes_round(&selection->lanes);
  for (Choices *own = selection->found; own < selection->found + LANES; own++) {
    VEC_APPEND(*found, own->items, own->count);
    own->count = 0;
  }
  return steps;
}

bool selection_finished(const Selection *selection) { return lanes_finished(&selection->lanes); }
Price selection_bound(const Selection *selection) { return selection->bound; }
