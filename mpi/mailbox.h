/* Messages between ranks. Nothing here waits in MPI, which would spin meanwhile. */
#ifndef LAKATOS_MPI_MAILBOX_H
#define LAKATOS_MPI_MAILBOX_H

#include "runtime/ranks.h"

#include <poll.h>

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
/* Waits for less than a second, or until the descriptor is ready or a neighbour sends a letter. */
void mailbox_nap(struct pollfd *also, double seconds);
/* Whether every letter ends a nap, since all the ranks are on this machine. */
bool mailbox_is_woken(void);

#endif
