/* Finds the first item of a list that has a given name and arity. All zeroes is empty. */
#ifndef LAKATOS_LOGIC_FUNCTOR_INDEX_H
#define LAKATOS_LOGIC_FUNCTOR_INDEX_H

#include "logic/term.h"

typedef struct {
  struct kh_functor_places_s *places;
} FunctorIndex;

#define NO_FUNCTOR SIZE_MAX

/* Returns the functor's place, which is `place` only if it had none. */
size_t functor_index_add(FunctorIndex *index, Term name, size_t arity, size_t place);
/* NO_FUNCTOR if absent. */
size_t functor_index_find(const FunctorIndex *index, Term name, size_t arity);
void functor_index_free(FunctorIndex *index);

#endif
