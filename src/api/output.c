#include "api/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A pipe's reader gets a few ticks even after a cancellation, which asks for the result so far. */
enum { MOST_LINKS = 40, TICK_MILLISECONDS = 10, TICKS_ONCE_CANCELLED = 10 };

/* Where a path leads. A rename would replace a symbolic link itself, so links are followed. */
typedef struct {
  char path[PATH_MAX]; /* without links, unless its folder is missing */
  int stream;          /* the descriptor of this process that it names, or -1 */
  bool exists;
  struct stat about;
} Destination;

typedef struct {
  const char *bytes;
  size_t length;
  const atomic_bool *cancelled;
  int idle_ticks;
  bool must_last; /* through a crash of the machine */
} PendingOutput;

/* Replaces the folder in an absolute path by its real path, and returns the name in it, or NULL. */
static char *resolve_folder(char path[PATH_MAX]) {
  char given[PATH_MAX], folder[PATH_MAX];
  const char *name = strrchr(path, '/') + 1;
  snprintf(given, sizeof given, "%.*s", (int)(name - path), path);
  if (!realpath(given, folder) || snprintf(given, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX)
    return NULL;
  return strrchr(memcpy(path, given, PATH_MAX), '/') + 1;
}

static void follow_links(Destination *place) {
  char own[PATH_MAX], target[PATH_MAX], *path = place->path, *name;
  size_t own_length = realpath("/proc/self/fd", own) ? strlen(own) : 0;
  for (int links = 0; links < MOST_LINKS && (name = resolve_folder(path)); links++) {
    ssize_t length = readlink(path, target, PATH_MAX - 1);
    if (length <= 0)
      return;
    if (name == path + own_length + 1 && !strncmp(path, own, own_length)) {
      place->stream = (int)strtol(name, NULL, 10);
      return;
    }
    char *start = *target == '/' ? path : name;
    snprintf(start, (size_t)(path + PATH_MAX - start), "%.*s", (int)length, target);
  }
}

static Destination locate(int directory, const char *path) {
  Destination place = {.stream = -1};
  if (!strcmp(path, "-"))
    place.stream = STDOUT_FILENO;
  else if (*path == '/')
    snprintf(place.path, PATH_MAX, "%s", path);
  else if (directory < 0)
    snprintf(place.path, PATH_MAX, "/proc/self/cwd/%s", path);
  else
    snprintf(place.path, PATH_MAX, "/proc/self/fd/%d/%s", directory, path);
  if (place.stream < 0)
    follow_links(&place);
  place.exists =
      place.stream < 0 ? !lstat(place.path, &place.about) : !fstat(place.stream, &place.about);
  return place;
}

bool outputs_collide(int directory, const char *path, const char *other) {
  if (!path || !other)
    return false;
  Destination first = locate(directory, path), second = locate(directory, other);
  if (!first.exists || !second.exists)
    return !strcmp(first.path, second.path);
  return (first.stream < 0 || second.stream < 0) && S_ISREG(first.about.st_mode) &&
         first.about.st_dev == second.about.st_dev && first.about.st_ino == second.about.st_ino;
}

/* Waits a moment for room in a pipe, or with -1 for its reader. False if it should give up. */
static bool await_reader(PendingOutput *output, int descriptor) {
  if (poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, TICK_MILLISECONDS) > 0)
    output->idle_ticks = 0;
  errno = ECANCELED;
  return !*output->cancelled || output->idle_ticks++ < TICKS_ONCE_CANCELLED;
}

static bool write_and_close(int descriptor, PendingOutput *output) {
  if (descriptor < 0)
    return false;
  while (output->length) {
    ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, output->bytes, output->length));
    if (count >= 0) {
      output->bytes += count;
      output->length -= (size_t)count;
    } else if (errno != EAGAIN || !await_reader(output, descriptor))
      break;
  }
  bool written = !output->length && (!output->must_last || !fdatasync(descriptor));
  return !close(descriptor) && written;
}

static int open_special(const Destination *place, PendingOutput *output) {
  int descriptor;
  do
    descriptor = open(place->path, O_WRONLY | O_TRUNC | O_NONBLOCK | O_CLOEXEC);
  while (descriptor < 0 && errno == ENXIO && S_ISFIFO(place->about.st_mode) &&
         await_reader(output, -1));
  return descriptor;
}

static bool replace_file(const Destination *place, PendingOutput *output) {
  char draft[PATH_MAX + 32];
  const char *path = place->path;
  snprintf(draft, sizeof draft, "%.*s/lakatos.%d.part", (int)(strrchr(path, '/') - path), path,
           (int)gettid());
  int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  bool written = write_and_close(descriptor, output) &&
                 (!place->exists || !chmod(draft, place->about.st_mode)) && !rename(draft, path);
  int cause = errno;
  if (!written)
    unlink(draft);
  errno = cause;
  return written;
}

static bool write_to(const Destination *place, PendingOutput *output) {
  /* Opening it again would start at the beginning of a log that the shell appends to. */
  if (place->stream >= 0)
    return write_and_close(fcntl(place->stream, F_DUPFD_CLOEXEC, 0), output);
  if (place->exists && !S_ISREG(place->about.st_mode))
    return write_and_close(open_special(place, output), output);
  return replace_file(place, output);
}

/* A closed pipe and a limit on file size each raise a signal that would end the host. So those are
 * blocked on this thread meanwhile, and the one that a failure raised is taken off it. */
static int write_without_signals(const Destination *place, PendingOutput *output) {
  sigset_t signals, before;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, &before);
  int error = write_to(place, output) ? 0 : errno;
  sigdelset(&signals, error == EPIPE ? SIGXFSZ : SIGPIPE);
  if (error == EPIPE || error == EFBIG)
    sigtimedwait(&signals, NULL, &(struct timespec){0});
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return error;
}

static void write_output(int directory, const char *path, PendingOutput output,
                         WorkOutcome *outcome) {
  Destination place = locate(directory, path);
  int error = write_without_signals(&place, &output);
  if (error)
    outcome_fail(outcome, LAKATOS_SYSTEM, "%s: cannot write: %s", path,
                 error == ECANCELED ? "interrupted while nothing read from it" : strerror(error));
}

void output_write(int directory, const char *path, const char *bytes, size_t length,
                  const atomic_bool *cancelled, WorkOutcome *outcome) {
  write_output(directory, path, (PendingOutput){bytes, length, .cancelled = cancelled}, outcome);
}

void output_write_durably(const char *path, const char *bytes, size_t length,
                          WorkOutcome *outcome) {
  atomic_bool cancelled = true;
  write_output(-1, path, (PendingOutput){bytes, length, &cancelled, .must_last = true}, outcome);
}
