/* Functions in forked processes, and what the system says about memory. */
#include "support/testing.h"

#include "base/json.h"
#include "prolog/prolog.h"
#include "runtime/processes.h"
#include "runtime/trials.h"

#include <signal.h>
#include <unistd.h>

static void publish_number(Run *run, long number) {
  json_t *fields = json_pack("{sI sn}", "number", (json_int_t)number, "status");
  run_publish(run, (Result){format_string("%ld", number), fields, true});
}

static void double_it(Run *run, void *number) {
  publish_number(run, *(long *)number *= 2);
  RUN_COUNT(run, prolog_calls, 1);
}

static void trials_work_on_copies_and_add_their_counters(void **state) {
  (void)state;
  Run *run = test_run();
  long numbers[] = {1, 2, 3, 4, 5};
  Trial trials[COUNT_OF(numbers)];
  for (size_t i = 0; i < COUNT_OF(numbers); i++)
    trials[i] = (Trial){.work = double_it, .data = &numbers[i], .publishes = i == 1};
  trials_run(run, trials, COUNT_OF(trials), 2);
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    assert_int_equal(numbers[i], i + 1);
    assert_int_equal(field_integer(trials[i].outcome.result.fields, "number"), 2 * numbers[i]);
    outcome_free(&trials[i].outcome);
  }
  assert_int_equal(run->stats.prolog_calls, COUNT_OF(numbers));
  assert_string_equal(run->result.text, "4");
  run_free(run);
}

enum { HANGS, FREEZES, IS_KILLED, EXHAUSTS_MEMORY, FAILS };

static void end_badly(Run *run, void *how) {
  publish_number(run, 7);
  while (*(int *)how == HANGS)
    pause();
  if (*(int *)how == FREEZES) /* with the thread that watches its limits */
    raise(SIGSTOP);
  if (*(int *)how == IS_KILLED)
    raise(SIGKILL);
  if (*(int *)how == EXHAUSTS_MEMORY)
    free(allocate_zeroed(SIZE_MAX, 2));
  run_fail(run, LAKATOS_BAD_INPUT, "the cause");
}

static void a_trial_that_ends_badly_leaves_its_last_result(void **state) {
  (void)state;
  static const char *const STATUSES[] = {"timeout", "timeout", "crashed", "memory", ""};
  static const lakatos_error_t ERRORS[] = {LAKATOS_OK, LAKATOS_OK, LAKATOS_CRASHED, LAKATOS_OK,
                                           LAKATOS_BAD_INPUT};
  Run *run = test_run();
  for (int how = HANGS; how <= FAILS; how++) {
    Trial trial = {.work = end_badly, .data = &how, .seconds = how <= FREEZES ? 0.5 : 0};
    trial_run(run, &trial);
    assert_string_equal(field_text(trial.outcome.result.fields, "status"), STATUSES[how]);
    assert_int_equal(trial.outcome.error, ERRORS[how]);
    outcome_free(&trial.outcome);
  }
  assert_false(run_stopped(run));
  run_free(run);
}

static void only_a_trial_that_outlasts_a_stop_runs_after_it(void **state) {
  (void)state;
  Run *run = test_run();
  run_stop(run, STOP_INTERRUPTED);
  Trial trials[] = {{.work = double_it, .data = &(long){1}},
                    {.work = double_it, .data = &(long){2}, .seconds = 60, .outlasts_stop = true}};
  trials_run(run, trials, 2, 1);
  assert_int_equal(trials[0].outcome.error, LAKATOS_STOPPED);
  assert_string_equal(trials[1].outcome.result.text, "4");
  outcome_free(&trials[0].outcome);
  outcome_free(&trials[1].outcome);
  run_free(run);
}

typedef struct {
  Prolog *prolog;
  Term goal;
} Question;

static void ask(Run *run, void *data) {
  const Question *question = data;
  publish_number(run, prolog_prove(question->prolog, question->goal, 1000, &(CallEnd){0}, NULL));
}

static void a_trial_has_its_own_copy_of_prolog(void **state) {
  (void)state;
  Run *run = test_run();
  Terms *terms = terms_new();
  Question question = {prolog_new(run, terms), term_atom(terms, "take")};
  char source[] = ":- dynamic token/0. token. take :- retract(token).";
  assert_true(prolog_consult(question.prolog, "bk.pl", &(Text){source, strlen(source), 0}));
  for (int round = 0; round < 2; round++) {
    Trial trial = {.work = ask, .data = &question};
    trial_run(run, &trial);
    assert_string_equal(trial.outcome.result.text, "1");
    outcome_free(&trial.outcome);
  }
  prolog_free(question.prolog);
  terms_free(terms);
  run_free(run);
}

static void a_control_group_lowers_the_available_memory(void **state) {
  (void)state;
  assert_true(available_memory("groups/unified") == 30000000);
  assert_true(available_memory("groups/separate") == 20000000);
  assert_true(available_memory("groups/absent") > 30000000);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(trials_work_on_copies_and_add_their_counters),
      cmocka_unit_test(a_trial_that_ends_badly_leaves_its_last_result),
      cmocka_unit_test(only_a_trial_that_outlasts_a_stop_runs_after_it),
      cmocka_unit_test(a_trial_has_its_own_copy_of_prolog),
      cmocka_unit_test(a_control_group_lowers_the_available_memory)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
