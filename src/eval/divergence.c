#include "eval/divergence.h"

/* A chain of calls this long takes about 100 MB of stack. */
enum { LARGEST_COUNTED_INTEGER = 50000, STEPS_PER_TERM = 100, STEPS_PER_COUNT = 25 };

typedef struct {
  uint32_t value, digits;
} Magnitude;

static void measure_integers(const Terms *terms, Term term, Magnitude *largest) {
  for (; term_arity(terms, term); term = term_args(terms, term)[term_arity(terms, term) - 1])
    for (size_t i = 0; i + 1 < term_arity(terms, term); i++)
      measure_integers(terms, term_args(terms, term)[i], largest);
  const TermNode *node = term_node(terms, term);
  largest->digits = MAX(largest->digits, count_digits(node));
  if (node->kind != TERM_INTEGER)
    return;
  int64_t value = MAX(-LARGEST_COUNTED_INTEGER, MIN(node->integer, LARGEST_COUNTED_INTEGER));
  largest->value = MAX(largest->value, (uint32_t)llabs(value));
}

/* Recursion may visit each symbol of the example, or count down from any of its integers. */
RunLimits example_limits(const Database *database, const Example *example) {
  const Options *options = &database->task->run->options;
  const Terms *terms = database->terms;
  uint32_t symbols = 0, growth = (uint32_t)options->max_growth;
  for (size_t i = 0; i < term_arity(terms, example->atom); i++)
    symbols += count_symbols(term_node(terms, example->args[i]));
  Magnitude largest = {0};
  measure_integers(terms, example->atom, &largest);
  return (RunLimits){(uint32_t)options->max_depth + symbols + largest.value, growth + 2 * symbols,
                     growth + 2 * largest.digits,
                     options->max_steps +
                         STEPS_PER_TERM * (long)(database->own_terms - database->terms->unused) +
                         STEPS_PER_COUNT * (long)largest.value};
}
