/* Asking the background. */
#include "prolog/engine.h"

#include "prolog/fast/plain_facts.h"

/* An answer with more is taken for one of an endless series, as from length(L,N). */
enum { MOST_ANSWER_VARIABLES = 64 };

/* Succeeds to end the call early, and fails to ask for the next answer. */
foreign_t engine_take_answer(term_t goal) {
  Prolog *prolog = engine_current();
  FactTable *answers = prolog->answers;
  if (!prolog->limits.answers--)
    return true;
  prolog->variables.count = 0;
  size_t allowed = MIN(prolog->limits.symbols, prolog->call_symbols_left);
  prolog->symbols_left = allowed;
  term_t argument = PL_new_term_ref();
  for (size_t i = 1; i <= answers->arity; i++) {
    Term term = PL_get_arg(i, goal, argument) ? term_from_prolog(prolog, argument) : NO_TERM;
    if (!term || prolog->variables.count > MOST_ANSWER_VARIABLES) {
      answers->cells.count = answers->count * answers->arity;
      return true;
    }
    VEC_PUSH(answers->cells, term);
  }
  prolog->call_symbols_left -= allowed - prolog->symbols_left;
  answers->count++;
  return false;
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
  return (CallReport){(CallEnd)end, used};
}

CallReport prolog_call(Prolog *prolog, const Term *args, CallLimits limits, FactTable *answers,
                       Text *error) {
  term_t call = engine_enter(prolog, ERROR + 1);
  prolog->answers = answers;
  prolog->limits = limits;
  /* Answers that keep growing cost far more to take than the few inferences that make them. */
  prolog->call_symbols_left = limits.symbols + (size_t)limits.inferences;
  CallReport report = {CALL_THREW, 0};
  if (put_goal(prolog, answers, args, call + GOAL))
    report = call_within("enumerate", ERROR + 1, call, limits.inferences, error);
  promote_busy_facts(prolog);
  engine_leave(prolog);
  RUN_COUNT(prolog->run, prolog_calls, 1);
  return report;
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
