/* A condition of a table model's rule: a concept, or a test of one cell. */
#ifndef LAKATOS_MODEL_CONDITION_H
#define LAKATOS_MODEL_CONDITION_H

#include "base/memory.h"

typedef enum {
  IS_CONCEPT,
  IS_TEXT,
  IS_AMONG_TEXTS,
  IS_PRESENT, /* the cell is not missing */
  /* The rest fail where the cell is not a number. */
  IS_NUMBER,
  IS_EQUAL,
  IS_BELOW,
  IS_AT_MOST,
  IS_ABOVE,
  IS_AT_LEAST,
  IS_BETWEEN,
  IS_AMONG_NUMBERS
} ConditionKind;

typedef struct {
  ConditionKind kind;
  bool negated;
  uint32_t subject; /* an index into the model's concepts for IS_CONCEPT, else into its columns */
  double number;    /* for IS_BETWEEN, the lower bound */
  const char *text;
  double upper;
  bool lower_closed, upper_closed;
  /* The values of IS_AMONG_TEXTS in strcmp() order, or of IS_AMONG_NUMBERS in rising order. */
  size_t count;
  const char *const *texts;
  const double *numbers;
} Condition;
typedef VEC(Condition) Conditions;

static inline Condition concept_condition(uint32_t predicate, bool negated) {
  return (Condition){.kind = IS_CONCEPT, .negated = negated, .subject = predicate};
}
static inline bool tests_text(const Condition *condition) {
  return condition->kind == IS_TEXT || condition->kind == IS_AMONG_TEXTS;
}

/* Whether Prolog gives the cell a name, to test it in further goals. */
static inline bool binds_variable(const Condition *condition) {
  return condition->kind > IS_EQUAL || condition->kind == IS_AMONG_TEXTS;
}
/* The two comparisons that make up an IS_BETWEEN, neither negated. */
static inline Condition lower_bound_of(const Condition *between) {
  return (Condition){between->lower_closed ? IS_AT_LEAST : IS_ABOVE, .subject = between->subject,
                     .number = between->number};
}
static inline Condition upper_bound_of(const Condition *between) {
  return (Condition){between->upper_closed ? IS_AT_MOST : IS_BELOW, .subject = between->subject,
                     .number = between->upper};
}

/* Whether a cell passes. `text` is NULL, and `number` NaN, where it has none. */
bool cell_passes(const Condition *condition, const char *text, double number);
bool condition_equal(const Condition *a, const Condition *b);
/* The test for any of these values, which it sorts. There must be some, and no two the same. */
Condition among_texts(uint32_t column, const char **texts, size_t count);
Condition among_numbers(uint32_t column, double *numbers, size_t count);
/* Gives the condition its own copy of its texts and numbers. */
void condition_keep(Condition *condition, Arena *arena);

/* condition_merge.c */
typedef enum { NOT_MERGED, MERGED, NEVER_HOLDS, ALWAYS_HOLDS } MergeResult;
typedef enum { BOTH, EITHER } MergeKind;
/* Looks for one condition that holds just where both of these do, or either. With `whole`, it need
 * only agree on cells that are not fractions. A set of values is made in the arena. */
MergeResult condition_merge(const Condition *a, const Condition *b, MergeKind kind, bool whole,
                            Arena *arena, Condition *merged);

#endif
