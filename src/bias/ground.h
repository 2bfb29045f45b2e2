/* A ground answer set program, and its evaluation without a solver. */
#ifndef LAKATOS_BIAS_GROUND_H
#define LAKATOS_BIAS_GROUND_H

#include "base/memory.h"
#include "bias/clingo.h"

/* The atom that integrity constraints derive. */
enum { CONTRADICTION = 0 };

/* The head holds when the weights of the true literals reach the bound. */
typedef struct {
  uint32_t head, first, count;
  int32_t bound;
  bool optional; /* a choice, or one side of a disjunction */
} GroundRule;

typedef struct {
  uint32_t rule;
  int32_t weight;
} Occurrence;

typedef struct {
  VEC(GroundRule) rules;
  VEC(WeightedLiteral) literals;
  size_t atoms;
  /* Set by ground_index(). */
  uint32_t *starts;        /* of each atom's positive occurrences */
  Occurrence *occurrences; /* by atom */
  Numbers spontaneous;     /* rules that may fire with no atom true */
} GroundProgram;

void ground_index(GroundProgram *program);
void ground_free(GroundProgram *program);

/* One thread's working memory; all zeroes is ready for use. */
typedef struct {
  uint32_t clock, *fired_at, *derived_at[2];
  int64_t *weight;
  Numbers queue;
} GroundScratch;

typedef enum { GROUND_CONSISTENT, GROUND_VIOLATED, GROUND_UNDECIDED } GroundVerdict;

/* With exactly these input atoms true. Only unstratified programs are left undecided. */
GroundVerdict ground_decide(const GroundProgram *program, GroundScratch *scratch,
                            const Numbers *inputs);
/* Whether a constraint fails however the other inputs turn out, given that only those that are
 * `possible` can be true (NULL for all). */
bool ground_surely_violated(const GroundProgram *program, GroundScratch *scratch,
                            const Numbers *inputs, const Numbers *possible);
void ground_scratch_free(GroundScratch *scratch);

#endif
