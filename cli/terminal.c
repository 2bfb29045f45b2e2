#include "cli.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

static lakatos_t *running;
static bool progress_shown;

void terminal_clear_progress(void) {
  if (progress_shown)
    fputs("\r\033[K", stderr);
  progress_shown = false;
}

static void show_message(void *data, lakatos_level_t level, const char *message) {
  (void)data;
  terminal_clear_progress();
  fprintf(stderr, "%s%s\n", level == LAKATOS_WARNING ? "warning: " : "", message);
}

static void print_bar_of_tasks(const lakatos_progress_t *progress) {
  static const char FULL[] = "##############################";
  int width = sizeof FULL - 1, filled = (int)(width * progress->tasks_ended / progress->tasks);
  fprintf(stderr, "  [%-*.*s] %ld of %ld tasks", width, filled, FULL, progress->tasks_ended,
          progress->tasks);
}

static void print_estimate(const lakatos_progress_t *progress) {
  enum { MINUTE = 60, HOUR = 60 * MINUTE, MOST_HOURS = 99 };
  if (isinf(progress->seconds_left)) {
    fputs("  no proof can come", stderr);
    return;
  }
  fprintf(stderr, "  proof %d%%, ", (int)(100 * progress->share_done));
  int left = (int)fmin(ceil(progress->seconds_left), MOST_HOURS * HOUR);
  if (left == MOST_HOURS * HOUR)
    fprintf(stderr, "over %d hours left", MOST_HOURS);
  else
    fprintf(stderr, "%d:%02d:%02d left", left / HOUR, left % HOUR / MINUTE, left % MINUTE);
}

static void print_progress(const lakatos_progress_t *progress) {
  fprintf(stderr, "%.1f s", progress->seconds);
  if (progress->tasks)
    print_bar_of_tasks(progress);
  if (progress->best_cost >= 0)
    fprintf(stderr, "  best cost %g", progress->best_cost);
  if (progress->best_cost >= 0 && progress->errors >= 0)
    fprintf(stderr, "  errors %ld  lower bound %g", progress->errors, progress->lower_bound);
  if (progress->share_done >= 0)
    print_estimate(progress);
}

static bool show_progress(void *data, const lakatos_progress_t *progress) {
  (void)data;
  fputs("\r\033[K", stderr);
  print_progress(progress);
  progress_shown = true;
  return true;
}

/* Keeps a line for each change, where show_progress() overwrites its own. A long proof changes
 * little, so it also gets one as the time doubles, and each minute. */
static bool log_progress(void *data, const lakatos_progress_t *progress) {
  enum { LONGEST_SILENCE = 60 };
  static lakatos_progress_t last = {.best_cost = -1};
  if (progress->best_cost != last.best_cost || progress->lower_bound != last.lower_bound ||
      progress->errors != last.errors || progress->tasks_ended != last.tasks_ended ||
      progress->seconds >= last.seconds + fmin(fmax(last.seconds, 1), LONGEST_SILENCE)) {
    print_progress(progress);
    fputc('\n', stderr);
    last = *progress;
  }
  (void)data;
  return true;
}

static bool write_stdout(void *data, const char *bytes, size_t length) {
  (void)data;
  return fwrite(bytes, 1, length, stdout) == length;
}

/* Whoever reads a task's line gets it as the task ends. */
static bool write_line(void *data, const char *bytes, size_t length) {
  if (isatty(STDOUT_FILENO))
    terminal_clear_progress();
  return write_stdout(data, bytes, length) && !fflush(stdout);
}

static void cancel(int signal_number) {
  (void)signal_number;
  lakatos_cancel(running);
}

void terminal_attach(lakatos_t *handle, const Arguments *arguments) {
  running = handle;
  lakatos_on_output(handle, arguments->many_tasks ? write_line : write_stdout, NULL);
  if (!arguments->quiet)
    lakatos_on_message(handle, show_message, NULL);
  if (arguments->verbose)
    lakatos_on_progress(handle, log_progress, NULL);
  else if (!arguments->quiet && isatty(STDERR_FILENO))
    lakatos_on_progress(handle, show_progress, NULL);
  struct sigaction action = {.sa_handler = cancel, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  signal(SIGCHLD, SIG_DFL); /* if it were ignored, the worker could not be waited for */
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}
