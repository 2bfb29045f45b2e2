#include "logic/functor_index.h"

#include "base/hash.h"

KHASH_MAP_INIT_INT64(functor_places, size_t)

static uint64_t functor_key(Term name, size_t arity) { return (uint64_t)arity << 32 | name; }

size_t functor_index_add(FunctorIndex *index, Term name, size_t arity, size_t place) {
  if (!index->places)
    index->places = kh_init(functor_places);
  int added;
  khint_t slot = kh_put(functor_places, index->places, functor_key(name, arity), &added);
  if (added)
    kh_value(index->places, slot) = place;
  return kh_value(index->places, slot);
}

size_t functor_index_find(const FunctorIndex *index, Term name, size_t arity) {
  const khash_t(functor_places) *map = index->places;
  khint_t slot = map ? kh_get(functor_places, map, functor_key(name, arity)) : 0;
  return map && slot != kh_end(map) ? kh_value(map, slot) : NO_FUNCTOR;
}

void functor_index_free(FunctorIndex *index) {
  kh_destroy(functor_places, index->places);
  index->places = NULL;
}
