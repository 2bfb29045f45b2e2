/* Calls of the background between the processes of one search (runtime/sharing.h). Each remembers
 * what any has computed. So no call is paid for twice, database_work() is what one process would
 * count, and the checks of modes see every call that the search has made. */
#ifndef LAKATOS_EVAL_SHARED_CALLS_H
#define LAKATOS_EVAL_SHARED_CALLS_H

#include "eval/database.h"
#include "logic/term_exchange.h"

/* A call that is new to a predicate's memo. */
typedef struct {
  const Predicate *predicate;
  const Term *args; /* followed by the rows */
  size_t rows;
  CallEnd end;
  long work;
} NewCall;

typedef struct SharedCalls {
  TermExchange terms;
  bool is_recording;
  VEC(NewCall) recorded; /* under the database's lock */
} SharedCalls;

/* None of these while other threads use the database. */
void calls_record(Database *database);
/* Ends the recording, and appends its calls. */
void calls_write(Database *database, Bytes *bytes);
/* Remembers the calls at `*offset`. Every process reads every message, its own included. */
void calls_read(Database *database, const Bytes *bytes, size_t *offset);
void shared_calls_free(SharedCalls *calls);

/* In memo.c. Remembers the call unless it is known, and returns the answers that stand. */
Answers memo_add(Database *database, NewCall call, const Term *cells);

#endif
