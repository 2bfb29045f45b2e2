/* Weighted set cover: choosing rules (columns) so that every positive (row) has one. */
#ifndef LAKATOS_SEARCH_SELECT_COVER_H
#define LAKATOS_SEARCH_SELECT_COVER_H

#include "base/bitset.h"
#include "runtime/run.h"

typedef struct {
  size_t rows, columns;
  unsigned *costs;
  Word *options; /* for each row, the set of columns that cover it; never empty */
} Cover;

static inline Word *cover_options(const Cover *cover, size_t row) {
  return cover->options + row * bitset_words(cover->columns);
}

Cover cover_new(size_t rows, size_t columns);
void cover_free(Cover *cover);
/* The rows that no other row implies, hardest first, and their numbers in `cover`. */
Cover cover_reduce(const Cover *cover, Numbers *kept);

/* Looks for a cover that costs less than `*cost`, and if there is one sets `chosen` and `*cost` to
 * the best found. Returns whether that search ended within `nodes`, which proves the cost least. */
bool cover_solve(const Run *run, const Cover *cover, long nodes, unsigned *cost, Word *chosen);
/* Sets a price for each row, such that no column covers more than it costs (but for rounding),
 * and returns their sum: a lower bound. It is the linear relaxation's, unless there are very many
 * rows. */
double cover_prices(const Cover *cover, double *prices);

#endif
