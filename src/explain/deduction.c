#include "explain/deduction.h"

#include "base/embed.h"
#include "base/json.h"
#include "prolog/callees.h"
#include "prolog/extension.h"
#include "runtime/file.h"
#include "source/readers.h"

#include <ctype.h>

EMBED_TEXT(goals_source, "explain/goals.pl");
EMBED_TEXT(proof_source, "explain/proof.pl");
EMBED_TEXT(abduction_source, "explain/abduction.pl");

static bool is_prolog_file(const Run *run, const char *path) {
  const char *extension = strrchr(path, '.');
  return extension && !strcasecmp(extension, ".pl") && !folder_exists(path) &&
         file_exists(run, path);
}

/* The examples' file is loaded as well, as it may hold facts that the learner saw. */
static bool load_task(Judge *judge, const char *path) {
  TaskPlace examples = {0}, background = {0};
  bool loaded = examples_locate(judge->run, path, &examples, &background) &&
                judge_load(judge, background.path, background.aleph);
  char *file = loaded ? path_join(examples.path, "exs.pl") : NULL;
  loaded = loaded && (!file_exists(judge->run, file) || judge_load(judge, file, false));
  free(file);
  free(examples.path);
  free(background.path);
  return loaded;
}

bool deduction_open(Judge *judge, Run *run, const char *path, const char *program) {
  *judge = (Judge){.run = run, .terms = terms_new()};
  return (is_prolog_file(run, path)
              ? task_protect_files(run, path) && judge_load(judge, path, is_aleph_file(run, path))
              : load_task(judge, path)) &&
         (!program || judge_load(judge, program, false));
}

bool read_argument(Run *run, Terms *terms, const char *what, const char *text, Clause *clause) {
  size_t length = strlen(text);
  while (length && isspace((unsigned char)text[length - 1]))
    length--;
  Text ended = {0};
  text_printf(&ended, "%s%s", text, !length || text[length - 1] == '.' ? "" : " .");
  Clauses clauses = {0};
  bool read = prolog_read_text(run, terms, what, &ended, &clauses) &&
              (clauses.count == 1 ||
               run_bad_input(run, what, 0, "one term is wanted, and there are %zu", clauses.count));
  if (read)
    *clause = clauses.items[0];
  VEC_FREE(clauses);
  VEC_FREE(ended);
  return read;
}

Term read_atom(const Judge *judge, const char *text) {
  Clause clause;
  if (!read_argument(judge->run, judge->terms, "the atom", text, &clause))
    return NO_TERM;
  const Terms *terms = judge->terms;
  if (term_kind(terms, term_name(terms, clause.term)) == TERM_ATOM &&
      !term_is(terms, clause.term, ",", 2) && !term_is(terms, clause.term, ":-", 2))
    return clause.term;
  run_bad_input(judge->run, "the atom", 0, "%.200s is not of the form name(argument, ...)", text);
  return NO_TERM;
}

static json_t *to_json(const Terms *terms, Term term);

static json_t *collection_to_json(const Terms *terms, Term list, bool object) {
  json_t *collection = allocated(object ? json_object() : json_array());
  LIST_EACH (item, terms, list)
    if (object)
      json_object_set_new(collection, term_string(terms, term_args(terms, *item)[0]),
                          to_json(terms, term_args(terms, *item)[1]));
    else
      json_array_append_new(collection, to_json(terms, *item));
  return collection;
}

static json_t *to_json(const Terms *terms, Term term) {
  if (term_is(terms, term, "object", 1))
    return collection_to_json(terms, term_args(terms, term)[0], true);
  if (term == terms->nil || term_name(terms, term) == terms->cons)
    return collection_to_json(terms, term, false);
  if (term_kind(terms, term) == TERM_INTEGER)
    return json_integer(term_node(terms, term)->integer);
  if (term_kind(terms, term) == TERM_FLOAT)
    return json_real(term_node(terms, term)->real);
  if (term_is(terms, term, "true", 0) || term_is(terms, term, "false", 0))
    return json_boolean(term_is(terms, term, "true", 0));
  return term_is(terms, term, "null", 0) ? json_null() : json_string(term_string(terms, term));
}

static json_t *ask(const Judge *judge, const char *module, const char *source, const Term *parts,
                   size_t count) {
  Terms *terms = judge->terms;
  Term question = term_compound(terms, term_atom(terms, "question"), parts, count);
  Term answer = prolog_load_callees(judge->prolog) &&
                        prolog_extend(judge->prolog, "lakatos_goals", goals_source) &&
                        prolog_extend(judge->prolog, module, source)
                    ? prolog_ask(judge->prolog, module, "answer", question)
                    : NO_TERM;
  if (!answer)
    run_fail(judge->run, LAKATOS_BAD_INPUT, "SWI-Prolog could not trace this program");
  return answer ? to_json(terms, answer) : NULL;
}

static long inference_limit(const Options *options) {
  enum { USUAL_INFERENCES = 5000000 };
  return options->inferences ? options->inferences : USUAL_INFERENCES;
}

json_t *explain_atom(const Judge *judge, Term atom) {
  Term parts[] = {atom, term_integer(judge->terms, inference_limit(&judge->run->options))};
  return ask(judge, "lakatos_proof", proof_source, parts, COUNT_OF(parts));
}

static bool is_indicator(const Terms *terms, Term term) {
  return term_is(terms, term, "/", 2) && term_kind(terms, term_args(terms, term)[0]) == TERM_ATOM &&
         term_kind(terms, term_args(terms, term)[1]) == TERM_INTEGER;
}

static bool read_abducibles(const Judge *judge, Numbers *named) {
  const char *given = judge->run->options.abducible;
  Clause clause;
  if (!given)
    return true;
  if (!read_argument(judge->run, judge->terms, "--abducible", given, &clause))
    return false;
  split_commas(judge->terms, clause.term, named);
  VEC_EACH (indicator, *named)
    if (!is_indicator(judge->terms, *indicator))
      return run_fail(judge->run, LAKATOS_BAD_USAGE,
                      "--abducible takes NAME/ARITY between commas, such as swan/1,owns/2");
  return true;
}

static void warn_unused(Run *run, const json_t *answer) {
  JSON_EACH (indicator, json_object_get(answer, "unused"))
    run_warn(run, "the atom does not depend on the abducible %s", json_string_value(indicator));
}

json_t *abduce_atom(const Judge *judge, Term atom) {
  Terms *terms = judge->terms;
  const Options *options = &judge->run->options;
  Numbers named = {0};
  json_t *answer = NULL;
  if (term_is_open(atom))
    run_bad_input(judge->run, "the atom", 0, "it has a variable; quote names with capitals");
  else if (read_abducibles(judge, &named)) {
    Term parts[] = {atom, term_list(terms, named.items, named.count, terms->nil),
                    term_integer(terms, options->max_facts), term_integer(terms, options->max_sets),
                    term_integer(terms, inference_limit(options))};
    answer = ask(judge, "lakatos_abduction", abduction_source, parts, COUNT_OF(parts));
    warn_unused(judge->run, answer);
  }
  VEC_FREE(named);
  return answer;
}
