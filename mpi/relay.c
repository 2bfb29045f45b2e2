/* lakatos-mpi. The process that MPI starts forks the plain command line before it calls MPI, and
 * then only carries that child's messages. So no search shares a process with MPI, and the command
 * may fork its workers and trials as it always does. Rank 0's relay also has the hub. */
#include "base/clock.h"
#include "cli.h"
#include "hub.h"
#include "mailbox.h"
#include "rank_process.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
  Rank rank;
  RankProcess command;
  int status;
  Hub hub;
  bool is_working;        /* the command holds jobs, so nothing urgent can come for it */
  bool has_ended;         /* rank 0's command has */
  size_t departed;        /* the other ranks whose commands have */
  VEC(Letter) departures; /* those that the user has not heard of */
} Relay;

static volatile pid_t command_id;
static volatile sig_atomic_t is_stopping;

static void pass_signal(int number) {
  is_stopping = true;
  if (command_id)
    kill(command_id, number);
}

static void deliver(Relay *relay, RankMessage kind, const void *bytes, size_t length) {
  relay->is_working = kind == RANK_GRANT || kind == RANK_TASK;
  rank_process_post(&relay->command, kind, bytes, length);
}

static void pass_down_the_tree(const Relay *relay, RankMessage kind, const Bytes *bytes) {
  size_t first = BROADCAST_FANOUT * relay->rank.number + 1;
  for (size_t rank = first; rank < MIN(first + BROADCAST_FANOUT, relay->rank.count); rank++)
    mailbox_send(rank, kind, bytes->items, bytes->count);
}

static void grant(void *data, size_t rank, const Bytes *message) {
  if (rank)
    mailbox_send(rank, RANK_GRANT, message->items, message->count);
  else
    deliver(data, RANK_GRANT, message->items, message->count);
}

static void end_batch(void *data, const Bytes *parcels) {
  pass_down_the_tree(data, RANK_PARCELS, parcels);
  deliver(data, RANK_PARCELS, parcels->items, parcels->count);
}

static void end_job(Relay *relay) {
  pass_down_the_tree(relay, RANK_END, &(Bytes){0});
  relay->has_ended = true;
  if (command_id)
    kill(command_id, SIGTERM);
}

/* A rank that has ended is missed only if there is work that it would have shared. */
static void report_departures(Relay *relay) {
  if (!hub_has_open_batch(&relay->hub) || is_stopping)
    return;
  VEC_EACH (letter, relay->departures) {
    fprintf(stderr, "warning: rank %zu has dropped out, and the others do its work%s%.*s\n",
            letter->sender, letter->bytes.count ? "; it said: " : "", (int)letter->bytes.count,
            letter->bytes.count ? letter->bytes.items : "");
    VEC_FREE(letter->bytes);
  }
  relay->departures.count = 0;
}

static void note_departure(Relay *relay, Letter *letter) {
  relay->departed++;
  hub_lose_rank(&relay->hub, letter->sender);
  deliver(relay, RANK_LEFT, &letter->sender, sizeof letter->sender);
  VEC_PUSH(relay->departures, *letter);
  letter->bytes = (Bytes){0};
}

static void take_letter(Relay *relay, Letter letter) {
  if (letter.kind == RANK_REQUEST)
    hub_take_request(&relay->hub, letter.sender, &letter.bytes);
  else if (letter.kind == RANK_PARCELS)
    end_batch(relay, &letter.bytes);
  else if (letter.kind == RANK_LEFT)
    note_departure(relay, &letter);
  else if (letter.kind == RANK_END)
    end_job(relay);
  else
    deliver(relay, letter.kind, letter.bytes.items, letter.bytes.count);
  VEC_FREE(letter.bytes);
  if (!relay->has_ended)
    report_departures(relay);
}

static void finish_command(Relay *relay) {
  command_id = 0;
  relay->status = rank_process_finish(&relay->command);
  relay->is_working = false;
  if (!relay->rank.number) {
    end_job(relay);
    return;
  }
  Bytes words = rank_process_last_words(&relay->command);
  mailbox_send(0, RANK_LEFT, words.items, words.count);
  VEC_FREE(words);
}

static void listen_to_command(Relay *relay) {
  Message message;
  if (!channel_receive(relay->command.link, &message)) {
    finish_command(relay);
    return;
  }
  RankMessage kind = (RankMessage)message.number;
  size_t receiver = kind == RANK_TASK ? ((const TaskNote *)message.bytes)->rank : 0;
  Letter letter = {0, kind, {message.bytes, message.length, message.length}};
  relay->is_working = false;
  if (receiver == relay->rank.number)
    take_letter(relay, letter);
  else {
    mailbox_send(receiver, kind, message.bytes, message.length);
    free(message.bytes);
  }
}

static bool is_done(const Relay *relay) {
  return relay->has_ended && relay->command.link < 0 &&
         (relay->rank.number || relay->departed + 1 == relay->rank.count);
}

static void carry_messages(Relay *relay) {
  for (double active = clock_seconds();;) {
    for (Letter letter; mailbox_receive(&letter); active = clock_seconds())
      take_letter(relay, letter);
    bool busy = mailbox_is_busy();
    if (!busy && is_done(relay))
      return;
    bool can_doze = !busy && (mailbox_is_woken() || (relay->rank.number && relay->is_working));
    double nap = relay_nap(can_doze ? INFINITY : clock_seconds() - active);
    struct pollfd link = {relay->command.link,
                          rank_process_flush(&relay->command) ? POLLIN : POLLIN | POLLOUT, 0};
    mailbox_nap(&link, nap);
    if (link.revents & ~POLLOUT) {
      listen_to_command(relay);
      active = clock_seconds();
    }
  }
}

/* A launcher that cannot talk to this MPI starts each process as a job of its own. */
static void refuse_separate_copies(const Relay *relay) {
  static const char *const SIZES[] = {"SLURM_STEP_NUM_TASKS", "PMI_SIZE"};
  for (size_t i = 0; relay->rank.count == 1 && i < COUNT_OF(SIZES); i++) {
    const char *size = getenv(SIZES[i]);
    if (!size || strtol(size, NULL, 10) <= 1 || getenv("OMPI_COMM_WORLD_SIZE"))
      continue;
    fprintf(stderr,
            "lakatos: %s is %s, but MPI sees one process, so each would do all the work; start it "
            "with `srun --mpi=pmix`, or with the mpirun of the MPI that it was built with\n",
            SIZES[i], size);
    mailbox_close();
    _exit(EXIT_BAD_INPUT);
  }
}

void start_ranks(void) {
  Relay relay = {0};
  signal(SIGCHLD, SIG_DFL);
  if (rank_process_fork(&relay.command))
    return;
  command_id = relay.command.id;
  signal(SIGINT, pass_signal);
  signal(SIGTERM, pass_signal);
  relay.rank = mailbox_open();
  refuse_separate_copies(&relay);
  relay.hub = (Hub){&relay, grant, end_batch, .ranks = relay.rank.count};
  hub_start(&relay.hub);
  deliver(&relay, RANK_PLACE, &relay.rank, sizeof relay.rank);
  carry_messages(&relay);
  mailbox_close();
  _exit(relay.rank.number ? EXIT_SUCCESS : relay.status);
}
