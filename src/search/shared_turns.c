/* A round of the parallel driver as a batch of jobs for many processes (runtime/sharing.h). A
 * parcel has how each of its turns ended, and then the calls of the background that they made. */
#include "search/driver_internal.h"

#include "base/hash.h"
#include "eval/shared_calls.h"
#include "runtime/sharing.h"
#include "runtime/threads.h"
#include "space/literals/vocabulary.h"

/* For each thread, a parcel has at most so many turns and steps: few enough to lose at a stop, and
 * enough that the threads seldom wait for each other. */
enum { PARCEL_TURNS = 16, PARCEL_WORK = 500000000 };

/* Followed by the progress of each job that it began, its paused nodes, the counterexamples that it
 * learned, and its findings. Of a local turn, nothing else is sent. */
typedef struct {
  long work;
  int64_t bound;
  TurnTally tally;
  uint32_t jobs, paused, learned;
  bool ends_search, is_local;
  size_t findings;
} TurnEnding;

typedef struct {
  long work;
  size_t tried;
} JobProgress;

/* A hash of what any turn may note for good, outside its Turn: limits that were met, which qualify
 * a proof or change later calls. Each changes only a few times in a search, and a turn that sees a
 * change is taken by every process. */
static uint64_t lasting_notes(const Database *database) {
  const Vocabulary *vocabulary = database->vocabulary;
  uint64_t notes[] = {database->ran_out_of_steps,
                      database->bound_a_blank,
                      database->loops_tabled,
                      database->postponed_a_call,
                      database->saw_order != NULL,
                      database->left_waiting != NULL,
                      database->any_goal ? database->any_goal->failures : 0,
                      database->floundered,
                      database->task->hooks.warned,
                      vocabulary && vocabulary->omission,
                      vocabulary && vocabulary->left_out_orders};
  uint64_t hash = hash_bytes(notes, sizeof notes);
  for (size_t i = 0; i < database->task->signatures.count; i++) {
    const Predicate *predicate = database->predicates.items[i];
    hash = hash_step(hash, (uint64_t)predicate->loop_checks << 32 | predicate->failures << 2 |
                               predicate->fills_stack << 1 | predicate->delays);
  }
  return hash;
}

static uint64_t round_state(const Driver *driver) {
  const DriverState *state = driver->state;
  uint64_t parts[] = {(uint64_t)driver->work,
                      (uint64_t)driver->bound,
                      driver->version,
                      driver->counterexamples.count,
                      (uint64_t)database_work(driver->database),
                      lasting_notes(driver->database)};
  uint64_t hash = hash_bytes(parts, sizeof parts);
  for (size_t i = 0; i < state->turns; i++)
    VEC_EACH (job, state->slots.items[i].jobs)
      hash = hash_step(hash_step(hash_step(hash, job->node->branches), job->first), job->end);
  return hash;
}

static void write_turn(const TurnSlot *slot, Bytes *bytes) {
  const Turn *turn = &slot->turn;
  TurnEnding ending = {.is_local = true};
  if (!turn->is_local)
    ending = (TurnEnding){turn->work,
                          turn->bound,
                          turn->tally,
                          .paused = (uint32_t)slot->paused.count,
                          (uint32_t)slot->learned.count,
                          turn->ends_search,
                          .findings = turn->findings.count};
  while (!turn->is_local && ending.jobs < slot->jobs.count && slot->jobs.items[ending.jobs].tried)
    ending.jobs++;
  bytes_add(bytes, &ending, sizeof ending);
  for (size_t i = 0; i < ending.jobs; i++) {
    const BranchRange *job = &slot->jobs.items[i];
    bytes_add(bytes, &(JobProgress){job->work, job->tried}, sizeof(JobProgress));
  }
  for (size_t i = 0; i < ending.paused; i++)
    bytes_add(bytes, &slot->paused.items[i], offsetof(PausedNode, made));
  bytes_add(bytes, slot->learned.items, ending.learned * sizeof *slot->learned.items);
  bytes_add(bytes, turn->findings.items, ending.findings);
}

static void read_turn(TurnSlot *slot, const Bytes *bytes, size_t *at) {
  const TurnEnding *ending = BYTES_TAKE(TurnEnding, bytes, at, 1);
  slot->turn = (Turn){.work = ending->work,
                      .bound = ending->is_local ? slot->turn.bound : ending->bound,
                      .tally = ending->tally,
                      .is_local = ending->is_local,
                      .ends_search = ending->ends_search};
  for (BranchRange *job = slot->jobs.items; job < slot->jobs.items + ending->jobs; job++) {
    const JobProgress *progress = BYTES_TAKE(JobProgress, bytes, at, 1);
    *job = (BranchRange){job->node, job->first + progress->tried, job->end, progress->work,
                         progress->tried};
  }
  for (size_t i = 0; i < ending->paused; i++) {
    VEC_PUSH(slot->paused, (PausedNode){0});
    size_t size = offsetof(PausedNode, made);
    memcpy(&VEC_LAST(slot->paused), bytes_take(bytes, at, size), size);
  }
  const uint32_t *learned = BYTES_TAKE(uint32_t, bytes, at, ending->learned);
  VEC_APPEND(slot->learned, learned, ending->learned);
  bytes_add(&slot->turn.findings, bytes_take(bytes, at, ending->findings), ending->findings);
}

typedef struct {
  const Driver *driver;
  VEC(TurnSlot *) slots;
} TurnsToTake;

static void take_listed_turn(void *data, size_t index, size_t thread) {
  const TurnsToTake *turns = data;
  TurnSlot *slot = turns->slots.items[index];
  uint64_t before = lasting_notes(turns->driver->database);
  take_turn_in_slot(turns->driver, slot, thread);
  slot->turn.is_local |= lasting_notes(turns->driver->database) != before;
}

static void take_listed_turns(TurnsToTake *turns) {
  parallel_for(turns->driver->run, turns->slots.count, take_listed_turn, turns);
  VEC_FREE(turns->slots);
}

static void perform_turns(void *data, JobRange jobs, Bytes *outcome) {
  const Driver *driver = data;
  TurnSlot *slots = driver->state->slots.items + jobs.first;
  TurnsToTake turns = {.driver = driver};
  for (size_t i = 0; i < jobs.count; i++)
    VEC_PUSH(turns.slots, &slots[i]);
  calls_record(driver->database);
  take_listed_turns(&turns);
  Bytes endings = {0};
  for (size_t i = 0; i < jobs.count; i++)
    write_turn(&slots[i], &endings);
  bytes_add(outcome, &endings.count, sizeof(size_t));
  bytes_add(outcome, endings.items, endings.count);
  VEC_FREE(endings);
  calls_write(driver->database, outcome);
}

/* The local turns come before the calls, since a call that is remembered notes nothing. */
static void absorb_turns(void *data, const Parcels *parcels) {
  const Driver *driver = data;
  TurnsToTake local = {.driver = driver};
  VEC_EACH (parcel, *parcels)
    for (size_t i = 0, at = sizeof(size_t); !parcel->is_own && i < parcel->jobs.count; i++) {
      TurnSlot *slot = &driver->state->slots.items[parcel->jobs.first + i];
      read_turn(slot, &parcel->outcome, &at);
      if (slot->turn.is_local)
        VEC_PUSH(local.slots, slot);
    }
  take_listed_turns(&local);
  VEC_EACH (parcel, *parcels) {
    size_t at = 0, endings = *BYTES_TAKE(size_t, &parcel->outcome, &at, 1);
    at += endings;
    if (!run_stopped(driver->run))
      calls_read(driver->database, &parcel->outcome, &at);
  }
}

void share_turns(Driver *driver) {
  const DriverState *state = driver->state;
  long each = MAX(1, MIN(PARCEL_WORK / state->turn_work, PARCEL_TURNS));
  share_batch(driver->run,
              &(SharedBatch){driver, state->turns, round_state(driver), perform_turns, absorb_turns,
                             (size_t)(each * driver->run->options.threads)});
}
