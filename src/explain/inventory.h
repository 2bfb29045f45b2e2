/* A task's predicates and their discovered properties, as JSON. */
#ifndef LAKATOS_EXPLAIN_INVENTORY_H
#define LAKATOS_EXPLAIN_INVENTORY_H

#include "space/prune/properties.h"

typedef struct {
  const Task *task;
  Database *database;
  Properties *discovered;
  bool knows_modes; /* there was time to try them */
} Inventory;

json_t *list_predicates(const Inventory *inventory);
/* The sets of predicates of which no two hold of the same arguments. */
json_t *list_exclusive(const Inventory *inventory);

#endif
