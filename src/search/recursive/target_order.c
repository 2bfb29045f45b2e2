#include "search/recursive/target_order.h"

TargetOrder target_order_new(const GoalSet *goals) {
  TargetOrder order = {goals, *goals, .added = SMALLEST_RULE, goals->need_rules, goals->need_rules};
  order.goals.conceded = bitset_new(goals->all.count);
  return order;
}

void target_order_free(TargetOrder *order) {
  free(order->goals.conceded);
  VEC_FREE(order->kept);
}

unsigned target_order_open(TargetOrder *order, Level *level) {
  Word target = BIT(lowest_bit(order->waiting));
  GoalSet *goals = &order->goals;
  memcpy(goals->conceded, order->all->conceded, bitset_words(goals->all.count) * sizeof(Word));
  goals->conceded_price = order->all->conceded_price;
  for (size_t i = 0; i < goals->positives; i++)
    if (((order->unsolved & ~target) >> goals->all.items[i].head & 1) &&
        !bitset_has(goals->conceded, i))
      goals_concede(goals, i);
  level->goals = goals;
  level->kept = &order->kept;
  level->size = order->kept_size + order->added;
  level->programs.skipped = ~target;
  level->programs.smallest_caller = 0;
  return order->added + level->programs.smallest_base;
}

bool target_order_advance(TargetOrder *order, const Level *level, const FoundPrograms *findings) {
  Word target = BIT(lowest_bit(order->waiting));
  order->waiting &= ~target;
  order->may_grow |= level->cut;
  if (findings->count) {
    const FoundProgram *finding = &VEC_LAST(*findings);
    order->kept.count = 0;
    VEC_APPEND(order->kept, finding->drafts.items, finding->drafts.count);
    order->kept_size = program_size(&finding->solution.program);
    order->waiting = order->unsolved &= ~target;
    order->added = SMALLEST_RULE;
  } else if (!order->waiting && order->may_grow) {
    order->waiting = order->unsolved;
    order->added++;
    order->may_grow = false;
  }
  return order->waiting;
}
