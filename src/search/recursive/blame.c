/* Which literals may undo a trace.
 *
 * If every rule of the wanted program held on its instances in the trace, the same negative would
 * be proved, or the same call would diverge. So one of those rules has a further literal that is
 * false on an instance, that binds a variable, or that is a call or a loose threshold, whose
 * answers are not final. */
#include "search/recursive/repair.h"

/* A set of traces. */
typedef uint8_t Traces;

static void list_moves(Repair *repair, Version *version) {
  const Space *space = repair->level->shaping.space;
  const Version *parent = version->parent;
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
}

static bool may_be_false(Repair *repair, const Step *step, size_t variables, const Term *instance) {
  EACH_BIT (variable, step->reads)
    if (term_is_open(instance[variable]))
      return true;
  Term copy[MAX_VARS];
  Term *values = step->binds ? memcpy(copy, instance, variables * sizeof *copy) : (Term *)instance;
  return step_extend(repair->tabling.solver.database, step, values) != YES;
}

/* With `all_or_none`, this stops at the first trace that survives. */
static Traces falsified(Repair *repair, size_t rule, const Move *move, Traces wanted,
                        bool all_or_none) {
  const Draft *draft = &repair->versions[rule]->draft;
  size_t variables = draft->rule.variables;
  Literal literal = move_literal(draft, move);
  Step step;
  step_compile(repair->tabling.solver.database, &literal, (VarSet)low_bits(variables), &step);
  Traces found = 0;
  EACH_BIT (trace, wanted) {
    VEC_EACH (instance, repair->traces[trace])
      if (instance->rule == rule && may_be_false(repair, &step, variables, instance->values)) {
        found |= BIT(trace);
        break;
      }
    if (all_or_none && !(found >> trace & 1))
      return 0;
  }
  return found;
}

static Traces traces_with(const Repair *repair, size_t rule) {
  Traces found = 0;
  for (size_t trace = 0; trace < repair->trace_count; trace++)
    VEC_EACH (instance, repair->traces[trace])
      if (instance->rule == rule) {
        found |= BIT(trace);
        break;
      }
  return found;
}

typedef struct {
  bool blind;      /* there is no trace to go by */
  bool only_calls; /* there is room for no other literal */
  bool last;       /* the literal must undo every trace by itself */
  Traces all;
  size_t weights[TRACES];
} Blaming;

static Traces judge_move(Repair *repair, Blaming *blaming, size_t rule, const Move *move,
                         Traces involved) {
  /* A literal that binds variables has many more descendants than one that does not. */
  enum { OPENING_WEIGHT = 4 };
  const Space *space = repair->level->shaping.space;
  const Draft *draft = &repair->versions[rule]->draft;
  bool call = literal_is_call(space->database, &move->literal), opens = move_opens(draft, move);
  if (!move->cover || (blaming->only_calls && !call) || !move_available(space, draft, move))
    return 0;
  bool loose = space->roles.items[move->literal.predicate].loose;
  Traces undone = blaming->blind || call || loose || (opens && !blaming->last)
                      ? involved
                      : falsified(repair, rule, move, involved, blaming->last);
  EACH_BIT (trace, undone)
    blaming->weights[trace] += opens ? OPENING_WEIGHT : 1;
  return undone;
}

/* Appends a verdict for each of the rule's moves, and returns how many. */
static size_t judge_rule(Repair *repair, Blaming *blaming, size_t rule) {
  const Space *space = repair->level->shaping.space;
  Version *version = repair->versions[rule];
  Traces involved = blaming->blind ? blaming->all : traces_with(repair, rule);
  if (!involved || (blaming->last && involved != blaming->all) ||
      version->draft.rule.length >= space_opening(space, &version->draft)->max_body)
    return 0;
  if (!version->moves)
    list_moves(repair, version);
  for (size_t i = 0; i < version->move_count; i++)
    VEC_PUSH(repair->verdicts, judge_move(repair, blaming, rule, &version->moves[i], involved));
  repair->tabling.steps += (long)version->move_count;
  return version->move_count;
}

size_t blame_literals(Repair *repair, Specialisation **chosen) {
  Shape shape = repair->shape;
  Blaming blaming = {.blind = !repair->trace_count ||
                              !pruning_on(repair->level->shaping.space->task->run, PRUNE_WITNESS),
                     .only_calls = !repair_affords(repair, shape.least + 1),
                     .last = !shape.owes_a_call && !repair_affords(repair, shape.least + 2),
                     .all = (Traces)low_bits(MAX(1, repair->trace_count))};
  size_t judged[MOST_RULES], lightest = 0, count = 0;
  repair->verdicts.count = 0;
  for (size_t rule = 0; rule < repair->count; rule++)
    judged[rule] = judge_rule(repair, &blaming, rule);
  for (size_t trace = 1; trace < repair->trace_count; trace++)
    lightest = blaming.weights[trace] < blaming.weights[lightest] ? trace : lightest;
  *chosen =
      arena_allocate(&repair->arenas[repair->depth], blaming.weights[lightest], sizeof **chosen);
  const Traces *verdict = repair->verdicts.items;
  for (uint32_t rule = 0; rule < repair->count; rule++)
    for (uint32_t move = 0; move < judged[rule]; move++)
      if (*verdict++ >> lightest & 1)
        (*chosen)[count++] = (Specialisation){rule, move};
  return count;
}
