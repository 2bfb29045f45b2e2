/* Names and cells in an explanation, which is terser than a sentence. */
#ifndef LAKATOS_EXPLAIN_CELL_WORDS_H
#define LAKATOS_EXPLAIN_CELL_WORDS_H

#include "source/table/column.h"

/* In quotes, unless it is a number or one word. */
void write_word(Text *text, const char *word);
void write_cell_word(Text *text, const Column *column, size_t row);

#endif
