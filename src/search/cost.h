/* What a search minimises. Every cost is one weighted sum of size, missed positives and proved
 * negatives, in integers. A lexicographic cost gives each term a weight above all that the later
 * terms can add up to. */
#ifndef LAKATOS_SEARCH_COST_H
#define LAKATOS_SEARCH_COST_H

#include "bias/task.h"

/* After COST_FIT, in the order of the option's choices. */
typedef enum {
  COST_FIT, /* as fp,fn,size, but only a program without errors is a solution */
  COST_MDL,
  COST_ERROR,
  COST_ERROR_SIZE,
  COST_FN_FP,
  COST_FN_FP_SIZE,
  COST_FP_FN,
  COST_FP_FN_SIZE,
  COST_POSITIVE
} CostKind;

typedef int64_t Price;
#define NO_PRICE (INT64_MAX / 4)

typedef struct {
  CostKind kind;
  Price literal, fn, fp; /* all positive */
  /* Prices that agree when divided by this are equally good. It is 1, unless size only breaks ties:
   * then smaller programs are preferred, but a proof does not speak of size. */
  Price grain;
  Price unit; /* the price that users see as 1 in the cost's first term */
} Cost;

CostKind cost_kind(const Task *task);
/* Fails the run if the options contradict each other. */
bool cost_of_task(const Task *task, Cost *cost);
const char *cost_name(CostKind kind);
/* The first term of a price, as users count it. */
double cost_shown(const Cost *cost, Price price);

static inline Price cost_price(const Cost *cost, size_t size, long fn, long fp) {
  return cost->literal * (Price)size + cost->fn * fn + cost->fp * fp;
}

/* Whether a smaller program can make up for an error. Otherwise size only breaks ties. */
static inline bool cost_trades_size(const Cost *cost) {
  return cost->kind == COST_MDL || cost->kind == COST_POSITIVE;
}

/* A program must cost less than this to count as better than one of the given price. */
static inline Price cost_to_beat(const Cost *cost, Price price) {
  return price - price % cost->grain;
}

#endif
