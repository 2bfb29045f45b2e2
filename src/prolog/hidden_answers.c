#include "prolog/hidden_answers.h"

#include "base/embed.h"
#include "prolog/callees.h"
#include "prolog/engine.h"
#include "prolog/extension.h"

EMBED_TEXT(hidden_answers_source, "prolog/hidden_answers.pl");

static const char MODULE[] = "lakatos_hidden_answers";

Term prolog_possible_answers(Prolog *prolog, Term goal) {
  Term answers = prolog_load_callees(prolog) && prolog_extend(prolog, MODULE, hidden_answers_source)
                     ? prolog_ask(prolog, MODULE, "possible_answers", goal)
                     : NO_TERM;
  return answers ? answers : prolog->terms->nil;
}
