#include "eval/huge_values.h"

#include <math.h>

/* A call on a huge number may take this many times the inferences of the predicate's trials. */
enum { INFERENCE_MARGIN = 50 };
/* The nanoseconds to make a list cell on a growing stack, and the cells that fill the stack. */
enum { CELL_WORK = 30, MOST_CELLS = 40000000 };

void database_postpone_huge_values(Database *database) {
  const Task *task = database->task;
  size_t largest = 0;
  for (Term term = 1; task->prolog && term < database->own_terms; term++)
    largest = MAX(largest, (size_t)term_node(task->terms, term)->size);
  const Tuning *tuning = &task->run->tuning;
  database->modest_symbols =
      (size_t)tuning->modest_symbols + (size_t)tuning->modest_growth * largest;
}

/* 0 if there is none. */
static double largest_huge_number(const Database *database, const Term *args, size_t arity) {
  double largest = 0, number;
  for (size_t i = 0; i < arity; i++)
    if (args[i] >= database->own_terms && term_to_number(database->terms, args[i], &number))
      largest = fmax(largest, fabs(number));
  return largest > (double)database->task->run->tuning.modest_number ? largest : 0;
}

bool meets_huge_number(const Database *database, const Term *args, size_t arity) {
  return database->modest_symbols && largest_huge_number(database, args, arity);
}

long stack_filling_work(const Call *call) {
  if (call->database->modest_symbols || !call->predicate->fills_stack)
    return 0;
  double cells = largest_huge_number(call->database, call->args, call->predicate->signature.arity);
  return CELL_WORK * (long)fmin(cells, MOST_CELLS);
}

CallLimits modest_limits(const Call *call, CallLimits usual) {
  const Database *database = call->database;
  CallLimits limits = usual;
  if (!database->modest_symbols)
    return usual;
  limits.symbols = MIN(usual.symbols, database->modest_symbols);
  if (meets_huge_number(database, call->args, call->predicate->signature.arity)) {
    long inferences = database->task->run->tuning.modest_inferences +
                      INFERENCE_MARGIN * (long)call->predicate->steps_per_call;
    limits.inferences = MIN(usual.inferences, inferences);
  }
  return limits;
}

bool postpone_if_cut_short(const Call *call, CallLimits usual, CallLimits modest,
                           CallReport report) {
  Database *database = call->database;
  bool cut_short =
      report.end == CALL_THREW
          ? meets_huge_number(database, call->args, call->predicate->signature.arity) &&
                (!report.thrown || term_is(database->terms, report.thrown, "resource_error", 1))
          : report.end == CALL_EXCEEDED &&
                (modest.inferences < usual.inferences ||
                 (report.limit == LIMIT_TERM && modest.symbols < usual.symbols));
  if (cut_short)
    database->postponed_a_call = true;
  if (cut_short && report.end == CALL_THREW)
    call->predicate->fills_stack = true;
  return cut_short;
}

bool database_admit_huge_values(Database *database) {
  if (!database->postponed_a_call)
    return false;
  database->postponed_a_call = false;
  database->modest_symbols = 0;
  database_forget_derived(database);
  VEC_EACH (predicate, database->predicates)
    if (!(*predicate)->signature.facts)
      memo_forget_unfinished(database, *predicate);
  if (database->any_goal)
    memo_forget_unfinished(database, database->any_goal);
  return true;
}
