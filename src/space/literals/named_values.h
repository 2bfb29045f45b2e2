/* The constants that only a predicate's own rules name.
 *
 * With kind(X,small) :- p(X), ! before kind(X,round) :- q(X), no call may ever return `round`, and
 * yet kind(A,round) can hold. The same goes for an input, as in is(X,C) :- C == red, r(X). Reading
 * the rules without their cuts and tests shows such values. */
#ifndef LAKATOS_SPACE_LITERALS_NAMED_VALUES_H
#define LAKATOS_SPACE_LITERALS_NAMED_VALUES_H

#include "space/literals/reachable.h"

/* Appends the new ones for a position, which is among the `fixed` ones that hold constants. False
 * if there were too many calls to read. */
bool add_named_values(const Reachable *reachable, const Predicate *predicate, Mode fixed,
                      size_t position, Numbers *values);

#endif
