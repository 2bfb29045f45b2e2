#include "eval/mode_conflicts.h"

#include "eval/derived.h"
#include "prolog/callees.h"
#include "prolog/hidden_answers.h"

/* A value of the wrong kind may send a predicate into a loop, so a check is kept short. */
static const CallLimits CHECK_LIMITS = {10000, 2000, 10000};
enum { LOOKUP_WORK = 100, ROW_WORK = 2, ROWS_FOR_VALUES = 32 };
/* Reading one call's rules without their cuts, and how many times the usual work that may take. */
enum { HIDDEN_CALL_WORK = 20000, HIDDEN_ANSWER_WORK = 2000, HIDDEN_WORK_FACTOR = 32 };
enum { ROWS_FOR_HIDDEN_VALUES = 2000 };
/* A search's calls are sampled again if there are new ones, and its turns have grown this much. */
enum { SAMPLING_GROWTH = 4, SAMPLED_ROWS = 4, SAMPLE_WORK = 100000 };

static void add_value(TypedValues *values, const Terms *terms, TypedValue added, int depth) {
  enum { WIDEST = 4 };
  if (!term_is_open(added.value))
    VEC_PUSH(*values, added);
  for (size_t i = 0; depth && i < MIN(term_arity(terms, added.value), WIDEST); i++)
    add_value(values, terms, (TypedValue){term_args(terms, added.value)[i], ANY_TYPE}, depth - 1);
}

void add_row_values(TypedValues *values, const Terms *terms, const Signature *signature,
                    const Term *row) {
  for (size_t i = 0; i < signature->arity; i++)
    add_value(values, terms, (TypedValue){row[i], signature->types[i]}, 2);
}

/* Every one of `count` if they are no more than wanted, and otherwise any. */
static size_t pick(Random *random, size_t turn, size_t wanted, size_t count) {
  return count <= wanted ? turn : random_below(random, count);
}

void add_task_values(TypedValues *values, const Task *task, size_t rows, Random *random) {
  VEC_EACH (target, task->targets)
    for (int positive = 0; positive < 2; positive++) {
      const Examples *examples = positive ? &target->positives : &target->negatives;
      values->is_sample |= examples->count > rows;
      for (size_t n = 0; n < MIN(rows, examples->count); n++)
        add_row_values(values, task->terms, &task->signatures.items[target->signature],
                       examples->items[pick(random, n, rows, examples->count)].args);
    }
  VEC_EACH (signature, task->signatures) {
    size_t count = signature->facts ? signature->facts->count : 0;
    values->is_sample |= count > rows;
    for (size_t n = 0; n < MIN(rows, count); n++)
      add_row_values(values, task->terms, signature,
                     fact_table_row(signature->facts, pick(random, n, rows, count)));
  }
  for (int64_t small = 0; small < 3; small++)
    VEC_PUSH(*values, (TypedValue){term_integer(task->terms, small), ANY_TYPE});
}

/* Whether the answers say if the call holds with this value; if so, sets `holds`. */
static bool answers_decide(const Terms *terms, AnsweredCall call, size_t position, Term value,
                           bool *holds) {
  bool decided = call.answers.threw || !call.answers.unfinished;
  *holds = false;
  for (size_t row = 0; !*holds && row < call.answers.count; row++) {
    Term cell = call.answers.rows[row * call.predicate->signature.arity + position];
    *holds = cell == value || term_kind(terms, cell) == TERM_VARIABLE;
    decided &= !term_is_open(cell);
  }
  return *holds || decided;
}

/* The positions that hold a variable which occurs nowhere else in the call. */
static Mode lone_variables(const Terms *terms, const Term *args, size_t arity) {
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

static bool value_conflicts(Database *database, AnsweredCall call, size_t position, Term value,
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

/* Compares a remembered call with those that the search made with one argument less. */
static bool conflicts_with_memo(Database *database, AnsweredCall bound, AnsweredCall *general,
                                Term *args, long *work) {
  size_t arity = bound.predicate->signature.arity;
  Mode mode = call_mode(database->terms, bound.args, arity);
  if ((mode | lone_variables(database->terms, bound.args, arity)) != low_bits(arity))
    return false;
  EACH_BIT (i, mode) {
    if (term_is_open(bound.args[i]) || !predicate_usable(bound.predicate, mode & ~(Mode)BIT(i)))
      continue;
    const Answers *answers = memo_find(
        bound.predicate, with_mode(database, bound.args, arity, mode & ~(Mode)BIT(i), args));
    *work -= LOOKUP_WORK + (answers ? ROW_WORK * (long)answers->count : 0);
    *general = (AnsweredCall){bound.predicate, args, answers ? *answers : (Answers){0}};
    bool expected,
        fails = !bound.answers.count && !bound.answers.threw && !bound.answers.unfinished;
    if (answers && answers_decide(database->terms, *general, i, bound.args[i], &expected) &&
        (expected ? fails : bound.answers.count))
      return true;
  }
  return false;
}

/* What is known of the declared predicate in the mode of a call. */
static ModeProfile *profile_of(const Database *database, AnsweredCall call) {
  Predicate *base = call.predicate->base;
  Term whole[MAX_ARITY];
  insert_constants(call.predicate, call.args, whole);
  return &base->modes[call_mode(database->terms, whole, base->signature.arity)];
}

static void mark_call(const Database *database, AnsweredCall call) {
  ModeProfile *profile = profile_of(database, call);
  profile->binds |=
      call.answers.count &&
      memcmp(call.answers.rows, call.args, call.predicate->signature.arity * sizeof(Term)) != 0;
  mode_mark_conflict(call.predicate->base, (Mode)(profile - call.predicate->base->modes));
}

/* Many calls on their own values, or a few on all values, or any against the other calls made.
 * Where there are cuts, also each call on the values that those may hide. */
typedef enum {
  AGAINST_MEMO,
  AGAINST_OWN_VALUES,
  AGAINST_ALL_VALUES,
  AGAINST_HIDDEN_VALUES
} Comparison;
enum { SAMPLING_COMPARISONS = AGAINST_HIDDEN_VALUES };

static bool conflicts_with_own_values(Database *database, AnsweredCall call, long *work) {
  TypedValues own = {0};
  add_row_values(&own, database->terms, &call.predicate->signature, call.args);
  bool conflicts = call_conflicts(database, call, &own, work);
  VEC_FREE(own);
  return conflicts;
}

/* Where the rules do not tell which values may be hidden, tries all these. */
static bool conflicts_with_hidden_values(Database *database, AnsweredCall call,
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
        return true;
  }
  if (unknown && values->is_sample)
    database->partly_compared = base;
  return unknown && call_conflicts(database, call, values, work);
}

/* Returns whether it revised a mode. */
static bool check_calls(Database *database, Predicate *predicate, Comparison comparison,
                        const TypedValues *values, long *work) {
  bool revised = false;
  size_t cursor = 0;
  for (const Term *args; *work > 0 && (args = memo_next(predicate, &cursor));
       *work -= LOOKUP_WORK) {
    AnsweredCall call = {predicate, args, *memo_find(predicate, args)}, general = call;
    ModeProfile *profile = profile_of(database, call);
    Term general_args[MAX_ARITY];
    if (call.answers.open && !profile->open && database->floundered)
      revised = profile->open = profile->ground = true;
    if (profile->usable &&
        (comparison == AGAINST_MEMO
             ? conflicts_with_memo(database, call, &general, general_args, work)
         : comparison == AGAINST_HIDDEN_VALUES
             ? conflicts_with_hidden_values(database, call, values, work)
         : comparison == AGAINST_OWN_VALUES ? conflicts_with_own_values(database, call, work)
                                            : call_conflicts(database, call, values, work))) {
      mark_call(database, general);
      return true;
    }
  }
  return revised;
}

static bool was_asked(const Predicate *predicate) {
  return (predicate->relation == &PROLOG_CALLS || predicate->relation == &WITH_CONSTANTS) &&
         !predicate->signature.in_head && memo_next(predicate, &(size_t){0});
}

KHASH_SET_INIT_INT64(typed_values)

static void remove_repeats(TypedValues *values) {
  khash_t(typed_values) *seen = kh_init(typed_values);
  size_t kept = 0;
  VEC_EACH (value, *values) {
    int added;
    kh_put(typed_values, seen, (uint64_t)value->type << 32 | value->value, &added);
    if (added)
      values->items[kept++] = *value;
  }
  values->count = kept;
  kh_destroy(typed_values, seen);
}

static void add_answer_values(TypedValues *values, const Terms *terms, const Predicate *predicate,
                              size_t most_rows) {
  const Signature *signature = &predicate->signature;
  size_t cursor = 0, rows = 0;
  for (const Term *args; rows < most_rows && (args = memo_next(predicate, &cursor));) {
    const Answers *answers = memo_find(predicate, args);
    for (size_t row = 0; row < answers->count && rows < most_rows; row++, rows++)
      add_row_values(values, terms, signature, answers->rows + row * signature->arity);
  }
  values->is_sample |= rows == most_rows;
}

/* The values that a rule could bind an argument to: the task's, and those in some answers. */
static TypedValues candidate_values(Database *database, size_t most_rows) {
  TypedValues values = {0};
  add_task_values(&values, database->task, most_rows, &(Random){0});
  VEC_EACH (each, database->predicates)
    if (was_asked(*each))
      add_answer_values(&values, database->terms, *each, most_rows);
  remove_repeats(&values);
  return values;
}

static bool has_unbound_call(const Database *database, Predicate *predicate) {
  size_t cursor = 0;
  for (const Term *args; (args = memo_next(predicate, &cursor));)
    if (lone_variables(database->terms, args, predicate->signature.arity) &&
        profile_of(database, (AnsweredCall){.predicate = predicate, .args = args})->usable)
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

/* A cut may matter to one call in thousands, which a sample would miss. Every predicate is checked,
 * so that one new search serves for all. Returns whether it revised a mode. */
static bool check_hidden_answers(Database *database, long work) {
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
    revised |= check_calls(database, predicate, AGAINST_HIDDEN_VALUES, &values, &work);
    if (work <= 0 && !revised)
      database->partly_compared = &predicate->base->signature;
  }
  VEC_FREE(values);
  VEC_FREE(hiding);
  return revised;
}

/* A quick look for cuts that matter to most calls: a few calls are tried on the others' answers. */
static bool sample_hidden_answers(Database *database) {
  Numbers hiding = find_hiding_predicates(database);
  bool revised = false;
  VEC_EACH (id, hiding) {
    Predicate *predicate = database->predicates.items[*id];
    TypedValues values = {0};
    add_answer_values(&values, database->terms, predicate, SAMPLED_ROWS);
    revised |= check_calls(database, predicate, AGAINST_ALL_VALUES, &values, &(long){SAMPLE_WORK});
    VEC_FREE(values);
  }
  VEC_FREE(hiding);
  return revised;
}

/* Returns whether it revised a mode. */
static bool check_all_calls(Database *database, long share) {
  long asked = 0;
  VEC_EACH (predicate, database->predicates)
    asked += was_asked(*predicate);
  if (!asked)
    return false;
  const Tuning *tuning = &database->task->run->tuning;
  long each =
      (tuning->mode_check_work + database_work(database) / share) / asked / SAMPLING_COMPARISONS;
  long work = 0; /* what one comparison leaves goes to the next */
  TypedValues values = candidate_values(database, ROWS_FOR_VALUES);
  bool revised = false;
  for (Comparison comparison = 0; comparison < AGAINST_HIDDEN_VALUES; comparison++)
    VEC_EACH (predicate, database->predicates)
      if (was_asked(*predicate) && !run_stopped(database->task->run)) {
        work = MAX(work, 0) + each;
        revised |= check_calls(database, *predicate, comparison, &values, &work);
      }
  VEC_FREE(values);
  return revised;
}

bool database_check_modes_early(Database *database) {
  const Tuning *tuning = &database->task->run->tuning;
  long work = database_work(database);
  if (++database->turns >= SAMPLING_GROWTH * database->sampled_turn &&
      work > MAX(database->sampled_work, tuning->mode_check_work)) {
    database->sampled_turn = database->turns;
    database->sampled_work = work;
    if (sample_hidden_answers(database))
      return database->modes_revised = true;
  }
  if (database->modes_checked || work < tuning->early_mode_check)
    return false;
  database->modes_checked = true;
  return database->modes_revised = check_all_calls(database, tuning->early_mode_check_share);
}

bool database_revise_modes(Database *database) {
  const Tuning *tuning = &database->task->run->tuning;
  long work = HIDDEN_WORK_FACTOR * tuning->mode_check_work +
              database_work(database) / tuning->early_mode_check_share;
  if (!database->modes_revised && !check_all_calls(database, tuning->mode_check_share) &&
      !check_hidden_answers(database, work))
    return false;
  database->modes_revised = false;
  database_forget_derived(database);
  return true;
}
