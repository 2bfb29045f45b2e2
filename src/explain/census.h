/* Counting and listing the rules of a space. Rules that differ only in the order of their
 * literals, or in the names of their variables, are one rule. */
#ifndef LAKATOS_EXPLAIN_CENSUS_H
#define LAKATOS_EXPLAIN_CENSUS_H

#include "space/space.h"

typedef struct {
  long work_left;   /* about one unit for each literal tried */
  size_t count;     /* the rules met */
  Program *listing; /* if not NULL, receives them until it has `wanted` */
  size_t wanted;
} Census;

/* Meets every rule with this many body literals. False if it had to stop first. */
bool census_take(Census *census, const Space *space, size_t length);

#endif
