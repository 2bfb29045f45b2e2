/* What the readers of each file format share: a source of lines, and the cells of one row. */
#ifndef LAKATOS_SOURCE_TABLE_READER_H
#define LAKATOS_SOURCE_TABLE_READER_H

#include "source/table/table.h"

#include <stdio.h>

typedef struct Reader {
  Run *run;
  Table *table;
  /* Fills `cells`, one for each column; false at the end or after failing the run. */
  bool (*next_row)(struct Reader *reader);
  VEC(char *) cells; /* they live until the next line is read */

  FILE *stream;
  Text buffer;
  size_t position; /* of the first unread byte in the buffer */
  size_t line, row_line;
  char line_end, separator;
  bool decimal_comma;
  bool decimal_unsure; /* the file may write 1.234 for either a fraction or a thousand and more */
  size_t total_line;   /* of the latest row, if its first cell says that it holds totals */

  Text quoted;          /* CSV: the cells of a row with quotes, one after another */
  VEC(char *) defaults; /* ARFF: what a sparse row means by leaving a column out */
} Reader;

/* Opens the file, and leaves its first lines in the buffer to look at. */
bool reader_open(Reader *reader);
void reader_close(Reader *reader);
/* The next line without its ending, which the caller may overwrite; NULL at the end. */
char *reader_line(Reader *reader);
#define READER_FAIL(reader, ...)                                                                   \
  run_bad_input((reader)->run, (reader)->table->path, (reader)->row_line, __VA_ARGS__)
bool reader_check_text(Reader *reader, const char *text);
bool reader_add_column(Reader *reader, const char *name);
bool reader_check_width(Reader *reader);
/* Cuts the spaces from both ends of the text before `end`, in place. */
static inline char *trim_until(char *text, char *end) {
  while (end > text && (unsigned char)end[-1] <= ' ')
    end--;
  *end = '\0';
  while (*text == ' ' || *text == '\t')
    text++;
  return text;
}

bool csv_read_header(Reader *reader);
bool arff_recognise(const Reader *reader);
bool arff_read_header(Reader *reader);
/* Marks the labels that a Mulan file beside the table lists, if there is one. */
bool mulan_mark_labels(Run *run, Table *table);

#endif
