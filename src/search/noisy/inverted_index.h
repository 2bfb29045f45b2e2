/* An index from one value, or a pair of values, to the places where facts have them.
 *
 * An entry is a predicate with one position, or with two in order. So one look-up for a binding
 * tests all the literals that read those variables and no others. */
#ifndef LAKATOS_SEARCH_NOISY_INVERTED_INDEX_H
#define LAKATOS_SEARCH_NOISY_INVERTED_INDEX_H

#include "space/space.h"

enum { NO_ENTRY = UINT32_MAX };

typedef struct InvertedIndex InvertedIndex;

InvertedIndex *inverted_index_new(const Space *space);
void inverted_index_free(InvertedIndex *inverted);
/* Entries are numbered below this. */
size_t inverted_index_size(const InvertedIndex *inverted);
/* The entry for two positions in order, or for one given twice; NO_ENTRY if not indexed. */
uint32_t inverted_index_entry(const InvertedIndex *inverted, size_t predicate, size_t first,
                              size_t second);
/* The entries that hold these values, ending with NO_ENTRY. `second` is NO_TERM for one value. */
const uint32_t *inverted_index_find(const InvertedIndex *inverted, Term first, Term second);

#endif
