#include "search/noisy/heuristic.h"

#include "search/noisy/beam.h"
#include "search/noisy/local_search.h"

#include <math.h>

/* Refining new parts is the dear step, so it is held to a multiple of all the others. */
enum { FIRST_CREDIT = 500000, REFINING_SHARE = 2 };
enum { NARROWEST = 3, WIDEST = 300, MOST_GIVEN_UP = 3 };

Heuristic heuristic_new(Incumbent *incumbent, uint64_t seed) {
  return (Heuristic){incumbent, refinement_cache_new(incumbent->sample, &incumbent->parts),
                     .random = {seed}};
}

void heuristic_free(Heuristic *heuristic) {
  refinement_cache_free(heuristic->cache);
  VEC_FREE(heuristic->recent);
}

/* While the program improves, it is extended. Otherwise some of it is given up. */
static void choose_open(Heuristic *heuristic, Word *open) {
  const Incumbent *incumbent = heuristic->incumbent;
  const Sample *sample = incumbent->sample;
  Random *random = &heuristic->random;
  const Bodies *base =
      random_below(random, 2) || !heuristic->idle_rounds ? &incumbent->rules : &heuristic->recent;
  Bodies kept = {0};
  VEC_APPEND(kept, base->items, base->count);
  size_t given_up = heuristic->idle_rounds ? random_below(random, MOST_GIVEN_UP + 3) : 0;
  given_up = given_up > MOST_GIVEN_UP ? random_below(random, 2 * kept.count + 1) : given_up;
  given_up = MAX(given_up, sample->run->options.max_rules == (long)kept.count);
  for (rules_price(sample, &kept, open);
       kept.count && (given_up || !bitset_count(open, sample->split));
       rules_price(sample, &kept, open)) {
    size_t index = random_below(random, kept.count);
    kept.items[index] = kept.items[--kept.count];
    given_up -= given_up > 0;
  }
  VEC_FREE(kept);
  /* A demand on each rule counts the negatives that other rules cover too. */
  if (sample->space->task->quality.caps_negatives)
    memcpy(open + sample->split, sample->all + sample->split,
           (sample->words - sample->split) * sizeof *open);
}

static size_t random_member(Random *random, const Word *set, size_t words) {
  size_t member = bitset_next(set, words, 0);
  for (size_t skipped = random_below(random, bitset_count(set, words)); skipped; skipped--)
    member = bitset_next(set, words, member + 1);
  return member;
}

/* The beam may widen as rounds fail, but narrow ones stay common: they try more starts. */
static BeamSettings choose_aim(Heuristic *heuristic, const Word *open) {
  Random *random = &heuristic->random;
  double widest = MIN(WIDEST, NARROWEST + (double)(heuristic->rounds + heuristic->idle_rounds));
  BeamSettings settings = {
      open, .seed = random_member(random, open, heuristic->incumbent->sample->split)};
  settings.keeps_seed = heuristic->idle_rounds && !random_below(random, 3);
  settings.width = (size_t)(NARROWEST * pow(widest / NARROWEST, random_fraction(random)));
  settings.salt = random_next(random);
  settings.adapts = random_below(random, 2);
  settings.caution = 0.4 * pow(settings.adapts ? 5 : 20, random_fraction(random));
  long refined = refinement_cache_steps(heuristic->cache);
  settings.credit = FIRST_CREDIT + REFINING_SHARE * (heuristic->steps - refined) - refined;
  settings.joins = settings.credit <= 0 || !heuristic->steps || random_below(random, 3);
  /* Where a rule has many parts, each may rule out few negatives, but must keep the positives. */
  if (heuristic->incumbent->sample->run->options.join && random_below(random, 2))
    settings.caution /= 8;
  return settings;
}

long heuristic_round(Heuristic *heuristic) {
  Incumbent *incumbent = heuristic->incumbent;
  Price before = incumbent->price;
  long steps = 1;
  if (incumbent->sample->positives) {
    Word *open = sample_set(incumbent->sample);
    choose_open(heuristic, open);
    BeamSettings settings = choose_aim(heuristic, open);
    long refined = refinement_cache_steps(heuristic->cache);
    steps += beam_search(incumbent, heuristic->cache, &settings);
    refined = refinement_cache_steps(heuristic->cache) - refined;
    steps += local_search(incumbent, &heuristic->random, steps - refined, &heuristic->recent);
    free(open);
  }
  heuristic->steps += steps;
  heuristic->rounds++;
  heuristic->idle_rounds = incumbent->price < before ? 0 : heuristic->idle_rounds + 1;
  return steps;
}
