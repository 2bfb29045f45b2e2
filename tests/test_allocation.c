/* A failed allocation anywhere in a command ends it with its best result so far. */
#include "support/testing.h"

#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FAILURES = 24, NO_PROGRAM = 10, PROGRAM, WRONG };

static const char *const FILES[][2] = {
    {"t/bias.pl", "head_pred(f,1). body_pred(p,2). body_pred(q,1). body_pred(r,1)."},
    {"t/bk.pl", "p(a,x). p(b,y). p(c,z). q(x). q(y). r(X) :- X == d."},
    {"t/exs.pl", "pos(f(a)). pos(f(b)). pos(f(d)). neg(f(c))."}};

static lakatos_result_t *learn(long failing) {
  lakatos_t *handle = lakatos_new();
  lakatos_set(handle, "threads", "1");
  for (size_t i = 0; i < COUNT_OF(FILES); i++)
    lakatos_provide(handle, FILES[i][0], FILES[i][1], strlen(FILES[i][1]));
  allocations_until_failure = failing;
  lakatos_result_t *result = lakatos_learn(handle, "t");
  if (!result)
    _exit(lakatos_error(handle) == LAKATOS_NO_MEMORY ? NO_PROGRAM : WRONG);
  return result;
}

static int outcome_of_failing(long allocation) {
  lakatos_result_t *result = learn(allocation);
  const char *status = lakatos_result_string(result, "status");
  bool whole = lakatos_result_succeeded(result);
  if (strcmp(status, "memory") != 0 && !(whole && !strcmp(status, "optimal")))
    return WRONG;
  return lakatos_result_number(result, "tp") > 0 ? PROGRAM : NO_PROGRAM;
}

/* Each command has a process, as a thread that fails never ends. */
static long count_allocations(void) {
  int channel[2];
  long count = 0;
  assert_false(pipe(channel));
  if (!fork()) {
    learn(LONG_MAX);
    count = LONG_MAX - allocations_until_failure;
    _exit(write(channel[1], &count, sizeof count) < 0);
  }
  close(channel[1]);
  assert_int_equal(read(channel[0], &count, sizeof count), sizeof count);
  wait(NULL);
  return count;
}

static void a_failed_allocation_leaves_the_best_result(void **state) {
  (void)state;
  long total = count_allocations(), programs = 0;
  for (long i = 0; i < FAILURES; i++)
    if (!fork())
      _exit(outcome_of_failing(1 + i * (total - 1) / (FAILURES - 1)));
  for (int status, i = 0; i < FAILURES; i++) {
    assert_true(wait(&status) > 0 && WIFEXITED(status));
    assert_in_range(WEXITSTATUS(status), NO_PROGRAM, PROGRAM);
    programs += WEXITSTATUS(status) == PROGRAM;
  }
  assert_in_range(programs, 1, FAILURES - 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_failed_allocation_leaves_the_best_result)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
