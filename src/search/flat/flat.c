/* Without recursion, targets are independent. They take turns, so that each has an answer early. */
#include "search/flat/flat.h"

#include "eval/centre.h"
#include "eval/coverage.h"
#include "search/flat/master.h"
#include "space/aleph_hooks.h"

/* A consistent rule meets any demand on precision. Bounds on size are ignored, which can only lower
 * the optimum; search_offer() refuses a program that breaks them. */
static const TaskFeatures FEATURES =
    FEATURES_OF_REFINEMENT | FEATURE_SIZE_BOUNDS | FEATURE_RULE_PRECISION;

enum { FAIR_SAMPLE = 8192 };

typedef struct {
  const Scheduler *scheduler;
  Search *search;
  VEC(Master) masters;
  Confusion given;   /* the score of the background alone */
  long contradicted; /* the weight of the positives that are also negatives */
  long cut_off;      /* that of the positives that no learned rule can reach */
  Price best_price;  /* of the last program with which it improved on the best, */
  long work_at_best; /* and its own work by then */
  bool too_big;      /* its program breaks a bound on size */
} FlatSearch;

/* Returns the examples that the background neither proves nor cuts off, with a fair sample first,
 * in a fixed random order. The rest mostly keep the order of the file, which is that of their facts
 * in memory. */
static Examples undecided(Database *database, size_t head, const Examples *examples, long *proved,
                          long *unproved, long *cut_off) {
  Word *given = bitset_new(examples->count);
  background_coverage(database, head, examples, given);
  long weight = covered_weight(examples, given);
  *proved += weight;
  *unproved += examples_weight(examples) - weight;
  Examples left = {0};
  VEC_RESERVE(left, examples->count);
  Random random = {0};
  for (size_t i = 0; i < examples->count; i++) {
    if (bitset_has(given, i))
      continue;
    if (background_cuts_off(database, database->predicates.items[head], examples->items[i].args))
      *cut_off += examples->items[i].weight;
    else {
      size_t place = random_below(&random, left.count + 1);
      place = place < FAIR_SAMPLE ? place : left.count;
      left.items[left.count] = left.items[place];
      left.items[place] = examples->items[i];
      left.count++;
    }
  }
  free(given);
  return left;
}

static void offer(FlatSearch *flat) {
  Solution solution = {.score = flat->given};
  VEC(Rule) rules = {0};
  VEC_EACH (master, flat->masters) {
    VEC_EACH (index, master->chosen)
      VEC_PUSH(rules, master->pool.rules.items[*index].rule);
    for (size_t i = 0; i < master->pricing.positives.count; i++)
      if (!bitset_has(master->pool.covered, i))
        solution_note_missed(&solution, master->pricing.positives.items[i].atom);
    solution.score.tp += master->chosen_weight;
    solution.score.fn -= master->chosen_weight;
  }
  centre_thresholds(flat->search->database, rules.items, rules.count);
  VEC_EACH (rule, rules) {
    order_for_hooks(flat->scheduler->space, rule);
    VEC_PUSH(solution.program.clauses, rule_clause(flat->search->database, rule));
  }
  VEC_FREE(rules);
  flat->too_big = !search_offer(flat->search, solution);
}

/* A program that is consistent misses the positives that have no consistent rule, and either misses
 * more or is as large as the masters' bounds. Any other program proves a further negative. */
static Price lower_bound(const FlatSearch *flat) {
  const Cost *cost = &flat->search->cost;
  long size = 0, missed = flat->cut_off;
  VEC_EACH (master, flat->masters) {
    size += master->lower_bound;
    missed += covered_weight(&master->pricing.positives, master->uncoverable);
  }
  return MIN(cost_price(cost, (size_t)size, missed, flat->given.fp),
             cost_price(cost, 0, 0, flat->given.fp + 1));
}

/* Whether the optimum is consistent: the cost puts false positives first, or a program without
 * errors is known. Costs that allow errors give the other strategies a moment first. */
static bool can_prove(const FlatSearch *flat) {
  const Search *search = flat->search;
  CostKind kind = search->cost.kind;
  return kind == COST_FIT ||
         (flat->scheduler->work > search->run->tuning.first_answer &&
          (kind == COST_FP_FN || kind == COST_FP_FN_SIZE || !confusion_errors(search->best.score)));
}

/* Invention has a stage of its own, and must change nothing in this one. */
static bool competes_with_calls(const FlatSearch *flat) {
  return flat->scheduler->subspaces & SUBSPACES_CALLS;
}

/* Most tasks are proved before the heuristic would pay for its start. While no program fits it
 * starts soon, and catches up; otherwise it has a share of only the later work. It helps where its
 * rules can fit, and with constants or numbers the masters look for long rules themselves. */
static double aid(const FlatSearch *flat, long work) {
  const Tuning *tuning = &flat->search->run->tuning;
  bool fits = !confusion_errors(flat->search->best.score);
  long unaided = fits ? tuning->unaided_with_fit : tuning->unaided_without_fit;
  bool helps = !competes_with_calls(flat) && !flat->scheduler->space->extended;
  VEC_EACH (master, flat->masters) {
    helps &= !master->falls_short;
    /* Once bottom clauses are listed, a proof mostly takes no longer than that did. */
    if (master->bottom)
      unaided = MAX(unaided, tuning->bottom_unaided * master->bottom->work);
  }
  if (!helps || work <= unaided)
    return 0;
  return (double)tuning->assistant_weight * (fits ? 1 - (double)unaided / (double)work : 1);
}

/* A task that allows calls mostly needs them. But on a long run, they should not starve the search
 * that keeps finding the best program. */
static bool keeps_improving(const FlatSearch *flat, long work) {
  const Tuning *tuning = &flat->search->run->tuning;
  return flat->scheduler->work > tuning->long_run && flat->search->price == flat->best_price &&
         work < tuning->first_answer + tuning->flat_patience * flat->work_at_best;
}

/* Only a rule that is smaller than the best program can be in a better one. */
static void set_depths(Strategy *strategy, const FlatSearch *flat) {
  const Search *search = flat->search;
  Price smaller = search->price / search->cost.literal - 1;
  strategy->depth = strategy->last_depth = 1;
  VEC_EACH (master, flat->masters)
    if (!master->finished) {
      Price longest = flat->scheduler->space->roots.items[master->pricing.head].max_body;
      strategy->depth = MAX(strategy->depth, master->pricing.longest);
      strategy->last_depth = (unsigned)MAX(strategy->last_depth, MIN(longest, smaller - 1));
    }
}

static void review(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  const FlatSearch *flat = strategy->state;
  const Tuning *tuning = &flat->search->run->tuning;
  bool finished = true, active = can_prove(flat);
  VEC_EACH (master, flat->masters)
    finished &= master->finished;
  long weight = competes_with_calls(flat) && !keeps_improving(flat, strategy->work)
                    ? tuning->flat_weight_with_calls
                    : tuning->flat_weight;
  strategy->weight = active && !finished ? (double)weight : 0;
  /* An early program is often larger than the last, so that alone starts no other search. */
  strategy->leads =
      active && !(flat->too_big && (finished || strategy->work > tuning->first_answer));
  strategy->aid = finished ? 0 : aid(flat, strategy->work);
  strategy->bound = lower_bound(flat);
  set_depths(strategy, flat);
}

static long take_turn(Strategy *strategy) {
  FlatSearch *flat = strategy->state;
  const Search *search = flat->search;
  bool fits = search_error_price(search) <=
              cost_price(&search->cost, 0, flat->contradicted + flat->cut_off, flat->given.fp);
  unsigned size = program_size(&search->best.program);
  long steps = 0;
  bool improved = false;
  VEC_EACH (master, flat->masters) {
    if (fits)
      master_cut_off(master, size);
    if (master->finished || run_stopped(search->run))
      continue;
    steps += master_step(master, search->run->tuning.exact_turn);
    improved |= master->improved;
  }
  /* An offer has every target's rules, so one for each target would take quadratic time. */
  Price before = search->price;
  if (improved)
    offer(flat);
  if (search->price < before) {
    flat->best_price = search->price;
    flat->work_at_best = strategy->work + steps;
  }
  return steps;
}

static void release(void *state) {
  FlatSearch *flat = state;
  VEC_EACH (master, flat->masters)
    master_free(master);
  VEC_FREE(flat->masters);
  free(flat);
}

bool flat_suits(const Scheduler *scheduler) {
  const Search *search = scheduler->search;
  return !(scheduler->features & ~FEATURES) && !cost_trades_size(&search->cost) &&
         search->run->options.search != SEARCH_HEURISTIC;
}

void flat_add(Scheduler *scheduler) {
  assert(flat_suits(scheduler));
  Search *search = scheduler->search;
  FlatSearch *flat = NEW(FlatSearch, 1);
  *flat = (FlatSearch){scheduler, .search = search};
  Confusion *given = &flat->given;
  VEC_EACH (target, search->task->targets) {
    size_t head = target->signature;
    Examples positives = undecided(search->database, head, &target->positives, &given->tp,
                                   &given->fn, &flat->cut_off);
    Examples negatives =
        undecided(search->database, head, &target->negatives, &given->fp, &given->tn, &(long){0});
    VEC_PUSH(flat->masters, master_new(scheduler->space, head, positives, negatives));
    flat->contradicted += covered_weight(&positives, VEC_LAST(flat->masters).uncoverable);
  }
  offer(flat);
  scheduler_add(scheduler, (Strategy){"column generation", SUBSPACE_FLAT, SUBSPACE_FLAT, FEATURES,
                                      .state = flat, review, take_turn, .release = release});
}
