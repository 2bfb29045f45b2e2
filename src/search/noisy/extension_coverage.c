#include "search/noisy/extension_coverage.h"

enum { STEPS_PER_CALL = 6, STEPS_PER_EXAMPLE = 2, STEPS_PER_TEST = 20 };

ExtensionTester extension_tester_new(Sample *sample, long allowance) {
  Solver solver = solver_new(sample->space->database);
  /* Another part may guard the call. Whether Prolog can run a rule is settled in join_clause(). */
  solver.errors_fail = true;
  return (ExtensionTester){sample, solver, .allowance = allowance, .cover = sample_set(sample),
                           .spare = sample_set(sample)};
}

void extension_tester_free(ExtensionTester *tester) {
  for (size_t level = 0; level < COUNT_OF(tester->levels); level++) {
    part_bindings_free(tester->levels[level]);
    row_sets_free(&tester->row_sets[level]);
  }
  literal_tables_free(&tester->for_unlisted);
  literal_tables_free(&tester->tables);
  solver_free(&tester->solver);
  free(tester->cover);
  free(tester->spare);
}

void extension_tester_load(ExtensionTester *tester, size_t level, size_t head, const Rule *rule,
                           size_t length, const Word *scope, PartBindings *prefix) {
  if (!tester->levels[level])
    tester->levels[level] = part_bindings_new(tester->sample, &tester->solver, &tester->steps);
  if (level)
    tester->levels[level - 1]->steps = &tester->uncounted;
  tester->level = level;
  tester->part = tester->levels[level];
  tester->part->steps = &tester->steps;
  part_bindings_load(tester->part, head, rule, length, scope, prefix);
  row_sets_start(&tester->row_sets[level], tester->part,
                 level ? &tester->row_sets[level - 1] : NULL);
  literal_tables_start(&tester->tables, tester->part, scope);
  tester->for_unlisted.part = NULL;
}

bool extension_tester_keep(ExtensionTester *tester, size_t level, size_t head, const Rule *rule,
                           const Word *scope) {
  PartBindings *part = tester->levels[level];
  if (!part || level > tester->level || part->head != head ||
      (level && !literal_equal(&part->rule.body[level - 1], &rule->body[level - 1])))
    return false;
  part->scope = scope;
  return true;
}

/* The test of one extension. Its `rest` is the literals after the part. */
typedef struct {
  PartBindings *part;
  const Rule *rule;
  LiteralTables *tables; /* their scope is what row sets have not decided */
  const Grouping *grouping;
  const Word *undecided;        /* the keys to try one by one */
  bool looked_up;               /* the index shows that no listed row of theirs fits */
  VarSet from_rows;             /* the part's own variables that the rest reads */
  bool total, spares_negatives; /* the rest has held on every row so far; on those of negatives */
  bool has_rest, has_whole;
  bool floundered; /* on some example (Solver.floundered) */
  Plan rest, whole;
  const Step *step; /* the rest, if that is one literal */
} ExtensionTrial;

static inline Truth try_row(ExtensionTrial *trial, Term *values) {
  if (!trial->step)
    return part_bindings_solve(trial->part, &trial->rest, values, NULL, NULL);
  *trial->part->steps += trial->step->index ? 1 + trial->step->index->key_count : STEPS_PER_CALL;
  return step_extend(trial->part->solver->database, trial->step, values);
}

static Truth solve_whole(ExtensionTrial *trial, Term *values) {
  const Rule *rule = trial->rule;
  if (!trial->has_whole &&
      !plan_fastest(trial->part->solver->database, rule, (uint32_t)low_bits(rule->length),
                    rule_head_vars(rule), &trial->whole))
    return UNKNOWN;
  trial->has_whole = true;
  Truth truth = part_bindings_solve(trial->part, &trial->whole, values, NULL, NULL);
  trial->floundered |= trial->part->solver->floundered;
  return trial->part->solver->floundered ? NO : truth;
}

/* While the rest may still be total, every row is tried; afterwards, only until one fits. */
static inline Truth try_example(ExtensionTrial *trial, size_t example) {
  PartBindings *part = trial->part;
  const GroupRows *span = part_bindings_of(part, example);
  Term values[MAX_VARS];
  for (size_t i = 0; i < part->arity; i++)
    values[i] = part->sample->args[example][i];
  *part->steps += STEPS_PER_EXAMPLE;
  bool found = false, unsure = span->partial;
  bool *always = bitset_has(trial->grouping->with_negatives, example) ? &trial->spares_negatives
                                                                      : &trial->total;
  *always &= !unsure;
  for (size_t i = 0; !trial->looked_up && i < span->count && (!found || *always); i++) {
    EACH_BIT (v, trial->from_rows)
      values[v] = part_bindings_rows(part, span)[i * part->width + v];
    Truth truth = try_row(trial, values);
    found |= truth == YES;
    unsure |= truth == UNKNOWN;
    *always &= truth == YES;
  }
  trial->total &= trial->spares_negatives;
  return found ? YES : unsure ? solve_whole(trial, values) : NO;
}

static bool plan_rest(ExtensionTrial *trial) {
  PartBindings *part = trial->part;
  const Rule *rule = trial->rule;
  VarSet head = rule_head_vars(rule), given = (VarSet)low_bits(part->width), read = 0;
  for (size_t i = part->length; i < rule->length; i++)
    read |= literal_vars(&rule->body[i]);
  trial->from_rows = read & given & ~head;
  trial->grouping = sample_grouping(part->sample, part->head, part->mentioned | (read & head));
  trial->has_rest = true;
  uint32_t rest = (uint32_t)(low_bits(rule->length) & ~low_bits(part->length));
  if (!plan_fastest(part->solver->database, rule, rest, given, &trial->rest))
    return false;
  trial->step = count_bits(rest) == 1 ? &trial->rest.steps[trial->rest.length - 1] : NULL;
  return true;
}

/* Leaves only the keys that the index does not refute. */
static void narrow_trial(ExtensionTrial *trial, ExtensionTester *tester, LiteralCoverage coverage,
                         size_t from, size_t to) {
  for (size_t w = from; w < to; w++) {
    tester->spare[w] = coverage.holds[w] | coverage.partial[w];
    Word refuted = trial->tables->scope[w] & coverage.grouping->keys[w] & ~tester->spare[w];
    trial->total &= !refuted;
    trial->spares_negatives &= !(refuted & coverage.grouping->with_negatives[w]);
  }
  trial->undecided = tester->spare;
}

static void accept_coverage(ExtensionTrial *trial, ExtensionTester *tester,
                            LiteralCoverage coverage, size_t from, size_t to) {
  Word partial = 0;
  for (size_t w = from; w < to; w++) {
    tester->cover[w] |= coverage.holds[w];
    partial |= coverage.partial[w];
  }
  trial->grouping = coverage.grouping;
  trial->undecided = coverage.partial;
  trial->total &= coverage.always && !partial;
  trial->spares_negatives &= coverage.spares_negatives && !partial;
}

/* Adds to the tester's cover the keys in the words from `from` to `to` that the index shows to be
 * covered, and leaves the others that may be undecided. */
static bool consult_index(ExtensionTrial *trial, ExtensionTester *tester, size_t from, size_t to) {
  const Rule *rule = trial->rule;
  LiteralCoverage coverage;
  LookupResult kind = rule->length == trial->part->length + 1
                          ? literal_tables_look_up(trial->tables, &rule->body[rule->length - 1], to,
                                                   tester->spare, &coverage)
                          : NOT_INDEXED;
  trial->looked_up = kind == EXACT;
  if (kind == EXACT) {
    accept_coverage(trial, tester, coverage, from, to);
    return true;
  }
  if (kind == UPPER_BOUND) {
    narrow_trial(trial, tester, coverage, from, to);
    trial->grouping = coverage.grouping;
    if (bitset_next(trial->undecided, to, from * WORD_BITS) == SIZE_MAX)
      return true;
  }
  if (!trial->has_rest && !plan_rest(trial))
    return false;
  trial->undecided = kind == NOT_INDEXED ? trial->grouping->keys : trial->undecided;
  return true;
}

/* Adds to the tester's cover what row sets show. Returns whether any key is left. */
static bool consult_row_sets(ExtensionTrial *trial, ExtensionTester *tester, bool negatives) {
  RowSets *sets = &tester->row_sets[tester->level];
  const Rule *rule = trial->rule;
  LiteralCoverage coverage;
  trial->tables = &tester->tables;
  if (rule->length != trial->part->length + 1 ||
      !row_sets_look_up(sets, &rule->body[rule->length - 1], negatives, tester->cover, &coverage))
    return true;
  accept_coverage(trial, tester, coverage, 0, 0);
  if (!sets->unlisted)
    return false;
  trial->tables = &tester->for_unlisted;
  if (!trial->tables->part)
    literal_tables_start(trial->tables, trial->part, sets->unlisted);
  return true;
}

/* Decides the positive keys or the negative ones, and adds the rest of each covered group. */
static bool decide(ExtensionTrial *trial, ExtensionTester *tester, bool negatives) {
  PartBindings *part = trial->part;
  const Sample *sample = part->sample;
  size_t from = negatives ? sample->split : 0, to = negatives ? sample->words : sample->split;
  if (consult_row_sets(trial, tester, negatives) && !consult_index(trial, tester, from, to))
    return false;
  /* A word's worth is granted ahead, so that one dear example does not end the test. */
  long limit = *part->steps + WORD_BITS * tester->allowance;
  for (size_t w = from; w < to; w++) {
    EACH_BIT (bit, trial->tables->scope[w] & trial->undecided[w] & ~tester->cover[w]) {
      Truth truth = try_example(trial, w * WORD_BITS + bit);
      if (truth == UNKNOWN || (tester->allowance && *part->steps > (limit += tester->allowance)) ||
          run_stopped(part->sample->run))
        return false;
      tester->cover[w] |= (Word)(truth == YES) << bit;
    }
    if (tester->cover[w] & trial->grouping->shared[w])
      *part->steps += grouping_spread(part->sample, trial->grouping, tester->cover, w);
  }
  return true;
}

ExtensionResult test_extension(ExtensionTester *tester, const Rule *rule, size_t support,
                               CoverCounts *tally) {
  PartBindings *part = tester->part;
  const Sample *sample = part->sample;
  assert(rule->length > part->length);
  ExtensionTrial trial;
  trial.part = part;
  trial.rule = rule;
  trial.has_rest = trial.has_whole = trial.floundered = tester->spares_negatives = false;
  trial.total = trial.spares_negatives = part->length && rule->length == part->length + 1;
  memset(tester->cover, 0, sample->words * sizeof(Word));
  *part->steps += STEPS_PER_TEST + (long)sample->words / 4;
  if (!decide(&trial, tester, false))
    return DOUBTFUL;
  if (bitset_count(tester->cover, sample->split) < support && !trial.floundered)
    return TOO_RARE;
  if (!decide(&trial, tester, true))
    return DOUBTFUL;
  *tally = sample_tally(sample, tester->cover, tester->cover);
  if (trial.floundered)
    return FLOUNDERING;
  tester->spares_negatives = trial.spares_negatives && trial.grouping == part->grouping;
  return trial.total && tester->spares_negatives ? TOTAL : MEASURED;
}
