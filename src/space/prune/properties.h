/* What the facts of each relation show about where not to search. */
#ifndef LAKATOS_SPACE_PRUNE_PROPERTIES_H
#define LAKATOS_SPACE_PRUNE_PROPERTIES_H

#include "eval/database.h"

/* All false for a predicate that Prolog answers, and for what the work limit left untested. */
typedef struct {
  Mode unequal[MAX_ARITY]; /* for each column, those that it never equals: irreflexivity */
  Mode determined;         /* the columns that the others fix: functional, injective */
  bool symmetric;          /* p(A,B) implies p(B,A) */
  bool asymmetric;         /* never p(A,B), p(B,A) */
  bool antitransitive;     /* never p(A,B), p(B,C), p(A,C) */
  bool antitriangular;     /* never p(A,B), p(B,C), p(C,A) */
  Numbers same_as;         /* earlier predicates with the same facts */
  Word *exclusive;         /* the predicates that share no row with this one, or NULL */
} Properties;

/* One for each of the task's signatures. */
Properties *properties_discover(Database *database);
void properties_free(Properties *properties, size_t count);

#endif
