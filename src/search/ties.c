/* The list of optimal programs. */
#include "logic/subsume.h"
#include "search/counterexamples.h"
#include "search/functional.h"
#include "source/unfold.h"

static bool has_variant(const Search *search, const Program *program, const ProgramClause *wanted) {
  const Terms *terms = search->task->terms;
  Numbers literals = clause_literals(terms, wanted);
  bool found = false;
  VEC_EACH (clause, program->clauses) {
    Numbers other = clause_literals(terms, clause);
    found = found || clauses_are_variants(search->run, terms, &literals, &other);
    VEC_FREE(other);
  }
  VEC_FREE(literals);
  return found;
}

static bool same_program(const Search *search, const Program *a, const Program *b) {
  VEC_EACH (clause, a->clauses)
    if (!has_variant(search, b, clause))
      return false;
  return a->clauses.count == b->clauses.count;
}

bool search_offer_tie(Search *search, Solution solution) {
  task_unfold(search->task, &solution.program);
  bool costs_more =
      search->counterexamples && !counterexamples_judge(search, &solution, search->price + 1);
  search_add_declarations(search, &solution.program);
  if (costs_more || (search->functional && !functional_passes(search, &solution))) {
    program_free(&solution.program);
    return true;
  }
  bool known = false, room = search->ties.count < MOST_OPTIMA;
  VEC_EACH (tie, search->ties)
    known |= same_program(search, &tie->program, &solution.program);
  /* A comparison that was cut short may have missed a copy. */
  if (room && !known && !run_stopped(search->run))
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
