/* A message travels as packets, each of which arrives whole or not at all. So a worker may be
 * killed at any moment, and its parent can still add the packet that says how it ended. */
#include "runtime/channel.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PACKET_BYTES = 32 << 10 };

typedef struct {
  MessageKind kind;
  int number;
  size_t length; /* of the whole message */
} PacketHeader;

/* A host that has closed a standard stream may still print to its number. */
static int above_standard_streams(int descriptor) {
  if (descriptor > STDERR_FILENO)
    return descriptor;
  int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(descriptor);
  return moved;
}

bool channel_open(int ends[2]) {
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
    return false;
  ends[0] = above_standard_streams(ends[0]);
  ends[1] = above_standard_streams(ends[1]);
  if (ends[0] >= 0 && ends[1] >= 0)
    return true;
  close(MAX(ends[0], ends[1]));
  errno = EMFILE;
  return false;
}

static bool send_packets(int channel, const Message *message, size_t *sent, int flags) {
  size_t length = message->length;
  PacketHeader header = {message->kind, message->number, length};
  do {
    struct iovec parts[] = {
        {&header, sizeof header},
        {length ? message->bytes + *sent : NULL, MIN(length - *sent, PACKET_BYTES)}};
    struct msghdr packet = {.msg_iov = parts, .msg_iovlen = COUNT_OF(parts)};
    if (TEMP_FAILURE_RETRY(sendmsg(channel, &packet, MSG_NOSIGNAL | flags)) < 0)
      return false;
    *sent += parts[1].iov_len;
  } while (*sent < length);
  return true;
}

bool channel_send(int channel, MessageKind kind, int number, const void *bytes, size_t length) {
  return send_packets(channel, &(Message){kind, number, length, (char *)bytes}, &(size_t){0}, 0);
}

bool channel_send_some(int channel, const Message *message, size_t *sent) {
  return send_packets(channel, message, sent, MSG_DONTWAIT) || errno != EAGAIN;
}

void channel_signal(int channel, MessageKind kind, int number) {
  /* Makes room, in case a slow reader has let the buffer fill. */
  setsockopt(channel, SOL_SOCKET, SO_SNDBUF, &(int){INT_MAX}, sizeof(int));
  send(channel, &(PacketHeader){kind, number, 0}, sizeof(PacketHeader),
       MSG_NOSIGNAL | MSG_DONTWAIT);
}

/* A peer that ends with packets unread causes one ECONNRESET, ahead of what it had sent. */
static ssize_t receive_packet(int channel, PacketHeader *header, struct iovec body, int flags) {
  struct iovec parts[] = {{header, sizeof *header}, body};
  struct msghdr packet = {.msg_iov = parts, .msg_iovlen = COUNT_OF(parts)};
  ssize_t count;
  do {
    errno = 0;
    count = recvmsg(channel, &packet, flags);
  } while (count < 0 && (errno == EINTR || errno == ECONNRESET));
  return count - (ssize_t)sizeof *header;
}

bool channel_receive(int channel, Message *message) {
  PacketHeader header;
  if (receive_packet(channel, &header, (struct iovec){0}, MSG_PEEK) < 0)
    return false;
  *message = (Message){header.kind, header.number, header.length, malloc(header.length + 1)};
  for (size_t have = 0; message->bytes;) {
    struct iovec rest = {message->bytes + have, message->length - have};
    ssize_t count = receive_packet(channel, &header, rest, 0);
    if (count < 0)
      break;
    have += (size_t)count;
    if (header.kind == SENT_END)
      *message = (Message){SENT_END, header.number, 0, message->bytes};
    if (have >= message->length) {
      message->bytes[message->length] = '\0';
      return true;
    }
  }
  free(message->bytes);
  return false;
}

bool channel_ready(int channel, int milliseconds) {
  return poll(&(struct pollfd){channel, POLLIN, 0}, 1, milliseconds) > 0;
}
