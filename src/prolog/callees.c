#include "prolog/callees.h"

#include "base/embed.h"
#include "prolog/engine.h"
#include "prolog/extension.h"

EMBED_TEXT(callees_source, "prolog/callees.pl");

static const char MODULE[] = "lakatos_callees";

bool prolog_load_callees(Prolog *prolog) { return prolog_extend(prolog, MODULE, callees_source); }

static Term ask(Prolog *prolog, const char *name, Term question) {
  return prolog_load_callees(prolog) ? prolog_ask(prolog, MODULE, name, question) : NO_TERM;
}

Term prolog_undefined_callees(Prolog *prolog, Term declared, Term targets) {
  Terms *terms = prolog->terms;
  return ask(prolog, "undefined",
             term_compound(terms, term_atom(terms, "among"), (Term[]){declared, targets}, 2));
}

bool prolog_may_hide_answers(Prolog *prolog, Term indicator) {
  return ask(prolog, "may_hide", indicator) != NO_TERM;
}

LoopCheck prolog_table_loop(Prolog *prolog, Term goal, long inferences, Term declared,
                            Term targets) {
  Terms *terms = prolog->terms;
  Term parts[] = {goal, term_integer(terms, inferences), declared, targets};
  Term verdict = ask(prolog, "table_loop",
                     term_compound(terms, term_atom(terms, "behind"), parts, COUNT_OF(parts)));
  LoopCheck check = verdict ? (LoopCheck)term_node(terms, verdict)->integer : NOTHING_TO_TABLE;
  if (check == LOOP_TABLED)
    prolog->has_tabled = true;
  return check;
}

Term prolog_helpers_needed(Prolog *prolog, Term goals) {
  Term helpers = prolog->has_tabled ? ask(prolog, "helpers_needed", goals) : NO_TERM;
  return helpers ? helpers : prolog->terms->nil;
}
