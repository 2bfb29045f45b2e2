#include "logic/facts.h"

#include "base/hash.h"

KHASH_MAP_INIT_INT64(fact_tables, FactTable *)

static uint64_t functor_key(Term name, size_t arity) { return (uint64_t)arity << 32 | name; }

FactTable *facts_find(const Facts *facts, Term name, size_t arity) {
  khash_t(fact_tables) *map = facts->by_functor;
  khint_t slot = map ? kh_get(fact_tables, map, functor_key(name, arity)) : 0;
  return map && slot != kh_end(map) ? kh_value(map, slot) : NULL;
}

FactTable *facts_table(Facts *facts, Term name, size_t arity) {
  if (!facts->by_functor)
    facts->by_functor = kh_init(fact_tables);
  int added;
  khint_t slot = kh_put(fact_tables, facts->by_functor, functor_key(name, arity), &added);
  if (added) {
    FactTable *table = NEW(FactTable, 1);
    *table = (FactTable){.name = name, .arity = (uint32_t)arity};
    kh_value(facts->by_functor, slot) = table;
    VEC_PUSH(facts->tables, table);
  }
  return kh_value(facts->by_functor, slot);
}

void facts_free(Facts *facts) {
  VEC_EACH (table, facts->tables) {
    VEC_FREE((*table)->cells);
    free(*table);
  }
  VEC_FREE(facts->tables);
  kh_destroy(fact_tables, facts->by_functor);
  *facts = (Facts){0};
}
