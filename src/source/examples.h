/* Files of examples, as lists of atoms. */
#ifndef LAKATOS_SOURCE_EXAMPLES_H
#define LAKATOS_SOURCE_EXAMPLES_H

#include "prolog/prolog.h"

typedef struct {
  char *path;
  Text text;
} Source;

/* Takes ownership of the path. */
bool source_read(Run *run, char *path, Source *source);
void source_free(Source *source);

/* In the order of the file, repeats included. */
typedef struct {
  Numbers positives, negatives;
} Labelled;

void labelled_free(Labelled *examples);
/* Adds an empty table for the predicate of each example. */
void labelled_predicates(const Terms *terms, const Labelled *examples, Facts *predicates);

/* Popper's exs.pl. False, with nothing added, unless it is all plain facts of pos/1 and neg/1. */
bool scan_examples(Run *run, Terms *terms, const Source *source, Labelled *examples);
/* The same for any exs.pl, whose rules may call the background. */
bool consult_examples(Run *run, Terms *terms, Prolog *prolog, const Source *source,
                      Labelled *examples);
/* Aleph's NAME.f or NAME.n, in which each clause is an example. */
bool read_example_atoms(Run *run, Terms *terms, Prolog *prolog, const Source *source,
                        Numbers *atoms);

/* Fails the run, with the example's line where that can be found. */
bool reject_example(Run *run, Terms *terms, Term atom, const Source *source, const char *cause);
/* Refuses an example whose variable is probably a mistake. */
bool check_variables(Run *run, Terms *terms, Prolog *prolog, const Numbers *atoms,
                     const Source *source);
/* The term with a blank (term.h) in place of each variable. */
Term with_blanks(Terms *terms, Term term);
Term blanks_as_variables(Terms *terms, Term term);
/* With a value that no background knows in place of each variable and each blank. */
Term with_unknown_values(Terms *terms, Term term);
Term unknown_values_as_blanks(Terms *terms, Term term);
/* Whether it holds such a value, or a blank. */
bool holds_unknown_value(const Terms *terms, Term term);

#endif
