/* Testing a program, and listing the revisions for the first example that it gets wrong. */
#include "search/recursive/revision.h"

#include "base/numbers.h"

/* Adds the smallest few, which fail fastest, and then a spread of the rest. */
static void choose_first(const Level *level, size_t first, size_t end, Word *chosen) {
  const Task *task = level->programs.space->task;
  size_t wanted = (size_t)task->run->tuning.first_examples * task->targets.count;
  size_t stride = level->allows_errors ? 1 : MAX(1, 2 * (end - first) / wanted);
  for (size_t i = first, count = 0; i < end; i += count < wanted / 2 ? 1 : stride)
    if (!bitset_has(level->goals->conceded, i)) {
      bitset_add(chosen, i);
      count++;
    }
}

/* One target after another, so that their alternatives add up more than they multiply. */
TestOrder test_order_new(const Level *level) {
  const GoalSet *goals = level->goals;
  Word *first = bitset_new(goals->all.count);
  choose_first(level, 0, goals->positives, first);
  choose_first(level, goals->positives, goals->all.count, first);
  TestOrder order = {0};
  for (size_t target = 0; target < level->programs.space->task->targets.count; target++)
    BITSET_EACH (i, first, bitset_words(goals->all.count))
      if (goals->all.items[i].head == target)
        VEC_PUSH(order.goals, (uint32_t)i);
  order.first = order.goals.count;
  for (uint32_t i = 0; i < goals->all.count; i++)
    if (!bitset_has(first, i) && !bitset_has(goals->conceded, i))
      VEC_PUSH(order.goals, i);
  free(first);
  return order;
}

static uint32_t goal_at(const Reviser *reviser, size_t position) {
  const TestOrder *order = reviser->order;
  if (position < order->first)
    return order->goals.items[position];
  if (position < order->first + reviser->turn->shared)
    return reviser->turn->counterexamples->items[position - order->first];
  return order->goals.items[position - reviser->turn->shared];
}

static bool is_positive(const Reviser *reviser, uint32_t goal) {
  return goal < reviser->level->goals->positives;
}

enum { UNJUDGED, KIND_FITS, KIND_TOO_LARGE };

static bool kind_fits(Reviser *reviser, const MinimalRule *minimal) {
  uint8_t *verdict = &reviser->kind_verdicts[minimal->kind];
  if (*verdict == UNJUDGED) {
    Rule rule;
    minimal_ordered(minimal, &rule);
    reviser->rules[reviser->count] = &rule;
    unsigned least =
        least_by_predicates(&reviser->level->programs, reviser->rules, reviser->count + 1);
    reviser->rules[reviser->count] = NULL;
    *verdict = reviser_affords(reviser, least) ? KIND_FITS : KIND_TOO_LARGE;
  }
  return *verdict == KIND_FITS;
}

/* Without invention, the rule's kind has settled whether the program is worth searching. */
static bool is_worth_adding(Reviser *reviser, size_t index, bool firing) {
  arena_clear(&reviser->passing);
  Callable *callable = minimal_callable(reviser, index, &reviser->passing);
  reviser->tabling.steps++;
  return (!reviser->level->programs.must_invent ||
          reviser_admits(reviser, reviser->count, &callable->rule, &(ProgramSummary){0})) &&
         !pruned_if(reviser->run, PRUNE_FIRING,
                    firing && !tabling_would_fire(&reviser->tabling, callable));
}

/* `types` are those that the program gives to the head, if it is an invention. */
static void list_group(Reviser *reviser, uint32_t first, const Term *types, bool firing) {
  const MinimalRule *all = reviser->level->minimal_rules.all.items;
  size_t arity =
      types ? reviser->space->database->predicates.items[all[first].head]->signature.arity : 0;
  reviser->tabling.steps += (all[first].group_end - first) / 8;
  for (uint32_t i = first; i < all[first].group_end; i++) {
    bool typed = true;
    for (size_t position = 0; position < arity; position++)
      typed &= types_agree(types[position], all[i].types[position]);
    if (typed && kind_fits(reviser, &all[i]) &&
        !pruned_if(reviser->run, PRUNE_SIBLINGS, bitset_has(reviser->left_out, i)) &&
        is_worth_adding(reviser, i, firing))
      VEC_PUSH(reviser->revisions, (Revision){ADD_RULE, (uint8_t)reviser->count, .index = i});
  }
}

/* Follow the wanted program's proof of a failed positive from the top, through the rules that the
 * program has. It leaves them at a call that was made, by a rule whose minimal rule fires on it. */
void list_rules(Reviser *reviser, Word heads, bool firing) {
  const Level *level = reviser->level;
  const Space *space = reviser->space;
  const MinimalRules *minimal_rules = &level->minimal_rules;
  if (reviser->count >= level->most_rules)
    return;
  firing &= pruning_on(reviser->run, PRUNE_FIRING);
  reviser->turn->tally.cut |= minimal_rules->cut;
  memset(reviser->kind_verdicts, UNJUDGED, minimal_rules->kinds);
  InventedTypes types = {0};
  if (space->partly_typed && level->programs.must_invent)
    type_inventions(space, reviser->rules, reviser->count, &types);
  for (uint32_t i = 0; i < minimal_rules->all.count; i = minimal_rules->all.items[i].group_end) {
    const MinimalRule *minimal = &minimal_rules->all.items[i];
    if (!reviser_affords(reviser, reviser->summary.size + minimal->length + 1))
      return;
    const Predicate *head = space->database->predicates.items[minimal->head];
    bool inferred = is_invention(space->task, head) && !is_reserved(space->task, head->head_number);
    if (heads >> head->head_number & 1 &&
        !pruned_if(reviser->run, PRUNE_FIRING,
                   firing && !tabling_awaits(&reviser->tabling, minimal->head)))
      list_group(reviser, i,
                 inferred ? types.of[head->head_number - space->task->targets.count] : NULL,
                 firing);
  }
}

static bool has_thresholds(const Reviser *reviser) {
  bool loose = false;
  for (size_t i = 0; reviser->space->extended && i < reviser->count; i++)
    loose |= reviser->versions[i]->draft.loose != 0;
  return loose;
}

/* For a failed positive. The tables must hold its calls, and others only add branches. */
static void generalise(Reviser *reviser, size_t position) {
  const ProgramSpace *programs = &reviser->level->programs;
  unsigned smallest = programs->must_invent
                          ? SMALLEST_RULE
                          : MIN(programs->smallest_base, programs->smallest_caller);
  /* A refutation takes a literal as well. */
  bool refuted = reviser->tabling.refutations.count && !has_thresholds(reviser);
  if (!reviser_affords(reviser, reviser->summary.size + smallest + refuted))
    return;
  if (position) {
    reviser_restart(reviser);
    reviser_prove(reviser, goal_at(reviser, position));
  }
  list_rules(reviser, reviser->summary.heads, true);
}

/* Without invention a rule stays a base rule or a recursive one, so its place in the numbering is
 * known. If the constraints forbid every numbering, the program needs a further rule. */
static bool lacks_room_for_constraints(Reviser *reviser) {
  const ProgramSpace *programs = &reviser->level->programs;
  const Task *task = reviser->space->task;
  unsigned smallest = MIN(programs->smallest_base, programs->smallest_caller);
  if (!task->constraints || programs->must_invent || task->targets.count > 1 ||
      reviser_affords(reviser, reviser->summary.size + smallest))
    return false;
  const Draft *drafts[MOST_RULES];
  for (size_t i = 0; i < reviser->count; i++)
    drafts[i] = &reviser->versions[i]->draft;
  return space_forbids_program(reviser->space, &reviser->scratch, drafts, reviser->count);
}

static Trace *next_trace(Reviser *reviser) {
  Trace *trace = &reviser->traces[reviser->trace_count++];
  trace->count = 0;
  return trace;
}

static bool wants_traces(const Reviser *reviser) {
  return reviser->trace_count < (size_t)reviser->run->tuning.traces;
}

/* Adds those of the last goal. */
static void add_traces(Reviser *reviser, GoalEnd end) {
  Tabling *tabling = &reviser->tabling;
  if (end == GOAL_PROVED || end == GOAL_DIVERGED)
    tabling_trace(tabling, next_trace(reviser));
  for (size_t i = 0; i < tabling->refutations.count && wants_traces(reviser); i++)
    tabling_trace_refutation(tabling, i, next_trace(reviser));
  tabling->refutations.count = 0;
}

/* For a proved negative, or a run that did not end. If no error is paid for, the later negatives
 * must fail too, so they offer a choice of traces; tightenings go by the first alone. */
static void specialise(Reviser *reviser, size_t position, GoalEnd end) {
  bool loose = has_thresholds(reviser), grows = affords_literal(reviser);
  if ((!loose && !grows) || lacks_room_for_constraints(reviser))
    return;
  reviser->trace_count = reviser->traces->count = 0;
  add_traces(reviser, end);
  size_t last =
      reviser->level->allows_errors || loose ? 0 : reviser->order->first + reviser->turn->shared;
  while (++position < last && (end <= GOAL_PROVED || end == GOAL_REFUTED) && wants_traces(reviser))
    if (!is_positive(reviser, goal_at(reviser, position))) {
      end = reviser_prove(reviser, goal_at(reviser, position));
      add_traces(reviser, end);
    }
  if (loose)
    list_tightenings(reviser);
  if (grows)
    list_literals(reviser);
}

static void try_reordering(Reviser *reviser, uint32_t goal, Revision reordering) {
  Callable *usual = reviser->callables[reordering.rule];
  Callable trial = {usual->rule, true, .arena = &reviser->passing};
  if (!advance_call(reviser->space, &reviser->versions[reordering.rule]->draft, reordering,
                    &trial.rule))
    return;
  arena_clear(&reviser->passing);
  reviser->callables[reordering.rule] = &trial;
  reviser_restart(reviser);
  if (reviser_prove(reviser, goal) <= GOAL_PROVED)
    VEC_PUSH(reviser->revisions, reordering);
  reviser->callables[reordering.rule] = usual;
}

/* A literal before a call may make up ever new arguments for it, as in `succ(B,C), f(A,C)`, or an
 * earlier call may leave one open, where the call would end if it came first. The order changes no
 * answer, so the usual one stands for all until a run diverges. */
static void list_reorderings(Reviser *reviser, uint32_t goal) {
  for (size_t place = 0; place < reviser->count; place++) {
    const Rule *rule = reviser->rules[place];
    for (uint32_t i = 0; reviser->versions[place]->reordering.kind == START && i < rule->length;
         i++)
      if (literal_is_call(reviser->space->database, &rule->body[i])) {
        try_reordering(reviser, goal, (Revision){BEFORE_CALLS, (uint8_t)place, .index = i});
        try_reordering(reviser, goal, (Revision){BEFORE_ALL, (uint8_t)place, .index = i});
      }
  }
}

static void list_revisions(Reviser *reviser, size_t position, GoalEnd end) {
  uint32_t goal = goal_at(reviser, position);
  if (position >= reviser->order->first + reviser->turn->shared)
    numbers_include(reviser->turn->counterexamples, goal);
  if (reviser->summary.negates)
    list_under_negation(reviser, goal, end);
  else if (end == GOAL_FAILED)
    generalise(reviser, position);
  else
    specialise(reviser, position, end);
  if (end == GOAL_DIVERGED)
    list_reorderings(reviser, goal);
}

/* The examples so far of one target and class. */
typedef struct {
  size_t group, seen, errors;
} ErrorRate;

static void count_example(const Reviser *reviser, uint32_t goal, ErrorRate *rate) {
  size_t group =
      2 * (size_t)reviser->level->goals->all.items[goal].head + is_positive(reviser, goal);
  if (group != rate->group)
    *rate = (ErrorRate){.group = group};
  rate->seen++;
  rate->errors += bitset_has(reviser->paid_for, goal);
}

static bool may_pay(const Reviser *reviser, uint32_t goal, ErrorRate rate) {
  const Tuning *tuning = &reviser->run->tuning;
  const RuleQuality *quality = &reviser->space->task->quality;
  /* Some rule would cover the negative, and then be outside the space. */
  if (!is_positive(reviser, goal) && quality->caps_negatives && !quality->most_negatives)
    return false;
  long allowed = tuning->free_errors + tuning->error_percent * (long)rate.seen / 100;
  return reviser->level->allows_errors &&
         (!reviser->level->few_errors || (long)rate.errors <= allowed);
}

/* A failed positive has fewer revisions, so the refutations wait until it is a negative's turn. */
static bool is_refuted(const Reviser *reviser, uint32_t goal, GoalEnd end) {
  return pruned_if(reviser->run, PRUNE_LABELS,
                   end == GOAL_REFUTED || (end == GOAL_FAILED && !is_positive(reviser, goal) &&
                                           reviser->tabling.refutations.count));
}

/* Tests the examples from `first` on, and returns the position of the one that it stops at. */
static size_t test_program(Reviser *reviser, size_t first) {
  size_t count = reviser->order->goals.count + reviser->turn->shared;
  ErrorRate rate = {0};
  reviser_restart(reviser);
  reviser->tabling.stops_when_refuted = !affords_literal(reviser) && !has_thresholds(reviser);
  for (size_t position = 0; position < count; position++) {
    uint32_t goal = goal_at(reviser, position);
    if (reviser->level->allows_errors)
      count_example(reviser, goal, &rate);
    if (position < first || bitset_has(reviser->paid_for, goal))
      continue;
    GoalEnd end = reviser_prove(reviser, goal);
    if (is_refuted(reviser, goal, end))
      end = GOAL_REFUTED;
    else if (end == (is_positive(reviser, goal) ? GOAL_PROVED : GOAL_FAILED))
      continue;
    list_revisions(reviser, position, end);
    rate.errors++;
    if (end > GOAL_PROVED || !may_pay(reviser, goal, rate))
      return position;
    if (reviser->revisions.count) {
      VEC_PUSH(reviser->revisions, (Revision){PAY, .index = goal});
      return position;
    }
    reviser_pay(reviser, goal);
    if (!reviser_affords(reviser, reviser->summary.least))
      return position;
  }
  reviser_conclude(reviser);
  return count;
}

ProgramNode *reviser_expand(Reviser *reviser, const ProgramNode *parent, size_t branch) {
  if (!reviser_enter(reviser, parent, branch))
    return NULL;
  bool resumes = parent && parent->revisions[branch].kind == PAY;
  reviser->turn->tally.nodes += !resumes;
  reviser->revisions.count = 0;
  size_t payments = reviser->payments.count;
  size_t position = test_program(reviser, resumes ? parent->position : 0);
  const Revisions *revisions = &reviser->revisions;
  if (!revisions->count)
    return NULL;
  Arena *arena = reviser->turn->arena;
  size_t paid = reviser->payments.count - payments;
  ProgramNode *node = arena_allocate(arena, 1, sizeof *node);
  *node = (ProgramNode){
      {.branches = revisions->count},
      .revisions = arena_copy(arena, revisions->items, revisions->count, sizeof(Revision)),
      paid ? arena_copy(arena, reviser->payments.items + payments, paid, sizeof(uint32_t)) : NULL,
      paid,
      position};
  reviser_name_node(reviser, node);
  return node;
}
