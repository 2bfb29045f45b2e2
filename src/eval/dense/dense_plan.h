/* A conjunction over dense facts, compiled to bind one variable at a time. Its values are numbers
 * in their domains, and not terms. */
#ifndef LAKATOS_EVAL_DENSE_DENSE_PLAN_H
#define LAKATOS_EVAL_DENSE_DENSE_PLAN_H

#include "eval/dense/dense_facts.h"
#include "eval/solve.h"

#include <endian.h>

/* So many keys are read without a loop. Unused ones have a stride of 0. */
enum { FIXED_KEYS = 3 };

/* What one literal leaves to one variable, given the variables that are its keys. */
typedef struct {
  const uint8_t *entries;
  const Word *words;
  uint32_t strides[MOST_DENSE_ARITY];
  uint8_t keys[MOST_DENSE_ARITY], key_count, variable;
  uint32_t predicate;
} Probe;

typedef struct {
  const Probe *probes, *end;
  Word values; /* of a narrow domain, those that are not known to fail */
  VarSet reads;
  uint8_t variable;
  bool wide;
} DenseLevel;

/* It must not move. Running it notes the values that fail whatever is given. */
typedef struct DensePlan {
  DenseFacts *facts;
  VarSet given;
  /* If the caller sets this, a solution does not count where that plan has one too. */
  struct DensePlan *unless;
  long most_work;       /* if the caller sets it, one run gives up after about so much */
  size_t length, tests; /* the first probes are tests of what is given */
  DenseLevel levels[MAX_VARS];
  Probe probes[MAX_BODY * MOST_DENSE_ARITY];
} DensePlan;

/* As plan_fastest(), for a rule without a guard. Returns the work. */
long dense_plan(DenseFacts *facts, const Rule *rule, uint32_t chosen, VarSet given,
                DensePlan *plan);
/* As solve(). */
Truth dense_solve(Solver *solver, DensePlan *plan, uint32_t *values);

/* Whether one literal has a solution, where the given variables have values. */
typedef struct {
  Probe probe;
  Word values; /* 0 if the probe's variable is given too */
} DenseTest;

/* False if the literal repeats two variables that are not given, which one probe cannot test. */
bool dense_test_compile(DenseFacts *facts, const Literal *literal, VarSet given, DenseTest *test);

static inline const uint8_t *probe_entry(const Probe *probe, const uint32_t *values) {
  size_t offset = 0;
  for (size_t i = 0; i < FIXED_KEYS; i++)
    offset += (size_t)(values[probe->keys[i]] * probe->strides[i]);
  for (size_t i = FIXED_KEYS; i < probe->key_count; i++)
    offset += (size_t)(values[probe->keys[i]] * probe->strides[i]);
  return probe->entries + offset;
}

/* For a narrow domain. The bits past its values belong to other entries. */
static inline Word probe_word(const Probe *probe, const uint32_t *values) {
  Word word;
  memcpy(&word, probe_entry(probe, values), sizeof word);
  return le64toh(word);
}

/* Whether it admits the value that its variable has. */
static inline bool probe_admits(const Probe *probe, const uint32_t *values) {
  uint32_t value = values[probe->variable], word = value / WORD_BITS;
  if (!probe->words)
    return probe_word(probe, values) >> value & 1;
  const WordSpan *span = (const WordSpan *)probe_entry(probe, values);
  return word >= span->first && word < span->end &&
         probe->words[span->start + word - span->first] >> value % WORD_BITS & 1;
}

static inline bool dense_test_holds(const DenseTest *test, const uint32_t *values) {
  const Probe *probe = &test->probe;
  if (!test->values)
    return probe_admits(probe, values);
  return probe->words ? ((const WordSpan *)probe_entry(probe, values))->end
                      : probe_word(probe, values) & test->values;
}

#endif
