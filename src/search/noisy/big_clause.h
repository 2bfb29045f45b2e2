/* A clause of any length, put together from the clauses of its parts. */
#ifndef LAKATOS_SEARCH_NOISY_BIG_CLAUSE_H
#define LAKATOS_SEARCH_NOISY_BIG_CLAUSE_H

#include "space/space.h"

/* A recursive program that serves as one part, under a name of its own. */
typedef struct Helper {
  Term name;
  Program program;
} Helper;

typedef struct {
  Terms *terms;
  Term head;
  Numbers goals;
  uint32_t shared, variables; /* the head's, and all so far */
  unsigned size;
} BigClause;

BigClause big_clause_new(const Database *database, const Rule *empty);
/* Adds the body of a clause with the same head, with variables of its own. */
void big_clause_add(BigClause *big, ProgramClause part, bool once);
void big_clause_call(BigClause *big, const Helper *helper);
ProgramClause big_clause_finish(BigClause *big);

/* Gives a predicate another name in heads, goals and directives. */
void program_rename(Program *program, Terms *terms, Term name, size_t arity, Term new_name);

#endif
