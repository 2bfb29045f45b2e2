#include "prolog/non_functional.h"

#include "base/embed.h"
#include "prolog/engine.h"

EMBED_TEXT(prolog_functional, "prolog/non_functional.pl");

static bool put_list(Prolog *prolog, const Numbers *atoms, term_t list) {
  term_t rest = PL_copy_term_ref(list), item = PL_new_term_ref();
  VEC_EACH (atom, *atoms)
    if (!PL_unify_list(rest, item, rest) || !term_to_prolog(prolog, *atom, item))
      return false;
  return PL_unify_nil(rest);
}

static bool take_offences(Prolog *prolog, term_t list, Offences *offences) {
  term_t pair = PL_new_term_ref(), part = PL_new_term_ref();
  while (PL_get_list(list, pair, list)) {
    int blame;
    if (!PL_get_arg(1, pair, part) || !PL_get_integer(part, &blame) || !PL_get_arg(2, pair, part))
      return false;
    Term atom = term_from_prolog(prolog, part);
    VEC_PUSH(*offences, (Offence){atom, atom ? (Blame)blame : BLAME_NONE});
  }
  return true;
}

bool prolog_find_offences(Prolog *prolog, const Text *program, const Numbers *positives,
                          const Numbers *forbidden, Offences *offences, Text *complaint) {
  enum { MODULE, PROGRAM, POSITIVES, FORBIDDEN, OFFENCES, COMPLAINT, ARITY };
  term_t call = engine_enter(prolog, ARITY);
  bool tried =
      engine_extend("lakatos_functional", prolog_functional) &&
      PL_put_chars(call + PROGRAM, PL_STRING | REP_UTF8, program->count, text_string(program)) &&
      put_list(prolog, positives, call + POSITIVES) &&
      put_list(prolog, forbidden, call + FORBIDDEN) && engine_call("find_offences", ARITY, call) &&
      take_offences(prolog, call + OFFENCES, offences);
  if (tried)
    text_add(complaint, prolog_text(call + COMPLAINT));
  engine_leave(prolog);
  return tried;
}
