/* Matching rules up to a renaming of their variables. subsume.h has the general case, over terms.
 */
#ifndef LAKATOS_LOGIC_MATCHING_H
#define LAKATOS_LOGIC_MATCHING_H

#include "logic/rule.h"

enum { UNMAPPED = UINT8_MAX };

typedef enum { MATCH_CONTINUE, MATCH_BACKTRACK, MATCH_STOP } MatchAdvice;

/* A search for the ways to map some literals, in turn, to distinct literals of a rule's body, and
 * their variables to distinct variables. */
typedef struct Embedding {
  const Literal *literals;
  size_t count;
  const Rule *into;
  bool any_predicate; /* only the arguments must match */
  /* Called when the first `placed` literals lie on the set `image`. If NULL, the search stops at
   * the first whole match. */
  MatchAdvice (*visit)(struct Embedding *embedding, size_t placed, Word image);
  void *data;
  uint8_t places[MAX_BODY + 1];                  /* of the literals, in the body */
  uint8_t images[MAX_VARS], originals[MAX_VARS]; /* of the variables, in each direction */
} Embedding;

/* Maps the first `kept` variables to themselves, and no others. */
void embedding_reset(Embedding *embedding, size_t kept);
/* Extends the map so that it takes the arguments of one literal to those of another. A failure may
 * leave it half extended. */
bool embedding_add(Embedding *embedding, const Literal *from, const Literal *to);
/* Returns whether the search was stopped. */
bool embedding_search(Embedding *embedding);

/* Whether a rule has this body, but for the order of the literals and the names of the variables
 * outside the head. */
bool rule_has_body(const Rule *rule, const Literal *body, size_t length);
/* A hash of a rule that no such change affects. */
uint64_t rule_identity(const Rule *rule);

/* Numbers the variables from `kept` on in order of appearance, across the literals, which may also
 * have arguments past MAX_VARS. Lists of literals that differ only in those names become equal. */
void literals_renumber(Literal *literals, size_t count, size_t kept);

#endif
