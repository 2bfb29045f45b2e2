/* Splits delimited text into cells, as RFC 4180 has it. Real files need two things that a CSV
 * library does not give: which cells were quoted, and a way on from a quote that is only text. */
#include "source/table/reader.h"

/* R quotes every text, so that a bare NA is a missing value. Only a target needs that told. */
static bool is_missing_class(const Reader *reader, size_t index, const char *cell, size_t length) {
  const Table *table = reader->table;
  return table->quotes_text && length == 2 && !strncmp(cell, "NA", 2) &&
         index < table->columns.count && table->columns.items[index].is_target;
}

static void split_plain(Reader *reader, char *line) {
  char separator = reader->table->separator;
  size_t count = 0;
  for (bool more = true; more;) {
    char *end = strchrnul(line, separator);
    more = *end;
    VEC_RESERVE(reader->cells, count + 1);
    reader->cells.items[count++] = trim_until(line, end);
    line = end + 1;
  }
  reader->cells.count = count;
  for (size_t i = 0; reader->table->quotes_text && i < count; i++)
    if (is_missing_class(reader, i, reader->cells.items[i], strlen(reader->cells.items[i])))
      *reader->cells.items[i] = '\0';
}

static const char *skip_padding(const char *text, char separator) {
  while (*text == ' ' && separator != ' ')
    text++;
  return text;
}

/* The quote that ends a cell: one that is not doubled, and has nothing more of the cell after it.
 * NULL if this line has none; `undoubled` then tells whether it has one in the midst of text. */
static const char *closing_quote(const char *text, char separator, bool *undoubled) {
  for (; (text = strchr(text, '"')); text++) {
    const char *after = skip_padding(text + 1, separator);
    if (!*after || *after == separator)
      return text;
    *undoubled |= text[1] != '"';
    text += text[1] == '"';
  }
  return NULL;
}

static bool has_full_width(const Reader *reader, const char *line, const char *end) {
  size_t cells = 1;
  for (; line < end; line++)
    cells += *line == reader->table->separator;
  return cells == reader->width && cells > 1;
}

/* A quote that stays open is stray if this line and the next ones are whole rows without it. Text
 * seldom holds tabs, so one such line is enough in a file of tabs. */
static bool opens_stray_quote(Reader *reader, const char *line) {
  enum { ROWS_AS_EVIDENCE = 4 };
  bool tabs = reader->table->separator == '\t',
       stray = has_full_width(reader, line, strchr(line, 0));
  const char *next = reader_ahead(reader);
  for (size_t row = 0; stray && row < (tabs ? 1 : ROWS_AS_EVIDENCE); row++) {
    const char *end = strchrnul(next, reader->line_end);
    stray = has_full_width(reader, next, end) || (tabs && !*next);
    next = end + (*end != '\0');
  }
  if (stray && !reader->said_stray)
    run_warn(reader->run, "%s:%zu: a quote is not closed on this line, and is read as text",
             reader->table->path, reader->line);
  reader->said_stray |= stray;
  return stray;
}

static void append_undoubled(Text *cells, const char *text, const char *end) {
  VEC_RESERVE(*cells, cells->count + (size_t)(end - text) + 2);
  for (; text < end; text += 1 + (text[0] == '"' && text[1] == '"'))
    cells->items[cells->count++] = *text;
}

/* Appends a cell that goes on over later lines, and returns its closing quote; NULL if none comes.
 */
static const char *append_open_cell(Reader *reader, const char *text) {
  bool undoubled = false;
  const char *end = NULL;
  while (text && !(end = closing_quote(text, reader->table->separator, &undoubled))) {
    append_undoubled(&reader->quoted, text, strchr(text, '\0'));
    VEC_PUSH(reader->quoted, '\n');
    text = reader_line(reader);
  }
  if (text)
    append_undoubled(&reader->quoted, text, end);
  return end;
}

/* Appends the cell at `text`, and returns the separator or the NUL after it; NULL as above. */
static const char *append_cell(Reader *reader, const char *line, const char *text, size_t index) {
  char separator = reader->table->separator;
  bool undoubled = false;
  const char *end = *text == '"' ? closing_quote(text + 1, separator, &undoubled) : NULL;
  if (end)
    append_undoubled(&reader->quoted, text + 1, end);
  else if (*text == '"' && !undoubled && !(line && opens_stray_quote(reader, line)))
    end = append_open_cell(reader, text + 1);
  else {
    size_t length = (size_t)(strchrnul(text, separator) - text);
    if (!is_missing_class(reader, index, text, length))
      VEC_APPEND(reader->quoted, text, length);
    return text + length;
  }
  return end ? skip_padding(end + 1, separator) : NULL;
}

static bool split_quoted(Reader *reader, const char *line) {
  Text *cells = &reader->quoted;
  cells->count = 0;
  size_t index = 0;
  for (const char *next = line;; next++) {
    next = append_cell(reader, reader->line == reader->row_line ? line : NULL,
                       skip_padding(next, reader->table->separator), index++);
    VEC_PUSH(*cells, '\0');
    reader->unclosed = !next;
    if (!next || !*next)
      break;
  }
  for (char *cell = cells->items, *end; cell < cells->items + cells->count; cell = end + 1) {
    end = strchr(cell, '\0');
    VEC_PUSH(reader->cells, trim_until(cell, end));
  }
  return !reader->unclosed;
}

bool csv_next_record(Reader *reader) {
  char *line = reader_line(reader);
  if (!line)
    return false;
  reader->row_line = reader->line;
  reader->cells.count = reader->quoted.count = 0;
  if (strchr(line, '"'))
    return split_quoted(reader, line);
  split_plain(reader, line);
  return true;
}
