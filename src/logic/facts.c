#include "logic/facts.h"

FactTable *facts_find(const Facts *facts, Term name, size_t arity) {
  size_t place = functor_index_find(&facts->by_functor, name, arity);
  return place == NO_FUNCTOR ? NULL : facts->tables.items[place];
}

FactTable *facts_table(Facts *facts, Term name, size_t arity) {
  size_t place = functor_index_add(&facts->by_functor, name, arity, facts->tables.count);
  if (place == facts->tables.count) {
    FactTable *table = NEW(FactTable, 1);
    *table = (FactTable){.name = name, .arity = (uint32_t)arity};
    VEC_PUSH(facts->tables, table);
  }
  return facts->tables.items[place];
}

void facts_append(Facts *facts, const Facts *more) {
  VEC_EACH (added, more->tables) {
    FactTable *table = facts_table(facts, (*added)->name, (*added)->arity);
    VEC_APPEND(table->cells, (*added)->cells.items, (*added)->cells.count);
    table->count += (*added)->count;
  }
}

void facts_free(Facts *facts) {
  VEC_EACH (table, facts->tables) {
    VEC_FREE((*table)->cells);
    free(*table);
  }
  VEC_FREE(facts->tables);
  functor_index_free(&facts->by_functor);
  *facts = (Facts){0};
}
