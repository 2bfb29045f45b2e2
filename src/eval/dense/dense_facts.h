/* Facts as sets of values, for relations whose types have few enough values to address directly.
 *
 * The values of each type are numbered. A table then gives, for the numbers of some arguments, the
 * bitset of those that another may have. So the values that several literals leave to a variable
 * are a conjunction of bitsets, found without hashing and without reading a row. */
#ifndef LAKATOS_EVAL_DENSE_DENSE_FACTS_H
#define LAKATOS_EVAL_DENSE_DENSE_FACTS_H

#include "eval/database.h"

enum { MOST_DENSE_ARITY = 8 };

/* The values of a type, numbered in the order of the facts. The number after the last stands for
 * every value that is in no fact. */
typedef struct {
  Term type;
  uint32_t values;
  uint32_t *numbers; /* by term, from 1 */
} Domain;

/* The words of a bitset from the first that is not zero to the last. */
typedef struct {
  uint32_t start; /* in ValueTable.words */
  uint16_t first, end;
} WordSpan;

/* An entry is the bitset itself, in as few bytes as it takes, or for a wide domain a WordSpan. */
typedef struct {
  uint32_t strides[MOST_DENSE_ARITY]; /* in bytes, by bound position */
  uint8_t *entries;
  Word *words; /* NULL unless the domain is wide */
} ValueTable;

typedef struct {
  Predicate *predicate;
  size_t arity, count;
  const Domain *domains[MOST_DENSE_ARITY];
  uint32_t *rows;
  float *fanouts;                   /* by mode */
  float distinct[MOST_DENSE_ARITY]; /* about how many values a column has */
  uint8_t narrowest;                /* the column with the smallest domain */
  _Atomic(ValueTable *) *tables;
} DenseRelation;

/* Any thread may read it. Only building a table takes the lock. */
typedef struct {
  Database *database;
  bool typed; /* otherwise there is one domain */
  VEC(Domain *) domains;
  VEC(DenseRelation) relations; /* by predicate; all zeroes for one that was not asked for */
  size_t bytes;                 /* if every table were built */
  pthread_mutex_t lock;
} DenseFacts;

/* For these predicates, which have facts, in the rules of `head`. NULL if they are too large. */
DenseFacts *dense_facts_new(Database *database, const Numbers *predicates, const Signature *head);
void dense_facts_free(DenseFacts *facts);
/* NULL if no argument has the type. */
const Domain *dense_domain(const DenseFacts *facts, Term type);
/* A copy of the examples with numbers for arguments, which are in the arena. */
Examples dense_examples(const DenseFacts *facts, const Signature *head, const Examples *examples,
                        Arena *arena);
/* Adds the relation that holds of these numbered examples, and returns its literal over the head's
 * variables. That has no arguments if the relation is too large. */
Literal dense_add_examples(DenseFacts *facts, Predicate *head, const Examples *examples);
const ValueTable *value_table_build(DenseFacts *facts, const DenseRelation *relation, Mode bound,
                                    Mode wanted);

/* `wanted` has the positions of one variable. Those in neither set may have any value. */
static inline const ValueTable *value_table(DenseFacts *facts, const DenseRelation *relation,
                                            Mode bound, Mode wanted) {
  const ValueTable *table = atomic_load_explicit(
      &relation->tables[wanted << relation->arity | bound], memory_order_acquire);
  return table ? table : value_table_build(facts, relation, bound, wanted);
}

static inline bool domain_is_wide(const Domain *domain) { return domain->values >= WORD_BITS; }

/* The term must be older than the domain. */
static inline uint32_t domain_number(const Domain *domain, Term term) {
  return domain->numbers[term] ? domain->numbers[term] - 1 : domain->values;
}

#endif
