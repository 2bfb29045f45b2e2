/* One-way matching: binding the variables of a pattern so that it becomes a given term. That term's
 * own variables stay as they are, whatever their numbers. */
#ifndef LAKATOS_LOGIC_TERM_MATCH_H
#define LAKATOS_LOGIC_TERM_MATCH_H

#include "logic/term.h"

/* The caller gives each array room for all the pattern's variables, and zeroes the first. */
typedef struct {
  Term *values;    /* by variable; NO_TERM where unbound */
  uint32_t *trail; /* the variables that are bound, in order */
  size_t bound;    /* their number */
  bool renames;    /* the values must be distinct variables */
} TermMatch;

/* Extends the match, or else leaves it as it was. */
bool match_term(const Terms *terms, Term pattern, Term term, TermMatch *match);

/* Keeps only the first so many bindings. */
static inline void match_undo(TermMatch *match, size_t bound) {
  while (match->bound > bound)
    match->values[match->trail[--match->bound]] = NO_TERM;
}

#endif
