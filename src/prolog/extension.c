#include "prolog/extension.h"

#include "prolog/engine.h"

bool engine_extend(const char *module, const char *source) {
  term_t call = PL_new_term_refs(2);
  return PL_put_atom_chars(call, module) && PL_put_string_chars(call + 1, source) &&
         engine_call("extend", 2, call);
}

bool prolog_extend(Prolog *prolog, const char *module, const char *source) {
  engine_enter(prolog, 1);
  bool loaded = engine_extend(module, source);
  engine_leave(prolog);
  return loaded;
}

Term prolog_ask(Prolog *prolog, const char *module, const char *name, Term question) {
  term_t call = engine_enter(prolog, 3);
  bool answered = term_to_prolog(prolog, question, call + 1) &&
                  PL_call_predicate(NULL, PL_Q_NODEBUG | PL_Q_CATCH_EXCEPTION,
                                    PL_predicate(name, 3, module), call);
  /* The call may have converted terms of its own. */
  prolog->variables.count = 0;
  prolog->symbols_left = SIZE_MAX;
  Term answer = answered ? term_from_prolog(prolog, call + 2) : NO_TERM;
  engine_leave(prolog);
  return answer;
}
