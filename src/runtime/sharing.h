/* Batches of jobs that are done once for all the ranks of a command, and for all its resumptions.
 *
 * Work is counted in steps, so every process that runs a command on the same input takes the same
 * path. Where that comes to a batch, each job is done by one rank, or was done before the last
 * checkpoint, and the others get its outcome as plain data. Everything else is repeated by each.
 *
 * An outcome bears a signature of the path that led to it, and is used only where that matches. A
 * job that was cut short has no outcome. So neither a lost rank nor one that has gone astray can
 * make a search skip anything. */
#ifndef LAKATOS_RUNTIME_SHARING_H
#define LAKATOS_RUNTIME_SHARING_H

#include "runtime/ranks.h"
#include "runtime/run.h"

typedef struct {
  JobRange jobs;
  bool is_own; /* this process did the jobs, just now */
  Bytes outcome;
} Parcel;
typedef VEC(Parcel) Parcels;

typedef struct {
  void *data;
  size_t jobs;
  uint64_t state; /* a hash of what the jobs depend on */
  /* Does some of the jobs, on the run's threads, and appends their outcome. */
  void (*perform)(void *data, JobRange jobs, Bytes *outcome);
  /* Comes last, with the parcels in order. Some are missing only if the run has stopped. */
  void (*absorb)(void *data, const Parcels *parcels);
  size_t at_once; /* the most jobs in one parcel */
} SharedBatch;

/* Where parcels are kept for a later run. */
typedef struct {
  void *data;
  /* Returns the next of an earlier run's, which lasts until the next call. If that is of another
   * path, it drops them all and returns NULL. */
  const ParcelHeader *(*replay)(void *data, uint64_t signature);
  void (*add)(void *data, const ParcelHeader *parcel);
  bool has_more; /* to replay */
} ParcelLog;

/* Whether every rank can read the input at this path. False if it has failed the run. */
bool ranks_can_read(Run *run, const char *path);
/* Once the input is read. The parcels in `log`, if given, are used up first, and new ones added. */
void sharing_start(Run *run, ParcelLog *log);
/* What follows is rank 0's own work. Returns whether this process has any part in that. */
bool sharing_end(Run *run);
/* The ranks that share the run's work; 1 in a trial. */
size_t sharing_ranks(const Run *run);
/* Whether the log has parcels that the run has yet to come to. */
bool sharing_is_replaying(const Run *run);

/* Only if `run->sharing`, and never within parallel_for(). */
void share_batch(Run *run, const SharedBatch *batch);
/* For a decision that rests on the clock: replaces it with the one that rank 0 first made. */
void share_decision(Run *run, void *decision, size_t size);

#endif
