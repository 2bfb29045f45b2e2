/* Depth-first search over the variables, with conflict-directed backjumping. A value that fails
 * whatever the other unbound variables are is not tried again. */
#include "eval/dense/dense_plan.h"

#include "eval/predicate_times.h"

/* Nanoseconds to start a plan, and to try a value. */
enum { RUN_WORK = 8, VALUE_WORK = 6 };

typedef struct {
  const DenseLevel *end;
  DensePlan *unless;
  uint32_t *values;
  VarSet given;
  long steps_left;
  VarSet with_failures;    /* the variables that have an entry below */
  Word failures[MAX_VARS]; /* the values that fail under what is given in this run */
} DenseRun;

/* A search returns the variables whose values made it fail, or one of these. */
static const Word SOLVED = BIT(MAX_VARS), GIVEN_UP = BIT(MAX_VARS + 1);

static Word search_wide(DenseRun *run, DenseLevel *level);
static Word run_plan(DensePlan *plan, uint32_t *values, long *steps_left);

static __attribute__((noinline)) Word try_exception(DenseRun *run) {
  uint32_t values[MAX_VARS];
  values[0] = 0;
  EACH_BIT (variable, run->unless->given)
    values[variable] = run->values[variable];
  run->steps_left -= 2;
  Word result = run_plan(run->unless, values, &run->steps_left);
  return result == SOLVED ? run->unless->given : result == GIVEN_UP ? GIVEN_UP : SOLVED;
}

static inline Word accept_solution(DenseRun *run) {
  return run->unless ? try_exception(run) : SOLVED;
}

static Word search_level(DenseRun *run, DenseLevel *level) {
  if (level->wide)
    return search_wide(run, level);
  uint32_t *values = run->values;
  Word left = level->values, conflict = level->reads, own = BIT(level->variable);
  for (const Probe *probe = level->probes; probe < level->end; probe++)
    left &= probe_word(probe, values);
  if (run->with_failures & own) {
    left &= ~run->failures[level->variable];
    conflict |= run->given;
  }
  for (; left; left &= left - 1) {
    values[level->variable] = lowest_bit(left);
    if (--run->steps_left < 0)
      return GIVEN_UP;
    Word below = level + 1 == run->end ? accept_solution(run) : search_level(run, level + 1);
    if (!(below & own))
      return below;
    conflict |= below;
    if (below == own)
      level->values &= ~(left & -left);
    else if ((below & ~(Word)run->given) == own) {
      Word *failures = &run->failures[level->variable];
      *failures = (run->with_failures & own ? *failures : 0) | (left & -left);
      run->with_failures |= (VarSet)own;
    }
  }
  return conflict & ~own;
}

static Word search_wide(DenseRun *run, DenseLevel *level) {
  size_t count = (size_t)(level->end - level->probes), first = 0, end = SIZE_MAX;
  size_t origins[MAX_BODY]; /* where word 0 would be */
  for (size_t i = 0; i < count; i++) {
    const WordSpan *span = (const WordSpan *)probe_entry(&level->probes[i], run->values);
    origins[i] = (size_t)span->start - span->first;
    first = MAX(first, span->first);
    end = MIN(end, span->end);
  }
  Word conflict = level->reads, own = BIT(level->variable);
  for (size_t word = first; word < end; word++) {
    Word left = ~(Word)0;
    for (size_t i = 0; i < count; i++)
      left &= level->probes[i].words[origins[i] + word];
    run->steps_left -= word % 4 == 3;
    EACH_BIT (bit, left) {
      run->values[level->variable] = (uint32_t)(word * WORD_BITS + bit);
      if (--run->steps_left < 0)
        return GIVEN_UP;
      Word below = level + 1 == run->end ? accept_solution(run) : search_level(run, level + 1);
      if (!(below & own))
        return below;
      conflict |= below;
    }
  }
  return conflict & ~own;
}

/* Each probe has an equal share. */
static void charge_probes(const DensePlan *plan, long work) {
  const Probe *end = plan->length ? plan->levels[plan->length - 1].end : plan->probes + plan->tests;
  for (const Probe *probe = plan->probes; probe < end; probe++)
    charge_lookups(plan->facts->relations.items[probe->predicate].predicate,
                   work / (end - plan->probes));
}

static inline Word run_plan(DensePlan *plan, uint32_t *values, long *steps_left) {
  for (size_t i = 0; i < plan->tests; i++)
    if (!probe_admits(&plan->probes[i], values))
      return 0;
  DenseRun run;
  run.end = plan->levels + plan->length;
  run.unless = plan->unless;
  run.values = values;
  run.given = plan->given;
  run.steps_left = *steps_left;
  run.with_failures = 0;
  Word result = plan->length ? search_level(&run, plan->levels) : accept_solution(&run);
  *steps_left = run.steps_left;
  return result;
}

Truth dense_solve(Solver *solver, DensePlan *plan, uint32_t *values) {
  long steps = plan->most_work ? plan->most_work / VALUE_WORK : MOST_STEPS, steps_left = steps;
  Word result = run_plan(plan, values, &steps_left);
  long work = RUN_WORK + VALUE_WORK * (steps - steps_left);
  solver->work += work;
  if ((solver->unsampled += work) > SAMPLE_WORK) {
    charge_probes(plan, solver->unsampled);
    solver->unsampled = 0;
  }
  if (result == GIVEN_UP && !plan->most_work)
    solver->database->ran_out_of_steps = true;
  return result == SOLVED ? YES : result == GIVEN_UP ? UNKNOWN : NO;
}
