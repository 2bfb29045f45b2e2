/* Branch and bound. A node orders its candidates, and the branch that takes one leaves only the
 * earlier ones to its subtree.
 *
 * The order is by the false positives that each would add, so the rule taken adds the most, and
 * what is paid for them soon ends the subtree. Where none adds any, the last are those that cover
 * the positive with fewest candidates. One more branch takes none of the last. */
#include "search/noisy/selection.h"

#include "search/driver.h"
#include "search/noisy/dual_ascent.h"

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
  TreeNode tree;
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
  const Bodies *rules;
  Price bound;
  Choices found[TURN_SLOTS];
  Driver driver;
  Selector *selectors; /* by thread */
};

/* A node being made. */
typedef struct {
  const Selection *selection;
  Selector *selector;
  Turn *turn;
  PartialProgram state;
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
    if (state->paid - sample_gain(sample, size, tally) >= visit->turn->bound)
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
  if (!pruned_if(visit->selection->sample->run, PRUNE_PRICES, bound >= visit->turn->bound))
    VEC_PUSH(visit->selector->branches, (SelectionBranch){bound, (uint32_t)earlier, takes});
}

/* PRUNE_PRICES: no program below this node, of its first `count` candidates, costs less. */
static Price bound_with(const SelectionVisit *visit, size_t count) {
  Price paid = visit->state.paid;
  bool prunes = pruning_on(visit->selection->sample->run, PRUNE_PRICES);
  return paid +
         dual_ascent_bound(&visit->selector->ascent, count, prunes ? visit->turn->bound - paid : 0);
}

/* A bound holds for fewer candidates too, so it is renewed only as they dwindle. */
static void branch_on_negatives(const SelectionVisit *visit) {
  Selector *selector = visit->selector;
  size_t count = selector->ordered.count, bounded = count;
  Price bound = bound_with(visit, count);
  for (; count && bound < visit->turn->bound &&
         selector->added.items[selector->order.items[count - 1]];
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

static TreeNode *pack(const SelectionVisit *visit) {
  const Selector *selector = visit->selector;
  const PartialProgram *state = &visit->state;
  size_t count = selector->branches.count, words = visit->selection->sample->words;
  size_t candidates = selector->branches.items[0].earlier + selector->branches.items[0].takes;
  SelectionNode *node =
      arena_allocate(visit->turn->arena, 1,
                     sizeof(SelectionNode) + count * sizeof(SelectionBranch) +
                         words * sizeof(Word) + (candidates + state->count) * sizeof(Body *));
  *node = (SelectionNode){{.branches = count}, *state, .branches = (SelectionBranch *)(node + 1)};
  for (size_t i = 0; i < count; i++)
    node->branches[i] = selector->branches.items[count - 1 - i];
  node->state.open = memcpy(node->branches + count, state->open, words * sizeof(Word));
  node->candidates =
      memcpy(node->state.open + words, selector->ordered.items, candidates * sizeof(Body *));
  node->state.chosen = node->candidates + candidates;
  for (size_t i = 0; i < state->count; i++)
    node->state.chosen[i] = state->chosen[i];
  return &node->tree;
}

static Price state_price(const Sample *sample, const PartialProgram *state) {
  return state->paid + sample->cost.fn * (Price)bitset_count(state->open, sample->split);
}

static TreeNode *visit_node(const SelectionVisit *visit, const Body *const *rules, size_t count) {
  const Sample *sample = visit->selection->sample;
  Selector *selector = visit->selector;
  Price room = sample->run->options.max_rules - (Price)visit->state.count;
  if (sample->run->options.max_rules && !room)
    return NULL;
  Price most = keep_useful(visit, rules, count);
  /* Under --max-rules, the rules that are left must between them gain enough. */
  if (!selector->useful.count ||
      (room > 0 && (state_price(sample, &visit->state) - visit->turn->bound) / room >= most + 1))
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

static void note_choice(Selection *selection, Turn *turn, const PartialProgram *state) {
  Price price = state_price(selection->sample, state);
  if (price >= turn->bound)
    return;
  Bodies choice = {0};
  VEC_APPEND(choice, state->chosen, state->count);
  VEC_PUSH(selection->found[turn->slot], choice);
  if (!selection->cutoff->ties)
    turn->bound = cost_to_beat(&selection->sample->cost, price);
}

static TreeNode *visit_child(Selection *selection, SelectionVisit visit,
                             const SelectionNode *parent, const SelectionBranch *branch) {
  if (branch->bound >= visit.turn->bound)
    return NULL;
  visit.state = parent->state;
  if (branch->takes) {
    take(selection->sample, visit.selector, &visit.state, parent->candidates[branch->earlier]);
    note_choice(selection, visit.turn, &visit.state);
  }
  RUN_COUNT(selection->sample->run, selections, 1);
  return visit_node(&visit, parent->candidates, branch->earlier);
}

static TreeNode *visit_root(Selection *selection, SelectionVisit visit) {
  const Bodies *rules = selection->rules;
  visit.state = (PartialProgram){.open = selection->sample->all};
  selection->bound = MIN(visit.turn->bound, state_price(selection->sample, &visit.state));
  note_choice(selection, visit.turn, &visit.state);
  TreeNode *root = visit_node(&visit, (const Body *const *)rules->items, rules->count);
  for (size_t i = 0; root && i < root->branches; i++)
    selection->bound = MIN(selection->bound, ((SelectionNode *)root)->branches[i].bound);
  return root;
}

static TreeNode *expand(void *data, Turn *turn, const TreeNode *node, size_t branch) {
  enum { STEPS_PER_NODE = 20 };
  Selection *selection = data;
  const SelectionNode *parent = (const SelectionNode *)node;
  SelectionVisit visit = {selection, &selection->selectors[turn->thread], .turn = turn};
  visit.selector->ascent.steps = STEPS_PER_NODE;
  TreeNode *child = parent ? visit_child(selection, visit, parent, &parent->branches[branch])
                           : visit_root(selection, visit);
  turn->work += selection->sample->run->tuning.exact_step * visit.selector->ascent.steps;
  return child;
}

Selection *selection_new(const Sample *sample, const Cutoff *cutoff, const Bodies *rules) {
  Selection *selection = NEW(Selection, 1);
  *selection =
      (Selection){sample, cutoff, rules, .driver = {sample->run, selection, .expand = expand},
                  .selectors = NEW(Selector, (size_t)sample->run->options.threads)};
  for (long i = 0; i < sample->run->options.threads; i++)
    selection->selectors[i].open = sample_set(sample);
  driver_start(&selection->driver, 1);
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
  for (Choices *found = selection->found; found < selection->found + TURN_SLOTS; found++) {
    VEC_EACH (choice, *found)
      VEC_FREE(*choice);
    VEC_FREE(*found);
  }
  driver_free(&selection->driver);
  free(selection->selectors);
  free(selection);
}

long selection_step(Selection *selection, Choices *found) {
  selection->driver.bound = selection->cutoff->ceiling;
  long work = driver_round(&selection->driver);
  for (Choices *own = selection->found; own < selection->found + selection->driver.turns; own++) {
    VEC_APPEND(*found, own->items, own->count);
    own->count = 0;
  }
  return work / selection->sample->run->tuning.exact_step;
}

bool selection_finished(const Selection *selection) { return driver_finished(&selection->driver); }
Price selection_bound(const Selection *selection) { return selection->bound; }
