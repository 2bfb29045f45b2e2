#include "model/tests.h"

uint32_t test_source_add(TestSource *source, Test test, bool starts_group, bool ordered) {
  uint32_t number = (uint32_t)source->tests.count;
  if (starts_group || !source->groups.count)
    VEC_PUSH(source->groups, (TestGroup){number, 0, ordered});
  test.group = (uint32_t)source->groups.count - 1;
  VEC_LAST(source->groups).count++;
  VEC_PUSH(source->tests, test);
  return number;
}

void test_source_free(TestSource *source) {
  VEC_FREE(source->tests);
  VEC_FREE(source->groups);
}

void test_filter(const TestSource *source, SignedTest test, const Word *examples, Word *result) {
  (test_is_negated(test) ? bitset_minus : bitset_and)(
      result, examples, source->tests.items[test_number(test)].holds, source->words);
}

bool check_room_for_fixed(Run *run, size_t fixed) {
  return !run->options.max_literals || (size_t)run->options.max_literals >= fixed ||
         run_fail(run, LAKATOS_BAD_USAGE,
                  "this model has %zu literals before its first test, so it needs a larger "
                  "--max-literals",
                  fixed);
}
