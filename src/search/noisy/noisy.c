#include "search/noisy/noisy.h"

#include "search/join/helpers.h"
#include "search/noisy/exact_search.h"
#include "search/noisy/heuristic.h"

enum {
  MOST_MEGABYTES = 700,   /* of parts and pooled rules; then the heuristic starts afresh */
  IDLE_ROUNDS = 300,      /* after which a search that is only heuristic ends */
  SHORT_PROOF = 100000000 /* steps; a proof that takes longer rarely ends, so it gets less */
};

struct NoisySearch {
  Sample *sample;
  Incumbent incumbent;
  Heuristic heuristic;
  ExactSearch *exact; /* NULL if not wanted */
  Helpers *helpers;   /* NULL if not wanted */
  bool helpers_left;
  Price bound;
  long guessed, proved, helped; /* the steps of each */
  long guessed_at_best;
};

static int strategy(const NoisySearch *noisy) { return noisy->sample->run->options.search; }

static void start_heuristic(NoisySearch *noisy, uint64_t seed) {
  noisy->incumbent = incumbent_new(noisy->sample);
  noisy->heuristic = heuristic_new(&noisy->incumbent, seed);
}

static void forget(NoisySearch *noisy) {
  exact_search_free(noisy->exact);
  noisy->exact = NULL;
  heuristic_free(&noisy->heuristic);
  incumbent_free(&noisy->incumbent);
}

NoisySearch *noisy_new(Search *search, const Space *space) {
  NoisySearch *noisy = NEW(NoisySearch, 1);
  noisy->sample = sample_new(search, space);
  start_heuristic(noisy, (uint64_t)search->run->options.seed);
  if (strategy(noisy) != SEARCH_HEURISTIC)
    noisy->exact = exact_search_new(&noisy->incumbent, false);
  noisy->helpers = helpers_wanted(search->task) ? helpers_new(noisy->sample) : NULL;
  noisy->helpers_left = noisy->helpers;
  return noisy;
}

void noisy_free(NoisySearch *noisy) {
  forget(noisy);
  helpers_free(noisy->helpers);
  sample_free(noisy->sample);
  free(noisy);
}

static bool is_proving(const NoisySearch *noisy) {
  return noisy->exact && exact_search_state(noisy->exact) == EXACT_RUNNING;
}

/* The heuristic leads while it improves the program. */
static bool heuristic_is_due(const NoisySearch *noisy) {
  if (!is_proving(noisy) || strategy(noisy) == SEARCH_EXACT)
    return !is_proving(noisy);
  if (noisy->guessed <= 2 * noisy->guessed_at_best)
    return noisy->guessed <= noisy->proved;
  if (noisy->proved > SHORT_PROOF && !exact_search_is_promising(noisy->exact))
    return noisy->guessed <= 2 * noisy->proved;
  bool stalled = noisy->guessed > SHORT_PROOF / 4 + 4 * noisy->guessed_at_best;
  return noisy->guessed * (stalled ? 8 : 2) <= noisy->proved;
}

static long guess(NoisySearch *noisy) {
  Run *run = noisy->sample->run;
  double start = run_seconds(run);
  long steps = heuristic_round(&noisy->heuristic);
  noisy->guessed += steps;
  if (!noisy->heuristic.idle_rounds)
    noisy->guessed_at_best = noisy->guessed;
  RUN_TIME(run, guess, start);
  return steps;
}

static long prove(NoisySearch *noisy) {
  long steps = exact_search_step(noisy->exact);
  noisy->proved += steps;
  if (!run_stopped(noisy->sample->run))
    noisy->bound = MAX(noisy->bound, exact_search_lower_bound(noisy->exact));
  Text *proviso = &noisy->sample->search->proviso;
  if (noisy_proved(noisy) && exact_search_doubtful(noisy->exact))
    text_printf(proviso, "%sleaving out rules that throw or run out of steps on an example",
                proviso->count ? "; " : "");
  return steps;
}

/* A finished search has to look again at what new parts make possible. */
static long help(NoisySearch *noisy) {
  size_t known = noisy->incumbent.parts.bodies.count;
  long steps = RECURSIVE_STEP * helpers_step(noisy->helpers, &noisy->incumbent.parts);
  noisy->helped += steps;
  noisy->helpers_left = steps;
  if (known == noisy->incumbent.parts.bodies.count)
    return steps;
  noisy->heuristic.idle_rounds = 1;
  noisy->guessed_at_best = noisy->guessed + steps / 2;
  if (noisy->exact && !is_proving(noisy)) {
    exact_search_free(noisy->exact);
    noisy->exact = exact_search_new(&noisy->incumbent, false);
  }
  return steps;
}

static bool has_stopped_searching(const NoisySearch *noisy) {
  if (strategy(noisy) == SEARCH_HEURISTIC)
    return noisy->heuristic.idle_rounds >= IDLE_ROUNDS;
  return !is_proving(noisy) && (strategy(noisy) == SEARCH_EXACT ||
                                (noisy->exact && exact_search_state(noisy->exact) == EXACT_PROVED));
}

long noisy_step(NoisySearch *noisy) {
  bool helps = noisy->helpers_left && (noisy->helped <= 2 * (noisy->guessed + noisy->proved) ||
                                       has_stopped_searching(noisy));
  long steps = helps ? help(noisy) : heuristic_is_due(noisy) ? guess(noisy) : prove(noisy);
  size_t bytes = noisy->incumbent.parts.arena.total + noisy->incumbent.pool.arena.total;
  if (bytes >> 20 > MOST_MEGABYTES && !noisy_proved(noisy)) {
    uint64_t seed = random_next(&noisy->heuristic.random);
    forget(noisy);
    start_heuristic(noisy, seed);
  }
  return steps;
}

/* Recursive parts are not listed exhaustively. A rule with one has at least seven literals: a head,
 * a call, another part and a recursive program. */
static Price cheapest_unlisted(const NoisySearch *noisy) {
  const Sample *sample = noisy->sample;
  return sample->run->options.join && sample->space->task->limits.recursion
             ? 7 * sample->cost.literal + sample_given_price(sample)
             : NO_PRICE;
}

bool noisy_proved(const NoisySearch *noisy) {
  return noisy->exact && exact_search_state(noisy->exact) == EXACT_PROVED &&
         noisy->sample->search->price <= cheapest_unlisted(noisy);
}

bool noisy_finished(const NoisySearch *noisy) {
  return has_stopped_searching(noisy) &&
         (!noisy->helpers_left || strategy(noisy) == SEARCH_HEURISTIC);
}

Price noisy_lower_bound(const NoisySearch *noisy) {
  return MIN(noisy->bound + sample_given_price(noisy->sample), cheapest_unlisted(noisy));
}

bool noisy_list_ties(NoisySearch *noisy) {
  ExactSearch *exact = exact_search_new(&noisy->incumbent, true);
  while (exact_search_state(exact) == EXACT_RUNNING)
    exact_search_step(exact);
  bool all = exact_search_state(exact) == EXACT_PROVED;
  exact_search_free(exact);
  return all;
}
