/* Seeds: the rules from which no literal can go without leaving it ill formed or losing the last
 * call. Every rule contains a seed, and has calls only if that seed does. */
#ifndef LAKATOS_SEARCH_RECURSIVE_SEEDS_H
#define LAKATOS_SEARCH_RECURSIVE_SEEDS_H

#include "search/recursive/shape.h"

typedef struct {
  uint32_t head, start, length, rank;
  const Move *moves;
} Seed;

typedef struct {
  VEC(Seed) all; /* shortest first */
  bool cut;      /* there may be more, for larger programs */
  long nodes;
  Arena arena;
} Seeds;

/* Sets the sizes of the smallest rules. */
void seeds_measure(Shaping *shaping);
/* Those that a program of this size can hold. */
Seeds seeds_new(const Shaping *shaping, unsigned size);
void seeds_free(Seeds *seeds);
void seed_draft(const Space *space, const Seed *seed, Draft *draft);
/* The moves that may extend the seed. `spare` is working memory. */
void seed_moves(const Space *space, SpaceScratch *scratch, const Seed *seed, Moves *moves,
                Moves *spare);

#endif
