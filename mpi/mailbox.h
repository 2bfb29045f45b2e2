/* Messages between ranks. Nothing here waits, since MPI would spin meanwhile. */
#ifndef LAKATOS_MPI_MAILBOX_H
#define LAKATOS_MPI_MAILBOX_H

#include "runtime/ranks.h"

typedef struct {
  size_t sender;
  RankMessage kind;
  Bytes bytes;
} Letter;

/* Starts MPI, and returns this process's place. */
Rank mailbox_open(void);
/* Once nothing is in transit. */
void mailbox_close(void);

/* Sends a copy. Those to one rank arrive in order. */
void mailbox_send(size_t rank, RankMessage kind, const void *bytes, size_t length);
/* False if no letter has arrived. The caller frees its bytes. */
bool mailbox_receive(Letter *letter);
/* Moves on whatever is partly sent or received, and returns whether there is any. */
bool mailbox_is_busy(void);

#endif
