/* Predicates with rules in the background. The native interpreter answers where it can, and
 * SWI-Prolog otherwise. */
#include "eval/failed_calls.h"
#include "eval/huge_values.h"
#include "eval/predicate_times.h"
#include "prolog/callees.h"
#include "prolog/fast/interpreter.h"
#include "source/examples.h"

/* A call with more answers, or a larger one, counts as unfinished. */
enum { MOST_ANSWERS = 200000, MOST_SYMBOLS = 1000000 };
/* Checks that find no loop, for each predicate; the early ones follow a brief call. */
enum { MOST_LOOP_CHECKS = 8, EARLY_LOOP_CHECKS = 4, BRIEF_INFERENCES = 10000, BRIEF_ANSWERS = 200 };
enum { OPEN_INPUT_INFERENCES = 500, OPEN_INPUT_MARGIN = 10 };
/* A call may be long if it is one of the first, or if more than one in so many have been slow. */
enum { FIRST_CALLS = 2, RARELY_SLOW = 100 };
/* Nanoseconds, roughly. */
enum { NATIVE_CALL = 150, NATIVE_INFERENCE = 40 };
enum { PROLOG_CALL = 2500, PROLOG_INFERENCE = 70, PROLOG_ANSWER = 400, PROLOG_SYMBOL = 30 };

static NativePredicate *native_of(Database *database, Predicate *predicate) {
  const Signature *signature = &predicate->signature;
  if (!predicate->native)
    predicate->native = interpreter_find(database->interpreter, signature->name, signature->arity);
  return predicate->native;
}

/* A long call may be going round a cycle in the data, which tabling ends. */
static void check_for_loop(Database *database, Predicate *predicate, const Term *args) {
  const Task *task = database->task;
  const Signature *signature = &predicate->signature;
  pthread_mutex_lock(&database->tabling_lock);
  if (predicate->loop_checks < MOST_LOOP_CHECKS) {
    LoopCheck check = prolog_table_loop(
        task->prolog, term_compound(task->terms, signature->name, args, signature->arity),
        call_inferences(task->run), list_indicators(task, false), list_indicators(task, true));
    predicate->loop_checks += check == NOTHING_TO_TABLE ? MOST_LOOP_CHECKS : check == NO_LOOP_SEEN;
    if (check == LOOP_TABLED) {
      database->loops_tabled++;
      predicate->is_tabled = true;
    }
  }
  pthread_mutex_unlock(&database->tabling_lock);
}

/* Running a loop to the full limits is slow, so a predicate's first long calls are checked early.
 */
static CallReport call_prolog(Database *database, Predicate *predicate, const Term *args,
                              CallLimits limits, FactTable *rows) {
  assert(!rows->count);
  for (bool early = predicate->loop_checks < EARLY_LOOP_CHECKS;; early = false) {
    unsigned tabled = database->loops_tabled;
    CallLimits brief = {MIN(limits.inferences, BRIEF_INFERENCES),
                        MIN(limits.answers, BRIEF_ANSWERS), limits.symbols};
    CallReport report =
        prolog_call(database->task->prolog, args, early ? brief : limits, rows, NULL);
    if (report.end != CALL_EXCEEDED ||
        (report.limit == LIMIT_TERM && limits.symbols == database->modest_symbols))
      return report;
    check_for_loop(database, predicate, args);
    if (!early && database->loops_tabled == tabled)
      return report;
    rows->count = rows->cells.count = 0;
  }
}

/* Copying a term to or from Prolog, and interning it, takes time that no inference counts. */
static long transfer_work(const Terms *terms, const Term *args, const FactTable *rows) {
  long symbols = 0;
  for (size_t i = 0; i < rows->arity; i++)
    symbols += term_node(terms, args[i])->size;
  VEC_EACH (cell, rows->cells)
    symbols += term_node(terms, *cell)->size;
  return PROLOG_SYMBOL * symbols;
}

/* The solver wakes such a goal (delayed_goals.h), and so does the interpreter where it asks for any
 * goal (delegation.h). A target's answer goes to tabling, which cannot, and is left unfinished. */
static void note_delayed_goal(const Database *database, Predicate *predicate, FactTable *rows,
                              CallReport *report) {
  predicate->delays = true;
  for (size_t i = 0; predicate == database->any_goal && i < rows->cells.count; i += rows->arity)
    if (term_is_open(rows->cells.items[i + 1]))
      rows->cells.items[i] = database->terms->nil;
  if (!predicate->signature.in_head)
    return;
  rows->count = rows->cells.count = 0;
  report->end = CALL_EXCEEDED;
  report->limit = LIMIT_TERM;
}

static bool raises_to_power(Database *database, Predicate *predicate) {
  return !predicate->signature.facts && !predicate->signature.numerical &&
         interpreter_sees_power(native_of(database, predicate));
}

/* SWI-Prolog 9.0.4 may abort on a shift by 2^31 places or more. */
static bool shifts_too_far(Database *database, Predicate *predicate, const Term *args) {
  for (size_t i = 0; i < predicate->signature.arity; i++) {
    const TermNode *node = term_node(database->terms, args[i]);
    if (node->kind == TERM_INTEGER && (node->integer > INT32_MAX || node->integer < INT32_MIN) &&
        interpreter_sees_shift_by(native_of(database, predicate), i))
      return true;
  }
  return false;
}

/* A stop may have to kill the process within such a call, and then only the host can name it. */
static void announce(const Database *database, const Predicate *predicate) {
  char *name = signature_text(database->task, &predicate->signature);
  char *activity = format_string("calling %s", name);
  run_begin_activity(database->task->run, activity);
  free(activity);
  free(name);
}

/* Prolog refuses a power that its stack could not hold, before it spends minutes on it. */
static CallReport ask_prolog(Database *database, Predicate *predicate, const Term *args,
                             CallLimits limits, FactTable *rows, bool tables_loops) {
  Prolog *prolog = database->task->prolog;
  bool has_power = predicate != database->any_goal && raises_to_power(database, predicate);
  if (has_power && shifts_too_far(database, predicate, args))
    return (CallReport){CALL_EXCEEDED, .limit = LIMIT_TERM};
  bool may_be_long = predicate->base->cost.calls < FIRST_CALLS ||
                     predicate->base->cost.slow_calls > predicate->base->cost.calls / RARELY_SLOW;
  if (may_be_long)
    announce(database, predicate);
  bool small = meets_huge_number(database, args, rows->arity) || has_power ||
               passes_such(database, predicate, raises_to_power);
  CallReport report = small          ? prolog_call_on_small_stack(prolog, args, limits, rows)
                      : tables_loops ? call_prolog(database, predicate, args, limits, rows)
                                     : prolog_call(prolog, args, limits, rows, NULL);
  if (may_be_long)
    run_end_activity(database->task->run);
  return report;
}

static CallReport call_either(Database *database, Predicate *predicate, const Term *args,
                              CallLimits limits, FactTable *rows, bool tables_loops, long *work) {
  /* The interpreter would take a blank for a constant, and go round the cycle that a table ends. */
  CallReport report = {.end = CALL_EXCEEDED};
  if (!database->task->has_blanks && !predicate->is_tabled)
    report = interpreter_call(native_of(database, predicate), args, rows);
  long own = NATIVE_CALL + NATIVE_INFERENCE * report.inferences, nanoseconds = own;
  if (report.end != CALL_FINISHED) {
    double start = run_seconds(database->task->run);
    report = ask_prolog(database, predicate, args, limits, rows, tables_loops);
    if (report.dropped_a_goal)
      note_delayed_goal(database, predicate, rows, &report);
    nanoseconds += (long)(1e9 * (run_seconds(database->task->run) - start));
    own += PROLOG_CALL + PROLOG_INFERENCE * report.inferences + PROLOG_ANSWER * (long)rows->count +
           transfer_work(database->terms, args, rows);
  }
  charge_call(predicate, report.end, nanoseconds);
  *work += own;
  return report;
}

CallReport background_call(Database *database, Predicate *predicate, const Term *args,
                           CallLimits limits, FactTable *rows, long *work) {
  return call_either(database, predicate, args, limits, rows, true, work);
}

CallEnd background_try(Database *database, Predicate *predicate, const Term *args,
                       CallLimits limits, FactTable *rows, long *work) {
  return call_either(database, predicate, args, limits, rows, false, work).end;
}

Mode call_mode(const Terms *terms, const Term *args, size_t arity) {
  Mode mode = 0;
  for (size_t i = 0; i < arity; i++)
    mode |= (Mode)(term_kind(terms, args[i]) != TERM_VARIABLE) << i;
  return mode;
}

/* An earlier answer may leave an input open, as in [a|_]. The directions promise nothing then, and
 * most such calls have endless answers, so each gets little more than a usual call takes. */
static long inferences_allowed(const Call *call) {
  const Predicate *predicate = call->predicate;
  const Signature *signature = &predicate->signature;
  long usual =
      predicate->modes[call_mode(call->database->terms, call->args, signature->arity)].inferences;
  EACH_BIT (i, signature->directed ? signature->inputs : 0)
    if (term_is_open(call->args[i]))
      return MIN(usual,
                 OPEN_INPUT_INFERENCES + OPEN_INPUT_MARGIN * (long)predicate->steps_per_call);
  return usual;
}

/* An unknown value stands for an example's `_`, and is no number or list. A call that throws on it,
 * but not on a variable, just does not hold for it. */
static bool throws_only_on_unknown_values(const Call *call, CallLimits limits, long *work) {
  Terms *terms = call->database->terms;
  const Signature *signature = &call->predicate->signature;
  Term goal = term_compound(terms, signature->name, call->args, signature->arity);
  Term open = unknown_values_as_blanks(terms, goal);
  if (open == goal)
    return false;
  FactTable rows = {.name = signature->name, .arity = signature->arity};
  CallEnd end =
      background_try(call->database, call->predicate, term_args(terms, open), limits, &rows, work);
  VEC_FREE(rows.cells);
  return end != CALL_THREW;
}

static CallEnd compute(const Call *call, FactTable *rows, long *work) {
  CallLimits limits = {inferences_allowed(call), MOST_ANSWERS, MOST_SYMBOLS};
  CallLimits modest = modest_limits(call, limits);
  CallReport report =
      background_call(call->database, call->predicate, call->args, modest, rows, work);
  *work += stack_filling_work(call);
  if (postpone_if_cut_short(call, limits, modest, report))
    return CALL_EXCEEDED;
  if (report.end == CALL_THREW && call->database->task->has_blanks &&
      throws_only_on_unknown_values(call, limits, work))
    return CALL_FINISHED;
  if (report.bound_a_blank)
    call->database->bound_a_blank = true;
  note_failed_call(call->database, call->predicate, call->args, limits, report);
  return report.end;
}

const Relation PROLOG_CALLS = {memo_answer, compute, plain_goal};

bool background_unfold(Database *database, Predicate *predicate, FactTable *answers) {
  return interpreter_unfold(native_of(database, predicate), database->variables, answers);
}

Term background_undefined_callees(const Task *task) {
  return prolog_undefined_callees(task->prolog, list_indicators(task, false),
                                  list_indicators(task, true));
}

bool background_reaches_target(Database *database, const Signature *signature) {
  return interpreter_reaches(database->interpreter, signature_indicator(database->terms, signature),
                             list_indicators(database->task, true), signature->declared_as);
}

void background_add_fallthrough(Database *database, Predicate *target) {
  Signature signature = target->signature;
  char *name = format_string("$after %s", term_string(database->terms, signature.name));
  signature.name = term_atom(database->terms, name);
  free(name);
  if (!interpreter_define_fallthrough(database->interpreter,
                                      signature_indicator(database->terms, &target->signature),
                                      signature.name))
    return;
  target->fallthrough = predicate_new(database, &signature);
  memcpy(target->fallthrough->modes, target->modes, BIT(signature.arity) * sizeof *target->modes);
}

bool background_cuts_off(Database *database, const Predicate *target, const Term *args) {
  return !target->signature.facts && target->fallthrough &&
         !database_call(database, target->fallthrough, args).count;
}
