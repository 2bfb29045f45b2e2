/* The shared library's connection to its server (server/server.c).
 *
 * A worker must see the world as its host does. The working directory goes with each request.
 * The rest is inherited when the server starts, so a host that has changed gets a new server. */
#include "api/launch.h"

#include "base/hash.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char worker_path[PATH_MAX + sizeof WORKER_PATH];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
  int socket;
  ino_t inode;          /* tells the socket from whatever the host has since put in its place */
  pid_t host;           /* differs in a fork of the host */
  uint64_t inheritance; /* a hash of all that the server inherited */
} server = {.socket = -1};

static void reset_lock(void) { lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER; }

/* Runs on loading, as the library's own path may be relative to the directory of that moment. */
__attribute__((constructor)) static void locate_worker(void) {
  Dl_info library;
  if (dladdr(worker_path, &library) && realpath(library.dli_fname, worker_path))
    memcpy(strrchr(worker_path, '/') + 1, WORKER_PATH, sizeof WORKER_PATH);
  pthread_atfork(NULL, NULL, reset_lock);
}

static ino_t inode_of(int descriptor) {
  struct stat about;
  return fstat(descriptor, &about) || !S_ISSOCK(about.st_mode) ? 0 : about.st_ino;
}

/* The server ends once its workers have. */
__attribute__((destructor)) static void dismiss_server(void) {
  if (server.socket >= 0 && inode_of(server.socket) == server.inode) {
    if (server.host == getpid())
      shutdown(server.socket, SHUT_RDWR);
    close(server.socket);
  }
  server.socket = -1;
}

static uint64_t hash_inheritance(void) {
  static const int LIMITS[] = {RLIMIT_AS, RLIMIT_DATA, RLIMIT_CPU, RLIMIT_NOFILE, RLIMIT_NPROC};
  long identity[] = {getpid(), geteuid(), getegid(), getpriority(PRIO_PROCESS, 0)};
  uint64_t hash = XXH3_64bits(identity, sizeof identity);
  cpu_set_t cores;
  if (!sched_getaffinity(getpid(), sizeof cores, &cores))
    hash = XXH3_64bits_withSeed(&cores, sizeof cores, hash);
  struct rlimit limit;
  for (size_t i = 0; i < COUNT_OF(LIMITS) && !getrlimit(LIMITS[i], &limit); i++)
    hash = hash_step(hash, limit.rlim_cur);
  for (char **entry = environ; entry && *entry; entry++)
    hash = XXH3_64bits_withSeed(*entry, strlen(*entry), hash);
  return hash;
}

/* Returns 0 or an errno. The program's first process only starts the server, and ends. */
static int spawn(int socket) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  pid_t starter;
  int error = posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
  if (!error)
    error = posix_spawn(&starter, worker_path, &actions, NULL, (char *[]){worker_path, NULL},
                        environ ? environ : (char *[]){NULL});
  posix_spawn_file_actions_destroy(&actions);
  if (!error)
    TEMP_FAILURE_RETRY(waitpid(starter, NULL, 0));
  return error;
}

static bool start_server(uint64_t inheritance) {
  int ends[2];
  dismiss_server();
  if (!channel_open(ends))
    return false;
  int error = spawn(ends[1]);
  close(ends[1]);
  server = (__typeof__(server)){ends[0], inode_of(ends[0]), getpid(), inheritance};
  errno = error;
  return !error;
}

/* Sends the worker's end of the channel, and the working directory if there is one. */
static bool ask_for_worker(int channel, int directory) {
  int sent[] = {channel, directory};
  size_t bytes = sent[1] < 0 ? sizeof *sent : sizeof sent;
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof sent)] = {0};
  struct msghdr packet = {.msg_iov = &(struct iovec){"", 1},
                          .msg_iovlen = 1,
                          .msg_control = control,
                          .msg_controllen = CMSG_SPACE(bytes)};
  struct cmsghdr *header = CMSG_FIRSTHDR(&packet);
  *header = (struct cmsghdr){
      .cmsg_len = CMSG_LEN(bytes), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  memcpy(CMSG_DATA(header), sent, bytes);
  return TEMP_FAILURE_RETRY(sendmsg(server.socket, &packet, MSG_NOSIGNAL)) > 0;
}

int launch_worker(int directory, WorkOutcome *outcome) {
  int ends[2];
  if (!channel_open(ends)) {
    outcome_fail(outcome, LAKATOS_SYSTEM, "cannot start a process: %s", strerror(errno));
    return -1;
  }
  uint64_t inheritance = hash_inheritance();
  pthread_mutex_lock(&lock);
  bool usable = server.inheritance == inheritance && inode_of(server.socket) == server.inode;
  bool asked = (usable && ask_for_worker(ends[1], directory)) ||
               (start_server(inheritance) && ask_for_worker(ends[1], directory));
  pthread_mutex_unlock(&lock);
  if (!asked) {
    outcome_fail(outcome, LAKATOS_SYSTEM, "cannot start %s: %s", worker_path, strerror(errno));
    close(ends[0]);
  }
  close(ends[1]);
  return asked ? ends[0] : -1;
}

int launch_finish(int channel, int reported) {
  /* Closing is not enough if the host has forked meanwhile. */
  shutdown(channel, SHUT_RDWR);
  close(channel);
  return reported;
}
