#include "runtime/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
enum { READ_BLOCK = 1 << 16, MOST_GIGABYTES = 2 };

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

static bool read_stream(Run *run, const char *path, FILE *stream, Text *contents) {
  struct stat about;
  size_t most = (size_t)MOST_GIGABYTES << 30, start = contents->count;
  size_t size = fstat(fileno(stream), &about) ? 0 : (size_t)about.st_size;
  for (size_t block = size + READ_BLOCK; !feof(stream); size = contents->count - start) {
    if (size > most)
      return run_bad_input(run, path, 0, "the file is larger than %d GB", MOST_GIGABYTES);
    VEC_RESERVE(*contents, contents->count + block + 1);
    contents->count += fread(contents->items + contents->count, 1, block, stream);
    contents->items[contents->count] = '\0';
    if (ferror(stream))
      return run_bad_input(run, path, 0, "%s", strerror(errno));
    if (!feof(stream) && run_stopped(run))
      return false;
  }
  return true;
}

/* Where lines end in CR alone, the first comment would swallow the rest of the file. */
static void mend_line_ends(char *text) {
  if (!strchr(text, '\n'))
    while ((text = strchr(text, '\r')))
      *text = '\n';
}

bool file_read(Run *run, const char *path, Text *contents) {
  FILE *stream = file_open(run, path);
  if (!stream)
    return false;
  size_t start = contents->count, mark = sizeof BYTE_ORDER_MARK - 1;
  bool read = read_stream(run, path, stream, contents);
  fclose(stream);
  if (read && !strncmp(contents->items + start, BYTE_ORDER_MARK, mark)) {
    contents->count -= mark;
    memmove(contents->items + start, contents->items + start + mark, contents->count - start + 1);
  }
  if (read)
    mend_line_ends(contents->items + start);
  return read;
}

/* The end of the `%` comment that holds `at`, or NULL. A quote before it leaves that in doubt. */
static const char *comment_around(const char *start, const char *at) {
  const char *line = at;
  while (line > start && line[-1] != '\n')
    line--;
  const char *mark = line + strcspn(line, "%'\"`");
  return mark < at && *mark == '%' ? strchrnul(at, '\n') : NULL;
}

/* The first byte that is NUL, or is not UTF-8 and may be outside a comment. */
static const char *end_of_text(const char *start, const char *end) {
  locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), before = uselocale(unicode);
  const char *at = start;
  for (const char *next; *at; at = next) {
    size_t length = (unsigned char)*at < 0x80 ? 1 : mbrlen(at, (size_t)(end - at), &(mbstate_t){0});
    next = length <= MB_LEN_MAX ? at + length : comment_around(start, at);
    if (!next)
      break;
  }
  uselocale(before);
  if (unicode)
    freelocale(unicode);
  return at;
}

bool check_program_text(Run *run, const char *path, const Text *text, long deepest) {
  const char *start = text_string(text), *end = end_of_text(start, start + text->count);
  if (end < start + text->count)
    return run_bad_input(run, path, line_at(start, end), "this is not UTF-8 text%s",
                         *end ? "" : ": it holds a NUL byte");
  long depth = 0;
  for (const char *at = start; at < end; at++) {
    depth += (*at == '(' || *at == '[' || *at == '{') - (*at == ')' || *at == ']' || *at == '}');
    /* Quoted brackets need not match, so each clause starts afresh. */
    depth = *at == '.' && at[1] <= ' ' ? 0 : depth;
    if (depth > deepest)
      return run_bad_input(run, path, line_at(start, at), "terms are nested more than %ld deep",
                           deepest);
  }
  return true;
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
