/* The words that cells hold, and the ways in which one word is spelled. */
#include "source/table/cell.h"

#include <strings.h>
#include <utf8proc.h>

static const char *const TYPE_NAMES[TYPE_COUNT] = {"any", "number", "text", "date", "time"};

const char *type_name(ColumnType type) { return TYPE_NAMES[type]; }

ColumnType type_named(const char *word) {
  for (ColumnType type = TYPE_NUMBER; type < TYPE_COUNT; type++)
    if (!strcmp(word, TYPE_NAMES[type]))
      return type;
  return TYPE_ANY;
}

const char *convention_name(ColumnType type, unsigned convention) {
  static const char *const ORDERS[] = {"dmy", "mdy", "ymd", NULL}, *const MARKS[] = {"point",
                                                                                     "comma", NULL};
  return (type_is_temporal(type) ? ORDERS : MARKS)[convention];
}

void cell_write(Text *text, ColumnType type, double number) {
  if (type_is_temporal(type))
    date_write(text, type, number);
  else if (number == floor(number) && fabs(number) < 0x1p53)
    text_printf(text, "%lld", (long long)number);
  else
    text_add_float(text, number);
}

const char *cell_spelling(const char *text) {
  char first = *text | ' ';
  if (first == 't' && !strcasecmp(text, "true"))
    return "true";
  return first == 'f' && !strcasecmp(text, "false") ? "false" : text;
}

static bool is_among(const char *text, const char *const *words) {
  for (; *words; words++)
    if ((*text | ' ') == (**words | ' ') && !strcasecmp(text, *words))
      return true;
  return false;
}

const char *const MISSING_MARKS[] = {"na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", NULL};
const char *const UNKNOWN_WORDS[] = {
    "none", "nat", "n.a.", "-", "--", "–", "—", ".", "0000-00-00", "0000-00-00 00:00:00", NULL};

bool cell_marks_missing(const char *text) { return is_among(text, MISSING_MARKS); }

bool cell_means_unknown(const char *text) {
  return cell_marks_missing(text) || is_among(text, UNKNOWN_WORDS);
}

bool cell_is_answer(const char *text) {
  static const char *const WORDS[] = {"yes", "no", "y", "n",   "true", "false", "t",
                                      "f",   "1",  "0", "1.0", "0.0",  NULL};
  return is_among(text, WORDS);
}

bool cell_is_padded(const char *text) {
  return *text == '0' && text[1] && !text[leading_digits(text)];
}

bool cell_is_ascii(const char *text) {
  while (*text && (unsigned char)*text < 0x80)
    text++;
  return !*text;
}

static utf8proc_int32_t plain_space(utf8proc_int32_t character, void *data) {
  (void)data;
  return utf8proc_category(character) == UTF8PROC_CATEGORY_ZS ? ' ' : character;
}

static char *transformed(const char *text, utf8proc_option_t options) {
  utf8proc_uint8_t *bytes = NULL;
  utf8proc_ssize_t length =
      utf8proc_map_custom((const utf8proc_uint8_t *)text, 0, &bytes,
                          options | UTF8PROC_NULLTERM | UTF8PROC_COMPOSE, plain_space, NULL);
  if (length == UTF8PROC_ERROR_INVALIDUTF8)
    return NULL;
  char *result = allocated(bytes), *trimmed = trim_until(result, result + length);
  return memmove(result, trimmed, strlen(trimmed) + 1);
}

char *cell_normalised(const char *text) { return transformed(text, UTF8PROC_STABLE); }

char *cell_folded(const char *text) {
  char *folded = transformed(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_LUMP);
  if (!folded)
    return duplicate_string(text);
  size_t length = strlen(folded);
  if (length > 1 && folded[length - 1] == '.')
    folded[length - 1] = '\0';
  return folded;
}
