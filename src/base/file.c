#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
enum { READ_BLOCK = 1 << 16 };

static const ProvidedFile *provided(const Run *run, const char *path) {
  VEC_EACH (file, run->files)
    if (!strcmp(file->path, path))
      return file;
  return NULL;
}

bool folder_exists(const char *path) {
  struct stat about;
  return !stat(path, &about) && S_ISDIR(about.st_mode);
}

bool file_exists(const Run *run, const char *path) {
  return provided(run, path) || (!access(path, F_OK) && !folder_exists(path));
}

char *path_join(const char *folder, const char *name) {
  bool separated = !*folder || folder[strlen(folder) - 1] == '/';
  return format_string("%s%s%s", folder, separated ? "" : "/", name);
}

bool file_exists_in(const Run *run, const char *folder, const char *name) {
  char *path = path_join(folder, name);
  bool found = file_exists(run, path);
  free(path);
  return found;
}

FILE *file_open(Run *run, const char *path) {
  const ProvidedFile *file = provided(run, path);
  FILE *stream = file ? fmemopen(file->bytes, file->length, "r") : fopen(path, "re");
  if (!stream)
    run_bad_input(run, path, 0, "%s", strerror(errno));
  return stream;
}

bool file_read(Run *run, const char *path, Text *contents) {
  FILE *stream = file_open(run, path);
  if (!stream)
    return false;
  struct stat about;
  size_t start = contents->count, mark = sizeof BYTE_ORDER_MARK - 1;
  size_t block = READ_BLOCK + (fstat(fileno(stream), &about) ? 0 : (size_t)about.st_size);
  do {
    VEC_RESERVE(*contents, contents->count + block + 1);
    contents->count += fread(contents->items + contents->count, 1, block, stream);
  } while (!feof(stream) && !ferror(stream) && !run_stopped(run));
  bool read = !ferror(stream) || run_bad_input(run, path, 0, "%s", strerror(errno));
  read = read && feof(stream);
  fclose(stream);
  char *first = contents->items + start;
  contents->items[contents->count] = '\0';
  if (!strncmp(first, BYTE_ORDER_MARK, mark)) {
    contents->count -= mark;
    memmove(first, first + mark, contents->count - start + 1);
  }
  return read;
}

static bool write_and_close(FILE *stream, const char *bytes, size_t length) {
  if (!stream)
    return false;
  bool written = fwrite(bytes, 1, length, stream) == length;
  return !fclose(stream) && written;
}

static bool replace_file(const char *path, const char *bytes, size_t length) {
  char *draft = format_string("%s.%d.part", path, (int)gettid());
  struct stat about;
  bool written = write_and_close(fopen(draft, "wxe"), bytes, length) &&
                 (stat(path, &about) || !chmod(draft, about.st_mode)) && !rename(draft, path);
  int cause = errno;
  if (!written)
    unlink(draft);
  free(draft);
  errno = cause;
  return written;
}

bool file_write(Run *run, const char *path, const char *bytes, size_t length) {
  /* A rename would replace a link or a device itself. */
  struct stat about;
  bool special = !stat(path, &about) && !S_ISREG(about.st_mode);
  char *target = special ? NULL : realpath(path, NULL);
  bool written = special ? write_and_close(fopen(path, "we"), bytes, length)
                         : replace_file(target ? target : path, bytes, length);
  free(target);
  return written || run_fail(run, LAKATOS_SYSTEM, "%s: cannot write: %s", path, strerror(errno));
}

size_t line_at(const char *text, const char *position) {
  size_t line = 1;
  for (; text < position; text++)
    line += *text == '\n';
  return line;
}
