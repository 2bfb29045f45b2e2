/* Making nodes, and proposing the consistent ones. */
#include "search/flat/explorer.h"

#include "eval/coverage.h"

static void tabulate_prices(Explorer *explorer) {
  for (size_t byte = 0; byte < WORKING / 8; byte++)
    for (size_t members = 1; members < 256; members++) {
      size_t i = 8 * byte + lowest_bit(members);
      explorer->byte_prices[byte][members] =
          explorer->byte_prices[byte][members & (members - 1)] +
          (i < explorer->prices.count ? explorer->prices.prices[i] : 0);
    }
}

void explorer_init(Explorer *explorer, const Pricing *pricing, size_t number) {
  *explorer = (Explorer){.number = number,
                         .pricing = pricing,
                         .space = pricing->space,
                         .solver = solver_new(pricing->space->database)};
}

void explorer_reset(Explorer *explorer, const Prices *prices, const Numbers *hot) {
  if (memcmp(&explorer->prices, prices, sizeof *prices) != 0) {
    explorer->prices = *prices;
    tabulate_prices(explorer);
  }
  explorer->hot.count = 0;
  VEC_APPEND(explorer->hot, hot->items, hot->count);
  explorer->pass = (Pass){0};
}

void explorer_free(Explorer *explorer) {
  solver_free(&explorer->solver);
  space_scratch_free(&explorer->scratch);
  for (size_t i = 0; i < COUNT_OF(explorer->levels); i++)
    arena_free(&explorer->levels[i]);
  VEC_FREE(explorer->hot);
  VEC_FREE(explorer->moves);
  VEC_FREE(explorer->branches);
}

static bool witness_negative(Explorer *explorer, Node *node, Extension *extension, size_t example) {
  size_t slot = lowest_bit(~(Word)node->witnessed);
  if (extension_solve(extension, &explorer->pricing->negatives->items[example],
                      &node->negatives[slot]) != YES)
    return false;
  node->witnessed |= BIT(slot);
  return true;
}

/* Returns the slots whose witness still has the parent's values. */
static uint8_t carry_negatives(Explorer *explorer, Node *node, Extension *extension) {
  uint8_t unchanged = 0;
  EACH_BIT (slot, node->witnessed)
    if (extension_keeps(extension, &node->negatives[slot]))
      unchanged |= BIT(slot);
    else if (extension_repair(extension, &node->negatives[slot]) != YES)
      node->witnessed &= ~BIT(slot);
  while (count_bits(node->witnessed) < REFILL && node->cursor < explorer->hot.count)
    witness_negative(explorer, node, extension, explorer->hot.items[node->cursor++]);
  return unchanged;
}

static void find_counter_example(Explorer *explorer, Node *node, Extension *extension, size_t end) {
  for (uint32_t i = 0; i < end && !run_stopped(explorer->space->task->run); i++)
    if (witness_negative(explorer, node, extension, i)) {
      VEC_PUSH(explorer->hot, i);
      node->cursor++;
      return;
    }
}

/* Whether Prolog runs the rule on every example without an error, and proves no negative. */
static bool runs_cleanly(void *data, const Rule *rule) {
  Explorer *explorer = data;
  Plan plan;
  plan_as_written(explorer->solver.database, rule, &plan);
  const Examples *positives = explorer->pricing->positives,
                 *negatives = explorer->pricing->negatives;
  Term values[MAX_VARS];
  for (size_t i = 0; i < negatives->count + positives->count; i++) {
    bool negative = i < negatives->count;
    const Example *example =
        negative ? &negatives->items[i] : &positives->items[i - negatives->count];
    Truth truth =
        solve_as_prolog(&explorer->solver, &plan, bind_example(example, rule->head.arity, values));
    if (truth == UNKNOWN || (negative && truth == YES) || run_stopped(explorer->space->task->run))
      return false;
  }
  return true;
}

/* A rule with constants must cover two positives, and its extensions cover no more. */
static bool lists_an_example(Explorer *explorer, const Draft *draft, Word cover) {
  const Target *target = &explorer->space->task->targets.items[draft->rule.head.predicate];
  return draft->constants && count_bits(cover) < 2 &&
         !rule_covers_two(&explorer->solver, &draft->rule, &target->positives);
}

/* Judges a complete draft that no hot negative refutes. A consistent rule that the bias allows is
 * better than all its extensions, which are larger and cover no more. */
Verdict explorer_judge(Explorer *explorer, Node *node, Extension *extension) {
  const Pricing *pricing = explorer->pricing;
  const Space *space = explorer->space;
  find_counter_example(explorer, node, extension, MIN(pricing->sample, pricing->negatives->count));
  if (node->witnessed)
    return GROW;
  if (!space_allows(space, &explorer->scratch, &node->draft, 1))
    return space_forbids(space, &explorer->scratch, &node->draft) ? CLOSE : GROW;
  Proposal proposal = {node->draft.rule, node->cover};
  space_order(space, &proposal.rule);
  Plan plan;
  plan_as_written(space->database, &proposal.rule, &plan);
  if (!plan_is_harmless(&plan)) {
    find_counter_example(explorer, node, extension, pricing->negatives->count);
    if (node->witnessed || !space_find_order(space, &proposal.rule, runs_cleanly, explorer))
      return GROW;
    plan_as_written(space->database, &proposal.rule, &plan);
    Term values[MAX_VARS];
    EACH_BIT (i, node->cover) {
      bind_example(&pricing->positives->items[explorer->prices.positives[i]],
                   proposal.rule.head.arity, values);
      if (solve_as_prolog(&explorer->solver, &plan, values) != YES)
        proposal.cover &= ~BIT(i);
    }
    if (!explorer_wants(explorer, proposal.cover, proposal.rule.length))
      return GROW;
  }
  if (lists_an_example(explorer, &node->draft, proposal.cover))
    return CLOSE;
  VEC_PUSH(explorer->pass.proposals, proposal);
  if (!pricing->exhaustive) {
    prices_lower(&explorer->prices, proposal.cover, rule_size(&proposal.rule));
    tabulate_prices(explorer);
  }
  return CLOSE;
}

/* A later branch need not consider an earlier one's literal: the earlier subtree holds, up to
 * renaming, every rule that has it. */
static void inherit_moves(Explorer *explorer, const Node *node, uint8_t unchanged) {
  const Node *parent = node->parent;
  const Space *space = explorer->space;
  /* A last literal must mention all that is missing, and only a fresh slot takes a new variable. */
  VarSet missing = draft_missing(space, &node->draft),
         old = (VarSet)low_bits(parent->draft.rule.variables);
  if (missing && explorer_wants(explorer, node->cover, node->draft.rule.length + 2U))
    missing = 0;
  explorer->moves.count = 0;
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

Node *explorer_child(Explorer *explorer, const Node *parent, size_t branch) {
  const Move *move = &parent->moves[branch];
  unsigned length = parent->draft.rule.length + 1U;
  if (!explorer_wants(explorer, move->cover, length))
    return NULL;
  explorer->pass.nodes++;
  Node *node = arena_allocate(explorer->arena, 1, sizeof *node);
  draft_extend(explorer->space, &parent->draft, move, &node->draft);
  node->parent = parent;
  node->first_open = pruning_on(explorer->space->task->run, PRUNE_SIBLINGS) ? branch : 0;
  if (!explorer_find_copies(explorer, node) ||
      draft_unfolds_away(explorer->space, &explorer->scratch, &node->draft) ||
      lists_an_example(explorer, &node->draft, move->cover) ||
      !vacuity_debts(explorer->pricing->vacuity, explorer->number, &explorer->solver, &node->draft,
                     &node->debts))
    return NULL;
  node->cover = move->cover;
  node->positives = parent->branch_positives[branch];
  memcpy(node->negatives, parent->negatives, sizeof node->negatives);
  node->witnessed = parent->witnessed;
  node->cursor = parent->cursor;

  Extension extension;
  extension_start(&extension, explorer, &node->draft.rule, parent->draft.rule.variables);
  uint8_t unchanged = carry_negatives(explorer, node, &extension);
  if (!node->witnessed && draft_complete(explorer->space, &node->draft) &&
      (explorer_outdone(explorer, node, &extension, length + 1) ||
       explorer_judge(explorer, node, &extension) == CLOSE))
    return NULL;
  if (node->draft.loose && node->witnessed && draft_complete(explorer->space, &node->draft))
    explorer_tighten(explorer, node);
  if (!explorer_wants(explorer, node->cover, length + 1) ||
      explorer_outdone(explorer, node, &extension, length + 2))
    return NULL;
  inherit_moves(explorer, node, unchanged);
  explorer_apply_copies(explorer, node);
  choose_branches(explorer, node);
  return node->branch_count ? node : NULL;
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
  const Pricing *pricing = explorer->pricing;
  Witness *positives = arena_allocate(explorer->arena, WORKING, sizeof *positives);
  for (size_t i = 0; i < explorer->prices.count; i++)
    positives[i] = pricing->positives->items[explorer->prices.positives[i]].args;
  Node *node = arena_allocate(explorer->arena, 1, sizeof *node);
  *node = (Node){.cover = low_bits(explorer->prices.count), .positives = positives};
  draft_start(explorer->space, start, &node->draft);
  for (; node->cursor < MIN(explorer->hot.count, NEGATIVE_WITNESSES); node->cursor++)
    node->negatives[node->cursor] =
        pricing->negatives->items[explorer->hot.items[node->cursor]].args;
  node->witnessed = (uint8_t)low_bits(node->cursor);
  apply_guard(explorer, node);
  if (!explorer_wants(explorer, node->cover, 1))
    return NULL;
  explorer->moves.count = 0;
  VEC_EACH (move, space_opening(explorer->space, &node->draft)->moves) {
    VEC_PUSH(explorer->moves, *move);
    VEC_LAST(explorer->moves).cover = node->cover;
  }
  choose_branches(explorer, node);
  return node->branch_count ? node : NULL;
}
