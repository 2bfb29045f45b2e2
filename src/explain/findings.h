/* Findings: a JSON array of objects, each with a `kind` and a `message` that names a cause and,
 * where one is known, its fix. */
#ifndef LAKATOS_EXPLAIN_FINDINGS_H
#define LAKATOS_EXPLAIN_FINDINGS_H

#include "base/json.h"
#include "bias/task.h"

enum { MOST_NAMED = 5 };

PRINTF_LIKE(3) void add_finding(json_t *findings, const char *kind, const char *format, ...);
bool has_finding(const json_t *findings, const char *kind);
/* A term for a message, cut short if it is long. The caller frees it. */
char *term_brief(const Terms *terms, Term term);
/* Writes up to MOST_NAMED of the `count` terms, and how many more there are of `total`. */
void write_some(Text *text, const Terms *terms, const Term *items, size_t count, size_t total);

#endif
