#include "prolog/meta_calls.h"

#include "base/embed.h"
#include "prolog/callees.h"
#include "prolog/engine.h"
#include "prolog/extension.h"
#include "prolog/fast/interpreter.h"

EMBED_TEXT(meta_calls_source, "prolog/meta_calls.pl");
EMBED_TEXT(target_calls_source, "prolog/target_calls.pl");

static const char MODULE[] = "lakatos_meta_calls", TARGET_MODULE[] = "lakatos_target_calls";

static bool load(Prolog *prolog) {
  return prolog_load_callees(prolog) && prolog_load_interpreter(prolog) &&
         prolog_extend(prolog, MODULE, meta_calls_source);
}

static uint32_t first_number(const Terms *terms, Term list) {
  return (uint32_t)term_node(terms, *term_args(terms, list))->integer;
}

/* From called(Position, Arities, Use, Carriers). */
static CalledArgument read_argument(const Terms *terms, Term called) {
  const Term *parts = term_args(terms, called);
  Term more = term_args(terms, parts[1])[1];
  return (CalledArgument){first_number(terms, called) - 1,
                          first_number(terms, parts[1]),
                          first_number(terms, more == terms->nil ? parts[1] : more),
                          term_is(terms, parts[2], "committed", 0),
                          term_is(terms, parts[2], "opaque", 1) ? *term_args(terms, parts[2])
                                                                : NO_TERM,
                          parts[3]};
}

CalledArguments prolog_called_arguments(Prolog *prolog, Term name, size_t arity) {
  Terms *terms = prolog->terms;
  Term indicator = term_compound(terms, term_atom(terms, "/"),
                                 (Term[]){name, term_integer(terms, (int64_t)arity)}, 2);
  CalledArguments found = {0};
  for (Term list = load(prolog) ? prolog_ask(prolog, MODULE, "called_arguments", indicator)
                                : NO_TERM;
       list && list != terms->nil; list = term_args(terms, list)[1])
    VEC_PUSH(found, read_argument(terms, *term_args(terms, list)));
  return found;
}

TargetCalls prolog_target_calls(Prolog *prolog, Term indicator, Term targets) {
  Terms *terms = prolog->terms;
  Term question = term_compound(terms, term_atom(terms, "from"), (Term[]){indicator, targets}, 2);
  Term calls = load(prolog) && prolog_extend(prolog, TARGET_MODULE, target_calls_source)
                   ? prolog_ask(prolog, TARGET_MODULE, "target_calls", question)
                   : NO_TERM;
  if (!calls)
    return (TargetCalls){0};
  const Term *parts = term_args(terms, calls);
  return (TargetCalls){parts[0], term_is(terms, parts[1], "committed", 0), parts[2]};
}
