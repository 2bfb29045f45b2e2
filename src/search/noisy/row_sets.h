/* The bindings of a part as a set of bits.
 *
 * A test is a literal that reads only variables which the part has. A part that ends in tests has
 * some of the rows of its base, the part before those. So the rows on which a literal holds are
 * found once for the base, and every part that adds tests to it needs only intersections. They
 * belong to one thread. */
#ifndef LAKATOS_SEARCH_NOISY_ROW_SETS_H
#define LAKATOS_SEARCH_NOISY_ROW_SETS_H

#include "search/noisy/literal_tables.h"

typedef struct RowSets {
  PartBindings *part;
  struct RowSets *parent; /* the part without its last test; NULL for a base */
  /* The rest is made on first use. */
  bool made;
  struct RowList *list;  /* the base's; NULL if the sets would be too large */
  struct RowWord *words; /* the part's rows, without the words in which it has none */
  size_t split, count;   /* of those words; the negatives start at `split` */
  const Word *unlisted;  /* the examples for which the base has too many rows to list, or NULL */
  Arena arena;
} RowSets;

/* Forgets any earlier part. `prefix` may be NULL, and otherwise must stay as it is. */
void row_sets_start(RowSets *sets, PartBindings *part, RowSets *prefix);
void row_sets_free(RowSets *sets);
/* Adds to `holds` the positive keys, or the negative ones, on which one more literal holds, apart
 * from the `unlisted`. Returns false, for both alike, if row sets cannot tell. */
bool row_sets_look_up(RowSets *sets, const Literal *literal, bool negatives, Word *holds,
                      LiteralCoverage *coverage);

#endif
