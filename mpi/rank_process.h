/* The process that runs a rank's command: the plain command line, with a link to its relay. */
#ifndef LAKATOS_MPI_RANK_PROCESS_H
#define LAKATOS_MPI_RANK_PROCESS_H

#include "runtime/ranks.h"

#include <sys/types.h>

typedef struct {
  pid_t id;
  int link;       /* -1 once the command has ended */
  int last_words; /* a file with what it has written to stderr, unless it is rank 0's */
} RankProcess;

/* Forks. The child waits for its RANK_PLACE, and then returns true with `this_rank` set. */
bool rank_process_fork(RankProcess *process);
/* Waits for it to end, and returns its exit status. */
int rank_process_finish(RankProcess *process);
/* The last line that it wrote to stderr. */
Bytes rank_process_last_words(const RankProcess *process);

#endif
