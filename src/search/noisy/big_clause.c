#include "search/noisy/big_clause.h"

BigClause big_clause_new(const Database *database, const Rule *empty) {
  return (BigClause){database->terms, rule_clause(database, empty).head,
                     .shared = empty->head.arity, .variables = empty->head.arity, .size = 1};
}

/* Numbers the variables outside the head from `first` on. */
static Term rename_apart(BigClause *big, Term term, uint32_t first) {
  Terms *terms = big->terms;
  if (!term_is_open(term))
    return term;
  if (term_kind(terms, term) == TERM_VARIABLE) {
    uint32_t number = (uint32_t)term_node(terms, term)->integer;
    number += number < big->shared ? 0 : first - big->shared;
    big->variables = MAX(big->variables, number + 1);
    return term_variable(terms, number);
  }
  Numbers args = {0};
  for (size_t i = 0; i < term_arity(terms, term); i++)
    VEC_PUSH(args, rename_apart(big, term_args(terms, term)[i], first));
  Term renamed = term_compound(terms, term_name(terms, term), args.items, args.count);
  VEC_FREE(args);
  return renamed;
}

/* Replaces the goals from `first` on by one that commits to their first answer. */
static void commit(BigClause *big, size_t first) {
  Terms *terms = big->terms;
  for (; big->goals.count > first + 1; big->goals.count--) {
    Term *pair = &VEC_LAST(big->goals) - 1;
    *pair = term_compound(terms, term_atom(terms, ","), pair, 2);
  }
  VEC_LAST(big->goals) = term_compound(terms, term_atom(terms, "once"), &VEC_LAST(big->goals), 1);
}

void big_clause_add(BigClause *big, ProgramClause part, bool once) {
  size_t first = big->goals.count;
  for (Term rest = rename_apart(big, part.goals, big->variables); rest != big->terms->nil;
       rest = term_args(big->terms, rest)[1])
    VEC_PUSH(big->goals, term_args(big->terms, rest)[0]);
  if (once)
    commit(big, first);
  big->size += part.size - 1;
}

void big_clause_call(BigClause *big, const Helper *helper) {
  VEC_PUSH(big->goals,
           term_compound(big->terms, helper->name, term_args(big->terms, big->head), big->shared));
  commit(big, big->goals.count - 1);
  big->size++;
}

ProgramClause big_clause_finish(BigClause *big) {
  ProgramClause clause = {
      big->head, term_list(big->terms, big->goals.items, big->goals.count, big->terms->nil),
      big->size};
  VEC_FREE(big->goals);
  return clause;
}

typedef struct {
  Terms *terms;
  Term name, new_name;
  size_t arity;
} PredicateRenaming;

/* Looks into lists of goals and control constructs, but not into arguments. */
static Term rename_goal(const PredicateRenaming *renaming, Term goal) {
  Terms *terms = renaming->terms;
  Term name = term_name(terms, goal), args[2];
  size_t arity = term_arity(terms, goal);
  if (name == renaming->name && arity == renaming->arity)
    return term_compound(terms, renaming->new_name, term_args(terms, goal), arity);
  if (!(name == terms->cons && arity == 2) && !term_is(terms, goal, "once", 1) &&
      !term_is(terms, goal, "\\+", 1))
    return goal;
  for (size_t i = 0; i < arity; i++)
    args[i] = rename_goal(renaming, term_args(terms, goal)[i]);
  return term_compound(terms, name, args, arity);
}

void program_rename(Program *program, Terms *terms, Term name, size_t arity, Term new_name) {
  PredicateRenaming renaming = {terms, name, new_name, arity};
  VEC_EACH (clause, program->clauses) {
    clause->head = rename_goal(&renaming, clause->head);
    clause->goals = rename_goal(&renaming, clause->goals);
  }
  VEC_EACH (directive, program->directives)
    if (directive->name == name && directive->arity == arity)
      directive->name = new_name;
}
