#include "search/noisy/big_clause.h"

#include "logic/unify.h"

ProgramClause clause_once(Terms *terms, ProgramClause clause) {
  Numbers literals = clause_literals(terms, &clause);
  Term goal = join_commas(terms, literals.items + 1, literals.count - 1);
  VEC_FREE(literals);
  goal = term_compound(terms, term_atom(terms, "once"), &goal, 1);
  return clause_from_literals(terms, (Term[]){clause.head, goal}, 2);
}

ProgramClause clauses_conjoin(Terms *terms, const ProgramClause *parts, size_t count) {
  Unifier unifier = {.terms = terms};
  VEC(Instance) all = {0};
  VEC_PUSH(all, (Instance){parts->head,
                           unifier_frame(&unifier, count_variables(terms, &parts->head, 1))});
  for (const ProgramClause *part = parts; part < parts + count; part++) {
    Numbers literals = clause_literals(terms, part);
    uint32_t frame =
        unifier_frame(&unifier, count_variables(terms, literals.items, literals.count));
    unify(&unifier, (Instance){part->head, frame}, all.items[0]);
    for (size_t i = 1; i < literals.count; i++)
      VEC_PUSH(all, (Instance){literals.items[i], frame});
    VEC_FREE(literals);
  }
  Term *literals = NEW(Term, all.count);
  unifier_resolve(&unifier, all.items, all.count, literals);
  ProgramClause clause = clause_from_literals(terms, literals, all.count);
  free(literals);
  VEC_FREE(all);
  unifier_free(&unifier);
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
  if (!(name == terms->cons && arity == 2) && !is_control_construct(terms, goal))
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
