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

bool settle_branches(Search *search, const KeptSolution *best, const KeptSolution *first,
                     bool has_gap) {
  bool proved = !has_gap && !search_was_cut_short(search);
  restore_best(search, proved || best->solution.program.clauses.count ? best : first);
  if (proved) {
    bool unfit = search->cost.kind == COST_FIT && confusion_errors(search->best.score);
    search->status = unfit ? NO_SOLUTION : OPTIMAL;
    search_bound(search, search->price);
  } else if (!search_was_cut_short(search))
    search_withdraw_proof(search, "not every way to keep to the constraints was searched");
  return proved;
}
