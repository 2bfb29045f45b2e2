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

/* A quick part of reviser_admits(): each invented predicate that is called needs a rule. It says
 * nothing of larger sizes, so it serves only once the level is known to be cut. */
static bool leaves_no_room(const Reviser *reviser, const MinimalRule *minimal, size_t head) {
  ProgramSummary summary = reviser->summary;
  Word undefined = (summary.undefined | (minimal->callees & ~summary.heads)) & ~BIT(head);
  unsigned size = summary.size + minimal->length + 1;
  return undefined && reviser->turn->tally.cut &&
         size + SMALLEST_RULE * count_bits(undefined) > reviser->level->size;
}

static bool is_worth_adding(Reviser *reviser, size_t index, bool firing) {
  arena_clear(&reviser->passing);
  Callable *callable = minimal_callable(reviser, index, &reviser->passing);
  return reviser_admits(reviser, reviser->count, &callable->rule, &(ProgramSummary){0}) &&
         !pruned_if(reviser->run, PRUNE_FIRING,
                    firing && !tabling_would_fire(&reviser->tabling, callable));
}

/* Follow the wanted program's proof of a failed positive from the top, through the rules that the
 * program has. It leaves them at a call that was made, by a rule whose minimal rule fires on it. */
void list_rules(Reviser *reviser, Word heads, bool firing) {
  const Level *level = reviser->level;
  if (reviser->count >= level->most_rules)
    return;
  firing &= pruning_on(reviser->run, PRUNE_FIRING);
  reviser->turn->tally.cut |= level->minimal_rules.cut;
  bool awaited = false;
  for (uint32_t i = 0; i < level->minimal_rules.all.count; i++) {
    const MinimalRule *minimal = &level->minimal_rules.all.items[i];
    if (!i || minimal->head != minimal[-1].head)
      awaited = !firing || tabling_awaits(&reviser->tabling, minimal->head);
    if ((!i || minimal->length != minimal[-1].length) &&
        !reviser_affords(reviser, reviser->summary.size + minimal->length + 1))
      return;
    size_t head = reviser->space->database->predicates.items[minimal->head]->head_number;
    if (!(heads >> head & 1) || pruned_if(reviser->run, PRUNE_FIRING, !awaited) ||
        pruned_if(reviser->run, PRUNE_SIBLINGS, bitset_has(reviser->left_out, i)))
      continue;
    reviser->tabling.steps++;
    if (!leaves_no_room(reviser, minimal, head) && is_worth_adding(reviser, i, firing))
      VEC_PUSH(reviser->revisions, (Revision){ADD_RULE, (uint8_t)reviser->count, .index = i});
  }
}

/* For a failed positive. The tables must hold its calls, and others only add branches. */
static void generalise(Reviser *reviser, size_t position) {
  const ProgramSpace *programs = &reviser->level->programs;
  unsigned smallest = programs->must_invent
                          ? SMALLEST_RULE
                          : MIN(programs->smallest_base, programs->smallest_caller);
  if (!reviser_affords(reviser, reviser->summary.size + smallest))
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

static void add_trace(Reviser *reviser, GoalEnd end) {
  if (end == GOAL_FAILED || end == GOAL_OVERRAN)
    return;
  Trace *trace = &reviser->traces[reviser->trace_count++];
  trace->count = 0;
  tabling_trace(&reviser->tabling, trace);
}

static bool has_thresholds(const Reviser *reviser) {
  bool loose = false;
  for (size_t i = 0; reviser->space->extended && i < reviser->count; i++)
    loose |= reviser->versions[i]->draft.loose != 0;
  return loose;
}

/* For a proved negative, or a run that did not end. If no error is paid for, the later negatives
 * must fail too, so they offer a choice of traces; tightenings go by the first alone. */
static void specialise(Reviser *reviser, size_t position, GoalEnd end) {
  bool loose = has_thresholds(reviser), grows = affords_literal(reviser);
  if ((!loose && !grows) || lacks_room_for_constraints(reviser))
    return;
  reviser->trace_count = reviser->traces->count = 0;
  add_trace(reviser, end);
  size_t last =
      reviser->level->allows_errors || loose ? 0 : reviser->order->first + reviser->turn->shared;
  while (++position < last && end <= GOAL_PROVED &&
         reviser->trace_count < (size_t)reviser->run->tuning.traces)
    if (!is_positive(reviser, goal_at(reviser, position))) {
      end = reviser_prove(reviser, goal_at(reviser, position));
      add_trace(reviser, end);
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

/* Tests the examples from `first` on, and returns the position of the one that it stops at. */
static size_t test_program(Reviser *reviser, size_t first) {
  size_t count = reviser->order->goals.count + reviser->turn->shared;
  ErrorRate rate = {0};
  reviser_restart(reviser);
  for (size_t position = 0; position < count; position++) {
    uint32_t goal = goal_at(reviser, position);
    if (reviser->level->allows_errors)
      count_example(reviser, goal, &rate);
    if (position < first || bitset_has(reviser->paid_for, goal))
      continue;
    GoalEnd end = reviser_prove(reviser, goal);
    if (end == (is_positive(reviser, goal) ? GOAL_PROVED : GOAL_FAILED))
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
