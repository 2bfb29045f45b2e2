/* Making nodes, and proposing the consistent ones. */
#include "search/flat/explorer.h"

#include "base/numbers.h"
#include "eval/coverage.h"
#include "space/definition.h"

/* Nanoseconds to make a node, and to hand one move down to it. */
enum { NODE_WORK = 1000, MOVE_WORK = 40 };

static void tabulate_prices(Explorer *explorer) {
  for (size_t byte = 0; byte < MOST_PRICED / 8; byte++)
    for (size_t members = 1; members < 256; members++) {
      size_t i = 8 * byte + lowest_bit(members);
      explorer->byte_prices[byte][members] =
          explorer->byte_prices[byte][members & (members - 1)] +
          (i < explorer->prices.count ? explorer->prices.prices[i] : 0);
    }
}

void explorer_init(Explorer *explorer, const Pricing *pricing) {
  explorer->pricing = pricing;
  explorer->space = pricing->space;
  explorer->run = pricing->space->task->run;
  explorer->solver = solver_new(pricing->space->database);
}

void explorer_set_prices(Explorer *explorer, const Prices *prices) {
  if (memcmp(&explorer->prices, prices, sizeof *prices) != 0) {
    explorer->prices = *prices;
    tabulate_prices(explorer);
  }
}

void explorer_free(Explorer *explorer) {
  solver_free(&explorer->solver);
  space_scratch_free(&explorer->scratch);
  VEC_FREE(explorer->moves);
  VEC_FREE(explorer->branches);
}

static bool witness_negative(Explorer *explorer, Node *node, Extension *extension, size_t example) {
  size_t slot = lowest_bit(~(Word)node->witnessed);
  if (extension_solve(extension, &explorer->pricing->negatives.items[example],
                      &node->negatives[slot]) != YES)
    return false;
  node->witnessed |= BIT(slot);
  return true;
}

/* A node that will have no branches may use the counterexamples that only this turn knows. */
static void add_witnesses(Explorer *explorer, Node *node, Extension *extension) {
  const Turn *turn = explorer->turn;
  unsigned longer = node->draft.rule.length + 1U;
  bool grows =
      longer <= explorer->pricing->longest && worth_its_price(explorer, node->cover, longer);
  size_t known = grows ? turn->shared : turn->counterexamples->count;
  while (count_bits(node->witnessed) < explorer->run->tuning.negative_witnesses &&
         node->cursor < known)
    witness_negative(explorer, node, extension, turn->counterexamples->items[node->cursor++]);
}

/* Returns the slots whose witness still has the parent's values. */
static WitnessSet carry_negatives(Explorer *explorer, Node *node, Extension *extension) {
  WitnessSet unchanged = 0;
  EACH_BIT (slot, node->witnessed)
    if (extension_keeps(extension, &node->negatives[slot]))
      unchanged |= BIT(slot);
    else if (extension_repair(extension, &node->negatives[slot]) != YES)
      node->witnessed &= ~BIT(slot);
  add_witnesses(explorer, node, extension);
  return unchanged;
}

static bool find_counterexample(Explorer *explorer, Node *node, Extension *extension, size_t end) {
  for (uint32_t i = 0; i < end && !run_stopped(explorer->run); i++)
    if (witness_negative(explorer, node, extension, i)) {
      numbers_include(explorer->turn->counterexamples, i);
      return true;
    }
  return false;
}

/* Whether Prolog runs the rule on every example without an error, and proves no negative. */
static bool runs_cleanly(void *data, const Rule *rule) {
  Explorer *explorer = data;
  Plan plan;
  plan_as_written(explorer->solver.database, rule, &plan);
  const Examples *positives = &explorer->pricing->positives,
                 *negatives = &explorer->pricing->negatives;
  Term values[MAX_VARS];
  for (size_t i = 0; i < negatives->count + positives->count; i++) {
    bool negative = i < negatives->count;
    const Example *example =
        negative ? &negatives->items[i] : &positives->items[i - negatives->count];
    Truth truth =
        solve_as_prolog(&explorer->solver, &plan, bind_example(example, rule->head.arity, values));
    if (truth == UNKNOWN || (negative && truth == YES) || run_stopped(explorer->run))
      return false;
  }
  return true;
}

static bool lists_an_example(Explorer *explorer, const Draft *draft, Word cover) {
  return count_bits(cover) < 2 && draft_lists_an_example(&explorer->solver, draft);
}

/* For a rule that may throw or loop: orders it so that it does not, and narrows its cover to what
 * Prolog then proves. Returns whether it is still wanted. */
static bool find_safe_order(Explorer *explorer, Proposal *proposal) {
  if (!space_find_order(explorer->space, &proposal->rule, runs_cleanly, explorer))
    return false;
  Plan plan;
  plan_as_written(explorer->solver.database, &proposal->rule, &plan);
  Term values[MAX_VARS];
  EACH_BIT (i, proposal->cover) {
    bind_example(priced_positive(explorer, i), proposal->rule.head.arity, values);
    if (solve_as_prolog(&explorer->solver, &plan, values) != YES)
      proposal->cover &= ~BIT(i);
  }
  return explorer_wants(explorer, proposal->cover, proposal->rule.length);
}

/* A consistent rule that the bias allows is better than all its specialisations, which are larger
 * and cover no more. */
bool explorer_judge(Explorer *explorer, Node *node, Extension *extension) {
  const Pricing *pricing = explorer->pricing;
  const Space *space = explorer->space;
  assert(!node->witnessed);
  if (find_counterexample(explorer, node, extension,
                          MIN(pricing->sample, pricing->negatives.count)))
    return true;
  if (!space_contains(space, &explorer->scratch, &node->draft, 1))
    return !space_forbids(space, &explorer->scratch, &node->draft);
  Proposal proposal = {node->draft.rule, node->cover};
  space_order(space, &proposal.rule);
  Plan plan;
  plan_as_written(space->database, &proposal.rule, &plan);
  if (!plan_is_harmless(&plan) &&
      (find_counterexample(explorer, node, extension, pricing->negatives.count) ||
       !find_safe_order(explorer, &proposal)))
    return true;
  if (lists_an_example(explorer, &node->draft, proposal.cover))
    return false;
  VEC_PUSH(explorer->result->proposals, proposal);
  if (!pricing->exhaustive) {
    prices_lower(&explorer->prices, proposal.cover, rule_size(&proposal.rule));
    tabulate_prices(explorer);
  }
  return false;
}

/* A later branch need not consider an earlier one's literal: the earlier subtree holds, up to
 * renaming, every rule that has it. */
static void inherit_moves(Explorer *explorer, const Node *node, WitnessSet unchanged) {
  const Node *parent = node->parent;
  const Space *space = explorer->space;
  /* A last literal must mention all that is missing, and only a fresh slot takes a new variable. */
  VarSet missing = draft_missing(space, &node->draft),
         old = (VarSet)low_bits(parent->draft.rule.variables);
  if (missing && explorer_wants(explorer, node->cover, node->draft.rule.length + 2U))
    missing = 0;
  explorer->moves.count = 0;
  explorer->turn->work += MOVE_WORK * (long)(parent->move_count - node->first_open);
  count_pruned(explorer->run, PRUNE_SIBLINGS, node->first_open);
  for (size_t i = node->first_open; i < parent->move_count; i++) {
    Move move = parent->moves[i];
    if (missing & ~move.uses & (move.fresh ? old : ~0U))
      continue;
    move.cover &= node->cover;
    move.known &= unchanged;
    if (move.cover == node->cover ||
        explorer_wants(explorer, move.cover, node->draft.rule.length + 1U))
      space_follow(space, &explorer->scratch, &parent->draft, &node->draft, &move, 1,
                   &explorer->moves);
  }
}

/* Starts the child as a copy of its parent. Returns false if its body alone rules it out. */
static bool start_child(Explorer *explorer, const Node *parent, size_t branch, Node *node) {
  const Move *move = &parent->moves[branch];
  draft_extend(explorer->space, &parent->draft, move, &node->draft);
  node->parent = parent;
  node->first_open = pruning_on(explorer->run, PRUNE_SIBLINGS) ? branch : 0;
  node->cover = move->cover;
  node->positives = parent->branch_positives[branch];
  memcpy(node->negatives, parent->negatives, sizeof node->negatives);
  node->witnessed = parent->witnessed;
  node->cursor = parent->cursor;
  return !pruned_if(explorer->run, PRUNE_RENAMING, !explorer_find_copies(explorer, node)) &&
         !draft_unfolds_away(explorer->space, &explorer->scratch, &node->draft) &&
         !lists_an_example(explorer, &node->draft, move->cover) &&
         !pruned_if(explorer->run, PRUNE_VACUOUS,
                    !find_vacuous_groups(explorer->pricing->vacuity, explorer->turn->thread,
                                         &node->draft, &node->vacuous));
}

Node *explorer_child(Explorer *explorer, const Node *parent, size_t branch) {
  unsigned length = parent->draft.rule.length + 1U;
  if (!explorer_wants(explorer, parent->moves[branch].cover, length))
    return NULL;
  explorer->result->nodes++;
  explorer->turn->work += NODE_WORK;
  Node *node = arena_allocate(explorer->turn->arena, 1, sizeof *node);
  if (!start_child(explorer, parent, branch, node))
    return NULL;
  Extension extension;
  extension_start(&extension, explorer, &node->draft.rule, parent->draft.rule.variables);
  WitnessSet unchanged = carry_negatives(explorer, node, &extension);
  if (!node->witnessed && draft_complete(explorer->space, &node->draft) &&
      (explorer_outdone(explorer, node, &extension, length + 1) ||
       !explorer_judge(explorer, node, &extension)))
    return NULL;
  if (node->draft.loose && node->witnessed && draft_complete(explorer->space, &node->draft))
    explorer_tighten(explorer, node);
  if (!explorer_wants(explorer, node->cover, length + 1) ||
      explorer_outdone(explorer, node, &extension, length + 2))
    return NULL;
  inherit_moves(explorer, node, unchanged);
  explorer_apply_copies(explorer, node);
  return choose_branches(explorer, node) ? node : NULL;
}

/* Drops the examples that lack the head's constants. */
static void apply_guard(const Explorer *explorer, Node *node) {
  const Database *database = explorer->solver.database;
  EACH_BIT (i, node->cover)
    if (!guard_admits(database, &node->draft.rule, node->positives[i]))
      node->cover &= ~BIT(i);
  EACH_BIT (slot, node->witnessed)
    if (!guard_admits(database, &node->draft.rule, node->negatives[slot]))
      node->witnessed &= ~BIT(slot);
}

Node *explorer_root(Explorer *explorer, size_t start) {
  const Turn *turn = explorer->turn;
  Witness *positives = arena_allocate(turn->arena, MOST_PRICED, sizeof *positives);
  for (size_t i = 0; i < explorer->prices.count; i++)
    positives[i] = priced_positive(explorer, i)->args;
  Node *node = arena_allocate(turn->arena, 1, sizeof *node);
  *node = (Node){.cover = low_bits(explorer->prices.count), .positives = positives};
  draft_start(explorer->space, start, &node->draft);
  for (; node->cursor < MIN(turn->shared, MOST_WITNESSES); node->cursor++)
    node->negatives[node->cursor] =
        explorer->pricing->negatives.items[turn->counterexamples->items[node->cursor]].args;
  node->witnessed = (WitnessSet)low_bits(node->cursor);
  apply_guard(explorer, node);
  if (!explorer_wants(explorer, node->cover, 1))
    return NULL;
  explorer->moves.count = 0;
  VEC_EACH (move, space_opening(explorer->space, &node->draft)->moves) {
    VEC_PUSH(explorer->moves, *move);
    VEC_LAST(explorer->moves).cover = node->cover;
  }
  return choose_branches(explorer, node) ? node : NULL;
}
