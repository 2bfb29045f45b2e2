/* Terms between processes, whose own numbers for them differ. A term is spelled out in the first
 * message that has it. Processes that read the same messages in the same order then share a number
 * for it. */
#ifndef LAKATOS_LOGIC_TERM_EXCHANGE_H
#define LAKATOS_LOGIC_TERM_EXCHANGE_H

#include "base/bytes.h"
#include "logic/term.h"

/* All zeroes but for `terms` is a new one. */
typedef struct {
  Terms *terms;
  Numbers shared;  /* the terms by their shared numbers, from 1 */
  Numbers numbers; /* the reverse, or 0 */
} TermExchange;

/* Appends the terms. Writing changes no shared number, so a message need never be read. */
void term_exchange_write(TermExchange *exchange, const Term *terms, size_t count, Bytes *bytes);
/* Appends the terms of the message at `*offset`, and moves that past it. */
void term_exchange_read(TermExchange *exchange, const Bytes *bytes, size_t *offset, Numbers *terms);
void term_exchange_free(TermExchange *exchange);

#endif
