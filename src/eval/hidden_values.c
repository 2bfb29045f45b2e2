#include "eval/hidden_values.h"

#include "eval/derived.h"
#include "eval/mode_conflicts.h"
#include "prolog/callees.h"
#include "prolog/hidden_answers.h"

/* Nanoseconds to read one call's rules without their cuts, and to take an answer from them. */
enum { HIDDEN_CALL_WORK = 20000, HIDDEN_ANSWER_WORK = 2000 };
enum { ROWS_FOR_HIDDEN_VALUES = 2000, SAMPLED_ROWS = 4, SAMPLE_WORK = 100000 };

/* Where the rules do not tell which values may be hidden, tries all these. */
static bool compare_on_hidden_values(Database *database, AnsweredCall call,
                                     const TypedValues *values, long *work) {
  Terms *terms = database->terms;
  const Signature *own = &call.predicate->signature, *base = &call.predicate->base->signature;
  Mode unbound = lone_variables(terms, call.args, own->arity);
  if (!unbound)
    return false;
  Term whole[MAX_ARITY], row[MAX_ARITY];
  insert_constants(call.predicate, call.args, whole);
  Term list = prolog_possible_answers(database->task->prolog,
                                      term_compound(terms, base->name, whole, base->arity));
  *work -= HIDDEN_CALL_WORK;
  bool unknown = false;
  for (; list != terms->nil; list = term_args(terms, list)[1], *work -= HIDDEN_ANSWER_WORK) {
    select_cells(term_args(terms, *term_args(terms, list)),
                 (Mode)low_bits(base->arity) & ~call.predicate->fixed, row);
    EACH_BIT (i, unbound)
      if (term_is_open(row[i]))
        unknown = true;
      else if (value_conflicts(database, call, i, row[i], work))
        return mark_conflicting_call(database, call);
  }
  if (unknown && values->is_sample)
    database->partly_compared = base;
  return unknown && compare_on_values(database, call, values, work);
}

static bool has_unbound_call(const Database *database, Predicate *predicate) {
  size_t cursor = 0;
  for (const Term *args; (args = memo_next(predicate, &cursor));)
    if (lone_variables(database->terms, args, predicate->signature.arity) &&
        call_profile(database, (AnsweredCall){.predicate = predicate, .args = args})->usable)
      return true;
  return false;
}

/* The predicates, with constants or without, from whose unbound calls an answer may be hidden. */
static Numbers find_hiding_predicates(const Database *database) {
  const Task *task = database->task;
  Numbers hiding = {0};
  for (size_t n = 0; n < task->signatures.count && !run_stopped(task->run); n++) {
    const Predicate *base = database->predicates.items[n];
    size_t before = hiding.count;
    if (base->relation != &PROLOG_CALLS)
      continue;
    VEC_EACH (each, database->predicates)
      if ((*each)->base == base && was_asked(*each) && has_unbound_call(database, *each))
        VEC_PUSH(hiding, (*each)->id);
    if (hiding.count > before &&
        !prolog_may_hide_answers(task->prolog, signature_indicator(task->terms, &base->signature)))
      hiding.count = before;
  }
  return hiding;
}

bool check_hidden_values(Database *database, long work) {
  database->partly_compared = NULL;
  Numbers hiding = find_hiding_predicates(database);
  if (!hiding.count) {
    VEC_FREE(hiding);
    return false;
  }
  TypedValues values = candidate_values(database, ROWS_FOR_HIDDEN_VALUES);
  bool revised = false;
  for (size_t i = 0; i < hiding.count && work > 0; i++) {
    Predicate *predicate = database->predicates.items[hiding.items[i]];
    revised |= check_calls_of(database, predicate, compare_on_hidden_values, &values, &work);
    if (work <= 0 && !revised)
      database->partly_compared = &predicate->base->signature;
  }
  VEC_FREE(values);
  VEC_FREE(hiding);
  return revised;
}

bool sample_hidden_values(Database *database) {
  Numbers hiding = find_hiding_predicates(database);
  bool revised = false;
  VEC_EACH (id, hiding) {
    Predicate *predicate = database->predicates.items[*id];
    TypedValues values = {0};
    add_answer_values(&values, database->terms, predicate, SAMPLED_ROWS);
    revised |=
        check_calls_of(database, predicate, compare_on_values, &values, &(long){SAMPLE_WORK});
    VEC_FREE(values);
  }
  VEC_FREE(hiding);
  return revised;
}
