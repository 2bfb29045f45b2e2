#include "rewrite/compress/compression.h"

#include "base/hash.h"

KHASH_MAP_INIT_INT64(callees, uint32_t)

Callee *callee_of(RuleBase *base, Term goal) {
  khash_t(callees) *known = base->callee_by_key;
  Term atom = goal_atom(base, goal);
  Callee added = {.name = term_name(base->terms, atom), .arity = term_arity(base->terms, atom)};
  int fresh;
  khint_t slot = kh_put(callees, known, (uint64_t)added.arity << 32 | added.name, &fresh);
  if (fresh) {
    kh_value(known, slot) = (uint32_t)base->callees.count;
    VEC_PUSH(base->callees, added);
  }
  return &base->callees.items[kh_value(known, slot)];
}

Term make_rule(RuleBase *base, const Term *parts, size_t count) {
  Term rule = term_compound(base->terms, base->rule_name, parts, count);
  UnifierMark mark = unifier_mark(&base->unifier);
  uint32_t frame = unifier_frame(&base->unifier, count_variables(base->terms, &rule, 1));
  unifier_resolve(&base->unifier, &(Instance){rule, frame}, 1, &rule);
  unifier_undo(&base->unifier, mark);
  return rule;
}

Word rule_signature(const RuleBase *base, Term rule) {
  Word signature = 0;
  for (size_t i = 0; i < rule_length(base, rule); i++) {
    Term goal = rule_goals(base, rule)[i], name = term_name(base->terms, goal_atom(base, goal));
    signature |= BIT(hash_step(is_negation(base, goal), name) >> 58);
  }
  return signature;
}

void replace_rule(RuleBase *base, size_t index, Term rule) {
  StoredRule *stored = &base->rules.items[index];
  stored->term = rule;
  stored->signature = rule ? rule_signature(base, rule) : 0;
}

void store_rule(RuleBase *base, Term rule) {
  Callee *owner = callee_of(base, rule_head(base, rule));
  owner->defined = true;
  VEC_PUSH(base->rules, (StoredRule){.owner = (uint32_t)(owner - base->callees.items)});
  replace_rule(base, base->rules.count - 1, rule);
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

Word variables_of_goals(const RuleBase *base, Term rule, Word chosen) {
  Word variables = 0;
  EACH_BIT (i, chosen & low_bits(rule_length(base, rule)))
    variables |= variables_in(base->terms, rule_goals(base, rule)[i]);
  return variables;
}

Word variables_with_head(const RuleBase *base, Term rule, Word chosen) {
  return variables_in(base->terms, rule_head(base, rule)) | variables_of_goals(base, rule, chosen);
}

void compress_program(Run *run, Terms *terms, Program *program, Term pinned, const Task *task) {
  RuleBase base = {run,
                   terms,
                   term_atom(terms, "rule"),
                   term_atom(terms, "\\+"),
                   .task = task,
                   .callee_by_key = kh_init(callees),
                   .unifier.terms = terms};
  VEC_EACH (clause, program->clauses) {
    Numbers literals = clause_literals(terms, clause);
    store_rule(&base, make_rule(&base, literals.items, literals.count));
    VEC_FREE(literals);
  }
  freeze_mentioned(&base, pinned);
  analyse_rules(&base);
  invent_while_it_pays(&base);
  program->clauses.count = 0;
  VEC_EACH (rule, base.rules)
    VEC_PUSH(program->clauses, rule->term
                                   ? clause_from_literals(terms, term_args(terms, rule->term),
                                                          term_arity(terms, rule->term))
                                   : (ProgramClause){0});
  kh_destroy(callees, base.callee_by_key);
  VEC_FREE(base.callees);
  VEC_FREE(base.rules);
  unifier_free(&base.unifier);
}
