/* Finding the modes in which a background predicate is not a relation.
 *
 * A call with an unbound argument should give a value for it exactly if the call with that value
 * holds. A cut, a test of var/1 or an error can break that. No analysis of the clauses can tell in
 * general, so calls are compared: a few before the search, and the search's own after it.
 * Reading the rules without their cuts suggests the values to compare on. */
#ifndef LAKATOS_EVAL_MODE_CONFLICTS_H
#define LAKATOS_EVAL_MODE_CONFLICTS_H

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

/* A call of a declared predicate, or of one with constants, and what it gave. */
typedef struct {
  Predicate *predicate;
  const Term *args;
  Answers answers;
} AnsweredCall;

/* Whether binding one of its variables to one of these values changes what holds. Stops when `work`
 * has run out. */
bool call_conflicts(Database *database, AnsweredCall call, const TypedValues *values, long *work);
/* The mode is no longer usable, and nor is any that binds less. */
void mode_mark_conflict(Predicate *predicate, Mode mode);

/* Checks the calls that a search has made, with work in proportion to theirs. If it finds that a
 * mode is not as the search assumed, it corrects that, forgets the derived predicates, and returns
 * true: the search must start again. */
bool database_revise_modes(Database *database);
/* A part of the same check, made now and then after a search's turns, so that a long one need not
 * be run twice. If this is true, the search must end and call database_revise_modes(). */
bool database_check_modes_early(Database *database);

#endif
