#include "search/invention/kept_rules.h"

unsigned drafts_size(const Drafts *drafts) {
  unsigned size = 0;
  VEC_EACH (draft, *drafts)
    size += rule_size(&draft->rule);
  return size;
}

Level level_beside(const Search *search, const Space *space, const GoalSet *goals,
                   const Drafts *kept, unsigned added) {
  unsigned size = drafts_size(kept) + added;
  return (Level){{.space = space}, goals, &search->cost, size, size, MOST_RULES, .kept = kept};
}

/* Thresholds stay as they are while errors are counted, or each error would be a choice. */
long judge_drafts(const Search *search, const Space *space, const GoalSet *goals,
                  const Drafts *drafts, FoundPrograms *findings) {
  Drafts fixed = {0};
  bool has_thresholds = false;
  VEC_EACH (draft, *drafts) {
    has_thresholds |= draft->loose != 0;
    VEC_PUSH(fixed, *draft);
    VEC_LAST(fixed).loose = 0;
  }
  Level level = level_beside(search, space, goals, &fixed, 0);
  level.allows_errors = true;
  long steps = level_run(&level, INT64_MAX, NO_PRICE, findings);
  level_stop(&level);
  if (has_thresholds && findings->count) {
    level = level_beside(search, space, goals, drafts, 0);
    steps += level_run(&level, search->run->tuning.exact_turn, NO_PRICE, findings);
    level_stop(&level);
  }
  VEC_FREE(fixed);
  return steps;
}

void offer_findings(Search *search, FoundPrograms *findings) {
  if (findings->count) {
    search_offer(search, VEC_LAST(*findings).solution);
    VEC_LAST(*findings).solution = (Solution){0};
  }
  found_programs_free(findings);
}
