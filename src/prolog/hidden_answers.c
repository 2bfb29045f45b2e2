#include "prolog/hidden_answers.h"

#include "base/embed.h"
#include "prolog/callees.h"
#include "prolog/engine.h"
#include "prolog/extension.h"

EMBED_TEXT(hidden_answers_source, "prolog/hidden_answers.pl");

static const char MODULE[] = "lakatos_hidden_answers";

static Term ask(Prolog *prolog, const char *question, Term goal) {
  Term answers = prolog_load_callees(prolog) && prolog_extend(prolog, MODULE, hidden_answers_source)
                     ? prolog_ask(prolog, MODULE, question, goal)
                     : NO_TERM;
  return answers ? answers : prolog->terms->nil;
}

Term prolog_possible_answers(Prolog *prolog, Term goal) {
  return ask(prolog, "possible_answers", goal);
}

Term prolog_delayed_answers(Prolog *prolog, Term goal) {
  return ask(prolog, "delayed_answers", goal);
}
