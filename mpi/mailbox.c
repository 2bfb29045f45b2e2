/* The only code that calls MPI, whose errors end the whole job. */
#include "mailbox.h"

#include <limits.h>
#include <mpi.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* MPI has nothing to sleep on, so a letter to a rank on the same machine comes with this signal.
 * A process that does not expect it ignores it. */
enum { WAKING_SIGNAL = SIGURG };

typedef struct {
  MPI_Request request;
  void *bytes;
} Transfer;

static VEC(Transfer) outgoing;
static Letter incoming;
static MPI_Request arrival = MPI_REQUEST_NULL;
static pid_t *processes;     /* by rank; 0 for those that no signal reaches, */
static size_t distant_ranks; /* which this counts */
static sigset_t while_napping;

/* What the ranks of one machine tell each other. */
typedef struct {
  cpu_set_t cores;
  size_t rank;
  pid_t process;
  ino_t namespace; /* in which that number holds; 0 if unknown */
} Neighbour;

static Neighbour *meet_neighbours(const Neighbour *own, size_t *count) {
  MPI_Comm host;
  int size;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_size(host, &size);
  Neighbour *all = NEW(Neighbour, *count = (size_t)size);
  MPI_Allgather(own, sizeof *own, MPI_BYTE, all, sizeof *own, MPI_BYTE, host);
  MPI_Comm_free(&host);
  return all;
}

/* Ranks that may run on the same cores divide them. This process, which only carries messages, may
 * then use any of the job's, so that it need not wait for its own rank's search to pause. */
static void share_machine(Rank *rank) {
  struct stat about;
  Neighbour own = {
      .rank = rank->number, getpid(), stat("/proc/self/ns/pid", &about) ? 0 : about.st_ino};
  sched_getaffinity(0, sizeof own.cores, &own.cores);
  Neighbour *all = meet_neighbours(&own, &rank->neighbours);
  cpu_set_t any = own.cores, common;
  long rivals = 0;
  processes = NEW(pid_t, rank->count);
  distant_ranks = rank->count;
  for (const Neighbour *other = all; other < all + rank->neighbours; other++) {
    CPU_AND(&common, &other->cores, &own.cores);
    CPU_OR(&any, &any, &other->cores);
    rivals += CPU_COUNT(&common) > 0;
    if (own.namespace && other->namespace == own.namespace) {
      processes[other->rank] = other->process;
      distant_ranks--;
    }
  }
  free(all);
  rank->threads = MAX(1, CPU_COUNT(&own.cores) / MAX(1, rivals));
  sched_setaffinity(0, sizeof any, &any);
}

static void wake(int signal_number) { (void)signal_number; }

/* It is blocked but in mailbox_nap(), and in MPI's threads for good. */
static void expect_waking(void) {
  sigset_t waking;
  sigemptyset(&waking);
  sigaddset(&waking, WAKING_SIGNAL);
  sigprocmask(SIG_BLOCK, &waking, &while_napping);
  sigdelset(&while_napping, WAKING_SIGNAL);
  signal(WAKING_SIGNAL, wake);
  prctl(PR_SET_TIMERSLACK, 1L);
}

Rank mailbox_open(void) {
  int number, count;
  expect_waking();
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &number);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  Rank rank = {.number = (size_t)number, (size_t)count};
  share_machine(&rank);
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
  if (processes[rank])
    kill(processes[rank], WAKING_SIGNAL);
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

bool mailbox_is_woken(void) { return !distant_ranks; }

void mailbox_nap(struct pollfd *also, double seconds) {
  ppoll(also, 1, &(struct timespec){0, (long)(1e9 * seconds)}, &while_napping);
}
