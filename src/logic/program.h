/* A program as it is printed: clauses of terms, and the declarations that they need. */
#ifndef LAKATOS_LOGIC_PROGRAM_H
#define LAKATOS_LOGIC_PROGRAM_H

#include "logic/write.h"

typedef struct {
  Term head;
  Term goals; /* a list */
  unsigned size;
} ProgramClause;

typedef enum { DECLARE_REDEFINED, DECLARE_MULTIFILE, DECLARE_DYNAMIC, DECLARE_TABLE } DirectiveKind;

typedef struct {
  DirectiveKind kind;
  Term name;
  uint32_t arity;
} Directive;

typedef struct {
  VEC(Directive) directives;
  VEC(ProgramClause) clauses;
} Program;

unsigned program_size(const Program *program);
bool program_defines(const Program *program, const Terms *terms, Term name, size_t arity);
void write_program_clause(Text *text, const Terms *terms, const ProgramClause *clause);
/* Keeps each predicate's clauses together, in their order. */
void write_program(Text *text, const Terms *terms, const Program *program);
void program_free(Program *program);

#endif
