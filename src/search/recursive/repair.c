/* Testing a program, and listing the revisions for the first example that it gets wrong. */
#include "search/recursive/repair.h"

#include "base/numbers.h"

/* Adds the smallest few, which fail fastest, and then a spread of the rest. */
static void choose_first(const Level *level, size_t first, size_t end, Word *chosen) {
  const Task *task = level->shaping.space->task;
  size_t wanted = (size_t)task->run->tuning.first_examples * task->targets.count;
  size_t stride = level->pays ? 1 : MAX(1, 2 * (end - first) / wanted);
  for (size_t i = first, count = 0; i < end; i += count < wanted / 2 ? 1 : stride)
    if (!bitset_has(level->probes->lost, i)) {
      bitset_add(chosen, i);
      count++;
    }
}

/* One target after another, so that their alternatives add up more than they multiply. */
TestOrder test_order_new(const Level *level) {
  const Probes *probes = level->probes;
  Word *first = bitset_new(probes->all.count);
  choose_first(level, 0, probes->positives, first);
  choose_first(level, probes->positives, probes->all.count, first);
  TestOrder order = {0};
  for (size_t target = 0; target < level->shaping.space->task->targets.count; target++)
    BITSET_EACH (i, first, bitset_words(probes->all.count))
      if (probes->all.items[i].head == target)
        VEC_PUSH(order.probes, (uint32_t)i);
  order.first = order.probes.count;
  for (uint32_t i = 0; i < probes->all.count; i++)
    if (!bitset_has(first, i) && !bitset_has(probes->lost, i))
      VEC_PUSH(order.probes, i);
  free(first);
  return order;
}

static uint32_t probe_at(const Repair *repair, size_t position) {
  const TestOrder *order = repair->order;
  if (position < order->first)
    return order->probes.items[position];
  if (position < order->first + repair->turn->shared)
    return repair->turn->counterexamples->items[position - order->first];
  return order->probes.items[position - repair->turn->shared];
}

static bool is_positive(const Repair *repair, uint32_t probe) {
  return probe < repair->level->probes->positives;
}

/* Follow the wanted program's proof of a failed positive from the top, through the rules that the
 * program has. It leaves them at a call that was made, by a rule whose minimal rule fires on it. */
void list_rules(Repair *repair, Word heads, bool firing) {
  const Level *level = repair->level;
  if (repair->count >= level->most_rules)
    return;
  firing &= pruning_on(repair->run, PRUNE_FIRING);
  repair->result->cut |= level->seeds.cut;
  bool awaited = false;
  for (uint32_t i = 0; i < level->seeds.all.count; i++) {
    const Seed *seed = &level->seeds.all.items[i];
    if (!i || seed->head != seed[-1].head)
      awaited = !firing || tabling_awaits(&repair->tabling, seed->head);
    if (!repair_affords(repair, repair->shape.size + seed->length + 1))
      return;
    if (pruned_if(repair->run, PRUNE_FIRING, !awaited) ||
        pruned_if(repair->run, PRUNE_SIBLINGS, bitset_has(repair->left_out, i)) ||
        !(heads >> head_number(&level->shaping, seed->head) & 1))
      continue;
    arena_clear(&repair->passing);
    Callable *callable = seed_callable(repair, i, &repair->passing);
    repair->tabling.steps++;
    if (repair_admits(repair, repair->count, &callable->rule, &(Shape){0}) &&
        !pruned_if(repair->run, PRUNE_FIRING,
                   firing && !tabling_would_fire(&repair->tabling, callable)))
      VEC_PUSH(repair->revisions, (Revision){ADD_RULE, (uint8_t)repair->count, .index = i});
  }
}

/* For a failed positive. The tables must hold its calls, and others only add branches. */
static void generalise(Repair *repair, size_t position) {
  const Shaping *shaping = &repair->level->shaping;
  unsigned smallest =
      shaping->must_invent ? SMALLEST_RULE : MIN(shaping->smallest_exit, shaping->smallest_caller);
  if (!repair_affords(repair, repair->shape.size + smallest))
    return;
  if (position) {
    repair_restart(repair);
    repair_prove(repair, probe_at(repair, position));
  }
  list_rules(repair, repair->shape.heads, true);
}

/* Without invention a rule stays a base rule or a recursive one, so its place in the numbering is
 * known. If the constraints forbid every numbering, the program needs a further rule. */
static bool lacks_room_for_constraints(Repair *repair) {
  const Shaping *shaping = &repair->level->shaping;
  const Task *task = repair->space->task;
  unsigned smallest = MIN(shaping->smallest_exit, shaping->smallest_caller);
  if (!task->constraints || shaping->must_invent || task->targets.count > 1 ||
      repair_affords(repair, repair->shape.size + smallest))
    return false;
  const Draft *drafts[MOST_RULES];
  for (size_t i = 0; i < repair->count; i++)
    drafts[i] = &repair->versions[i]->draft;
  return space_forbids_program(repair->space, &repair->scratch, drafts, repair->count);
}

static void add_trace(Repair *repair, GoalEnd end) {
  if (end == GOAL_FAILED || end == GOAL_OVERRAN)
    return;
  Trace *trace = &repair->traces[repair->trace_count++];
  trace->count = 0;
  tabling_trace(&repair->tabling, trace);
}

/* For a proved negative, or a run that did not end. If no error is paid for, the later negatives
 * must fail too, so they offer a choice of traces. */
static void specialise(Repair *repair, size_t position, GoalEnd end) {
  if (!affords_literal(repair) || lacks_room_for_constraints(repair))
    return;
  repair->trace_count = 0;
  add_trace(repair, end);
  size_t last = repair->level->pays ? 0 : repair->order->first + repair->turn->shared;
  while (++position < last && end <= GOAL_PROVED &&
         repair->trace_count < (size_t)repair->run->tuning.traces)
    if (!is_positive(repair, probe_at(repair, position))) {
      end = repair_prove(repair, probe_at(repair, position));
      add_trace(repair, end);
    }
  list_literals(repair);
}

static void list_revisions(Repair *repair, size_t position, GoalEnd end) {
  uint32_t probe = probe_at(repair, position);
  if (position >= repair->order->first + repair->turn->shared)
    numbers_include(repair->turn->counterexamples, probe);
  if (list_amendments(repair, probe, end))
    return;
  if (end == GOAL_FAILED)
    generalise(repair, position);
  else
    specialise(repair, position, end);
}

/* The examples so far of one target and class. */
typedef struct {
  size_t group, seen, errors;
} ErrorRate;

static void count_example(const Repair *repair, uint32_t probe, ErrorRate *rate) {
  size_t group =
      2 * (size_t)repair->level->probes->all.items[probe].head + is_positive(repair, probe);
  if (group != rate->group)
    *rate = (ErrorRate){.group = group};
  rate->seen++;
  rate->errors += bitset_has(repair->paid_for, probe);
}

static bool may_pay(const Repair *repair, ErrorRate rate) {
  const Tuning *tuning = &repair->run->tuning;
  long allowed = tuning->free_errors + tuning->error_percent * (long)rate.seen / 100;
  return repair->level->pays && (!repair->level->impatient || (long)rate.errors <= allowed);
}

/* Tests the examples from `first` on, and returns the position of the one that it stops at. */
static size_t test_program(Repair *repair, size_t first) {
  size_t count = repair->order->probes.count + repair->turn->shared;
  ErrorRate rate = {0};
  repair_restart(repair);
  for (size_t position = 0; position < count; position++) {
    uint32_t probe = probe_at(repair, position);
    if (repair->level->pays)
      count_example(repair, probe, &rate);
    if (position < first || bitset_has(repair->paid_for, probe))
      continue;
    GoalEnd end = repair_prove(repair, probe);
    if (end == (is_positive(repair, probe) ? GOAL_PROVED : GOAL_FAILED))
      continue;
    list_revisions(repair, position, end);
    rate.errors++;
    if (end > GOAL_PROVED || !may_pay(repair, rate))
      return position;
    if (repair->revisions.count) {
      VEC_PUSH(repair->revisions, (Revision){PAY, .index = probe});
      return position;
    }
    repair_pay(repair, probe);
    if (!repair_affords(repair, repair->shape.least))
      return position;
  }
  repair_conclude(repair);
  return count;
}

ProgramNode *repair_expand(Repair *repair, const ProgramNode *parent, size_t branch) {
  if (!repair_enter(repair, parent, branch))
    return NULL;
  bool resumes = parent && parent->revisions[branch].kind == PAY;
  repair->result->programs += !resumes;
  repair->revisions.count = 0;
  size_t payments = repair->payments.count;
  size_t position = test_program(repair, resumes ? parent->position : 0);
  const Revisions *revisions = &repair->revisions;
  if (!revisions->count)
    return NULL;
  Arena *arena = repair->turn->arena;
  size_t paid = repair->payments.count - payments;
  ProgramNode *node = arena_allocate(arena, 1, sizeof *node);
  *node = (ProgramNode){
      {.branches = revisions->count},
      .revisions = arena_copy(arena, revisions->items, revisions->count, sizeof(Revision)),
      paid ? arena_copy(arena, repair->payments.items + payments, paid, sizeof(uint32_t)) : NULL,
      paid,
      position};
  repair_name_node(repair, node);
  return node;
}
