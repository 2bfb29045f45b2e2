/* A new worker reads what conversation.c sends. */
#include "api/commands.h"

#include "api/batch/batch.h"
#include "api/conversation.h"
#include "api/warm_start.h"
#include "runtime/file.h"
#include "runtime/processes.h"
#include "runtime/worker.h"
#include "source/database/relational.h"

#include <unistd.h>

static const struct {
  const char *name;
  void (*perform)(Run *run, const char *const *arguments);
} COMMANDS[] = {
#define WORKER_COMMAND(name) {#name, command_##name},
#include "api/commands.def"
};

typedef struct {
  Options options;
  ProvidedFiles files;
  const char *command, *arguments[MOST_ARGUMENTS + 1];
  int host;
  Stop stop;
  Batch batch;
} Request;

static void take_part(Request *request, const Message *message) {
  char *bytes = message->bytes;
  size_t name_bytes = (size_t)message->number + 1;
  if (message->kind == SENT_SETTING) {
    free(options_set(&request->options, bytes, bytes + name_bytes));
    VEC_PUSH(request->batch.settings, (Setting){bytes, bytes + name_bytes});
  } else if (message->kind == SENT_TASK)
    VEC_PUSH(request->batch.paths, hide_password(bytes));
  else if (message->kind == SENT_FILE)
    VEC_PUSH(request->files,
             (ProvidedFile){bytes, bytes + name_bytes, message->length - name_bytes});
  else if (message->kind == SENT_ARGUMENT)
    request->arguments[message->number] = hide_password(bytes);
  else if (message->kind == SENT_STOP)
    request->stop = (Stop)message->number;
  else {
    request->command = bytes;
    request->host = message->number;
  }
}

static void perform_command(Run *run, void *data) {
  const Request *request = data;
  if (run->follows && strcmp(request->command, "learn") != 0)
    return;
  if (strcmp(request->command, "recheck") != 0)
    warn_of_unread_options(run, request->command, request->arguments[0]);
  for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
    if (!strcmp(COMMANDS[i].name, request->command))
      COMMANDS[i].perform(run, request->arguments);
  warm_start_note_use();
}

static void perform_batch(Run *run, void *data) {
  Batch *batch = &((Request *)data)->batch;
  if (!batch_start(batch, run))
    return;
  (run->follows ? batch_learn_for_rank_0 : batch_learn_in_parallel)(batch);
  batch_finish(batch);
}

/* By default a rank has its share of its machine. */
static void take_share_of_machine(Options *options) {
  if (!options->threads)
    options->threads = this_rank.threads;
  if (!options->memory && this_rank.neighbours > 1)
    options->memory = MAX(1, (long)(default_memory_limit() / (double)this_rank.neighbours) >> 20);
}

void serve_request(int channel) {
  Request request = {0};
  options_init(&request.options);
  for (Message message; !request.command; take_part(&request, &message))
    if (!channel_receive(channel, &message))
      out_of_memory(); /* or else the host is gone, and the reason does not matter */
  prefer_large_heap_pages();
  file_keep_directory();
  take_share_of_machine(&request.options);
  bool is_batch = !strcmp(request.command, "learn_many");
  /* Those limits are each task's, which takes them from the settings. */
  if (is_batch)
    request.options.timeout = request.options.memory = 0;
  Run *run = run_new(&request.options);
  run->files = request.files;
  /* The host's own child has its descriptors. */
  run->host = request.host == getppid() ? 0 : request.host;
  run->channel = channel;
  run->stop = request.stop;
  run->follows = this_rank.number;
  worker_run(run, is_batch ? perform_batch : perform_command, &request);
}
