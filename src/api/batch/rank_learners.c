/* A batch's learners on the other ranks of an MPI job, one on each. Rank 0 has a dealer, which
 * takes tasks from the queue for them and passes on their lines, just as a learner of its own
 * would. */
#include "api/batch/batch.h"

#include "api/batch/saved_results.h"
#include "runtime/ranks.h"

enum { TICK_MILLISECONDS = 5 };

static void send_note(int link, RankMessage kind, TaskNote note, const char *text) {
  Bytes message = {0};
  bytes_add(&message, &note, sizeof note);
  bytes_add(&message, text, strlen(text) + 1);
  channel_send(link, SENT_RANKS, (int)kind, message.items, message.count);
  VEC_FREE(message);
}

static bool await_message(const Run *run, int link, Message *message) {
  while (!run_stopped(run))
    if (channel_ready(link, TICK_MILLISECONDS))
      return channel_receive(link, message);
  return false;
}

void batch_learn_for_rank_0(Batch *batch) {
  const Rank *rank = &batch->rank;
  TaskLearner learner;
  run_extend_grace(batch->run, LEARNER_GRACE);
  learner_start(&learner, batch, rank->neighbours);
  send_note(rank->link, RANK_LINE, (TaskNote){rank->number, NO_TASK}, "");
  for (Message message; await_message(batch->run, rank->link, &message); free(message.bytes)) {
    const TaskNote *note = (const TaskNote *)message.bytes;
    while (batch->paths.count <= note->task)
      VEC_PUSH(batch->paths, NULL);
    batch->paths.items[note->task] = (const char *)(note + 1);
    json_t *line = learner_learn(&learner, note->task, batch->run->options.threads);
    char *text = write_json_line(line);
    send_note(rank->link, RANK_LINE, *note, text);
    free(text);
    json_decref(line);
  }
}

static void write_lost_task(Run *run, const Batch *batch, size_t task, size_t rank) {
  WorkOutcome lost = {0};
  outcome_fail(&lost, LAKATOS_CRASHED, "rank %zu ended while it was learning this task", rank);
  json_t *line = line_of_lost_task(batch, task, &lost);
  char *text = write_json_line(line);
  run_write(run, text, strlen(text));
  free(text);
  json_decref(line);
  outcome_free(&lost);
}

/* It ends once the queue is empty and no rank holds a task. */
void deal_tasks_to_ranks(Run *run, const Batch *batch, atomic_size_t *next) {
  size_t *in_hand = NEW(size_t, batch->rank.count), held = 0;
  for (size_t rank = 0; rank < batch->rank.count; rank++)
    in_hand[rank] = NO_TASK;
  Message message;
  while (!run_stopped(run) && (held || *next < batch->paths.count)) {
    if (!channel_ready(batch->rank.link, TICK_MILLISECONDS))
      continue;
    if (!channel_receive(batch->rank.link, &message))
      break;
    size_t rank = ((const TaskNote *)message.bytes)->rank, *task = &in_hand[rank];
    const char *line = message.bytes + sizeof(TaskNote);
    if (*task != NO_TASK && message.number == RANK_LEFT)
      write_lost_task(run, batch, *task, rank);
    else if (*task != NO_TASK)
      run_write(run, line, strlen(line));
    held -= *task != NO_TASK;
    if (message.number == RANK_LINE && (*task = (*next)++) < batch->paths.count) {
      send_note(batch->rank.link, RANK_TASK, (TaskNote){rank, *task}, batch->paths.items[*task]);
      held++;
    } else
      *task = NO_TASK;
    free(message.bytes);
  }
  free(in_hand);
}
