#include "model/score/bins.h"

/* Every bin is judged for every output at each step of the search. */
enum { AFFORDABLE_SUMS = 20000, FEWEST_CUTS = 24 };

static const Word *set_of(const TestSource *source, uint32_t test) {
  return source->tests.items[test].holds;
}

static void bin_members(const TestBins *bins, const TestSource *source, BinAxis axis, uint32_t bin,
                        const Word *examples, Word *members) {
  const uint32_t *tests = bins->tests.items;
  size_t words = source->words;
  bitset_and(members, examples, bin > axis.first ? set_of(source, tests[bin - 1]) : examples,
             words);
  if (tests[bin] != NO_TEST)
    bitset_minus(members, members, set_of(source, tests[bin]), words);
}

/* Its tests are the last `cuts` in the list. */
static void add_axis(TestBins *bins, const TestSource *source, const Word *examples,
                     uint32_t cuts) {
  BinAxis axis = {(uint32_t)bins->tests.count - cuts, cuts, 0};
  VEC_PUSH(bins->tests, NO_TEST);
  Word *members = NEW(Word, source->words);
  size_t most = 0;
  for (uint32_t bin = axis.first; bin <= axis.first + cuts; bin++) {
    bin_members(bins, source, axis, bin, examples, members);
    size_t count = bitset_count(members, source->words);
    axis.fullest = count >= most ? bin : axis.fullest;
    most = MAX(most, count);
  }
  for (uint32_t bin = axis.first; bin <= axis.first + cuts; bin++) {
    if (bin == axis.fullest)
      continue;
    bin_members(bins, source, axis, bin, examples, members);
    BITSET_EACH (example, members, source->words)
      VEC_PUSH(bins->of_example[example], bin);
  }
  bins->listed += bitset_count(examples, source->words) - most;
  VEC_PUSH(bins->axes, axis);
  free(members);
}

static void add_ordered(TestBins *bins, const TestSource *source, const Word *examples,
                        TestGroup group, size_t most) {
  uint32_t last = group.first + group.count - 1, cuts = (uint32_t)MIN(group.count, most);
  bool shrinking = bitset_subset(set_of(source, last), set_of(source, group.first), source->words);
  for (size_t i = 0; i < cuts; i++) {
    uint32_t place = (uint32_t)((2 * i + 1) * group.count / (2 * (size_t)cuts));
    VEC_PUSH(bins->tests, shrinking ? group.first + place : last - place);
  }
  add_axis(bins, source, examples, cuts);
}

static size_t affordable_cuts(const TestSource *source, size_t outputs) {
  size_t long_groups = 1;
  VEC_EACH (group, source->groups)
    long_groups += group->ordered && group->count > FEWEST_CUTS;
  return MAX(FEWEST_CUTS, AFFORDABLE_SUMS / (long_groups * outputs));
}

void bins_update(TestBins *bins, const TestSource *source, const Word *examples, size_t outputs) {
  if (!bins->of_example)
    bins->of_example = NEW(Numbers, bins->examples = source->examples);
  size_t most = affordable_cuts(source, outputs);
  for (; bins->groups_seen < source->groups.count; bins->groups_seen++) {
    TestGroup group = source->groups.items[bins->groups_seen];
    if (source->tests.items[group.first].extends != NO_TEST)
      continue;
    if (group.ordered)
      add_ordered(bins, source, examples, group, most);
    for (uint32_t i = 0; !group.ordered && i < group.count; i++) {
      VEC_PUSH(bins->tests, group.first + i);
      add_axis(bins, source, examples, 1);
    }
  }
}

void bins_free(TestBins *bins) {
  for (size_t example = 0; example < bins->examples; example++)
    VEC_FREE(bins->of_example[example]);
  free(bins->of_example);
  VEC_FREE(bins->axes);
  VEC_FREE(bins->tests);
}
