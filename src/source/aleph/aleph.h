/* What the files that read Aleph's declarations share. */
#ifndef LAKATOS_SOURCE_ALEPH_ALEPH_H
#define LAKATOS_SOURCE_ALEPH_ALEPH_H

#include "source/aleph/aleph_text.h"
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

/* Whether the stem is the whole name of a Prolog file. */
bool aleph_is_one_file(const char *stem);
AlephText aleph_source_split(const Run *run, const Source *background);
/* The members of a setting's list, or its one value; none if it is not set. */
Numbers aleph_setting(Terms *terms, Prolog *prolog, const char *name);
/* The argument of the examples that is their class, from 1; otherwise 0. */
size_t aleph_dependent(Terms *terms, Prolog *prolog);

/* Leaves the task. */
void aleph_free(Aleph *aleph);
/* Adds to the one warning that names whatever is ignored. */
PRINTF_LIKE(2) void aleph_ignore(Aleph *aleph, const char *format, ...);
/* Fails the run at a declaration, quoting it. */
bool aleph_reject(const Aleph *aleph, const Declaration *declaration, const char *cause);

/* Whether a mode of this kind, "modeh" or "modeb", is declared for the predicate. */
bool aleph_has_mode(const Aleph *aleph, const char *kind, Term name, size_t arity);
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
