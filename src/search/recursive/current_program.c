/* Applying and undoing revisions. The program is always that of a path from the root. */
#include "eval/threshold.h"
#include "search/recursive/revision.h"

/* A revision in force, with what it takes to undo it. */
typedef struct AppliedRevision {
  Revision revision;
  uint64_t number;    /* of the node that it leads to, or 0 if that has no branches */
  Revisions left_out; /* that node's first revisions */
  ProgramSummary summary;
  size_t payments, ceilings;
  RuleVersion version; /* a new one, or one that the revision adjusts as it was before */
  Arena arena;
} AppliedRevision;

bool advance_call(const Space *space, const Draft *draft, Revision reordering, Rule *ordered) {
  Literal call = draft->rule.body[reordering.index], *to = ordered->body;
  VarSet safe = rule_inputs(space, ordered), passed = 0;
  for (; reordering.kind == BEFORE_CALLS && !literal_is_call(space->database, to); to++)
    safe |= literal_vars(to);
  Literal *from = to;
  for (; !literal_equal(from, &call); from++)
    passed |= literal_vars(from);
  if (!(literal_vars(&call) & passed & ~safe & ~rule_head_vars(ordered)) ||
      !literal_ready(space, ordered, &call, safe) ||
      (reordering.kind == BEFORE_CALLS && to == ordered->body))
    return false;
  memmove(to + 1, to, (size_t)(from - to) * sizeof call);
  *to = call;
  return true;
}

static Callable *callable_new(const Space *space, const Draft *draft, Arena *arena) {
  Callable *callable = arena_allocate(arena, 1, sizeof *callable);
  *callable = (Callable){draft->rule, rule_has_call(space->database, &draft->rule), NULL, arena};
  space_order(space, &callable->rule);
  return callable;
}

static Callable *version_callable(const Space *space, const RuleVersion *version, Arena *arena) {
  Callable *callable = callable_new(space, &version->draft, arena);
  if (version->reordering.kind != START)
    advance_call(space, &version->draft, version->reordering, &callable->rule);
  return callable;
}

static void put(Reviser *reviser, size_t place, RuleVersion *version) {
  reviser->versions[place] = version;
  reviser->callables[place] = version->callable;
  reviser->rules[place] = &version->draft.rule;
}

/* A kept rule has no moves. */
static void keep_rule(Reviser *reviser, const Draft *draft) {
  Arena *arena = &reviser->lasting;
  RuleVersion version = {*draft, callable_new(reviser->space, draft, arena), .arena = arena,
                         .moves = arena_allocate(arena, 1, sizeof(Move))};
  put(reviser, reviser->count++, arena_copy(arena, &version, 1, sizeof version));
}

static size_t compiled_count(const Reviser *reviser) {
  return MIN(reviser->level->minimal_rules.all.count, (size_t)reviser->run->tuning.compiled_rules);
}

void reviser_init(Reviser *reviser, const Level *level, const TestOrder *order, size_t thread) {
  const GoalSet *goals = level->goals;
  const Space *space = level->programs.space;
  *reviser = (Reviser){level,
                       space,
                       space->task->run,
                       order,
                       .next_number = (uint64_t)thread << 48,
                       .paid = goals->conceded_price,
                       .left_out = bitset_new(level->minimal_rules.all.count),
                       .paid_for =
                           duplicate(goals->conceded, bitset_words(goals->all.count), sizeof(Word)),
                       .tabling = tabling_new(space->database)};
  reviser->kind_verdicts = NEW(uint8_t, level->minimal_rules.kinds);
  reviser->minimal_callables = NEW(Callable *, compiled_count(reviser));
  for (size_t i = 0; level->kept && i < level->kept->count; i++)
    keep_rule(reviser, &level->kept->items[i]);
  reviser->summary = summary_of(&level->programs, reviser->rules, reviser->count);
}

void reviser_free(Reviser *reviser) {
  VEC_EACH (applied, reviser->applied) {
    arena_free(&(*applied)->arena);
    VEC_FREE((*applied)->left_out);
    free(*applied);
  }
  VEC_FREE(reviser->applied);
  tabling_free(&reviser->tabling);
  space_scratch_free(&reviser->scratch);
  free(reviser->left_out);
  free(reviser->paid_for);
  free(reviser->minimal_callables);
  free(reviser->kind_verdicts);
  VEC_FREE(reviser->payments);
  VEC_FREE(reviser->ceilings);
  VEC_FREE(reviser->revisions);
  VEC_FREE(reviser->moves);
  VEC_FREE(reviser->spare_moves);
  VEC_FREE(reviser->verdicts);
  for (size_t i = 0; i < MOST_WITNESSES; i++)
    VEC_FREE(reviser->traces[i]);
  arena_free(&reviser->lasting);
  arena_free(&reviser->passing);
}

bool reviser_affords(Reviser *reviser, unsigned size) {
  const Level *level = reviser->level;
  if (size > level->most_size ||
      reviser->paid + level->cost->literal * size >= reviser->turn->bound)
    return false;
  reviser->turn->tally.cut |= size > level->size;
  return size <= level->size;
}

/* PRUNE_LABELS. A wanted program that cannot afford to prove a negative has none in the proof of a
 * positive either. Without them the tables stay small, and any that turns up refutes the program.
 * A negated call would take the missing answers for false. */
void reviser_restart(Reviser *reviser) {
  Tabling *tabling = &reviser->tabling;
  const Level *level = reviser->level;
  tabling_start(tabling, reviser->callables, reviser->count, false);
  bool consistent = !level->allows_errors ||
                    level->goals->conceded_price + level->cost->fp >= reviser->turn->bound;
  if (!consistent || reviser->summary.negates || !pruning_on(reviser->run, PRUNE_LABELS))
    return;
  tabling->labels = level->goals->labels;
  tabling->trusts_positives = !level->allows_errors;
  tabling->stops_when_refuted = false;
}

static ProgramSummary summary_with(Reviser *reviser, size_t place, const Rule *rule) {
  const Rule *before = reviser->rules[place];
  reviser->rules[place] = rule;
  ProgramSummary summary =
      summary_of(&reviser->level->programs, reviser->rules, MAX(reviser->count, place + 1));
  reviser->rules[place] = before;
  return summary;
}

bool reviser_admits(Reviser *reviser, size_t place, const Rule *rule, ProgramSummary *summary) {
  *summary = summary_with(reviser, place, rule);
  return !pruned_if(
             reviser->run, PRUNE_RENAMING,
             !summary_is_canonical(&reviser->level->programs, reviser->summary, *summary, rule)) &&
         reviser_affords(reviser, summary->least);
}

Callable *minimal_callable(Reviser *reviser, size_t index, Arena *arena) {
  bool kept = index < compiled_count(reviser);
  if (kept && reviser->minimal_callables[index])
    return reviser->minimal_callables[index];
  Callable *callable = arena_allocate(kept ? &reviser->lasting : arena, 1, sizeof *callable);
  minimal_ordered(&reviser->level->minimal_rules.all.items[index], &callable->rule);
  callable->calls = rule_has_call(reviser->space->database, &callable->rule);
  callable->procedures = NULL;
  callable->arena = kept ? &reviser->lasting : arena;
  if (kept)
    reviser->minimal_callables[index] = callable;
  return callable;
}

/* A rule without calls never gains one: it would then contain a minimal rule that has. */
const Move *version_moves(Reviser *reviser, RuleVersion *version) {
  if (version->moves)
    return version->moves;
  const Space *space = reviser->space;
  const RuleVersion *parent = version->parent;
  Moves *moves = &reviser->moves;
  moves->count = 0;
  if (!parent)
    minimal_moves(space, &reviser->scratch, version->minimal, moves, &reviser->spare_moves);
  for (size_t i = 0; parent && i < parent->move_count; i++)
    if (parent->moves[i].cover)
      space_follow(space, &reviser->scratch, &parent->draft, &version->draft, &parent->moves[i], 1,
                   moves);
  version->moves = arena_allocate(version->arena, moves->count + 1, sizeof(Move));
  version->move_count = 0;
  VEC_EACH (move, *moves)
    if (version->callable->calls || !literal_is_call(space->database, &move->literal))
      version->moves[version->move_count++] = *move;
  return version->moves;
}

void reviser_pay(Reviser *reviser, uint32_t goal) {
  assert(!bitset_has(reviser->paid_for, goal));
  reviser->paid += reviser->level->goals->all.items[goal].price;
  bitset_add(reviser->paid_for, goal);
  VEC_PUSH(reviser->payments, goal);
}

static void set_left_out(Reviser *reviser, Revision revision, bool left_out) {
  if (revision.kind == ADD_RULE)
    (left_out ? bitset_add : bitset_remove)(reviser->left_out, revision.index);
  else if (revision.kind == ADD_LITERAL) {
    RuleVersion *version = reviser->versions[revision.rule];
    version_moves(reviser, version);
    version->moves[revision.index].cover = left_out ? 0 : ~(Word)0;
  }
}

/* The earlier branch's subtree holds every wanted program that has its revision. */
static void leave_out(Reviser *reviser, AppliedRevision *applied, Revision revision) {
  if (revision.kind == TIGHTEN)
    VEC_PUSH(reviser->ceilings, revision);
  else if (pruning_on(reviser->run, PRUNE_SIBLINGS))
    set_left_out(reviser, revision, true);
  VEC_PUSH(applied->left_out, revision);
}

static bool adjusts_rule(Revision revision) {
  return revision.kind == TIGHTEN || revision.kind == BEFORE_CALLS || revision.kind == BEFORE_ALL;
}

static void undo(Reviser *reviser) {
  AppliedRevision *applied = reviser->applied.items[--reviser->depth];
  VEC_EACH (revision, applied->left_out)
    set_left_out(reviser, *revision, false);
  while (reviser->payments.count > applied->payments) {
    uint32_t goal = reviser->payments.items[--reviser->payments.count];
    reviser->paid -= reviser->level->goals->all.items[goal].price;
    bitset_remove(reviser->paid_for, goal);
  }
  reviser->ceilings.count = applied->ceilings;
  reviser->summary = applied->summary;
  Revision revision = applied->revision;
  reviser->count -= revision.kind == ADD_RULE;
  if (revision.kind == ADD_LITERAL)
    put(reviser, revision.rule, applied->version.parent);
  if (adjusts_rule(revision)) {
    RuleVersion *version = reviser->versions[revision.rule];
    version->draft = applied->version.draft;
    version->reordering = applied->version.reordering;
    reviser->callables[revision.rule] = version->callable = applied->version.callable;
  }
}

/* The rule keeps its version, since the moves that are left out of it stay so. */
static void adjust_rule(Reviser *reviser, AppliedRevision *applied) {
  Revision revision = applied->revision;
  RuleVersion *version = reviser->versions[revision.rule];
  applied->version = *version;
  if (revision.kind == TIGHTEN)
    threshold_set_level(reviser->space->database, &version->draft.rule.body[revision.index],
                        revision.level);
  else
    version->reordering = revision;
  reviser->callables[revision.rule] = version->callable =
      version_callable(reviser->space, version, &applied->arena);
}

/* With `checks`, returns false and changes nothing if the program is not worth testing. */
static bool change_rule(Reviser *reviser, AppliedRevision *applied, bool checks) {
  Revision revision = applied->revision;
  RuleVersion *version = &applied->version;
  version->arena = &applied->arena;
  version->moves = NULL;
  version->parent = revision.kind == ADD_LITERAL ? reviser->versions[revision.rule] : NULL;
  version->reordering = version->parent ? version->parent->reordering : (Revision){.kind = START};
  if (version->parent) {
    const Move *move = &version_moves(reviser, version->parent)[revision.index];
    draft_extend(reviser->space, &version->parent->draft, move, &version->draft);
    if (checks && draft_unfolds_away(reviser->space, &reviser->scratch, &version->draft))
      return false;
  } else {
    version->minimal = &reviser->level->minimal_rules.all.items[revision.index];
    minimal_draft(reviser->space, version->minimal, &version->draft);
  }
  ProgramSummary summary;
  if (!checks)
    summary = summary_with(reviser, revision.rule, &version->draft.rule);
  else if (!reviser_admits(reviser, revision.rule, &version->draft.rule, &summary))
    return false;
  version->callable = version->parent ? version_callable(reviser->space, version, version->arena)
                                      : minimal_callable(reviser, revision.index, version->arena);
  put(reviser, revision.rule, version);
  reviser->count += !version->parent;
  reviser->summary = summary;
  return true;
}

static bool apply(Reviser *reviser, Revision revision, bool checks) {
  if (reviser->depth == reviser->applied.count)
    VEC_PUSH(reviser->applied, NEW(AppliedRevision, 1));
  AppliedRevision *applied = reviser->applied.items[reviser->depth];
  applied->revision = revision;
  applied->number = applied->left_out.count = 0;
  applied->summary = reviser->summary;
  applied->payments = reviser->payments.count;
  applied->ceilings = reviser->ceilings.count;
  arena_clear(&applied->arena);
  if (adjusts_rule(revision))
    adjust_rule(reviser, applied);
  else if (revision.kind == PAY)
    reviser_pay(reviser, revision.index);
  else if (revision.kind != START && !change_rule(reviser, applied, checks))
    return false;
  reviser->depth++;
  return true;
}

static Revision revision_of(const ProgramNode *parent, size_t branch) {
  return parent ? parent->revisions[branch] : (Revision){.kind = START};
}

/* Goes to the node's program, with the branches before this one left out. */
static void go_to(Reviser *reviser, const ProgramNode *node, size_t branch) {
  size_t depth = node ? node->tree.depth : 0;
  AppliedRevision *applied =
      node && depth <= reviser->depth ? reviser->applied.items[depth - 1] : NULL;
  if (node && !(applied && applied->number == node->number && applied->left_out.count <= branch)) {
    const ProgramNode *parent = depth > 1 ? (const ProgramNode *)node->tree.parent : NULL;
    go_to(reviser, parent, node->tree.step.branch);
    apply(reviser, revision_of(parent, node->tree.step.branch), false);
    applied = reviser->applied.items[depth - 1];
    applied->number = node->number;
    for (size_t i = 0; i < node->paid_count; i++)
      reviser_pay(reviser, node->paid[i]);
  }
  while (reviser->depth > depth)
    undo(reviser);
  while (node && applied->left_out.count < branch)
    leave_out(reviser, applied, node->revisions[applied->left_out.count]);
}

bool reviser_enter(Reviser *reviser, const ProgramNode *parent, size_t branch) {
  go_to(reviser, parent, branch);
  return apply(reviser, revision_of(parent, branch), true) &&
         (!parent || reviser_affords(reviser, reviser->summary.least));
}

void reviser_name_node(Reviser *reviser, ProgramNode *node) {
  reviser->applied.items[reviser->depth - 1]->number = node->number = ++reviser->next_number;
}
