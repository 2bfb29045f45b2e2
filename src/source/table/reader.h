/* What the readers of each file format share: a source of lines, and the cells of one row. */
#ifndef LAKATOS_SOURCE_TABLE_READER_H
#define LAKATOS_SOURCE_TABLE_READER_H

#include "source/table/table.h"

#include <stdio.h>

typedef struct Reader {
  Run *run;
  Table *table;
  /* Fills `cells`; false at the end or after failing the run. */
  bool (*next_row)(struct Reader *reader);
  VEC(char *) cells; /* one for each column; they live until the next line is read */
  bool sparse;       /* then `cells` has only the columns in `places` */
  Numbers places;

  FILE *stream;
  struct Gzip *gzip; /* NULL for a plain file */
  Text buffer;
  size_t position; /* of the first unread byte in the buffer */
  bool drained;    /* the buffer holds all that is left */
  size_t line, row_line;
  char line_end;

  /* CSV */
  size_t width;   /* the usual number of cells in a line */
  Text quoted;    /* the cells of a row with quotes, one after another */
  bool unclosed;  /* the file ended inside quotes */
  bool holds_row; /* `cells` is a row that has been read and not yet given out */
  bool has_header;
  bool said_total; /* the first cell of an earlier row started with "total" */
  bool said_empty, said_stray;

  /* ARFF */
  VEC(char *) defaults; /* what a sparse row means by leaving a column out */
  bool has_rows;
} Reader;

/* Opens the file, and leaves its first lines in the buffer to look at. */
bool reader_open(Reader *reader, const char *path);
void reader_close(Reader *reader);
/* The next line without its ending, which the caller may overwrite; NULL at the end. */
char *reader_line(Reader *reader);
/* What follows the last line: the rest of the file, or some thousands of bytes of it. */
static inline const char *reader_ahead(const Reader *reader) {
  return reader->buffer.items + reader->position;
}
#define READER_FAIL(reader, ...)                                                                   \
  run_bad_input((reader)->run, (reader)->table->path, (reader)->row_line, __VA_ARGS__)
bool reader_check_width(Reader *reader);

/* csv_record.c: splits the next line, or the lines that quotes join, into `cells`. False at the end
 * and where a quote is never closed, which does not fail the run. */
bool csv_next_record(Reader *reader);

/* csv_layout.c */
typedef struct {
  size_t skipped;   /* the records before the header */
  bool has_header;  /* or else the first row comes after those */
  bool unnamed_key; /* each row starts with a name of its own, which the header leaves out */
} CsvLayout;
/* Also sets the reader's width, and the table's customs. */
CsvLayout csv_find_layout(Reader *reader, const char *known_name);
/* Whether a line holds a comment or the fence around a block of code, rather than a row. */
bool csv_is_comment(const char *first_cell, size_t cells, size_t width);

bool csv_read_header(Reader *reader, const char *known_name);
bool arff_recognise(const Reader *reader);
bool arff_read_header(Reader *reader);
/* Marks the labels that a Mulan file beside the table lists, if there is one. */
bool mulan_mark_labels(Run *run, Table *table);

#endif
