/* The shared library in hosts that fork, die, close descriptors and change their surroundings. */
#include "support/testing.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only a failing test waits this long. */
enum { PATIENCE_MILLISECONDS = 20000 };

static void provide(lakatos_t *handle, const char *path, const char *text) {
  lakatos_provide(handle, path, text, strlen(text));
}

/* The task "task" has a solution exactly if the goal holds. */
static lakatos_t *handle_with(const char *goal) {
  lakatos_t *handle = lakatos_new();
  char *background = format_string(":- dynamic p/1.\n:- (%s) -> assertz(p(a)) ; true.\n", goal);
  lakatos_set(handle, "threads", "1");
  lakatos_set(handle, "diagnose", "0");
  provide(handle, "task/bias.pl", "head_pred(f,1). body_pred(p,1). max_vars(1).");
  provide(handle, "task/exs.pl", "pos(f(a)). neg(f(b)).");
  provide(handle, "task/bk.pl", background);
  free(background);
  return handle;
}

static bool learns(lakatos_t *handle) {
  lakatos_result_t *result = lakatos_learn(handle, "task");
  bool learned = result && lakatos_result_succeeded(result);
  lakatos_result_free(result);
  lakatos_free(handle);
  return learned;
}

static bool holds(const char *goal) { return learns(handle_with(goal)); }

static void assert_in_a_fork(bool (*check)(void)) {
  int status;
  pid_t child = fork();
  if (!child)
    _exit(!check());
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

static bool leaves_no_child_or_handler(void) {
  struct sigaction before[NSIG] = {0}, after = {0};
  for (int number = 1; number < NSIG; number++)
    sigaction(number, NULL, &before[number]);
  bool untouched = holds("true") && wait(NULL) < 0 && errno == ECHILD;
  for (int number = 1; number < NSIG; number++)
    untouched &= sigaction(number, NULL, &after) || after.sa_handler == before[number].sa_handler;
  return untouched;
}

static bool survives_ignoring_children(void) {
  signal(SIGCHLD, SIG_IGN);
  return holds("shell('exit 3', 3)") && holds("true");
}

/* The file that takes the number of the library's socket must be left alone. */
static bool survives_closing_descriptors(void) {
  bool first = holds("true");
  closefrom(STDIN_FILENO);
  int file = -1;
  for (int i = 0; i < 16; i++)
    file = open("/dev/null", O_RDONLY);
  bool second = holds("true");
  while (file >= 0 && !close(file))
    file--;
  return first && second && file < 0 && holds("true");
}

static bool follows_the_directory_and_environment(void) {
  return holds("\\+ getenv('LAKATOS_MARK', _)") && holds("true") && !chdir("/usr") &&
         holds("working_directory(D, D), D == '/usr/', exists_directory(bin)") &&
         !setenv("LAKATOS_MARK", "1", 1) && holds("getenv('LAKATOS_MARK', '1')");
}

static bool reads_the_hosts_descriptors(void) {
  int ends[2];
  char path[32];
  lakatos_t *handle = handle_with("fail");
  return !pipe2(ends, O_CLOEXEC) && write(ends[1], "p(a).", 5) == 5 && !close(ends[1]) &&
         snprintf(path, sizeof path, "/dev/fd/%d", ends[0]) &&
         lakatos_set(handle, "bk-file", path) && learns(handle);
}

static bool fails_to_write(const char *path) {
  lakatos_t *handle = handle_with("true");
  lakatos_set(handle, "output", path);
  lakatos_result_t *result = lakatos_learn(handle, "task");
  bool failed = result && lakatos_error(handle) == LAKATOS_SYSTEM;
  lakatos_result_free(result);
  lakatos_free(handle);
  return failed;
}

static bool gets_no_signal_from_a_failed_write(void) {
  int ends[2];
  char path[32], folder[] = "/tmp/lakatos-XXXXXX";
  signal(SIGPIPE, SIG_DFL);
  signal(SIGXFSZ, SIG_DFL);
  return !pipe2(ends, O_CLOEXEC) && !close(ends[0]) &&
         snprintf(path, sizeof path, "/dev/fd/%d", ends[1]) && fails_to_write(path) &&
         mkdtemp(folder) && !chdir(folder) && !setrlimit(RLIMIT_FSIZE, &(struct rlimit){9, 9}) &&
         fails_to_write("program.pl") && !rmdir(folder);
}

static void enter_inner(void *entered, lakatos_level_t level, const char *message) {
  (void)level;
  (void)message;
  *(bool *)entered |= !chdir("inner");
}

static bool writes_where_the_command_began(void) {
  char folder[] = "/tmp/lakatos-XXXXXX";
  bool entered = false;
  lakatos_t *handle = handle_with("true");
  lakatos_set(handle, "stats", "true");
  lakatos_set(handle, "output", "program.pl");
  lakatos_set(handle, "dot", "graph.dot");
  lakatos_on_message(handle, enter_inner, &entered);
  return mkdtemp(folder) && !chdir(folder) && !mkdir("inner", 0700) && learns(handle) && entered &&
         !chdir(folder) && !unlink("program.pl") && !unlink("graph.dot") && !rmdir("inner") &&
         !rmdir(folder);
}

static bool survives_a_removed_directory(void) {
  char folder[] = "/tmp/lakatos-XXXXXX";
  return mkdtemp(folder) && !chdir(folder) && !rmdir(folder) && holds("true");
}

static void a_host_may_do_as_it_likes(void **state) {
  (void)state;
  assert_true(holds("true"));
  assert_in_a_fork(leaves_no_child_or_handler);
  assert_in_a_fork(survives_ignoring_children);
  assert_in_a_fork(survives_closing_descriptors);
  assert_in_a_fork(follows_the_directory_and_environment);
  assert_in_a_fork(reads_the_hosts_descriptors);
  assert_in_a_fork(gets_no_signal_from_a_failed_write);
  assert_in_a_fork(survives_a_removed_directory);
  assert_in_a_fork(writes_where_the_command_began);
  assert_true(holds("true"));
}

static void a_crash_is_an_error_beside_the_last_result(void **state) {
  (void)state;
  for (int round = 0; round < 2; round++) {
    lakatos_t *handle =
        handle_with("current_prolog_flag(pid, P), atom_concat('kill -9 ', P, C), shell(C)");
    lakatos_result_t *result = lakatos_learn(handle, "task");
    assert_int_equal(lakatos_error(handle), LAKATOS_CRASHED);
    assert_non_null(strstr(lakatos_error_message(handle), "(Killed) while loading"));
    assert_string_equal(lakatos_result_string(result, "status"), "crashed");
    lakatos_result_free(result);
    lakatos_free(handle);
    assert_true(holds("true"));
  }
}

/* Those that a background started, told by a pipe that they hold open for writing. */
typedef struct {
  char path[32];
  int reading;
  char *goal;
} Stragglers;

static Stragglers plan_stragglers(const char *then) {
  Stragglers plan = {.path = "/tmp/lakatos-XXXXXX"};
  close(mkstemp(plan.path));
  assert_false(unlink(plan.path) || mkfifo(plan.path, 0600));
  plan.reading = open(plan.path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  plan.goal = format_string("shell('exec >%s; setsid sleep 60 & echo'), %s", plan.path, then);
  return plan;
}

static bool has_news(const Stragglers *plan) {
  return poll(&(struct pollfd){plan->reading, POLLIN, 0}, 1, PATIENCE_MILLISECONDS) == 1;
}

static void assert_started(const Stragglers *plan) {
  assert_true(has_news(plan) && read(plan->reading, &(char){0}, 1) == 1);
}

static void assert_ended(Stragglers *plan) {
  assert_true(has_news(plan) && !read(plan->reading, &(char){0}, 1));
  close(plan->reading);
  unlink(plan->path);
  free(plan->goal);
}

static bool cancel_once_started(void *plan, const lakatos_progress_t *progress) {
  (void)progress;
  return !has_news(plan);
}

static void processes_end_with_their_command(void **state) {
  (void)state;
  static const char *const ENDINGS[] = {"true", "repeat, fail", "shell('kill -9 $PPID')"};
  for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
    Stragglers plan = plan_stragglers(ENDINGS[i]);
    lakatos_t *handle = handle_with(plan.goal);
    lakatos_on_progress(handle, cancel_once_started, &plan);
    learns(handle);
    assert_started(&plan);
    assert_ended(&plan);
  }
}

static void *learn_for_ever(void *goal) { return holds(goal) ? goal : NULL; }

/* The host's own fork keeps all its descriptors open. */
static void processes_end_with_a_host_that_is_killed(void **state) {
  (void)state;
  int lifeline[2];
  assert_false(pipe2(lifeline, O_CLOEXEC));
  Stragglers plan = plan_stragglers("repeat, fail");
  pid_t host = fork();
  if (!host) {
    close(lifeline[1]);
    if (!pthread_create(&(pthread_t){0}, NULL, learn_for_ever, plan.goal) && has_news(&plan) &&
        !fork())
      _exit(read(lifeline[0], &(char){0}, 1) < 0);
    raise(SIGKILL);
  }
  assert_int_equal(waitpid(host, NULL, 0), host);
  assert_started(&plan);
  assert_ended(&plan);
  close(lifeline[0]);
  close(lifeline[1]);
}

static void a_server_that_died_is_replaced(void **state) {
  (void)state;
  /* The shell's parent is the worker, whose parent is the server. */
  lakatos_t *handle =
      handle_with("shell('kill -9 $(cut -d\" \" -f4 /proc/$PPID/stat)'), sleep(60)");
  lakatos_result_free(lakatos_learn(handle, "task"));
  assert_int_equal(lakatos_error(handle), LAKATOS_CRASHED);
  lakatos_free(handle);
  assert_true(holds("true"));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_host_may_do_as_it_likes),
                                     cmocka_unit_test(a_crash_is_an_error_beside_the_last_result),
                                     cmocka_unit_test(processes_end_with_their_command),
                                     cmocka_unit_test(processes_end_with_a_host_that_is_killed),
                                     cmocka_unit_test(a_server_that_died_is_replaced)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
