/* The only code that calls MPI, whose errors end the whole job. */
#include "mailbox.h"

#include <limits.h>
#include <mpi.h>
#include <sched.h>

typedef struct {
  MPI_Request request;
  void *bytes;
} Transfer;

static VEC(Transfer) outgoing;
static Letter incoming;
static MPI_Request arrival = MPI_REQUEST_NULL;

/* Ranks that may run on the same cores divide them. */
static void divide_host(Rank *rank) {
  MPI_Comm host;
  int neighbours;
  cpu_set_t own;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_size(host, &neighbours);
  CPU_ZERO(&own);
  sched_getaffinity(0, sizeof own, &own);
  cpu_set_t *all = NEW(cpu_set_t, (size_t)neighbours);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, host);
  MPI_Comm_free(&host);
  long rivals = 0;
  for (cpu_set_t *other = all; other < all + neighbours; other++) {
    CPU_AND(other, other, &own);
    rivals += CPU_COUNT(other) > 0;
  }
  free(all);
  rank->neighbours = (size_t)neighbours;
  rank->threads = MAX(1, CPU_COUNT(&own) / MAX(1, rivals));
}

Rank mailbox_open(void) {
  int number, count;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &number);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  Rank rank = {.number = (size_t)number, (size_t)count};
  divide_host(&rank);
  return rank;
}

void mailbox_close(void) { MPI_Finalize(); }

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows of no way to end one but waiting. */

void mailbox_send(size_t rank, RankMessage kind, const void *bytes, size_t length) {
  if (length > INT_MAX)
    out_of_memory();
  Transfer transfer = {.bytes = length ? duplicate(bytes, length, 1) : NULL};
  MPI_Isend(transfer.bytes, (int)length, MPI_BYTE, (int)rank, (int)kind, MPI_COMM_WORLD,
            &transfer.request);
  VEC_PUSH(outgoing, transfer);
}

static bool start_receiving(void) {
  MPI_Status about;
  int found = false, length;
  /* A probe that finds nothing takes in what has arrived, for the next one to find. */
  for (int tries = 0; tries < 2 && !found; tries++)
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &about);
  if (!found)
    return false;
  MPI_Get_count(&about, MPI_BYTE, &length);
  incoming = (Letter){(size_t)about.MPI_SOURCE, (RankMessage)about.MPI_TAG, {0}};
  VEC_RESERVE(incoming.bytes, length);
  incoming.bytes.count = (size_t)length;
  MPI_Irecv(incoming.bytes.items, length, MPI_BYTE, about.MPI_SOURCE, about.MPI_TAG, MPI_COMM_WORLD,
            &arrival);
  return true;
}

bool mailbox_receive(Letter *letter) {
  int arrived = false;
  if (arrival != MPI_REQUEST_NULL || start_receiving())
    MPI_Test(&arrival, &arrived, MPI_STATUS_IGNORE);
  *letter = incoming;
  return arrived;
}

bool mailbox_is_busy(void) {
  for (size_t i = outgoing.count; i--;) {
    int sent;
    MPI_Test(&outgoing.items[i].request, &sent, MPI_STATUS_IGNORE);
    if (sent) {
      free(outgoing.items[i].bytes);
      outgoing.items[i] = outgoing.items[--outgoing.count];
    }
  }
  return outgoing.count || arrival != MPI_REQUEST_NULL;
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
