/* Weka's ARFF, dense and sparse, with MEKA's way of counting labels in the relation's name. */
#include "source/table/reader.h"

#include <strings.h>

static char *skip_spaces(char *text) { return text + strspn(text, " \t"); }

static bool starts_with(const char *text, const char *word) {
  return !strncasecmp(text, word, strlen(word));
}

bool arff_recognise(const Reader *reader) {
  const char *text = reader->buffer.items + reader->position;
  while (*(text += strspn(text, " \t\r\n")) == '%')
    text += strcspn(text, "\r\n");
  return starts_with(text, "@relation") || starts_with(text, "@attribute");
}

static char *next_statement(Reader *reader) {
  for (char *line; (line = reader_line(reader));) {
    line = skip_spaces(line);
    reader->row_line = reader->line;
    if (*line && *line != '%')
      return line;
  }
  return NULL;
}

typedef struct {
  char *next;
  char stop; /* what ended the last word; NUL at the end of the line */
  bool unclosed;
} Scanner;

static char *unquote(Scanner *scanner, char *word) {
  char quote = *word, *from = word + 1, *to = word;
  for (; *from && *from != quote; from++) {
    bool escaped = *from == '\\' && from[1];
    from += escaped;
    *to++ = !escaped ? *from : *from == 'n' ? '\n' : *from == 't' ? '\t' : *from;
  }
  scanner->unclosed |= !*from;
  scanner->next = from + (*from != '\0');
  return to;
}

/* The text up to one of `stops`, without its quotes. */
static char *next_word(Scanner *scanner, const char *stops) {
  char *word = scanner->next = skip_spaces(scanner->next);
  char *closed = *word == '\'' || *word == '"' ? unquote(scanner, word) : NULL;
  char *end = scanner->next + strcspn(scanner->next, stops);
  scanner->stop = *end;
  scanner->next = end + (*end != '\0');
  return trim_until(word, closed ? closed : end);
}

static bool read_attribute(Reader *reader, char *declaration) {
  Scanner scanner = {.next = declaration};
  if (!reader_add_column(reader, next_word(&scanner, " \t{")))
    return false;
  Column *column = &VEC_LAST(reader->table->columns);
  char *type = skip_spaces(scanner.next);
  bool listed = scanner.stop == '{' || *type == '{';
  scanner.next = type + (*type == '{');
  column->nominal = listed || starts_with(type, "string");
  if (!listed && !column->nominal && !starts_with(type, "numeric") && !starts_with(type, "real") &&
      !starts_with(type, "integer") && !starts_with(type, "date"))
    return READER_FAIL(reader,
                       "attribute '%s' must be numeric, string, date or a list of values in braces",
                       column->name);
  VEC_PUSH(reader->defaults, duplicate_string(listed ? next_word(&scanner, ",}") : "0"));
  return true;
}

static bool split_sparse(Reader *reader, Scanner *scanner) {
  VEC_APPEND(reader->cells, reader->defaults.items, reader->defaults.count);
  scanner->next = skip_spaces(scanner->next + 1);
  scanner->stop = *scanner->next == '}' ? '}' : ',';
  while (scanner->stop == ',') {
    char *start = scanner->next;
    size_t index = strtoul(start, &scanner->next, 10);
    if (scanner->next == start || index >= reader->cells.count)
      return READER_FAIL(reader, "a sparse cell must start with an attribute's index, below %zu",
                         reader->cells.count);
    reader->cells.items[index] = next_word(scanner, ",}");
  }
  if (scanner->stop != '}')
    return READER_FAIL(reader, "this sparse row has no closing brace");
  return !strchr(scanner->next, '{') || READER_FAIL(reader, "rows cannot have weights");
}

static bool next_row(Reader *reader) {
  Scanner scanner = {.next = next_statement(reader)};
  if (!scanner.next)
    return false;
  reader->cells.count = 0;
  if (*scanner.next == '{')
    return split_sparse(reader, &scanner);
  const char *stops = strchr(scanner.next, ',') ? ",%" : " \t%";
  do
    VEC_PUSH(reader->cells, next_word(&scanner, stops));
  while (scanner.stop && scanner.stop != '%');
  return scanner.unclosed ? READER_FAIL(reader, "a quote is never closed")
                          : reader_check_width(reader);
}

/* `-C 6` makes the first six attributes labels, and `-C -6` the last six. */
static long meka_labels(const char *relation) {
  const char *options = strchr(relation, ':'), *flag = options ? strstr(options, "-C ") : NULL;
  return flag ? strtol(flag + 2, NULL, 10) : 0;
}

static bool mark_labels(Reader *reader, long labels) {
  Table *table = reader->table;
  size_t count = labels < 0 ? -(size_t)labels : (size_t)labels;
  if (count > table->columns.count)
    return READER_FAIL(reader, "the relation has -C %ld, but there are only %zu attributes", labels,
                       table->columns.count);
  for (size_t i = 0; i < count; i++)
    table->columns.items[labels > 0 ? i : table->columns.count - 1 - i].label = true;
  return count || mulan_mark_labels(reader->run, table);
}

bool arff_read_header(Reader *reader) {
  long labels = 0;
  reader->next_row = next_row;
  for (char *line; (line = next_statement(reader));) {
    if (starts_with(line, "@data") && reader->table->columns.count)
      return mark_labels(reader, labels);
    if (starts_with(line, "@relation"))
      labels = meka_labels(line);
    else if (!starts_with(line, "@attribute"))
      return READER_FAIL(reader, "expected @attribute lines, and then @data");
    else if (!read_attribute(reader, line + strlen("@attribute")))
      return false;
  }
  return !run_stopped(reader->run) && READER_FAIL(reader, "the file ends before @data");
}
