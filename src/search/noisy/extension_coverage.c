#include "search/noisy/extension_coverage.h"

enum { STEPS_PER_CALL = 4, STEPS_PER_TEST = 20 };

ExtensionTester extension_tester_new(Sample *sample, long allowance) {
  return (ExtensionTester){part_bindings_new(sample), allowance, sample_set(sample),
                           .spare = sample_set(sample)};
}

void extension_tester_free(ExtensionTester *tester) {
  part_bindings_free(&tester->part);
  free(tester->cover);
  free(tester->spare);
}

/* The test of one extension. Its `rest` is the literals after the part. */
typedef struct {
  PartBindings *part;
  const Rule *rule;
  const Grouping *grouping;
  const Word *undecided; /* the keys to try one by one */
  bool looked_up;        /* the index shows that no listed row of theirs fits */
  VarSet from_rows;      /* the part's own variables that the rest reads */
  bool total;            /* the rest has held on every row so far */
  bool has_whole;
  bool floundered; /* on some example (Solver.floundered) */
  Plan rest, whole;
  const Step *step; /* the rest, if that is one literal */
} ExtensionTrial;

static inline Truth try_row(ExtensionTrial *trial, Term *values) {
  if (!trial->step)
    return part_bindings_solve(trial->part, &trial->rest, values, NULL, NULL);
  trial->part->steps += trial->step->index ? 1 : STEPS_PER_CALL;
  return step_extend(trial->part->solver.database, trial->step, values);
}

static Truth solve_whole(ExtensionTrial *trial, Term *values) {
  const Rule *rule = trial->rule;
  if (!trial->has_whole &&
      !plan_fastest(trial->part->solver.database, rule, (uint32_t)low_bits(rule->length),
                    rule_head_vars(rule), &trial->whole))
    return UNKNOWN;
  trial->has_whole = true;
  Truth truth = part_bindings_solve(trial->part, &trial->whole, values, NULL, NULL);
  trial->floundered |= trial->part->solver.floundered;
  return trial->part->solver.floundered ? NO : truth;
}

/* While the rest may still be total, every row is tried; afterwards, only until one fits. */
static inline Truth try_example(ExtensionTrial *trial, size_t example) {
  PartBindings *part = trial->part;
  const GroupRows *span = part_bindings_of(part, example);
  Term values[MAX_VARS];
  for (size_t i = 0; i < part->arity; i++)
    values[i] = part->sample->args[example][i];
  bool found = false, unsure = span->partial;
  trial->total &= !unsure;
  for (size_t i = 0; !trial->looked_up && i < span->count && (!found || trial->total); i++) {
    EACH_BIT (v, trial->from_rows)
      values[v] = part->rows.items[span->start + i * part->width + v];
    Truth truth = try_row(trial, values);
    found |= truth == YES;
    unsure |= truth == UNKNOWN;
    trial->total &= truth == YES;
  }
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
  trial->undecided = trial->grouping->keys;
  uint32_t rest = (uint32_t)(low_bits(rule->length) & ~low_bits(part->length));
  if (!plan_fastest(part->solver.database, rule, rest, given, &trial->rest))
    return false;
  trial->step = count_bits(rest) == 1 ? &trial->rest.steps[trial->rest.length - 1] : NULL;
  return true;
}

static void narrow_trial(ExtensionTrial *trial, ExtensionTester *tester, LiteralCoverage coverage) {
  size_t words = tester->part.sample->words;
  bitset_or(tester->spare, coverage.holds, coverage.partial, words);
  trial->undecided = tester->spare;
  trial->total = bitset_count(tester->spare, words) ==
                 bitset_count_and(tester->part.scope, trial->grouping->keys, words);
}

/* Sets the tester's cover to the keys that are known to be covered. */
static bool start_trial(ExtensionTrial *trial, ExtensionTester *tester, const Rule *rule) {
  PartBindings *part = &tester->part;
  size_t words = part->sample->words;
  LiteralCoverage coverage;
  trial->part = part;
  trial->rule = rule;
  trial->has_whole = trial->floundered = false;
  trial->total = rule->length == part->length + 1;
  LookupResult kind = trial->total ? part_bindings_look_up(part, &rule->body[part->length],
                                                           tester->spare, &coverage)
                                   : NOT_INDEXED;
  trial->looked_up = kind == EXACT;
  if (kind != EXACT) {
    memset(tester->cover, 0, words * sizeof(Word));
    if (!plan_rest(trial))
      return false;
    if (kind == UPPER_BOUND)
      narrow_trial(trial, tester, coverage);
    return true;
  }
  memcpy(tester->cover, coverage.holds, words * sizeof(Word));
  trial->grouping = coverage.grouping;
  trial->undecided = coverage.partial;
  trial->total = coverage.always && bitset_next(coverage.partial, words, 0) == SIZE_MAX;
  return true;
}

/* Decides the keys in the words from `from` to `to`, and adds the rest of each covered group. */
static bool decide(ExtensionTrial *trial, ExtensionTester *tester, size_t from, size_t to) {
  PartBindings *part = trial->part;
  /* A word's worth is granted ahead, so that one dear example does not end the test. */
  long limit = part->steps + WORD_BITS * tester->allowance;
  for (size_t w = from; w < to; w++) {
    EACH_BIT (bit, part->scope[w] & trial->undecided[w] & ~tester->cover[w]) {
      Truth truth = try_example(trial, w * WORD_BITS + bit);
      if (truth == UNKNOWN || (tester->allowance && part->steps > (limit += tester->allowance)) ||
          run_stopped(part->sample->run))
        return false;
      tester->cover[w] |= (Word)(truth == YES) << bit;
    }
    part->steps += grouping_spread(part->sample, trial->grouping, tester->cover, w);
  }
  return true;
}

ExtensionResult test_extension(ExtensionTester *tester, const Rule *rule, size_t support,
                               CoverCounts *tally) {
  PartBindings *part = &tester->part;
  const Sample *sample = part->sample;
  assert(rule->length > part->length);
  ExtensionTrial trial;
  part->steps += STEPS_PER_TEST + (long)sample->words / 4;
  if (!start_trial(&trial, tester, rule) || !decide(&trial, tester, 0, sample->split))
    return DOUBTFUL;
  if (bitset_count(tester->cover, sample->split) < support && !trial.floundered)
    return TOO_RARE;
  if (!decide(&trial, tester, sample->split, sample->words))
    return DOUBTFUL;
  *tally = sample_tally(sample, tester->cover, tester->cover);
  if (trial.floundered)
    return FLOUNDERING;
  return trial.total && part->length && trial.grouping == part->grouping ? TOTAL : MEASURED;
}
