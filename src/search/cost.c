#include "search/cost.h"

#include "bias/implied_negatives.h"

#include <math.h>

/* Weights count to a thousandth. */
enum { FINE = 1000 };
/* No run could count more errors among implied negatives. */
static const double MOST_IMPLIED = 1e8;
/* More literals than a program ever has. It shrinks where the examples would overflow a price. */
static const Price MOST_LITERALS = 1 << 20;

CostKind cost_kind(const Task *task) {
  const Options *options = &task->run->options;
  if (options->cost >= 0)
    return (CostKind)(options->cost + COST_MDL);
  bool weighted = options->balanced || options->fn_weight || options->fp_weight;
  if (task->positives_only && !options->noisy)
    return COST_POSITIVE;
  return options->noisy || weighted || task->noisy ? COST_MDL : COST_FIT;
}

const char *cost_name(CostKind kind) {
  static const char *const NAMES[] = {"size",       "mdl",   "error",      "error,size", "fn,fp",
                                      "fn,fp,size", "fp,fn", "fp,fn,size", "positive"};
  return NAMES[kind];
}

static Price common_divisor(Price a, Price b) { return b ? common_divisor(b, a % b) : a; }

static Price fine_weight(double option, double balance) {
  return MAX(1, llround(FINE * (option ? option : 1) * balance));
}

/* Aleph keeps any rule that fits, but with few examples no rule would save as many errors as it has
 * literals. So unless an option chooses the cost, an error there outweighs the longest rule, and
 * the weight falls to 1 as examples grow. The smaller class outweighs a few rules in any case. */
static double default_weight(const Task *task, long positives, long negatives) {
  const Options *options = &task->run->options;
  if (!task->aleph || options->cost >= 0 || options->noisy || options->balanced ||
      options->fn_weight || options->fp_weight || !positives)
    return 1;
  long longest = task->limits.max_body + 1;
  negatives = task->positives_only ? 0 : negatives;
  long fewer = negatives ? MIN(positives, negatives) : positives;
  const Tuning *tuning = &task->run->tuning;
  long weight = MIN(longest + 1, MAX(tuning->few_examples / (positives + negatives),
                                     tuning->rules_in_a_class * longest / fewer + 1));
  if (weight > 1)
    run_note(task->run,
             "examples are few, so an error costs %ld literals; with --cost %s it costs 1", weight,
             task->positives_only ? "positive" : "mdl");
  return (double)weight;
}

/* Balanced classes weigh the same, and together as much as before. From positives alone, entailing
 * every unlabelled atom costs as much as entailing no positive. */
static void weigh_errors(const Task *task, double positives, double negatives, Cost *cost) {
  const Options *options = &task->run->options;
  double fn = default_weight(task, (long)positives, (long)negatives), fp = fn;
  if (cost->kind == COST_POSITIVE && negatives)
    fp *= positives / negatives;
  else if (options->balanced && positives && negatives) {
    fn = (positives + negatives) / (2 * positives);
    fp = (positives + negatives) / (2 * negatives);
  }
  cost->fn = fine_weight(options->fn_weight, fn);
  cost->fp = fine_weight(options->fp_weight, fp);
  Price divisor = common_divisor(FINE, common_divisor(cost->fn, cost->fp));
  cost->fn /= divisor;
  cost->fp /= divisor;
  cost->literal = cost->unit = FINE / divisor;
}

static void rank_errors(long positives, long negatives, Cost *cost) {
  bool fn_first = cost->kind == COST_FN_FP || cost->kind == COST_FN_FP_SIZE;
  cost->fn = fn_first ? negatives + 1 : 1;
  cost->fp = fn_first ? 1 : positives + 1;
  cost->unit = MAX(cost->fn, cost->fp);
}

static void put_size_last(long positives, long negatives, Cost *cost) {
  Price errors = cost_price(cost, 1, positives, negatives);
  Price scale = MIN(MOST_LITERALS, NO_PRICE / 4 / errors);
  cost->literal = 1;
  cost->fn *= scale;
  cost->fp *= scale;
  cost->unit *= scale;
  if (cost->kind == COST_ERROR || cost->kind == COST_FN_FP || cost->kind == COST_FP_FN)
    cost->grain = scale;
}

bool cost_of_task(const Task *task, Cost *cost) {
  const Options *options = &task->run->options;
  long positives = 0, negatives = 0;
  VEC_EACH (target, task->targets) {
    positives += examples_weight(&target->positives);
    negatives += examples_weight(&target->negatives);
  }
  double implied = 0;
  VEC_EACH (target, task->targets)
    implied += target->implied && !target->added_negatives ? count_for_target(target->implied) : 0;
  negatives += (long)fmin(implied, MOST_IMPLIED);
  if (options->balanced && isinf(implied))
    return run_fail(task->run, LAKATOS_BAD_INPUT,
                    "--balanced needs the number of negatives, and a functional target has no end "
                    "of them; use --fn-weight or --fp-weight");
  *cost = (Cost){cost_kind(task), .grain = 1};
  bool ranked = cost->kind == COST_FIT || (cost->kind >= COST_FN_FP && cost->kind != COST_POSITIVE);
  if (ranked && (options->balanced || options->fn_weight || options->fp_weight))
    return run_fail(task->run, LAKATOS_BAD_INPUT,
                    "--cost %s never trades one kind of error for the other, so it takes no "
                    "--fn-weight, --fp-weight or --balanced",
                    cost_name(cost->kind));
  if (ranked)
    rank_errors(positives, negatives, cost);
  else
    weigh_errors(task, (double)positives, (double)negatives, cost);
  if (!cost_trades_size(cost))
    put_size_last(positives, negatives, cost);
  /* Programs of any size may have the same errors, so only the smallest are listed. */
  if (options->all_opt)
    cost->grain = 1;
  return true;
}

double cost_shown(const Cost *cost, Price price) {
  Price step = 1;
  if (!cost_trades_size(cost))
    step = cost->kind == COST_ERROR || cost->kind == COST_ERROR_SIZE
               ? common_divisor(cost->fn, cost->fp)
               : cost->unit;
  return (double)(price - price % step) / (double)cost->unit;
}
