/* One step of arithmetic can make a number of a billion digits, which no limit on inferences stops.
 * Only a power or a shift grows so fast, and only if its exponent varies. */
#include "prolog/fast/interpreter.h"
#include "prolog/fast/interpreter_internal.h"

/* How many calls deep the clauses are read. */
enum { DEEPEST_CALL = 2 };

static bool is_among(const Terms *terms, Term term, const char *const *names) {
  for (; *names; names++)
    if (term_is(terms, term, *names, 2))
      return true;
  return false;
}

static bool has_power(const Terms *terms, Term term, bool evaluated) {
  static const char *const POWERS[] = {"**", "^", "<<", NULL};
  static const char *const EVALUATING[] = {"is", "<", ">", "=<", ">=", "=:=", "=\\=", NULL};
  if (!term_is_open(term))
    return false;
  if (evaluated && is_among(terms, term, POWERS) && term_is_open(term_args(terms, term)[1]))
    return true;
  evaluated |= is_among(terms, term, EVALUATING);
  for (size_t i = 0; i < term_arity(terms, term); i++)
    if (has_power(terms, term_args(terms, term)[i], evaluated))
      return true;
  return false;
}

static bool clauses_have_power(const NativePredicate *predicate, unsigned depth);

static bool goal_has_power(Interpreter *interpreter, NativeGoal *goal, unsigned depth) {
  if (goal->kind == GOAL_CALL)
    return depth < DEEPEST_CALL && clauses_have_power(native_callee(interpreter, goal), depth + 1);
  if (goal->kind == GOAL_BUILT_IN || goal->kind == GOAL_UNKNOWN)
    return has_power(interpreter->terms, goal->term, false);
  for (size_t i = 0; i < COUNT_OF(goal->parts); i++)
    if (goal->parts[i] && goal_has_power(interpreter, goal->parts[i], depth))
      return true;
  return false;
}

static bool clauses_have_power(const NativePredicate *predicate, unsigned depth) {
  for (size_t i = 0; i < predicate->clause_count; i++)
    if (predicate->clauses[i].body &&
        goal_has_power(predicate->interpreter, predicate->clauses[i].body, depth))
      return true;
  return false;
}

bool interpreter_sees_power(NativePredicate *predicate) {
  if (predicate->power == POWER_UNREAD)
    predicate->power = clauses_have_power(predicate, 0) ? POWER_SEEN : POWER_UNSEEN;
  return predicate->power == POWER_SEEN;
}

static bool term_shifts_by(const Terms *terms, Term term, Term variable) {
  bool shifts = term_is(terms, term, "<<", 2) && term_args(terms, term)[1] == variable;
  for (size_t i = 0; !shifts && term_is_open(term) && i < term_arity(terms, term); i++)
    shifts = term_shifts_by(terms, term_args(terms, term)[i], variable);
  return shifts;
}

static bool goal_shifts_by(const Terms *terms, const NativeGoal *goal, Term variable) {
  if (goal->kind == GOAL_BUILT_IN || goal->kind == GOAL_UNKNOWN)
    return term_shifts_by(terms, goal->term, variable);
  for (size_t i = 0; i < COUNT_OF(goal->parts); i++)
    if (goal->parts[i] && goal_shifts_by(terms, goal->parts[i], variable))
      return true;
  return false;
}

bool interpreter_sees_shift_by(const NativePredicate *predicate, size_t position) {
  for (size_t i = 0; i < predicate->clause_count; i++) {
    const NativeClause *clause = &predicate->clauses[i];
    if (clause->body &&
        goal_shifts_by(predicate->interpreter->terms, clause->body, clause->head[position]))
      return true;
  }
  return false;
}
