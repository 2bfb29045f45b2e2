/* Asking the background. */
#include "prolog/engine.h"

#include "prolog/fast/plain_facts.h"

/* An answer with more is taken for one of an endless series, as from length(L,N). */
enum { MOST_ANSWER_VARIABLES = 64 };

static bool take_arguments(Prolog *prolog, term_t goal) {
  FactTable *answers = prolog->answers;
  term_t argument = PL_new_term_ref();
  for (size_t i = 1; i <= answers->arity; i++) {
    Term term = PL_get_arg(i, goal, argument) ? term_from_prolog(prolog, argument) : NO_TERM;
    if (!term || prolog->variables.count > MOST_ANSWER_VARIABLES) {
      answers->cells.count = answers->count * answers->arity;
      return false;
    }
    VEC_PUSH(answers->cells, term);
  }
  answers->count++;
  return true;
}

/* Each answer of a recursion returns through all its frames, which SWI-Prolog does not count as
 * inferences. An endless series of those would take quadratic time to reach any other limit. */
static bool has_returned_too_far(Prolog *prolog) {
  enum { ANSWERS_PER_LOOK = 128, STACK_BYTES_PER_INFERENCE = 4000 };
  long used;
  if ((prolog->answers->count + 1) % ANSWERS_PER_LOOK)
    return false;
  term_t call = PL_new_term_refs(2);
  if (PL_put_atom_chars(call, "localused") && engine_call("statistics", 2, call) &&
      PL_get_long(call + 1, &used))
    prolog->limits.inferences -= used * ANSWERS_PER_LOOK / STACK_BYTES_PER_INFERENCE;
  return prolog->limits.inferences < 0;
}

/* Succeeds to end the call early, and fails to ask for the next answer. */
foreign_t engine_take_answer(term_t goal) {
  Prolog *prolog = engine_current();
  if (!prolog->limits.answers--) {
    prolog->limit_met = LIMIT_ANSWERS;
    return true;
  }
  if (has_returned_too_far(prolog))
    return true;
  VEC_EACH (sent, prolog->blanks)
    if (!PL_is_variable(sent->variable))
      prolog->bound_a_blank = true;
  prolog->variables.count = 0;
  size_t allowed = prolog->symbols_left = MIN(prolog->limits.symbols, prolog->call_symbols_left);
  prolog->takes_answer = true;
  bool taken = take_arguments(prolog, goal);
  prolog->takes_answer = false;
  prolog->call_symbols_left -= allowed - prolog->symbols_left;
  if (!taken)
    prolog->limit_met = LIMIT_TERM;
  return !taken;
}

static bool put_goal(Prolog *prolog, const FactTable *predicate, const Term *args, term_t goal) {
  term_t part = PL_new_term_ref();
  atom_t name;
  bool built = term_to_prolog(prolog, predicate->name, part) && PL_get_atom(part, &name) &&
               PL_unify_functor(goal, PL_new_functor(name, predicate->arity));
  for (size_t i = 0; built && args && i < predicate->arity; i++)
    built = PL_get_arg(i + 1, goal, part) && term_to_prolog(prolog, args[i], part);
  return built;
}

/* The arguments of enumerate/6 and prove/7. */
enum { MODULE, GOAL, LIMIT, END, USED, ERROR, PROVED };

static CallReport call_within(const char *name, int arity, term_t call, long inferences,
                              Text *error) {
  int end = CALL_THREW;
  long used = 0;
  bool reported = PL_put_int64(call + LIMIT, inferences) && engine_call(name, arity, call) &&
                  PL_get_integer(call + END, &end) && PL_get_long(call + USED, &used);
  if (reported && end == CALL_THREW && error)
    text_add(error, prolog_text(call + ERROR));
  return (CallReport){(CallEnd)end, .inferences = used};
}

static void take_error(Prolog *prolog, term_t error, CallReport *report) {
  enum { MOST_ERROR_SYMBOLS = 200 };
  const Terms *terms = prolog->terms;
  prolog->variables.count = 0;
  prolog->symbols_left = MOST_ERROR_SYMBOLS;
  Term thrown = report->thrown = term_from_prolog(prolog, error);
  if (!thrown || !term_is(terms, thrown, "existence_error", 2) ||
      !term_is(terms, *term_args(terms, thrown), "procedure", 0))
    return;
  Term missing = term_args(terms, thrown)[1];
  missing = term_is(terms, missing, ":", 2) ? term_args(terms, missing)[1] : missing;
  if (term_is(terms, missing, "/", 2) &&
      term_kind(terms, term_args(terms, missing)[1]) == TERM_INTEGER)
    report->undefined = missing;
}

/* An answer must agree with a ground argument, though the call has bound a blank in that. */
static void restore_blanks(const Term *args, FactTable *answers, size_t first_cell) {
  for (size_t i = first_cell; i < answers->cells.count; i++)
    if (!term_is_open(args[i % answers->arity]))
      answers->cells.items[i] = args[i % answers->arity];
}

static CallReport enumerate(Prolog *prolog, const char *caller, const Term *args, CallLimits limits,
                            FactTable *answers, Text *error) {
  term_t call = engine_enter(prolog, ERROR + 1);
  prolog->answers = answers;
  prolog->limits = limits;
  /* Answers that keep growing cost far more to take than the few inferences that make them. */
  prolog->call_symbols_left = limits.symbols + (size_t)limits.inferences;
  prolog->limit_met = LIMIT_INFERENCES;
  prolog->bound_a_blank = prolog->dropped_a_goal = false;
  size_t first_cell = answers->cells.count;
  CallReport report = {.end = CALL_THREW};
  if (put_goal(prolog, answers, args, call + GOAL))
    report = call_within(caller, ERROR + 1, call, limits.inferences, error);
  report.bound_a_blank = prolog->bound_a_blank;
  report.dropped_a_goal = prolog->dropped_a_goal;
  report.limit = prolog->limit_met;
  if (report.end == CALL_THREW)
    take_error(prolog, call + ERROR, &report);
  if (args && prolog->blanks.count)
    restore_blanks(args, answers, first_cell);
  promote_busy_facts(prolog);
  engine_leave(prolog);
  RUN_COUNT(prolog->run, prolog_calls, 1);
  return report;
}

CallReport prolog_call(Prolog *prolog, const Term *args, CallLimits limits, FactTable *answers,
                       Text *error) {
  return enumerate(prolog, "enumerate", args, limits, answers, error);
}

CallReport prolog_call_on_small_stack(Prolog *prolog, const Term *args, CallLimits limits,
                                      FactTable *answers) {
  return enumerate(prolog, "enumerate_on_small_stack", args, limits, answers, NULL);
}

bool prolog_all_answers(Prolog *prolog, FactTable *answers, Text *error) {
  static const CallLimits GENEROUS = {INT64_MAX / 2, SIZE_MAX, 1 << 26};
  return prolog_call(prolog, NULL, GENEROUS, answers, error).end == CALL_FINISHED;
}

bool prolog_prove(Prolog *prolog, Term goal, long inferences, CallEnd *end, Text *error) {
  term_t call = engine_enter(prolog, PROVED + 1);
  *end = term_to_prolog(prolog, goal, call + GOAL)
             ? call_within("prove", PROVED + 1, call, inferences, error).end
             : CALL_THREW;
  bool proved = *end == CALL_FINISHED && !PL_is_variable(call + PROVED);
  promote_busy_facts(prolog);
  engine_leave(prolog);
  return proved;
}

const FactTable *prolog_facts(Prolog *prolog, Term name, size_t arity) {
  term_t call = engine_enter(prolog, 3);
  int number = 0;
  bool held = put_goal(prolog, &(FactTable){.name = name, .arity = arity}, NULL, call + 1) &&
              engine_call("only_held", 3, call) && PL_get_integer(call + 2, &number);
  engine_leave(prolog);
  return held ? held_table(prolog, (size_t)number) : NULL;
}

Definition prolog_definition(Prolog *prolog, Term name, size_t arity) {
  term_t call = engine_enter(prolog, 3);
  int definition = UNDEFINED;
  /* Asking about an undefined predicate loads the index of the libraries, which takes 10 ms. */
  bool in_no_library = prolog_name_status(term_string(prolog->terms, name), arity) == NAME_FREE;
  bool known = put_goal(prolog, &(FactTable){.name = name, .arity = arity}, NULL, call + 1) &&
               (!in_no_library || engine_call("may_define", 2, call)) &&
               engine_call("definition", 3, call) && PL_get_integer(call + 2, &definition);
  engine_leave(prolog);
  return known ? (Definition)definition : UNDEFINED;
}

void prolog_list_predicates(Prolog *prolog, Facts *predicates) {
  term_t call = engine_enter(prolog, 2), head = PL_new_term_ref();
  if (engine_call("own_predicates", 2, call))
    while (PL_get_list(call + 1, head, call + 1)) {
      Term term = term_from_prolog(prolog, head);
      prolog->variables.count = 0;
      if (term)
        facts_table(predicates, term_name(prolog->terms, term), term_arity(prolog->terms, term));
    }
  engine_leave(prolog);
}
