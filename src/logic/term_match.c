#include "logic/term_match.h"

static bool is_unused_variable(const Terms *terms, Term term, const TermMatch *match) {
  for (size_t i = 0; i < match->bound; i++)
    if (match->values[match->trail[i]] == term)
      return false;
  return term_kind(terms, term) == TERM_VARIABLE;
}

bool match_term(const Terms *terms, Term pattern, Term term, TermMatch *match) {
  if (!term_is_open(pattern))
    return pattern == term;
  const TermNode *node = term_node(terms, pattern);
  if (node->kind == TERM_VARIABLE) {
    Term *value = &match->values[node->integer];
    if (!*value && (!match->renames || is_unused_variable(terms, term, match))) {
      *value = term;
      match->trail[match->bound++] = (uint32_t)node->integer;
    }
    return *value == term;
  }
  size_t before = match->bound;
  bool matches = node->name == term_name(terms, term) && node->length == term_arity(terms, term);
  for (size_t i = 0; matches && i < node->length; i++)
    matches = match_term(terms, node->args[i], term_args(terms, term)[i], match);
  if (!matches)
    match_undo(match, before);
  return matches;
}
