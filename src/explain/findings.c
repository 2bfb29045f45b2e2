#include "explain/findings.h"

#include "logic/write.h"

enum { LONGEST_TERM = 100 };

void add_finding(json_t *findings, const char *kind, const char *format, ...) {
  Text text = {0};
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(&text, format, arguments);
  va_end(arguments);
  json_array_append_new(findings, json_pack("{ss ss}", "kind", kind, "message", text.items));
  VEC_FREE(text);
}

bool has_finding(const json_t *findings, const char *kind) {
  JSON_EACH (finding, findings)
    if (!strcmp(field_text(finding, "kind"), kind))
      return true;
  return false;
}

char *term_brief(const Terms *terms, Term term) {
  Text text = {0};
  write_term(&text, terms, term);
  text_shorten(&text, LONGEST_TERM);
  return text_take(&text);
}

void write_some(Text *text, const Terms *terms, const Term *items, size_t count, size_t total) {
  size_t shown = MIN(count, MOST_NAMED);
  for (size_t i = 0; i < shown; i++) {
    char *brief = term_brief(terms, items[i]);
    text_printf(text, "%s%s", i ? ", " : "", brief);
    free(brief);
  }
  if (total > shown)
    text_printf(text, " and %zu more", total - shown);
}
