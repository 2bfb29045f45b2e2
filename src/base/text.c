#include "base/text.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

enum { LONGEST_COMPARED = 128 };

void text_append(Text *text, const char *bytes, size_t length) {
  VEC_RESERVE(*text, text->count + length + 1);
  VEC_APPEND(*text, bytes, length);
  text->items[text->count] = '\0';
}

void text_add(Text *text, const char *string) { text_append(text, string, strlen(string)); }

void text_vprintf(Text *text, const char *format, va_list arguments) {
  char brief[256], *formatted;
  va_list copy;
  va_copy(copy, arguments);
  int length = vsnprintf(brief, sizeof brief, format, copy);
  va_end(copy);
  if (length >= 0 && (size_t)length < sizeof brief) {
    text_append(text, brief, (size_t)length);
    return;
  }
  length = vasprintf(&formatted, format, arguments);
  text_append(text, allocated(length < 0 ? NULL : formatted), (size_t)length);
  free(formatted);
}

void text_printf(Text *text, const char *format, ...) { TEXT_FORMAT(text, format); }

void text_shorten(Text *text, size_t length) {
  if (text->count <= length)
    return;
  while (length && (text->items[length] & 0xC0) == 0x80)
    length--;
  text->count = length;
  text_add(text, "...");
}

void text_add_float(Text *text, double value) {
  if (!isfinite(value)) {
    text_add(text, isnan(value) ? "1.5NaN" : value > 0 ? "1.0Inf" : "-1.0Inf");
    return;
  }
  char digits[32];
  for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
    snprintf(digits, sizeof digits, "%.*g", precision, value);
    if (strtod(digits, NULL) == value)
      break;
  }
  size_t mantissa = strcspn(digits, "e");
  text_append(text, digits, mantissa);
  text_add(text, strchr(digits, '.') ? "" : ".0");
  text_add(text, digits + mantissa);
}

char *text_take(Text *text) {
  text_add(text, "");
  char *string = text->items;
  *text = (Text){0};
  return string;
}

char *format_string(const char *format, ...) {
  Text text = {0};
  TEXT_FORMAT(&text, format);
  return text_take(&text);
}

static bool same_letter(char a, char b) {
  return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Edits between two names, ignoring case; swapping neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b) {
  size_t rows = strnlen(a, LONGEST_COMPARED), columns = strnlen(b, LONGEST_COMPARED);
  uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
  for (size_t i = 0; i <= rows; i++)
    for (size_t j = 0; j <= columns; j++) {
      size_t best = i + j;
      if (i && j) {
        best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1U;
        best = MIN(best, cost[i - 1][j - 1] + (size_t)!same_letter(a[i - 1], b[j - 1]));
      }
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
        best = MIN(best, cost[i - 2][j - 2] + 1U);
      cost[i][j] = (uint8_t)best;
    }
  return cost[rows][columns];
}

void nearest_offer(Nearest *nearest, const char *name) {
  size_t distance = edit_distance(nearest->wanted, name);
  bool plausible = distance <= 1 + strlen(nearest->wanted) / 3;
  if (plausible && (!nearest->name || distance < nearest->distance)) {
    nearest->name = name;
    nearest->distance = distance;
  }
}
