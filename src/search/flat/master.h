/* The master problem of column generation, for one target: it chooses among the rules found so
 * far, and sets the prices under which the next pass looks for more. */
#ifndef LAKATOS_SEARCH_FLAT_MASTER_H
#define LAKATOS_SEARCH_FLAT_MASTER_H

#include "search/flat/rule_pool.h"

/* A pass looks for rules for the positives that have none yet, for longer rules that cover many, or
 * for any rule that could lower the size. docs/search.md has the stages. */
typedef enum { COVERING, LOOKING_AHEAD, BOUNDING } PassPurpose;

typedef struct {
  Run *run;
  Pricing pricing;
  PricingPass *pass; /* NULL between passes */
  PassPurpose purpose;
  RulePool pool;
  PoolProblem problem;
  Word *uncoverable;           /* the positives that no consistent rule covers */
  size_t samples;              /* of the uncovered positives, so far */
  bool priced;                 /* `pricing.prices` fit the pool as it is */
  bool settled;                /* some pass under prices ended, and found nothing */
  unsigned stalls, stalled_at; /* passes in a row that left this size short of a proof */
  unsigned longest, lookahead; /* body literals: in the next pass, and the next to look ahead */
  Bottom *bottom;              /* planned once the work is enough, and listed once it is more */
  bool bottom_planned;
  bool has_reached_max_body; /* some pass has ended with no body too long for it */
  long work_to_number;       /* the facts are numbered once the work is this much */
  long work;
  long nodes, lookahead_nodes, last_nodes;

  Numbers chosen; /* the best program's rules, in the pool */
  unsigned size;
  long chosen_weight;
  long lower_bound;
  unsigned cutoff;  /* if not 0, only a smaller program that covers all it can is of use */
  bool falls_short; /* some positive is uncoverable, and not because it is also a negative */
  bool improved;    /* in the last step */
  bool finished;
} Master;

/* Takes ownership of the examples. The master must not move after its first step. */
Master master_new(const Space *space, size_t head, Examples positives, Examples negatives);
void master_free(Master *master);
void master_cut_off(Master *master, unsigned size);
/* Goes on for about `work` steps or to the end of a pass, and returns the steps taken. */
long master_step(Master *master, long work);

#endif
