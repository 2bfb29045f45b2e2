/* A task's predicates and their discovered properties, as JSON. */
#ifndef LAKATOS_EXPLAIN_INVENTORY_H
#define LAKATOS_EXPLAIN_INVENTORY_H

#include "space/space.h"

json_t *list_predicates(const Space *space);
/* The sets of predicates of which no two hold of the same arguments. */
json_t *list_exclusive(const Space *space);

#endif
