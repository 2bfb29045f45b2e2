#include "api/checkpoint.h"

#include "api/batch/saved_results.h"
#include "api/checkpoint_file.h"
#include "base/json.h"
#include "model/table_commands.h"
#include "runtime/sharing.h"

#include <errno.h>

/* The search's thread replays and adds, and the watching thread saves. */
struct Checkpoint {
  Run *run;
  ParcelLog log;
  CheckpointEntry replayed;     /* the entry in hand, */
  size_t taken;                 /* the bytes of its parcels that have been used, */
  CheckpointMark before, after; /* and where it lies */
  uint64_t earlier_end;         /* of the entries of earlier runs */
  bool has_advanced;            /* this run has added a parcel */

  pthread_mutex_t file_lock; /* guards these, and is taken first */
  CheckpointFile file;
  CheckpointEntry unsaved;
  bool has_warned;
  double next_save;

  pthread_mutex_t news_lock; /* guards these, and is never held while the disk is busy */
  json_t *header;
  bool has_new_header;
  Bytes new_parcels;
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
  if (!run->options.checkpoint)
    return true;
  if (!can_serve(run, input))
    return false;
  if (run->follows)
    return true;
  Checkpoint *checkpoint = run->checkpoint = NEW(Checkpoint, 1);
  *checkpoint =
      (Checkpoint){run, .after = checkpoint_file_start(), .file_lock = PTHREAD_MUTEX_INITIALIZER,
                   .news_lock = PTHREAD_MUTEX_INITIALIZER};
  Bytes header = {0};
  if (checkpoint_file_open(run, &checkpoint->file, &header) && header.count) {
    checkpoint->header = json_loadb(header.items, header.count, JSON_ALLOW_NUL, NULL);
    checkpoint->earlier_end = checkpoint->file.end.offset;
    is_compatible(run, checkpoint->header);
  }
  VEC_FREE(header);
  return !run->error;
}

static void spell_header(const Checkpoint *checkpoint, Bytes *bytes) {
  char *text = allocated(json_dumps(checkpoint->header, JSON_COMPACT));
  bytes->count = 0;
  VEC_APPEND(*bytes, text, strlen(text));
  free(text);
}

static void collect_news(Checkpoint *checkpoint) {
  pthread_mutex_lock(&checkpoint->news_lock);
  if (checkpoint->has_new_header)
    spell_header(checkpoint, &checkpoint->unsaved.header);
  checkpoint->has_new_header = false;
  VEC_APPEND(checkpoint->unsaved.parcels, checkpoint->new_parcels.items,
             checkpoint->new_parcels.count);
  VEC_FREE(checkpoint->new_parcels);
  pthread_mutex_unlock(&checkpoint->news_lock);
}

/* A disk that fills up should not cost the search too, so that only gets a warning. */
static void save(Checkpoint *checkpoint, bool is_last) {
  CheckpointEntry *entry = &checkpoint->unsaved;
  collect_news(checkpoint);
  bool saved = !(entry->header.count || entry->parcels.count) ||
               checkpoint_file_append(&checkpoint->file, entry);
  if (saved)
    checkpoint_entry_free(entry);
  else if (is_last || !checkpoint->has_warned)
    run_warn(checkpoint->run, "%s: cannot write: %s; the checkpoint is not up to date",
             checkpoint->file.name, strerror(errno));
  checkpoint->has_warned = !saved;
}

static void save_when_due(Run *run, bool is_last) {
  Checkpoint *checkpoint = run->checkpoint;
  pthread_mutex_lock(&checkpoint->file_lock);
  if (is_last || run_seconds(run) >= checkpoint->next_save) {
    save(checkpoint, is_last);
    checkpoint->next_save = run_seconds(run) + 1e-3 * (double)run->tuning.checkpoint_milliseconds;
  }
  pthread_mutex_unlock(&checkpoint->file_lock);
}

static void add_parcel(void *data, const ParcelHeader *parcel) {
  Checkpoint *checkpoint = data;
  checkpoint->has_advanced = true;
  pthread_mutex_lock(&checkpoint->news_lock);
  parcel_copy(&checkpoint->new_parcels, parcel);
  pthread_mutex_unlock(&checkpoint->news_lock);
}

/* Returns whether the entry in hand then has a parcel to take. */
static bool find_parcel(Checkpoint *checkpoint) {
  bool is_sound = true;
  pthread_mutex_lock(&checkpoint->file_lock);
  while (is_sound && checkpoint->taken == checkpoint->replayed.parcels.count &&
         checkpoint->after.offset < checkpoint->earlier_end) {
    checkpoint->before = checkpoint->after;
    checkpoint->taken = 0;
    is_sound = checkpoint_file_read(&checkpoint->file, &checkpoint->after, &checkpoint->replayed);
  }
  pthread_mutex_unlock(&checkpoint->file_lock);
  if (!is_sound)
    return run_fail(checkpoint->run, LAKATOS_SYSTEM, "%s: cannot be read", checkpoint->file.name);
  return checkpoint->taken < checkpoint->replayed.parcels.count;
}

/* Keeps the parcels that have been taken. The first entry has none, so a header always stays. */
static void drop_the_rest(Checkpoint *checkpoint) {
  run_warn(checkpoint->run, "the search has taken another path than the one in the checkpoint, and "
                            "goes on without the rest of that");
  pthread_mutex_lock(&checkpoint->file_lock);
  if (checkpoint_file_cut(&checkpoint->file, checkpoint->before)) {
    spell_header(checkpoint, &checkpoint->unsaved.header);
    VEC_APPEND(checkpoint->unsaved.parcels, checkpoint->replayed.parcels.items, checkpoint->taken);
    save(checkpoint, false);
  } else
    run_fail(checkpoint->run, LAKATOS_SYSTEM, "%s: cannot write: %s", checkpoint->file.name,
             strerror(errno));
  pthread_mutex_unlock(&checkpoint->file_lock);
}

static const ParcelHeader *replay_parcel(void *data, uint64_t signature) {
  Checkpoint *checkpoint = data;
  const Bytes *parcels = &checkpoint->replayed.parcels;
  const ParcelHeader *parcel = NULL;
  if (find_parcel(checkpoint)) {
    size_t next = checkpoint->taken;
    parcel = parcel_take(parcels, &next);
    if (parcel->signature == signature)
      checkpoint->taken = next;
    else {
      drop_the_rest(checkpoint);
      parcel = NULL;
    }
  }
  checkpoint->log.has_more = parcel && (checkpoint->taken < parcels->count ||
                                        checkpoint->after.offset < checkpoint->earlier_end);
  return parcel;
}

static bool start_file(Run *run, Checkpoint *checkpoint) {
  checkpoint->header =
      allocated(json_pack("{ss so sI}", "version", lakatos_version(), "options",
                          deciding_options(&run->options), "task", (json_int_t)run->input_digest));
  CheckpointEntry first = {0};
  spell_header(checkpoint, &first.header);
  bool made = checkpoint_file_create(run, &checkpoint->file, &first);
  checkpoint_entry_free(&first);
  return made;
}

bool checkpoint_resume(Run *run) {
  Checkpoint *checkpoint = run->checkpoint;
  if (!checkpoint) {
    sharing_start(run, NULL);
    return true;
  }
  if (!checkpoint->header && !start_file(run, checkpoint))
    return false;
  if ((uint64_t)json_integer_value(json_object_get(checkpoint->header, "task")) !=
      run->input_digest)
    return run_bad_input(run, checkpoint->file.name, 0,
                         "the checkpoint is of another task, or its files have changed; remove it, "
                         "or name another file");
  checkpoint->log = (ParcelLog){checkpoint, replay_parcel, add_parcel, checkpoint->earlier_end > 0};
  sharing_start(run, &checkpoint->log);
  json_t *best = json_object_get(checkpoint->header, "best");
  if (best) {
    run_note(run, "going on from %s", run->options.checkpoint);
    run_publish(run, (Result){duplicate_string(field_text(best, "program")), json_deep_copy(best),
                              field_true(checkpoint->header, "succeeded")});
  }
  run->on_tick = save_when_due;
  return true;
}

void checkpoint_note_progress(Run *run) {
  const Checkpoint *checkpoint = run->checkpoint;
  if (!checkpoint || !run->result.fields)
    return;
  run_amend(run, "seconds", json_real(run_seconds(run)));
  if (run->stop != STOP_TIMEOUT || !json_is_null(json_object_get(run->result.fields, "status")))
    return;
  run_amend(run, "checkpoint_advanced", json_boolean(checkpoint->has_advanced));
  if (!checkpoint->has_advanced)
    run_warn(run,
             "the time went on work that every run repeats, so %s is no further; a rerun needs "
             "a longer --timeout",
             run->options.checkpoint);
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
  pthread_mutex_lock(&checkpoint->news_lock);
  json_object_update_new(checkpoint->header,
                         json_pack("{so sb sI}", "best", json_deep_copy(run->result.fields),
                                   "succeeded", run->result.succeeded, "price",
                                   (json_int_t)search->price));
  checkpoint->has_new_header = true;
  pthread_mutex_unlock(&checkpoint->news_lock);
}
