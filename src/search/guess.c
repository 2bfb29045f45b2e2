#include "search/guess.h"

#include "search/noisy/heuristic.h"

enum { MOST_BYTES = 24 << 20, IDLE_ROUNDS = 100, PATIENCE = 3 };

typedef struct Guessing {
  Space *space;
  Sample *sample;
  Incumbent incumbent;
  Heuristic heuristic;
} Guessing;

static Guessing *start(Search *search) {
  Space *space = space_new(search->database, false);
  if (!space)
    return NULL;
  Guessing *state = NEW(Guessing, 1);
  state->space = space;
  state->sample = sample_new(search, space);
  state->incumbent = incumbent_new(state->sample);
  state->heuristic = heuristic_new(&state->incumbent, (uint64_t)search->run->options.seed);
  return state;
}

void guesser_end(Guesser *guesser) {
  Guessing *state = guesser->state;
  *guesser = (Guesser){.ended = true};
  if (!state)
    return;
  heuristic_free(&state->heuristic);
  incumbent_free(&state->incumbent);
  sample_free(state->sample);
  space_free(state->space);
  free(state);
}

void guesser_work(Guesser *guesser, Search *search, long steps) {
  double began = run_seconds(search->run);
  while (!guesser->ended && guesser->steps < steps && !run_stopped(search->run)) {
    Price before = search->price;
    Guessing *state = guesser->state = guesser->state ? guesser->state : start(search);
    guesser->steps += state ? heuristic_round(&state->heuristic) : 0;
    if (search->price < before)
      steps = MAX(steps, PATIENCE * guesser->steps);
    if (!state || state->heuristic.idle_rounds >= IDLE_ROUNDS ||
        state->incumbent.parts.arena.total + state->incumbent.pool.arena.total > MOST_BYTES)
      guesser_end(guesser);
  }
  RUN_TIME(search->run, guess, began);
}
