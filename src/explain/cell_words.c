#include "explain/cell_words.h"

#include "logic/write.h"

void write_word(Text *text, const char *word) {
  bool plain = *word;
  for (const char *at = word; *at; at++)
    plain &= (unsigned char)*at > ' ' && !strchr(",'\\\x7F", *at);
  plain ? text_add(text, word) : write_atom(text, word);
}

void write_cell_word(Text *text, const Column *column, size_t row) {
  if (!isnan(column_number(column, row)))
    cell_write(text, column->type, column_number(column, row));
  else if (column_text(column, row))
    write_word(text, column_text(column, row));
  else
    text_add(text, "missing");
}
