#include "api/conversation.h"

#include "api/launch.h"
#include "api/output.h"
#include "base/clock.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 10 };
static const double PROGRESS_INTERVAL = 0.1;

typedef struct {
  const CommandCall *call;
  int channel, status;
  bool heard, told_to_stop;
  double started;
  lakatos_progress_t progress; /* its `seconds` are those of the last report */
  FILE *held;                  /* the streamed output, where no callback takes it */
  char *held_text;
  size_t held_length;
  WorkOutcome outcome, saving; /* the latter has only the error of a file that was not written */
} Conversation;

static void pass_cancellation(Conversation *talk) {
  if (*talk->call->cancelled && !talk->told_to_stop) {
    channel_signal(talk->channel, SENT_STOP, STOP_INTERRUPTED);
    talk->told_to_stop = true;
  }
}

/* If the worker dies meanwhile, its channel says how. */
static void send_request(Conversation *talk) {
  const CommandCall *call = talk->call;
  for (const RequestPart *part = call->parts; part; part = part->next)
    channel_send(talk->channel, part->kind, (int)strlen(part->bytes), part->bytes, part->length);
  if (call->timeout) {
    char setting[64];
    int length = snprintf(setting, sizeof setting, "timeout%c%s", '\0', call->timeout);
    channel_send(talk->channel, SENT_SETTING, (int)strlen(setting), setting, (size_t)length);
  }
  for (int i = 0; i < MOST_ARGUMENTS; i++)
    if (call->arguments[i])
      channel_send(talk->channel, SENT_ARGUMENT, i, call->arguments[i], strlen(call->arguments[i]));
  for (size_t i = 0; i < call->task_count; i++)
    channel_send(talk->channel, SENT_TASK, 0, call->tasks[i], strlen(call->tasks[i]));
  pass_cancellation(talk);
  channel_send(talk->channel, SENT_COMMAND, getpid(), call->command, strlen(call->command));
}

static bool fail_for_memory(Conversation *talk) {
  outcome_fail(&talk->outcome, LAKATOS_NO_MEMORY, "out of memory");
  return false;
}

static bool hold_output(Conversation *talk, const char *bytes, size_t length) {
  if (!talk->held)
    talk->held = open_memstream(&talk->held_text, &talk->held_length);
  return (talk->held && fwrite(bytes, 1, length, talk->held) == length) || fail_for_memory(talk);
}

static bool take_output(Conversation *talk, const Message *message) {
  const Callbacks *callbacks = &talk->call->callbacks;
  if (!callbacks->on_output)
    return hold_output(talk, message->bytes, message->length);
  errno = 0;
  if (callbacks->on_output(callbacks->output_data, message->bytes, message->length))
    return true;
  outcome_fail(&talk->outcome, LAKATOS_SYSTEM, "cannot write the output: %s",
               errno ? strerror(errno) : "the callback refused it");
  return false;
}

/* False once there is no more to wait for. */
static bool receive(Conversation *talk) {
  const Callbacks *callbacks = &talk->call->callbacks;
  Message message;
  if (!channel_receive(talk->channel, &message))
    return errno == ENOMEM && fail_for_memory(talk);
  bool more = talk->heard = true;
  if (message.kind == SENT_MESSAGE && callbacks->on_message)
    callbacks->on_message(callbacks->message_data, (lakatos_level_t)message.number, message.bytes);
  else if (message.kind == SENT_PROGRESS) {
    double reported = talk->progress.seconds;
    memcpy(&talk->progress, message.bytes, sizeof talk->progress);
    talk->progress.seconds = reported;
  } else if (message.kind == SENT_OUTPUT)
    more = take_output(talk, &message);
  else if (message.kind == SENT_SAVE)
    output_write(talk->call->directory, message.bytes, message.bytes + message.number + 1,
                 message.length - (size_t)message.number - 1, talk->call->cancelled, &talk->saving);
  else if (message.kind == SENT_END)
    talk->status = message.number;
  outcome_take(&talk->outcome, &message);
  return more && message.kind != SENT_END;
}

static void report_progress(Conversation *talk) {
  const Callbacks *callbacks = &talk->call->callbacks;
  double seconds = clock_seconds() - talk->started;
  if (!callbacks->on_progress || seconds < talk->progress.seconds + PROGRESS_INTERVAL)
    return;
  talk->progress.seconds = seconds;
  if (!callbacks->on_progress(callbacks->progress_data, &talk->progress))
    *talk->call->cancelled = true;
}

static Conversation converse(const CommandCall *call) {
  Conversation talk = {.call = call,
                       .status = -1,
                       .started = clock_seconds(),
                       .progress = {.best_cost = -1, .share_done = -1, .seconds_left = -1}};
  if ((talk.channel = launch_worker(call->directory, &talk.outcome)) < 0)
    return talk;
  send_request(&talk);
  while (!channel_ready(talk.channel, TICK_MILLISECONDS) || receive(&talk)) {
    report_progress(&talk);
    pass_cancellation(&talk);
  }
  talk.status = launch_finish(talk.channel, talk.status);
  Result *result = &talk.outcome.result;
  if (talk.held) {
    bool whole = !result->text || hold_output(&talk, result->text, strlen(result->text));
    if (whole & (fclose(talk.held) || !talk.held_text))
      fail_for_memory(&talk);
    free(result->text);
    result->text = talk.held_text;
  }
  return talk;
}

WorkOutcome call_worker(const CommandCall *call) {
  Conversation talk = converse(call);
  /* Only a server that died before it could fork leaves no word at all. Its successor will do. */
  if (!talk.heard && talk.status < 0 && !talk.outcome.error)
    talk = converse(call);
  outcome_settle(&talk.outcome, talk.status);
  if (talk.saving.error && !talk.outcome.error) {
    outcome_free(&talk.outcome);
    return talk.saving;
  }
  outcome_free(&talk.saving);
  return talk.outcome;
}
