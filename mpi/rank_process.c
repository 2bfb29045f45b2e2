#include "rank_process.h"

#include "cli.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only rank 0 speaks to the user. */
static void take_place(int link, int last_words) {
  Message place;
  if (!channel_receive(link, &place))
    _exit(EXIT_BAD_INPUT);
  memcpy(&this_rank, place.bytes, sizeof this_rank);
  free(place.bytes);
  this_rank.link = this_rank.count > 1 ? link : -1;
  if (this_rank.number) {
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    dup2(last_words, STDERR_FILENO);
  }
}

bool rank_process_fork(RankProcess *process) {
  int ends[2];
  process->last_words = memfd_create("stderr", MFD_CLOEXEC);
  process->id = process->last_words >= 0 && channel_open(ends) ? fork() : -1;
  if (process->id < 0) {
    perror("lakatos: cannot start a process");
    _exit(EXIT_BAD_INPUT);
  }
  close(ends[process->id > 0]);
  process->link = ends[!process->id];
  if (process->id)
    return false;
  /* If the relay is killed, the command stops as it would at a time limit, and saves its work. */
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  take_place(process->link, process->last_words);
  return true;
}

void rank_process_post(RankProcess *process, RankMessage kind, const void *bytes, size_t length) {
  VEC_PUSH(process->backlog,
           (Message){SENT_RANKS, (int)kind, length, length ? duplicate(bytes, length, 1) : NULL});
  rank_process_flush(process);
}

bool rank_process_flush(RankProcess *process) {
  for (; process->next < process->backlog.count; process->next++, process->sent = 0) {
    const Message *message = &process->backlog.items[process->next];
    if (process->link >= 0 && !channel_send_some(process->link, message, &process->sent))
      return false;
    free(message->bytes);
  }
  process->backlog.count = process->next = 0;
  return true;
}

int rank_process_finish(RankProcess *process) {
  enum { SHELL_SIGNAL_STATUS = 128 };
  int status = 0;
  close(process->link);
  process->link = -1;
  TEMP_FAILURE_RETRY(waitpid(process->id, &status, 0));
  return WIFSIGNALED(status) ? SHELL_SIGNAL_STATUS + WTERMSIG(status) : WEXITSTATUS(status);
}

Bytes rank_process_last_words(const RankProcess *process) {
  char tail[1024];
  off_t start = MAX(lseek(process->last_words, 0, SEEK_END) - (off_t)sizeof tail, 0);
  ssize_t length = pread(process->last_words, tail, sizeof tail, start) - 1;
  Bytes line = {0};
  if (length > 0) {
    const char *before = memrchr(tail, '\n', (size_t)length), *first = before ? before + 1 : tail;
    VEC_APPEND(line, first, (size_t)(tail + length - first));
  }
  return line;
}
