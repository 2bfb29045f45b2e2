#include "api/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static bool write_and_close(int descriptor, const char *bytes, size_t length) {
  if (descriptor < 0)
    return false;
  for (ssize_t count; length; bytes += count, length -= (size_t)count)
    if ((count = TEMP_FAILURE_RETRY(write(descriptor, bytes, length))) < 0)
      break;
  return !close(descriptor) && !length;
}

static bool replace_file(const char *path, const char *bytes, size_t length) {
  char draft[PATH_MAX + 32];
  snprintf(draft, sizeof draft, "%s.%d.part", path, (int)gettid());
  struct stat about;
  bool written =
      write_and_close(open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), bytes, length) &&
      (stat(path, &about) || !chmod(draft, about.st_mode)) && !rename(draft, path);
  int cause = errno;
  if (!written)
    unlink(draft);
  errno = cause;
  return written;
}

/* Follows symbolic links in place, as a rename would replace the link itself. If they lead to one
 * of this process's descriptors, returns it; otherwise -1. */
static int follow_links(char path[PATH_MAX]) {
  char own[PATH_MAX], folder[PATH_MAX], target[PATH_MAX];
  bool has_descriptors = realpath("/proc/self/fd", own);
  ssize_t length;
  for (int links = 0; links < MOST_LINKS && (length = readlink(path, target, PATH_MAX - 1)) > 0;
       links++) {
    const char *slash = strrchr(path, '/');
    int descriptor = (int)strtol(slash ? slash + 1 : path, NULL, 10);
    if (!realpath(dirname(path), folder))
      break;
    if (has_descriptors && !strcmp(folder, own))
      return descriptor;
    target[length] = '\0';
    if (snprintf(path, PATH_MAX, "%s/%s", *target == '/' ? "" : folder, target) >= PATH_MAX)
      break;
  }
  return -1;
}

void output_write(const char *path, const char *bytes, size_t length, WorkOutcome *outcome) {
  char target[PATH_MAX];
  snprintf(target, sizeof target, "%s", path);
  int descriptor = follow_links(target);
  struct stat about;
  bool written;
  /* Opening it again would start at the beginning of a log that the shell appends to. */
  if (descriptor >= 0)
    written = write_and_close(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), bytes, length);
  else if (!lstat(target, &about) && !S_ISREG(about.st_mode))
    written = write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, length);
  else
    written = replace_file(target, bytes, length);
  if (!written)
    outcome_fail(outcome, LAKATOS_SYSTEM, "%s: cannot write: %s", path, strerror(errno));
}
