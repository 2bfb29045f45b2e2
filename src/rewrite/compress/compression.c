#include "rewrite/compress/compression.h"

#include "base/hash.h"

KHASH_MAP_INIT_INT64(procedures, uint32_t)

void compression_init(Theory *theory, Run *run) {
  Terms *terms = terms_new();
  *theory = (Theory){.run = run,
                     .terms = terms,
                     .rule_name = term_atom(terms, "rule"),
                     .negation = term_atom(terms, "\\+"),
                     .procedure_by_key = kh_init(procedures),
                     .unifier.terms = terms};
}

void compression_free(Theory *theory) {
  kh_destroy(procedures, theory->procedure_by_key);
  VEC_FREE(theory->procedures);
  VEC_FREE(theory->rules);
  unifier_free(&theory->unifier);
  terms_free(theory->terms);
}

Procedure *procedure_of(Theory *theory, Term goal) {
  khash_t(procedures) *known = theory->procedure_by_key;
  Term atom = goal_atom(theory, goal);
  Procedure added = {.name = term_name(theory->terms, atom),
                     .arity = term_arity(theory->terms, atom)};
  int fresh;
  khint_t slot = kh_put(procedures, known, (uint64_t)added.arity << 32 | added.name, &fresh);
  if (fresh) {
    kh_value(known, slot) = (uint32_t)theory->procedures.count;
    VEC_PUSH(theory->procedures, added);
  }
  return &theory->procedures.items[kh_value(known, slot)];
}

Term make_rule(Theory *theory, const Term *parts, size_t count) {
  Term rule = term_compound(theory->terms, theory->rule_name, parts, count);
  UnifierMark mark = unifier_mark(&theory->unifier);
  uint32_t frame = unifier_frame(&theory->unifier, count_variables(theory->terms, &rule, 1));
  unifier_resolve(&theory->unifier, &(Instance){rule, frame}, 1, &rule);
  unifier_undo(&theory->unifier, mark);
  return rule;
}

Word rule_signature(const Theory *theory, Term rule) {
  Word signature = 0;
  for (size_t i = 0; i < rule_length(theory, rule); i++) {
    Term goal = rule_goals(theory, rule)[i],
         name = term_name(theory->terms, goal_atom(theory, goal));
    signature |= BIT(hash_step(is_negation(theory, goal), name) >> 58);
  }
  return signature;
}

void theory_set_rule(Theory *theory, size_t index, Term rule) {
  TheoryRule *stored = &theory->rules.items[index];
  stored->changed = stored->term;
  stored->term = rule;
  stored->signature = rule ? rule_signature(theory, rule) : 0;
}

void theory_add_rule(Theory *theory, Term rule) {
  Procedure *owner = procedure_of(theory, rule_head(theory, rule));
  owner->defined = true;
  VEC_PUSH(theory->rules, (TheoryRule){.owner = (uint32_t)(owner - theory->procedures.items)});
  theory_set_rule(theory, theory->rules.count - 1, rule);
}

Word variables_in(const Terms *terms, Term term) {
  if (!term_is_open(term))
    return 0;
  if (term_kind(terms, term) == TERM_VARIABLE)
    return BIT(term_node(terms, term)->integer);
  Word variables = 0;
  for (size_t i = 0; i < term_arity(terms, term); i++)
    variables |= variables_in(terms, term_args(terms, term)[i]);
  return variables;
}

Word variables_with_head(const Theory *theory, Term rule, Word chosen) {
  Word variables = variables_in(theory->terms, rule_head(theory, rule));
  EACH_BIT (i, chosen & low_bits(rule_length(theory, rule)))
    variables |= variables_in(theory->terms, rule_goals(theory, rule)[i]);
  return variables;
}

bool match_term(const Terms *terms, Term pattern, Term term, Bindings *bindings) {
  if (!term_is_open(pattern))
    return pattern == term;
  if (term_kind(terms, pattern) == TERM_VARIABLE) {
    int64_t variable = term_node(terms, pattern)->integer;
    if (!(bindings->bound & BIT(variable)))
      bindings->values[variable] = term;
    bindings->bound |= BIT(variable);
    return bindings->values[variable] == term;
  }
  size_t arity = term_arity(terms, pattern);
  bool matches =
      term_name(terms, pattern) == term_name(terms, term) && arity == term_arity(terms, term);
  for (size_t i = 0; matches && i < arity; i++)
    matches = match_term(terms, term_args(terms, pattern)[i], term_args(terms, term)[i], bindings);
  return matches;
}
