/* Rows of terms, and sets of them by predicate. */
#ifndef LAKATOS_LOGIC_FACTS_H
#define LAKATOS_LOGIC_FACTS_H

#include "logic/functor_index.h"

typedef struct {
  Term name;
  uint32_t arity;
  size_t count;
  Numbers cells; /* `count` rows of `arity` terms */
} FactTable;

typedef struct {
  VEC(FactTable *) tables; /* in order of first appearance */
  FunctorIndex by_functor;
} Facts;

static inline void fact_table_add(FactTable *table, const Term *args) {
  VEC_APPEND(table->cells, args, table->arity);
  table->count++;
}

static inline const Term *fact_table_row(const FactTable *table, size_t row) {
  static const Term no_cells[1];
  return table->arity ? table->cells.items + row * table->arity : no_cells;
}

/* NULL if absent. */
FactTable *facts_find(const Facts *facts, Term name, size_t arity);
/* Adds an empty table if absent. */
FactTable *facts_table(Facts *facts, Term name, size_t arity);
/* Copies the rows of `more`, after those that it has. */
void facts_append(Facts *facts, const Facts *more);
void facts_free(Facts *facts);

#endif
