/* The process that runs a rank's command: the plain command line, with a link to its relay. */
#ifndef LAKATOS_MPI_RANK_PROCESS_H
#define LAKATOS_MPI_RANK_PROCESS_H

#include "runtime/channel.h"
#include "runtime/ranks.h"

#include <sys/types.h>

typedef struct {
  pid_t id;
  int link;             /* -1 once the command has ended */
  int last_words;       /* a file with what it has written to stderr, unless it is rank 0's */
  VEC(Message) backlog; /* for it to read, from `next` on */
  size_t next, sent;    /* the latter counts the bytes of that message that have gone */
} RankProcess;

/* Forks. The child waits for its RANK_PLACE, and then returns true with `this_rank` set. */
bool rank_process_fork(RankProcess *process);
/* Gives it a copy, now or later. This never waits: a command that has fallen behind writes to its
 * relay while it catches up, so the two would wait for each other. */
void rank_process_post(RankProcess *process, RankMessage kind, const void *bytes, size_t length);
/* Moves the backlog on, and returns whether it has all gone. */
bool rank_process_flush(RankProcess *process);
/* Waits for it to end, and returns its exit status. */
int rank_process_finish(RankProcess *process);
/* The last line that it wrote to stderr. */
Bytes rank_process_last_words(const RankProcess *process);

#endif
