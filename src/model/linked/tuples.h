/* The tuples of a join for some examples, and what an aggregate makes of them. */
#ifndef LAKATOS_MODEL_LINKED_TUPLES_H
#define LAKATOS_MODEL_LINKED_TUPLES_H

#include "model/linked/bound_schema.h"

/* Tuple t has the rows rows[0].items[t], rows[1].items[t] and so on, numbered as in JoinStep. A
 * link to one row that leads nowhere gives NO_ROW, so that one join can serve many aggregates. */
typedef struct {
  JoinSteps join;
  Numbers starts; /* the first tuple of each example, and then their number */
  Numbers rows[MOST_STEPS + 1];
} Tuples;

static inline size_t tuple_count(const Tuples *tuples) { return tuples->rows[0].count; }

/* Replaces the tuples, which are all zeroes at first. False if there would be more than `most`. */
bool tuples_join(Tuples *tuples, const BoundSchema *bound, const JoinSteps *join,
                 const uint32_t *examples, size_t count, size_t most);
void tuples_free(Tuples *tuples);

/* Keeps, of the `selected` tuples, those that pass the aggregate's filters and have every row that
 * it reads. With `whole`, they must have every row of the join. */
void tuples_filter(const Tuples *tuples, const BoundSchema *bound, const Aggregate *aggregate,
                   bool whole, Numbers *selected);
/* Sets the cell of a column, or ROW_AGE, in one row of each selected tuple: NaN if it is missing,
 * and the rank of a text. */
void tuples_cells(const Tuples *tuples, const BoundSchema *bound, uint32_t row, uint32_t column,
                  const Numbers *selected, double *cells);
/* The same for what the aggregate takes: its value, 1 for a count, and 1 or 0 for a share. */
void tuples_terms(const Tuples *tuples, const BoundSchema *bound, const Aggregate *aggregate,
                  const Numbers *selected, double *terms);

#endif
