#include "base/numbers.h"
#include "search/recursive/level.h"

static int smallest_first(const void *a, const void *b) {
  const Goal *x = a, *y = b;
  if (x->limits.depth != y->limits.depth)
    return x->limits.depth < y->limits.depth ? -1 : 1;
  return COMPARE(x->number, y->number);
}

static void add_class(const Search *search, bool positive, GoalSet *goals) {
  size_t first = goals->all.count;
  VEC_EACH (target, search->task->targets)
    VEC_EACH (example, *(positive ? &target->positives : &target->negatives))
      VEC_PUSH(goals->all,
               (Goal){target->signature, example->weight, (uint32_t)goals->all.count, example->atom,
                      example->args, example_limits(search->database, example),
                      (positive ? search->cost.fn : search->cost.fp) * example->weight});
  if (goals->all.count > first)
    qsort(goals->all.items + first, goals->all.count - first, sizeof(Goal), smallest_first);
}

void goals_concede(GoalSet *goals, size_t index) {
  bitset_add(goals->conceded, index);
  goals->conceded_price += goals->all.items[index].price;
}

/* No program undoes what the background proves. Where a proved negative is the worst error, a
 * positive that is also a negative is not worth proving. */
static void concede_certain_errors(const Search *search, GoalSet *goals) {
  Tabling tabling = tabling_new(search->database);
  tabling_start(&tabling, NULL, 0, false);
  Word *refuted = bitset_new(search->database->terms->count);
  for (size_t i = goals->all.count; i--;) {
    const Goal *goal = &goals->all.items[i];
    bool given = search->task->signatures.items[goal->head].definition != UNDEFINED &&
                 tabling_prove(&tabling, goal->head, goal->args, goal->limits) == GOAL_PROVED;
    bool positive = i < goals->positives;
    if (positive ? search->cost.kind == COST_FIT && bitset_has(refuted, goal->atom) : given)
      goals_concede(goals, i);
    else if (!positive)
      bitset_add(refuted, goal->atom);
    else if (!given)
      goals->need_rules |= BIT(goal->head);
  }
  free(refuted);
  tabling_free(&tabling);
}

GoalSet goals_new(const Search *search) {
  GoalSet goals = {0};
  add_class(search, true, &goals);
  goals.positives = goals.all.count;
  add_class(search, false, &goals);
  goals.conceded = bitset_new(goals.all.count);
  concede_certain_errors(search, &goals);
  goals.labels = labels_new();
  for (size_t i = 0; i < goals.all.count; i++) {
    const Goal *goal = &goals.all.items[i];
    if (!bitset_has(goals.conceded, i))
      labels_set(goals.labels, goal->head, goal->args,
                 search->task->signatures.items[goal->head].arity,
                 i < goals.positives ? LABEL_POSITIVE : LABEL_NEGATIVE);
  }
  return goals;
}

void goals_free(GoalSet *goals) {
  VEC_FREE(goals->all);
  free(goals->conceded);
  labels_free(goals->labels);
}
