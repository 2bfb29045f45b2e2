/* What the files that read Aleph's declarations share. */
#ifndef LAKATOS_SOURCE_ALEPH_ALEPH_H
#define LAKATOS_SOURCE_ALEPH_ALEPH_H

#include "source/readers.h"

typedef struct {
  Term term;
  const char *path;
  size_t line;
} Declaration;

typedef struct {
  Task *task;
  VEC(Declaration) declarations; /* in the order that they ran */
  VEC(char *) ignored;
} Aleph;

/* Leaves the task. */
void aleph_free(Aleph *aleph);
/* Adds to the one warning that names whatever is ignored. */
PRINTF_LIKE(2) void aleph_ignore(Aleph *aleph, const char *format, ...);
/* Fails the run at a declaration, quoting it. */
bool aleph_reject(const Aleph *aleph, const Declaration *declaration, const char *cause);

/* Declares the predicate of each example that has a head mode, and then the body predicates. */
bool aleph_read_modes(Aleph *aleph, const Numbers *positives);
/* Sets the task's limits. The modes come first. */
bool aleph_read_settings(Aleph *aleph);

/* A mode's arguments, taken apart: each +, - or # in it is one argument of the signature. Where
 * they are not just the goal's own arguments, `unfolded` is set. Returns NULL, or a complaint. */
const char *aleph_flatten_mode(Terms *terms, Term mode, Signature *signature);
/* Whether this is +Type, -Type or #Type. */
bool aleph_is_placeholder(const Terms *terms, Term term);
/* Makes the signature numerical if it compares an input with a constant, as gteq and lteq do. */
void aleph_find_threshold(const Task *task, Signature *signature);

#endif
