/* Delimited text. The separator is the one that divides the first lines most evenly. A line
 * without quotes is split where it lies, and libcsv parses the others. */
#include "source/table/reader.h"

#include <csv.h>
#include <strings.h>

enum { LINES_SAMPLED = 64 };

typedef struct {
  size_t width, lines; /* the commonest number of cells above one, and how many lines have it */
} Shape;

static Shape shape_with(const Reader *reader, char separator) {
  size_t widths[LINES_SAMPLED] = {0}, line = 0;
  bool quoted = false;
  const char *start = reader->buffer.items + reader->position;
  for (const char *c = start; *c && line < LINES_SAMPLED; c++) {
    quoted ^= *c == '"' && (quoted || c == start || strchr(",;\t| \"\r\n", c[-1]));
    widths[line] += !quoted && *c == separator;
    line += !quoted && *c == reader->line_end;
  }
  Shape best = {1, 0};
  for (size_t i = 0; i < LINES_SAMPLED; i++) {
    size_t same = 0;
    for (size_t j = 0; j < LINES_SAMPLED; j++)
      same += widths[i] && widths[j] == widths[i];
    if (same > best.lines)
      best = (Shape){widths[i] + 1, same};
  }
  return best;
}

/* Returns the usual width of a row. Decimal commas are not in the header, so they lose. */
static size_t choose_separator(Reader *reader) {
  Shape best = {1, 0};
  reader->separator = ',';
  for (const char *separator = "\t;,|"; *separator; separator++) {
    Shape shape = shape_with(reader, *separator);
    if (shape.lines > best.lines || (shape.lines == best.lines && shape.width > best.width)) {
      best = shape;
      reader->separator = *separator;
    }
  }
  return best.width;
}

/* Whether a cell of the first lines can only be a number with this decimal mark. */
static bool shows_decimal(const Reader *reader, char mark) {
  const char stops[] = {reader->separator, '"', '\r', '\n', '\0'};
  const char *cell = reader->buffer.items + reader->position;
  for (size_t length; *cell; cell += length + (cell[length] != '\0')) {
    char text[32];
    length = strcspn(cell, stops);
    if (length >= sizeof text || !memchr(cell, mark, length))
      continue;
    snprintf(text, sizeof text, "%.*s", (int)length, cell);
    double number = cell_number(text, true);
    if (number == cell_number(text, false) && strpbrk(strchr(text, mark) + 1, ".,") == NULL)
      return true;
  }
  return false;
}

/* Semicolons usually go with decimal commas, but not always. */
static void choose_decimal_mark(Reader *reader) {
  enum { POINT, COMMA }; /* as --decimal lists them */
  int chosen = reader->run->options.decimal;
  bool open = chosen < 0 && reader->separator != ',';
  bool point = open && shows_decimal(reader, '.'), comma = open && shows_decimal(reader, ',');
  reader->decimal_unsure = open && reader->separator == ';' && point == comma;
  reader->decimal_comma = chosen == COMMA || reader->decimal_unsure || (comma && !point);
}

static void split_plain(Reader *reader, char *line) {
  for (bool more = true; more;) {
    char *end = strchrnul(line, reader->separator);
    more = *end;
    VEC_PUSH(reader->cells, trim_until(line, end));
    line = end + 1;
  }
}

static void take_cell(void *bytes, size_t length, void *data) {
  Reader *reader = data;
  text_append(&reader->quoted, bytes, length);
  reader->quoted.count++;
}

static void end_row(int ending, void *data) {
  (void)ending;
  Reader *reader = data;
  for (size_t at = 0; at < reader->quoted.count;) {
    char *cell = reader->quoted.items + at, *end = strchr(cell, '\0');
    at += (size_t)(end - cell) + 1;
    VEC_PUSH(reader->cells, trim_until(cell, end));
  }
}

static int is_space(unsigned char c) { return c == ' '; }
static int is_line_end(unsigned char c) { return c == '\n'; }
static void *grow(void *block, size_t size) { return reallocate(block, 1, size); }

static bool split_quoted(Reader *reader, const char *line) {
  struct csv_parser parser;
  csv_init(&parser, 0);
  csv_set_delim(&parser, (unsigned char)reader->separator);
  csv_set_space_func(&parser, is_space);
  csv_set_term_func(&parser, is_line_end);
  csv_set_realloc_func(&parser, grow);
  reader->quoted.count = 0;
  do {
    csv_parse(&parser, line, strlen(line), take_cell, end_row, reader);
    csv_parse(&parser, "\n", 1, take_cell, end_row, reader);
  } while (!reader->cells.count && (line = reader_line(reader)));
  csv_free(&parser);
  return line || (!run_stopped(reader->run) && READER_FAIL(reader, "a quote is never closed"));
}

static bool next_record(Reader *reader) {
  char *line = reader_line(reader);
  if (!line)
    return false;
  reader->row_line = reader->line;
  reader->cells.count = 0;
  if (strchr(line, '"'))
    return split_quoted(reader, line);
  split_plain(reader, line);
  return true;
}

static size_t filled_cells(const Reader *reader, size_t enough) {
  size_t filled = 0;
  for (size_t i = 0; i < reader->cells.count && filled < enough; i++)
    filled += *reader->cells.items[i] != '\0';
  return filled;
}

static bool is_comment(const Reader *reader, size_t width) {
  return *reader->cells.items[0] == '#' && reader->cells.count != width;
}

/* As where files were joined end to end. */
static bool repeats_header(const Reader *reader) {
  for (size_t i = 0; i < reader->cells.count; i++)
    if (strcmp(reader->cells.items[i], reader->table->columns.items[i].name) != 0)
      return false;
  return reader->cells.count > 1 && isnan(cell_number(reader->cells.items[0], false));
}

static bool says_total(const char *cell) {
  return !strncasecmp(cell, "total", strlen("total")) || !strcasecmp(cell, "grand total") ||
         !strcasecmp(cell, "sum");
}

static bool next_row(Reader *reader) {
  while (next_record(reader)) {
    if (!filled_cells(reader, 1) || is_comment(reader, reader->table->columns.count))
      continue;
    if (!reader_check_width(reader))
      return false;
    reader->total_line = says_total(reader->cells.items[0]) ? reader->row_line : 0;
    if (!repeats_header(reader))
      return true;
  }
  if (reader->total_line)
    run_warn(reader->run, "%s:%zu: the last row looks like totals, but is read as any other",
             reader->table->path, reader->total_line);
  reader->total_line = 0;
  return false;
}

static bool precedes_header(const Reader *reader, size_t width) {
  size_t filled = filled_cells(reader, 2);
  bool title = width > 1 && filled == 1 && *reader->cells.items[0];
  return !filled || title || is_comment(reader, width);
}

bool csv_read_header(Reader *reader) {
  size_t width = choose_separator(reader);
  choose_decimal_mark(reader);
  do {
    if (!next_record(reader))
      return !run_stopped(reader->run) &&
             run_bad_input(reader->run, reader->table->path, 0,
                           "the file is empty, or has no row of column names");
  } while (precedes_header(reader, width));
  while (!*VEC_LAST(reader->cells))
    reader->cells.count--;
  VEC_EACH (name, reader->cells)
    if (!reader_add_column(reader, *name))
      return false;
  reader->next_row = next_row;
  return true;
}
