#include "support/testing.h"

#include "base/bitset.h"
#include "base/hash.h"
#include "runtime/threads.h"

static void every_count_kernel_matches_a_bit_loop(void **state) {
  (void)state;
  Random random = {1};
  const CountKernel *kernels;
  size_t kernel_count = bitset_count_kernels(&kernels);
  Word a[40], b[40];
  for (size_t words = 0; words < COUNT_OF(a); words++) {
    a[words] = random_next(&random);
    b[words] = random_next(&random);
    size_t expected = 0;
    BITSET_EACH (member, a, words)
      expected += bitset_has(b, member);
    for (size_t k = 0; k < kernel_count; k++)
      assert_int_equal(kernels[k](a, b, words), expected);
  }
}

static void floats_print_as_prolog_reads_them(void **state) {
  (void)state;
  Text text = {0};
  const double values[] = {0.1, 3, 1e22, 0.1 + 0.2};
  for (size_t i = 0; i < COUNT_OF(values); i++) {
    text_add_float(&text, values[i]);
    text_add(&text, " ");
  }
  assert_string_equal(text.items, "0.1 3.0 1.0e+22 0.30000000000000004 ");
  VEC_FREE(text);
}

static void mark(void *data, size_t index, size_t worker) { ((int *)data)[index] += worker < 3; }

static void every_job_runs_once(void **state) {
  (void)state;
  Run *run = test_run();
  run->options.threads = 3;
  int runs[100] = {0};
  for (int round = 0; round < 50; round++)
    parallel_for(run, COUNT_OF(runs), mark, runs);
  for (size_t i = 0; i < COUNT_OF(runs); i++)
    assert_int_equal(runs[i], 50);
  run_free(run);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_count_kernel_matches_a_bit_loop),
      cmocka_unit_test(floats_print_as_prolog_reads_them),
      cmocka_unit_test(every_job_runs_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
