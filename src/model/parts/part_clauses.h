/* Reads back the clauses that part_program.h prints for a task's score or tree. */
#ifndef LAKATOS_MODEL_PARTS_PART_CLAUSES_H
#define LAKATOS_MODEL_PARTS_PART_CLAUSES_H

#include "prolog/prolog.h"

/* The head `points(Number, Atom, Points)`. */
typedef struct {
  long number, points;
  Term atom;
} PointsHead;

bool read_points_head(const Terms *terms, Term head, PointsHead *read);

/* The clause `probability(Atom, P) :- Body`. */
typedef struct {
  Term atom, body;
  double unit; /* the log-odds of a point; 0 unless it is a score's */
} ProbabilityClause;

bool read_probability_clause(const Terms *terms, Term clause, ProbabilityClause *read);

/* The clause `node(Number, Atom, P) :- (Test -> Yes ; No)`. */
typedef struct {
  Term atom, test, yes, no;
} SplitClause;

/* Finds the split that a goal calls. `taken` has a flag for each clause, so that each is found only
 * once, even if an edit has made a cycle. */
bool take_split_clause(const Terms *terms, const Clauses *clauses, Term goal, bool *taken,
                       SplitClause *read);

/* Writes each part of a test into its own text. The atom's variables are A, B and so on in every
 * test, whether it reads them or not. */
void write_test_parts(Text *texts, Terms *terms, Term atom, Term test, const Term *parts,
                      size_t count);

#endif
