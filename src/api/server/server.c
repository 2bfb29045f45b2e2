/* The program behind the shared library: an idle server that forks a worker for each command.
 *
 * Requests arrive on the standard input (host/launch_served.c). The server is not its host's child,
 * so the host's wait() never sees it, and it has a session of its own, so Ctrl-C is the host's to
 * handle. It watches the host's process, and ends with it. */
#include "api/commands.h"
#include "api/warm_start.h"
#include "runtime/processes.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REQUESTS, HOST, CHILDREN, SOURCES };

static struct pollfd sources[SOURCES];
static ProcessIds workers;
static VEC(int) channels; /* the workers' own ends, on which to say how they ended */

static void mask_children(int how, sigset_t *signals) {
  sigemptyset(signals);
  sigaddset(signals, SIGCHLD);
  sigprocmask(how, signals, NULL);
}

static _Noreturn void become_worker(int channel, int directory) {
  mask_children(SIG_UNBLOCK, &(sigset_t){0});
  for (size_t i = 0; i < SOURCES; i++)
    close(sources[i].fd);
  VEC_EACH (other, channels)
    close(*other);
  if (!fchdir(directory))
    close(directory);
  serve_request(channel);
}

static void start_worker(int channel, int directory) {
  pid_t worker = fork();
  if (!worker)
    become_worker(channel, directory);
  if (worker > 0) {
    VEC_PUSH(workers, worker);
    VEC_PUSH(channels, channel);
  } else {
    static const char CAUSE[] = "cannot start a process: the system has no room for it";
    channel_send(channel, SENT_ERROR, LAKATOS_SYSTEM, CAUSE, strlen(CAUSE));
    close(channel);
  }
  close(directory);
}

static void take_request(void) {
  int received[] = {-1, -1};
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof received)];
  struct msghdr packet = {.msg_iov = &(struct iovec){&(char){0}, 1},
                          .msg_iovlen = 1,
                          .msg_control = control,
                          .msg_controllen = sizeof control};
  if (recvmsg(sources[REQUESTS].fd, &packet, MSG_CMSG_CLOEXEC) <= 0) {
    close(sources[REQUESTS].fd);
    sources[REQUESTS].fd = -1;
    return;
  }
  const struct cmsghdr *header = CMSG_FIRSTHDR(&packet);
  if (header) {
    memcpy(received, CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));
    start_worker(received[0], received[1]);
  }
}

static void reap_workers(void) {
  struct signalfd_siginfo pending;
  while (read(sources[CHILDREN].fd, &pending, sizeof pending) > 0)
    continue;
  int status;
  for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
    for (size_t i = workers.count; i--;)
      if (workers.items[i] == ended) {
        int channel = channels.items[i];
        workers.items[i] = workers.items[--workers.count];
        channels.items[i] = channels.items[--channels.count];
        /* Only a worker that ended by itself has ended its own children. */
        if (status != W_EXITCODE(WORKER_EXIT + RUNNING, 0))
          end_children(workers);
        channel_signal(channel, SENT_END, status);
        shutdown(channel, SHUT_RDWR);
        close(channel);
      }
}

/* Lets go of all that the host passed down: its streams, its directory and its signal settings. */
static bool detach_from_host(void) {
  closefrom(STDERR_FILENO + 1);
  sigset_t signals;
  sigemptyset(&signals);
  sigprocmask(SIG_SETMASK, &signals, NULL);
  for (int number = 1; number < NSIG; number++)
    signal(number, number == SIGPIPE || number == SIGXFSZ ? SIG_IGN : SIG_DFL);
  sources[REQUESTS].fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(STDIN_FILENO);
  if (open("/dev/null", O_RDWR) != STDIN_FILENO || dup2(STDIN_FILENO, STDOUT_FILENO) < 0 ||
      dup2(STDIN_FILENO, STDERR_FILENO) < 0 || chdir("/"))
    return false;
  sources[HOST].fd = (int)syscall(SYS_pidfd_open, getppid(), 0);
  if (fork())
    return false;
  setsid();
  mask_children(SIG_BLOCK, &signals);
  sources[CHILDREN].fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
  return true;
}

int main(void) {
  if (getsockname(STDIN_FILENO, &(struct sockaddr){0}, &(socklen_t){sizeof(struct sockaddr)})) {
    fputs("This program is started by liblakatos. The command line is `lakatos`.\n", stderr);
    return 2;
  }
  if (!warm_start_enable() || !detach_from_host())
    _exit(0);
  adopt_orphans();
  for (size_t i = 0; i < SOURCES; i++)
    sources[i].events = POLLIN;
  while ((sources[REQUESTS].fd >= 0 || workers.count) && poll(sources, SOURCES, -1) > 0 &&
         !sources[HOST].revents) {
    if (sources[CHILDREN].revents)
      reap_workers();
    warm_start_if_wanted();
    if (sources[REQUESTS].revents)
      take_request();
  }
  end_children((ProcessIds){0});
  _exit(0);
}
