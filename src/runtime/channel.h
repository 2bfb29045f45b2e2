/* Messages between a worker process and whoever started it. Nothing here ends the process when
 * memory runs out, so the host may use it. */
#ifndef LAKATOS_RUNTIME_CHANNEL_H
#define LAKATOS_RUNTIME_CHANNEL_H

#include <stdbool.h>
#include <stddef.h>

/* What `number` and `bytes` hold is given beside each kind. */
typedef enum {
  /* To the worker. All but the last make up its request. */
  SENT_SETTING,  /* the name's length; an option's name, a NUL and its value */
  SENT_FILE,     /* the same for a path and its contents */
  SENT_ARGUMENT, /* its place; its text */
  SENT_TASK,     /* nothing; the path of one task of many */
  SENT_COMMAND,  /* the host's process; the command's name */
  SENT_STOP,     /* a Stop */
  /* From the worker. */
  SENT_MESSAGE,  /* a lakatos_level_t; the text */
  SENT_PROGRESS, /* nothing; a lakatos_progress_t */
  SENT_OUTPUT,   /* nothing; streamed output */
  SENT_SAVE,     /* as SENT_FILE, for a file to write */
  SENT_STATS,    /* nothing; a trial's Stats */
  SENT_GRACE,    /* the milliseconds that a trial now has to wind up in */
  SENT_ACTIVITY, /* nothing; see run_begin_activity() */
  SENT_TEXT,     /* nothing; the text of the next result */
  SENT_RESULT,   /* whether it succeeded; its fields as JSON */
  SENT_ERROR,    /* a lakatos_error_t; the message */
  SENT_RANKS,    /* a RankMessage, between a rank's command and its relay (ranks.h) */
  SENT_END       /* the worker's status, as wait() gives it */
} MessageKind;

typedef struct {
  MessageKind kind;
  int number;
  size_t length;
  char *bytes; /* followed by a NUL; the receiver frees them */
} Message;

/* Two connected ends, neither of them a standard stream. False, with errno, on failure. */
bool channel_open(int ends[2]);
/* Waits for room. Threads must take turns at messages with bytes. False once the peer is gone. */
bool channel_send(int channel, MessageKind kind, int number, const void *bytes, size_t length);
/* Sends what there is room for, from byte `*sent` on, and moves that. False while some is left and
 * the peer may still take it. */
bool channel_send_some(int channel, const Message *message, size_t *sent);
/* Sends a SENT_STOP or a SENT_END without waiting. The latter may cut another message short. */
void channel_signal(int channel, MessageKind kind, int number);
/* Waits for a message. False at the end, or with errno ENOMEM if there is no room for it. */
bool channel_receive(int channel, Message *message);
/* Whether channel_receive() has something to say within this time. */
bool channel_ready(int channel, int milliseconds);

#endif
