/* Which moves a node branches on. Each set below holds a next literal of every consistent rule
 * that extends the node, so the smallest will do.
 *
 * Witness: the moves that may defeat one negative witness (search/witnesses.h).
 *
 * Head: such a rule mentions each missing head variable. If no move that does so is waiting for
 * its inputs, that literal can come next. Otherwise the first that binds a variable can.
 *
 * Vacuous group: the same goes for some inner variable of each one (vacuity.h).
 *
 * Separation: and for one of the variables that the node needs (separation.c).
 *
 * A loose threshold may yet defeat any witness, so a draft that has one does without witnesses. */
#include "search/flat/pricer.h"

/* Nanoseconds to try a move as a branch, and to test it under one witness of terms or of numbers.
 */
enum { BRANCH_WORK = 150, WITNESS_WORK = 20, TEST_WORK = 3 };

typedef struct {
  Pricer *pricer;
  BodyNode *node;
  const Draft *draft;
  VarSet missing;
  WitnessSet witnessed;
} BranchChoice;

static void test_numbered_witnesses(const BranchChoice *choice, Move *move, WitnessSet slots) {
  Literal literal = move_literal(choice->draft, move);
  DenseTest test;
  Word holds = 0;
  if (dense_test_compile(choice->pricer->pricing->numbered->facts, &literal,
                         (VarSet)low_bits(choice->draft->rule.variables), &test))
    EACH_BIT (slot, slots)
      holds |= (Word)dense_test_holds(&test, choice->node->negatives[slot]) << slot;
  choice->pricer->turn->work += WITNESS_WORK;
  move->known |= slots;
  move->defeats = (WitnessSet)((move->defeats | slots) & ~holds);
}

/* Tests the move under the witnesses in `wanted`; with `all_or_none`, until one survives it. */
static void test_witnesses(const BranchChoice *choice, Move *move, WitnessSet wanted,
                           bool all_or_none) {
  if (!(wanted & ~move->known) || (all_or_none && (wanted & move->known & ~move->defeats)))
    return;
  if (choice->pricer->space->roles.items[move->literal.predicate].loose) {
    move->known = move->defeats = UINT8_MAX;
    return;
  }
  Database *database = choice->pricer->solver.database;
  const NumberedTask *numbered = choice->pricer->pricing->numbered;
  if (numbered) {
    test_numbered_witnesses(choice, move, wanted & ~move->known);
    return;
  }
  Step step;
  move_compile(database, choice->draft, move, &step);
  EACH_BIT (slot, wanted & ~move->known) {
    bool defeated = may_defeat(database, choice->draft, &step, choice->node->negatives[slot]);
    choice->pricer->turn->work += WITNESS_WORK;
    move->known |= BIT(slot);
    move->defeats = (WitnessSet)((move->defeats & ~BIT(slot)) | (Word)defeated << slot);
    if (all_or_none && !defeated)
      return;
  }
}

static bool may_be_last(const BranchChoice *choice, Move *move) {
  VarSet needed = choice->node->needed;
  if (choice->missing & ~move->uses ||
      pruned_if(choice->pricer->run, PRUNE_SEPARATION, needed && !(move->uses & needed)))
    return false;
  for (size_t i = 0; i < choice->node->vacuous.count; i++)
    if (!(move->uses & choice->node->vacuous.inner[i]))
      return false;
  test_witnesses(choice, move, choice->witnessed, true);
  return !(choice->witnessed & ~(move->known & move->defeats));
}

typedef struct {
  Pruning reason;
  WitnessSet
      defeating; /* a witness that moves that bind nothing must defeat, or none for all of them */
  VarSet supplying; /* or else variables, one of which moves must mention */
  bool or_binding;
  size_t weight;
} BranchSet;

static bool in_branch_set(const BranchChoice *choice, BranchSet set, const Move *move) {
  if (set.or_binding && move_binds(choice->draft, move))
    return true;
  return set.supplying ? move->uses & set.supplying
                       : !set.defeating || move->defeats & set.defeating;
}

/* Replaces `best` if the moves that mention one of these variables weigh less. */
static void weigh_supplying(const BranchChoice *choice, VarSet vars, size_t binding_moves,
                            BranchSet *best) {
  size_t weight = 0;
  bool waits = false;
  VEC_EACH (move, choice->pricer->moves) {
    if (!(move->uses & vars))
      continue;
    if (move_available(choice->pricer->space, choice->draft, move))
      weight += move_weight(choice->pricer->space, choice->draft, move);
    else
      waits = true;
  }
  weight += waits ? binding_moves : 0;
  if (weight < best->weight)
    *best = (BranchSet){best->reason, .supplying = vars, .or_binding = waits, weight};
}

static void weigh_witnesses(const BranchChoice *choice, size_t binding_moves, BranchSet *best) {
  WitnessWeights weights = {0};
  VEC_EACH (move, choice->pricer->moves)
    if (!move_binds(choice->draft, move) &&
        move_available(choice->pricer->space, choice->draft, move)) {
      test_witnesses(choice, move, choice->witnessed, false);
      weigh_defeats(&weights, move->defeats & choice->witnessed, 1);
    }
  size_t slot = lightest_witness(&weights, choice->witnessed),
         weight = binding_moves + weights.of[slot];
  if (weight < best->weight)
    *best = (BranchSet){PRUNE_WITNESS, (WitnessSet)BIT(slot), .or_binding = true, weight};
}

/* A vacuous group's set counts double: its branches defeat no witness, so they end less soon. */
static BranchSet smallest_branch_set(const BranchChoice *choice) {
  const Space *space = choice->pricer->space;
  size_t binding_moves = 0;
  VEC_EACH (move, choice->pricer->moves)
    if (move_binds(choice->draft, move) && move_available(space, choice->draft, move))
      binding_moves += move_weight(space, choice->draft, move);
  BranchSet best = {PRUNE_HEAD, .or_binding = true, .weight = SIZE_MAX};
  EACH_BIT (variable, pruning_on(space->task->run, PRUNE_HEAD) ? choice->missing : 0)
    weigh_supplying(choice, 1U << variable, binding_moves, &best);
  BranchSet group = best;
  group.reason = PRUNE_VACUOUS;
  for (size_t i = 0; i < choice->node->vacuous.count; i++)
    weigh_supplying(choice, choice->node->vacuous.inner[i], binding_moves, &group);
  if (choice->witnessed && binding_moves < best.weight && 2 * group.weight >= binding_moves)
    weigh_witnesses(choice, binding_moves, &best);
  if (group.weight < SIZE_MAX && 2 * group.weight < best.weight) {
    best = group;
    best.weight *= 2;
  }
  if (choice->node->needed) {
    BranchSet separating = {PRUNE_SEPARATION, .weight = SIZE_MAX};
    weigh_supplying(choice, choice->node->needed, binding_moves, &separating);
    best = separating.weight <= best.weight ? separating : best;
  }
  return best;
}

static bool a_negative_survives(const BranchChoice *choice, Extension *extension) {
  EACH_BIT (slot, choice->witnessed) {
    Witness witness = choice->node->negatives[slot];
    if (extension_repair(extension, &witness) == YES)
      return true;
  }
  return false;
}

/* Narrows the move's cover to what it keeps, giving up once a body of `length` is not wanted. */
static const Witness *cover_positives(const BranchChoice *choice, Extension *extension, Move *move,
                                      unsigned length) {
  Pricer *pricer = choice->pricer;
  Witness kept[MOST_PRICED];
  Word doubtful = 0;
  pricer->turn->work +=
      (extension->has_test ? TEST_WORK : WITNESS_WORK) * (long)count_bits(move->cover);
  /* A test is enough until the move is known to be worth its witnesses. */
  EACH_BIT (i, move->cover) {
    kept[i] = choice->node->positives[i];
    doubtful |=
        (Word)(!kept[i] || !(extension->has_test ? dense_test_holds(&extension->test, kept[i])
                                                 : extension_keeps(extension, &kept[i])))
        << i;
  }
  int64_t spare = cover_price(pricer, move->cover) - (length + 1) * UNIT;
  EACH_BIT (i, doubtful) {
    Truth truth = kept[i] ? extension_repair(extension, &kept[i])
                          : extension_solve(extension, searched_positive(pricer, i), &kept[i]);
    if (truth != NO)
      continue;
    move->cover &= ~BIT(i);
    spare -= pricer->prices.prices[i];
    if (pruned_if(pricer->run, PRUNE_PRICES, spare <= 0))
      return NULL;
  }
  if (extension->has_test && move->fresh && extension->rule->length < pricer->pricing->longest)
    EACH_BIT (i, move->cover & ~doubtful)
      extension_binds(extension, &kept[i]);
  return arena_copy(pricer->turn->arena, kept, pricer->prices.count, sizeof *kept);
}

static void try_branch(const BranchChoice *choice, Move *move) {
  Pricer *pricer = choice->pricer;
  unsigned length = choice->draft->rule.length + 1;
  bool may_continue = pass_wants(pricer, move->cover, length + 1);
  bool may_end = may_be_last(choice, move);
  if (!may_continue && !may_end)
    return;
  pricer->turn->work += BRANCH_WORK;
  Rule rule;
  memcpy(&rule, &choice->draft->rule, offsetof(Rule, body) + (length - 1) * sizeof(Literal));
  rule.body[rule.length++] = move_literal(choice->draft, move);
  rule.variables += move->fresh;
  Extension extension;
  extension_start(&extension, pricer, &rule, choice->draft->rule.variables);
  bool loose = pricer->space->roles.items[move->literal.predicate].loose;
  if (!may_continue && !loose && a_negative_survives(choice, &extension))
    return;
  const Witness *positives = cover_positives(choice, &extension, move, length + !may_end);
  /* The first branch inherits the most moves, so it should have the least room to use them. */
  int64_t rank =
      cover_price(pricer, move->cover) + ((int64_t)(loose ? MAX_ARITY + 1 : move->fresh) << 40);
  if (positives)
    VEC_PUSH(pricer->branches, (BodyBranch){*move, positives, rank});
}

static void store_moves(Pricer *pricer, BodyNode *node) {
  BodyBranch *branches = pricer->branches.items;
  size_t count = node->tree.branches = pricer->branches.count;
  for (size_t sorted = 1; sorted < count; sorted++) {
    BodyBranch next = branches[sorted];
    size_t place = sorted;
    for (; place && branches[place - 1].rank > next.rank; place--)
      branches[place] = branches[place - 1];
    branches[place] = next;
  }
  node->move_count = count + pricer->moves.count;
  node->moves = arena_allocate(pricer->turn->arena, node->move_count, sizeof(Move));
  node->branch_positives = arena_allocate(pricer->turn->arena, count, sizeof(Witness *));
  for (size_t i = 0; i < count; i++) {
    node->moves[i] = branches[i].move;
    node->branch_positives[i] = branches[i].positives;
  }
  if (pricer->moves.count)
    memcpy(node->moves + count, pricer->moves.items, pricer->moves.count * sizeof(Move));
}

bool choose_branches(Pricer *pricer, BodyNode *node) {
  const Space *space = pricer->space;
  BranchChoice choice = {
      pricer, node, &node->draft, draft_missing(space, &node->draft),
      pruning_on(space->task->run, PRUNE_WITNESS) && !node->draft.loose ? node->witnessed : 0};
  bool last = !pass_wants(pricer, node->cover, node->draft.rule.length + 2U);
  BranchSet set = last ? (BranchSet){0} : smallest_branch_set(&choice);
  pricer->branches.count = 0;
  size_t kept = 0;
  VEC_EACH (move, pricer->moves)
    if (move_available(space, &node->draft, move) &&
        !pruned_if(pricer->run, set.reason, !in_branch_set(&choice, set, move)))
      try_branch(&choice, move);
    else if (!last)
      pricer->moves.items[kept++] = *move;
  pricer->moves.count = kept;
  if (!pricer->branches.count)
    return false;
  store_moves(pricer, node);
  move_index_fill(&node->index, pricer->turn->arena, node->moves, node->move_count);
  return true;
}
