#include "source/unfold.h"

static Term substitute(Terms *terms, Term pattern, const Term *values) {
  if (!term_is_open(pattern))
    return pattern;
  if (term_kind(terms, pattern) == TERM_VARIABLE)
    return values[term_node(terms, pattern)->integer];
  size_t arity = term_arity(terms, pattern);
  Term *args = NEW(Term, arity);
  for (size_t i = 0; i < arity; i++)
    args[i] = substitute(terms, term_args(terms, pattern)[i], values);
  Term term = term_compound(terms, term_name(terms, pattern), args, arity);
  free(args);
  return term;
}

static bool prove_on(const Task *task, const char *name, Term argument) {
  Term goal = term_compound(task->terms, term_atom(task->terms, name), &argument, 1);
  return prolog_prove(task->prolog, goal, INT32_MAX, &(CallEnd){0}, NULL);
}

/* A trial that reads the task again has the definition already. */
bool define_unfolding(const Task *task, const Signature *signature) {
  Terms *terms = task->terms;
  Term args[MAX_ARITY];
  for (uint32_t i = 0; i < signature->arity; i++)
    args[i] = term_variable(terms, i);
  Term parts[] = {term_compound(terms, signature->name, args, signature->arity),
                  signature->unfolded};
  return prove_on(task, "retractall", *parts) &&
         prove_on(task, "assertz", term_compound(terms, term_atom(terms, ":-"), parts, 2));
}

Term unfold_goal(const Task *task, Term goal) {
  Terms *terms = task->terms;
  if (term_is(terms, goal, "\\+", 1))
    return term_compound(terms, term_name(terms, goal),
                         &(Term){unfold_goal(task, *term_args(terms, goal))}, 1);
  const Signature *called = task_signature(task, term_name(terms, goal), term_arity(terms, goal));
  return called && called->unfolded ? substitute(terms, called->unfolded, term_args(terms, goal))
                                    : goal;
}

static Term unfold_goals(const Task *task, Term list) {
  if (term_kind(task->terms, list) != TERM_COMPOUND)
    return list;
  const Term *parts = term_args(task->terms, list);
  return term_list(task->terms, &(Term){unfold_goal(task, parts[0])}, 1,
                   unfold_goals(task, parts[1]));
}

void task_unfold(const Task *task, Program *program) {
  VEC_EACH (clause, program->clauses)
    clause->goals =
        task->aleph || task->forms.count ? unfold_goals(task, clause->goals) : clause->goals;
}
