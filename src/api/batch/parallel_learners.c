/* A batch's learners on one machine. Each is a trial, and takes the next task as it runs dry. */
#include "api/batch/batch.h"

#include "api/batch/saved_results.h"

#include <sys/mman.h>

/* In memory that the processes share. */
typedef struct {
  atomic_size_t next;
  size_t in_hand[]; /* for each learner */
} TaskQueue;

typedef struct {
  Batch *batch;
  TaskQueue *queue;
  size_t number, learners;
  long threads; /* of all the learners together */
} LearnerPlace;

static void take_tasks(Run *run, void *data) {
  const LearnerPlace *place = data;
  size_t *task = &place->queue->in_hand[place->number];
  TaskLearner learner;
  run_extend_grace(run, LEARNER_GRACE);
  learner_start(&learner, place->batch, place->learners * place->batch->rank.neighbours);
  long share = (place->threads + (long)place->number) / (long)place->learners;
  while (!run_stopped(run) && (*task = place->queue->next++) < place->batch->paths.count) {
    json_t *line = learner_learn(&learner, *task, share);
    char *text = write_json_line(line);
    run_write(run, text, strlen(text));
    *task = NO_TASK;
    free(text);
    json_decref(line);
  }
}

static void deal_tasks(Run *run, void *data) {
  const LearnerPlace *place = data;
  deal_tasks_to_ranks(run, place->batch, &place->queue->next);
}

static void take_line(void *data, const char *bytes, size_t length) {
  const LearnerPlace *place = data;
  batch_take_line(place->batch, allocated(json_loadb(bytes, length, JSON_ALLOW_NUL, NULL)));
}

static void run_learners(Batch *batch, TaskQueue *queue) {
  Run *run = batch->run;
  size_t first = queue->next, count = MIN((size_t)run->options.threads, batch->paths.count - first);
  LearnerPlace *places = NEW(LearnerPlace, count);
  Trial *trials = NEW(Trial, count + 1);
  for (size_t i = 0; i < count; i++) {
    queue->in_hand[i] = NO_TASK;
    places[i] = (LearnerPlace){batch, queue, i, count, run->options.threads};
    trials[i] = (Trial){take_tasks, &places[i], .take_output = take_line};
  }
  trials[count] = (Trial){deal_tasks, places, .take_output = take_line};
  size_t processes = count + (batch->rank.link >= 0);
  trials_run(run, trials, processes, processes);
  outcome_free(&trials[count].outcome);
  if (queue->next == first)
    trial_pass_error(run, trials);
  for (size_t i = 0; i < count; i++) {
    /* A learner that was killed takes only its task in hand with it. */
    if (queue->in_hand[i] < batch->paths.count && !run_stopped(run))
      batch_take_line(batch, line_of_lost_task(batch, queue->in_hand[i], &trials[i].outcome));
    outcome_free(&trials[i].outcome);
  }
  free(places);
  free(trials);
}

void batch_learn_in_parallel(Batch *batch) {
  size_t bytes = sizeof(TaskQueue) + (size_t)batch->run->options.threads * sizeof(size_t);
  TaskQueue *queue = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (queue == MAP_FAILED)
    out_of_memory();
  while (queue->next < batch->paths.count && !run_stopped(batch->run))
    run_learners(batch, queue);
}
