/* The examples as a table of numbers: a head's arguments, and what one call gives for each. */
#ifndef LAKATOS_SPACE_LITERALS_ATTRIBUTES_H
#define LAKATOS_SPACE_LITERALS_ATTRIBUTES_H

#include "eval/database.h"

typedef VEC(double) Reals;

typedef struct {
  double *values; /* by example; NAN where it has none, or several */
  Term type;
} Attribute;

typedef struct {
  Database *database;
  Term types[2];
  VEC(const Term *) examples; /* a sample, with the positives first */
  size_t positives;
  VEC(Attribute) columns;
} Attributes;

/* The first few that have one of the two types, and a value for most examples. */
Attributes attributes_new(Database *database, const Target *target, Term type, Term other_type);
void attributes_free(Attributes *attributes);

#endif
