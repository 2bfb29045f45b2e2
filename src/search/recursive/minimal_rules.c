/* A depth-first search of the bodies, which drops one once its removable literals are more than
 * the literals still to come could make necessary. */
#include "search/recursive/minimal_rules.h"

#include "eval/solve.h"

typedef struct {
  const ProgramSpace *programs;
  const Space *space;
  SpaceScratch scratch;
  Solver solver;
  unsigned size, longest, least_beside_caller;
  unsigned most_inputs; /* that one literal needs from others */
  Move path[MAX_BODY];
  Moves levels[MAX_BODY + 1];
  MinimalRules minimal_rules;
} MinimalSearch;

/* Whether the draft lacks nothing more of a rule without this literal. */
static bool is_removable(const Space *space, const Draft *draft, size_t index) {
  Rule rest;
  const Rule *rule = &draft->rule;
  memcpy(&rest, rule, offsetof(Rule, body) + rule->length * sizeof(Literal));
  rest.body[index] = rest.body[--rest.length];
  VarSet used = 0, attached = rule_head_vars(rule);
  for (size_t i = 0; i < rest.length; i++)
    used |= literal_vars(&rest.body[i]);
  if ((!rest.length && !body_is_optional(space, rule)) ||
      (space_opening(space, draft)->required & draft->used & ~used) ||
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
} Removables;

static Removables find_removables(const Space *space, const Draft *draft) {
  Removables removables;
  removables.count = 0;
  for (size_t i = 0; i < draft->rule.length; i++)
    if (is_removable(space, draft, i))
      removables.vars[removables.count++] = literal_vars(&draft->rule.body[i]);
  return removables;
}

/* A literal that binds nothing, mentions no missing variable, joins nothing up and is not the first
 * call stays removable whatever follows. */
static bool may_be_needed(const Space *space, const Draft *draft, bool calls, const Move *move) {
  return move_opens(draft, move) || (move->uses & draft_missing_head(space, draft)) ||
         !draft->rule.length || ((move->uses & ~draft->attached) && count_bits(move->uses) > 1) ||
         (!calls && literal_is_call(space->database, &move->literal));
}

/* A removable literal is needed only once a later one shares a variable with it. */
static bool may_finish(const Space *space, const Draft *draft, const Removables *removables,
                       const Move *move) {
  for (size_t i = 0; i < removables->count; i++)
    if (!(removables->vars[i] & move->uses))
      return false;
  return !(draft_missing_head(space, draft) & ~move->uses);
}

/* Of two programs of one size, the better to print needs no table, and reads from left to right. */
static void keep_rule(MinimalSearch *search, const Rule *rule) {
  Rule ordered = *rule;
  space_order(search->space, &ordered);
  unsigned awkward = !rule->length ? 0
                     : literal_is_call(search->space->database, ordered.body)
                         ? 2
                         : ordered.body->args[0] > 0;
  VEC_PUSH(search->minimal_rules.all,
           (MinimalRule){
               rule->head.predicate, rule_start(rule), rule->length, 3 * rule->length + awkward,
               arena_copy(&search->minimal_rules.arena, search->path, rule->length, sizeof(Move))});
}

static void grow(MinimalSearch *search, const Draft *draft, const Removables *removables,
                 unsigned room);

/* What the draft lacks: head variables, connections and a call. A literal that fills none of these
 * gaps can be needed only to serve a later one. */
static unsigned count_gaps(const Space *space, const Draft *draft) {
  return count_bits(draft_missing_head(space, draft) | (draft->used & ~draft->attached)) +
         !rule_has_call(space->database, &draft->rule);
}

/* How many more literals a minimal rule that contains the draft may have. */
static unsigned room_after(MinimalSearch *search, const Draft *draft, bool *fits) {
  const ProgramSpace *programs = search->programs;
  const Rule *rule = &draft->rule;
  ProgramSummary summary = summary_of(programs, &rule, 1);
  *fits = summary.least <= search->size;
  if (summary.least >= NOT_ALLOWED)
    return 0;
  /* Once it gains a call, a program needs another rule to end on, or else has facts. */
  unsigned least = summary.least - summary.lacks_call;
  if (!rule_has_call(search->space->database, rule))
    least = MIN(least, summary.size + search->least_beside_caller);
  unsigned allowed =
      MIN(search->longest, space_opening(search->space, draft)->max_body) - rule->length;
  unsigned room = MIN(allowed, search->size - MIN(least, search->size));
  search->minimal_rules.cut |= !*fits || room < allowed;
  return room;
}

/* Whether the literals over small tables that join the last one have no solution at all. */
static bool facts_rule_out(MinimalSearch *search, const Rule *rule) {
  Database *database = search->space->database;
  Rule part;
  part.head = rule->head;
  part.guard = part.length = 0;
  for (size_t i = rule->length; i--;) {
    const Signature *signature = &database_predicate(database, &rule->body[i])->signature;
    if (!signature->in_head && signature->facts &&
        signature->facts->count <= (size_t)database->task->run->tuning.small_table)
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
         pruned_if(database->task->run, PRUNE_UNFOLDING,
                   solve(&search->solver, &plan, values) == NO);
}

/* Later branches leave out the literals of earlier ones. */
static void try_move(MinimalSearch *search, const Draft *draft, size_t index) {
  const Space *space = search->space;
  size_t length = draft->rule.length;
  Moves *moves = &search->levels[length], *next = moves + 1;
  Draft child;
  search->path[length] = moves->items[index];
  draft_extend(space, draft, &moves->items[index], &child);
  search->minimal_rules.nodes++;
  if (draft_unfolds_away(space, &search->scratch, &child) || facts_rule_out(search, &child.rule))
    return;
  bool fits;
  Removables removables = find_removables(space, &child);
  unsigned gaps = count_gaps(space, &child);
  if (removables.count && !gaps)
    return;
  unsigned room = room_after(search, &child, &fits);
  if (fits && !removables.count && draft_well_formed(space, &child))
    keep_rule(search, &child.rule);
  room = MIN(room, child.max_vars - child.rule.variables + gaps +
                       count_bits(rule_head_vars(&child.rule) & ~child.safe &
                                  ~draft_missing_head(space, &child)));
  /* Each literal makes a few others needed, and is removable itself unless it fills a gap. */
  if (!room || !gaps || removables.count > room * (search->most_inputs - 1) + MIN(room, gaps))
    return;
  next->count = 0;
  for (size_t i = 0; i < moves->count; i++)
    if (moves->items[i].cover)
      space_follow(space, &search->scratch, draft, &child, &moves->items[i], 1, next);
  grow(search, &child, &removables, room);
}

static void grow(MinimalSearch *search, const Draft *draft, const Removables *removables,
                 unsigned room) {
  const Space *space = search->space;
  Moves *moves = &search->levels[draft->rule.length];
  bool calls = rule_has_call(space->database, &draft->rule);
  for (size_t i = 0; i < moves->count && !run_stopped(space->task->run); i++) {
    Move *move = &moves->items[i];
    if (!move_available(space, draft, move) || !may_be_needed(space, draft, calls, move))
      continue;
    if (room > 1 || may_finish(space, draft, removables, move))
      try_move(search, draft, i);
    move->cover = 0;
  }
}

static void search_from(MinimalSearch *search, size_t start) {
  Draft empty;
  draft_start(search->space, start, &empty);
  if (search->programs->skipped >> head_number(search->space->database, &empty.rule.head) & 1)
    return;
  const Opening *opening = space_opening(search->space, &empty);
  bool fits = false;
  if (draft_well_formed(search->space, &empty))
    room_after(search, &empty, &fits);
  if (fits)
    keep_rule(search, &empty.rule);
  search->levels->count = 0;
  VEC_APPEND(*search->levels, opening->moves.items, opening->moves.count);
  grow(search, &empty, &(Removables){0}, MIN(opening->max_body, search->longest));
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

static MinimalRules find_minimal_rules(const ProgramSpace *programs, unsigned size,
                                       unsigned longest) {
  const Space *space = programs->space;
  MinimalSearch search = {programs,
                          space,
                          .solver = solver_new(space->database),
                          size,
                          longest,
                          summary_of(programs, NULL, 0).least - programs->smallest_caller,
                          most_inputs(space)};
  VEC_EACH (opening, space->openings)
    VEC_EACH (start, opening->starts)
      search_from(&search, *start);
  MinimalRules minimal_rules = search.minimal_rules;
  memset(&minimal_rules.all, 0, sizeof minimal_rules.all);
  for (size_t rank = 0; minimal_rules.all.count < search.minimal_rules.all.count; rank++)
    VEC_EACH (minimal, search.minimal_rules.all)
      if (minimal->rank == rank)
        VEC_PUSH(minimal_rules.all, *minimal);
  VEC_FREE(search.minimal_rules.all);
  for (size_t i = 0; i < COUNT_OF(search.levels); i++)
    VEC_FREE(search.levels[i]);
  space_scratch_free(&search.scratch);
  solver_free(&search.solver);
  return minimal_rules;
}

MinimalRules minimal_rules_new(const ProgramSpace *programs, unsigned size) {
  return find_minimal_rules(programs, size, MAX_BODY);
}

void minimal_rules_measure(ProgramSpace *programs) {
  enum { LONGEST = 2 };
  const Space *space = programs->space;
  programs->smallest_base = smallest_rule(space);
  programs->smallest_caller = SMALLEST_RULE;
  MinimalRules minimal_rules =
      find_minimal_rules(programs, NOT_ALLOWED - 1, programs->must_invent ? 1 : LONGEST);
  programs->smallest_base = programs->smallest_caller = (programs->must_invent ? 1 : LONGEST) + 2;
  VEC_EACH (minimal, minimal_rules.all) {
    Draft draft;
    minimal_draft(space, minimal, &draft);
    if (!rule_has_call(space->database, &draft.rule))
      programs->smallest_base = MIN(programs->smallest_base, rule_size(&draft.rule));
    else if (minimal->head < space->task->targets.count)
      programs->smallest_caller = MIN(programs->smallest_caller, rule_size(&draft.rule));
  }
  minimal_rules_free(&minimal_rules);
}

void minimal_rules_free(MinimalRules *minimal_rules) {
  VEC_FREE(minimal_rules->all);
  arena_free(&minimal_rules->arena);
}

void minimal_draft(const Space *space, const MinimalRule *minimal, Draft *draft) {
  draft_start(space, minimal->start, draft);
  for (size_t i = 0; i < minimal->length; i++) {
    Draft parent = *draft;
    draft_extend(space, &parent, &minimal->moves[i], draft);
  }
}

void minimal_moves(const Space *space, SpaceScratch *scratch, const MinimalRule *minimal,
                   Moves *moves, Moves *spare) {
  Draft draft;
  draft_start(space, minimal->start, &draft);
  const Moves *inherited = &space_opening(space, &draft)->moves;
  if (!minimal->length)
    VEC_APPEND(*moves, inherited->items, inherited->count);
  for (size_t i = 0; i < minimal->length; i++) {
    Moves *followers = (minimal->length - i) % 2 ? moves : spare;
    Draft parent = draft;
    draft_extend(space, &parent, &minimal->moves[i], &draft);
    followers->count = 0;
    space_follow(space, scratch, &parent, &draft, inherited->items, inherited->count, followers);
    inherited = followers;
  }
}
