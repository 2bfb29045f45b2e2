/* Small random tasks, in a form that shares nothing with the library.
 *
 * Values are the numbers below `domain`. A relation is one word, with a bit for each row. */
#ifndef LAKATOS_TESTS_TOY_H
#define LAKATOS_TESTS_TOY_H

#include "base/bitset.h"
#include "base/hash.h"
#include "base/text.h"
#include "bias/task.h"
#include "support/testing.h"

enum { TOY_ARITY = 3, TOY_VARS = 4, TOY_BODY = 4, TOY_PREDICATES = 10 };

typedef struct {
  const char *name;
  unsigned arity;
  Word rows;
  unsigned types[TOY_ARITY]; /* 0 for none */
  bool directed;
  unsigned inputs;
  bool in_head, invented;
  const char *definition; /* Prolog rules to write instead of the rows */
} ToyPredicate;

typedef enum {
  UNCONSTRAINED,
  BAN_PAIR,      /* no rule has both of the first two body predicates */
  ONCE_AT_MOST,  /* the first body predicate */
  REQUIRE_FIRST, /* the first body predicate */
  TOY_CONSTRAINTS
} ToyConstraint;

typedef struct {
  unsigned domain, max_vars, max_body, max_clauses, max_recursive_calls;
  bool non_datalog, recursion, invention;
  bool lists; /* value n is written as a list of n items */
  ToyConstraint constraint;
  size_t count;
  ToyPredicate predicates[TOY_PREDICATES]; /* the target, the background, then any invented */
  Word positives, negatives;
} Toy;

/* The argument at `position` of the row with this bit. */
unsigned toy_value(const Toy *toy, size_t row, size_t position);
size_t toy_rows(const Toy *toy, size_t arity);

/* Relations with and without special properties, under varied types, directions and constraints.
 * The examples are random. */
Toy toy_flat(Random *random);
/* A graph or a list, with recursion, invention or both. It has no examples yet. */
Toy toy_recursive(Random *random);

typedef struct {
  Text background, examples, bias;
} ToyFiles;

ToyFiles toy_files(const Toy *toy);
/* Reads the files as the folder "toy". */
Task *toy_load(Run *run, const ToyFiles *files);
void toy_print(const ToyFiles *files);
void toy_files_free(ToyFiles *files);

#endif
