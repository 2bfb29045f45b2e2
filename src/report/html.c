#include "report/html.h"

static void add_escaped(Text *page, const char *text) {
  for (; *text; text++)
    if (strchr("&<>\"'", *text))
      text_printf(page, "&#%d;", *text);
    else
      text_append(page, text, 1);
}

void html_printf(Text *page, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  for (size_t length; *format; format += length) {
    length = *format == '%' ? strcspn(format + 1, "sdufg%") + 2 : strcspn(format, "%");
    char *part = allocated(strndup(format, length)), kind = part[length - 1];
    if (*part != '%' || kind == '%')
      text_add(page, *part == '%' ? "%" : part);
    else if (kind == 's')
      add_escaped(page, va_arg(arguments, const char *));
    else if (kind == 'd' || kind == 'u')
      text_printf(page, "%ld", va_arg(arguments, long));
    else
      text_printf(page, part, va_arg(arguments, double));
    free(part);
  }
  va_end(arguments);
}
