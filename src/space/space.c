/* Building the space: each predicate's role, and each head's first moves. */
#include "space/space.h"

/* Past this, one node of the search would take megabytes. */
enum { MOST_MOVES = 200000 };

static bool is_head(const Space *space, const Predicate *predicate) {
  return predicate->signature.in_head || predicate->id >= space->task->signatures.count;
}

static bool belongs_in_bodies(const Space *space, const Predicate *predicate, bool calls_heads) {
  const Signature *signature = &predicate->signature;
  if (is_head(space, predicate))
    return calls_heads && (signature->in_body || space->task->limits.recursion);
  return !signature->facts || signature->facts->count;
}

static Mode needed_positions(const Predicate *predicate) {
  if (predicate->signature.directed)
    return predicate->signature.inputs;
  return predicate->restricted ? (Mode)low_bits(predicate->signature.arity) : 0;
}

/* Take a rule of the space and a part of its body. If no further literal is both callable and
 * attached to the part, then the literal that attaches the rest has another argument that must be
 * bound first, by a literal that starts out unattached. Only such suppliers need to float. */
static bool may_float(const Space *space, const Signature *supplier) {
  VEC_EACH (consumer, space->database->predicates) {
    const Signature *signature = &(*consumer)->signature;
    if (signature->arity < 2 || !space->roles.items[(*consumer)->id].in_body)
      continue;
    EACH_BIT (needed, needed_positions(*consumer))
      for (size_t i = 0; i < supplier->arity; i++)
        if (types_agree(signature->types[needed], supplier->types[i]))
          return true;
  }
  return false;
}

static void assign_roles(Space *space, bool calls_heads) {
  bool typed = false, untyped = false;
  VEC_EACH (each, space->database->predicates) {
    const Predicate *predicate = *each;
    Role role = {.in_body = belongs_in_bodies(space, predicate, calls_heads),
                 .always_ready = !needed_positions(predicate)};
    VEC_PUSH(space->roles, role);
    VEC_PUSH(space->openings, (Opening){0});
    space->any_restricted |= role.in_body && !role.always_ready;
    for (size_t i = 0; i < predicate->signature.arity; i++)
      *(predicate->signature.types[i] == ANY_TYPE ? &untyped : &typed) = true;
  }
  space->partly_typed = typed && untyped;
  for (size_t id = 0; id < space->task->signatures.count; id++)
    space_choose_pruning(space, id);
  for (size_t id = 0; space->any_restricted && id < space->roles.count; id++)
    space->roles.items[id].may_float =
        may_float(space, &space->database->predicates.items[id]->signature);
}

typedef struct {
  Space *space;
  SpaceScratch scratch;
  Draft empty;
  Moves *moves;
} Enumeration;

static bool position_accepts(const Enumeration *enumeration, const Move *move, size_t position) {
  const Space *space = enumeration->space;
  const Literal *literal = &move->literal;
  const Term *types = database_predicate(space->database, literal)->signature.types;
  size_t arg = literal->args[position];
  Mode unequal = space->roles.items[literal->predicate].pruning.unequal[position];
  for (size_t i = 0; i < position; i++)
    if (literal->args[i] == arg && ((unequal >> i & 1) || !types_agree(types[i], types[position])))
      return false;
  return arg >= FRESH || types_agree(enumeration->empty.types[arg], types[position]);
}

static void enumerate_patterns(Enumeration *enumeration, Move move, size_t position) {
  const Space *space = enumeration->space;
  const Draft *empty = &enumeration->empty;
  if (enumeration->moves->count > MOST_MOVES ||
      empty->rule.variables + move.fresh > space->task->limits.max_vars)
    return;
  if (position == move.literal.arity) {
    move.uses = literal_vars(&move.literal);
    if (move_fits(space, empty, &move) && !move_redundant_alone(space, empty, &move) &&
        !move_banned_alone(space, &enumeration->scratch, empty, &move))
      VEC_PUSH(*enumeration->moves, move);
    return;
  }
  EACH_BIT (arg, rule_head_vars(&empty->rule) | low_bits(move.fresh + 1U) << FRESH) {
    Move next = move;
    next.literal.args[position] = (uint8_t)arg;
    next.fresh += arg == FRESH + (size_t)move.fresh;
    if (position_accepts(enumeration, &next, position))
      enumerate_patterns(enumeration, next, position + 1);
  }
}

static bool open_head(Space *space, size_t head) {
  const Task *task = space->task;
  Opening *opening = &space->openings.items[head];
  Enumeration enumeration = {.space = space, .moves = &opening->moves};
  draft_start(space, head, &enumeration.empty);
  opening->required = task->limits.non_datalog ? 0 : rule_head_vars(&enumeration.empty.rule);
  opening->max_body = task->limits.max_body;
  space_bound_opening(space, &enumeration.scratch, &enumeration.empty);
  VEC_EACH (predicate, space->database->predicates) {
    Move move = {.literal = {.predicate = (*predicate)->id, .arity = (*predicate)->signature.arity},
                 .cover = ~(Word)0};
    if (space->roles.items[(*predicate)->id].in_body && !run_stopped(task->run))
      enumerate_patterns(&enumeration, move, 0);
  }
  space_scratch_free(&enumeration.scratch);
  if (opening->moves.count > MOST_MOVES)
    return run_fail(task->run, LAKATOS_BAD_INPUT,
                    "the bias allows more than %d kinds of literal; give types, or lower max_vars",
                    MOST_MOVES);
  return !run_stopped(task->run);
}

Space *space_new(Database *database, bool calls_heads) {
  Space *space = NEW(Space, 1);
  *space = (Space){database->task, database, properties_discover(database),
                   .clauses = calls_heads ? NUMBERED_CLAUSES : 1};
  assign_roles(space, calls_heads);
  VEC_EACH (predicate, database->predicates)
    if (is_head(space, *predicate) && !open_head(space, (*predicate)->id)) {
      space_free(space);
      return NULL;
    }
  return space;
}

void space_free(Space *space) {
  if (!space)
    return;
  VEC_EACH (opening, space->openings) {
    VEC_FREE(opening->moves);
    VEC_FREE(opening->caps);
  }
  VEC_FREE(space->openings);
  VEC_FREE(space->roles);
  properties_free(space->discovered, space->task->signatures.count);
  free(space);
}
