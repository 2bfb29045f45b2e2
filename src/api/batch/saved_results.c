#include "api/batch/saved_results.h"

#include "api/output.h"
#include "base/hash.h"
#include "base/json.h"
#include "runtime/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

json_t *json_any_bytes(const char *text) {
  json_t *string = json_string(text);
  if (string)
    return string;
  Text plain = {0};
  for (; *text; text++)
    text_append(&plain, (unsigned char)*text < 0x80 ? text : "?", 1);
  return allocated(json_taking(&plain));
}

char *write_json_line(const json_t *line) {
  char *json = allocated(json_dumps(line, JSON_REAL_PRECISION(15)));
  char *text = format_string("%s\n", json);
  free(json);
  return text;
}

/* Paths */

/* Without "." and needless slashes, and with `parent` for each "..". */
static char *normal_path(const char *path, const char *parent) {
  char *copy = duplicate_string(path);
  Text normal = {0};
  for (char *rest = copy, *name; (name = strsep(&rest, "/"));)
    if (*name && strcmp(name, ".") != 0)
      text_printf(&normal, "%s%s", normal.count || *path == '/' ? "/" : "",
                  strcmp(name, "..") ? name : parent);
  if (!normal.count)
    text_add(&normal, "task");
  free(copy);
  return text_take(&normal);
}

static bool is_same_task(const char *task, const json_t *record) {
  json_t *shown = json_any_bytes(task);
  char *first = normal_path(json_string_value(shown), "..");
  char *second = normal_path(field_text(record, "task"), "..");
  bool same = !strcmp(first, second);
  json_decref(shown);
  free(first);
  free(second);
  return same;
}

/* Makes the folders that lead to the last name of a path. Using that tells of any failure. */
static void make_parents(char *path) {
  for (char *slash = path; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    mkdir(path, 0777);
  }
}

bool prepare_result_folder(Run *run, const char *folder) {
  char *inside = path_join(folder, ".");
  make_parents(inside);
  int error = access(inside, W_OK) ? errno : 0;
  free(inside);
  if (error == ENOTDIR)
    return run_fail(run, LAKATOS_BAD_USAGE,
                    "--output %s is a file, and with many tasks it must be a folder", folder);
  return !error || run_fail(run, LAKATOS_SYSTEM, "%s: cannot write: %s", folder, strerror(error));
}

/* What a result came from */

static json_t *digest_of(const void *bytes, size_t length) {
  return json_sprintf("%016" PRIx64, hash_bytes(bytes, length));
}

static json_t *digest_of_descriptor(int descriptor, size_t length) {
  if (!length)
    return digest_of("", 0);
  void *bytes = mmap(NULL, length, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (bytes == MAP_FAILED)
    return json_null();
  json_t *digest = digest_of(bytes, length);
  munmap(bytes, length);
  return digest;
}

static double in_seconds(struct timespec time) {
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Null where there is no regular file, and false for one that has changed while it was in use. */
static json_t *digest_of_input(const SavedResult *saved, const char *path) {
  const ProvidedFile *provided = file_provided(saved->batch->run, path);
  if (provided)
    return digest_of(provided->bytes, provided->length);
  struct stat about;
  if (stat(path, &about) || !S_ISREG(about.st_mode))
    return json_null();
  double changed = in_seconds(about.st_mtim);
  if (changed > in_seconds(saved->opened) && changed < (double)time(NULL) + 1)
    return json_false();
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  json_t *digest = digest_of_descriptor(descriptor, (size_t)about.st_size);
  close(descriptor);
  return digest;
}

static json_t *logged_inputs(const SavedResult *saved, int input_log) {
  size_t length = (size_t)lseek(input_log, 0, SEEK_CUR);
  char *paths = NEW(char, length + 1);
  (void)!pread(input_log, paths, length, 0);
  json_t *inputs = json_object();
  /* A path that is not UTF-8 cannot be looked at again, so it counts as changed. */
  for (const char *path = paths; path < paths + length; path += strlen(path) + 1)
    if (!json_object_get(inputs, path) &&
        json_object_set_new(inputs, path, digest_of_input(saved, path)))
      json_object_set_new(inputs, "", json_false());
  free(paths);
  return inputs;
}

static bool inputs_are_unchanged(const SavedResult *saved, json_t *inputs) {
  bool same = true;
  JSON_FIELDS (path, digest, inputs) {
    json_t *now = same ? digest_of_input(saved, path) : NULL;
    same = json_equal(now, digest) && !json_is_false(digest);
    json_decref(now);
  }
  return same;
}

/* Those that can change a result. No time limit changes one that is proved. */
static json_t *options_behind(const Batch *batch, const json_t *line) {
  static const char *const NO_EFFECT[] = {"output", "tasks", "json", "threads", "memory", "stats"};
  json_t *options = json_object();
  VEC_EACH (setting, batch->settings)
    json_object_set_new(options, setting->name, json_any_bytes(setting->value));
  for (size_t i = 0; i < COUNT_OF(NO_EFFECT); i++)
    json_object_del(options, NO_EFFECT[i]);
  const char *status = field_text(line, "status");
  bool is_proof = !strcmp(status, "optimal") || !strcmp(status, "no_solution");
  if (is_proof && !batch->run->options.folds && !batch->run->options.all_opt)
    json_object_del(options, "timeout");
  return options;
}

static bool still_holds(const SavedResult *saved, const json_t *record, const json_t *origin) {
  json_t *options = options_behind(saved->batch, record);
  bool same = json_equal(options, json_object_get(origin, "options"));
  json_decref(options);
  return same && !strcmp(field_text(origin, "version"), lakatos_version()) &&
         !access(saved->program_path, F_OK) &&
         inputs_are_unchanged(saved, json_object_get(origin, "inputs"));
}

/* Reading and writing */

static void refuse_to_replace(SavedResult *saved) {
  const char *paths[] = {saved->record_path, saved->program_path};
  for (size_t i = 0; i < COUNT_OF(paths); i++)
    if (!lstat(paths[i], &(struct stat){0}))
      outcome_fail(&saved->outcome, LAKATOS_BAD_USAGE,
                   "--output would replace %s, which no run of this task has written", paths[i]);
}

json_t *saved_result_open(SavedResult *saved, const Batch *batch, const char *task) {
  char *name = normal_path(task, "__"), *stem = path_join(batch->folder, name + (*name == '/'));
  *saved = (SavedResult){batch, format_string("%s.pl", stem),
                         .record_path = format_string("%s.json", stem)};
  free(name);
  free(stem);
  clock_gettime(CLOCK_REALTIME, &saved->opened);
  bool had_files = !lstat(saved->program_path, &(struct stat){0}) ||
                   !lstat(saved->record_path, &(struct stat){0});
  json_t *record = had_files ? json_load_file(saved->record_path, JSON_ALLOW_NUL, NULL) : NULL;
  const json_t *origin = json_object_get(record, "origin");
  if (had_files && (!origin || !is_same_task(task, record)))
    refuse_to_replace(saved);
  else if (origin && still_holds(saved, record, origin)) {
    json_object_del(record, "origin");
    json_object_update_new(record,
                           json_pack("{so sb}", "task", json_any_bytes(task), "skipped", true));
    return record;
  }
  json_decref(record);
  return NULL;
}

static void write_whole(SavedResult *saved, const char *path, const char *text) {
  if (!saved->outcome.error)
    output_write(-1, path, text, strlen(text), &(atomic_bool){true}, &saved->outcome);
}

void saved_result_write(SavedResult *saved, const json_t *line, const char *program,
                        int input_log) {
  const char *status = field_text(line, "status");
  if (run_stopped(saved->batch->run) || !strcmp(status, stop_status(STOP_INTERRUPTED)) ||
      !strcmp(status, stop_status(STOP_MEMORY)))
    return;
  json_t *record = json_copy((json_t *)line);
  json_object_set_new(record, "origin",
                      json_pack("{ss so so}", "version", lakatos_version(), "options",
                                options_behind(saved->batch, line), "inputs",
                                logged_inputs(saved, input_log)));
  char *text = write_json_line(record);
  make_parents(saved->record_path);
  unlink(saved->program_path);
  write_whole(saved, saved->record_path, text);
  write_whole(saved, saved->program_path, program);
  free(text);
  json_decref(record);
}

void saved_result_close(SavedResult *saved) {
  free(saved->program_path);
  free(saved->record_path);
  outcome_free(&saved->outcome);
}
