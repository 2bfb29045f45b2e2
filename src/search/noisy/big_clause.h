/* A clause of any length, put together from the clauses of its parts. */
#ifndef LAKATOS_SEARCH_NOISY_BIG_CLAUSE_H
#define LAKATOS_SEARCH_NOISY_BIG_CLAUSE_H

#include "bias/listed_rules.h"
#include "logic/program.h"

/* A recursive program that serves as one part, under a name of its own. */
typedef struct RecursivePart {
  Term name;
  Program program;
  ListedLiterals literals; /* its rules, as the constraints see them */
} RecursivePart;

/* The clause with its body inside once/1. */
ProgramClause clause_once(Terms *terms, ProgramClause clause);
/* The bodies of clauses with one head, in order, each with variables of its own. */
ProgramClause clauses_conjoin(Terms *terms, const ProgramClause *parts, size_t count);
/* Gives a predicate another name in heads, goals and directives. */
void program_rename(Program *program, Terms *terms, Term name, size_t arity, Term new_name);

#endif
