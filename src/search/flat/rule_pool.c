#include "search/flat/rule_pool.h"

RulePool rule_pool_new(size_t positives, bool keeps_dominated) {
  return (RulePool){positives, keeps_dominated, .covered = bitset_new(positives),
                    .class_of = NEW(uint32_t, positives), .classes = 1};
}

void rule_pool_free(RulePool *pool) {
  VEC_EACH (pooled, pool->rules)
    free(pooled->cover);
  VEC_FREE(pool->rules);
  free(pool->covered);
  free(pool->class_of);
}

bool rule_pool_dominates(const RulePool *pool, const Word *cover, unsigned size) {
  size_t words = bitset_words(pool->positives);
  VEC_EACH (pooled, pool->rules)
    if (!pooled->dominated && rule_size(&pooled->rule) <= size &&
        bitset_subset(cover, pooled->cover, words) &&
        (!pool->keeps_dominated || bitset_subset(pooled->cover, cover, words)))
      return true;
  return false;
}

static void split_classes(RulePool *pool, const Word *cover) {
  uint32_t *renamed = NEW(uint32_t, 2 * pool->classes);
  pool->classes = 0;
  for (size_t i = 0; i < pool->positives; i++) {
    uint32_t *name = &renamed[2 * pool->class_of[i] + bitset_has(cover, i)];
    *name = *name ? *name : (uint32_t)++pool->classes;
    pool->class_of[i] = *name - 1;
  }
  free(renamed);
}

void rule_pool_add(RulePool *pool, const Rule *rule, const Word *cover) {
  size_t words = bitset_words(pool->positives);
  VEC_EACH (pooled, pool->rules)
    pooled->dominated |= !pool->keeps_dominated && rule->length <= pooled->rule.length &&
                         bitset_subset(pooled->cover, cover, words);
  VEC_PUSH(pool->rules, (PooledRule){*rule, duplicate(cover, words, sizeof *cover), false});
  bitset_or(pool->covered, pool->covered, cover, words);
  split_classes(pool, cover);
}

PoolProblem pool_problem_new(const RulePool *pool) {
  PoolProblem problem = {0};
  for (uint32_t i = 0; i < pool->rules.count; i++)
    if (!pool->rules.items[i].dominated)
      VEC_PUSH(problem.columns, i);
  Numbers members = {0};
  /* Classes are numbered in order of their first members. */
  for (uint32_t i = 0, next = 0; next < pool->classes && i < pool->positives; i++)
    if (pool->class_of[i] == next && (next++, bitset_has(pool->covered, i)))
      VEC_PUSH(members, i);
  Cover whole = cover_new(members.count, problem.columns.count);
  for (size_t column = 0; column < whole.columns; column++) {
    const PooledRule *pooled = &pool->rules.items[problem.columns.items[column]];
    whole.costs[column] = rule_size(&pooled->rule);
    for (size_t row = 0; row < whole.rows; row++)
      if (bitset_has(pooled->cover, members.items[row]))
        bitset_add(cover_options(&whole, row), column);
  }
  problem.cover = cover_reduce(&whole, &problem.members);
  VEC_EACH (member, problem.members)
    *member = members.items[*member];
  cover_free(&whole);
  VEC_FREE(members);
  return problem;
}

void pool_problem_free(PoolProblem *problem) {
  VEC_FREE(problem->columns);
  VEC_FREE(problem->members);
  cover_free(&problem->cover);
}
