/* The list of optimal programs. */
#include "search/functional.h"

static bool has_goals(const Terms *terms, Term goals, Term wanted) {
  for (; wanted != terms->nil; wanted = term_args(terms, wanted)[1]) {
    Term rest = goals;
    while (rest != terms->nil && *term_args(terms, rest) != *term_args(terms, wanted))
      rest = term_args(terms, rest)[1];
    if (rest == terms->nil)
      return false;
  }
  return true;
}

/* In any order of the body. */
static bool has_clause(const Terms *terms, const Program *program, const ProgramClause *wanted) {
  VEC_EACH (clause, program->clauses)
    if (clause->head == wanted->head && clause->size == wanted->size &&
        has_goals(terms, clause->goals, wanted->goals))
      return true;
  return false;
}

static bool same_program(const Terms *terms, const Program *a, const Program *b) {
  VEC_EACH (clause, a->clauses)
    if (!has_clause(terms, b, clause))
      return false;
  return a->clauses.count == b->clauses.count;
}

bool search_offer_tie(Search *search, Solution solution) {
  search_finish_program(search, &solution.program);
  if (search->functional && !functional_passes(search, &solution)) {
    program_free(&solution.program);
    return true;
  }
  bool known = false, room = search->ties.count < MOST_OPTIMA;
  VEC_EACH (tie, search->ties)
    known |= same_program(search->task->terms, &tie->program, &solution.program);
  if (room && !known)
    VEC_PUSH(search->ties, solution);
  else
    program_free(&solution.program);
  return room || known;
}

static bool invents(const Task *task, const Program *program) {
  VEC_EACH (clause, program->clauses)
    if (!task_signature(task, term_name(task->terms, clause->head),
                        term_arity(task->terms, clause->head)))
      return true;
  return false;
}

void search_settle_ties(Search *search) {
  if (!search->ties.count || invents(search->task, &search->best.program))
    return;
  program_free(&search->best.program);
  search->best = search->ties.items[0];
  memmove(search->ties.items, search->ties.items + 1, --search->ties.count * sizeof(Solution));
}
