#include "search/noisy/extension_coverage.h"

enum { STEPS_PER_CALL = 4, STEPS_PER_TEST = 20, KEYS_ALLOWED_FOR = 64 };

Probe probe_new(Sample *sample, long allowance) {
  return (Probe){bindings_new(sample), allowance, sample_set(sample), sample_set(sample)};
}

void probe_free(Probe *probe) {
  bindings_free(&probe->part);
  free(probe->cover);
  free(probe->spare);
}

typedef struct {
  Bindings *part;
  const Rule *rule;
  const Grouping *grouping;
  const Word *undecided; /* the keys to try one by one */
  bool judged;           /* no listed row of theirs fits */
  VarSet from_rows;      /* the part's own variables that the rest reads */
  bool total, has_whole;
  Plan rest, whole;
  const Step *step; /* the rest, if that is one literal */
} Trial;

static inline Truth try_row(Trial *trial, Term *values) {
  if (!trial->step)
    return bindings_solve(trial->part, &trial->rest, values, NULL, NULL);
  trial->part->steps += trial->step->index ? 1 : STEPS_PER_CALL;
  return step_extend(trial->part->solver.database, trial->step, values);
}

static Truth solve_whole(Trial *trial, Term *values) {
  const Rule *rule = trial->rule;
  if (!trial->has_whole &&
      !plan_fastest(trial->part->solver.database, rule, (uint32_t)low_bits(rule->length),
                    rule_head_vars(rule), &trial->whole))
    return UNKNOWN;
  trial->has_whole = true;
  return bindings_solve(trial->part, &trial->whole, values, NULL, NULL);
}

/* While the rest may still be total, every row is tried; afterwards, only until one fits. */
static inline Truth try_example(Trial *trial, size_t example) {
  Bindings *part = trial->part;
  const Span *span = bindings_of(part, example);
  Term values[MAX_VARS];
  for (size_t i = 0; i < part->arity; i++)
    values[i] = part->sample->args[example][i];
  bool found = false, unsure = span->partial;
  trial->total &= !unsure;
  for (size_t i = 0; !trial->judged && i < span->count && (!found || trial->total); i++) {
    EACH_BIT (v, trial->from_rows)
      values[v] = part->rows.items[span->start + i * part->width + v];
    Truth truth = try_row(trial, values);
    found |= truth == YES;
    unsure |= truth == UNKNOWN;
    trial->total &= truth == YES;
  }
  return found ? YES : unsure ? solve_whole(trial, values) : NO;
}

static bool plan_rest(Trial *trial) {
  Bindings *part = trial->part;
  const Rule *rule = trial->rule;
  VarSet head = rule_head_vars(rule), given = (VarSet)low_bits(part->width), read = 0;
  for (size_t i = part->length; i < rule->length; i++)
    read |= literal_vars(&rule->body[i]);
  trial->from_rows = read & given & ~head;
  trial->grouping = sample_grouping(part->sample, part->subject, part->mentioned | (read & head));
  trial->undecided = trial->grouping->keys;
  uint32_t rest = (uint32_t)(low_bits(rule->length) & ~low_bits(part->length));
  if (!plan_fastest(part->solver.database, rule, rest, given, &trial->rest))
    return false;
  trial->step = count_bits(rest) == 1 ? &trial->rest.steps[trial->rest.length - 1] : NULL;
  return true;
}

static void narrow_trial(Trial *trial, Probe *probe, Verdict verdict) {
  size_t words = probe->part.sample->words;
  bitset_or(probe->spare, verdict.holds, verdict.partial, words);
  trial->undecided = probe->spare;
  trial->total = bitset_count(probe->spare, words) ==
                 bitset_count_and(probe->part.scope, trial->grouping->keys, words);
}

/* Sets the probe's cover to the keys that are known to be covered. */
static bool start_trial(Trial *trial, Probe *probe, const Rule *rule) {
  Bindings *part = &probe->part;
  size_t words = part->sample->words;
  Verdict verdict;
  trial->part = part;
  trial->rule = rule;
  trial->has_whole = false;
  trial->total = rule->length == part->length + 1;
  VerdictKind kind = trial->total
                         ? bindings_judge(part, &rule->body[part->length], probe->spare, &verdict)
                         : NO_VERDICT;
  trial->judged = kind == EXACT;
  if (kind != EXACT) {
    memset(probe->cover, 0, words * sizeof(Word));
    if (!plan_rest(trial))
      return false;
    if (kind == UPPER_BOUND)
      narrow_trial(trial, probe, verdict);
    return true;
  }
  memcpy(probe->cover, verdict.holds, words * sizeof(Word));
  trial->grouping = verdict.grouping;
  trial->undecided = verdict.partial;
  trial->total = verdict.always && bitset_next(verdict.partial, words, 0) == SIZE_MAX;
  return true;
}

/* Decides the keys in the words from `from` to `to`, and adds the rest of each covered group. */
static bool decide(Trial *trial, Probe *probe, size_t from, size_t to) {
  Bindings *part = trial->part;
  long limit = part->steps + KEYS_ALLOWED_FOR * probe->allowance;
  for (size_t w = from; w < to; w++) {
    EACH_BIT (bit, part->scope[w] & trial->undecided[w] & ~probe->cover[w]) {
      Truth truth = try_example(trial, w * WORD_BITS + bit);
      if (truth == UNKNOWN || (probe->allowance && part->steps > (limit += probe->allowance)) ||
          run_stopped(part->sample->run))
        return false;
      probe->cover[w] |= (Word)(truth == YES) << bit;
    }
    part->steps += grouping_spread(part->sample, trial->grouping, probe->cover, w);
  }
  return true;
}

Measure probe_test(Probe *probe, const Rule *rule, size_t support, Tally *tally) {
  Bindings *part = &probe->part;
  const Sample *sample = part->sample;
  Trial trial;
  part->steps += STEPS_PER_TEST + (long)sample->words / 4;
  if (!start_trial(&trial, probe, rule) || !decide(&trial, probe, 0, sample->split))
    return DOUBTFUL;
  if (bitset_count(probe->cover, sample->split) < support)
    return TOO_RARE;
  if (!decide(&trial, probe, sample->split, sample->words))
    return DOUBTFUL;
  *tally = sample_tally(sample, probe->cover, probe->cover);
  return trial.total && part->length && trial.grouping == part->grouping ? TOTAL : MEASURED;
}
