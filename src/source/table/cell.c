/* What the text of a cell means. */
#include "source/table/table.h"

#include <strings.h>

/* A double holds every integer of this many digits, so dividing one by a power of ten rounds once,
 * just as strtod() does. */
enum { EXACT_DIGITS = 15, LONGEST_NUMBER = 64 };
static const double POWERS[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
static const char DIGITS[] = "0123456789";

const char *cell_spelling(const char *text) {
  char first = *text | ' ';
  if (first == 't' && !strcasecmp(text, "true"))
    return "true";
  return first == 'f' && !strcasecmp(text, "false") ? "false" : text;
}

bool cell_means_unknown(const char *text) {
  static const char *const WORDS[] = {"na", "n/a", "#n/a", "nan", "null", "none", "-", "."};
  for (size_t i = 0; i < COUNT_OF(WORDS); i++)
    if (!strcasecmp(text, WORDS[i]))
      return true;
  return false;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static double short_decimal(const char *text) {
  const char *c = text + (*text == '-');
  uint64_t whole = 0;
  size_t digits = 0, decimals = 0;
  for (; is_digit(*c); c++, digits++)
    whole = 10 * whole + (uint64_t)(*c - '0');
  for (c += *c == '.'; is_digit(*c); c++, decimals++)
    whole = 10 * whole + (uint64_t)(*c - '0');
  if (*c || !digits || digits + decimals > EXACT_DIGITS)
    return NAN;
  return (*text == '-' ? -(double)whole : (double)whole) / POWERS[decimals];
}

static size_t prefix_among(const char *text, const char *const *prefixes) {
  for (; *prefixes; prefixes++)
    if (!strncmp(text, *prefixes, strlen(*prefixes)))
      return strlen(*prefixes);
  return 0;
}

static const char *skip_unit(const char *text) {
  static const char *const UNITS[] = {"$", "€", "£", "¥", "%", " ", "\u00A0", NULL};
  for (size_t length; (length = prefix_among(text, UNITS));)
    text += length;
  return text;
}

/* Copies the whole part of a number without the marks between its thousands, and passes it. A lone
 * point or comma is the decimal one if that is the file's custom. */
static const char *copy_whole_part(const char *text, char **plain, bool decimal_comma) {
  static const char *const MARKS[] = {",", ".", "'", " ", "\u00A0", "\u202F", NULL};
  size_t lead = strspn(text, DIGITS), mark = prefix_among(text + lead, MARKS), groups = 0;
  const char *first = text + lead, *end = first;
  for (; mark && !strncmp(end, first, mark) && strspn(end + mark, DIGITS) == 3; groups++)
    end += mark + 3;
  bool lone = groups == 1 && *end != '.' && *end != ',';
  if (!lead || lead > 3 || *text == '0' || (lone && *first == (decimal_comma ? ',' : '.')))
    end = first;
  for (; text < end; text++)
    if (is_digit(*text))
      *(*plain)++ = *text;
  return end;
}

static double formatted_number(const char *text, bool decimal_comma) {
  static const char *const MINUS[] = {"-", "\u2212", NULL};
  char plain[LONGEST_NUMBER + 2], *to = plain, *end;
  if (strlen(text) > LONGEST_NUMBER)
    return NAN;
  text = skip_unit(text);
  size_t minus = prefix_among(text, MINUS);
  *to++ = minus ? '-' : '+';
  text = copy_whole_part(skip_unit(text + (minus ? minus : *text == '+')), &to, decimal_comma);
  for (; *text && strchr("0123456789.,eE+-", *text); text++)
    *to++ = *text == ',' ? '.' : *text;
  *to = '\0';
  double number = strtod(plain, &end);
  return *end || *skip_unit(text) || !isfinite(number) ? NAN : number;
}

double cell_number(const char *text, bool decimal_comma) {
  if ((*text | ' ') >= 'a' && (*text | ' ') <= 'z')
    return NAN;
  double number = decimal_comma && strchr(text, '.') ? NAN : short_decimal(text);
  /* Adding zero turns -0 into 0, which Prolog tells apart. */
  return (isnan(number) ? formatted_number(text, decimal_comma) : number) + 0.0;
}
