/* A checkpoint on disk: a row of entries, which only grows. So a save costs only what is new, and
 * no process holds it all.
 *
 * The start of the file says how much of it counts, with a checksum. That is rewritten, in one
 * sector, only once a new entry is on the disk. So a kill or a crash leaves the file as it was
 * before that entry, or after. */
#ifndef LAKATOS_API_CHECKPOINT_FILE_H
#define LAKATOS_API_CHECKPOINT_FILE_H

#include "base/bytes.h"
#include "runtime/run.h"

/* The end of an entry, and a hash of all the entries up to there. */
typedef struct {
  uint64_t offset, checksum;
} CheckpointMark;

typedef struct {
  Bytes header; /* JSON, which replaces any earlier one; or nothing */
  Bytes parcels;
} CheckpointEntry;

typedef struct {
  const char *name;
  char *path;     /* absolute, since a background may change the directory */
  int descriptor; /* -1 until the file exists */
  CheckpointMark end;
} CheckpointFile;

/* Takes the file that --checkpoint names, if it exists, for this process alone, and checks it.
 * Appends its last header. False if it has failed the run. */
bool checkpoint_file_open(Run *run, CheckpointFile *file, Bytes *header);
/* Makes it, with one entry. False if it has failed the run. */
bool checkpoint_file_create(Run *run, CheckpointFile *file, const CheckpointEntry *entry);

/* Where the first entry starts. */
CheckpointMark checkpoint_file_start(void);
/* Replaces the entry by the one at the mark, and moves that past it. */
bool checkpoint_file_read(const CheckpointFile *file, CheckpointMark *mark, CheckpointEntry *entry);
/* These two return false, with errno, if the file stays as it was. */
bool checkpoint_file_append(CheckpointFile *file, const CheckpointEntry *entry);
bool checkpoint_file_cut(CheckpointFile *file, CheckpointMark end);

void checkpoint_entry_free(CheckpointEntry *entry);

#endif
