/* A finished program: clauses of terms, and the declarations that they need. Whether it was learned
 * or read from a file, this is the form that is measured, printed, compressed and reported. */
#ifndef LAKATOS_LOGIC_PROGRAM_H
#define LAKATOS_LOGIC_PROGRAM_H

#include "base/json.h"
#include "logic/functor_index.h"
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

/* The first literal is the head. The size counts it, and each goal inside \+, once/1, ; and ->. */
ProgramClause clause_from_literals(Terms *terms, const Term *literals, size_t count);
/* From and to `Head :- Body`, or a fact. */
ProgramClause clause_from_term(Terms *terms, Term term);
Term clause_to_term(Terms *terms, const ProgramClause *clause);
/* The head and then the goals; the caller frees them. */
Numbers clause_literals(const Terms *terms, const ProgramClause *clause);
/* Whether the goal only combines other goals, which are its arguments. */
bool is_control_construct(const Terms *terms, Term goal);

unsigned program_size(const Program *program);
bool program_defines(const Program *program, const Terms *terms, Term name, size_t arity);
/* For many such questions: the first clause of each predicate that the program defines. The caller
 * frees it. */
FunctorIndex program_heads(const Program *program, const Terms *terms);
/* Whether some body has a literal of a predicate that the program defines. */
bool program_has_calls(const Program *program, const Terms *terms);
void write_program_clause(Text *text, const Terms *terms, const ProgramClause *clause);
/* Keeps each predicate's clauses together, in their order. */
void write_program(Text *text, const Terms *terms, const Program *program);
/* A list of {text, size, head, body}, where each literal is {text, predicate, arguments, negated},
 * for callers that do not read Prolog. */
json_t *program_json(const Terms *terms, const Program *program);
void program_free(Program *program);

#endif
