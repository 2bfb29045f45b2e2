#include "search/noisy/noisy.h"

#include "search/noisy/exact_search.h"
#include "search/noisy/heuristic.h"

#include <math.h>

struct NoisySearch {
  Scheduler *scheduler;
  const Tuning *tuning;
  Strategy *guessing, *proving;
  Sample *sample; /* NULL until the first turn, and after a spell as an assistant */
  Incumbent incumbent;
  Heuristic heuristic;
  ExactSearch *exact; /* NULL if it is not wanted, or ran out of memory */
  bool led, assisted; /* another strategy leads; the heuristic has done what it can for that one */
  bool proved, doubtful;
  bool has_new_parts; /* which the exact search may have passed over */
  Price bound;
  long work_at_best; /* the heuristic's, when it last improved the program */
};

static int wanted(const NoisySearch *noisy) {
  return noisy->scheduler->search->run->options.search;
}

static void start_heuristic(NoisySearch *noisy, uint64_t seed) {
  noisy->incumbent = incumbent_new(noisy->sample);
  noisy->heuristic = heuristic_new(&noisy->incumbent, seed);
}

Incumbent *noisy_incumbent(NoisySearch *noisy) {
  Search *search = noisy->scheduler->search;
  if (noisy->sample)
    return &noisy->incumbent;
  noisy->sample = sample_new(search, noisy->scheduler->space);
  start_heuristic(noisy, (uint64_t)search->run->options.seed);
  if (wanted(noisy) != SEARCH_HEURISTIC)
    noisy->exact = exact_search_new(&noisy->incumbent, false);
  return &noisy->incumbent;
}

static void forget_rules(NoisySearch *noisy) {
  exact_search_free(noisy->exact);
  noisy->exact = NULL;
  heuristic_free(&noisy->heuristic);
  incumbent_free(&noisy->incumbent);
}

static void stop(NoisySearch *noisy) {
  if (!noisy->sample)
    return;
  forget_rules(noisy);
  sample_free(noisy->sample);
  noisy->sample = NULL;
}

static void release(void *state) {
  stop(state);
  free(state);
}

static bool exact_is(const NoisySearch *noisy, ExactState state) {
  return noisy->exact && exact_search_state(noisy->exact) == state;
}

static bool is_proving(const NoisySearch *noisy) {
  return noisy->sample ? exact_is(noisy, EXACT_RUNNING) : wanted(noisy) != SEARCH_HEURISTIC;
}

static long megabytes(const NoisySearch *noisy) {
  return (long)((noisy->incumbent.parts.arena.total + noisy->incumbent.pool.arena.total) >> 20);
}

/* Past the limit, the proof is given up and the heuristic starts afresh. */
static void limit_memory(NoisySearch *noisy) {
  if (megabytes(noisy) <= noisy->tuning->noisy_megabytes || exact_is(noisy, EXACT_PROVED))
    return;
  uint64_t seed = random_next(&noisy->heuristic.random);
  forget_rules(noisy);
  start_heuristic(noisy, seed);
}

/* The heuristic's fraction of the work. After a moment for a quick proof, it has half while it
 * improves the program, most where the proof looks hopeless, and otherwise less and less. */
static double heuristic_fraction(const NoisySearch *noisy) {
  long guessed = noisy->guessing->work, at_best = noisy->work_at_best;
  if (wanted(noisy) == SEARCH_EXACT || exact_is(noisy, EXACT_PROVED))
    return 0;
  if (!is_proving(noisy))
    return 1;
  if (noisy->proving->work < noisy->tuning->quick_proof)
    return 1.0 / 9;
  if (guessed <= 2 * at_best)
    return 1.0 / 2;
  if (noisy->exact && noisy->proving->work > noisy->tuning->short_proof &&
      !exact_search_is_promising(noisy->exact))
    return 2.0 / 3;
  return guessed > noisy->tuning->short_proof / 4 + 4 * at_best ? 1.0 / 9 : 1.0 / 3;
}

/* As an assistant it reaches long rules early, and each one lowers the size that the leader must
 * rule out. It keeps the turn while it improves the program. */
static void review_guessing(Strategy *strategy, const Strategy *leader) {
  NoisySearch *noisy = strategy->state;
  noisy->led = leader;
  if (!leader)
    strategy->weight = (double)noisy->tuning->noisy_weight * heuristic_fraction(noisy);
  else if (!leader->aid || noisy->assisted || wanted(noisy) == SEARCH_EXACT)
    strategy->weight = 0;
  else
    strategy->weight = strategy->work < noisy->tuning->assistant_patience * noisy->work_at_best
                           ? INFINITY
                           : leader->aid;
}

static long guess(Strategy *strategy) {
  NoisySearch *noisy = strategy->state;
  const Search *search = noisy->scheduler->search;
  noisy_incumbent(noisy);
  double start = run_seconds(search->run);
  Price before = search->price;
  noisy->heuristic.has_all_parts = noisy->exact && exact_search_has_all_parts(noisy->exact);
  long steps = noisy->tuning->heuristic_step * heuristic_round(&noisy->heuristic);
  long idle = (long)noisy->heuristic.idle_rounds;
  if (noisy->led ? search->price < before : !idle)
    noisy->work_at_best = strategy->work + steps;
  RUN_TIME(search->run, guess, start);
  noisy->scheduler->given_up =
      wanted(noisy) == SEARCH_HEURISTIC && idle >= noisy->tuning->idle_rounds;
  limit_memory(noisy);
  if (noisy->led && (idle >= noisy->tuning->assistant_idle_rounds ||
                     megabytes(noisy) >= noisy->tuning->assistant_megabytes)) {
    noisy->assisted = true;
    stop(noisy);
  }
  return steps;
}

/* Only a finished search is a proof, since only then are its limits known. */
static void review_proving(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  const NoisySearch *noisy = strategy->state;
  Price to_beat = search_to_beat(noisy->scheduler->search);
  strategy->bound = noisy->proved ? NO_PRICE : MIN(noisy->bound, MAX(to_beat, 1) - 1);
  strategy->weight =
      is_proving(noisy) ? (double)noisy->tuning->noisy_weight * (1 - heuristic_fraction(noisy)) : 0;
  if (noisy->exact)
    exact_search_depths(noisy->exact, &strategy->depth, &strategy->last_depth);
}

/* A finished search has to look again at what new parts make possible. */
static void reconsider_parts(NoisySearch *noisy) {
  if (!noisy->has_new_parts || !noisy->exact || is_proving(noisy))
    return;
  noisy->doubtful |= exact_search_doubtful(noisy->exact);
  exact_search_free(noisy->exact);
  noisy->exact = exact_search_new(&noisy->incumbent, false);
  noisy->has_new_parts = false;
}

static long prove(Strategy *strategy) {
  NoisySearch *noisy = strategy->state;
  noisy_incumbent(noisy);
  long steps = noisy->tuning->exact_step * exact_search_step(noisy->exact);
  noisy->bound =
      MAX(noisy->bound, exact_search_lower_bound(noisy->exact) + sample_given_price(noisy->sample));
  noisy->proved |= exact_is(noisy, EXACT_PROVED);
  reconsider_parts(noisy);
  limit_memory(noisy);
  return steps;
}

static void state_limits(Strategy *strategy) {
  const NoisySearch *noisy = strategy->state;
  if (noisy->proved && (noisy->doubtful || (noisy->exact && exact_search_doubtful(noisy->exact))))
    search_add_proviso(noisy->scheduler->search,
                       "leaving out rules that throw or run out of steps on an example");
}

static Subspaces list_ties(Strategy *strategy) {
  ExactSearch *exact = exact_search_new(noisy_incumbent(strategy->state), true);
  while (exact_search_state(exact) == EXACT_RUNNING)
    exact_search_step(exact);
  bool all = exact_search_state(exact) == EXACT_PROVED;
  exact_search_free(exact);
  return all ? strategy->subspaces : 0;
}

void noisy_note_new_parts(NoisySearch *noisy, long work) {
  noisy->heuristic.idle_rounds = 1;
  noisy->work_at_best = noisy->guessing->work + work / 2;
  noisy->has_new_parts = true;
  reconsider_parts(noisy);
}

bool noisy_has_tried_all_parts(const NoisySearch *noisy) {
  return exact_is(noisy, EXACT_PROVED) && !exact_search_is_strict(noisy->exact);
}

NoisySearch *noisy_add(Scheduler *scheduler) {
  NoisySearch *noisy = NEW(NoisySearch, 1);
  *noisy = (NoisySearch){scheduler, .tuning = &scheduler->search->run->tuning};
  Subspaces subspaces = SUBSPACE_FLAT | SUBSPACE_RECURSIVE_PARTS;
  TaskFeatures features = FEATURES_OF_REFINEMENT | FEATURE_SIZE_BOUNDS | FEATURE_RULE_PRECISION |
                          FEATURE_RULE_SUPPORT | FEATURE_JOINS;
  noisy->guessing = scheduler_add(scheduler, (Strategy){"the heuristic", subspaces, .assists = true,
                                                        noisy, review_guessing, guess});
  noisy->proving =
      scheduler_add(scheduler, (Strategy){"parts, joins and selection", subspaces, SUBSPACE_FLAT,
                                          features, .state = noisy, review_proving, prove,
                                          state_limits, list_ties, release});
  return noisy;
}
