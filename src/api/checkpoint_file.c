#include "api/checkpoint_file.h"

#include "api/output.h"
#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST_LINE "lakatos checkpoint\n"

typedef struct {
  char first_line[24];
  CheckpointMark end;
} FileStart;

/* Followed by the header and the parcels. */
typedef struct {
  uint64_t header, parcels;
} EntrySizes;

CheckpointMark checkpoint_file_start(void) { return (CheckpointMark){.offset = sizeof(FileStart)}; }

void checkpoint_entry_free(CheckpointEntry *entry) {
  VEC_FREE(entry->header);
  VEC_FREE(entry->parcels);
}

static CheckpointMark mark_after(CheckpointMark mark, const CheckpointEntry *entry) {
  const Bytes *header = &entry->header, *parcels = &entry->parcels;
  uint64_t checksum = hash_step(mark.checksum, hash_bytes(header->items, header->count));
  return (CheckpointMark){mark.offset + sizeof(EntrySizes) + header->count + parcels->count,
                          hash_step(checksum, hash_bytes(parcels->items, parcels->count))};
}

typedef enum { READING, WRITING } Direction;

/* All of the bytes, at `*offset`, which it moves past them. */
static bool transfer(const CheckpointFile *file, Direction direction, void *bytes, size_t length,
                     uint64_t *offset) {
  for (char *at = bytes; length;) {
    ssize_t count = TEMP_FAILURE_RETRY(direction == READING
                                           ? pread(file->descriptor, at, length, (off_t)*offset)
                                           : pwrite(file->descriptor, at, length, (off_t)*offset));
    if (count <= 0)
      return false;
    at += count;
    length -= (size_t)count;
    *offset += (uint64_t)count;
  }
  return true;
}

static bool read_part(const CheckpointFile *file, Bytes *part, uint64_t length, uint64_t *offset) {
  if (*offset > file->end.offset || length > file->end.offset - *offset)
    return false;
  VEC_RESERVE(*part, length);
  part->count = length;
  return transfer(file, READING, part->items, length, offset);
}

bool checkpoint_file_read(const CheckpointFile *file, CheckpointMark *mark,
                          CheckpointEntry *entry) {
  EntrySizes sizes;
  uint64_t at = mark->offset;
  if (!transfer(file, READING, &sizes, sizeof sizes, &at) ||
      !read_part(file, &entry->header, sizes.header, &at) ||
      !read_part(file, &entry->parcels, sizes.parcels, &at))
    return false;
  *mark = mark_after(*mark, entry);
  return true;
}

static bool set_end(CheckpointFile *file, CheckpointMark end) {
  if (!transfer(file, WRITING, &end, sizeof end, &(uint64_t){offsetof(FileStart, end)}))
    return false;
  file->end = end;
  return true;
}

bool checkpoint_file_append(CheckpointFile *file, const CheckpointEntry *entry) {
  EntrySizes sizes = {entry->header.count, entry->parcels.count};
  uint64_t at = file->end.offset;
  return transfer(file, WRITING, &sizes, sizeof sizes, &at) &&
         transfer(file, WRITING, entry->header.items, sizes.header, &at) &&
         transfer(file, WRITING, entry->parcels.items, sizes.parcels, &at) &&
         !fdatasync(file->descriptor) && set_end(file, mark_after(file->end, entry));
}

bool checkpoint_file_cut(CheckpointFile *file, CheckpointMark end) {
  if (!set_end(file, end))
    return false;
  if (!fdatasync(file->descriptor))
    (void)!ftruncate(file->descriptor, (off_t)end.offset);
  return true;
}

/* A run that has just been killed may take a moment to let go. Some shared file systems have no
 * locks, and then none is needed to go on. */
static bool open_alone(Run *run, CheckpointFile *file) {
  enum { TRIES = 50, PAUSE_MICROSECONDS = 10000 };
  if ((file->descriptor = open(file->path, O_RDWR | O_CLOEXEC)) < 0)
    return run_bad_input(run, file->name, 0, "%s", strerror(errno));
  for (int tries = 0; tries < TRIES; tries++) {
    if (!fcntl(file->descriptor, F_SETLK, &(struct flock){.l_type = F_WRLCK}) ||
        (errno != EAGAIN && errno != EACCES))
      return true;
    usleep(PAUSE_MICROSECONDS);
  }
  return run_bad_input(run, file->name, 0, "another run is using this checkpoint");
}

static bool is_whole(const CheckpointFile *file, Bytes *header) {
  CheckpointEntry entry = {0};
  CheckpointMark mark = checkpoint_file_start();
  while (mark.offset < file->end.offset && checkpoint_file_read(file, &mark, &entry))
    if (entry.header.count) {
      header->count = 0;
      VEC_APPEND(*header, entry.header.items, entry.header.count);
    }
  checkpoint_entry_free(&entry);
  return header->count && mark.offset == file->end.offset && mark.checksum == file->end.checksum;
}

bool checkpoint_file_open(Run *run, CheckpointFile *file, Bytes *header) {
  const char *name = run->options.checkpoint;
  char *folder = *name == '/' ? NULL : getcwd(NULL, 0);
  *file =
      (CheckpointFile){name, folder ? format_string("%s/%s", folder, name) : duplicate_string(name),
                       .descriptor = -1};
  free(folder);
  struct stat about;
  bool exists = !stat(file->path, &about);
  if (!strcmp(name, "-") || (exists && !S_ISREG(about.st_mode)))
    return run_fail(run, LAKATOS_BAD_USAGE, "--checkpoint %s must be a regular file", name);
  if (!exists || !about.st_size)
    return true;
  if (!open_alone(run, file))
    return false;
  FileStart start = {0};
  transfer(file, READING, &start, sizeof start, &(uint64_t){0});
  if (memcmp(start.first_line, FIRST_LINE, sizeof FIRST_LINE) != 0)
    return run_bad_input(run, name, 0, "this is not a checkpoint, and is left as it is");
  file->end = start.end;
  return (!fstat(file->descriptor, &about) && start.end.offset <= (uint64_t)about.st_size &&
          is_whole(file, header)) ||
         run_bad_input(run, name, 0, "the checkpoint is damaged; remove it, or name another file");
}

bool checkpoint_file_create(Run *run, CheckpointFile *file, const CheckpointEntry *entry) {
  assert(!entry->parcels.count);
  file->end = mark_after(checkpoint_file_start(), entry);
  Bytes bytes = {0};
  WorkOutcome outcome = {0};
  bytes_add(&bytes, &(FileStart){FIRST_LINE, file->end}, sizeof(FileStart));
  bytes_add(&bytes, &(EntrySizes){.header = entry->header.count}, sizeof(EntrySizes));
  VEC_APPEND(bytes, entry->header.items, entry->header.count);
  output_write_durably(file->path, bytes.items, bytes.count, &outcome);
  VEC_FREE(bytes);
  if (outcome.error)
    run_fail(run, outcome.error, "%s", (char *)allocated(outcome.error_message));
  outcome_free(&outcome);
  return !run->error && open_alone(run, file);
}
