/* Works out from its first lines how a delimited file is laid out: the separator, and which line
 * names the columns, if any does. */
#include "source/table/reader.h"

#include <strings.h>

enum { LINES_SAMPLED = 64, MOST_TITLE_LINES = 20 };

/* The commonest number of cells above one, and how many lines have it. */
typedef struct {
  size_t width, lines;
} UsualWidth;

static UsualWidth width_with(const Reader *reader, char separator) {
  size_t widths[LINES_SAMPLED] = {0}, line = 0;
  bool quoted = false;
  const char *start = reader_ahead(reader);
  for (const char *c = start; *c && line < LINES_SAMPLED; c++) {
    quoted ^= *c == '"' && (quoted || c == start || strchr(",;\t| \"\r\n", c[-1]));
    widths[line] += !quoted && *c == separator;
    line += !quoted && *c == reader->line_end;
  }
  UsualWidth best = {1, 0};
  for (size_t i = 0; i < LINES_SAMPLED; i++) {
    size_t same = 0;
    for (size_t j = 0; j < LINES_SAMPLED; j++)
      same += widths[i] && widths[j] == widths[i];
    if (same > best.lines)
      best = (UsualWidth){widths[i] + 1, same};
  }
  return best;
}

/* Excel may name the separator on the first line, and R parts quoted names by spaces. A line that
 * is just a known name heads a single column, whose commas must be in its cells. */
static const char *possible_separators(const char *text, const char *known_name, char named[2]) {
  size_t length = strcspn(text, "\r\n");
  if (length == strlen("sep=,") && !strncmp(text, "sep=", length - 1))
    return memcpy(named, text + length - 1, 1);
  if (known_name && strlen(known_name) == length && !strncasecmp(text, known_name, length))
    return "\t";
  return *text == '"' && memmem(text, length, "\" \"", 3) ? "\t;,| " : "\t;,|";
}

/* The one that divides the lines most evenly. Decimal commas are not in the header, so they lose.
 */
static void choose_separator(Reader *reader, const char *known_name) {
  UsualWidth best = {1, 0};
  char named[2] = "";
  const char *separator = possible_separators(reader_ahead(reader), known_name, named);
  reader->table->separator = separator[1] ? ',' : *separator;
  for (; *separator; separator++) {
    UsualWidth usual = width_with(reader, *separator);
    if (usual.lines > best.lines || (usual.lines == best.lines && usual.width > best.width)) {
      best = usual;
      reader->table->separator = *separator;
    }
  }
  reader->width = best.width;
}

typedef struct {
  char **cells;
  size_t count, filled;
  bool quoted; /* it holds a quote */
} SampledLine;

typedef struct {
  VEC(SampledLine) lines;
  size_t width;
  Arena texts;
} LineSample;

/* Reads from a copy of the buffer, so that the reader stays where it is. */
static LineSample sample_lines(const Reader *reader) {
  LineSample sample = {.width = reader->width};
  Reader copy = {.run = reader->run,
                 .table = reader->table,
                 .line_end = reader->line_end,
                 .width = reader->width,
                 .drained = true,
                 .said_stray = true};
  text_add(&copy.buffer, reader_ahead(reader));
  while (copy.buffer.count && sample.lines.count < LINES_SAMPLED && csv_next_record(&copy) &&
         (reader->drained || *reader_ahead(&copy))) {
    SampledLine line = {arena_allocate(&sample.texts, copy.cells.count, sizeof(char *)),
                        .quoted = copy.quoted.count};
    VEC_EACH (cell, copy.cells) {
      line.cells[line.count++] = arena_string(&sample.texts, *cell, strlen(*cell));
      line.filled += **cell != '\0';
    }
    VEC_PUSH(sample.lines, line);
  }
  reader_close(&copy);
  return sample;
}

static bool is_number_or_date(const char *text) {
  Readings readings;
  return !isnan(cell_number(text, false)) || read_date(text, &readings);
}

static bool is_absent(const char *text) {
  return !*text || !strcmp(text, "?") || cell_means_unknown(text);
}

/* How the cells of a line compare with those below them. */
typedef struct {
  size_t words_over_numbers, numbers_over_numbers;
  size_t recurring, unseen; /* words that are, or are not, among a column's few values */
} HeaderSigns;

static bool lines_equal(const SampledLine *a, const SampledLine *b) {
  for (size_t i = 0; a->count == b->count && i < a->count; i++)
    if (strcmp(a->cells[i], b->cells[i]) != 0)
      return false;
  return a->count == b->count;
}

static size_t count_distinct(const char *const *texts, size_t count) {
  size_t distinct = 0;
  for (size_t i = 0, j; i < count; distinct += j == i++)
    for (j = 0; strcmp(texts[j], texts[i]) != 0;)
      j++;
  return distinct;
}

static void add_column_signs(HeaderSigns *signs, const LineSample *sample, const SampledLine *line,
                             size_t column) {
  const char *below[LINES_SAMPLED], *text = line->cells[column];
  size_t count = 0, numbers = 0;
  bool recurs = false;
  /* A copy of a line of words is rather a repeated header than a repeated row. */
  for (const SampledLine *row = line + 1; row <= &VEC_LAST(sample->lines); row++)
    if (column < row->count && !is_absent(row->cells[column]) && !lines_equal(row, line)) {
      below[count++] = row->cells[column];
      numbers += is_number_or_date(row->cells[column]);
      recurs |= !strcmp(row->cells[column], text);
    }
  if (2 * numbers > count && is_number_or_date(text))
    signs->numbers_over_numbers++;
  else if (recurs)
    signs->recurring++;
  else if (2 * numbers > count)
    signs->words_over_numbers++;
  else
    signs->unseen += count && 2 * count_distinct(below, count) <= count;
}

static HeaderSigns signs_of(const LineSample *sample, const SampledLine *line) {
  enum { COLUMNS_AT_EACH_END = 32 };
  HeaderSigns signs = {0};
  for (size_t i = 0; i < line->count; i++)
    if (MIN(i, line->count - 1 - i) < COLUMNS_AT_EACH_END && !is_absent(line->cells[i]))
      add_column_signs(&signs, sample, line, i);
  return signs;
}

/* Names such as pandas gives, 0, 1 and 2, or a run of years. */
static bool counts_up(const SampledLine *line) {
  for (size_t i = 1; i < line->count; i++)
    if (cell_number(line->cells[i], false) != cell_number(line->cells[i - 1], false) + 1 &&
        *line->cells[i - 1])
      return false;
  return line->count > 2;
}

static bool looks_like_row(const LineSample *sample, const SampledLine *line) {
  HeaderSigns signs = signs_of(sample, line);
  if (signs.words_over_numbers || counts_up(line))
    return false;
  if (signs.unseen)
    return signs.recurring > signs.unseen;
  return signs.numbers_over_numbers + signs.recurring > line->filled / 2;
}

static bool has_name(const SampledLine *line, const char *name) {
  for (size_t i = 0; name && i < line->count; i++)
    if (!strcasecmp(line->cells[i], name))
      return true;
  return false;
}

bool csv_is_comment(const char *first_cell, size_t cells, size_t width) {
  return cells != width && (*first_cell == '#' || !strncmp(first_cell, "```", 3));
}

static bool is_plainly_no_header(const LineSample *sample, const SampledLine *line) {
  bool title = sample->width > 1 && line->filled == 1 && *line->cells[0];
  return !line->filled || title || csv_is_comment(line->cells[0], line->count, sample->width);
}

/* A title with commas, or a row of group names, is known by the fuller line of names below it. */
static const SampledLine *header_below(const LineSample *sample, const SampledLine *first) {
  const SampledLine *end = MIN(first + MOST_TITLE_LINES, &VEC_LAST(sample->lines));
  size_t fullest = first->filled;
  for (const SampledLine *line = first + 1; line < end; line++) {
    bool set_off = !line[-1].filled;
    if (line->filled + 1 >= sample->width && line->filled + set_off > fullest) {
      HeaderSigns signs = signs_of(sample, line);
      bool apart = line->filled > fullest && (set_off || fullest + 2 <= line->filled);
      bool names = signs.words_over_numbers || (signs.unseen && apart);
      return names && !signs.numbers_over_numbers && !signs.recurring ? line : first;
    }
    if (line->filled + 1 >= sample->width && line->filled == fullest &&
        line->count == sample->width)
      return first;
    fullest = MAX(fullest, line->filled);
  }
  return first;
}

/* As R's write.table() leaves it. Rows that unquoted commas have widened must not pass for this. */
static bool lacks_key_name(const LineSample *sample, const SampledLine *header, char separator) {
  const char *keys[LINES_SAMPLED];
  size_t count = 0;
  bool last_filled = false;
  for (const SampledLine *row = header + 1; row <= &VEC_LAST(sample->lines); row++) {
    if (row->filled && row->count != header->count + 1)
      return false;
    if (row->filled)
      keys[count++] = row->cells[0];
    last_filled |= *row->cells[row->count - 1] != '\0';
  }
  return (header->quoted || separator == '\t') && last_filled &&
         count_distinct(keys, count) == count;
}

/* Also the columns that no model tests can show which mark is the decimal one. */
static void find_decimal_marks(const LineSample *sample, Table *table) {
  Readings readings;
  VEC_EACH (line, sample->lines)
    for (size_t i = 0; table->separator != ',' && i < line->count; i++)
      if (read_amount(line->cells[i], &readings) && count_bits(readings.valid) == 1)
        table->decimal_marks |= readings.valid;
}

static CsvLayout layout_of(const LineSample *sample, Table *table, const char *known_name) {
  enum { HEADER_YES, HEADER_NO }; /* as --header lists them */
  const SampledLine *line = sample->lines.items, *last = &VEC_LAST(sample->lines);
  while (line < last && is_plainly_no_header(sample, line) &&
         !(line->quoted && has_name(line, known_name)))
    line++;
  int chosen = table->run->options.header;
  if (!has_name(line, known_name) && chosen != HEADER_NO)
    line = header_below(sample, line);
  CsvLayout layout = {.skipped = (size_t)(line - sample->lines.items)};
  layout.unnamed_key = chosen != HEADER_NO && lacks_key_name(sample, line, table->separator);
  layout.has_header = chosen >= 0 ? chosen == HEADER_YES
                                  : layout.unnamed_key || has_name(line, known_name) ||
                                        !looks_like_row(sample, line);
  table->quotes_text = line->quoted;
  return layout;
}

CsvLayout csv_find_layout(Reader *reader, const char *known_name) {
  choose_separator(reader, known_name);
  LineSample sample = sample_lines(reader);
  CsvLayout layout = {.has_header = true};
  if (sample.lines.count)
    layout = layout_of(&sample, reader->table, known_name);
  find_decimal_marks(&sample, reader->table);
  VEC_FREE(sample.lines);
  arena_free(&sample.texts);
  return layout;
}
