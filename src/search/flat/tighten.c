/* Finding the numbers of a draft's loose thresholds, from all the examples together.
 *
 * A consistent rule fails on each negative witness, so one of its thresholds excludes the
 * witness's value. Each threshold in turn is tightened just past that value, and the later turns
 * keep it from going so far. Every consistent choice of numbers is thus at least as tight as one
 * that is reached, which covers as much: none is lost, though there are infinitely many.
 *
 * A threshold may also guard a call. If Prolog cannot run a consistent rule, a choice that it can
 * run excludes some value that was let through on the way, so the least of those is a witness too.
 */
#include "eval/coverage.h"
#include "eval/threshold.h"
#include "search/flat/pricer.h"

typedef struct {
  ThresholdLevel levels[MAX_BODY], ceilings[MAX_BODY]; /* by threshold */
  Word cover;                                          /* before the last tightening */
  size_t cursor; /* the counterexamples before this are excluded already */
} ThresholdLevels;

typedef struct {
  Pricer *pricer;
  const BodyNode *loose;
  BodyNode trial;
  Extension extension;
  size_t count;
  Literal *thresholds[MAX_BODY]; /* in the trial's rule */
  VEC(ThresholdLevels) pending;
} Tightening;

typedef struct {
  Pricer *pricer;
  const Literal *threshold;
} UnsafeValueSearch;

static bool note_unsafe_value(void *data, const Term *values) {
  const UnsafeValueSearch *search = data;
  VEC_PUSH(search->pricer->unsafe_values,
           (UnsafeValue){*search->threshold, values[search->threshold->args[0]]});
  return false;
}

void note_unsafe_values(Pricer *pricer, const Rule *rule, const Example *example) {
  Solver *solver = &pricer->solver;
  Literal culprit = solver->culprit;
  Rule prefix = *rule;
  for (size_t i = 0; i < rule->length && !literal_equal(&rule->body[i], &culprit); i++) {
    if (!is_threshold(database_predicate(solver->database, &rule->body[i])))
      continue;
    Plan plan;
    Term values[MAX_VARS];
    prefix.length = (uint8_t)(i + 1);
    plan_as_written(solver->database, &prefix, &plan);
    solve_each_as_prolog(solver, &plan, bind_example(example, rule->head.arity, values),
                         note_unsafe_value, &(UnsafeValueSearch){pricer, &rule->body[i]});
  }
  solver->culprit = culprit;
}

static bool passes(const Tightening *tightening, Witness witness) {
  for (size_t i = 0; witness && i < tightening->count; i++) {
    const Literal *literal = tightening->thresholds[i];
    if (!threshold_call(tightening->pricer->solver.database, literal, &witness[literal->args[0]])
             .count)
      return false;
  }
  return witness;
}

/* Makes the trial, and returns whether it is still wanted. */
static bool apply(Tightening *tightening, const ThresholdLevels *setting) {
  Pricer *pricer = tightening->pricer;
  BodyNode *trial = &tightening->trial;
  const Rule *rule = &trial->draft.rule;
  for (size_t i = 0; i < tightening->count; i++)
    threshold_set_level(pricer->solver.database, tightening->thresholds[i], setting->levels[i]);
  extension_start(&tightening->extension, pricer, rule, rule->variables);
  trial->cover = setting->cover;
  trial->witnessed = 0;
  EACH_BIT (i, setting->cover) {
    Witness witness;
    if (passes(tightening, tightening->loose->positives[i]) ||
        extension_solve(&tightening->extension, priced_positive(pricer, i), &witness) != NO)
      continue;
    trial->cover &= ~BIT(i);
    if (!pass_wants(pricer, trial->cover, rule->length))
      return false;
  }
  return pass_wants(pricer, trial->cover, rule->length);
}

/* Proposes the trial if there is no witness. Leaves the cursor at the witness's example. */
static Witness refute(Tightening *tightening, ThresholdLevels *setting) {
  Pricer *pricer = tightening->pricer;
  Witness witness;
  const Numbers *known = pricer->turn->counterexamples;
  for (; setting->cursor < known->count; setting->cursor++) {
    const Example *example = &pricer->pricing->negatives.items[known->items[setting->cursor]];
    if (extension_solve(&tightening->extension, example, &witness) == YES)
      return witness;
  }
  judge_rule(pricer, &tightening->trial, &tightening->extension);
  return tightening->trial.witnessed ? tightening->trial.negatives[0] : NULL;
}

/* Without a witness, it goes by the unsafe values. */
static void branch(Tightening *tightening, ThresholdLevels *setting, Witness witness) {
  const Database *database = tightening->pricer->solver.database;
  setting->cover = tightening->trial.cover;
  for (size_t i = 0; i < tightening->count; i++) {
    const Literal *literal = tightening->thresholds[i];
    ThresholdLevel level = setting->ceilings[i];
    if (witness)
      level = level_excluding(database, literal, witness[literal->args[0]], level);
    else
      VEC_EACH (unsafe, tightening->pricer->unsafe_values)
        if (literal_equal(&unsafe->threshold, literal))
          level = level_excluding(database, literal, unsafe->value, level);
    if (!levels_compare(database->terms, level, setting->ceilings[i]))
      continue;
    VEC_PUSH(tightening->pending, *setting);
    VEC_LAST(tightening->pending).levels[i] = level;
    setting->ceilings[i] = level;
  }
}

void tighten_thresholds(Pricer *pricer, const BodyNode *node) {
  Tightening tightening = {pricer, node, .trial = *node};
  ThresholdLevels setting = {.cover = node->cover};
  EACH_BIT (i, node->draft.loose) {
    size_t n = tightening.count++;
    tightening.thresholds[n] = &tightening.trial.draft.rule.body[i];
    setting.levels[n] = threshold_level(pricer->solver.database, tightening.thresholds[n]);
    setting.ceilings[n] = ABOVE_ALL_LEVELS;
  }
  VEC_PUSH(tightening.pending, setting);
  while (tightening.pending.count && !run_stopped(pricer->run)) {
    setting = tightening.pending.items[--tightening.pending.count];
    pricer->turn->tally.nodes++;
    if (apply(&tightening, &setting))
      branch(&tightening, &setting, refute(&tightening, &setting));
  }
  VEC_FREE(tightening.pending);
}
