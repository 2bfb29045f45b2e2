/* Learning many tasks in one command.
 *
 * One process owns the batch: it lists the tasks, prints each one's line of JSON and sums them up.
 * Learners, which are other processes, each take one task after another. A learner is an ordinary
 * client of lakatos.h, so a task is run, limited and contained just as it is alone. */
#ifndef LAKATOS_API_BATCH_BATCH_H
#define LAKATOS_API_BATCH_BATCH_H

#include "runtime/ranks.h"
#include "runtime/trials.h"

/* A learner hears of a stop within a tenth of a second, and its task then winds up. */
#define LEARNER_GRACE (0.1 + 2 * WINDING_UP_SECONDS)
#define NO_TASK SIZE_MAX

typedef struct {
  const char *name, *value;
} Setting;

typedef struct {
  VEC(const char *) paths;
  VEC(Setting) settings; /* the options, as they were given */

  Run *run;
  Rank rank;          /* each task is then learned by one process, which knows of no others */
  const char *folder; /* for the results, or NULL */
  json_t *summary;
  size_t ended, skipped;
} Batch;

/* Completes a batch that has its paths and settings. False if it has failed the run. */
bool batch_start(Batch *batch, Run *run);
/* Prints and counts a task's line, which it frees. */
void batch_take_line(Batch *batch, json_t *line);
void batch_finish(Batch *batch);
/* Runs learners on this machine until every task has a line, or the run stops. */
void batch_learn_in_parallel(Batch *batch);

/* Under MPI (rank_learners.c) */

/* On rank 0, in a trial: gives the others the tasks from `next` on, and writes their lines. */
void deal_tasks_to_ranks(Run *run, const Batch *batch, atomic_size_t *next);
/* On those: learns what they are given, until the run stops. */
void batch_learn_for_rank_0(Batch *batch);

/* The learner's side (learner.c) */

typedef struct {
  const Batch *batch;
  lakatos_t *handle;
  int input_log;
  json_t *messages; /* of the task in hand */
} TaskLearner;

/* For one of `neighbours` learners that share this machine's memory. It must not move afterwards.
 */
void learner_start(TaskLearner *learner, const Batch *batch, size_t neighbours);
/* Returns the task's line, from an earlier run if that still holds. */
json_t *learner_learn(TaskLearner *learner, size_t task, long threads);
/* The line of a task whose learner was lost. */
json_t *line_of_lost_task(const Batch *batch, size_t task, const WorkOutcome *learner);

#endif
