/* Which predicates to derive from the task's: its constants, numbers and negations. */
#ifndef LAKATOS_SPACE_LITERALS_VOCABULARY_H
#define LAKATOS_SPACE_LITERALS_VOCABULARY_H

#include "eval/derived.h"

typedef struct Vocabulary {
  /* NULL, or what the space lacks that the bias allows. Exhausting it then proves nothing. */
  const char *_Atomic omission;
  /* No rule whose lazy constants the space lacks is smaller than this; 0 if it lacks none. */
  size_t least_lazy_size;
  /* A relation that is too large to start a body from (space/floating.c), and whether to do so. */
  const Signature *large_supplier;
  bool starts_from_large;
  atomic_bool left_out_orders; /* of a body that Aleph's hooks refused in all that were tried */
  size_t multipliers;          /* how many there are, if they are only some of infinitely many */
} Vocabulary;

/* Adds the derived predicates to the database, unless it has them. */
void vocabulary_derive(Database *database);

/* Its parts. */
void derive_constants(Database *database);
void derive_absent_constants(Database *database);
void derive_head_forms(Database *database);
void derive_lazy_constants(Database *database);
void derive_numbers(Database *database);
typedef VEC(double) Reals;
/* Numbers c, the best first, for which a threshold on X * c + Y cuts many examples of one class off
 * from all of the other. X and Y are attributes: arguments of an example, or what one call gives
 * for one. */
Reals fit_slopes(Database *database, const Signature *multiplication);

#endif
