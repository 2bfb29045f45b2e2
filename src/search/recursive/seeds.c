#include "search/recursive/seeds.h"

#include "eval/solve.h"

typedef struct {
  const Shaping *shaping;
  const Space *space;
  SpaceScratch scratch;
  Solver solver;
  unsigned size, longest, least_beside_caller;
  unsigned most_inputs; /* that one literal needs from others */
  Move path[MAX_BODY];
  Moves levels[MAX_BODY + 1];
  Seeds seeds;
} Sowing;

/* Whether the draft would be no further from a rule without this literal. */
static bool is_spare(const Space *space, const Draft *draft, size_t index) {
  Rule rest;
  const Rule *rule = &draft->rule;
  memcpy(&rest, rule, offsetof(Rule, body) + rule->length * sizeof(Literal));
  rest.body[index] = rest.body[--rest.length];
  VarSet used = 0, attached = rule_head_vars(rule);
  for (size_t i = 0; i < rest.length; i++)
    used |= literal_vars(&rest.body[i]);
  if (!rest.length || (space_opening(space, draft)->required & draft->used & ~used) ||
      (literal_is_call(space->database, &rule->body[index]) &&
       !rule_has_call(space->database, &rest)))
    return false;
  EACH_BIT (i, rule_component(&rest, attached, 0))
    attached |= literal_vars(&rest.body[i]);
  return !(used & draft->attached & ~attached) &&
         body_can_be_ordered(space, &rest, low_bits(rest.length), 0);
}

typedef struct {
  unsigned count;
  VarSet vars[MAX_BODY];
} Spares;

static Spares find_spares(const Space *space, const Draft *draft) {
  Spares spares;
  spares.count = 0;
  for (size_t i = 0; i < draft->rule.length; i++)
    if (is_spare(space, draft, i))
      spares.vars[spares.count++] = literal_vars(&draft->rule.body[i]);
  return spares;
}

/* A literal that binds nothing, mentions no missing variable, joins nothing up and is not the first
 * call stays spare whatever follows. */
static bool may_be_needed(const Space *space, const Draft *draft, bool calls, const Move *move) {
  return move_opens(draft, move) || (move->uses & draft_missing_head(space, draft)) ||
         !draft->rule.length || ((move->uses & ~draft->attached) && count_bits(move->uses) > 1) ||
         (!calls && literal_is_call(space->database, &move->literal));
}

/* A spare literal is needed only once a later one shares a variable with it. */
static bool may_finish(const Space *space, const Draft *draft, const Spares *spares,
                       const Move *move) {
  for (size_t i = 0; i < spares->count; i++)
    if (!(spares->vars[i] & move->uses))
      return false;
  return !(draft_missing_head(space, draft) & ~move->uses);
}

/* Of two programs of one size, the better to print needs no table, and reads from left to right. */
static void keep_seed(Sowing *sowing, const Rule *rule) {
  Rule ordered = *rule;
  space_order(sowing->space, &ordered);
  unsigned awkward =
      literal_is_call(sowing->space->database, ordered.body) ? 2 : ordered.body->args[0] > 0;
  VEC_PUSH(sowing->seeds.all,
           (Seed){rule->head.predicate, rule_start(rule), rule->length, 3 * rule->length + awkward,
                  arena_copy(&sowing->seeds.arena, sowing->path, rule->length, sizeof(Move))});
}

static void grow(Sowing *sowing, const Draft *draft, const Spares *spares, unsigned room);

/* What a further literal can be needed for, other than to serve a later one. */
static unsigned count_purposes(const Space *space, const Draft *draft) {
  return count_bits(draft_missing_head(space, draft) | (draft->used & ~draft->attached)) +
         !rule_has_call(space->database, &draft->rule);
}

/* How many more literals a seed that contains the draft may have. */
static unsigned room_after(Sowing *sowing, const Draft *draft, bool *fits) {
  const Shaping *shaping = sowing->shaping;
  const Rule *rule = &draft->rule;
  Shape shape = shape_of(shaping, &rule, 1);
  *fits = shape.least <= sowing->size;
  if (shape.least >= NOT_ALLOWED)
    return 0;
  /* Once it gains a call, a program needs another rule to end on, or else has facts. */
  unsigned least = shape.least - shape.owes_a_call;
  if (!rule_has_call(sowing->space->database, rule))
    least = MIN(least, shape.size + sowing->least_beside_caller);
  unsigned allowed =
      MIN(sowing->longest, space_opening(sowing->space, draft)->max_body) - rule->length;
  unsigned room = MIN(allowed, sowing->size - MIN(least, sowing->size));
  sowing->seeds.cut |= !*fits || room < allowed;
  return room;
}

/* Whether the literals over small tables that join the last one have no solution at all. */
static bool facts_rule_out(Sowing *sowing, const Rule *rule) {
  enum { SMALL_TABLE = 64 };
  Database *database = sowing->space->database;
  Rule part;
  part.head = rule->head;
  part.guard = part.length = 0;
  for (size_t i = rule->length; i--;) {
    const Signature *signature = &database_predicate(database, &rule->body[i])->signature;
    if (!signature->in_head && signature->facts && signature->facts->count <= SMALL_TABLE)
      part.body[part.length++] = rule->body[i];
    else if (!part.length)
      return false;
  }
  uint32_t joined = rule_component(&part, literal_vars(part.body), 0);
  if (count_bits(joined) < 2 || !pruning_on(database->task->run, PRUNE_UNFOLDING))
    return false;
  Plan plan;
  Term values[MAX_VARS];
  return plan_fastest(database, &part, joined, 0, &plan) &&
         solve(&sowing->solver, &plan, values) == NO;
}

/* Later branches leave out the literals of earlier ones. */
static void try_move(Sowing *sowing, const Draft *draft, size_t index) {
  const Space *space = sowing->space;
  size_t length = draft->rule.length;
  Moves *moves = &sowing->levels[length], *next = moves + 1;
  Draft child;
  sowing->path[length] = moves->items[index];
  draft_extend(space, draft, &moves->items[index], &child);
  sowing->seeds.nodes++;
  if (draft_unfolds_away(space, &sowing->scratch, &child) || facts_rule_out(sowing, &child.rule))
    return;
  bool fits;
  Spares spares = find_spares(space, &child);
  unsigned purposes = count_purposes(space, &child);
  if (spares.count && !purposes)
    return;
  unsigned room = room_after(sowing, &child, &fits);
  if (fits && !spares.count && draft_well_formed(space, &child))
    keep_seed(sowing, &child.rule);
  room = MIN(room, child.max_vars - child.rule.variables + purposes +
                       count_bits(rule_head_vars(&child.rule) & ~child.safe &
                                  ~draft_missing_head(space, &child)));
  /* Each literal makes a few others needed, and is spare itself unless it has a purpose. */
  if (!room || !purposes || spares.count > room * (sowing->most_inputs - 1) + MIN(room, purposes))
    return;
  next->count = 0;
  for (size_t i = 0; i < moves->count; i++)
    if (moves->items[i].cover)
      space_follow(space, &sowing->scratch, draft, &child, &moves->items[i], 1, next);
  grow(sowing, &child, &spares, room);
}

static void grow(Sowing *sowing, const Draft *draft, const Spares *spares, unsigned room) {
  const Space *space = sowing->space;
  Moves *moves = &sowing->levels[draft->rule.length];
  bool calls = rule_has_call(space->database, &draft->rule);
  for (size_t i = 0; i < moves->count && !run_stopped(space->task->run); i++) {
    Move *move = &moves->items[i];
    if (!move_available(space, draft, move) || !may_be_needed(space, draft, calls, move))
      continue;
    if (room > 1 || may_finish(space, draft, spares, move))
      try_move(sowing, draft, i);
    move->cover = 0;
  }
}

static void sow(Sowing *sowing, size_t start) {
  Draft empty;
  draft_start(sowing->space, start, &empty);
  if (sowing->shaping->idle >> head_number(sowing->shaping, empty.rule.head.predicate) & 1)
    return;
  const Opening *opening = space_opening(sowing->space, &empty);
  sowing->levels->count = 0;
  VEC_APPEND(*sowing->levels, opening->moves.items, opening->moves.count);
  grow(sowing, &empty, &(Spares){0}, MIN(opening->max_body, sowing->longest));
}

static unsigned most_inputs(const Space *space) {
  unsigned most = 1;
  for (size_t id = 0; id < space->roles.count; id++) {
    const Signature *signature = &space->database->predicates.items[id]->signature;
    const Role *role = &space->roles.items[id];
    if (role->in_body && !role->always_ready)
      most = MAX(most, signature->directed ? count_bits(signature->inputs) : signature->arity);
  }
  return most;
}

static Seeds find_seeds(const Shaping *shaping, unsigned size, unsigned longest) {
  const Space *space = shaping->space;
  Sowing sowing = {shaping,
                   space,
                   .solver = solver_new(space->database),
                   size,
                   longest,
                   shape_of(shaping, NULL, 0).least - shaping->smallest_caller,
                   most_inputs(space)};
  VEC_EACH (opening, space->openings)
    VEC_EACH (start, opening->starts)
      sow(&sowing, *start);
  Seeds seeds = sowing.seeds;
  memset(&seeds.all, 0, sizeof seeds.all);
  for (size_t rank = 0; seeds.all.count < sowing.seeds.all.count; rank++)
    VEC_EACH (seed, sowing.seeds.all)
      if (seed->rank == rank)
        VEC_PUSH(seeds.all, *seed);
  VEC_FREE(sowing.seeds.all);
  for (size_t i = 0; i < COUNT_OF(sowing.levels); i++)
    VEC_FREE(sowing.levels[i]);
  space_scratch_free(&sowing.scratch);
  solver_free(&sowing.solver);
  return seeds;
}

Seeds seeds_new(const Shaping *shaping, unsigned size) {
  return find_seeds(shaping, size, MAX_BODY);
}

void seeds_measure(Shaping *shaping) {
  enum { LONGEST = 2 };
  const Space *space = shaping->space;
  shaping->smallest_exit = shaping->smallest_caller = SMALLEST_RULE;
  Seeds seeds = find_seeds(shaping, NOT_ALLOWED - 1, shaping->must_invent ? 1 : LONGEST);
  shaping->smallest_exit = shaping->smallest_caller = (shaping->must_invent ? 1 : LONGEST) + 2;
  VEC_EACH (seed, seeds.all) {
    Draft draft;
    seed_draft(space, seed, &draft);
    if (!rule_has_call(space->database, &draft.rule))
      shaping->smallest_exit = MIN(shaping->smallest_exit, rule_size(&draft.rule));
    else if (seed->head < space->task->targets.count)
      shaping->smallest_caller = MIN(shaping->smallest_caller, rule_size(&draft.rule));
  }
  seeds_free(&seeds);
}

void seeds_free(Seeds *seeds) {
  VEC_FREE(seeds->all);
  arena_free(&seeds->arena);
}

void seed_draft(const Space *space, const Seed *seed, Draft *draft) {
  draft_start(space, seed->start, draft);
  for (size_t i = 0; i < seed->length; i++) {
    Draft parent = *draft;
    draft_extend(space, &parent, &seed->moves[i], draft);
  }
}

void seed_moves(const Space *space, SpaceScratch *scratch, const Seed *seed, Moves *moves,
                Moves *spare) {
  Draft draft;
  draft_start(space, seed->start, &draft);
  const Moves *inherited = &space_opening(space, &draft)->moves;
  for (size_t i = 0; i < seed->length; i++) {
    Moves *followers = (seed->length - i) % 2 ? moves : spare;
    Draft parent = draft;
    draft_extend(space, &parent, &seed->moves[i], &draft);
    followers->count = 0;
    space_follow(space, scratch, &parent, &draft, inherited->items, inherited->count, followers);
    inherited = followers;
  }
}
