/* Applying and undoing revisions. The program is always that of a path from the root. */
#include "eval/threshold.h"
#include "search/recursive/repair.h"

/* A revision in force, with what it takes to undo it. */
typedef struct AppliedRevision {
  Revision revision;
  uint64_t number;    /* of the node that it leads to, or 0 if that has no branches */
  Revisions left_out; /* that node's first revisions */
  Shape shape;
  size_t payments, ceilings;
  RuleVersion version; /* a new one; after a tightening, its literal and callable as they were */
  Arena arena;
} AppliedRevision;

static Callable *callable_new(const Space *space, const Draft *draft, Arena *arena) {
  Callable *callable = arena_allocate(arena, 1, sizeof *callable);
  *callable = (Callable){draft->rule, rule_has_call(space->database, &draft->rule), NULL, arena};
  space_order(space, &callable->rule);
  return callable;
}

static void put(Repair *repair, size_t place, RuleVersion *version) {
  repair->versions[place] = version;
  repair->callables[place] = version->callable;
  repair->rules[place] = &version->draft.rule;
}

/* A kept rule has no moves. */
static void keep_rule(Repair *repair, const Draft *draft) {
  Arena *arena = &repair->lasting;
  RuleVersion version = {*draft, callable_new(repair->space, draft, arena), .arena = arena,
                         .moves = arena_allocate(arena, 1, sizeof(Move))};
  put(repair, repair->count++, arena_copy(arena, &version, 1, sizeof version));
}

static size_t compiled_seeds(const Repair *repair) {
  return MIN(repair->level->seeds.all.count, (size_t)repair->run->tuning.compiled_rules);
}

void repair_init(Repair *repair, const Level *level, const TestOrder *order, size_t thread) {
  const Probes *probes = level->probes;
  const Space *space = level->shaping.space;
  *repair =
      (Repair){level,
               space,
               space->task->run,
               order,
               .next_number = (uint64_t)thread << 48,
               .paid = probes->floor,
               .left_out = bitset_new(level->seeds.all.count),
               .paid_for = duplicate(probes->lost, bitset_words(probes->all.count), sizeof(Word)),
               .tabling = tabling_new(space->database)};
  repair->seed_callables = NEW(Callable *, compiled_seeds(repair));
  for (size_t i = 0; level->kept && i < level->kept->count; i++)
    keep_rule(repair, &level->kept->items[i]);
  repair->shape = shape_of(&level->shaping, repair->rules, repair->count);
}

void repair_free(Repair *repair) {
  VEC_EACH (applied, repair->applied) {
    arena_free(&(*applied)->arena);
    VEC_FREE((*applied)->left_out);
    free(*applied);
  }
  VEC_FREE(repair->applied);
  tabling_free(&repair->tabling);
  space_scratch_free(&repair->scratch);
  free(repair->left_out);
  free(repair->paid_for);
  free(repair->seed_callables);
  VEC_FREE(repair->payments);
  VEC_FREE(repair->ceilings);
  VEC_FREE(repair->revisions);
  VEC_FREE(repair->moves);
  VEC_FREE(repair->spare_moves);
  VEC_FREE(repair->verdicts);
  for (size_t i = 0; i < MOST_WITNESSES; i++)
    VEC_FREE(repair->traces[i]);
  arena_free(&repair->lasting);
  arena_free(&repair->passing);
}

bool repair_affords(Repair *repair, unsigned size) {
  const Level *level = repair->level;
  if (size > level->most_size || repair->paid + level->cost->literal * size >= repair->turn->bound)
    return false;
  repair->result->cut |= size > level->size;
  return size <= level->size;
}

static Shape shape_with(Repair *repair, size_t place, const Rule *rule) {
  const Rule *before = repair->rules[place];
  repair->rules[place] = rule;
  Shape shape = shape_of(&repair->level->shaping, repair->rules, MAX(repair->count, place + 1));
  repair->rules[place] = before;
  return shape;
}

bool repair_admits(Repair *repair, size_t place, const Rule *rule, Shape *shape) {
  *shape = shape_with(repair, place, rule);
  return !pruned_if(repair->run, PRUNE_RENAMING,
                    !shape_is_canonical(&repair->level->shaping, repair->shape, *shape, rule)) &&
         repair_affords(repair, shape->least);
}

Callable *seed_callable(Repair *repair, size_t index, Arena *arena) {
  bool kept = index < compiled_seeds(repair);
  if (kept && repair->seed_callables[index])
    return repair->seed_callables[index];
  Draft draft;
  seed_draft(repair->space, &repair->level->seeds.all.items[index], &draft);
  if (!kept)
    return callable_new(repair->space, &draft, arena);
  return repair->seed_callables[index] = callable_new(repair->space, &draft, &repair->lasting);
}

/* A rule without calls never gains one: it would then contain a minimal rule that has. */
const Move *version_moves(Repair *repair, RuleVersion *version) {
  if (version->moves)
    return version->moves;
  const Space *space = repair->space;
  const RuleVersion *parent = version->parent;
  Moves *moves = &repair->moves;
  moves->count = 0;
  if (!parent)
    seed_moves(space, &repair->scratch, version->seed, moves, &repair->spare_moves);
  for (size_t i = 0; parent && i < parent->move_count; i++)
    if (parent->moves[i].cover)
      space_follow(space, &repair->scratch, &parent->draft, &version->draft, &parent->moves[i], 1,
                   moves);
  version->moves = arena_allocate(version->arena, moves->count + 1, sizeof(Move));
  version->move_count = 0;
  VEC_EACH (move, *moves)
    if (version->callable->calls || !literal_is_call(space->database, &move->literal))
      version->moves[version->move_count++] = *move;
  return version->moves;
}

void repair_pay(Repair *repair, uint32_t probe) {
  assert(!bitset_has(repair->paid_for, probe));
  repair->paid += repair->level->probes->all.items[probe].price;
  bitset_add(repair->paid_for, probe);
  VEC_PUSH(repair->payments, probe);
}

static void set_left_out(Repair *repair, Revision revision, bool left_out) {
  if (revision.kind == ADD_RULE)
    (left_out ? bitset_add : bitset_remove)(repair->left_out, revision.index);
  else if (revision.kind == ADD_LITERAL) {
    RuleVersion *version = repair->versions[revision.rule];
    version_moves(repair, version);
    version->moves[revision.index].cover = left_out ? 0 : ~(Word)0;
  }
}

/* The earlier branch's subtree holds every wanted program that has its revision. */
static void leave_out(Repair *repair, AppliedRevision *applied, Revision revision) {
  if (revision.kind == TIGHTEN)
    VEC_PUSH(repair->ceilings, revision);
  else if (pruning_on(repair->run, PRUNE_SIBLINGS))
    set_left_out(repair, revision, true);
  VEC_PUSH(applied->left_out, revision);
}

static void undo(Repair *repair) {
  AppliedRevision *applied = repair->applied.items[--repair->depth];
  VEC_EACH (revision, applied->left_out)
    set_left_out(repair, *revision, false);
  while (repair->payments.count > applied->payments) {
    uint32_t probe = repair->payments.items[--repair->payments.count];
    repair->paid -= repair->level->probes->all.items[probe].price;
    bitset_remove(repair->paid_for, probe);
  }
  repair->ceilings.count = applied->ceilings;
  repair->shape = applied->shape;
  Revision revision = applied->revision;
  repair->count -= revision.kind == ADD_RULE;
  if (revision.kind == ADD_LITERAL)
    put(repair, revision.rule, applied->version.parent);
  if (revision.kind == TIGHTEN) {
    RuleVersion *version = repair->versions[revision.rule];
    version->draft.rule.body[revision.index] = applied->version.draft.rule.body[revision.index];
    repair->callables[revision.rule] = version->callable = applied->version.callable;
  }
}

/* The rule keeps its version, since the moves that are left out of it stay so. */
static void tighten(Repair *repair, AppliedRevision *applied) {
  Revision revision = applied->revision;
  RuleVersion *version = repair->versions[revision.rule];
  Literal *literal = &version->draft.rule.body[revision.index];
  applied->version.draft.rule.body[revision.index] = *literal;
  applied->version.callable = version->callable;
  threshold_set_level(repair->space->database, literal, revision.level);
  repair->callables[revision.rule] = version->callable =
      callable_new(repair->space, &version->draft, &applied->arena);
}

/* With `checks`, returns false and changes nothing if the program is not worth testing. */
static bool change_rule(Repair *repair, AppliedRevision *applied, bool checks) {
  Revision revision = applied->revision;
  RuleVersion *version = &applied->version;
  version->arena = &applied->arena;
  version->moves = NULL;
  version->parent = revision.kind == ADD_LITERAL ? repair->versions[revision.rule] : NULL;
  if (version->parent) {
    const Move *move = &version_moves(repair, version->parent)[revision.index];
    draft_extend(repair->space, &version->parent->draft, move, &version->draft);
    if (checks && draft_unfolds_away(repair->space, &repair->scratch, &version->draft))
      return false;
  } else {
    version->seed = &repair->level->seeds.all.items[revision.index];
    seed_draft(repair->space, version->seed, &version->draft);
  }
  Shape shape;
  if (!checks)
    shape = shape_with(repair, revision.rule, &version->draft.rule);
  else if (!repair_admits(repair, revision.rule, &version->draft.rule, &shape))
    return false;
  version->callable = version->parent ? callable_new(repair->space, &version->draft, version->arena)
                                      : seed_callable(repair, revision.index, version->arena);
  put(repair, revision.rule, version);
  repair->count += !version->parent;
  repair->shape = shape;
  return true;
}

static bool apply(Repair *repair, Revision revision, bool checks) {
  if (repair->depth == repair->applied.count)
    VEC_PUSH(repair->applied, NEW(AppliedRevision, 1));
  AppliedRevision *applied = repair->applied.items[repair->depth];
  applied->revision = revision;
  applied->number = applied->left_out.count = 0;
  applied->shape = repair->shape;
  applied->payments = repair->payments.count;
  applied->ceilings = repair->ceilings.count;
  arena_clear(&applied->arena);
  if (revision.kind == TIGHTEN)
    tighten(repair, applied);
  else if (revision.kind == PAY)
    repair_pay(repair, revision.index);
  else if (revision.kind != START && !change_rule(repair, applied, checks))
    return false;
  repair->depth++;
  return true;
}

static Revision revision_of(const ProgramNode *parent, size_t branch) {
  return parent ? parent->revisions[branch] : (Revision){START};
}

/* Goes to the node's program, with the branches before this one left out. */
static void go_to(Repair *repair, const ProgramNode *node, size_t branch) {
  size_t depth = node ? node->tree.depth : 0;
  AppliedRevision *applied =
      node && depth <= repair->depth ? repair->applied.items[depth - 1] : NULL;
  if (node && !(applied && applied->number == node->number && applied->left_out.count <= branch)) {
    const ProgramNode *parent = depth > 1 ? (const ProgramNode *)node->tree.parent : NULL;
    go_to(repair, parent, node->tree.step.branch);
    apply(repair, revision_of(parent, node->tree.step.branch), false);
    applied = repair->applied.items[depth - 1];
    applied->number = node->number;
    for (size_t i = 0; i < node->paid_count; i++)
      repair_pay(repair, node->paid[i]);
  }
  while (repair->depth > depth)
    undo(repair);
  while (node && applied->left_out.count < branch)
    leave_out(repair, applied, node->revisions[applied->left_out.count]);
}

bool repair_enter(Repair *repair, const ProgramNode *parent, size_t branch) {
  go_to(repair, parent, branch);
  return apply(repair, revision_of(parent, branch), true) &&
         (!parent || repair_affords(repair, repair->shape.least));
}

void repair_name_node(Repair *repair, ProgramNode *node) {
  repair->applied.items[repair->depth - 1]->number = node->number = ++repair->next_number;
}
