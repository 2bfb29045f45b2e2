#include "logic/program.h"

static Term without_negation(const Terms *terms, Term literal) {
  return term_is(terms, literal, "\\+", 1) ? term_args(terms, literal)[0] : literal;
}

/* `*texts` points to the text of the literal and then of each argument, and moves past them. */
static json_t *literal_json(const Terms *terms, Term literal, Text **texts) {
  Term atom = without_negation(terms, literal);
  json_t *text = json_taking((*texts)++), *arguments = json_array();
  for (size_t i = 0; i < term_arity(terms, atom); i++)
    json_array_append_new(arguments, json_taking((*texts)++));
  return json_pack("{so ss so sb}", "text", text, "predicate",
                   term_string(terms, term_name(terms, atom)), "arguments", arguments, "negated",
                   atom != literal);
}

static json_t *clause_json(const Terms *terms, const ProgramClause *clause) {
  Numbers literals = clause_literals(terms, clause), parts = {0};
  VEC_EACH (literal, literals) {
    Term atom = without_negation(terms, *literal);
    VEC_PUSH(parts, *literal);
    VEC_APPEND(parts, term_args(terms, atom), term_arity(terms, atom));
  }
  Text whole = {0}, *texts = NEW(Text, parts.count), *next = texts;
  write_program_clause(&whole, terms, clause);
  write_clause_parts(texts, terms, clause->head, clause->goals, parts.items, parts.count);
  json_t *fields = json_pack("{so si so s[]}", "text", json_taking(&whole), "size", clause->size,
                             "head", literal_json(terms, clause->head, &next), "body");
  for (size_t i = 1; i < literals.count; i++)
    field_append(fields, "body", literal_json(terms, literals.items[i], &next));
  free(texts);
  VEC_FREE(parts);
  VEC_FREE(literals);
  return fields;
}

json_t *program_json(const Terms *terms, const Program *program) {
  json_t *rules = json_array();
  VEC_EACH (clause, program->clauses)
    if (clause->head)
      json_array_append_new(rules, clause_json(terms, clause));
  return rules;
}
