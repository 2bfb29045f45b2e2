/* Dominance by the pool. If a few pooled rules cover every positive that a body does, and together
 * are no larger than its shortest specialisation, a program can use them in place of any. */
#include "search/flat/pricer.h"

enum { MOST_TOGETHER = 3, SMALLEST_SUBSTITUTE = 2 };

typedef struct {
  size_t count;
  const Substitute *members[MOST_TOGETHER];
} SubstituteSet;

/* Adds rules of this total size that cover these priced positives, giving up early. */
static bool find_substitutes(const Pricer *pricer, Word uncovered, unsigned size,
                             SubstituteSet *set) {
  if (!uncovered)
    return true;
  long tries = set->count + 1 < MOST_TOGETHER ? pricer->run->tuning.substitute_tries : 0;
  VEC_EACH (rule, pricer->pricing->substitutes) {
    Word left = uncovered & ~rule->priced;
    if (rule->size > size || (left >> lowest_bit(uncovered) & 1) ||
        (left && (rule->size + SMALLEST_SUBSTITUTE > size || tries-- <= 0)))
      continue;
    set->members[set->count++] = rule;
    if (find_substitutes(pricer, left, size - rule->size, set))
      return true;
    set->count--;
  }
  return false;
}

bool dominated_by_pool(Pricer *pricer, const BodyNode *node, Extension *extension, unsigned size) {
  const Examples *positives = searched_positives(pricer->pricing);
  SubstituteSet set = {0};
  if (!pricer->pricing->substitutes.count || !find_substitutes(pricer, node->cover, size, &set))
    return false;
  for (size_t w = 0; w < bitset_words(positives->count); w++) {
    Word others = low_bits(positives->count - w * WORD_BITS);
    for (size_t i = 0; i < set.count; i++)
      others &= ~set.members[i]->cover[w];
    Witness witness;
    EACH_BIT (bit, others)
      if (extension_solve(extension, &positives->items[w * WORD_BITS + bit], &witness) != NO)
        return false;
  }
  count_pruned(pricer->run, PRUNE_DOMINANCE, 1);
  return true;
}

bool pool_stands_in(const Pricer *pricer, Word cover, const Numbers *covered, unsigned size) {
  SubstituteSet set = {0};
  if (!pricer->pricing->substitutes.count || !find_substitutes(pricer, cover, size, &set))
    return false;
  VEC_EACH (positive, *covered) {
    size_t i = 0;
    while (i < set.count && !bitset_has(set.members[i]->cover, *positive))
      i++;
    if (i == set.count)
      return false;
  }
  count_pruned(pricer->run, PRUNE_DOMINANCE, 1);
  return true;
}
