/* The master runs passes in three stages.
 *
 * 1. While a positive has no rule, price such positives so high that any rule for one is wanted.
 * 2. Price the positives so that no pooled rule is wanted. If no other rule is either, each rule
 *    costs at least the prices that it covers, so every program costs at least their sum.
 * 3. If that sum is short of a proof, a better program can only use rules whose size exceeds their
 *    prices by no more than the shortfall. Pool all of those, and solve the cover exactly.
 *
 * Stage 2 can take many passes to settle, so stage 3 starts as soon as it is sure to be needed. It
 * allows a margin, by which the prices may fall for the rules that it finds overpaid.
 *
 * Passes try short bodies first, so that poor prices do not start a deep search. */
#include "search/flat/master.h"

#include "eval/coverage.h"

enum { FIRST_HOT = 8, QUICK_COVER_NODES = 500, MOST_STALLS = 3 };
static const int64_t MARGIN = UNIT / 8;

/* A positive that is also a negative needs no search. */
static void mark_contradicted(Master *master, const Terms *terms) {
  Word *negative = bitset_new(terms->count);
  VEC_EACH (example, *master->negatives)
    bitset_add(negative, example->atom);
  for (size_t i = 0; i < master->positives->count; i++)
    if (bitset_has(negative, master->positives->items[i].atom))
      bitset_add(master->hopeless, i);
  free(negative);
}

Master master_new(const Space *space, size_t head, Examples positives, Examples negatives) {
  Run *run = space->task->run;
  Master master = {.run = run,
                   .positives = duplicate(&positives, 1, sizeof positives),
                   .negatives = duplicate(&negatives, 1, sizeof negatives),
                   .pool = rule_pool_new(positives.count, !pruning_on(run, PRUNE_DOMINANCE)),
                   .hopeless = bitset_new(positives.count)};
  master.pricing = (Pricing){space,
                             head,
                             master.positives,
                             master.negatives,
                             .sample = (size_t)run->tuning.first_negatives,
                             .longest = MIN(1, space->openings.items[head].max_body)};
  for (uint32_t i = 0; i < MIN(negatives.count, FIRST_HOT); i++)
    VEC_PUSH(master.pricing.hot, i);
  master.pricing.vacuity =
      vacuity_new(space, head, &positives, &negatives, (size_t)run->options.threads + 1);
  mark_contradicted(&master, space->task->terms);
  return master;
}

void master_free(Master *master) {
  VEC_FREE(*master->positives);
  VEC_FREE(*master->negatives);
  free(master->positives);
  free(master->negatives);
  VEC_FREE(master->pricing.hot);
  VEC_FREE(master->pricing.rivals);
  vacuity_free(master->pricing.vacuity);
  rule_pool_free(&master->pool);
  pool_problem_free(&master->problem);
  free(master->hopeless);
  VEC_FREE(master->chosen);
}

/* Returns whether the cover is proved the pool's cheapest. */
static bool choose_rules(Master *master, long nodes, bool *improved) {
  double start = run_seconds(master->run);
  const PoolProblem *problem = &master->problem;
  long weight = covered_weight(master->positives, master->pool.covered);
  unsigned before = weight > master->chosen_weight ? UINT32_MAX : master->size, size = before;
  Word *chosen = bitset_new(problem->cover.columns);
  bool proved = cover_solve(master->run, &problem->cover, nodes, &size, chosen);
  if (size < before) {
    master->chosen.count = 0;
    BITSET_EACH (column, chosen, bitset_words(problem->cover.columns))
      VEC_PUSH(master->chosen, problem->columns.items[column]);
    master->size = size;
    master->chosen_weight = weight;
    *improved = true;
  }
  free(chosen);
  RUN_TIME(master->run, combine, start);
  return proved;
}

typedef enum { POOLED, NEEDLESS, REFUTED } Admission;

/* A needless proposal may be inconsistent, but its extensions are then needless too. */
static Admission admit(Master *master, const Rule *rule, Word *cover, Word *wrongly) {
  Pricing *pricing = &master->pricing;
  Database *database = pricing->space->database;
  if (!rule_coverage(database, rule, master->positives, cover))
    return REFUTED;
  if (rule_pool_dominates(&master->pool, cover, rule_size(rule)))
    return NEEDLESS;
  if (pricing->sample < master->negatives->count) {
    if (!rule_coverage(database, rule, master->negatives, wrongly))
      return REFUTED;
    size_t first = bitset_next(wrongly, bitset_words(master->negatives->count), 0);
    if (first != SIZE_MAX) {
      VEC_PUSH(pricing->hot, (uint32_t)first);
      return REFUTED;
    }
  }
  rule_pool_add(&master->pool, rule, cover);
  RUN_COUNT(master->run, pooled, 1);
  return POOLED;
}

static Proposal *most_wanted(const Prices *prices, const Pass *pass) {
  Proposal *best = NULL;
  double most = 1;
  VEC_EACH (proposal, pass->proposals) {
    double merit =
        (double)prices_of(prices, proposal->cover) / (double)(rule_size(&proposal->rule) * UNIT);
    if (merit > most)
      most = merit, best = proposal;
  }
  return best;
}

/* Checking a rule on all examples is dear, so each one pooled lowers the prices for the rest.
 * Returns the outcomes, as a set. */
static unsigned admit_proposals(Master *master, Pass *pass) {
  Word *cover = bitset_new(master->positives->count),
       *wrongly = bitset_new(master->negatives->count);
  Prices prices = master->pricing.prices;
  unsigned outcomes = 0;
  for (size_t n = 0; n < pass->proposals.count && !run_stopped(master->run); n++) {
    Proposal *proposal =
        master->pricing.exhaustive ? &pass->proposals.items[n] : most_wanted(&prices, pass);
    if (!proposal)
      break;
    Admission admission = admit(master, &proposal->rule, cover, wrongly);
    outcomes |= 1U << admission;
    if (admission != REFUTED)
      prices_lower(&prices, proposal->cover, rule_size(&proposal->rule));
    proposal->cover = 0;
  }
  if (outcomes >> REFUTED & 1)
    master->pricing.sample *= 4;
  free(cover);
  free(wrongly);
  return outcomes;
}

/* Once a literal more has stopped multiplying the work, deepening by one wastes passes. So it does
 * where longer rules keep failing to improve a complete program. */
static void deepen(Master *master, long nodes) {
  enum { WORTH_MEASURING = 200, GROWTH = 3, FRUITLESS_GROWTH = 6 };
  Pricing *pricing = &master->pricing;
  unsigned most = pricing->space->openings.items[pricing->head].max_body;
  bool levelling = master->last_nodes > WORTH_MEASURING &&
                   nodes < (master->priced ? FRUITLESS_GROWTH : GROWTH) * master->last_nodes;
  pricing->longest = levelling ? most : pricing->longest + 1;
  master->last_nodes = nodes;
}

static Word working_cover(const Prices *prices, const Word *cover) {
  Word working = 0;
  for (size_t i = 0; i < prices->count; i++)
    working |= (Word)bitset_has(cover, prices->positives[i]) << i;
  return working;
}

/* Without slack, the prices already rule out whatever pooled rules can stand in for. */
static void choose_rivals(Master *master) {
  enum { MOST_RIVALS = 256, MOST_POSITIVES = 20000 };
  Pricing *pricing = &master->pricing;
  pricing->rivals.count = 0;
  if (!pricing->exhaustive || master->pool.keeps_dominated ||
      master->positives->count > MOST_POSITIVES)
    return;
  for (size_t n = 0; n < master->chosen.count + MIN(master->problem.columns.count, MOST_RIVALS);
       n++) {
    size_t index = n < master->chosen.count
                       ? master->chosen.items[n]
                       : master->problem.columns.items[n - master->chosen.count];
    const PooledRule *pooled = &master->pool.rules.items[index];
    VEC_PUSH(pricing->rivals,
             (Rival){rule_size(&pooled->rule), working_cover(&pricing->prices, pooled->cover),
                     pooled->cover});
  }
}

/* Returns whether the pass showed that the pool holds a stand-in for every wanted rule. */
static bool run_pass(Master *master, bool *improved) {
  double start = run_seconds(master->run);
  choose_rivals(master);
  Pass pass = pricing_pass(&master->pricing);
  master->nodes += pass.nodes;
  unsigned outcomes = admit_proposals(master, &pass);
  VEC_FREE(pass.proposals);
  RUN_TIME(master->run, generate, start);
  if (outcomes >> POOLED & 1) {
    pool_problem_free(&master->problem);
    master->problem = pool_problem_new(&master->pool);
    choose_rules(master, QUICK_COVER_NODES, improved);
  }
  bool complete = master->pricing.exhaustive ? !(outcomes >> REFUTED & 1) : !outcomes;
  if (!master->pricing.exhaustive && outcomes) {
    master->priced = false;
    master->last_nodes = 0;
  }
  master->settled |= complete && master->priced;
  if (complete && pass.cut)
    deepen(master, pass.nodes);
  return complete && !pass.cut && !run_stopped(master->run);
}

static bool price_uncovered(Master *master) {
  Numbers uncovered = {0};
  for (uint32_t i = 0; i < master->positives->count; i++)
    if (!bitset_has(master->pool.covered, i) && !bitset_has(master->hopeless, i))
      VEC_PUSH(uncovered, i);
  if (uncovered.count) {
    Prices *prices = &master->pricing.prices;
    *prices = (Prices){.count = MIN(uncovered.count, WORKING)};
    for (size_t i = 0; i < prices->count; i++) {
      prices->positives[i] = uncovered.items[(master->turn * WORKING + i) % uncovered.count];
      prices->prices[i] = master->cutoff ? (master->cutoff - 1) * UNIT / (int64_t)prices->count + 1
                                         : (MAX_BODY + 2) * UNIT;
    }
    master->turn++;
  }
  free(uncovered.items);
  return uncovered.count;
}

static unsigned size_to_beat(const Master *master) {
  return master->cutoff ? MIN(master->cutoff, master->size) : master->size;
}

/* No rule is worth the prices of the uncovered positives. Under a cutoff they sum to a proof. */
static void give_up_on_priced(Master *master) {
  const Prices *prices = &master->pricing.prices;
  for (size_t i = 0; i < prices->count; i++)
    bitset_add(master->hopeless, prices->positives[i]);
  master->falls_short = true;
  master->finished = master->cutoff;
}

void master_cut_off(Master *master, unsigned size) {
  master->cutoff = size;
  master->finished |= master->falls_short || master->lower_bound >= size;
}

static void price_covered(Master *master) {
  double start = run_seconds(master->run);
  Prices *prices = &master->pricing.prices;
  *prices = pool_prices(&master->pool, &master->problem, size_to_beat(master));
  /* With prices of zero, the last stage is the plain search for every rule below the best size. */
  if (!pruning_on(master->run, PRUNE_PRICES))
    prices->count = 0;
  int64_t shortfall = (size_to_beat(master) - 1) * UNIT - prices_of(prices, ~(Word)0);
  master->stalls = shortfall >= 0 && master->stalled_at == master->size ? master->stalls + 1 : 0;
  master->stalled_at = master->size;
  master->pricing.exhaustive = (master->settled || master->stalls >= MOST_STALLS) && shortfall >= 0;
  prices->slack = master->pricing.exhaustive ? shortfall + MARGIN : 0;
  master->priced = true;
  RUN_TIME(master->run, combine, start);
}

/* The sum of the prices, once no pooled rule is overpaid. */
static int64_t fair_total(const Master *master) {
  Prices prices = master->pricing.prices;
  VEC_EACH (pooled, master->pool.rules)
    prices_lower(&prices, working_cover(&prices, pooled->cover), rule_size(&pooled->rule));
  return prices_of(&prices, ~(Word)0);
}

/* After a pass of stage 2 or 3. `complete` says that the pool stands in for every wanted rule. */
static void use_bound(Master *master, bool complete, bool *improved) {
  Pricing *pricing = &master->pricing;
  int64_t total = prices_of(&pricing->prices, ~(Word)0), fair = fair_total(master);
  if (complete)
    master->lower_bound = MAX(master->lower_bound, (fair + UNIT - 1) / UNIT);
  bool pooled_enough = complete && (size_to_beat(master) - 1) * UNIT - fair < pricing->prices.slack;
  if (pricing->exhaustive && pooled_enough && choose_rules(master, INT64_MAX, improved))
    master->lower_bound = size_to_beat(master);
  master->finished = master->lower_bound >= size_to_beat(master);
  bool short_of_proof = total <= (size_to_beat(master) - 1) * UNIT;
  if (*improved || fair < total || (master->settled && short_of_proof && !pricing->exhaustive))
    master->priced = false;
  if (complete && !pricing->exhaustive) {
    pricing->longest = 1;
    master->last_nodes = 0;
  }
}

/* Constants and thresholds give countless short rules that each cover a few positives by chance,
 * and stage 1 would list them before it tried a longer one. So it takes turns with passes that look
 * further, for rules that cover a good share. These prove nothing. */
static bool scout(Master *master, bool *improved) {
  enum { HEAD_START = 20000, TURNS = 8, SHARE = 4 };
  Pricing *pricing = &master->pricing;
  Prices *prices = &pricing->prices;
  unsigned budget = SHARE * (master->reach + 2), longest = pricing->longest;
  long nodes = master->nodes;
  if (!pricing->space->extended || master->cutoff ||
      master->scouted > HEAD_START + TURNS * (nodes - master->scouted) || budget > prices->count)
    return false;
  for (size_t i = 0; i < prices->count; i++)
    prices->prices[i] = budget * UNIT / (int64_t)prices->count;
  pricing->longest = MIN(master->reach + 1, pricing->space->openings.items[pricing->head].max_body);
  size_t findings = master->pool.rules.count + pricing->sample;
  run_pass(master, improved);
  master->scouted += master->nodes - nodes;
  master->reach += findings == master->pool.rules.count + pricing->sample;
  pricing->longest = longest;
  master->last_nodes = 0;
  return true;
}

bool master_step(Master *master) {
  bool improved = false;
  if (!master->priced && price_uncovered(master)) {
    if (!scout(master, &improved) && run_pass(master, &improved))
      give_up_on_priced(master);
    return improved;
  }
  if (!master->size) {
    master->finished = true;
    return false;
  }
  if (!master->priced)
    price_covered(master);
  bool complete = run_pass(master, &improved);
  use_bound(master, complete, &improved);
  return improved;
}
