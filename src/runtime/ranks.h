/* This process's place in an MPI job, and what it says to the others. Nothing here calls MPI: each
 * rank has a relay (mpi/) that carries these messages to the hub beside rank 0, and back.
 *
 * Every rank runs the same command, and so comes to the same batches of jobs in the same order
 * (sharing.h). It asks the hub for some jobs of a batch, sends their outcome as a parcel with its
 * next request, and in the end receives all the parcels. Rank 0 alone opens a batch, and is granted
 * its first job. */
#ifndef LAKATOS_RUNTIME_RANKS_H
#define LAKATOS_RUNTIME_RANKS_H

#include "base/bytes.h"

typedef struct {
  int link; /* a channel to the relay, or -1 for a process that works alone */
  size_t number, count;
  size_t neighbours; /* the ranks on its machine, itself included */
  long threads;      /* its share of the cores that it may use; 0 for all */
} Rank;

#define ONLY_RANK ((Rank){.link = -1, .count = 1, .neighbours = 1})

/* Set before any worker starts. */
extern Rank this_rank;

/* The `number` of a SENT_RANKS message, and what its bytes hold. */
typedef enum {
  RANK_PLACE,   /* from the relay, first of all: a Rank */
  RANK_REQUEST, /* to the hub: a JobRequest, and any parcels */
  RANK_GRANT,   /* from the hub: a JobRange and, if it keeps a log, the parcels since its last */
  RANK_PARCELS, /* from the hub to every rank: all those of a batch, which ends it */
  RANK_LINE,    /* to rank 0, with many tasks: a TaskNote, and the line of the last task if any */
  RANK_TASK,    /* the answer: a TaskNote, and the path of the next task */
  RANK_LEFT,    /* a rank's command has ended: its last words, and from the relay its number */
  RANK_END      /* between relays: rank 0's has */
} RankMessage;

typedef struct {
  uint32_t first, count;
} JobRange;

typedef struct {
  uint64_t batch;     /* numbered from 1 */
  uint64_t signature; /* a hash of all that the rank has done so far */
  uint32_t jobs;      /* in the batch */
  uint32_t threads;
  uint32_t most; /* that it wants at once; with 0, rank 0 gives the batch up */
  bool keeps_log;
  double cpu_seconds; /* of its first thread since the last answer, for bench/ranks/ */
} JobRequest;

typedef struct {
  size_t rank, task;
} TaskNote;

/* A parcel is this, followed by the outcome of the jobs. */
typedef struct {
  uint64_t signature;
  JobRange jobs;
  uint64_t size;
} ParcelHeader;

/* Returns the parcel at `*offset`, and moves that past it. */
static inline const ParcelHeader *parcel_take(const Bytes *parcels, size_t *offset) {
  const ParcelHeader *header = BYTES_TAKE(ParcelHeader, parcels, offset, 1);
  bytes_take(parcels, offset, header->size);
  return header;
}

static inline void parcel_copy(Bytes *parcels, const ParcelHeader *parcel) {
  bytes_add(parcels, parcel, sizeof *parcel + parcel->size);
}

#endif
