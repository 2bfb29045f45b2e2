#include "logic/term_exchange.h"

/* A message is this, the new terms with their parts first, and then the numbers of its terms. The
 * new ones are numbered on from those that were shared when it was written. */
typedef struct {
  uint64_t shared, new_terms, count;
} TermMessage;

/* Followed by its text, its number, or the numbers of its name and arguments. */
typedef struct {
  uint32_t kind, length;
} SpelledTerm;

static uint32_t *number_of(TermExchange *exchange, Term term) {
  while (exchange->numbers.count <= (term & ~TERM_OPEN))
    VEC_PUSH(exchange->numbers, 0);
  return &exchange->numbers.items[term & ~TERM_OPEN];
}

static bool is_known(TermExchange *exchange, Term term) {
  return term == NO_TERM || *number_of(exchange, term);
}

static void share(TermExchange *exchange, Term term) {
  VEC_PUSH(exchange->shared, term);
  *number_of(exchange, term) = (uint32_t)exchange->shared.count;
}

static void spell(TermExchange *exchange, const TermNode *node, Numbers *parts, Bytes *bytes) {
  bytes_add(bytes, &(SpelledTerm){node->kind, node->length}, sizeof(SpelledTerm));
  parts->count = 0;
  if (node->kind <= TERM_NUMERAL)
    bytes_add(bytes, node->text, node->length);
  else if (node->kind != TERM_COMPOUND)
    bytes_add(bytes, &node->integer, sizeof node->integer);
  else {
    for (size_t i = 0; i <= node->length; i++)
      VEC_PUSH(*parts, *number_of(exchange, i ? node->args[i - 1] : node->name));
    bytes_add(bytes, parts->items, parts->count * sizeof *parts->items);
  }
}

/* Without recursion, since a list is as deep as it is long. */
static void spell_all(TermExchange *exchange, Numbers *stack, Bytes *bytes) {
  Numbers parts = {0};
  while (stack->count) {
    size_t depth = stack->count;
    Term term = VEC_LAST(*stack);
    if (is_known(exchange, term)) {
      stack->count--;
      continue;
    }
    const TermNode *node = term_node(exchange->terms, term);
    for (size_t i = 0; node->kind == TERM_COMPOUND && i <= node->length; i++)
      if (!is_known(exchange, i ? node->args[i - 1] : node->name))
        VEC_PUSH(*stack, i ? node->args[i - 1] : node->name);
    if (stack->count == depth) {
      spell(exchange, node, &parts, bytes);
      share(exchange, term);
    }
  }
  VEC_FREE(parts);
}

void term_exchange_write(TermExchange *exchange, const Term *terms, size_t count, Bytes *bytes) {
  size_t start = bytes->count, shared = exchange->shared.count;
  bytes_add(bytes, &(TermMessage){shared, 0, count}, sizeof(TermMessage));
  Numbers numbers = {0};
  VEC_APPEND(numbers, terms, count);
  spell_all(exchange, &numbers, bytes);
  BYTES_TAKE(TermMessage, bytes, &start, 1)->new_terms = exchange->shared.count - shared;
  for (size_t i = 0; i < count; i++)
    VEC_PUSH(numbers, *number_of(exchange, terms[i]));
  bytes_add(bytes, numbers.items, count * sizeof *numbers.items);
  while (exchange->shared.count > shared)
    *number_of(exchange, exchange->shared.items[--exchange->shared.count]) = 0;
  VEC_FREE(numbers);
}

typedef struct {
  TermExchange *exchange;
  const Bytes *bytes;
  size_t *offset;
  size_t shared;
  Numbers new_terms;
} TermReading;

static void read_numbers(const TermReading *reading, size_t count, Numbers *terms) {
  const uint32_t *numbers = BYTES_TAKE(uint32_t, reading->bytes, reading->offset, count);
  for (size_t i = 0; i < count; i++)
    VEC_PUSH(*terms, !numbers[i] ? NO_TERM
                     : numbers[i] <= reading->shared
                         ? reading->exchange->shared.items[numbers[i] - 1]
                         : reading->new_terms.items[numbers[i] - 1 - reading->shared]);
}

static Term read_spelled(const TermReading *reading, Numbers *parts) {
  Terms *terms = reading->exchange->terms;
  SpelledTerm spelled = *BYTES_TAKE(SpelledTerm, reading->bytes, reading->offset, 1);
  if (spelled.kind <= TERM_NUMERAL) {
    const char *text = bytes_take(reading->bytes, reading->offset, spelled.length);
    return term_text(terms, (TermKind)spelled.kind, text ? text : "", spelled.length);
  }
  if (spelled.kind == TERM_FLOAT)
    return term_float(terms, *BYTES_TAKE(double, reading->bytes, reading->offset, 1));
  if (spelled.kind != TERM_COMPOUND) {
    int64_t number = *BYTES_TAKE(int64_t, reading->bytes, reading->offset, 1);
    return spelled.kind == TERM_INTEGER ? term_integer(terms, number)
                                        : term_variable(terms, (uint32_t)number);
  }
  parts->count = 0;
  read_numbers(reading, spelled.length + 1, parts);
  return term_compound(terms, parts->items[0], parts->items + 1, spelled.length);
}

void term_exchange_read(TermExchange *exchange, const Bytes *bytes, size_t *offset,
                        Numbers *terms) {
  const TermMessage *message = BYTES_TAKE(TermMessage, bytes, offset, 1);
  TermReading reading = {exchange, bytes, offset, .shared = message->shared};
  Numbers parts = {0};
  for (size_t i = 0; i < message->new_terms; i++) {
    Term term = read_spelled(&reading, &parts);
    VEC_PUSH(reading.new_terms, term);
    if (!is_known(exchange, term))
      share(exchange, term);
  }
  read_numbers(&reading, message->count, terms);
  VEC_FREE(reading.new_terms);
  VEC_FREE(parts);
}

void term_exchange_free(TermExchange *exchange) {
  VEC_FREE(exchange->shared);
  VEC_FREE(exchange->numbers);
}
