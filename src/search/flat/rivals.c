/* Pruning by the pool. If a few pooled rules cover every positive that a body does, and together
 * are no larger than its shortest extension, a program can use them instead of any extension. */
#include "search/flat/explorer.h"

enum { LARGEST_TEAM = 3 };

typedef struct {
  size_t count;
  const Rival *members[LARGEST_TEAM];
} Team;

static bool find_team(const Pricing *pricing, Word uncovered, unsigned size, Team *team) {
  enum { SMALLEST_RULE = 2, TRIES = 4 };
  if (!uncovered)
    return true;
  int tries = team->count + 1 < LARGEST_TEAM ? TRIES : 0;
  VEC_EACH (rival, pricing->rivals) {
    Word left = uncovered & ~rival->working;
    if (rival->size > size || (left >> lowest_bit(uncovered) & 1) ||
        (left && (rival->size + SMALLEST_RULE > size || tries-- <= 0)))
      continue;
    team->members[team->count++] = rival;
    if (find_team(pricing, left, size - rival->size, team))
      return true;
    team->count--;
  }
  return false;
}

bool explorer_outdone(Explorer *explorer, const Node *node, Extension *extension, unsigned size) {
  const Pricing *pricing = explorer->pricing;
  Team team = {0};
  if (!pricing->rivals.count || !find_team(pricing, node->cover, size, &team))
    return false;
  size_t count = pricing->positives->count;
  for (size_t w = 0; w < bitset_words(count); w++) {
    Word others = low_bits(count - w * WORD_BITS);
    for (size_t i = 0; i < team.count; i++)
      others &= ~team.members[i]->cover[w];
    Witness witness;
    EACH_BIT (bit, others)
      if (extension_solve(extension, &pricing->positives->items[w * WORD_BITS + bit], &witness) !=
          NO)
        return false;
  }
  return true;
}
