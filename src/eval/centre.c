/* A search leaves a threshold at one edge of the gap between the examples. New examples fall on
 * either side of the true one, so the middle is the best guess. */
#include "eval/coverage.h"
#include "eval/threshold.h"

#include <math.h>

/* Moving one threshold of a rule can widen another's gap. */
enum { ROUNDS = 2 };

typedef struct {
  Database *database;
  Rule *rules;
  size_t count;
  Examples examples; /* those of the rule in hand that no other rule proves */
  Word *proved;      /* by it */
} Centring;

typedef struct {
  const Terms *terms;
  const Predicate *predicate;
  size_t variable;
  double highest;
} Peak;

static bool raise_peak(void *data, const Term *values) {
  Peak *peak = data;
  double number;
  if (term_to_number(peak->terms, values[peak->variable], &number))
    peak->highest = fmax(peak->highest, threshold_level(peak->predicate, number));
  return false;
}

/* An example stays proved for as long as the level is no higher than its highest value. */
static double middle_level(const Centring *centring, Rule rule, size_t index) {
  Database *database = centring->database;
  Literal *literal = &rule.body[index];
  const Predicate *predicate = database_predicate(database, literal);
  double level = threshold_level(predicate, literal_threshold(literal));
  threshold_set_level(predicate, literal, -INFINITY);
  Plan plan;
  plan_fastest(database, &rule, (uint32_t)low_bits(rule.length), rule_head_vars(&rule), &plan);
  Solver solver = solver_new(database);
  Term values[MAX_VARS];
  double excluded = -INFINITY, admitted = INFINITY;
  for (size_t i = 0; i < centring->examples.count && !run_stopped(database->task->run); i++) {
    Peak peak = {database->terms, predicate, literal->args[0], -INFINITY};
    bind_example(&centring->examples.items[i], rule.head.arity, values);
    solve_each(&solver, &plan, values, raise_peak, &peak);
    if (bitset_has(centring->proved, i))
      admitted = fmin(admitted, peak.highest);
    else
      excluded = fmax(excluded, peak.highest);
  }
  solver_free(&solver);
  return isfinite(admitted) ? level_between(database->terms, predicate, excluded, admitted) : level;
}

static const Target *target_of(const Database *database, const Rule *rule) {
  return &database->task->targets.items[rule->head.predicate];
}

/* A looser threshold may let a value through to a call that throws, so each move is checked. */
static bool proves_the_same(const Centring *centring, const Rule *rule) {
  Database *database = centring->database;
  const Target *target = target_of(database, rule);
  Word *proved = bitset_new(target->positives.count + target->negatives.count);
  bool same =
      rule_coverage(database, rule, &target->positives, proved) &&
      rule_coverage(database, rule, &target->negatives, proved) &&
      rule_coverage(database, rule, &centring->examples, proved) &&
      !memcmp(proved, centring->proved, bitset_words(centring->examples.count) * sizeof *proved);
  free(proved);
  return same;
}

static bool has_constants(const Database *database, const Rule *rule) {
  bool found = counted_constants(database->predicates.items[rule_start(rule)]);
  for (size_t i = 0; i < rule->length; i++)
    found |= counted_constants(database_predicate(database, &rule->body[i])) > 0;
  return found;
}

/* A rule with constants keeps even what others prove, since it must cover two positives. */
static bool gather_own(Centring *centring, const Rule *rule, const Examples *examples) {
  Word *taken = bitset_new(examples->count), *proved = bitset_new(examples->count);
  bool finished = true, shares = !has_constants(centring->database, rule);
  for (const Rule *other = centring->rules; other < centring->rules + centring->count; other++)
    if (shares && other != rule && other->head.predicate == rule->head.predicate) {
      finished &= rule_coverage(centring->database, other, examples, proved);
      bitset_or(taken, taken, proved, bitset_words(examples->count));
    }
  for (size_t i = 0; i < examples->count; i++)
    if (!bitset_has(taken, i))
      VEC_PUSH(centring->examples, examples->items[i]);
  free(taken);
  free(proved);
  return finished;
}

static void centre_rule(Centring *centring, Rule *rule, uint32_t thresholds) {
  Database *database = centring->database;
  const Target *target = target_of(database, rule);
  centring->examples.count = 0;
  bool ready = gather_own(centring, rule, &target->positives) &&
               gather_own(centring, rule, &target->negatives);
  centring->proved = bitset_new(centring->examples.count);
  if (ready && rule_coverage(database, rule, &centring->examples, centring->proved))
    EACH_BIT (i, thresholds) {
      Rule moved = *rule;
      threshold_set_level(database_predicate(database, &rule->body[i]), &moved.body[i],
                          middle_level(centring, *rule, i));
      if (!literal_equal(&moved.body[i], &rule->body[i]) && proves_the_same(centring, &moved))
        *rule = moved;
    }
  free(centring->proved);
}

void centre_thresholds(Database *database, Rule *rules, size_t count) {
  Centring centring = {database, rules, .count = count};
  for (int round = 0; round < ROUNDS; round++)
    for (Rule *rule = rules; rule < rules + count; rule++) {
      uint32_t thresholds = 0;
      for (size_t i = 0; i < rule->length; i++)
        thresholds |= (uint32_t)is_threshold(database_predicate(database, &rule->body[i])) << i;
      if (thresholds)
        centre_rule(&centring, rule, thresholds);
    }
  VEC_FREE(centring.examples);
}
