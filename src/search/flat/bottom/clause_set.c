#include "search/flat/bottom/clause_set.h"

typedef Word Block __attribute__((vector_size(BLOCK_WORDS * sizeof(Word)), aligned(sizeof(Word))));

void clause_set_clear(ClauseSet *set, size_t literals) {
  set->literals = literals;
  set->width = bitset_words(literals);
  set->count = set->clauses.count = set->blocks.count = 0;
}

void clause_set_free(ClauseSet *set) {
  VEC_FREE(set->clauses);
  VEC_FREE(set->blocks);
}

static Words copy_words(const Words *words, Arena *arena) {
  return (Words){arena_copy(arena, words->items, words->count, sizeof(Word)), words->count, 0};
}

ClauseSet clause_set_copy(const ClauseSet *set, Arena *arena) {
  return (ClauseSet){set->literals, set->width, set->count, copy_words(&set->clauses, arena),
                     copy_words(&set->blocks, arena)};
}

VECTOR_KERNEL void clause_set_add(ClauseSet *set, const Word *clause) {
  size_t number = set->count++, block_size = set->literals * BLOCK_WORDS;
  if (number % BLOCK_CLAUSES == 0) {
    VEC_RESERVE(set->blocks, set->blocks.count + block_size);
    VEC_RESERVE(set->clauses, set->clauses.count + BLOCK_CLAUSES * set->width);
    memset(set->blocks.items + set->blocks.count, 0, block_size * sizeof(Word));
    set->blocks.count += block_size;
  }
  for (size_t w = 0; w < set->width; w++)
    set->clauses.items[set->clauses.count++] = clause[w];
  Word *words =
      set->blocks.items + set->blocks.count - block_size + number / WORD_BITS % BLOCK_WORDS;
  EACH_LITERAL (literal, clause, set->width)
    words[literal * BLOCK_WORDS] |= BIT(number % WORD_BITS);
}

VECTOR_KERNEL bool clause_set_contains(const ClauseSet *set, size_t first, const Word *clause,
                                       long *work) {
  /* Literals are taken in groups, as testing after each would be mispredicted. */
  enum { GROUP = 6 };
  uint16_t members[MOST_LITERALS + GROUP];
  size_t count = 0;
  EACH_LITERAL (literal, clause, set->width)
    members[count++] = (uint16_t)literal;
  if (!count)
    return first < set->count;
  for (size_t i = 0; i < GROUP; i++)
    members[count + i] = members[0];
  Block left;
  for (size_t w = 0, skipped = first % BLOCK_CLAUSES; w < BLOCK_WORDS; w++)
    left[w] = ~low_bits(skipped - MIN(skipped, w * WORD_BITS));
  size_t groups = 0;
  bool found = false;
  for (size_t n = first / BLOCK_CLAUSES; !found && n * BLOCK_CLAUSES < set->count; n++) {
    const Block *block = (const Block *)set->blocks.items + n * set->literals;
    found = true;
    for (const uint16_t *group = members; found && group < members + count; group += GROUP) {
      for (size_t i = 0; i < GROUP; i++)
        left &= block[group[i]];
      found = left[0] | left[1] | left[2] | left[3];
      groups++;
    }
    left = ~(Block){0};
  }
  *work += (long)(10 + count + 4 * groups);
  return found;
}

static inline size_t clause_length(const Word *clause, size_t width) {
  size_t length = 0;
  for (size_t w = 0; w < width; w++)
    length += count_bits(clause[w]);
  return length;
}

VECTOR_KERNEL void order_by_length(const Word *clauses, size_t count, size_t width,
                                   Numbers *order) {
  uint32_t places[MOST_LITERALS + 1];
  size_t longest = 0;
  for (size_t i = 0; i < count; i++)
    longest = MAX(longest, clause_length(clauses + i * width, width));
  memset(places, 0, (longest + 1) * sizeof *places);
  for (size_t i = 0; i < count; i++)
    places[clause_length(clauses + i * width, width)]++;
  for (uint32_t length = (uint32_t)longest + 1, next = 0; length--;) {
    next += places[length];
    places[length] = next - places[length];
  }
  VEC_RESERVE(*order, count);
  order->count = count;
  for (uint32_t i = 0; i < count; i++)
    order->items[places[clause_length(clauses + i * width, width)]++] = i;
}
