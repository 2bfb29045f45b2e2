/* Weka's ARFF, dense and sparse, with MEKA's way of counting labels in the relation's name. */
#include "source/table/reader.h"

#include <strings.h>

static char *skip_spaces(char *text) { return text + strspn(text, " \t"); }

static bool starts_with(const char *text, const char *word) {
  return !strncasecmp(text, word, strlen(word));
}

bool arff_recognise(const Reader *reader) {
  const char *text = reader_ahead(reader);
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

/* Cuts one line into words, in place. */
typedef struct {
  char *next;
  char stop;   /* what ended the last word; NUL at the end of the line */
  bool quoted; /* the last word was */
  bool unclosed;
} ArffLine;

static char *unquote(ArffLine *line, char *word) {
  char quote = *word, *from = word + 1, *to = word;
  for (; *from && *from != quote; from++) {
    bool escaped = *from == '\\' && from[1];
    from += escaped;
    *to++ = !escaped ? *from : *from == 'n' ? '\n' : *from == 't' ? '\t' : *from;
  }
  line->unclosed |= !*from;
  line->next = from + (*from != '\0');
  return to;
}

/* The text up to one of `stops`, without its quotes. */
static char *next_word(ArffLine *line, const char *stops) {
  char *word = line->next = skip_spaces(line->next);
  char *closed = *word == '\'' || *word == '"' ? unquote(line, word) : NULL;
  char *end = line->next + strcspn(line->next, stops);
  line->quoted = closed;
  line->stop = *end;
  line->next = end + (*end != '\0');
  return trim_until(word, closed ? closed : end);
}

/* Only a bare question mark is a missing value. */
static char *next_cell(ArffLine *line, const char *stops) {
  char *cell = next_word(line, stops);
  return !line->quoted && *cell == '?' && !cell[1] ? cell + 1 : cell;
}

/* The first of these characters that is not in a quoted word, or the end of the line. */
static char *find_unquoted(char *text, const char *characters) {
  for (char before = ' '; *text && !strchr(characters, *text); before = *text++) {
    char quote = *text;
    if ((quote != '\'' && quote != '"') || !strchr(" \t,{", before))
      continue;
    while (text[1] && *++text != quote)
      text += *text == '\\' && text[1];
  }
  return text;
}

/* Weka parts values by commas or by spaces. Where there are commas, a value may hold spaces. */
static bool has_commas(char *text) { return *find_unquoted(text, ",%") == ','; }

/* Returns the first of the listed values. */
static const char *read_values(ArffLine *line, Column *column) {
  const char *stops = has_commas(line->next) ? ",}" : " \t}", *first = NULL;
  size_t trues = 0, falses = 0;
  do {
    const char *value = next_word(line, stops);
    first = first ? first : value;
    trues += !strcasecmp(value, "true");
    falses += !strcasecmp(value, "false");
  } while (line->stop && line->stop != '}');
  column->case_matters = trues > 1 || falses > 1;
  return first;
}

static void read_date_pattern(ArffLine *line, Column *column) {
  line->next += strlen("date");
  const char *pattern = next_word(line, "%");
  column->date_pattern = *pattern ? duplicate_string(pattern) : NULL;
  column->declared = !*pattern || strpbrk(pattern, "yYMdD") ? TYPE_DATE : TYPE_TIME;
}

static bool read_attribute(Reader *reader, char *declaration) {
  ArffLine line = {.next = declaration};
  if (!table_add_column(reader->table, next_word(&line, " \t{"), reader->row_line))
    return false;
  Column *column = &VEC_LAST(reader->table->columns);
  const char *type = line.next = skip_spaces(line.next), *omitted = "0";
  column->declared = TYPE_TEXT;
  if (line.stop == '{' || *type == '{') {
    line.next += *type == '{';
    omitted = read_values(&line, column);
  } else if (starts_with(type, "date")) {
    read_date_pattern(&line, column);
    omitted = "";
  } else if (starts_with(type, "numeric") || starts_with(type, "real") ||
             starts_with(type, "integer"))
    column->declared = TYPE_NUMBER;
  else if (!strcmp(type, "inferred")) /* no part of ARFF: it is for a frame's strings */
    column->declared = TYPE_ANY;
  else if (!starts_with(type, "string"))
    return READER_FAIL(reader,
                       "attribute '%s' must be numeric, string, date or a list of values in braces",
                       column->name);
  VEC_PUSH(reader->defaults, duplicate_string(omitted));
  return true;
}

/* Takes the weight in braces that may end a row, and cuts it off. */
static bool take_weight(Reader *reader, char *cells) {
  char *brace = strchr(cells, '{') ? find_unquoted(cells, "{%") : "", *end;
  if (*brace != '{' || (brace > cells && !strchr(" \t,", brace[-1])))
    return true;
  double weight = strtod(brace + 1, &end);
  if (end == brace + 1 || *skip_spaces(end) != '}' || !isfinite(weight) || weight < 0)
    return READER_FAIL(reader, "a row's weight must be a number from 0 up, in braces");
  Table *table = reader->table;
  while (table->weights.count < table->rows)
    VEC_PUSH(table->weights, 1);
  VEC_PUSH(table->weights, weight);
  while (brace > cells && strchr(" \t", brace[-1]))
    brace--;
  brace[brace > cells && brace[-1] == ',' ? -1 : 0] = '\0';
  return true;
}

static bool split_sparse(Reader *reader, ArffLine *line) {
  size_t columns = reader->defaults.count;
  if (!reader->sparse)
    VEC_APPEND(reader->cells, reader->defaults.items, columns);
  line->next = skip_spaces(line->next + 1);
  line->stop = *line->next == '}' ? *line->next++ : ',';
  while (line->stop == ',') {
    char *start = line->next;
    size_t index = strtoul(start, &line->next, 10);
    if (line->next == start || index >= columns)
      return READER_FAIL(reader, "a sparse cell must start with an attribute's index, below %zu",
                         columns);
    VEC_PUSH(reader->places, (uint32_t)index);
    if (reader->sparse)
      VEC_PUSH(reader->cells, next_cell(line, ",}"));
    else
      reader->cells.items[index] = next_cell(line, ",}");
  }
  return line->stop == '}' ? take_weight(reader, line->next)
                           : READER_FAIL(reader, "this sparse row has no closing brace");
}

static bool split_dense(Reader *reader, ArffLine *line) {
  if (!take_weight(reader, line->next))
    return false;
  const char *stops = has_commas(line->next) ? ",%" : " \t%";
  do
    VEC_PUSH(reader->cells, next_cell(line, stops));
  while (line->stop && line->stop != '%');
  for (uint32_t i = 0; reader->sparse && i < reader->cells.count; i++)
    VEC_PUSH(reader->places, i);
  return line->unclosed ? READER_FAIL(reader, "a quote is never closed")
                        : reader_check_width(reader);
}

/* The first row decides in which form all are given out. */
static bool next_row(Reader *reader) {
  ArffLine line = {.next = next_statement(reader)};
  if (!line.next)
    return false;
  reader->sparse |= !reader->has_rows && *line.next == '{';
  reader->has_rows = true;
  reader->cells.count = reader->places.count = 0;
  return *line.next == '{' ? split_sparse(reader, &line) : split_dense(reader, &line);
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
  reader->table->quotes_text = reader->table->has_question_marks = true;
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
