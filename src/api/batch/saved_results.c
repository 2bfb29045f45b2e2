#include "api/batch/saved_results.h"

#include "api/commands.h"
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

/* A relative path that stays inside the folder, and that no other task has: the root becomes "_"
 * and ".." becomes "__", and a name of underscores alone gets two more. */
static char *result_name(const char *task) {
  char *copy = duplicate_string(task);
  Text result = {0};
  text_add(&result, *task == '/' ? "_" : "");
  for (char *rest = copy, *name; (name = strsep(&rest, "/"));)
    if (*name && strcmp(name, ".") != 0)
      text_printf(&result, "%s%s%s", result.count ? "/" : "", strcmp(name, "..") ? name : "__",
                  name[strspn(name, "_")] ? "" : "__");
  text_add(&result, result.count ? "" : "_");
  free(copy);
  return text_take(&result);
}

/* Makes the folders that lead to the last name of a path. Returns the first errno, or 0. */
static int make_parents(char *path) {
  int error = 0;
  for (char *slash = path; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    if (mkdir(path, 0777) && errno != EEXIST && !error)
      error = errno;
  }
  return error;
}

bool prepare_result_folder(Run *run, const char *folder) {
  char *inside = path_join(folder, ".");
  int making = make_parents(inside), error = !access(inside, W_OK) ? 0 : making ? making : errno;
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

static json_t *digest_of_names(const Run *run, const char *folder) {
  FileNames names = folder_list(run, folder);
  uint64_t in_any_order = 0;
  VEC_EACH (name, names)
    in_any_order += hash_bytes(*name, strlen(*name));
  file_names_free(&names);
  return digest_of(&in_any_order, sizeof in_any_order);
}

static double in_seconds(struct timespec time) {
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Null where there is no file. False for one that has changed while it was in use, and for a
 * stream, which cannot be read again. */
static json_t *digest_of_input(const SavedResult *saved, const char *path) {
  const ProvidedFile *provided = file_provided(saved->batch->run, path);
  if (provided)
    return digest_of(provided->bytes, provided->length);
  size_t length = strlen(path);
  if (length > 2 && !strcmp(path + length - 2, "/."))
    return digest_of_names(saved->batch->run, path);
  struct stat about;
  if (!strcmp(path, "-"))
    return json_false();
  if (stat(path, &about) || S_ISDIR(about.st_mode))
    return json_null();
  if (!S_ISREG(about.st_mode))
    return json_false();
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

static json_t *options_behind(const Batch *batch) {
  static const char *const NO_EFFECT[] = {"output", "tasks", "json", "threads", "memory", "stats"};
  json_t *options = json_object();
  VEC_EACH (setting, batch->settings)
    json_object_set_new(options, setting->name, json_any_bytes(setting->value));
  for (size_t i = 0; i < COUNT_OF(NO_EFFECT); i++)
    json_object_del(options, NO_EFFECT[i]);
  return options;
}

/* Takes the option out, and returns it, or 0 if it was not given. */
static double take_timeout(json_t *options) {
  double seconds = strtod(field_text(options, "timeout"), NULL);
  json_object_del(options, "timeout");
  return seconds;
}

static bool could_gain_from(double limit, double earlier_limit, const json_t *record) {
  if (is_finished_proof(record))
    return false;
  /* A run without a limit of its own may have ended early. */
  if (earlier_limit == 0)
    return limit > field_real(record, "seconds");
  return (limit > 0 ? limit : DEFAULT_TIMEOUT) > earlier_limit;
}

static bool was_cut_short(const json_t *line) {
  const char *status = field_text(line, "status");
  return !strcmp(status, stop_status(STOP_INTERRUPTED)) ||
         !strcmp(status, stop_status(STOP_MEMORY));
}

static bool still_holds(const SavedResult *saved, const json_t *record, const json_t *origin) {
  json_t *options = options_behind(saved->batch), *earlier = json_object_get(origin, "options");
  bool is_done = !could_gain_from(take_timeout(options), take_timeout(earlier), record) &&
                 json_equal(options, earlier) && !was_cut_short(record);
  json_decref(options);
  return is_done && !strcmp(field_text(origin, "version"), lakatos_version()) &&
         inputs_are_unchanged(saved, json_object_get(origin, "inputs"));
}

/* Reading and writing */

static bool exists(const char *path) { return !lstat(path, &(struct stat){0}); }

static bool is_as_written(const SavedResult *saved, const json_t *origin) {
  json_t *digest = digest_of_input(saved, saved->program_path);
  /* Without a digest, another learner of the same task is writing it. */
  bool same = !json_is_string(digest) || json_equal(digest, json_object_get(origin, "program"));
  json_decref(digest);
  return same;
}

json_t *saved_result_open(SavedResult *saved, const Batch *batch, const char *task) {
  char *name = result_name(task), *stem = path_join(batch->folder, name);
  *saved = (SavedResult){batch, format_string("%s.pl", stem),
                         .record_path = format_string("%s.json", stem)};
  free(name);
  free(stem);
  clock_gettime(CLOCK_REALTIME, &saved->opened);
  bool has_program = exists(saved->program_path), has_record = exists(saved->record_path);
  json_t *record = has_record ? json_load_file(saved->record_path, JSON_ALLOW_NUL, NULL) : NULL;
  const json_t *origin = json_object_get(record, "origin");
  saved->has_earlier = has_program;
  if ((has_program || has_record) && !origin)
    outcome_fail(&saved->outcome, LAKATOS_BAD_USAGE,
                 "--output would replace %s, which no run of this task has written",
                 has_record ? saved->record_path : saved->program_path);
  else if (has_program && !is_as_written(saved, origin))
    outcome_fail(&saved->outcome, LAKATOS_BAD_USAGE,
                 "%s has been edited since it was learned; move it to learn the task again",
                 saved->program_path);
  else if (has_program && still_holds(saved, record, origin)) {
    json_object_del(record, "origin");
    json_object_update_new(record,
                           json_pack("{so sb}", "task", json_any_bytes(task), "skipped", true));
    return record;
  }
  json_decref(record);
  return NULL;
}

static void write_whole(SavedResult *saved, const char *path, const char *text) {
  atomic_bool cancelled = true;
  if (!saved->outcome.error)
    output_write(-1, path, text, strlen(text), &cancelled, &saved->outcome);
}

static bool is_worth_saving(const SavedResult *saved, const json_t *line) {
  bool has_rules = field_integer(line, "size") && !field_true(line, "constant");
  bool timed_out = !strcmp(field_text(line, "status"), stop_status(STOP_TIMEOUT));
  if (was_cut_short(line))
    return has_rules && !saved->has_earlier;
  /* A stop may have cut its folds or its diagnosis short, which the status does not show. */
  return !run_stopped(saved->batch->run) && (has_rules || !timed_out || !saved->has_earlier);
}

void saved_result_write(SavedResult *saved, const json_t *line, const char *program,
                        int input_log) {
  if (!is_worth_saving(saved, line))
    return;
  json_t *record = json_copy((json_t *)line);
  json_object_set_new(record, "origin",
                      json_pack("{ss so so so}", "version", lakatos_version(), "options",
                                options_behind(saved->batch), "inputs",
                                logged_inputs(saved, input_log), "program",
                                digest_of(program, strlen(program))));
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
