/* The public header: errors, callbacks, cancellation, and tasks that share a process. */
#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static void provide(lakatos_t *handle, const char *path, const char *text) {
  lakatos_provide(handle, path, text, strlen(text));
}

/* The task "task" has a solution exactly if the background proves p(a). */
static lakatos_t *handle_with(const char *background) {
  lakatos_t *handle = lakatos_new();
  lakatos_set(handle, "threads", "1");
  provide(handle, "task/bias.pl", "head_pred(f,1). body_pred(p,1). max_vars(1).");
  provide(handle, "task/exs.pl", "pos(f(a)). neg(f(b)).");
  provide(handle, "task/bk.pl", background);
  return handle;
}

static bool holds(const char *setup, const char *goal) {
  char *background = format_string("%s\np(a) :- catch((%s), _, fail).\n", setup, goal);
  lakatos_t *handle = handle_with(background);
  lakatos_result_t *result = lakatos_learn(handle, "task");
  bool learned = result && lakatos_result_succeeded(result);
  lakatos_result_free(result);
  lakatos_free(handle);
  free(background);
  return learned;
}

static void a_result_outlives_its_handle(void **state) {
  (void)state;
  lakatos_t *handle = handle_with("p(a).");
  lakatos_result_t *result = lakatos_learn(handle, "task");
  lakatos_free(handle);
  assert_string_equal(lakatos_result_string(result, "status"), "optimal");
  assert_true(lakatos_result_number(result, "size") == 2);
  assert_true(isnan(lakatos_result_number(result, "status")));
  assert_null(lakatos_result_string(result, "absent"));
  assert_non_null(strstr(lakatos_result_text(result), "f(A) :- p(A)."));
  lakatos_result_free(result);
}

static void errors_are_values(void **state) {
  (void)state;
  lakatos_t *handle = handle_with("p(a).\np(b");
  assert_false(lakatos_set(handle, "max-vars", "many"));
  assert_int_equal(lakatos_error(handle), LAKATOS_BAD_USAGE);
  assert_null(lakatos_learn(handle, "task"));
  assert_int_equal(lakatos_error(handle), LAKATOS_BAD_INPUT);
  assert_non_null(strstr(lakatos_error_message(handle), "task/bk.pl:2"));
  provide(handle, "task/bk.pl", "p(a).");
  lakatos_result_free(lakatos_learn(handle, "task"));
  assert_int_equal(lakatos_error(handle), LAKATOS_OK);
  lakatos_free(handle);
}

static void assert_interrupted(lakatos_t *handle) {
  lakatos_result_t *result = lakatos_learn(handle, "task");
  assert_string_equal(lakatos_result_string(result, "status"), "interrupted");
  lakatos_result_free(result);
}

static bool refuse(void *calls, const lakatos_progress_t *progress) {
  *(int *)calls += progress->seconds > 0;
  return false;
}

static void progress_can_cancel(void **state) {
  (void)state;
  int calls = 0;
  lakatos_t *handle = handle_with(":- sleep(0.25).\np(a).");
  lakatos_on_progress(handle, refuse, &calls);
  assert_interrupted(handle);
  assert_true(calls > 0);
  lakatos_free(handle);
}

static void a_cancellation_ends_one_command(void **state) {
  (void)state;
  lakatos_t *handle = handle_with("p(a).");
  lakatos_cancel(handle);
  assert_interrupted(handle);
  lakatos_result_t *result = lakatos_learn(handle, "task");
  assert_true(lakatos_result_succeeded(result));
  lakatos_result_free(result);
  lakatos_free(handle);
}

static const char *const TRACES[][2] = {
    {"x(1).", "x(1)"},
    {"user:x(1).", "x(1)"},
    {":- assertz(user:y(1)).", "y(1)"},
    {":- assertz(other:y(1)).", "other:y(1)"},
    {":- op(700, xfx, user:likes).", "current_op(_, _, user:likes)"},
    {":- flag(key, _, 5).", "flag(key, 5, 5)"},
    {":- recorda(key, 1).", "recorded(key, 1)"},
    {":- nb_setval(key, 1).", "nb_getval(key, 1)"},
    {":- set_prolog_flag(occurs_check, true).", "current_prolog_flag(occurs_check, true)"},
    {":- module(own, [p/1]).\nw(1).", "own:w(1)"},
    {":- table t/1.\nt(1).", "t(1)"},
    {"member(x, y).", "member(x, y)"},
    {":- working_directory(_, '/').", "working_directory(Here, Here), Here == '/'"}};

static void a_background_leaves_no_trace(void **state) {
  (void)state;
  for (size_t i = 0; i < COUNT_OF(TRACES); i++)
    if (!holds(TRACES[i][0], TRACES[i][1]) || holds("", TRACES[i][1]) ||
        !holds(TRACES[i][0], TRACES[i][1]))
      fail_msg("with %s", TRACES[i][0]);
}

static void a_module_file_is_read_afresh(void **state) {
  (void)state;
  char path[] = "/tmp/lakatos-XXXXXX.pl";
  close(mkstemps(path, 3));
  char *setup = format_string(":- use_module('%s').", path);
  for (int version = 1; version <= 2; version++) {
    FILE *file = fopen(path, "w");
    fprintf(file, ":- module(helper, [version/1]).\nversion(%d).\n", version);
    fclose(file);
    assert_true(
        holds(setup, version == 1 ? "findall(V, version(V), [1])" : "findall(V, version(V), [2])"));
  }
  unlink(path);
  free(setup);
}

typedef struct {
  int number, wrong;
} Worker;

static void *learn_own_number(void *data) {
  static const char *const SETUPS[] = {"mine(%d).", ":- module(same, [p/1]).\nmine(%d).",
                                       ":- recorda(key, %d).\nmine(N) :- recorded(key, N)."};
  Worker *worker = data;
  char *goal = format_string("findall(N, mine(N), [%d])", worker->number);
  for (size_t i = 0; i < 3 * COUNT_OF(SETUPS); i++) {
    char *setup = format_string(SETUPS[i % COUNT_OF(SETUPS)], worker->number);
    worker->wrong += !holds(setup, goal);
    free(setup);
  }
  free(goal);
  return NULL;
}

static void tasks_run_side_by_side(void **state) {
  (void)state;
  pthread_t threads[4];
  Worker workers[COUNT_OF(threads)];
  for (size_t i = 0; i < COUNT_OF(threads); i++) {
    workers[i] = (Worker){.number = (int)i};
    assert_int_equal(pthread_create(&threads[i], NULL, learn_own_number, &workers[i]), 0);
  }
  for (size_t i = 0; i < COUNT_OF(threads); i++)
    pthread_join(threads[i], NULL);
  for (size_t i = 0; i < COUNT_OF(threads); i++)
    assert_int_equal(workers[i].wrong, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_result_outlives_its_handle),
                                     cmocka_unit_test(errors_are_values),
                                     cmocka_unit_test(progress_can_cancel),
                                     cmocka_unit_test(a_cancellation_ends_one_command),
                                     cmocka_unit_test(a_background_leaves_no_trace),
                                     cmocka_unit_test(a_module_file_is_read_afresh),
                                     cmocka_unit_test(tasks_run_side_by_side)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
