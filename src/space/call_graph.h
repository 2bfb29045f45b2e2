/* What the bias asks of a program as a whole: who calls whom, how many rules there are, and that
 * each invented predicate has one arity, one set of directions and one set of types. */
#ifndef LAKATOS_SPACE_CALL_GRAPH_H
#define LAKATOS_SPACE_CALL_GRAPH_H

#include "eval/passing.h"
#include "space/space.h"

/* Of a program with calls. */
enum { MOST_RULES = 32, MOST_TARGETS = WORD_BITS - MOST_INVENTED };

/* Adds a predicate for each way to declare each invented one, and with negation, their negations.
 * Their types are left to be inferred in each program. Does nothing if they are there. */
void inventions_add(Database *database, bool directed);
/* One more declaration of the first of them, which the caller may give types. */
Predicate *invention_add_on_request(Database *database, bool directed, unsigned arity, Mode inputs);
Predicate *add_invented_head(Database *database, Signature signature, size_t number);
/* Adds the higher-order literals that pass a target; or with `invents`, the predicates that may be
 * invented as arguments, and the literals that pass one. Does nothing if they are there. */
void passed_heads_add(Database *database, bool invents);

/* Sets of heads are by Predicate.head_number. */
typedef struct {
  Word used, defined;
  Word unpassed;     /* invented as arguments, and so far only called by name */
  bool negates;      /* some call is negated, or commits to an answer */
  bool names_a_head; /* some body does, and does not only reach one through the background */
  bool has_base;     /* some rule has no call */
  bool has_caller;   /* some rule of a target has one */
  Word reaches[WORD_BITS];
  const Predicate *declarations[MOST_INVENTED + MOST_RESERVED];
} CallGraph;

/* Fills the graph. If this is false, it is also false with any more literals or rules. */
bool call_graph_allowed(const Space *space, const Rule *const *rules, size_t count,
                        CallGraph *graph);
/* The same without the types, and so whatever the literals' variables. */
bool calls_allowed(const Space *space, const Rule *const *rules, size_t count, CallGraph *graph);

typedef struct {
  Term of[MOST_INVENTED][MAX_ARITY];
} InventedTypes;

/* Adds what the rules show to `types`, which starts as all zeroes. False if two of them clash. */
bool type_inventions(const Space *space, const Rule *const *rules, size_t count,
                     InventedTypes *types);

#endif
