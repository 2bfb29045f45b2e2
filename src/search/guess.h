/* The heuristic of the noisy search, as an aid to a long search for a fit. It reaches long rules
 * early, and each program that it finds lowers the size that the proof must rule out. */
#ifndef LAKATOS_SEARCH_GUESS_H
#define LAKATOS_SEARCH_GUESS_H

#include "search/search.h"

/* All zeroes is ready for use. */
typedef struct {
  struct Guessing *state; /* NULL before it starts, and after it ends */
  long steps;
  bool ended;
} Guesser;

/* Offers what it finds until it has taken this many steps in all, or has nothing more to try. It
 * goes on longer while it improves the program. */
void guesser_work(Guesser *guesser, Search *search, long steps);
void guesser_end(Guesser *guesser);

#endif
