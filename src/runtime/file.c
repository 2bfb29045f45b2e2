#include "runtime/file.h"

#include "base/hash.h"
#include "runtime/ranks.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
enum { READ_BLOCK = 1 << 16, MOST_GIGABYTES = 2 };

/* It belongs to the process, as the working directory does. */
static int directory = AT_FDCWD;

static int input_log = -1;

void file_log_inputs(int descriptor) { input_log = descriptor; }

static void log_input(const char *path) {
  if (input_log >= 0)
    (void)!write(input_log, path, strlen(path) + 1);
}

void file_keep_directory(void) {
  int opened = open(".", O_PATH | O_CLOEXEC);
  if (opened < 0)
    return;
  /* The host may have closed a standard stream, whose number SWI-Prolog will still use. */
  directory = fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(opened);
  /* SWI-Prolog loads nothing while the working directory is one that has been removed. */
  if (!getcwd((char[PATH_MAX]){0}, PATH_MAX) && errno == ENOENT)
    (void)!chdir("/");
}

const ProvidedFile *file_provided(const Run *run, const char *path) {
  VEC_EACH (file, run->files)
    if (!strcmp(file->path, path))
      return file;
  return NULL;
}

bool folder_exists(const char *path) {
  struct stat about;
  return !fstatat(directory, path, &about, 0) && S_ISDIR(about.st_mode);
}

/* Paths such as /dev/stdin and /dev/fd/63 mean the host's descriptors, which a worker may lack.
 * "-" is /dev/stdin. The result may be in `buffer`. */
static const char *as_host_sees(const Run *run, const char *path, char buffer[PATH_MAX]) {
  static const char *const OWN[][2] = {
      {"/dev/stdin", "fd/0"}, {"/dev/fd/", "fd/"}, {"/proc/self/", ""}};
  path = strcmp(path, "-") ? path : "/dev/stdin";
  for (size_t i = 0; run->host && i < COUNT_OF(OWN); i++)
    if (!strncmp(path, OWN[i][0], strlen(OWN[i][0]))) {
      snprintf(buffer, PATH_MAX, "/proc/%d/%s%s", run->host, OWN[i][1], path + strlen(OWN[i][0]));
      return buffer;
    }
  return path;
}

static bool is_same_file(const Run *run, const char *path, const char *other) {
  char buffer[PATH_MAX];
  struct stat first, second;
  return !fstatat(directory, as_host_sees(run, path, buffer), &first, 0) &&
         S_ISREG(first.st_mode) &&
         !fstatat(directory, as_host_sees(run, other, buffer), &second, 0) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool file_check_input(Run *run, const char *path) {
  log_input(path);
  const char *outputs[][2] = {{"output", run->options.output},
                              {"report", run->options.report},
                              {"dot", run->options.dot},
                              {"checkpoint", run->options.checkpoint}};
  for (size_t i = 0; i < COUNT_OF(outputs); i++)
    if (outputs[i][1] && strcmp(outputs[i][1], "-") != 0 && is_same_file(run, outputs[i][1], path))
      return run_fail(run, LAKATOS_BAD_USAGE, "--%s %s would replace the input %s", outputs[i][0],
                      outputs[i][1], path);
  return true;
}

bool has_output_file(const Run *run) {
  return run->options.output || run->options.report || run->options.dot;
}

bool file_exists(const Run *run, const char *path) {
  log_input(path);
  char buffer[PATH_MAX];
  const char *seen = as_host_sees(run, path, buffer);
  return file_provided(run, path) || (!faccessat(directory, seen, F_OK, 0) && !folder_exists(seen));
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

static FILE *open_on_disk(const Run *run, const char *path) {
  char buffer[PATH_MAX];
  int descriptor = openat(directory, as_host_sees(run, path, buffer), O_RDONLY | O_CLOEXEC);
  return descriptor < 0 ? NULL : fdopen(descriptor, "r");
}

bool file_starts_with(const Run *run, const char *path, const char *bytes, size_t length) {
  const ProvidedFile *file = file_provided(run, path);
  if (file)
    return file->length >= length && !memcmp(file->bytes, bytes, length);
  char buffer[PATH_MAX];
  struct stat about;
  if (fstatat(directory, as_host_sees(run, path, buffer), &about, 0) || !S_ISREG(about.st_mode))
    return false;
  FILE *stream = open_on_disk(run, path);
  if (!stream)
    return false;
  assert(length <= sizeof buffer);
  bool same = fread(buffer, 1, length, stream) == length && !memcmp(buffer, bytes, length);
  fclose(stream);
  return same;
}

static void list_on_disk(const char *folder, FileNames *names) {
  struct dirent **entries = NULL;
  int count = scandirat(directory, folder, &entries, NULL, NULL);
  for (int i = 0; i < count; i++) {
    VEC_PUSH(*names, duplicate_string(entries[i]->d_name));
    free(entries[i]);
  }
  free(entries);
}

FileNames folder_list(const Run *run, const char *folder) {
  FileNames names = {0};
  char *itself = path_join(folder, ".");
  log_input(itself);
  free(itself);
  char *prefix = path_join(folder, "");
  VEC_EACH (file, run->files)
    if (*prefix && !strncmp(file->path, prefix, strlen(prefix)))
      VEC_PUSH(names, duplicate_string(file->path + strlen(prefix)));
  free(prefix);
  if (!names.count)
    list_on_disk(folder, &names);
  return names;
}

void file_names_free(FileNames *names) {
  VEC_EACH (name, *names)
    free(*name);
  VEC_FREE(*names);
}

FILE *file_open(Run *run, const char *path) {
  const ProvidedFile *file = file_provided(run, path);
  if (file)
    log_input(path);
  else if (!file_check_input(run, path))
    return NULL;
  FILE *stream = file ? fmemopen(file->bytes, file->length, "r") : open_on_disk(run, path);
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

/* The name counts and the folder does not, so that a task may be moved. */
static void add_to_digest(Run *run, const char *path, const void *bytes, size_t length) {
  const char *name = basename(path);
  run->input_digest += hash_step(hash_bytes(name, strlen(name)), hash_bytes(bytes, length));
}

void file_digest_input(Run *run, const char *path) {
  struct stat about;
  if ((!run->options.checkpoint && this_rank.link < 0) || stat(path, &about) ||
      !S_ISREG(about.st_mode))
    return;
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  void *bytes = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (bytes != MAP_FAILED) {
    add_to_digest(run, path, bytes, (size_t)about.st_size);
    munmap(bytes, (size_t)about.st_size);
  }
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
  if (read) {
    mend_line_ends(contents->items + start);
    add_to_digest(run, path, contents->items + start, contents->count - start);
  }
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
  const char *at = start;
  while (*at && (unsigned char)*at < 0x80)
    at++;
  if (!*at)
    return at;
  locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), before = uselocale(unicode);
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

void file_write(Run *run, const char *path, const char *bytes, size_t length) {
  if (run->follows)
    return;
  Text message = {0};
  text_append(&message, path, strlen(path) + 1);
  text_append(&message, bytes, length);
  run_send(run, SENT_SAVE, (int)strlen(path), message.items, message.count);
  VEC_FREE(message);
}

size_t line_at(const char *text, const char *position) {
  size_t line = 1;
  for (; text < position; text++)
    line += *text == '\n';
  return line;
}
