/* Building the space: how each predicate takes part, and the moves of each empty body. */
#include "space/space.h"

#include "eval/passing.h"
#include "eval/threshold.h"
#include "space/literals/vocabulary.h"

/* Past this, one node of the search would take megabytes. */
enum { MOST_MOVES = 200000 };

static bool is_head(const Space *space, const Predicate *predicate) {
  return !is_derived(predicate) && !predicate->passing &&
         (predicate->signature.in_head || predicate->id >= space->task->signatures.count);
}

/* Of these heads, all but the targets are invented as arguments. */
static bool has_arguments(const Space *space, Word heads) {
  const Task *task = space->task;
  size_t targets = task->targets.count;
  Word beyond = low_bits(targets + task->limits.max_invented) &
                ~low_bits(targets + space->narrowing.arguments);
  return space->narrowing.passes_invented ? !(heads & beyond) : !(heads >> targets);
}

static bool has_other_constants(const Space *space, const Predicate *predicate) {
  Terms *terms = space->task->terms;
  EACH_BIT (i, predicate->fixed & ~predicate->base->signature.must_be_constant) {
    Term constant = predicate->constants[i];
    if (constant != terms->nil && constant != term_integer(terms, 0) &&
        constant != term_integer(terms, 1))
      return true;
  }
  return false;
}

static bool is_higher_order(const Predicate *predicate) {
  return passing_of(predicate) ? !is_target_caller(predicate->called)
                               : predicate->base->signature.declared_as != NO_TERM;
}

static bool passes_target(const Space *space, const Predicate *predicate) {
  return passing_of(predicate) && is_higher_order(predicate) &&
         called_heads(predicate) & low_bits(space->task->targets.count);
}

static bool is_left_out(const Space *space, const Predicate *predicate) {
  const Narrowing *narrowing = &space->narrowing;
  if ((is_negated(predicate) && !narrowing->negation) ||
      (narrowing->plain_constants && !is_guard(predicate) &&
       has_other_constants(space, predicate->called)) ||
      (predicate->base->signature.is_closure && narrowing->no_closures) ||
      (narrowing->first_order && is_higher_order(predicate)) ||
      (narrowing->no_recursion && passes_target(space, predicate)) ||
      (!predicate->signature.in_head && !is_guard(predicate) &&
       ((predicate->base->is_wide && narrowing->wide == WIDE_NEVER) ||
        (predicate->base->is_slow && narrowing->without_slow))))
    return true;
  if (!passing_of(predicate) && target_caller(space->task, &predicate->base->signature))
    return true; /* a call stands for it */
  if (narrowing->sole_callee ? is_invention(space->task, predicate) || passing_of(predicate)
                             : predicate->called->on_request)
    return predicate->called->id != narrowing->sole_callee;
  if (passing_of(predicate) || predicate->called->is_argument)
    return space->clauses == 1 || !has_arguments(space, called_heads(predicate)) ||
           (is_negated(predicate) && !passing_of(predicate) && !narrowing->invented);
  const Signature *signature = &predicate->called->signature;
  return is_invention(space->task, predicate) &&
         (predicate->head_number >= space->task->targets.count + narrowing->invented ||
          signature->arity > narrowing->invented_arity ||
          (narrowing->only_tests && signature->directed &&
           signature->inputs != low_bits(signature->arity)));
}

/* Only enable_pi lets other rules call an argument by name, and never one of Hopper's. */
static bool only_calls_itself(const Space *space, const Predicate *predicate) {
  return predicate->is_argument &&
         (!space->narrowing.invented || is_reserved(space->task, predicate->head_number));
}

static bool belongs_in_bodies(const Space *space, const Predicate *predicate, bool calls_heads) {
  const Signature *signature = &predicate->signature;
  if (only_calls_itself(space, predicate))
    return is_reserved(space->task, predicate->head_number) ? space->task->limits.argument_recursion
                                                            : space_has_recursion(space);
  if (is_derived(predicate) || predicate->passing)
    return signature->in_body && (calls_heads || !signature->in_head);
  if (is_head(space, predicate) && space->narrowing.sole_callee)
    return predicate->on_request;
  if (is_head(space, predicate))
    return calls_heads && (signature->in_body || space_has_recursion(space));
  if (signature->numerical || signature->must_be_constant)
    return false;
  return !signature->facts || signature->facts->count;
}

static void assign_roles(Space *space, bool calls_heads) {
  bool typed = false, untyped = false;
  VEC_EACH (each, space->database->predicates) {
    const Predicate *predicate = *each;
    VEC_PUSH(space->roots, (RefinementRoot){0});
    if (is_left_out(space, predicate)) {
      VEC_PUSH(space->roles, (Role){.root = predicate->id});
      continue;
    }
    Role role = {.in_body = belongs_in_bodies(space, predicate, calls_heads),
                 .own_rules_only = only_calls_itself(space, predicate),
                 .always_ready = !needed_positions(space, predicate),
                 .loose = is_threshold(predicate),
                 .root = predicate->id};
    role.pruning.symmetric =
        is_commutative(predicate) && space_may_permute(space, &predicate->signature);
    role.once = predicate->base->is_too_wide ||
                (predicate->base->is_wide && space->narrowing.wide == WIDE_ONCE);
    space->any_once |= role.once;
    space->extended |= is_derived(predicate);
    VEC_PUSH(space->roles, role);
    space->any_restricted |= role.in_body && !role.always_ready;
    if (role.in_body && !is_invention(space->task, predicate))
      space->widest_literal = MAX(space->widest_literal, predicate->signature.arity);
    space->passes_heads |= role.in_body && predicate->passing;
    space->has_fixed_modes |= has_fixed_mode(predicate);
    for (Mode mode = 0; !predicate->signature.facts && mode < BIT(predicate->signature.arity);
         mode++)
      space->answers_open |= predicate_answers_open(predicate, mode);
    for (size_t i = 0; i < predicate->signature.arity; i++)
      *(predicate->signature.types[i] == ANY_TYPE ? &untyped : &typed) = true;
  }
  space->partly_typed = typed && untyped;
  for (size_t id = 0; id < space->task->signatures.count; id++)
    space_choose_pruning(space, id);
  for (uint32_t id = 0; id < space->roles.count; id++)
    if (space->roles.items[id].in_body)
      VEC_PUSH(space->body_predicates, id);
  space_choose_floating(space);
}

typedef struct {
  Space *space;
  SpaceScratch scratch;
  Draft empty;
  Moves *moves;
  size_t most_moves;
} Enumeration;

static bool position_accepts(const Enumeration *enumeration, const Move *move, size_t position) {
  const Space *space = enumeration->space;
  const Literal *literal = &move->literal;
  const Term *types = database_predicate(space->database, literal)->signature.types;
  size_t arg = literal->args[position];
  Mode unequal = space->roles.items[literal->predicate].pruning.unequal[position];
  for (size_t i = 0; i < position; i++)
    if (literal->args[i] == arg &&
        (!types_agree(types[i], types[position]) || space->roles.items[literal->predicate].once ||
         pruned_if(space->task->run, PRUNE_IRREFLEXIVE, unequal >> i & 1)))
      return false;
  return arg >= FRESH || types_agree(enumeration->empty.types[arg], types[position]);
}

static void enumerate_patterns(Enumeration *enumeration, Move move, size_t position) {
  const Space *space = enumeration->space;
  const Draft *empty = &enumeration->empty;
  if (enumeration->moves->count > enumeration->most_moves ||
      empty->rule.variables + move.fresh > empty->max_vars ||
      move.fresh > space->narrowing.max_vars)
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

static void enumerate_predicate(Enumeration *enumeration, const Predicate *predicate) {
  Space *space = enumeration->space;
  Move move = {.literal = {.predicate = predicate->id, .arity = predicate->signature.arity},
               .cover = ~(Word)0};
  if (is_threshold(predicate))
    threshold_loosen(space->database, &move.literal);
  size_t first = enumeration->moves->count;
  enumerate_patterns(enumeration, move, 0);
  if (space->roles.items[predicate->id].synonyms)
    moves_respell(space, enumeration->moves, first);
  uint32_t *most = &space->roles.items[predicate->base->id].moves;
  *most = MAX(*most, (uint32_t)(enumeration->moves->count - first));
}

/* Returns whether there was a predicate left to blame. */
static bool mark_widest(const Space *space) {
  Database *database = space->database;
  Predicate *widest = NULL;
  for (size_t id = 0; id < space->task->signatures.count; id++) {
    Predicate *predicate = database->predicates.items[id];
    if (predicate->signature.arity >= WIDE_ARITY && !predicate->is_too_wide &&
        space->roles.items[id].moves &&
        (!widest || space->roles.items[id].moves > space->roles.items[widest->id].moves))
      widest = predicate;
  }
  if (!widest)
    return false;
  database->too_wide = database->too_wide ? database->too_wide : &widest->signature;
  return widest->is_too_wide = true;
}

static bool may_follow_head(const Space *space, const Predicate *start, const Predicate *callee) {
  if (space->roles.items[callee->id].own_rules_only && callee != start)
    return false;
  if (!space->narrowing.only_passes)
    return true;
  return start->is_argument
             ? !callee->signature.in_head || callee == start
             : passing_of(callee) && is_higher_order(callee) && !passes_target(space, callee);
}

static bool open_start(Space *space, const Predicate *start, size_t most_moves) {
  const Task *task = space->task;
  RefinementRoot *root = &space->roots.items[start->id];
  size_t room = most_moves ? MIN(most_moves - space->moves, MOST_MOVES) : MOST_MOVES;
  Enumeration enumeration = {.space = space, .moves = &root->moves, .most_moves = room};
  draft_start(space, start->id, &enumeration.empty);
  if (is_ground_head(start))
    return true;
  root->required =
      ~start->fixed & (task->limits.non_datalog ? start->base->signature.outputs
                                                : rule_head_vars(&enumeration.empty.rule));
  root->max_body = space->joins ? MAX_BODY : task->limits.max_body;
  if (space->narrowing.max_body)
    root->max_body = space->narrowing.max_body;
  if (space->narrowing.only_passes && !start->is_argument)
    root->max_body = 1;
  space_bound_root(space, &enumeration.scratch, &enumeration.empty);
  VEC_EACH (id, space->body_predicates) {
    const Predicate *callee = space->database->predicates.items[*id];
    if (may_follow_head(space, start, callee) && !run_stopped(task->run))
      enumerate_predicate(&enumeration, callee);
  }
  space_scratch_free(&enumeration.scratch);
  if (most_moves && root->moves.count > room)
    return false;
  if (root->moves.count > MOST_MOVES)
    return !mark_widest(space) &&
           run_fail(task->run, LAKATOS_BAD_INPUT,
                    "the bias allows more than %d kinds of literal; give types, or lower max_vars",
                    MOST_MOVES);
  space_drop_universal(space, &enumeration.empty, &root->moves);
  space->moves += root->moves.count;
  return !run_stopped(task->run);
}

/* Guards on the same positions of a head have the same moves, and consecutive numbers. */
static bool open_guard(Space *space, const Predicate *guard, size_t most_moves) {
  const Predicate *previous = space->database->predicates.items[guard->id - 1];
  /* An example can only be the base case of a recursion. */
  if (space->clauses > 1 || !is_ground_head(guard))
    VEC_PUSH(space->roots.items[guard->base->id].starts, guard->id);
  if (previous->base != guard->base || previous->fixed != guard->fixed)
    return open_start(space, guard, most_moves);
  space->roles.items[guard->id].root = space->roles.items[previous->id].root;
  return true;
}

static bool open_predicate(Space *space, const Predicate *predicate, size_t most_moves) {
  if (is_guard(predicate))
    return open_guard(space, predicate, most_moves);
  if (!is_head(space, predicate) || is_left_out(space, predicate))
    return true;
  if (!predicate->signature.must_be_constant)
    VEC_PUSH(space->roots.items[predicate->id].starts, predicate->id);
  return open_start(space, predicate, most_moves);
}

Space *space_build(Database *database, SpaceRequest request) {
  bool calls_heads = request.calls_heads, joins = request.joins;
  vocabulary_derive(database);
  Space *space = NEW(Space, 1);
  *space = (Space){database->task,
                   database,
                   request.narrowing,
                   properties_discover(database),
                   .heads = database->task->targets.count + database->task->limits.max_invented +
                            count_reserved(database->task),
                   .independent_targets = targets_are_independent(database->task),
                   .joins = joins,
                   .extended = joins || database->task->metarules.count,
                   .clauses = calls_heads ? NUMBERED_CLAUSES : 1};
  assign_roles(space, calls_heads);
  VEC_EACH (predicate, database->predicates)
    if (!open_predicate(space, *predicate, request.most_moves)) {
      space_free(space);
      /* Otherwise a predicate has just been found too wide. */
      return request.most_moves || run_stopped(database->task->run)
                 ? NULL
                 : space_build(database, request);
    }
  return space;
}

Space *space_new(Database *database, bool calls_heads) {
  return space_build(database,
                     (SpaceRequest){narrowing_of(database->task), .calls_heads = calls_heads});
}

void space_free(Space *space) {
  if (!space)
    return;
  VEC_EACH (root, space->roots) {
    VEC_FREE(root->moves);
    VEC_FREE(root->caps);
    VEC_FREE(root->starts);
  }
  VEC_FREE(space->roots);
  VEC_FREE(space->roles);
  VEC_FREE(space->body_predicates);
  free(space->universal);
  properties_free(space->discovered, space->task->signatures.count);
  free(space);
}
