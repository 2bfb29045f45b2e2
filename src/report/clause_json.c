#include "report/clause_json.h"

static Term without_negation(const Terms *terms, Term literal) {
  return term_is(terms, literal, "\\+", 1) ? term_args(terms, literal)[0] : literal;
}

static void add_parts(Numbers *parts, const Terms *terms, Term literal) {
  Term atom = without_negation(terms, literal);
  VEC_PUSH(*parts, literal);
  VEC_APPEND(*parts, term_args(terms, atom), term_arity(terms, atom));
}

/* `texts` holds the literal and then its arguments. */
static json_t *literal_json(const Terms *terms, Term literal, const Text *texts) {
  Term atom = without_negation(terms, literal);
  json_t *arguments = json_array();
  for (size_t i = 1; i <= term_arity(terms, atom); i++)
    json_array_append_new(arguments, json_string(texts[i].items));
  return json_pack("{ss ss so sb}", "text", texts->items, "predicate",
                   term_string(terms, term_name(terms, atom)), "arguments", arguments, "negated",
                   atom != literal);
}

static json_t *literal_list(const Terms *terms, const ProgramClause *clause) {
  Numbers parts = {0};
  add_parts(&parts, terms, clause->head);
  for (Term rest = clause->goals; rest != terms->nil; rest = term_args(terms, rest)[1])
    add_parts(&parts, terms, term_args(terms, rest)[0]);
  Text *texts = NEW(Text, parts.count);
  write_clause_parts(texts, terms, clause->head, clause->goals, parts.items, parts.count);
  json_t *literals = json_array();
  for (size_t i = 0; i < parts.count;
       i += 1 + term_arity(terms, without_negation(terms, parts.items[i])))
    json_array_append_new(literals, literal_json(terms, parts.items[i], &texts[i]));
  for (size_t i = 0; i < parts.count; i++)
    VEC_FREE(texts[i]);
  free(texts);
  VEC_FREE(parts);
  return literals;
}

json_t *clause_json(const Terms *terms, const ProgramClause *clause) {
  Text text = {0};
  write_program_clause(&text, terms, clause);
  json_t *literals = literal_list(terms, clause), *head = json_incref(json_array_get(literals, 0));
  json_array_remove(literals, 0);
  json_t *fields = json_pack("{ss si so so}", "text", text.items, "size", clause->size, "head",
                             head, "body", literals);
  VEC_FREE(text);
  return fields;
}
