#include "eval/shared_calls.h"

typedef struct {
  uint32_t place; /* of the predicate */
  uint32_t rows : 28, end : 4;
  long work;
} WrittenCall;

/* Numbers the predicates that have a memo, some of which have no id. */
static const Predicate *predicate_at(const Database *database, size_t place) {
  size_t count = database->predicates.count;
  return place < count    ? database->predicates.items[place]
         : place == count ? database->any_goal
                          : database->predicates.items[place - count - 1]->fallthrough;
}

static uint32_t place_of(const Database *database, const Predicate *predicate) {
  size_t place = predicate->id;
  if (predicate_at(database, place) != predicate)
    for (place = database->predicates.count; predicate_at(database, place) != predicate;)
      place++;
  return (uint32_t)place;
}

static SharedCalls *shared_calls(Database *database) {
  if (!database->shared_calls) {
    database->shared_calls = NEW(SharedCalls, 1);
    database->shared_calls->terms.terms = database->terms;
  }
  return database->shared_calls;
}

void shared_calls_free(SharedCalls *calls) {
  if (!calls)
    return;
  term_exchange_free(&calls->terms);
  VEC_FREE(calls->recorded);
  free(calls);
}

void calls_record(Database *database) { shared_calls(database)->is_recording = true; }

void calls_write(Database *database, Bytes *bytes) {
  SharedCalls *calls = shared_calls(database);
  Numbers terms = {0};
  VEC_EACH (call, calls->recorded)
    VEC_APPEND(terms, call->args, call->predicate->signature.arity * (1 + call->rows));
  term_exchange_write(&calls->terms, terms.items, terms.count, bytes);
  VEC_FREE(terms);
  bytes_add(bytes, &calls->recorded.count, sizeof(size_t));
  VEC_EACH (call, calls->recorded) {
    WrittenCall written = {place_of(database, call->predicate), call->rows, call->end, call->work};
    bytes_add(bytes, &written, sizeof written);
  }
  calls->recorded.count = 0;
  calls->is_recording = false;
}

void calls_read(Database *database, const Bytes *bytes, size_t *offset) {
  Numbers terms = {0};
  VEC_RESERVE(terms, 1); /* for calls without arguments to point at */
  term_exchange_read(&shared_calls(database)->terms, bytes, offset, &terms);
  const Term *args = terms.items;
  for (size_t left = *BYTES_TAKE(size_t, bytes, offset, 1); left--;) {
    const WrittenCall *call = BYTES_TAKE(WrittenCall, bytes, offset, 1);
    const Predicate *predicate = predicate_at(database, call->place);
    size_t arity = predicate->signature.arity;
    memo_add(database, (NewCall){predicate, args, call->rows, call->end, call->work}, args + arity);
    args += arity * (1 + call->rows);
  }
  VEC_FREE(terms);
}
