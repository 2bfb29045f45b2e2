/* Records a command's batches for replay.c. It takes the arguments of `lakatos`, and writes the
 * trace to the file that TRACE names. Times are CPU times, so a loaded machine will do.
 *
 * It stands in for the hub of two ranks. The first does every job, one to a parcel. The second
 * reads all their outcomes, and does one job in 64 as well. So it shows what a rank among many
 * pays: for the work that none can share, and for jobs whose nodes it must make again.
 *
 *   batch JOBS MOST_AT_ONCE SECONDS_BEFORE SECOND_RANKS_SECONDS_BEFORE
 *   job BYTES SECONDS SECOND_RANKS_SECONDS_OR_0
 *   end SECONDS_AFTER */
#include "cli.h"
#include "rank_process.h"
#include "runtime/channel.h"

#include <signal.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { SAMPLING = 64 };

typedef struct {
  RankProcess process;
  JobRequest request;
} RecordedRank;

static void tell(const RecordedRank *rank, RankMessage kind, const void *bytes, size_t length) {
  channel_send(rank->process.link, SENT_RANKS, (int)kind, bytes, length);
}

/* Appends the parcel that comes with it. False once the command has ended. */
static bool await_request(RecordedRank *rank, Bytes *parcels) {
  Message message;
  if (!channel_receive(rank->process.link, &message))
    return false;
  const JobRequest *request = (const JobRequest *)message.bytes;
  bool goes_on = request->most;
  rank->request = *request;
  if (parcels)
    VEC_APPEND(*parcels, message.bytes + sizeof *request, message.length - sizeof *request);
  free(message.bytes);
  return goes_on;
}

static bool do_job(RecordedRank *rank, uint32_t job, Bytes *parcels) {
  tell(rank, RANK_GRANT, &(JobRange){job, 1}, sizeof(JobRange));
  return await_request(rank, parcels);
}

static bool record_batch(RecordedRank ranks[2], FILE *trace) {
  static size_t jobs_so_far;
  if (!await_request(&ranks[0], NULL) || !await_request(&ranks[1], NULL))
    return false;
  const JobRequest *request = &ranks[0].request;
  fprintf(trace, "batch %u %u %.6f %.6f\n", request->jobs, request->most,
          ranks[0].request.cpu_seconds, ranks[1].request.cpu_seconds);
  Bytes parcels = {0};
  bool goes_on = true;
  for (uint32_t job = 0; goes_on && job < request->jobs; job++) {
    size_t before = parcels.count;
    bool sampled = ++jobs_so_far % SAMPLING == 0;
    goes_on = do_job(&ranks[0], job, &parcels) && (!sampled || do_job(&ranks[1], job, NULL));
    fprintf(trace, "job %zu %.6f %.6f\n", parcels.count - before, ranks[0].request.cpu_seconds,
            sampled ? ranks[1].request.cpu_seconds : 0);
  }
  for (size_t i = 0; i < 2; i++)
    tell(&ranks[i], RANK_PARCELS, parcels.items, parcels.count);
  VEC_FREE(parcels);
  fflush(trace);
  return goes_on;
}

/* Of a process and its first child, which is its worker. */
static double cpu_seconds(pid_t process) {
  clockid_t clock;
  struct timespec used;
  if (clock_getcpuclockid(process, &clock) || clock_gettime(clock, &used))
    return 0;
  char text[64];
  snprintf(text, sizeof text, "/proc/%d/task/%d/children", process, process);
  FILE *children = fopen(text, "r");
  pid_t child = children && fgets(text, sizeof text, children) ? (pid_t)strtol(text, NULL, 10) : 0;
  if (children)
    fclose(children);
  return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec + (child ? cpu_seconds(child) : 0);
}

void start_ranks(void) {
  RecordedRank ranks[2] = {0};
  const char *path = getenv("TRACE");
  FILE *trace = path ? fopen(path, "w") : NULL;
  if (!trace) {
    fputs("usage: TRACE=FILE bench_record learn TASK [OPTION...]\n", stderr);
    exit(EXIT_BAD_INPUT);
  }
  for (size_t i = 0; i < 2; i++) {
    if (rank_process_fork(&ranks[i].process))
      return;
    tell(&ranks[i], RANK_PLACE, &(Rank){.number = i, 2, 1, 1}, sizeof(Rank));
  }
  double at_last_batch = 0;
  while (record_batch(ranks, trace))
    at_last_batch = MAX(at_last_batch, cpu_seconds(ranks[0].process.id));
  int status = rank_process_finish(&ranks[0].process);
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  double in_all = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                  1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
  fprintf(trace, "end %.6f\n", in_all - at_last_batch);
  kill(ranks[1].process.id, SIGTERM);
  exit(fclose(trace) ? EXIT_BAD_INPUT : status);
}
