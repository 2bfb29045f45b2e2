/* A rule in the words of the bias's constraints, such as body_literal/4, and clingo's verdict. */
#ifndef LAKATOS_VERIFY_RULE_ATOMS_H
#define LAKATOS_VERIFY_RULE_ATOMS_H

#include "bias/listed_rules.h"
#include "verify/outline.h"

/* A rule, or one part of it, under one numbering. */
typedef struct {
  const OutlineClause *clause;
  const size_t *part; /* NULL for the whole rule */
  size_t number;
  Numbers variables; /* by number: the head's arguments, and then the body's own variables */
} NumberedClause;

/* As rule 0, with the variables in their written order. The caller frees `variables`. */
NumberedClause number_as_written(const OutlineClause *clause, const size_t *part);
/* Appends the atoms that hold of it. */
void describe_numbered_rule(const Outline *outline, const NumberedClause *rule, Numbers *atoms);

/* Appends its head and its body, for the constraints' verdict on a big rule. */
void list_clause_literals(const OutlineClause *clause, ListedLiterals *literals);

/* Whether the bias has an answer set with these atoms. Every other atom about the first `closed`
 * rules is false, and so is the atom `denied`, unless that is 0. The rest are free. */
bool atoms_satisfiable(const Bias *bias, const Numbers *atoms, size_t closed, uint32_t denied);

#endif
