#include "search/restarts.h"

static void copy_solution(Solution *copy, const Solution *solution) {
  const Program *program = &solution->program;
  program_free(&copy->program);
  *copy = *solution;
  copy->program = (Program){0};
  VEC_APPEND(copy->program.clauses, program->clauses.items, program->clauses.count);
  VEC_APPEND(copy->program.directives, program->directives.items, program->directives.count);
}

void keep_best(const Search *search, KeptSolution *kept) {
  copy_solution(&kept->solution, &search->best);
  kept->price = search->price;
}

void restore_best(Search *search, const KeptSolution *kept) {
  copy_solution(&search->best, &kept->solution);
  search->price = kept->price;
  search->checked = false;
}
