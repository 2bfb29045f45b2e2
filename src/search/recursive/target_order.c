#include "search/recursive/target_order.h"

Ladder ladder_new(const Probes *probes) {
  Ladder ladder = {probes, *probes, .added = SMALLEST_RULE, probes->needy, probes->needy};
  ladder.probes.lost = bitset_new(probes->all.count);
  return ladder;
}

void ladder_free(Ladder *ladder) {
  free(ladder->probes.lost);
  VEC_FREE(ladder->kept);
}

unsigned ladder_open(Ladder *ladder, Level *level) {
  Word target = BIT(lowest_bit(ladder->waiting));
  Probes *probes = &ladder->probes;
  memcpy(probes->lost, ladder->all->lost, bitset_words(probes->all.count) * sizeof(Word));
  probes->floor = ladder->all->floor;
  for (size_t i = 0; i < probes->positives; i++)
    if (((ladder->unsolved & ~target) >> probes->all.items[i].head & 1) &&
        !bitset_has(probes->lost, i))
      probes_lose(probes, i);
  level->probes = probes;
  level->kept = &ladder->kept;
  level->size = ladder->kept_size + ladder->added;
  level->shaping.idle = ~target;
  level->shaping.smallest_caller = 0;
  return ladder->added + level->shaping.smallest_exit;
}

bool ladder_climb(Ladder *ladder, const Level *level, const Findings *findings) {
  Word target = BIT(lowest_bit(ladder->waiting));
  ladder->waiting &= ~target;
  ladder->may_grow |= level->cut;
  if (findings->count) {
    const Finding *finding = &VEC_LAST(*findings);
    ladder->kept.count = 0;
    VEC_APPEND(ladder->kept, finding->drafts.items, finding->drafts.count);
    ladder->kept_size = program_size(&finding->solution.program);
    ladder->waiting = ladder->unsolved &= ~target;
    ladder->added = SMALLEST_RULE;
  } else if (!ladder->waiting && ladder->may_grow) {
    ladder->waiting = ladder->unsolved;
    ladder->added++;
    ladder->may_grow = false;
  }
  return ladder->waiting;
}
