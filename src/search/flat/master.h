/* The search for one target's rules. */
#ifndef LAKATOS_SEARCH_FLAT_MASTER_H
#define LAKATOS_SEARCH_FLAT_MASTER_H

#include "search/flat/rule_pool.h"

typedef struct {
  Run *run;
  Examples *positives, *negatives;
  Pricing pricing;
  RulePool pool;
  PoolProblem problem;
  Word *hopeless;              /* the positives that no consistent rule covers */
  size_t turn;                 /* which sample of the uncovered positives is next */
  bool priced;                 /* `pricing.prices` fit the pool as it is */
  bool settled;                /* some pass of stage 2 found nothing */
  unsigned stalls, stalled_at; /* passes in a row that left this size short of a proof */
  long last_nodes;

  Numbers chosen; /* the best program's rules, in the pool */
  unsigned size;
  long chosen_weight;
  long lower_bound;
  unsigned cutoff;  /* if not 0, only a smaller program that covers all it can is of use */
  bool falls_short; /* some positive is hopeless though it is no negative */
  bool finished;
  unsigned reach;      /* of the next scouting pass */
  long nodes, scouted; /* of all passes, and of those */
} Master;

/* Takes ownership of the examples. */
Master master_new(const Space *space, size_t head, Examples positives, Examples negatives);
void master_free(Master *master);
void master_cut_off(Master *master, unsigned size);
/* Runs one pass, and returns whether the program improved. */
bool master_step(Master *master);

#endif
