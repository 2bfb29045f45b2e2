/* Which moves a node branches on. Each set below holds a next literal of every consistent rule
 * that extends the node, so the smallest will do.
 *
 * Witness: such a rule fails on each negative witness. If it binds no more variables, one of its
 * literals is false under the witness. Otherwise the first of its literals to bind one is
 * available.
 *
 * Head: such a rule mentions each missing head variable. If no move that does so is waiting for
 * its inputs, that literal can come next. Otherwise the first that binds a variable can.
 *
 * A loose threshold may yet defeat any witness, so a draft that has one does without witnesses. */
#include "search/flat/explorer.h"

typedef struct {
  Explorer *explorer;
  Node *node;
  const Draft *draft;
  VarSet missing;
  uint8_t witnessed;
} Choice;

/* Tests the move under the witnesses in `wanted`; with `all_or_none`, until one survives it. */
static void test_witnesses(const Choice *choice, Move *move, uint8_t wanted, bool all_or_none) {
  if (!(wanted & ~move->known) || (all_or_none && (wanted & move->known & ~move->defeats)))
    return;
  if (choice->explorer->space->roles.items[move->literal.predicate].loose) {
    move->known = move->defeats = UINT8_MAX;
    return;
  }
  Database *database = choice->explorer->solver.database;
  size_t variables = choice->draft->rule.variables;
  Literal literal = move_literal(choice->draft, move);
  Step step;
  step_compile(database, &literal, (VarSet)low_bits(variables), &step);
  Term copy[MAX_VARS];
  EACH_BIT (slot, wanted & ~move->known) {
    Term *values = (Term *)choice->node->negatives[slot];
    if (move->fresh)
      values = memcpy(copy, values, variables * sizeof *values);
    bool defeated = step_extend(database, &step, values) != YES;
    move->known |= BIT(slot);
    move->defeats = (uint8_t)((move->defeats & ~BIT(slot)) | (Word)defeated << slot);
    if (all_or_none && !defeated)
      return;
  }
}

static bool may_be_last(const Choice *choice, Move *move) {
  if (choice->missing & ~move->uses)
    return false;
  test_witnesses(choice, move, choice->witnessed, true);
  return !(choice->witnessed & ~(move->known & move->defeats));
}

typedef struct {
  uint8_t defeating; /* a witness that closed moves must defeat, or none for all of them */
  VarSet supplying;  /* or else a head variable that moves must mention */
  bool or_opening;
} BranchSet;

static bool in_branch_set(const Choice *choice, BranchSet set, const Move *move) {
  if (set.or_opening && move_opens(choice->draft, move))
    return true;
  return set.supplying ? move->uses & set.supplying
                       : !set.defeating || move->defeats & set.defeating;
}

static BranchSet smallest_branch_set(const Choice *choice) {
  const Space *space = choice->explorer->space;
  size_t opening = 0, defeating[NEGATIVE_WITNESSES] = {0}, supplying[MAX_VARS] = {0};
  VarSet missing = pruning_on(space->task->run, PRUNE_HEAD) ? choice->missing : 0, waiting = 0;
  /* A move that adds variables has many more descendants than one that does not. */
  enum { OPENING_WEIGHT = 4 };
  VEC_EACH (move, choice->explorer->moves) {
    if (!move_available(space, choice->draft, move)) {
      waiting |= move->uses;
      continue;
    }
    bool opens = move_opens(choice->draft, move);
    opening += opens ? OPENING_WEIGHT : 0;
    EACH_BIT (variable, move->uses & missing)
      supplying[variable] += opens ? OPENING_WEIGHT : 1;
    if (!opens) {
      test_witnesses(choice, move, choice->witnessed, false);
      EACH_BIT (slot, move->defeats & choice->witnessed)
        defeating[slot]++;
    }
  }
  BranchSet best = {.or_opening = true};
  size_t least = SIZE_MAX;
  EACH_BIT (slot, choice->witnessed)
    if (opening + defeating[slot] < least)
      least = opening + defeating[slot], best.defeating = (uint8_t)BIT(slot);
  EACH_BIT (variable, missing) {
    bool waits = waiting >> variable & 1;
    size_t count = supplying[variable] + (waits ? opening : 0);
    if (count < least)
      least = count, best = (BranchSet){.supplying = 1U << variable, .or_opening = waits};
  }
  return best;
}

static bool a_negative_survives(const Choice *choice, Extension *extension) {
  EACH_BIT (slot, choice->witnessed) {
    Witness witness = choice->node->negatives[slot];
    if (extension_repair(extension, &witness) == YES)
      return true;
  }
  return false;
}

/* Narrows the move's cover to what it keeps, giving up once a body of `length` is not wanted. */
static const Witness *cover_positives(const Choice *choice, Extension *extension, Move *move,
                                      unsigned length) {
  Explorer *explorer = choice->explorer;
  Witness kept[WORKING];
  Word doubtful = 0;
  EACH_BIT (i, move->cover) {
    kept[i] = choice->node->positives[i];
    doubtful |= (Word)(!kept[i] || !extension_keeps(extension, &kept[i])) << i;
  }
  int64_t spare = explorer_price(explorer, move->cover) - (length + 1) * UNIT;
  EACH_BIT (i, doubtful) {
    const Example *example = &explorer->pricing->positives->items[explorer->prices.positives[i]];
    Truth truth = kept[i] ? extension_repair(extension, &kept[i])
                          : extension_solve(extension, example, &kept[i]);
    if (truth != NO)
      continue;
    move->cover &= ~BIT(i);
    if ((spare -= explorer->prices.prices[i]) <= 0)
      return NULL;
  }
  return arena_copy(explorer->arena, kept, explorer->prices.count, sizeof *kept);
}

static void try_branch(const Choice *choice, Move *move) {
  Explorer *explorer = choice->explorer;
  unsigned length = choice->draft->rule.length + 1;
  bool may_continue = explorer_wants(explorer, move->cover, length + 1);
  bool may_end = may_be_last(choice, move);
  if (!may_continue && !may_end)
    return;
  Rule rule;
  memcpy(&rule, &choice->draft->rule, offsetof(Rule, body) + (length - 1) * sizeof(Literal));
  rule.body[rule.length++] = move_literal(choice->draft, move);
  rule.variables += move->fresh;
  Extension extension;
  extension_start(&extension, explorer, &rule, choice->draft->rule.variables);
  bool loose = explorer->space->roles.items[move->literal.predicate].loose;
  if (!may_continue && !loose && a_negative_survives(choice, &extension))
    return;
  const Witness *positives = cover_positives(choice, &extension, move, length + !may_end);
  /* The first branch inherits the most moves, so it should have the least room to use them. */
  int64_t rank = explorer_price(explorer, move->cover) +
                 ((int64_t)(loose ? MAX_ARITY + 1 : move->fresh) << 40);
  if (positives)
    VEC_PUSH(explorer->branches, (Branch){*move, positives, rank});
}

static void store_moves(Explorer *explorer, Node *node) {
  Branch *branches = explorer->branches.items;
  size_t count = node->branch_count = explorer->branches.count;
  for (size_t sorted = 1; sorted < count; sorted++) {
    Branch next = branches[sorted];
    size_t place = sorted;
    for (; place && branches[place - 1].rank > next.rank; place--)
      branches[place] = branches[place - 1];
    branches[place] = next;
  }
  node->move_count = count + explorer->moves.count;
  node->moves = arena_allocate(explorer->arena, node->move_count, sizeof(Move));
  node->branch_positives = arena_allocate(explorer->arena, count, sizeof(Witness *));
  for (size_t i = 0; i < count; i++) {
    node->moves[i] = branches[i].move;
    node->branch_positives[i] = branches[i].positives;
  }
  if (explorer->moves.count)
    memcpy(node->moves + count, explorer->moves.items, explorer->moves.count * sizeof(Move));
}

void choose_branches(Explorer *explorer, Node *node) {
  const Space *space = explorer->space;
  Choice choice = {
      explorer, node, &node->draft, draft_missing(space, &node->draft),
      pruning_on(space->task->run, PRUNE_WITNESS) && !node->draft.loose ? node->witnessed : 0};
  bool last = !explorer_wants(explorer, node->cover, node->draft.rule.length + 2U);
  BranchSet set = last ? (BranchSet){0} : smallest_branch_set(&choice);
  explorer->branches.count = 0;
  size_t kept = 0;
  VEC_EACH (move, explorer->moves)
    if (in_branch_set(&choice, set, move) && move_available(space, &node->draft, move))
      try_branch(&choice, move);
    else if (!last)
      explorer->moves.items[kept++] = *move;
  explorer->moves.count = kept;
  store_moves(explorer, node);
  if (node->branch_count)
    node_index_moves(explorer, node);
}
