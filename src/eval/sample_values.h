/* Values of a task to try the background's predicates on. */
#ifndef LAKATOS_EVAL_SAMPLE_VALUES_H
#define LAKATOS_EVAL_SAMPLE_VALUES_H

#include "eval/database.h"

typedef struct {
  Term value, type;
} TypedValue;
typedef struct {
  TypedValue *items;
  size_t count, capacity;
  bool is_sample; /* some rows were left out */
} TypedValues;

/* Adds the ground values of a row, and their parts, which have no known type. */
void add_row_values(TypedValues *values, const Terms *terms, const Signature *signature,
                    const Term *row);
/* Adds those of at most so many rows of each kind of example, and of each table of facts. */
void add_task_values(TypedValues *values, const Task *task, size_t rows, Random *random);
/* Adds those of at most so many of the answers that a predicate has given. */
void add_answer_values(TypedValues *values, const Terms *terms, const Predicate *predicate,
                       size_t most_rows);
/* The distinct values that a rule could bind an argument to: the task's, and those in answers. */
TypedValues candidate_values(Database *database, size_t most_rows);

/* Whether it is a predicate of the background that Prolog has answered. */
static inline bool was_asked(const Predicate *predicate) {
  return (predicate->relation == &PROLOG_CALLS || predicate->relation == &WITH_CONSTANTS) &&
         !predicate->signature.in_head && memo_next(predicate, &(size_t){0});
}

#endif
