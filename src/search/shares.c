#include "search/shares.h"

/* An invented predicate could serve two targets. */
bool targets_are_independent(const Task *task) {
  VEC_EACH (target, task->targets)
    if (task->signatures.items[target->signature].in_body)
      return false;
  return task->targets.count > 1 && !task->limits.invention;
}

Shares *shares_new(Search *whole) {
  size_t count = whole->task->targets.count;
  Shares *shares = allocate_zeroed(1, sizeof *shares + count * sizeof(Share));
  *shares = (Shares){whole, count};
  for (size_t own = 0; own < count; own++) {
    Share *share = &shares->items[own];
    *share = (Share){
        {whole->run, &share->task, whole->database, whole->cost, .price = NO_PRICE, .share = share},
        *whole->task,
        shares};
    share->task.targets.items = NEW(Target, count);
    for (size_t i = 0; i < count; i++)
      share->task.targets.items[i].signature = whole->task->targets.items[i].signature;
    share->task.targets.items[own] = whole->task->targets.items[own];
  }
  return shares;
}

void shares_free(Shares *shares) {
  for (Share *share = shares->items; share < shares->items + shares->count; share++) {
    if (!shares->whole->proviso.count)
      text_add(&shares->whole->proviso, text_string(&share->search.proviso));
    program_free(&share->search.best.program);
    VEC_FREE(share->search.proviso);
    free(share->task.targets.items);
  }
  free(shares);
}

static void add_solution(Solution *sum, const Solution *part) {
  VEC_APPEND(sum->program.clauses, part->program.clauses.items, part->program.clauses.count);
  VEC_APPEND(sum->program.directives, part->program.directives.items,
             part->program.directives.count);
  confusion_add(&sum->score, part->score);
  for (size_t i = 0; i < COUNT_OF(part->missed) && part->missed[i]; i++)
    solution_note_missed(sum, part->missed[i]);
}

void share_offer(Share *share, Solution solution, Price price) {
  if (price >= share->search.price) {
    program_free(&solution.program);
    return;
  }
  program_free(&share->search.best.program);
  share->search.best = solution;
  share->search.price = price;
  const Shares *shares = share->all;
  for (size_t i = 0; i < shares->count; i++)
    if (shares->items[i].search.price == NO_PRICE)
      return;
  Solution sum = {0};
  for (size_t i = 0; i < shares->count; i++)
    add_solution(&sum, &shares->items[i].search.best);
  search_offer(shares->whole, sum);
}
