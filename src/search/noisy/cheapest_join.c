/* The cheapest join that does the work of a given one is a set cover. The columns are the parts
 * that keep the positives. The rows are the negatives to rule out, and the head variables to
 * mention. */
#include "search/noisy/heuristic.h"

#include "search/select/cover.h"

static Bodies keeping_parts(const Incumbent *incumbent, const Body *rule, const Word *open) {
  const Sample *sample = incumbent->sample;
  Word *kept = sample_set(sample);
  bitset_and(kept, rule->cover, open, sample->split);
  size_t count = bitset_count(kept, sample->split);
  Bodies parts = {0};
  VEC_APPEND(parts, rule->parts, rule->part_count);
  VEC_EACH (part, incumbent->parts.bodies)
    if ((*part)->tally.tp >= count && !(*part)->retired &&
        (*part)->traits.head == rule->traits.head && (*part)->traits.size < rule->traits.size &&
        bitset_subset(kept, (*part)->cover, sample->split))
      VEC_PUSH(parts, *part);
  free(kept);
  return parts;
}

static Cover pose(const Sample *sample, const Bodies *parts, const Body *rule, const Word *open) {
  const HeadPattern *head = &sample->heads.items[rule->traits.head];
  Numbers negatives = {0};
  for (size_t w = sample->split; w < sample->words; w++)
    EACH_BIT (bit, head->examples[w] & open[w] & ~rule->cover[w])
      VEC_PUSH(negatives, (uint32_t)(w * WORD_BITS + bit));
  Cover cover = cover_new(negatives.count + count_bits(head->required), parts->count);
  for (size_t column = 0; column < parts->count; column++) {
    const Body *part = parts->items[column];
    size_t row = 0;
    cover.costs[column] = part->traits.size;
    for (; row < negatives.count; row++)
      if (!bitset_has(part->cover, negatives.items[row]))
        bitset_add(cover_options(&cover, row), column);
    EACH_BIT (variable, head->required) {
      if (part->traits.mentions >> variable & 1)
        bitset_add(cover_options(&cover, row), column);
      row++;
    }
  }
  VEC_FREE(negatives);
  return cover;
}

static void pool_chosen(Incumbent *incumbent, Bodies *parts, const Word *chosen) {
  const Sample *sample = incumbent->sample;
  size_t count = 0;
  BITSET_EACH (column, chosen, bitset_words(parts->count))
    parts->items[count++] = parts->items[column];
  Word *cover = sample_set(sample);
  Body join = body_join(sample, (const Body *const *)parts->items, count, cover);
  if (count && traits_fit(sample, join.traits) && traits_complete(sample, join.traits) &&
      rule_acceptable(sample, join.traits, join.tally))
    incumbent_pool(incumbent, &join);
  free(cover);
}

long pool_cheapest_join(Incumbent *incumbent, const Body *rule, const Word *open) {
  const Sample *sample = incumbent->sample;
  if (!sample->run->options.join || rule->part_count < 2)
    return 0;
  Bodies parts = keeping_parts(incumbent, rule, open);
  Cover whole = pose(sample, &parts, rule, open);
  Numbers rows = {0};
  Cover cover = cover_reduce(&whole, &rows);
  Word *chosen = bitset_new(parts.count);
  unsigned size = rule->traits.size;
  cover_solve(sample->run, &cover, sample->run->tuning.join_cover_nodes, &size, chosen);
  long steps = (long)(incumbent->parts.bodies.count + (whole.rows + 4 * cover.rows) * parts.count);
  pool_chosen(incumbent, &parts, chosen);
  free(chosen);
  cover_free(&cover);
  cover_free(&whole);
  VEC_FREE(rows);
  VEC_FREE(parts);
  return steps;
}
