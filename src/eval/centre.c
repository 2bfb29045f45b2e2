#include "eval/centre.h"

#include "eval/coverage.h"

#include <math.h>

typedef struct {
  Database *database;

  Literal *literal;
  const Rerun *rerun;
  uint32_t *order; /* of the examples: if they were sorted, each in move_to would narrow the gap */
} MovingThreshold;

static void move_to(const MovingThreshold *moving, double level) {
  threshold_set_level(moving->database, moving->literal, (ThresholdLevel){.nearest = level});
  moving->rerun->changed(moving->rerun->data);
}

/* Doubles in order, as integers: 64 halvings then reach any of them. This is its own inverse. */
typedef union {
  double level;
  int64_t rank;
} OrderedDouble;

static OrderedDouble reorder(OrderedDouble number) {
  return (OrderedDouble){.rank = number.rank < 0 ? number.rank ^ INT64_MAX : number.rank};
}

static double last_agreeing(const MovingThreshold *moving, size_t example, double agreeing,
                            double differing) {
  int64_t good = reorder((OrderedDouble){agreeing}).rank,
          bad = reorder((OrderedDouble){differing}).rank;
  for (;;) {
    int64_t middle = (good >> 1) + (bad >> 1) + (good & bad & 1);
    if (middle == good || middle == bad)
      return reorder((OrderedDouble){.rank = good}).level;
    move_to(moving, reorder((OrderedDouble){.rank = middle}).level);
    *(moving->rerun->agrees(moving->rerun->data, example) ? &good : &bad) = middle;
  }
}

/* How far the level can go from `start` towards `edge`. Few examples narrow it, so this costs
 * little more than one run of each. */
static double find_edge(const MovingThreshold *moving, double start, double edge) {
  const Rerun *rerun = moving->rerun;
  move_to(moving, edge);
  for (size_t i = 0;
       i < rerun->examples && edge != start && !run_stopped(moving->database->task->run); i++)
    if (!rerun->agrees(rerun->data, moving->order[i]))
      move_to(moving, edge = last_agreeing(moving, moving->order[i], start, edge));
  return edge;
}

static bool all_agree(const MovingThreshold *moving, ThresholdLevel level) {
  const Rerun *rerun = moving->rerun;
  threshold_set_level(moving->database, moving->literal, level);
  rerun->changed(rerun->data);
  for (size_t i = 0; i < rerun->examples; i++)
    if (run_stopped(moving->database->task->run) || !rerun->agrees(rerun->data, i))
      return false;
  return true;
}

/* The choice is checked, since a looser threshold may let a value through to a call that throws,
 * and a gap between exact numbers may hold no double. */
static void centre(const MovingThreshold *moving) {
  const Database *database = moving->database;
  ThresholdLevel start = threshold_level(database, moving->literal);
  ThresholdLevel admitted = {.nearest = find_edge(moving, start.nearest, INFINITY)};
  ThresholdLevel excluded = {.nearest =
                                 nextafter(find_edge(moving, start.nearest, -INFINITY), -INFINITY)};
  if (level_is_finite(admitted) &&
      all_agree(moving, level_between(database, moving->literal, excluded, admitted)))
    return;
  threshold_set_level(database, moving->literal, start);
  moving->rerun->changed(moving->rerun->data);
}

static bool rule_has_threshold(const Database *database, const Rule *rule) {
  for (size_t i = 0; i < rule->length; i++)
    if (is_threshold(database_predicate(database, &rule->body[i])))
      return true;
  return false;
}

void centre_rule(Database *database, Rule *rule, const Rerun *rerun) {
  uint32_t *order = NEW(uint32_t, rerun->examples);
  for (uint32_t i = 0; i < rerun->examples; i++)
    order[i] = i;
  random_shuffle(&(Random){0}, order, rerun->examples);
  for (Literal *literal = rule->body; literal < rule->body + rule->length; literal++)
    if (is_threshold(database_predicate(database, literal)))
      centre(&(MovingThreshold){database, literal, rerun, order});
  free(order);
}

/* One rule of a program without calls. */
typedef struct {
  Solver solver;
  const Rule *rule;
  Plan plan;
  Examples examples;
  Word *proved, *shared; /* by the rule at first, and by the others */
} FlatRerun;

static void plan_again(void *data) {
  FlatRerun *flat = data;
  plan_as_written(flat->solver.database, flat->rule, &flat->plan);
}

static bool proves_as_before(void *data, size_t example) {
  FlatRerun *flat = data;
  Term values[MAX_VARS];
  bind_example(&flat->examples.items[example], flat->rule->head.arity, values);
  Truth truth = solve_as_prolog(&flat->solver, &flat->plan, values);
  return truth != UNKNOWN &&
         (bitset_has(flat->shared, example) || (truth == YES) == bitset_has(flat->proved, example));
}

static bool has_constants(const Database *database, const Rule *rule) {
  bool found = counted_constants(database->predicates.items[rule_start(rule)]);
  for (size_t i = 0; i < rule->length; i++)
    found |= counted_constants(database_predicate(database, &rule->body[i])) > 0;
  return found;
}

/* A rule with constants keeps even what others prove, since it must cover two positives. */
static bool note_coverage(FlatRerun *flat, const Rule *rules, size_t count) {
  Database *database = flat->solver.database;
  const Rule *rule = flat->rule;
  bool finished = true, shares = !has_constants(database, rule);
  for (const Rule *other = rules; shares && other < rules + count; other++)
    if (other != rule && other->head.predicate == rule->head.predicate) {
      finished &= rule_coverage(database, other, &flat->examples, flat->proved);
      bitset_or(flat->shared, flat->shared, flat->proved, bitset_words(flat->examples.count));
    }
  return finished && rule_coverage(database, rule, &flat->examples, flat->proved);
}

static void centre_among(Database *database, Rule *rule, const Rule *rules, size_t count) {
  const Target *target = &database->task->targets.items[rule->head.predicate];
  FlatRerun flat = {solver_new(database), .rule = rule};
  VEC_APPEND(flat.examples, target->positives.items, target->positives.count);
  VEC_APPEND(flat.examples, target->negatives.items, target->negatives.count);
  flat.proved = bitset_new(flat.examples.count);
  flat.shared = bitset_new(flat.examples.count);
  if (note_coverage(&flat, rules, count))
    centre_rule(database, rule, &(Rerun){&flat, flat.examples.count, plan_again, proves_as_before});
  free(flat.proved);
  free(flat.shared);
  VEC_FREE(flat.examples);
  solver_free(&flat.solver);
}

void centre_thresholds(Database *database, Rule *rules, size_t count) {
  for (int round = 0; round < CENTRING_ROUNDS; round++)
    for (Rule *rule = rules; rule < rules + count; rule++)
      if (rule_has_threshold(database, rule))
        centre_among(database, rule, rules, count);
}
