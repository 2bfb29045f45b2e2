#include "runtime/sharing.h"

#include "base/hash.h"
#include "base/numbers.h"

enum { TICK_MILLISECONDS = 5, PARTING_MILLISECONDS = 50 };

Rank this_rank = {.link = -1, .count = 1, .neighbours = 1};

typedef struct Sharing {
  ParcelLog *log;
  JobRequest request;
  double answered; /* in thread_seconds(), when the hub last did */
} Sharing;

typedef enum { JOB_UNSEEN, JOB_RECEIVED, JOB_OWN } JobOrigin;

typedef struct {
  Run *run;
  const SharedBatch *batch;
  Bytes parcels;
  JobOrigin *origins;
  size_t seen;
} OpenBatch;

void sharing_start(Run *run, ParcelLog *log) {
  if (!log && this_rank.link < 0)
    return;
  run->sharing = NEW(Sharing, 1);
  *run->sharing = (Sharing){log, .request.signature = run->input_digest};
}

bool sharing_end(Run *run) {
  free(run->sharing);
  run->sharing = NULL;
  return !run->follows;
}

bool ranks_can_read(Run *run, const char *path) {
  return this_rank.count == 1 || (strcmp(path, "-") != 0 && strcmp(path, "/dev/stdin") != 0) ||
         run_fail(run, LAKATOS_BAD_USAGE,
                  "only rank 0 has standard input; save the table in a file that all can read");
}

size_t sharing_ranks(const Run *run) { return run->sharing ? this_rank.count : 1; }

bool sharing_is_replaying(const Run *run) {
  const Sharing *sharing = run->sharing;
  return sharing && sharing->log && sharing->log->has_more;
}

static void note_parcel(OpenBatch *open, const ParcelHeader *parcel, JobOrigin origin) {
  assert(parcel->jobs.first + parcel->jobs.count <= open->batch->jobs);
  for (size_t i = 0; i < parcel->jobs.count; i++)
    open->origins[parcel->jobs.first + i] = origin;
  open->seen += parcel->jobs.count;
}

static void log_parcel(const Sharing *sharing, const ParcelHeader *parcel) {
  if (sharing->log)
    sharing->log->add(sharing->log->data, parcel);
}

static void replay_parcels(OpenBatch *open) {
  const Sharing *sharing = open->run->sharing;
  while (open->seen < open->batch->jobs && sharing_is_replaying(open->run)) {
    const ParcelHeader *parcel =
        sharing->log->replay(sharing->log->data, sharing->request.signature);
    if (!parcel)
      return;
    parcel_copy(&open->parcels, parcel);
    note_parcel(open, parcel, JOB_RECEIVED);
  }
}

/* Appends a parcel, unless the run stops meanwhile. */
static void perform_jobs(OpenBatch *open, JobRange jobs, Bytes *parcels) {
  Sharing *sharing = open->run->sharing;
  size_t start = parcels->count;
  bytes_add(parcels, &(ParcelHeader){sharing->request.signature, jobs, 0}, sizeof(ParcelHeader));
  open->batch->perform(open->batch->data, jobs, parcels);
  ParcelHeader *parcel = (ParcelHeader *)(parcels->items + start);
  parcel->size = parcels->count - start - sizeof *parcel;
  note_parcel(open, parcel, JOB_OWN);
  if (run_stopped(open->run))
    parcels->count = start;
  else
    log_parcel(sharing, parcel);
}

static void work_alone(OpenBatch *open) {
  const JobRequest *request = &open->run->sharing->request;
  for (JobRange jobs = {0}; jobs.first < request->jobs && !run_stopped(open->run);) {
    while (jobs.count < request->most && jobs.first + jobs.count < request->jobs &&
           !open->origins[jobs.first + jobs.count])
      jobs.count++;
    if (jobs.count)
      perform_jobs(open, jobs, &open->parcels);
    jobs = (JobRange){jobs.first + MAX(jobs.count, 1), 0};
  }
}

static double thread_seconds(void) {
  struct timespec used;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static void send_request(Run *run, const Bytes *parcels) {
  JobRequest *request = &run->sharing->request;
  request->cpu_seconds = thread_seconds() - run->sharing->answered;
  Bytes message = {0};
  bytes_add(&message, request, sizeof *request);
  VEC_APPEND(message, parcels->items, parcels->count);
  channel_send(this_rank.link, SENT_RANKS, RANK_REQUEST, message.items, message.count);
  VEC_FREE(message);
}

/* False if the run stops first. Rank 0 then asks for the parcels that the hub has so far. */
static bool await_hub(Run *run, Message *message) {
  while (!run_stopped(run))
    if (channel_ready(this_rank.link, TICK_MILLISECONDS)) {
      run->sharing->answered = thread_seconds();
      if (channel_receive(this_rank.link, message))
        return true;
      run_stop(run, STOP_INTERRUPTED);
    }
  if (run->follows)
    return false;
  run->sharing->request.most = 0;
  send_request(run, &(Bytes){0});
  while (channel_ready(this_rank.link, PARTING_MILLISECONDS) &&
         channel_receive(this_rank.link, message)) {
    if (message->number == RANK_PARCELS)
      return true;
    free(message->bytes);
  }
  return false;
}

/* False if they are of another path. */
static bool receive_parcels(OpenBatch *open, const Bytes *parcels, size_t at) {
  Sharing *sharing = open->run->sharing;
  while (at < parcels->count) {
    const ParcelHeader *parcel = parcel_take(parcels, &at);
    if (parcel->signature != sharing->request.signature)
      return run_fail(open->run, LAKATOS_BAD_INPUT,
                      "its input, or its path through the search, is not rank 0's");
    if (!open->origins[parcel->jobs.first]) {
      note_parcel(open, parcel, JOB_RECEIVED);
      log_parcel(sharing, parcel);
    }
  }
  return true;
}

static void take_grant(OpenBatch *open, const Bytes *grant) {
  size_t at = 0;
  JobRange jobs = *BYTES_TAKE(JobRange, grant, &at, 1);
  receive_parcels(open, grant, at);
  Bytes parcel = {0};
  perform_jobs(open, jobs, &parcel);
  if (parcel.count)
    send_request(open->run, &parcel);
  VEC_FREE(parcel);
}

static void work_with_ranks(OpenBatch *open) {
  send_request(open->run, &open->parcels);
  VEC_FREE(open->parcels);
  for (Message message; !open->parcels.items && await_hub(open->run, &message);) {
    Bytes bytes = {message.bytes, message.length, message.length};
    if (message.number == RANK_GRANT)
      take_grant(open, &bytes);
    if (message.number == RANK_PARCELS && receive_parcels(open, &bytes, 0))
      open->parcels = bytes;
    else
      free(message.bytes);
  }
  /* Rank 0 has given the batch up. */
  if (open->seen < open->batch->jobs && !run_stopped(open->run))
    run_stop(open->run, STOP_INTERRUPTED);
}

static int by_first_job(const void *a, const void *b) {
  return COMPARE(((const Parcel *)a)->jobs.first, ((const Parcel *)b)->jobs.first);
}

static void absorb_parcels(const OpenBatch *open) {
  Parcels parcels = {0};
  for (size_t at = 0; at < open->parcels.count;) {
    const ParcelHeader *parcel = parcel_take(&open->parcels, &at);
    VEC_PUSH(parcels, (Parcel){parcel->jobs,
                               open->origins[parcel->jobs.first] == JOB_OWN,
                               {(char *)(parcel + 1), .count = parcel->size}});
  }
  VEC_SORT(parcels, by_first_job);
  open->batch->absorb(open->batch->data, &parcels);
  VEC_FREE(parcels);
}

void share_batch(Run *run, const SharedBatch *batch) {
  if (run_stopped(run) || !batch->jobs)
    return;
  JobRequest *request = &run->sharing->request;
  uint64_t path[] = {request->signature, batch->state, batch->jobs};
  *request = (JobRequest){request->batch + 1,       hash_bytes(path, sizeof path),
                          (uint32_t)batch->jobs,    (uint32_t)run->options.threads,
                          (uint32_t)batch->at_once, .keeps_log = run->sharing->log};
  OpenBatch open = {run, batch, .origins = NEW(JobOrigin, batch->jobs)};
  replay_parcels(&open);
  (this_rank.link < 0 ? work_alone : work_with_ranks)(&open);
  absorb_parcels(&open);
  VEC_FREE(open.parcels);
  free(open.origins);
  if (run_stopped(run))
    sharing_end(run);
}

static void state_decision(void *data, JobRange jobs, Bytes *outcome) {
  (void)jobs;
  const Bytes *decision = data;
  bytes_add(outcome, decision->items, decision->count);
}

static void adopt_decision(void *data, const Parcels *parcels) {
  const Bytes *decision = data;
  VEC_EACH (parcel, *parcels)
    memcpy(decision->items, parcel->outcome.items, decision->count);
}

void share_decision(Run *run, void *decision, size_t size) {
  if (run->sharing && size)
    share_batch(run, &(SharedBatch){&(Bytes){decision, .count = size}, 1, size, state_decision,
                                    adopt_decision, 1});
}
