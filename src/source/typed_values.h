/* The values that the arguments of a target range over, and the atoms that they make. */
#ifndef LAKATOS_SOURCE_TYPED_VALUES_H
#define LAKATOS_SOURCE_TYPED_VALUES_H

#include "bias/implied_negatives.h"
#include "source/examples.h"

/* Appends the ground answers of a predicate with rules or facts, if it gives them all with nothing
 * bound. */
void list_background_rows(const Task *task, FactTable *rows);
/* Completes each target's implied negatives, once the examples and the background are loaded. False
 * if the run failed; `examples` is named in the message. */
bool find_typed_values(Task *task, const Source *examples);

enum { MOST_LISTED_NEGATIVES = 250000 };

/* The arguments in which a positive and an implied negative may differ. */
static inline Mode varied_positions(const ImpliedNegatives *implied) {
  return implied->listed.positions & ~(implied->closed_world ? 0 : implied->asked.positions);
}

/* Otherwise it fails the run, and gives the reason why they would be listed. */
bool can_list_negatives(const Task *task, const Target *target, const char *reason);
/* How many atoms over the typed values list_implied_negatives() has to look at. */
double count_typed_atoms(const ImpliedNegatives *implied);
/* Appends those that are implied negatives. */
void list_implied_negatives(Terms *terms, const ImpliedNegatives *implied, Numbers *atoms);

#endif
