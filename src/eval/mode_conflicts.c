#include "eval/mode_conflicts.h"

#include "eval/derived.h"

/* A value of the wrong kind may send a predicate into a loop, so a check is kept short. */
static const CallLimits CHECK_LIMITS = {10000, 2000, 10000};
enum { LOOKUP_WORK = 100, ROW_WORK = 2 };

/* Whether the answers say if the call holds with this value; if so, sets `holds`. */
static bool answers_decide(const Terms *terms, AnsweredCall call, size_t position, Term value,
                           bool *holds) {
  bool decided = call.answers.threw || !call.answers.unfinished;
  *holds = false;
  for (size_t row = 0; !*holds && row < call.answers.count; row++) {
    Term cell = call.answers.rows[row * call.predicate->signature.arity + position];
    *holds =
        cell == value || (term_kind(terms, cell) == TERM_VARIABLE && !call.predicate->base->delays);
    decided &= !term_is_open(cell);
  }
  return *holds || decided;
}

Mode lone_variables(const Terms *terms, const Term *args, size_t arity) {
  Mode unbound = (Mode)low_bits(arity) & ~call_mode(terms, args, arity), lone = unbound;
  for (size_t i = 0; i < arity; i++)
    if (term_is_open(args[i]) && !(unbound >> i & 1))
      return 0;
  EACH_BIT (i, unbound)
    EACH_BIT (j, unbound & low_bits(i))
      lone &= args[i] == args[j] ? ~(Mode)(BIT(i) | BIT(j)) : ~0U;
  return lone;
}

/* The arguments of a call in a mode, with distinct variables in the other places. */
static Term *with_mode(const Database *database, const Term *row, size_t arity, Mode mode,
                       Term *args) {
  for (size_t i = 0, unbound = 0; i < arity; i++)
    args[i] = mode >> i & 1 ? row[i] : database->variables[unbound++];
  return args;
}

bool value_conflicts(Database *database, AnsweredCall call, size_t position, Term value,
                     long *work) {
  bool expected;
  *work -= ROW_WORK * (long)call.answers.count;
  if (!answers_decide(database->terms, call, position, value, &expected))
    return false;
  Predicate *base = call.predicate->base;
  size_t arity = call.predicate->signature.arity;
  Term bound[MAX_ARITY], whole[MAX_ARITY];
  memcpy(bound, call.args, arity * sizeof *bound);
  bound[position] = value;
  insert_constants(call.predicate, bound, whole);
  FactTable rows = {.name = base->signature.name, .arity = base->signature.arity};
  long spent = 0;
  CallEnd end = background_call(database, base, whole, CHECK_LIMITS, &rows, &spent).end;
  *work -= spent;
  VEC_FREE(rows.cells);
  return rows.count ? !expected : expected && end == CALL_FINISHED;
}

bool call_conflicts(Database *database, AnsweredCall call, const TypedValues *values, long *work) {
  const Signature *signature = &call.predicate->signature;
  EACH_BIT (i, lone_variables(database->terms, call.args, signature->arity)) {
    Term given = call.answers.count ? call.answers.rows[i] : TERM_OPEN;
    if (!term_is_open(given) && value_conflicts(database, call, i, given, work))
      return true;
    VEC_EACH (value, *values)
      if (*work > 0 && types_agree(value->type, signature->types[i]) &&
          value_conflicts(database, call, i, value->value, work))
        return true;
  }
  return false;
}

/* A mode that binds nothing, as with X \== Y, only stands for a test that comes too early. */
void mode_mark_conflict(Predicate *predicate, Mode mode) {
  predicate->restricted = true;
  for (Mode less = 0; less <= mode; less++) {
    ModeProfile *profile = &predicate->modes[less];
    if (!(less & ~mode) && profile->usable) {
      profile->usable = false;
      profile->order_dependent = profile->binds || predicate->signature.directed;
    }
  }
}

ModeProfile *call_profile(const Database *database, AnsweredCall call) {
  Predicate *base = call.predicate->base;
  Term whole[MAX_ARITY];
  insert_constants(call.predicate, call.args, whole);
  return &base->modes[call_mode(database->terms, whole, base->signature.arity)];
}

bool mark_conflicting_call(const Database *database, AnsweredCall call) {
  ModeProfile *profile = call_profile(database, call);
  profile->binds |=
      call.answers.count &&
      memcmp(call.answers.rows, call.args, call.predicate->signature.arity * sizeof(Term)) != 0;
  mode_mark_conflict(call.predicate->base, (Mode)(profile - call.predicate->base->modes));
  return true;
}

bool compare_with_memo(Database *database, AnsweredCall call, const TypedValues *values,
                       long *work) {
  (void)values;
  Term args[MAX_ARITY];
  size_t arity = call.predicate->signature.arity;
  Mode mode = call_mode(database->terms, call.args, arity);
  if ((mode | lone_variables(database->terms, call.args, arity)) != low_bits(arity))
    return false;
  EACH_BIT (i, mode) {
    if (term_is_open(call.args[i]) || !predicate_usable(call.predicate, mode & ~(Mode)BIT(i)))
      continue;
    const Answers *answers = memo_find(
        call.predicate, with_mode(database, call.args, arity, mode & ~(Mode)BIT(i), args));
    *work -= LOOKUP_WORK + (answers ? ROW_WORK * (long)answers->count : 0);
    AnsweredCall general = {call.predicate, args, answers ? *answers : (Answers){0}};
    bool expected, fails = !call.answers.count && !call.answers.threw && !call.answers.unfinished;
    if (answers && answers_decide(database->terms, general, i, call.args[i], &expected) &&
        (expected ? fails : call.answers.count))
      return mark_conflicting_call(database, general);
  }
  return false;
}

bool compare_on_values(Database *database, AnsweredCall call, const TypedValues *values,
                       long *work) {
  return call_conflicts(database, call, values, work) && mark_conflicting_call(database, call);
}

bool compare_on_own_values(Database *database, AnsweredCall call, const TypedValues *values,
                           long *work) {
  (void)values;
  TypedValues own = {0};
  add_row_values(&own, database->terms, &call.predicate->signature, call.args);
  bool conflicts = compare_on_values(database, call, &own, work);
  VEC_FREE(own);
  return conflicts;
}

bool check_calls_of(Database *database, Predicate *predicate, Comparison compare,
                    const TypedValues *values, long *work) {
  bool revised = false;
  size_t cursor = 0;
  for (const Term *args; *work > 0 && (args = memo_next(predicate, &cursor));
       *work -= LOOKUP_WORK) {
    AnsweredCall call = {predicate, args, *memo_find(predicate, args)};
    ModeProfile *profile = call_profile(database, call);
    if (call.answers.open && !profile->open && database->floundered)
      revised = profile->open = profile->ground = true;
    if (profile->usable && compare(database, call, values, work))
      return true;
  }
  return revised;
}
