/* The consistent rules found so far, and the cover problem that they pose. */
#ifndef LAKATOS_SEARCH_FLAT_RULE_POOL_H
#define LAKATOS_SEARCH_FLAT_RULE_POOL_H

#include "search/flat/pricing.h"
#include "search/select/cover.h"

typedef struct {
  Rule rule;
  Word *cover; /* of all the positives */
  bool dominated;
} PooledRule;

typedef struct {
  size_t positives;
  bool keeps_dominated;
  VEC(PooledRule) rules;
  Word *covered;
  /* Positives that the same rules cover form a class. */
  uint32_t *class_of;
  size_t classes;
} RulePool;

typedef struct {
  Numbers columns; /* the rules that are not dominated */
  Cover cover;     /* over the classes that no other implies */
  Numbers members; /* a positive of each of its rows */
} PoolProblem;

RulePool rule_pool_new(size_t positives, bool keeps_dominated);
void rule_pool_free(RulePool *pool);
/* Whether a pooled rule is no larger and covers as much: it can stand in for this one. */
bool rule_pool_dominates(const RulePool *pool, const Word *cover, unsigned size);
void rule_pool_add(RulePool *pool, const Rule *rule, const Word *cover);

PoolProblem pool_problem_new(const RulePool *pool);
void pool_problem_free(PoolProblem *problem);

/* Prices that no pooled rule is worth more than, spread over as many positives as they can be.
 * They sum to just over `best` - 1 literals if the pool allows. */
Prices pool_prices(const Tuning *tuning, const RulePool *pool, const PoolProblem *problem,
                   unsigned best);

#endif
