#include "search/noisy/heuristic.h"

#include <math.h>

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
  size_t few = (size_t)sample->run->tuning.rules_given_up;
  Bodies kept = {0};
  VEC_APPEND(kept, base->items, base->count);
  /* Mostly a few rules go, but now and then any number. */
  size_t given_up = heuristic->idle_rounds ? random_below(random, few + 3) : 0;
  given_up = given_up > few ? random_below(random, 2 * kept.count + 1) : given_up;
  given_up = MAX(given_up, sample->run->options.max_rules == (long)kept.count);
  for (rules_price(sample, &kept, open);
       kept.count && (given_up || !bitset_count(open, sample->split));
       rules_price(sample, &kept, open)) {
    size_t index = random_below(random, kept.count);
    kept.items[index] = kept.items[--kept.count];
    given_up -= given_up > 0;
  }
  VEC_FREE(kept);
  /* Aleph's limit on a rule's negatives counts the negatives that other rules cover too. */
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
static BeamSettings choose_settings(Heuristic *heuristic, const Word *open) {
  Random *random = &heuristic->random;
  const Tuning *tuning = &heuristic->incumbent->sample->run->tuning;
  double narrowest = (double)tuning->narrowest_beam;
  double widest = MIN((double)tuning->widest_beam,
                      narrowest + (double)(heuristic->rounds + heuristic->idle_rounds));
  BeamSettings settings = {
      open, .seed = random_member(random, open, heuristic->incumbent->sample->split)};
  settings.keeps_seed = heuristic->idle_rounds && !random_below(random, 3);
  settings.width = (size_t)(narrowest * pow(widest / narrowest, random_fraction(random)));
  settings.salt = random_next(random);
  settings.adapts = random_below(random, 2);
  /* No one weight suits every task, so each round draws its own, evenly on a log scale. */
  settings.caution = 0.4 * pow(settings.adapts ? 5 : 20, random_fraction(random));
  long refined = refinement_cache_steps(heuristic->cache);
  settings.refining_steps =
      tuning->first_refining + tuning->refining_share * (heuristic->steps - refined) - refined;
  if (heuristic->has_all_parts && heuristic->rounds)
    settings.refining_steps = 0;
  settings.joins = settings.refining_steps <= 0 || !heuristic->steps || random_below(random, 3);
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
    BeamSettings settings = choose_settings(heuristic, open);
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
