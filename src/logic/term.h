/* Prolog terms, hash-consed: equal terms have equal 32-bit ids.
 *
 * A term never moves or dies before its store. Any thread may read without locking, and may add.
 * Ids depend on which thread came first, so no result may depend on their order. */
#ifndef LAKATOS_LOGIC_TERM_H
#define LAKATOS_LOGIC_TERM_H

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>

typedef uint32_t Term;

#define NO_TERM ((Term)0)
/* Set in the id of a term that holds a variable. */
#define TERM_OPEN ((Term)1 << 31)

/* A dict is this compound of its tag and its list of Key-Value pairs. */
#define DICT_FUNCTOR "$dict"

enum { TERM_CHUNK_BITS = 12, MAX_TERMS = 1 << 28, MAX_TERM_DEPTH = 10000 };

typedef enum {
  TERM_ATOM,
  TERM_NIL,
  TERM_STRING,
  /* A variable of an example, such as `_`, named by its text. It is ground here, so that examples
   * are, and is a variable again whenever it goes to Prolog. */
  TERM_BLANK,
  TERM_NUMERAL, /* a big integer or a rational, as text */
  TERM_INTEGER,
  TERM_FLOAT,
  TERM_VARIABLE, /* numbered by `integer` */
  TERM_COMPOUND
} TermKind;

typedef struct {
  uint32_t kind : 4, size : 28; /* size counts symbols, and saturates */
  uint32_t length;              /* the arity, or the bytes of text */
  uint32_t hash;                /* of its content, so unlike its number the same in every run */
  Term name;                    /* of a compound */
  union {
    const char *text;
    const Term *args;
    int64_t integer;
    double real;
  };
} TermNode;

typedef struct {
  TermNode **chunks;
  _Atomic(struct TermTable *) table;
  atomic_uint count;            /* one more than the highest id */
  uint32_t unused;              /* ids below that which no term has; each reads as an empty atom */
  atomic_uint longest_rational; /* the characters of its text; 0 while there is none */
  Term nil, cons;
  Term variables[32]; /* the first few, which unification asks for all the time */
  pthread_mutex_t lock;
  Arena arena;
  VEC(struct TermWriter) writers; /* by thread, for terms_add_in_parallel() */
} Terms;

Terms *terms_new(void);
void terms_free(Terms *terms);

Term term_text(Terms *terms, TermKind kind, const char *bytes, size_t length);
/* The same for a number that is no value of the task, and so leaves `longest_rational` alone. */
Term term_threshold_numeral(Terms *terms, const char *text);
/* A hint that term_text() will soon be asked for this atom. In a large store, most of that call is
 * the wait for memory. */
void term_expect_atom(const Terms *terms, const char *bytes, size_t length);
Term term_atom(Terms *terms, const char *name);
Term term_integer(Terms *terms, int64_t value);
Term term_float(Terms *terms, double value);
Term term_variable(Terms *terms, uint32_t number);
/* With no arguments, this is the atom. */
Term term_compound(Terms *terms, Term name, const Term *args, size_t arity);
Term term_list(Terms *terms, const Term *items, size_t count, Term tail);

struct Run;
/* A parallel_for() whose jobs add terms without waiting for each other. Between them they add at
 * most `most`, and no numeral. Other threads that add one wait until it returns. */
void terms_add_in_parallel(Terms *terms, struct Run *run, size_t most, size_t jobs,
                           void (*job)(void *data, size_t index), void *data);

static inline bool term_is_open(Term term) { return term & TERM_OPEN; }

static inline const TermNode *term_node(const Terms *terms, Term term) {
  Term index = term & ~TERM_OPEN;
  return &terms->chunks[index >> TERM_CHUNK_BITS][index & ((1U << TERM_CHUNK_BITS) - 1)];
}

static inline TermKind term_kind(const Terms *terms, Term term) {
  return (TermKind)term_node(terms, term)->kind;
}

/* These treat a constant as a compound without arguments. */
static inline Term term_name(const Terms *terms, Term term) {
  return term_kind(terms, term) == TERM_COMPOUND ? term_node(terms, term)->name : term;
}
static inline uint32_t term_arity(const Terms *terms, Term term) {
  return term_kind(terms, term) == TERM_COMPOUND ? term_node(terms, term)->length : 0;
}
static inline const Term *term_args(const Terms *terms, Term term) {
  return term_kind(terms, term) == TERM_COMPOUND ? term_node(terms, term)->args : &terms->nil;
}

/* Visits the items of a proper list, each through a pointer. NO_TERM counts as empty. */
#define LIST_EACH(item, terms, list)                                                               \
  for (const Term *(item) = list_cell(terms, list); (item); (item) = list_cell(terms, (item)[1]))
static inline const Term *list_cell(const Terms *terms, Term list) {
  return list && list != terms->nil ? term_args(terms, list) : NULL;
}

/* The text of an atom, a string or a numeral; otherwise "". */
static inline const char *term_string(const Terms *terms, Term term) {
  return term_kind(terms, term) <= TERM_NUMERAL ? term_node(terms, term)->text : "";
}
bool term_is(const Terms *terms, Term term, const char *name, uint32_t arity);
/* Sets the nearest double, if the term is a number. */
bool term_to_number(const Terms *terms, Term term, double *value);
/* Appends the parts of a term that commas join. */
void split_commas(const Terms *terms, Term term, Numbers *parts);
/* The reverse, for one part or more. */
Term join_commas(Terms *terms, const Term *parts, size_t count);
/* A total order that is the same in every run. Numbers compare by value. */
int term_compare(const Terms *terms, Term a, Term b);

#endif
