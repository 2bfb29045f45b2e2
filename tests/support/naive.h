/* The space of a toy task by plain enumeration, straight from its definition in docs/search.md. */
#ifndef LAKATOS_TESTS_NAIVE_H
#define LAKATOS_TESTS_NAIVE_H

#include "support/toy.h"

enum { ASSIGNMENT_WORDS = 4, NO_SIZE = 1000 };

typedef struct {
  unsigned predicate, args[TOY_ARITY];
} NaiveLiteral;

/* The head's variables are the first. */
typedef struct {
  unsigned head, length;
  NaiveLiteral body[TOY_BODY];
  Word satisfying[ASSIGNMENT_WORDS]; /* the assignments under which the background literals hold */
} NaiveRule;
typedef VEC(NaiveRule) NaiveRules;

/* Every rule, some more than once. */
NaiveRules naive_rules(const Toy *toy);
/* The rows of its head that a rule derives. `model` has the rows of each predicate that is a head,
 * and may be NULL for a rule that calls none. */
Word naive_derive(const Toy *toy, const NaiveRule *rule, const Word *model);
/* The target's rows in the least model. */
Word naive_model(const Toy *toy, const NaiveRule *const *program, size_t count);
/* Whether these rules may be one program. */
bool naive_allows(const Toy *toy, const NaiveRule *const *program, size_t count);

/* The size of the smallest consistent rule for each set of positives, or 0. */
typedef struct {
  unsigned of_set[256];
} NaiveSizes;

typedef struct {
  unsigned covered, size;
} NaiveOptimum;

void naive_note_rule(NaiveSizes *sizes, const Toy *toy, Word rows, unsigned size);
/* The smallest of the programs of these rules that cover most. */
NaiveOptimum naive_cheapest(const NaiveSizes *sizes);

#endif
