/* Asking the background. */
#include "prolog/engine.h"

/* Succeeds to end the call early, and fails to ask for the next answer. */
foreign_t engine_take_answer(term_t goal) {
  Prolog *prolog = engine_current();
  FactTable *answers = prolog->answers;
  if (!prolog->limits.answers--)
    return true;
  prolog->variables.count = 0;
  prolog->symbols_left = prolog->limits.symbols;
  term_t argument = PL_new_term_ref();
  for (size_t i = 1; i <= answers->arity; i++) {
    Term term = PL_get_arg(i, goal, argument) ? term_from_prolog(prolog, argument) : NO_TERM;
    if (!term) {
      answers->cells.count = answers->count * answers->arity;
      return true;
    }
    VEC_PUSH(answers->cells, term);
  }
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

CallReport prolog_call(Prolog *prolog, const Term *args, CallLimits limits, FactTable *answers,
                       Text *error) {
  enum { MODULE, GOAL, LIMIT, END, USED, ERROR, ARITY };
  term_t call = engine_enter(prolog, ARITY);
  prolog->answers = answers;
  prolog->limits = limits;
  int end = CALL_THREW;
  long used = 0;
  bool reported = put_goal(prolog, answers, args, call + GOAL) &&
                  PL_put_int64(call + LIMIT, limits.inferences) &&
                  engine_call("enumerate", ARITY, call) && PL_get_integer(call + END, &end) &&
                  PL_get_long(call + USED, &used);
  if (reported && end == CALL_THREW && error)
    text_add(error, prolog_text(call + ERROR));
  engine_leave(prolog);
  RUN_COUNT(prolog->run, prolog_calls, 1);
  return (CallReport){(CallEnd)end, used};
}

Definition prolog_definition(Prolog *prolog, Term name, size_t arity) {
  term_t call = engine_enter(prolog, 3);
  int definition = UNDEFINED;
  bool known = put_goal(prolog, &(FactTable){.name = name, .arity = arity}, NULL, call + 1) &&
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
