/* What the bias asks of a program as a whole: who calls whom, how many rules there are, and that
 * each invented predicate has one arity, one set of directions and one set of types. */
#ifndef LAKATOS_SEARCH_RECURSIVE_SHAPE_H
#define LAKATOS_SEARCH_RECURSIVE_SHAPE_H

#include "eval/procedure.h"
#include "space/space.h"

enum {
  SMALLEST_RULE = 2,
  MOST_RULES = 32,
  MOST_TARGETS = WORD_BITS - MOST_INVENTED,
  NOT_ALLOWED = 10000
};

/* The database has a predicate for each way to declare each invented one, in a row; with
 * negation, the negations of them all follow. */
typedef struct {
  size_t first, variants, count;
  size_t first_negated;
  const uint8_t *heads; /* the head_number() of each predicate */
} Inventions;

/* The first name invN after this number that the task does not use. Sets the number to N. */
Term unused_name(const Task *task, unsigned *number);
/* Adds them. Their types are left to be inferred in each program. */
Inventions inventions_add(Database *database, bool directed);

typedef struct {
  const Space *space;
  Inventions inventions;
  bool must_invent; /* another search has the programs without invention */
  /* No rule is smaller: one without calls, and a target's with calls. */
  unsigned smallest_exit, smallest_caller;
  Word idle;  /* the targets that this search leaves alone */
  Word needy; /* those that a wanted program has a rule for */
} Shaping;

typedef struct {
  unsigned size;
  unsigned least;   /* the size of any wanted program that contains this one; or NOT_ALLOWED */
  bool owes_a_call; /* `least` counts a literal that one of these rules may gain */
  bool negates;     /* some call is negated */
  Word heads;       /* the targets, and the invented predicates in use */
} Shape;

/* The same for all the variants of an invented predicate. */
static inline size_t head_number(const Shaping *shaping, size_t predicate) {
  return shaping->inventions.heads ? shaping->inventions.heads[predicate] : predicate;
}

/* Adding a literal or a rule never lowers `least`. */
Shape shape_of(const Shaping *shaping, const Rule *const *rules, size_t count);
/* Whether a rule that takes the program from one shape to the other brings in invented predicates
 * in the one way, of those that differ by renaming, that the search keeps. */
bool shape_is_canonical(const Shaping *shaping, Shape before, Shape after, const Rule *rule);

#endif
