/* Making nodes, and proposing the consistent ones. */
#include "search/flat/pricer.h"

#include "base/numbers.h"
#include "eval/coverage.h"
#include "space/definition.h"

/* Nanoseconds to make a node, and to hand one move down to it. */
enum { NODE_WORK = 1000, MOVE_WORK = 40 };

static void tabulate_prices(Pricer *pricer) {
  for (size_t byte = 0; 8 * byte < pricer->prices.count; byte++)
    for (size_t members = 1; members < 256; members++) {
      size_t i = 8 * byte + lowest_bit(members);
      pricer->byte_prices[byte][members] =
          pricer->byte_prices[byte][members & (members - 1)] +
          (i < pricer->prices.count ? pricer->prices.prices[i] : 0);
    }
}

void pricer_init(Pricer *pricer, const Pricing *pricing) {
  pricer->pricing = pricing;
  pricer->space = pricing->space;
  pricer->run = pricing->space->task->run;
  pricer->solver = solver_new(pricing->space->database);
}

void pricer_set_prices(Pricer *pricer, const Prices *prices) {
  if (memcmp(&pricer->prices, prices, sizeof *prices) != 0) {
    pricer->prices = *prices;
    tabulate_prices(pricer);
  }
}

void pricer_free(Pricer *pricer) {
  solver_free(&pricer->solver);
  space_scratch_free(&pricer->scratch);
  VEC_FREE(pricer->moves);
  VEC_FREE(pricer->unsafe_values);
  VEC_FREE(pricer->branches);
  subset_scratch_free(&pricer->subsets);
}

static bool witness_negative(Pricer *pricer, BodyNode *node, Extension *extension, size_t example) {
  size_t slot = lowest_bit(~(Word)node->witnessed);
  if (extension_solve(extension, &searched_negatives(pricer->pricing)->items[example],
                      &node->negatives[slot]) != YES)
    return false;
  node->witnessed |= BIT(slot);
  return true;
}

/* A node that will have no branches may use the counterexamples that only this turn knows. */
static void add_witnesses(Pricer *pricer, BodyNode *node, Extension *extension) {
  const Turn *turn = pricer->turn;
  unsigned longer = node->draft.rule.length + 1U;
  bool grows = longer <= pricer->pricing->longest && worth_its_price(pricer, node->cover, longer);
  size_t known = grows ? turn->shared : turn->counterexamples->count;
  while (count_bits(node->witnessed) < pricer->run->tuning.negative_witnesses &&
         node->cursor < known)
    witness_negative(pricer, node, extension, turn->counterexamples->items[node->cursor++]);
}

/* Returns the slots whose witness still has the parent's values. */
static WitnessSet carry_negatives(Pricer *pricer, BodyNode *node, Extension *extension) {
  WitnessSet unchanged = 0;
  EACH_BIT (slot, node->witnessed)
    if (extension_keeps(extension, &node->negatives[slot]))
      unchanged |= BIT(slot);
    else if (extension_repair(extension, &node->negatives[slot]) != YES)
      node->witnessed &= ~BIT(slot);
  add_witnesses(pricer, node, extension);
  return unchanged;
}

static bool find_counterexample(Pricer *pricer, BodyNode *node, Extension *extension, size_t end) {
  for (uint32_t i = 0; i < end && !run_stopped(pricer->run); i++)
    if (witness_negative(pricer, node, extension, i)) {
      numbers_include(pricer->turn->counterexamples, i);
      return true;
    }
  return false;
}

/* Whether Prolog runs the rule on every example without an error, and proves no negative. */
static bool runs_cleanly(void *data, const Rule *rule) {
  Pricer *pricer = data;
  Plan plan;
  plan_as_written(pricer->solver.database, rule, &plan);
  const Examples *positives = &pricer->pricing->positives, *negatives = &pricer->pricing->negatives;
  Term values[MAX_VARS];
  for (size_t i = 0; i < negatives->count + positives->count; i++) {
    bool negative = i < negatives->count;
    const Example *example =
        negative ? &negatives->items[i] : &positives->items[i - negatives->count];
    Truth truth =
        solve_as_prolog(&pricer->solver, &plan, bind_example(example, rule->head.arity, values));
    if (truth == UNKNOWN)
      note_unsafe_values(pricer, rule, example);
    if (truth == UNKNOWN || (negative && truth == YES) || run_stopped(pricer->run))
      return false;
  }
  return true;
}

static bool lists_an_example(Pricer *pricer, const Draft *draft, Word cover) {
  return count_bits(cover) < 2 && draft_lists_an_example(&pricer->solver, draft);
}

/* An open answer can make a rule seem to cover positives that it does not in any order. */
static bool runs_cleanly_with_constant(void *data, const Rule *rule) {
  Pricer *pricer = data;
  const Target *target = &pricer->space->task->targets.items[rule->head.predicate];
  return runs_cleanly(pricer, rule) && order_covers_two(&pricer->solver, rule, &target->positives);
}

/* For a rule that may throw or loop: orders it so that it does not, and narrows its cover to what
 * Prolog then proves. Returns whether it is still wanted. */
static bool find_safe_order(Pricer *pricer, const Draft *draft, Proposal *proposal) {
  if (!space_find_order(pricer->space, &proposal->rule, &pricer->solver,
                        draft->constants ? runs_cleanly_with_constant : runs_cleanly, pricer))
    return false;
  pricer->unsafe_values.count = 0;
  Plan plan;
  plan_as_written(pricer->solver.database, &proposal->rule, &plan);
  Term values[MAX_VARS];
  EACH_BIT (i, proposal->cover) {
    bind_example(priced_positive(pricer, i), proposal->rule.head.arity, values);
    if (solve_as_prolog(&pricer->solver, &plan, values) != YES)
      proposal->cover &= ~BIT(i);
  }
  return pass_wants(pricer, proposal->cover, proposal->rule.length);
}

static void propose(Pricer *pricer, const Proposal *proposal) {
  TURN_REPORT(pricer->turn, proposal, 1);
  if (!pricer->pricing->exhaustive) {
    pricer->turn->pauses = true; /* later nodes need the next version of the prices */
    prices_lower(&pricer->prices, proposal->cover, rule_size(&proposal->rule));
    tabulate_prices(pricer);
  }
}

bool propose_consistent(Pricer *pricer, const Draft *draft, Word cover) {
  Proposal proposal = {draft->rule, cover};
  space_order(pricer->space, &proposal.rule);
  Plan plan;
  plan_as_written(pricer->space->database, &proposal.rule, &plan);
  if (!plan_is_harmless(&plan) && !find_safe_order(pricer, draft, &proposal))
    return false;
  propose(pricer, &proposal);
  return true;
}

/* A consistent rule that the bias allows is better than all its specialisations, which are larger
 * and cover no more. */
bool judge_rule(Pricer *pricer, BodyNode *node, Extension *extension) {
  const Pricing *pricing = pricer->pricing;
  const Space *space = pricer->space;
  assert(!node->witnessed);
  pricer->unsafe_values.count = 0;
  if (find_counterexample(pricer, node, extension, MIN(pricing->sample, pricing->negatives.count)))
    return true;
  if (!space_contains(space, &pricer->scratch, &node->draft, 1))
    return !space_forbids(space, &pricer->scratch, &node->draft);
  Proposal proposal = {node->draft.rule, node->cover};
  space_order(space, &proposal.rule);
  Plan plan;
  plan_as_written(space->database, &proposal.rule, &plan);
  if (!plan_is_harmless(&plan) &&
      (find_counterexample(pricer, node, extension, pricing->negatives.count) ||
       !find_safe_order(pricer, &node->draft, &proposal)))
    return true;
  if (lists_an_example(pricer, &node->draft, proposal.cover))
    return false;
  propose(pricer, &proposal);
  return false;
}

/* A later branch need not consider an earlier one's literal: the earlier subtree holds, up to
 * renaming, every rule that has it. */
static void inherit_moves(Pricer *pricer, const BodyNode *node, WitnessSet unchanged) {
  const BodyNode *parent = node->parent;
  const Space *space = pricer->space;
  /* A last literal must mention all that is missing, and only a fresh slot takes a new variable. */
  VarSet missing = draft_missing(space, &node->draft),
         old = (VarSet)low_bits(parent->draft.rule.variables);
  if (missing && pass_wants(pricer, node->cover, node->draft.rule.length + 2U))
    missing = 0;
  pricer->moves.count = 0;
  pricer->turn->work += MOVE_WORK * (long)(parent->move_count - node->index.first_allowed);
  count_pruned(pricer->run, PRUNE_SIBLINGS, node->index.first_allowed);
  for (size_t i = node->index.first_allowed; i < parent->move_count; i++) {
    Move move = parent->moves[i];
    if (missing & ~move.uses & (move.fresh ? old : ~0U))
      continue;
    move.cover &= node->cover;
    move.known &= unchanged;
    if (move.cover == node->cover || pass_wants(pricer, move.cover, node->draft.rule.length + 1U))
      space_follow(space, &pricer->scratch, &parent->draft, &node->draft, &move, 1, &pricer->moves);
  }
}

static bool survives_copies(Pricer *pricer, Move *move, unsigned length) {
  Word cover = move->cover;
  for (size_t i = 0; i < pricer->copies.count; i++) {
    const Move *original = original_move(pricer->space, &pricer->copies.items[i], move->literal);
    if (!original)
      return false;
    move->cover &= original->cover;
  }
  return move->cover == cover || pass_wants(pricer, move->cover, length);
}

/* Narrows the moves by what the copies show. */
static void apply_copies(Pricer *pricer, const BodyNode *node) {
  if (!pricer->copies.count)
    return;
  size_t kept = 0;
  VEC_EACH (move, pricer->moves)
    if (survives_copies(pricer, move, node->draft.rule.length + 1U))
      pricer->moves.items[kept++] = *move;
  count_pruned(pricer->run, PRUNE_RENAMING, pricer->moves.count - kept);
  pricer->moves.count = kept;
}

/* Starts the child as a copy of its parent. Returns false if its body alone rules it out. */
static bool start_child(Pricer *pricer, const BodyNode *parent, size_t branch, BodyNode *node) {
  const Move *move = &parent->moves[branch];
  draft_extend(pricer->space, &parent->draft, move, &node->draft);
  node->parent = parent;
  node->needed = 0;
  node->index = (MoveIndex){&parent->index,
                            .first_allowed = pruning_on(pricer->run, PRUNE_SIBLINGS) ? branch : 0};
  node->cover = move->cover;
  node->positives = parent->branch_positives[branch];
  memcpy(node->negatives, parent->negatives, sizeof node->negatives);
  node->witnessed = parent->witnessed;
  node->cursor = parent->cursor;
  return !pruned_if(
             pricer->run, PRUNE_RENAMING,
             !find_copies(pricer->space, &node->draft.rule, &node->index, 0, &pricer->copies)) &&
         !draft_unfolds_away(pricer->space, &pricer->scratch, &node->draft) &&
         !lists_an_example(pricer, &node->draft, move->cover) &&
         !pruned_if(pricer->run, PRUNE_VACUOUS,
                    !find_vacuous_groups(pricer->pricing->vacuity, pricer->turn->thread,
                                         &node->draft, &node->vacuous));
}

BodyNode *child_node(Pricer *pricer, const BodyNode *parent, size_t branch) {
  unsigned length = parent->draft.rule.length + 1U;
  if (!pass_wants(pricer, parent->moves[branch].cover, length))
    return NULL;
  pricer->turn->tally.nodes++;
  pricer->turn->work += NODE_WORK;
  BodyNode *node = arena_allocate(pricer->turn->arena, 1, sizeof *node);
  if (!start_child(pricer, parent, branch, node))
    return NULL;
  Extension extension;
  extension_start(&extension, pricer, &node->draft.rule, parent->draft.rule.variables);
  WitnessSet unchanged = carry_negatives(pricer, node, &extension);
  if (!node->witnessed && draft_complete(pricer->space, &node->draft) &&
      (dominated_by_pool(pricer, node, &extension, length + 1) ||
       !judge_rule(pricer, node, &extension)))
    return NULL;
  if (node->draft.loose && (node->witnessed || pricer->unsafe_values.count) &&
      draft_complete(pricer->space, &node->draft))
    tighten_thresholds(pricer, node);
  if (!pass_wants(pricer, node->cover, length + 1) ||
      dominated_by_pool(pricer, node, &extension, length + 2))
    return NULL;
  inherit_moves(pricer, node, unchanged);
  apply_copies(pricer, node);
  find_needed_variables(pricer, node);
  return choose_branches(pricer, node) ? node : NULL;
}

/* Drops the examples that lack the head's constants. */
static void apply_guard(const Pricer *pricer, BodyNode *node) {
  const Database *database = pricer->solver.database;
  EACH_BIT (i, node->cover)
    if (!guard_admits(database, &node->draft.rule, node->positives[i]))
      node->cover &= ~BIT(i);
  EACH_BIT (slot, node->witnessed)
    if (!guard_admits(database, &node->draft.rule, node->negatives[slot]))
      node->witnessed &= ~BIT(slot);
}

/* Whether the head alone is a consistent rule of the space, and so better than any with a body. */
static bool head_is_enough(Pricer *pricer, const BodyNode *node) {
  const Draft *draft = &node->draft;
  if (node->witnessed || !draft_complete(pricer->space, draft))
    return false;
  VEC_EACH (negative, pricer->pricing->negatives)
    if (guard_admits(pricer->solver.database, &draft->rule, negative->args))
      return false;
  return space_contains(pricer->space, &pricer->scratch, draft, 1) &&
         !lists_an_example(pricer, draft, node->cover);
}

BodyNode *root_node(Pricer *pricer, size_t start) {
  const Turn *turn = pricer->turn;
  Witness *positives = arena_allocate(turn->arena, MOST_PRICED, sizeof *positives);
  for (size_t i = 0; i < pricer->prices.count; i++)
    positives[i] = searched_positive(pricer, i)->args;
  BodyNode *node = arena_allocate(turn->arena, 1, sizeof *node);
  *node = (BodyNode){.cover = low_bits(pricer->prices.count), .positives = positives};
  draft_start(pricer->space, start, &node->draft);
  for (; node->cursor < MIN(turn->shared, MOST_WITNESSES); node->cursor++)
    node->negatives[node->cursor] =
        searched_negatives(pricer->pricing)->items[turn->counterexamples->items[node->cursor]].args;
  node->witnessed = (WitnessSet)low_bits(node->cursor);
  apply_guard(pricer, node);
  if (pass_wants(pricer, node->cover, 0) && head_is_enough(pricer, node)) {
    propose(pricer, &(Proposal){node->draft.rule, node->cover});
    return NULL;
  }
  if (!pass_wants(pricer, node->cover, 1))
    return NULL;
  pricer->moves.count = 0;
  VEC_EACH (move, space_root(pricer->space, &node->draft)->moves) {
    VEC_PUSH(pricer->moves, *move);
    VEC_LAST(pricer->moves).cover = node->cover;
  }
  return choose_branches(pricer, node) ? node : NULL;
}
