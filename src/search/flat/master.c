/* The master runs passes in three stages.
 *
 * 1. While a positive has no rule, price such positives so high that any rule for one is wanted.
 * 2. Price the positives so that no pooled rule is wanted. If no other rule is either, each rule
 *    costs at least the prices that it covers, so every program costs at least their sum.
 * 3. If that sum is short of a proof, a better program can only use rules whose size exceeds their
 *    prices by no more than the shortfall. Pool all of those, and solve the cover exactly.
 *
 * Stage 2 can take many passes to settle, so stage 3 starts as soon as it is sure to be needed. It
 * allows a margin, by which the prices may fall for the rules that cover more than
 * their size.
 *
 * Passes try short bodies first, so that poor prices do not start a deep search. */
#include "search/flat/master.h"

#include "base/numbers.h"
#include "eval/coverage.h"

#include <limits.h>

/* Nanoseconds to set prices and start a pass, and to run a rule on one example. */
enum { PASS_WORK = 20000, EXAMPLE_WORK = 30 };

/* A positive that is also a negative needs no search. */
static void mark_contradicted(Master *master, const Terms *terms) {
  Word *negative = bitset_new(terms->count);
  VEC_EACH (example, master->pricing.negatives)
    bitset_add(negative, example->atom);
  for (size_t i = 0; i < master->pricing.positives.count; i++)
    if (bitset_has(negative, master->pricing.positives.items[i].atom))
      bitset_add(master->uncoverable, i);
  free(negative);
}

static unsigned max_body(const Master *master) {
  return master->pricing.space->roots.items[master->pricing.head].max_body;
}

Master master_new(const Space *space, size_t head, Examples positives, Examples negatives) {
  Run *run = space->task->run;
  Master master = {run,
                   {space, head, positives, negatives,
                    vacuity_new(space, head, &positives, &negatives),
                    .sample = (size_t)run->tuning.first_negatives},
                   .pool = rule_pool_new(positives.count, !pruning_on(run, PRUNE_DOMINANCE)),
                   .uncoverable = bitset_new(positives.count),
                   .longest = 1,
                   .lookahead = 1};
  for (uint32_t i = 0; i < MIN(negatives.count, (size_t)run->tuning.first_counterexamples); i++)
    VEC_PUSH(master.pricing.counterexamples, i);
  long numbering = numbering_work(space, head, positives.count + negatives.count);
  master.work_to_number =
      numbering == LONG_MAX ? LONG_MAX : numbering / 100 * run->tuning.dense_patience;
  mark_contradicted(&master, space->task->terms);
  return master;
}

static void abandon_pass(Master *master) {
  if (!master->pass)
    return;
  free(pass_end(master->pass).proposals.items);
  master->pass = NULL;
  master->priced = false;
}

void master_free(Master *master) {
  abandon_pass(master);
  VEC_FREE(master->pricing.positives);
  VEC_FREE(master->pricing.negatives);
  VEC_FREE(master->pricing.counterexamples);
  VEC_FREE(master->pricing.substitutes);
  free(master->pricing.priced_as);
  bottom_free(master->bottom);
  numbered_task_free(master->pricing.numbered);
  vacuity_free(master->pricing.vacuity);
  rule_pool_free(&master->pool);
  pool_problem_free(&master->problem);
  free(master->uncoverable);
  VEC_FREE(master->chosen);
}

/* Returns whether the cover is proved the pool's cheapest. */
static bool choose_rules(Master *master, long nodes) {
  double start = run_seconds(master->run);
  const PoolProblem *problem = &master->problem;
  long weight = covered_weight(&master->pricing.positives, master->pool.covered);
  unsigned before = weight > master->chosen_weight ? UINT32_MAX : master->size, size = before;
  Word *chosen = bitset_new(problem->cover.columns);
  bool proved = cover_solve(master->run, &problem->cover, nodes, &size, chosen);
  if (size < before) {
    master->chosen.count = 0;
    BITSET_EACH (column, chosen, bitset_words(problem->cover.columns))
      VEC_PUSH(master->chosen, problem->columns.items[column]);
    master->size = size;
    master->chosen_weight = weight;
    master->improved = true;
  }
  free(chosen);
  RUN_TIME(master->run, combine, start);
  return proved;
}

typedef enum { POOLED, DOMINATED, REFUTED } Admission;

/* As rule_coverage(), but it may stop at the first negative. Adds to `work`. */
static bool run_rule(const Pricing *pricing, const Rule *rule, bool on_negatives, Word *covered,
                     long *work) {
  const Examples *examples = on_negatives ? &pricing->negatives : &pricing->positives;
  Plan plan;
  plan_as_written(pricing->space->database, rule, &plan);
  long done = -1;
  if (pricing->numbered && plan_is_harmless(&plan))
    done =
        numbered_coverage(pricing->numbered, rule,
                          on_negatives ? searched_negatives(pricing) : searched_positives(pricing),
                          on_negatives ? 1 : SIZE_MAX, covered);
  *work += done < 0 ? EXAMPLE_WORK * (long)examples->count : done;
  return done >= 0 || rule_coverage(pricing->space->database, rule, examples, covered);
}

/* A dominated proposal may be inconsistent, but its specialisations are then dominated too. */
static Admission admit(Master *master, const Rule *rule, Word *cover, Word *wrongly, long *work) {
  Pricing *pricing = &master->pricing;
  if (!run_rule(pricing, rule, false, cover, work))
    return REFUTED;
  if (pruned_if(master->run, PRUNE_DOMINANCE,
                rule_pool_dominates(&master->pool, cover, rule_size(rule))))
    return DOMINATED;
  if (pricing->sample < master->pricing.negatives.count) {
    if (!run_rule(pricing, rule, true, wrongly, work))
      return REFUTED;
    size_t first = bitset_next(wrongly, bitset_words(master->pricing.negatives.count), 0);
    if (first != SIZE_MAX) {
      numbers_include(&pricing->counterexamples, (uint32_t)first);
      return REFUTED;
    }
  }
  rule_pool_add(&master->pool, rule, cover);
  RUN_COUNT(master->run, pooled, 1);
  return POOLED;
}

static Proposal *most_wanted(const Prices *prices, const PassResult *pass) {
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

/* Checking a rule on all examples is slow, so each one pooled lowers the prices for the rest.
 * Returns the outcomes, as a set. */
static unsigned admit_proposals(Master *master, PassResult *pass, long *work) {
  Word *cover = bitset_new(master->pricing.positives.count),
       *wrongly = bitset_new(master->pricing.negatives.count);
  Prices prices = master->pricing.prices;
  unsigned outcomes = 0;
  for (size_t n = 0; n < pass->proposals.count && !run_stopped(master->run); n++) {
    Proposal *proposal =
        master->pricing.exhaustive ? &pass->proposals.items[n] : most_wanted(&prices, pass);
    if (!proposal)
      break;
    Admission admission = admit(master, &proposal->rule, cover, wrongly, work);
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
  const Tuning *tuning = &master->run->tuning;
  long growth = master->priced ? tuning->bounding_growth : tuning->covering_growth;
  bool levelling =
      master->last_nodes > tuning->measured_nodes && nodes < growth * master->last_nodes;
  master->longest = levelling ? max_body(master) : master->longest + 1;
  master->last_nodes = nodes;
}

static void add_substitute(Master *master, size_t index) {
  const PooledRule *pooled = &master->pool.rules.items[index];
  Word priced = priced_cover(&master->pricing.prices, pooled->cover);
  VEC_PUSH(master->pricing.substitutes,
           (Substitute){rule_size(&pooled->rule), priced, pooled->cover});
}

/* Without slack, the prices already rule out whatever pooled rules can stand in for. */
static void choose_substitutes(Master *master) {
  const Tuning *tuning = &master->run->tuning;
  master->pricing.substitutes.count = 0;
  if (!master->pricing.exhaustive || master->pool.keeps_dominated ||
      master->pricing.positives.count > (size_t)tuning->substitute_positives)
    return;
  VEC_EACH (index, master->chosen)
    add_substitute(master, *index);
  for (size_t n = 0; n < MIN(master->problem.columns.count, (size_t)tuning->substitutes); n++)
    add_substitute(master, master->problem.columns.items[n]);
}

/* Stage 1. Returns false if every positive that can be covered is. */
static bool price_uncovered(Master *master) {
  Numbers uncovered = {0};
  for (uint32_t i = 0; i < master->pricing.positives.count; i++)
    if (!bitset_has(master->pool.covered, i) && !bitset_has(master->uncoverable, i))
      VEC_PUSH(uncovered, i);
  if (!uncovered.count)
    return false;
  size_t most = (size_t)master->run->tuning.priced_positives, first = master->samples++ * most;
  Prices *prices = &master->pricing.prices;
  *prices = (Prices){.count = MIN(uncovered.count, most)};
  for (size_t i = 0; i < prices->count; i++) {
    prices->positives[i] = uncovered.items[(first + i) % uncovered.count];
    prices->prices[i] = master->cutoff ? (master->cutoff - 1) * UNIT / (int64_t)prices->count + 1
                                       : (MAX_BODY + 2) * UNIT;
  }
  VEC_FREE(uncovered);
  return true;
}

static unsigned size_to_beat(const Master *master) {
  return master->cutoff ? MIN(master->cutoff, master->size) : master->size;
}

/* No rule is worth the prices of the uncovered positives. Under a cutoff they sum to a proof. */
static void give_up_on_priced(Master *master) {
  const Prices *prices = &master->pricing.prices;
  for (size_t i = 0; i < prices->count; i++)
    bitset_add(master->uncoverable, prices->positives[i]);
  master->falls_short = true;
  master->finished = master->cutoff;
}

void master_cut_off(Master *master, unsigned size) {
  /* Lower prices make a much shorter pass. */
  if (size != master->cutoff && (master->purpose != BOUNDING || size < master->size))
    abandon_pass(master);
  master->cutoff = size;
  master->finished |= master->falls_short || master->lower_bound >= size;
}

/* Stages 2 and 3. */
static void price_covered(Master *master) {
  double start = run_seconds(master->run);
  const Tuning *tuning = &master->run->tuning;
  Prices *prices = &master->pricing.prices;
  *prices = pool_prices(tuning, &master->pool, &master->problem, size_to_beat(master));
  /* With prices of zero, the last stage is the plain search for every rule below the best size. */
  if (!pruning_on(master->run, PRUNE_PRICES))
    prices->count = 0;
  int64_t shortfall = (size_to_beat(master) - 1) * UNIT - prices_of(prices, ~(Word)0);
  master->stalls = shortfall >= 0 && master->stalled_at == master->size ? master->stalls + 1 : 0;
  master->stalled_at = master->size;
  master->pricing.exhaustive =
      (master->settled || master->stalls >= tuning->most_stalls) && shortfall >= 0;
  prices->slack = master->pricing.exhaustive ? shortfall + UNIT / tuning->margin_share : 0;
  master->priced = true;
  RUN_TIME(master->run, combine, start);
}

/* The sum of the prices, once no pooled rule covers more than its size. */
static int64_t fair_total(const Master *master) {
  Prices prices = master->pricing.prices;
  VEC_EACH (pooled, master->pool.rules)
    prices_lower(&prices, priced_cover(&prices, pooled->cover), rule_size(&pooled->rule));
  return prices_of(&prices, ~(Word)0);
}

/* After a pass of stage 2 or 3. `complete` says that the pool stands in for every wanted rule. */
static void use_bound(Master *master, bool complete) {
  Pricing *pricing = &master->pricing;
  int64_t total = prices_of(&pricing->prices, ~(Word)0), fair = fair_total(master);
  if (complete)
    master->lower_bound = MAX(master->lower_bound, (fair + UNIT - 1) / UNIT);
  bool pooled_enough = complete && (size_to_beat(master) - 1) * UNIT - fair < pricing->prices.slack;
  if (pricing->exhaustive && pooled_enough && choose_rules(master, INT64_MAX))
    master->lower_bound = size_to_beat(master);
  master->finished = master->lower_bound >= size_to_beat(master);
  bool short_of_proof = total <= (size_to_beat(master) - 1) * UNIT;
  if (master->improved || fair < total ||
      (master->settled && short_of_proof && !pricing->exhaustive))
    master->priced = false;
  if (complete && !pricing->exhaustive) {
    master->longest = 1;
    master->last_nodes = 0;
  }
}

/* Constants and thresholds give countless short rules that each cover a few positives by chance,
 * and stage 1 would list them before it tried a longer one. So it takes turns with passes that look
 * further, for rules that cover a good share. These prove nothing. */
static bool price_for_lookahead(Master *master) {
  const Tuning *tuning = &master->run->tuning;
  Prices *prices = &master->pricing.prices;
  int64_t total = tuning->lookahead_share * (master->lookahead + 1);
  long allowed = tuning->lookahead_nodes + tuning->lookahead_ratio * master->nodes;
  if (!master->pricing.space->extended || master->cutoff || master->lookahead_nodes > allowed ||
      total > (int64_t)prices->count)
    return false;
  for (size_t i = 0; i < prices->count; i++)
    prices->prices[i] = total * UNIT / (int64_t)prices->count;
  return true;
}

/* Returns false if there is nothing to search for. */
static bool start_pass(Master *master) {
  master->purpose = BOUNDING;
  if (!master->priced && price_uncovered(master))
    master->purpose = price_for_lookahead(master) ? LOOKING_AHEAD : COVERING;
  else if (!master->size)
    return false;
  else if (!master->priced)
    price_covered(master);
  unsigned longest = master->purpose == LOOKING_AHEAD ? master->lookahead : master->longest;
  master->pricing.longest = MIN(longest, max_body(master));
  choose_substitutes(master);
  master->pass = pass_new(&master->pricing);
  return true;
}

/* Returns whether the pass showed that the pool holds a substitute for every wanted rule. */
static bool note_outcomes(Master *master, const PassResult *pass, unsigned outcomes) {
  bool complete = master->pricing.exhaustive ? !(outcomes >> REFUTED & 1) : !outcomes;
  master->nodes += pass->nodes;
  master->has_reached_max_body |= complete && !pass->cut;
  if (!master->pricing.exhaustive && outcomes) {
    master->priced = false;
    master->last_nodes = 0;
  }
  master->settled |= complete && master->priced;
  if (complete && pass->cut)
    deepen(master, pass->nodes);
  return complete && !pass->cut && !run_stopped(master->run);
}

static void use_pass(Master *master, const PassResult *pass, unsigned outcomes) {
  if (outcomes >> POOLED & 1) {
    pool_problem_free(&master->problem);
    master->problem = pool_problem_new(&master->pool);
    choose_rules(master, master->run->tuning.quick_cover_nodes);
  }
  if (master->purpose == LOOKING_AHEAD) {
    master->lookahead_nodes += pass->nodes;
    master->lookahead += !(outcomes & ~(1U << DOMINATED));
    master->last_nodes = 0;
  } else if (master->purpose == BOUNDING)
    use_bound(master, note_outcomes(master, pass, outcomes));
  else if (note_outcomes(master, pass, outcomes))
    give_up_on_priced(master);
}

/* Listing the bottom clauses pays only on a long search, so it waits until the search has done a
 * good part of that work; or all of it, once passes have stopped growing. Returns the steps taken.
 */
static long turn_to_bottom_clauses(Master *master) {
  const Tuning *tuning = &master->run->tuning;
  Pricing *pricing = &master->pricing;
  if (!master->bottom_planned && pricing->numbered && master->work >= tuning->bottom_delay) {
    master->bottom = bottom_new(pricing->space, pricing->head, &pricing->positives,
                                &pricing->negatives, pricing->numbered);
    master->bottom_planned = true;
  }
  long work = 0;
  long percent =
      master->has_reached_max_body ? tuning->late_bottom_patience : tuning->bottom_patience;
  if (!master->bottom || pricing->bottom || master->work < master->bottom->work / 100 * percent)
    return work;
  if (!bottom_list_clauses(master->bottom, &work)) {
    bottom_free(master->bottom);
    master->bottom = NULL;
    return work;
  }
  abandon_pass(master);
  pricing->bottom = master->bottom;
  pricing->priced_as = NEW(Word, pricing->positives.count);
  master->last_nodes = 0;
  return work;
}

/* The witnesses of a pass have one form, so it starts again. */
static void turn_to_numbers(Master *master) {
  Pricing *pricing = &master->pricing;
  if (master->work < master->work_to_number)
    return;
  master->work_to_number = LONG_MAX;
  NumberedTask *numbered =
      numbered_task_new(pricing->space, pricing->head, &pricing->positives, &pricing->negatives);
  if (!numbered)
    return;
  abandon_pass(master);
  pricing->numbered = numbered;
  vacuity_use_dense(pricing->vacuity, numbered->facts);
}

long master_step(Master *master, long work) {
  assert(!master->finished);
  master->improved = false;
  turn_to_numbers(master);
  long done = turn_to_bottom_clauses(master);
  done += master->pass ? 0 : PASS_WORK;
  if (!master->pass && !start_pass(master)) {
    master->finished = true;
    return done;
  }
  double start = run_seconds(master->run);
  done += pass_run(master->pass, work);
  bool ends = pass_finished(master->pass);
  PassResult pass = ends ? pass_end(master->pass) : (PassResult){0};
  unsigned outcomes = ends ? admit_proposals(master, &pass, &done) : 0;
  RUN_TIME(master->run, generate, start);
  if (ends) {
    master->pass = NULL;
    use_pass(master, &pass, outcomes);
  }
  master->work += done;
  VEC_FREE(pass.proposals);
  return done;
}
