#include "search/recursive/repair.h"

enum {
  /* Subtrees from this depth are the jobs of the threads. */
  JOB_DEPTH = 2,
  /* Each thread keeps so many seeds compiled. */
  KEPT_SEEDS = 4096,
  FIRST_PROBES = 12,
  /* An impatient search gives up on more errors than this, plus a share of the examples seen. */
  FREE_ERRORS = 3,
  ERROR_PERCENT = 35,
};

/* The smallest few, which fail fastest, and then a spread of the rest. */
static void choose_probes(const Level *level, size_t first, size_t end, Numbers *chosen) {
  size_t wanted = FIRST_PROBES * level->shaping.space->task->targets.count;
  size_t stride = level->pays ? 1 : MAX(1, 2 * (end - first) / wanted);
  for (size_t i = first; i < end; i += chosen->count < wanted / 2 ? 1 : stride)
    if (!bitset_has(level->probes->lost, i))
      VEC_PUSH(*chosen, (uint32_t)i);
}

void repair_choose_probes(Repair *repair) {
  const Level *level = repair->level;
  repair->positives.count = repair->negatives.count = 0;
  choose_probes(level, 0, level->probes->positives, &repair->positives);
  choose_probes(level, level->probes->positives, level->probes->all.count, &repair->negatives);
}

static void keep_rules(Repair *repair, const Drafts *drafts);

void repair_init(Repair *repair, const Level *level, struct Worker *worker) {
  const Probes *probes = level->probes;
  *repair =
      (Repair){level,
               worker,
               tabling_new(level->shaping.space->database),
               .shape = shape_of(&level->shaping, NULL, 0),
               .paid = probes->floor,
               .bound = level->bound,
               .left_out = bitset_new(level->seeds.all.count),
               .forgiven = duplicate(probes->lost, bitset_words(probes->all.count), sizeof(Word)),
               .seed_callables = NEW(Callable *, MIN(level->seeds.all.count, KEPT_SEEDS))};
  repair_choose_probes(repair);
  if (level->kept)
    keep_rules(repair, level->kept);
}

void repair_free(Repair *repair) {
  tabling_free(&repair->tabling);
  space_scratch_free(&repair->scratch);
  free(repair->left_out);
  free(repair->forgiven);
  free(repair->seed_callables);
  VEC_FREE(repair->seed_trail);
  VEC_FREE(repair->probe_trail);
  VEC_FREE(repair->move_trail);
  VEC_FREE(repair->ceilings);
  VEC_FREE(repair->positives);
  VEC_FREE(repair->negatives);
  VEC_FREE(repair->moves);
  VEC_FREE(repair->spare_moves);
  VEC_FREE(repair->verdicts);
  for (size_t i = 0; i < TRACES; i++)
    VEC_FREE(repair->traces[i]);
  for (size_t i = 0; i < COUNT_OF(repair->arenas); i++)
    arena_free(&repair->arenas[i]);
  arena_free(&repair->seed_arena);
}

bool repair_affords(Repair *repair, unsigned size) {
  const Level *level = repair->level;
  if (size > level->most_size || repair->paid + level->cost->literal * size >= repair->bound)
    return false;
  repair->cut |= size > level->size;
  return size <= level->size;
}

Callable *callable_new(const Space *space, const Draft *draft, Arena *arena) {
  Callable *callable = arena_allocate(arena, 1, sizeof *callable);
  *callable = (Callable){draft->rule, rule_has_call(space->database, &draft->rule), NULL, arena};
  space_order(space, &callable->rule);
  return callable;
}

/* Sets the shape of the program with `rule` in its place, and says whether to search it. */
static bool admits(Repair *repair, size_t place, const Rule *rule, Shape *shape) {
  const Shaping *shaping = &repair->level->shaping;
  const Rule *before = repair->rules[place];
  repair->rules[place] = rule;
  *shape = shape_of(shaping, repair->rules, MAX(repair->count, place + 1));
  repair->rules[place] = before;
  return shape_is_canonical(shaping, repair->shape, *shape, rule) &&
         repair_affords(repair, shape->least);
}

static void put(Repair *repair, size_t place, Version *version) {
  repair->versions[place] = version;
  repair->callables[place] = version->callable;
  repair->rules[place] = &version->draft.rule;
}

static void keep_rules(Repair *repair, const Drafts *drafts) {
  const Shaping *shaping = &repair->level->shaping;
  Arena *arena = &repair->seed_arena;
  VEC_EACH (draft, *drafts) {
    Version version = {*draft, callable_new(shaping->space, draft, arena), .arena = arena,
                       .moves = arena_allocate(arena, 1, sizeof(Move))};
    put(repair, repair->count++, arena_copy(arena, &version, 1, sizeof version));
  }
  repair->shape = shape_of(shaping, repair->rules, repair->count);
}

/* Without invention a rule stays a base rule or a recursive one, so its place in the numbering is
 * known. If the constraints forbid every numbering, the program needs a further rule. */
static bool lacks_room_for_constraints(Repair *repair) {
  const Shaping *shaping = &repair->level->shaping;
  if (!shaping->space->task->constraints || shaping->must_invent ||
      shaping->space->task->targets.count > 1 ||
      repair_affords(repair,
                     repair->shape.size + MIN(shaping->smallest_exit, shaping->smallest_caller)))
    return false;
  const Draft *drafts[MOST_RULES];
  for (size_t i = 0; i < repair->count; i++)
    drafts[i] = &repair->versions[i]->draft;
  return space_forbids_program(shaping->space, &repair->scratch, drafts, repair->count);
}

static void descend(Repair *repair, size_t place, Version *version, Shape shape) {
  Shape before = repair->shape;
  size_t count = repair->count;
  put(repair, place, version);
  repair->count = MAX(count, place + 1);
  repair->shape = shape;
  if (++repair->depth < JOB_DEPTH)
    repair_visit(repair);
  else
    worker_offer_job(repair->worker, repair_visit);
  repair->depth--;
  repair->shape = before;
  repair->count = count;
  if (version->parent)
    put(repair, place, version->parent);
}

static Arena *child_arena(Repair *repair) {
  arena_clear(&repair->arenas[repair->depth + 1]);
  return &repair->arenas[repair->depth + 1];
}

void repair_add_literals(Repair *repair) {
  const Space *space = repair->level->shaping.space;
  Specialisation *chosen = NULL;
  size_t count = blame_literals(repair, &chosen);
  for (size_t i = 0; i < count && !worker_done(repair->worker); i++) {
    Version child, *parent = repair->versions[chosen[i].rule];
    Move *move = &parent->moves[chosen[i].move];
    draft_extend(space, &parent->draft, move, &child.draft);
    Shape shape;
    if (!draft_unfolds_away(space, &repair->scratch, &child.draft) &&
        admits(repair, chosen[i].rule, &child.draft.rule, &shape)) {
      child.arena = child_arena(repair);
      child.callable = callable_new(space, &child.draft, child.arena);
      child.parent = parent;
      child.moves = NULL;
      descend(repair, chosen[i].rule, &child, shape);
    }
    if (pruning_on(space->task->run, PRUNE_SIBLINGS)) {
      move->cover = 0;
      VEC_PUSH(repair->move_trail, move);
    }
  }
}

static Callable *seed_callable(Repair *repair, size_t index, Arena *arena) {
  if (index < KEPT_SEEDS && repair->seed_callables[index])
    return repair->seed_callables[index];
  const Space *space = repair->level->shaping.space;
  Draft draft;
  seed_draft(space, &repair->level->seeds.all.items[index], &draft);
  if (index >= KEPT_SEEDS)
    return callable_new(space, &draft, arena);
  return repair->seed_callables[index] = callable_new(space, &draft, &repair->seed_arena);
}

/* Follow the wanted program's proof of a failed positive from the top, through the rules that the
 * program has. It leaves them at a call that was made, by a rule whose seed fires on that call. */
static void choose_seeds(Repair *repair, Word heads, bool firing, Numbers *chosen) {
  const Level *level = repair->level;
  repair->cut |= level->seeds.cut;
  bool awaited = false;
  for (uint32_t i = 0; i < level->seeds.all.count; i++) {
    const Seed *seed = &level->seeds.all.items[i];
    if (!i || seed->head != seed[-1].head)
      awaited = !firing || tabling_awaits(&repair->tabling, seed->head);
    if (!repair_affords(repair, repair->shape.size + seed->length + 1))
      return;
    if (!awaited || bitset_has(repair->left_out, i) ||
        !(heads >> head_number(&level->shaping, seed->head) & 1))
      continue;
    Callable *callable = seed_callable(repair, i, child_arena(repair));
    repair->tabling.steps++;
    if (admits(repair, repair->count, &callable->rule, &(Shape){0}) &&
        (!firing || tabling_would_fire(&repair->tabling, callable)))
      VEC_PUSH(*chosen, i);
  }
}

void repair_add_rules(Repair *repair, Word heads, bool firing) {
  const Level *level = repair->level;
  const Space *space = level->shaping.space;
  Numbers chosen = {0};
  if (repair->count < level->most_rules)
    choose_seeds(repair, heads, firing && pruning_on(space->task->run, PRUNE_FIRING), &chosen);
  for (size_t i = 0; i < chosen.count && !worker_done(repair->worker); i++) {
    Version child;
    child.seed = &level->seeds.all.items[chosen.items[i]];
    child.arena = child_arena(repair);
    child.callable = seed_callable(repair, chosen.items[i], child.arena);
    child.parent = NULL;
    child.moves = NULL;
    seed_draft(space, child.seed, &child.draft);
    Shape shape;
    admits(repair, repair->count, &child.draft.rule, &shape);
    descend(repair, repair->count, &child, shape);
    if (pruning_on(space->task->run, PRUNE_SIBLINGS)) {
      bitset_add(repair->left_out, chosen.items[i]);
      VEC_PUSH(repair->seed_trail, chosen.items[i]);
    }
  }
  VEC_FREE(chosen);
}

/* `errors` and `seen` count within the example's class. */
static bool pay(Repair *repair, uint32_t probe, size_t errors, size_t seen) {
  const Level *level = repair->level;
  if (!level->pays || (level->impatient && errors > FREE_ERRORS + ERROR_PERCENT * seen / 100))
    return false;
  repair->paid += level->probes->all.items[probe].price;
  bitset_add(repair->forgiven, probe);
  VEC_PUSH(repair->probe_trail, probe);
  return repair_affords(repair, repair->shape.least) && !worker_done(repair->worker);
}

static void add_trace(Repair *repair, GoalEnd end) {
  if (end == GOAL_OVERRAN)
    return;
  Trace *trace = &repair->traces[repair->trace_count++];
  trace->count = 0;
  tabling_trace(&repair->tabling, trace);
}

/* Branches on the literals for a probe that was just proved or did not end. Without paying, the
 * later negatives must be undone too, so they offer a choice of traces. */
static void undo(Repair *repair, GoalEnd end, size_t next_negative) {
  if (!repair_affords(repair, repair->shape.least + !repair->shape.owes_a_call) ||
      lacks_room_for_constraints(repair))
    return;
  repair->trace_count = 0;
  add_trace(repair, end);
  for (size_t i = next_negative; end == GOAL_PROVED && !repair->level->pays &&
                                 i < repair->negatives.count && repair->trace_count < TRACES;
       i++) {
    GoalEnd next = repair_prove(repair, repair->negatives.items[i]);
    end = next ? next : end;
    if (next)
      add_trace(repair, next);
  }
  long nodes = repair->nodes;
  repair_add_literals(repair);
  if (repair->nodes != nodes || !worker_in_job(repair->worker))
    repair_restart(repair);
}

static void cover(Repair *repair, size_t index) {
  uint32_t *probes = repair->positives.items, probe = probes[index];
  const Shaping *shaping = &repair->level->shaping;
  unsigned smallest =
      shaping->must_invent ? SMALLEST_RULE : MIN(shaping->smallest_exit, shaping->smallest_caller);
  if (repair_affords(repair, repair->shape.size + smallest)) {
    /* The tables must hold this positive's calls, and no others. */
    if (index) {
      repair_restart(repair);
      repair_prove(repair, probe);
    }
    repair_add_rules(repair, repair->shape.heads, true);
    repair_restart(repair);
  } else if (index && !repair->level->pays && worker_in_job(repair->worker)) {
    probes[index] = probes[index - 1];
    probes[index - 1] = probe;
  }
}

/* These two return whether the program gets past the probes of one class. */
static bool run_positives(Repair *repair, size_t target) {
  for (size_t i = 0, errors = 0, seen = 0; i < repair->positives.count; i++) {
    uint32_t probe = repair->positives.items[i];
    if (repair->level->probes->all.items[probe].head != target)
      continue;
    seen++;
    bool forgiven = bitset_has(repair->forgiven, probe);
    GoalEnd end = forgiven ? GOAL_FAILED : repair_prove(repair, probe);
    if (end > GOAL_PROVED) {
      if (!repair_amend(repair, probe, end))
        undo(repair, end, 0);
      return false;
    }
    errors += end == GOAL_FAILED;
    if (end == GOAL_FAILED && !forgiven) {
      if (!repair_amend(repair, probe, end))
        cover(repair, i);
      if (!pay(repair, probe, errors, seen))
        return false;
    }
  }
  return true;
}

static bool run_negatives(Repair *repair, size_t target) {
  for (size_t i = 0, errors = 0, seen = 0; i < repair->negatives.count; i++) {
    uint32_t probe = repair->negatives.items[i];
    if (repair->level->probes->all.items[probe].head != target)
      continue;
    seen++;
    bool forgiven = bitset_has(repair->forgiven, probe);
    GoalEnd end = forgiven ? GOAL_PROVED : repair_prove(repair, probe);
    errors += end != GOAL_FAILED;
    if (end != GOAL_FAILED && !forgiven) {
      if (!repair_amend(repair, probe, end))
        undo(repair, end, i + 1);
      if (end != GOAL_PROVED || !pay(repair, probe, errors, seen))
        return false;
    }
  }
  return true;
}

static void unwind(Word *set, Numbers *trail, size_t kept) {
  while (trail->count > kept)
    bitset_remove(set, trail->items[--trail->count]);
}

RepairMark repair_mark(const Repair *repair) {
  return (RepairMark){repair->seed_trail.count, repair->probe_trail.count, repair->move_trail.count,
                      repair->ceilings.count, repair->paid};
}

void repair_unwind(Repair *repair, RepairMark mark) {
  repair->paid = mark.paid;
  repair->ceilings.count = mark.ceilings;
  unwind(repair->left_out, &repair->seed_trail, mark.seeds);
  unwind(repair->forgiven, &repair->probe_trail, mark.probes);
  while (repair->move_trail.count > mark.moves)
    repair->move_trail.items[--repair->move_trail.count]->cover = ~(Word)0;
}

void repair_visit(Repair *repair) {
  RepairMark mark = repair_mark(repair);
  repair->nodes++;
  repair_restart(repair);
  /* One target after another, so that their alternatives add up more than they multiply. */
  size_t target = 0, targets = repair->level->shaping.space->task->targets.count;
  while (target < targets && run_positives(repair, target) && run_negatives(repair, target))
    target++;
  if (target == targets)
    worker_offer_job(repair->worker, repair_conclude);
  repair_unwind(repair, mark);
}
