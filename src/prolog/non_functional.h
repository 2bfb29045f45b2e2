/* The background's non_functional/1 as a judge of programs. */
#ifndef LAKATOS_PROLOG_NON_FUNCTIONAL_H
#define LAKATOS_PROLOG_NON_FUNCTIONAL_H

#include "prolog/prolog.h"

typedef enum {
  BLAME_ALONE,        /* the test holds if this is the target's only answer */
  BLAME_WITH_EXAMPLE, /* it holds if this and the positive are the only answers */
  BLAME_SHARED,       /* it took this answer and others */
  BLAME_NONE          /* it took no answer but positives; the atom is the positive */
} Blame;

typedef struct {
  Term atom;
  Blame blame;
} Offence;
typedef VEC(Offence) Offences;

/* Lists the program's answers that make non_functional/1 hold on a positive, and the `forbidden`
 * atoms that it proves. A call that throws or loops does not hold, and `complaint` says so.
 * False if the program could not be tried. */
bool prolog_find_offences(Prolog *prolog, const Text *program, const Numbers *positives,
                          const Numbers *forbidden, Offences *offences, Text *complaint);

#endif
