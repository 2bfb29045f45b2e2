/* The limits past which a recursive run counts as diverging. */
#ifndef LAKATOS_EVAL_DIVERGENCE_H
#define LAKATOS_EVAL_DIVERGENCE_H

#include "eval/database.h"

/* The task's own terms are finitely many, so all but `steps` limit only new ones. */
typedef struct {
  uint32_t depth, symbols, digits;
  long steps;
} RunLimits;

RunLimits example_limits(const Database *database, const Example *example);

/* Of an integer; 0 for any other term. */
static inline uint32_t count_digits(const TermNode *node) {
  if (node->kind != TERM_INTEGER)
    return node->kind == TERM_NUMERAL ? node->length : 0;
  uint64_t bits = node->integer < 0 ? ~(uint64_t)node->integer : (uint64_t)node->integer;
  return 1 + (WORD_BITS - (uint32_t)__builtin_clzll(bits | 1)) * 3 / 10;
}

static inline uint32_t count_symbols(const TermNode *node) {
  return node->kind <= TERM_STRING ? 1 + node->length / 2 : node->size;
}

#endif
