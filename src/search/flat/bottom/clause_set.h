/* Clauses over one list of literals, each a bitset. They are also kept by literal, so that finding
 * those that contain some literals takes a few vector operations for 256 of them. */
#ifndef LAKATOS_SEARCH_FLAT_BOTTOM_CLAUSE_SET_H
#define LAKATOS_SEARCH_FLAT_BOTTOM_CLAUSE_SET_H

#include "base/bitset.h"

/* A list has at most so many literals, so that a set of them fits on the stack. */
enum { MOST_LITERALS = 2048, LITERAL_WORDS = MOST_LITERALS / WORD_BITS };
enum { BLOCK_WORDS = 4, BLOCK_CLAUSES = BLOCK_WORDS * WORD_BITS };

typedef VEC(Word) Words;

/* All zeroes may be cleared, and freed. */
typedef struct {
  size_t literals, width, count; /* `width` is the words in a clause */
  Words clauses;
  Words blocks; /* for each block of clauses and each literal, those that have it */
} ClauseSet;

void clause_set_clear(ClauseSet *set, size_t literals);
void clause_set_free(ClauseSet *set);
/* A copy that cannot grow, and is freed with the arena. */
ClauseSet clause_set_copy(const ClauseSet *set, Arena *arena);
void clause_set_add(ClauseSet *set, const Word *clause);
/* Whether a member from number `first` on contains the clause. Adds to `work`. It is quickest if
 * the rare literals have the low numbers. */
bool clause_set_contains(const ClauseSet *set, size_t first, const Word *clause, long *work);
/* Fills `order` with the numbers of these clauses, longest first. */
void order_by_length(const Word *clauses, size_t count, size_t width, Numbers *order);

static inline const Word *clause_at(const ClauseSet *set, size_t number) {
  return set->clauses.items + number * set->width;
}

/* Which of the 64 clauses from 64 * `word` on have the literal. */
static inline Word clauses_with(const ClauseSet *set, size_t literal, size_t word) {
  return set->blocks
      .items[(word / BLOCK_WORDS * set->literals + literal) * BLOCK_WORDS + word % BLOCK_WORDS];
}

/* Visits the members of a set of `width` words. `break` does not leave it. */
#define EACH_LITERAL(literal, set, width)                                                          \
  for (size_t literal##_word = 0; literal##_word < (width); literal##_word++)                      \
    for (Word literal##_rest = (set)[literal##_word], (literal);                                   \
         literal##_rest &&                                                                         \
         ((literal) = literal##_word * WORD_BITS + lowest_bit(literal##_rest), true);              \
         literal##_rest &= literal##_rest - 1)

#endif
