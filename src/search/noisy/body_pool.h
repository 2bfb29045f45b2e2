/* A store of bodies that keeps, for each coverage, only those that no other can replace. */
#ifndef LAKATOS_SEARCH_NOISY_BODY_POOL_H
#define LAKATOS_SEARCH_NOISY_BODY_POOL_H

#include "search/noisy/body.h"

typedef struct {
  const Sample *sample;
  bool of_rules; /* whole rules differ only in size; parts in all their traits */
  bool ties, strict;
  Bodies bodies; /* in order of arrival, retired ones too */
  struct kh_shelves_s *shelves;
  Arena arena;
} Stock;

/* Bodies that one thread found, on their way to a stock. */
typedef struct {
  Bodies bodies;
  Arena arena;
} Finds;

Stock stock_new(const Sample *sample, const Quest *quest, bool of_rules);
void stock_free(Stock *stock);
/* Safe on many threads, while none adds. */
bool stock_wants(const Stock *stock, const Body *body);
/* Stores a copy if it is wanted, and returns it, or NULL. */
Body *stock_add(Stock *stock, const Body *body);
/* Stores a copy in any case. One that is not wanted is left out of `bodies`. */
Body *stock_keep(Stock *stock, const Body *body);
/* Adds the finds, and empties them. */
void stock_take(Stock *stock, Finds *finds);

static inline void finds_add(const Sample *sample, Finds *finds, const Body *body) {
  VEC_PUSH(finds->bodies, body_copy(sample, &finds->arena, body, NULL));
}
void finds_free(Finds *finds);

/* Drops the bodies of a stock that others dominate, a block at a time. */
typedef struct {
  const Stock *stock;
  Quest quest;
  Bodies waiting, kept;
  size_t done;
} Sieve;

Sieve sieve_new(const Stock *stock, const Quest *quest);
void sieve_free(Sieve *sieve);
/* Returns the steps taken. */
long sieve_step(Sieve *sieve);
static inline bool sieve_finished(const Sieve *sieve) {
  return sieve->done == sieve->waiting.count;
}

#endif
