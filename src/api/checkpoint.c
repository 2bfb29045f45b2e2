/* The file has a first line, a header in JSON, the parcels, and a checksum of all those. */
#include "api/checkpoint.h"

#include "api/batch/saved_results.h"
#include "api/output.h"
#include "base/hash.h"
#include "base/json.h"
#include "model/table_commands.h"
#include "runtime/sharing.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static const char FIRST_LINE[] = "lakatos checkpoint\n";
/* Saving a large checkpoint gets at most this share of the time. */
static const double SAVING_SHARE = 0.02;

struct Checkpoint {
  char *path;     /* absolute, since a background may change the directory */
  json_t *header; /* under the log's lock */
  ParcelLog log;
  bool has_new_best, has_warned;
  size_t saved_bytes; /* of the log */
  double next_save;
};

/* Those that can change the path of a search. The files that options name are the task. */
static json_t *deciding_options(const Options *options) {
  static const char *const NO_EFFECT[] = {
      "checkpoint", "timeout", "end-early", "threads", "memory",  "output",    "json",    "stats",
      "report",     "dot",     "diagnose",  "ex-file", "bk-file", "bias-file", "compress"};
  json_t *given = json_object();
#define SWITCH(field, name, ...) json_object_set_new(given, name, json_boolean(options->field));
#define INTEGER(field, name, ...) json_object_set_new(given, name, json_integer(options->field));
#define REAL(field, name, ...) json_object_set_new(given, name, json_real(options->field));
#define STRING(field, name, ...)                                                                   \
  json_object_set_new(given, name, json_any_bytes(options->field ? options->field : ""));
#define CHOICE INTEGER
#define CHOICES INTEGER
#include "runtime/options/all.def"
  for (size_t i = 0; i < COUNT_OF(NO_EFFECT); i++)
    json_object_del(given, NO_EFFECT[i]);
  return given;
}

static bool refuse(Run *run, const char *reason) {
  return run_bad_input(run, run->options.checkpoint, 0, "%s; remove it, or name another file",
                       reason);
}

static bool parse(Run *run, Checkpoint *checkpoint, Bytes *file) {
  size_t at = bytes_padded(sizeof FIRST_LINE), length;
  uint64_t checksum;
  if (memcmp(file->items, FIRST_LINE, MIN(file->count, sizeof FIRST_LINE)) != 0)
    return run_bad_input(run, run->options.checkpoint, 0,
                         "this is not a checkpoint, and is left as it is");
  if (file->count < at + sizeof length + sizeof checksum)
    return refuse(run, "the checkpoint is damaged");
  file->count -= sizeof checksum;
  memcpy(&checksum, file->items + file->count, sizeof checksum);
  length = *BYTES_TAKE(size_t, file, &at, 1);
  if (checksum != hash_bytes(file->items, file->count))
    return refuse(run, "the checkpoint is damaged");
  checkpoint->header = json_loadb(bytes_take(file, &at, length), length, JSON_ALLOW_NUL, NULL);
  VEC_APPEND(checkpoint->log.parcels, file->items + at, file->count - at);
  checkpoint->saved_bytes = checkpoint->log.parcels.count;
  return true;
}

static bool is_compatible(Run *run, const json_t *header) {
  const char *path = run->options.checkpoint, *version = field_text(header, "version");
  if (strcmp(version, lakatos_version()) != 0)
    return run_bad_input(run, path, 0, "the checkpoint is of version %s, and this is %s", version,
                         lakatos_version());
  json_t *options = deciding_options(&run->options);
  JSON_FIELDS (name, value, options)
    if (!json_equal(value, json_object_get(json_object_get(header, "options"), name)))
      run_bad_input(run, path, 0, "the checkpoint was made with another setting of --%s", name);
  json_decref(options);
  return !run->error;
}

static bool read_checkpoint(Run *run, Checkpoint *checkpoint, size_t size) {
  Bytes file = {0};
  VEC_RESERVE(file, size);
  FILE *stream = fopen(checkpoint->path, "re");
  if (!stream)
    return run_bad_input(run, run->options.checkpoint, 0, "%s", strerror(errno));
  file.count = fread(file.items, 1, size, stream);
  fclose(stream);
  bool read = parse(run, checkpoint, &file) && is_compatible(run, checkpoint->header);
  VEC_FREE(file);
  return read;
}

static bool can_serve(Run *run, const char *input) {
  const char *reason = is_table_path(run, input)                 ? "a table or a database has none"
                       : run->options.model > SHAPE_RULES        ? "a tree or a score has none"
                       : run->options.folds                      ? "--folds makes many"
                       : run->options.search == SEARCH_HEURISTIC ? "--search heuristic makes none"
                                                                 : NULL;
  return !reason ||
         run_fail(run, LAKATOS_BAD_USAGE, "--checkpoint saves one exact search, and %s", reason);
}

bool checkpoint_open(Run *run, const char *input) {
  const char *path = run->options.checkpoint;
  if (!path || run->follows)
    return true;
  if (!can_serve(run, input))
    return false;
  Checkpoint *checkpoint = run->checkpoint = NEW(Checkpoint, 1);
  char *folder = *path == '/' ? NULL : getcwd(NULL, 0);
  *checkpoint = (Checkpoint){folder ? format_string("%s/%s", folder, path) : duplicate_string(path),
                             .log.lock = PTHREAD_MUTEX_INITIALIZER};
  free(folder);
  struct stat about;
  bool exists = !stat(checkpoint->path, &about);
  if (!strcmp(path, "-") || (exists && !S_ISREG(about.st_mode)))
    return run_fail(run, LAKATOS_BAD_USAGE, "--checkpoint %s must be a regular file", path);
  return !exists || !about.st_size || read_checkpoint(run, checkpoint, (size_t)about.st_size);
}

/* False if there is nothing new. */
static bool spell_out(Checkpoint *checkpoint, Bytes *file) {
  const Bytes *parcels = &checkpoint->log.parcels;
  pthread_mutex_lock(&checkpoint->log.lock);
  bool changed = checkpoint->has_new_best || checkpoint->saved_bytes != parcels->count;
  if (changed) {
    char *header = allocated(json_dumps(checkpoint->header, JSON_COMPACT));
    bytes_add(file, FIRST_LINE, sizeof FIRST_LINE);
    bytes_add(file, &(size_t){strlen(header)}, sizeof(size_t));
    bytes_add(file, header, strlen(header));
    VEC_RESERVE(*file, file->count + parcels->count + sizeof(uint64_t));
    VEC_APPEND(*file, parcels->items, parcels->count);
    free(header);
  }
  checkpoint->has_new_best = false;
  checkpoint->saved_bytes = parcels->count;
  pthread_mutex_unlock(&checkpoint->log.lock);
  return changed;
}

/* Returns NULL, or a complaint that the caller frees. */
static char *save(Checkpoint *checkpoint) {
  Bytes file = {0};
  WorkOutcome outcome = {0};
  if (!spell_out(checkpoint, &file))
    return NULL;
  bytes_add(&file, &(uint64_t){hash_bytes(file.items, file.count)}, sizeof(uint64_t));
  output_write(-1, checkpoint->path, file.items, file.count, &(atomic_bool){true}, &outcome);
  VEC_FREE(file);
  if (!outcome.error)
    return NULL;
  checkpoint->saved_bytes = SIZE_MAX;
  return allocated(outcome.error_message);
}

/* A disk that fills up should not cost the search too. */
static void save_when_due(Run *run, bool is_last) {
  Checkpoint *checkpoint = run->checkpoint;
  double start = run_seconds(run);
  if (start < checkpoint->next_save && !is_last)
    return;
  char *complaint = save(checkpoint);
  if (complaint && (is_last || !checkpoint->has_warned))
    run_warn(run, "%s; the checkpoint is not up to date", complaint);
  checkpoint->has_warned = complaint;
  free(complaint);
  checkpoint->next_save = start + MAX(1e-3 * (double)run->tuning.checkpoint_milliseconds,
                                      (run_seconds(run) - start) / SAVING_SHARE);
}

static bool start_file(Run *run, Checkpoint *checkpoint) {
  checkpoint->header =
      allocated(json_pack("{ss so sI}", "version", lakatos_version(), "options",
                          deciding_options(&run->options), "task", (json_int_t)run->input_digest));
  checkpoint->has_new_best = true;
  char *complaint = save(checkpoint);
  if (complaint)
    run_fail(run, LAKATOS_SYSTEM, "%s", complaint);
  free(complaint);
  return !run->error;
}

bool checkpoint_resume(Run *run) {
  Checkpoint *checkpoint = run->checkpoint;
  if (checkpoint && !checkpoint->header && !start_file(run, checkpoint))
    return false;
  if (checkpoint && (uint64_t)json_integer_value(json_object_get(checkpoint->header, "task")) !=
                        run->input_digest)
    return refuse(run, "the checkpoint is of another task, or its files have changed");
  sharing_start(run, checkpoint ? &checkpoint->log : NULL);
  if (!checkpoint)
    return true;
  json_t *best = json_object_get(checkpoint->header, "best");
  if (best) {
    run_note(run, "going on from %s", run->options.checkpoint);
    run_publish(run, (Result){duplicate_string(field_text(best, "program")), json_deep_copy(best),
                              field_true(checkpoint->header, "succeeded")});
  }
  run->on_tick = save_when_due;
  return true;
}

bool checkpoint_is_ahead(const Search *search) {
  const Checkpoint *checkpoint = search->run->checkpoint;
  return checkpoint && search->status == UNFINISHED &&
         json_object_get(checkpoint->header, "best") &&
         json_integer_value(json_object_get(checkpoint->header, "price")) < search->price;
}

void checkpoint_keep_result(const Search *search) {
  const Run *run = search->run;
  Checkpoint *checkpoint = run->checkpoint;
  if (!checkpoint)
    return;
  pthread_mutex_lock(&checkpoint->log.lock);
  json_object_update_new(checkpoint->header,
                         json_pack("{so sb sI}", "best", json_deep_copy(run->result.fields),
                                   "succeeded", run->result.succeeded, "price",
                                   (json_int_t)search->price));
  checkpoint->has_new_best = true;
  pthread_mutex_unlock(&checkpoint->log.lock);
}
