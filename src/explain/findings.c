#include "explain/findings.h"

#include "logic/write.h"

void add_finding(json_t *findings, const char *kind, const char *format, ...) {
  Text text = {0};
  TEXT_FORMAT(&text, format);
  json_array_append_new(findings, json_pack("{ss ss}", "kind", kind, "message", text.items));
  VEC_FREE(text);
}

bool has_finding(const json_t *findings, const char *kind) {
  JSON_EACH (finding, findings)
    if (!strcmp(field_text(finding, "kind"), kind))
      return true;
  return false;
}

/* Frees the text. */
static Brief shortened(Text *text, size_t length) {
  Brief brief;
  text_shorten(text, length);
  assert(text->count < sizeof brief.text);
  memcpy(brief.text, text_string(text), text->count + 1);
  VEC_FREE(*text);
  return brief;
}

Brief term_brief(const Terms *terms, Term term) {
  Text text = {0};
  write_term(&text, terms, term);
  return shortened(&text, LONGEST_TERM);
}

Brief indicator_brief(const Terms *terms, Term name, size_t arity) {
  Text text = {0};
  write_indicator(&text, terms, name, arity);
  return shortened(&text, sizeof(Brief) - sizeof "...");
}

Brief signature_brief(const Task *task, const Signature *signature) {
  Text text = {0};
  write_signature(&text, task->terms, signature);
  return shortened(&text, sizeof(Brief) - sizeof "...");
}

Brief list_brief(const Terms *terms, const Term *items, size_t count, size_t total) {
  Text text = {0};
  size_t shown = MIN(count, MOST_NAMED);
  for (size_t i = 0; i < shown; i++)
    text_printf(&text, "%s%s", i ? ", " : "", term_brief(terms, items[i]).text);
  if (total > shown)
    text_printf(&text, " and %zu more", total - shown);
  return shortened(&text, text.count);
}
