/* The answers that cuts and the like may hide from a call, found by reading the rules without them.
 */
#ifndef LAKATOS_PROLOG_HIDDEN_ANSWERS_H
#define LAKATOS_PROLOG_HIDDEN_ANSWERS_H

#include "prolog/prolog.h"

/* A list of instances of the goal that may hold; a variable is left where the value is not known.
 * No goal with a side effect is run. */
Term prolog_possible_answers(Prolog *prolog, Term goal);
/* The same from running the goal, with the values that its answers' delayed goals speak of. */
Term prolog_delayed_answers(Prolog *prolog, Term goal);

#endif
