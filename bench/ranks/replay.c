/* Simulates a trace from record.c on many ranks of one thread, with the hub that lakatos-mpi has.
 *
 *   bench_replay LATENCY_MICROSECONDS RANKS... < TRACE
 *
 * A message takes the latency, its bytes at a gigabyte a second, and the whole nap of the relay
 * that receives it. The hub handles one message at a time. The start of MPI is left out. */
#include "hub.h"

#include <math.h>
#include <stdio.h>

static const double SECONDS_PER_BYTE = 1e-9, HUB_SECONDS_PER_MESSAGE = 10e-6;

typedef struct {
  double bytes, seconds;
} TracedJob;

typedef struct {
  size_t first_job;
  uint32_t jobs, most;
  double seconds_before; /* on each of many ranks */
} TracedBatch;

typedef struct {
  VEC(TracedBatch) batches;
  VEC(TracedJob) jobs;
  double seconds_after;
  double alone;    /* the whole command, in one process */
  double unshared; /* what each of many ranks repeats */
  double slowdown; /* of a job on one of those */
} Trace;

typedef struct {
  double sent;    /* its last request */
  double arrival; /* of that at the hub; infinite once the hub has taken it */
  JobRange done;
} SimulatedRank;

typedef struct {
  const Trace *trace;
  double latency, now;
  size_t batch;
  Hub hub;
  SimulatedRank *ranks;
} Simulation;

static bool read_trace(Trace *trace) {
  double sampled[2] = {0};
  for (char line[256]; fgets(line, sizeof line, stdin);) {
    double field[4];
    char *rest = line + strcspn(line, " ");
    for (size_t i = 0; i < COUNT_OF(field); i++)
      field[i] = strtod(rest, &rest);
    if (*line == 'b') {
      double before = fmax(field[2], field[3]);
      VEC_PUSH(trace->batches,
               (TracedBatch){trace->jobs.count, (uint32_t)field[0], (uint32_t)field[1], before});
      trace->alone += field[2];
      trace->unshared += before;
    } else if (*line == 'j') {
      VEC_PUSH(trace->jobs, (TracedJob){field[0], field[1]});
      trace->alone += field[1];
      sampled[0] += field[2] > 0 ? field[1] : 0;
      sampled[1] += field[2];
    } else {
      trace->alone += trace->seconds_after = field[0];
      trace->unshared += field[0];
      trace->slowdown = sampled[0] > 0 ? fmax(1, sampled[1] / sampled[0]) : 1;
      const TracedBatch *last = trace->batches.count ? &VEC_LAST(trace->batches) : NULL;
      /* A run that was stopped may leave its last batch unfinished. */
      trace->batches.count -= last && last->first_job + last->jobs > trace->jobs.count;
      return trace->batches.count;
    }
  }
  return false;
}

static TracedJob sum_of(const Simulation *simulation, JobRange jobs) {
  const Trace *trace = simulation->trace;
  const TracedJob *first = trace->jobs.items + trace->batches.items[simulation->batch].first_job;
  TracedJob sum = {0};
  for (size_t i = jobs.first; i < jobs.first + jobs.count; i++)
    sum = (TracedJob){sum.bytes + first[i].bytes, sum.seconds + first[i].seconds};
  return sum;
}

/* When a rank has a message that leaves now. */
static double receipt(const Simulation *simulation, size_t rank, double now) {
  return now + simulation->latency + relay_nap(now - simulation->ranks[rank].sent);
}

static void send_request(Simulation *simulation, size_t rank, double time, JobRange done) {
  double bytes = sum_of(simulation, done).bytes;
  simulation->ranks[rank] =
      (SimulatedRank){time, time + simulation->latency + bytes * SECONDS_PER_BYTE, done};
}

static void grant(void *data, size_t rank, const Bytes *message) {
  Simulation *simulation = data;
  JobRange jobs = *(const JobRange *)message->items;
  simulation->now += HUB_SECONDS_PER_MESSAGE;
  double seconds = sum_of(simulation, jobs).seconds * simulation->trace->slowdown;
  send_request(simulation, rank, receipt(simulation, rank, simulation->now) + seconds, jobs);
}

/* The rank has all the parcels at this time. It passes them on, and comes to the next batch. */
static void broadcast(Simulation *simulation, size_t rank, double time, double bytes) {
  size_t first = BROADCAST_FANOUT * rank + 1;
  for (size_t next = first; next < MIN(first + BROADCAST_FANOUT, simulation->hub.ranks); next++) {
    time += bytes * SECONDS_PER_BYTE;
    broadcast(simulation, next, receipt(simulation, next, time), bytes);
  }
  time = fmax(time + bytes * SECONDS_PER_BYTE, simulation->ranks[rank].sent);
  time += simulation->trace->batches.items[simulation->batch].seconds_before;
  send_request(simulation, rank, time, (JobRange){0});
}

static void end_batch(void *data, const Bytes *parcels) {
  (void)parcels;
  Simulation *simulation = data;
  JobRange all = {0, simulation->trace->batches.items[simulation->batch].jobs};
  double bytes = sum_of(simulation, all).bytes;
  if (++simulation->batch < simulation->trace->batches.count)
    broadcast(simulation, 0, simulation->now, bytes);
}

static void take_next_request(Simulation *simulation) {
  SimulatedRank *next = simulation->ranks;
  for (size_t rank = 1; rank < simulation->hub.ranks; rank++)
    next = simulation->ranks[rank].arrival < next->arrival ? &simulation->ranks[rank] : next;
  if (next->arrival > simulation->now)
    simulation->now = next->arrival + relay_nap(next->arrival - simulation->now);
  simulation->now += HUB_SECONDS_PER_MESSAGE;
  next->arrival = INFINITY;
  const TracedBatch *batch = &simulation->trace->batches.items[simulation->batch];
  struct {
    JobRequest request;
    ParcelHeader parcel;
  } message = {{simulation->batch + 1, .jobs = batch->jobs, 1, batch->most}, {.jobs = next->done}};
  hub_take_request(&simulation->hub, (size_t)(next - simulation->ranks),
                   &(Bytes){(char *)&message, .count = sizeof message});
}

static double simulate(const Trace *trace, size_t ranks, double latency) {
  Simulation simulation = {trace, latency, .ranks = NEW(SimulatedRank, ranks)};
  simulation.hub = (Hub){&simulation, grant, end_batch, .ranks = ranks};
  hub_start(&simulation.hub);
  broadcast(&simulation, 0, 0, 0);
  while (simulation.batch < trace->batches.count)
    take_next_request(&simulation);
  hub_free(&simulation.hub);
  free(simulation.ranks);
  return simulation.now + trace->seconds_after;
}

int main(int count, char **words) {
  static Trace trace;
  if (count < 3 || !read_trace(&trace)) {
    fputs("usage: bench_replay LATENCY_MICROSECONDS RANKS... < TRACE\n", stderr);
    return 2;
  }
  printf("%.1f s alone: %zu jobs in %zu batches, and %.2f s that every rank repeats\n"
         "a job takes %.2f times as long on one of many ranks\n"
         "ranks  simulated seconds  efficiency\n",
         trace.alone, trace.jobs.count, trace.batches.count, trace.unshared, trace.slowdown);
  for (int i = 2; i < count; i++) {
    size_t ranks = MAX(1, strtoul(words[i], NULL, 10));
    double seconds = simulate(&trace, ranks, 1e-6 * strtod(words[1], NULL));
    printf("%5zu  %17.2f  %9.0f%%\n", ranks, seconds, 100 * trace.alone / seconds / (double)ranks);
  }
}
