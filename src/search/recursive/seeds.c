#include "search/recursive/seeds.h"

typedef struct {
  const Shaping *shaping;
  const Space *space;
  SpaceScratch scratch;
  unsigned size, widest;
  Move path[MAX_BODY];
  Moves levels[MAX_BODY + 1];
  Seeds seeds;
} Sowing;

static bool can_be_ordered(const Space *space, const Rule *rule, VarSet safe) {
  Word left = low_bits(rule->length);
  for (Word before = 0; left != before;) {
    before = left;
    EACH_BIT (i, left)
      if (literal_ready(space, &rule->body[i], safe)) {
        safe |= literal_vars(&rule->body[i]);
        left &= ~BIT(i);
      }
  }
  return !left;
}

/* Whether the draft would be no further from a rule without this literal. */
static bool is_spare(const Space *space, const Draft *draft, VarSet given, size_t index) {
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
  return !(used & draft->attached & ~attached) && can_be_ordered(space, &rest, given);
}

typedef struct {
  unsigned count;
  VarSet vars[MAX_BODY];
} Spares;

static Spares find_spares(const Space *space, const Draft *draft) {
  Draft empty;
  draft_start(space, rule_start(&draft->rule), &empty);
  Spares spares;
  spares.count = 0;
  for (size_t i = 0; i < draft->rule.length; i++)
    if (is_spare(space, draft, empty.safe, i))
      spares.vars[spares.count++] = literal_vars(&draft->rule.body[i]);
  return spares;
}

/* A literal that binds nothing, mentions no missing variable, joins nothing up and is not the first
 * call stays spare whatever follows. */
static bool may_be_needed(const Space *space, const Draft *draft, bool calls, const Move *move) {
  return move_opens(draft, move) || (move->uses & draft_missing(space, draft)) ||
         !draft->rule.length || (draft->used & ~draft->attached) ||
         (!calls && literal_is_call(space->database, &move->literal));
}

/* A spare literal is needed only once a later one shares a variable with it. */
static bool may_finish(const Space *space, const Draft *draft, const Spares *spares,
                       const Move *move) {
  for (size_t i = 0; i < spares->count; i++)
    if (!(spares->vars[i] & move->uses))
      return false;
  return !(draft_missing(space, draft) & ~move->uses);
}

static void keep_seed(Sowing *sowing, const Rule *rule) {
  VEC_PUSH(sowing->seeds.all,
           (Seed){rule->head.predicate, rule_start(rule), rule->length,
                  arena_copy(&sowing->seeds.arena, sowing->path, rule->length, sizeof(Move))});
}

static void grow(Sowing *sowing, const Draft *draft, const Spares *spares, unsigned room);

/* Later branches leave out the literals of earlier ones. */
static void try_move(Sowing *sowing, const Draft *draft, size_t index) {
  const Space *space = sowing->space;
  size_t length = draft->rule.length;
  Moves *moves = &sowing->levels[length], *next = moves + 1;
  Draft child;
  sowing->path[length] = moves->items[index];
  draft_extend(space, draft, &moves->items[index], &child);
  sowing->seeds.nodes++;
  Shape shape = shape_of(sowing->shaping, (const Rule *[]){&child.rule}, 1);
  if (shape.least > sowing->size) {
    sowing->seeds.cut |= shape.least < NOT_ALLOWED;
    return;
  }
  Spares spares = find_spares(space, &child);
  if (!spares.count && draft_complete(space, &child))
    keep_seed(sowing, &child.rule);
  unsigned allowed = space_opening(space, draft)->max_body - child.rule.length;
  unsigned room = MIN(allowed, sowing->size - shape.least + shape.owes_a_call);
  sowing->seeds.cut |= room < allowed;
  if (!room || spares.count > room * sowing->widest)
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
  const Opening *opening = space_opening(sowing->space, &empty);
  sowing->levels->count = 0;
  VEC_APPEND(*sowing->levels, opening->moves.items, opening->moves.count);
  grow(sowing, &empty, &(Spares){0}, opening->max_body);
}

Seeds seeds_new(const Shaping *shaping, unsigned size) {
  const Space *space = shaping->space;
  Sowing sowing = {shaping, space, .size = size};
  for (size_t id = 0; id < space->roles.count; id++)
    sowing.widest = MAX(sowing.widest, space->database->predicates.items[id]->signature.arity);
  VEC_EACH (opening, space->openings)
    VEC_EACH (start, opening->starts)
      sow(&sowing, *start);
  Seeds seeds = sowing.seeds;
  memset(&seeds.all, 0, sizeof seeds.all);
  for (size_t length = 1; seeds.all.count < sowing.seeds.all.count; length++)
    VEC_EACH (seed, sowing.seeds.all)
      if (seed->length == length)
        VEC_PUSH(seeds.all, *seed);
  VEC_FREE(sowing.seeds.all);
  for (size_t i = 0; i < COUNT_OF(sowing.levels); i++)
    VEC_FREE(sowing.levels[i]);
  space_scratch_free(&sowing.scratch);
  return seeds;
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
