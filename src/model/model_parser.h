/* What the readers of a model's clauses share. */
#ifndef LAKATOS_MODEL_MODEL_PARSER_H
#define LAKATOS_MODEL_MODEL_PARSER_H

#include "model/model.h"
#include "prolog/prolog.h"

typedef struct {
  Run *run;
  const char *path;
  Terms *terms;
  Model *model;
  Numbers declared;
  size_t choices;
  /* The clause in hand. */
  size_t line;
  Term row;
  Numbers goals, bound; /* `bound` holds the variables that stand for cells */
  Conditions body;
  Awards awards;
} ModelParser;

/* body_read.c. Each returns false after failing the run. */

bool reject_term(ModelParser *parser, Term term, const char *problem);
/* Appends the goals of a conjunction, but for `true`. */
void split_goals(const Terms *terms, Term conjunction, Numbers *goals);
uint32_t concept_named(ModelParser *parser, Term name);
/* Appends to `body` the conditions on `row` that a goal begins. It takes the goals that go on with
 * them out of the `later` ones, and leaves NO_TERM there. */
bool read_goal(ModelParser *parser, Term goal, Term *later, size_t count);
bool read_conjunction(ModelParser *parser, Term conjunction);

#endif
