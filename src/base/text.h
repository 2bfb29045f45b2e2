/* Growable strings, and suggestions for misspelt names. */
#ifndef LAKATOS_BASE_TEXT_H
#define LAKATOS_BASE_TEXT_H

#include "base/memory.h"

#include <stdarg.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* Once anything is added, `items` ends with a NUL that `count` leaves out. */
typedef VEC(char) Text;

void text_append(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
PRINTF_LIKE(2) void text_printf(Text *text, const char *format, ...);
void text_vprintf(Text *text, const char *format, va_list arguments);
/* In a function that is like printf(): appends its own `format` and the arguments after that. */
#define TEXT_FORMAT(text, format)                                                                  \
  do {                                                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    text_vprintf(text, format, arguments);                                                         \
    va_end(arguments);                                                                             \
  } while (0)
/* Cuts a longer text to at most `length` bytes of whole characters, and adds "...". */
void text_shorten(Text *text, size_t length);
/* The fewest digits that read back as the same double, in Prolog's float syntax. */
void text_add_float(Text *text, double value);
static inline const char *text_string(const Text *text) { return text->count ? text->items : ""; }
/* Hands over the string, which the caller frees, and leaves the text empty. */
char *text_take(Text *text);
PRINTF_LIKE(1) char *format_string(const char *format, ...);

/* Finds the offered name nearest to `wanted`; `name` stays NULL if none is plausibly meant. */
typedef struct {
  const char *wanted, *name;
  size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *name);

#endif
