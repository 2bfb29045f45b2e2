/* Findings: a JSON array of objects, each with a `kind` and a `message` that names a cause and,
 * where one is known, its fix. */
#ifndef LAKATOS_EXPLAIN_FINDINGS_H
#define LAKATOS_EXPLAIN_FINDINGS_H

#include "base/json.h"
#include "bias/task.h"

enum { MOST_NAMED = 5, LONGEST_TERM = 100 };

PRINTF_LIKE(3) void add_finding(json_t *findings, const char *kind, const char *format, ...);
bool has_finding(const json_t *findings, const char *kind);

/* Text for a message, with each long term cut short. It is a value, so that a call can stand as an
 * argument of printf(). */
typedef struct {
  char text[(MOST_NAMED + 1) * (LONGEST_TERM + sizeof "..., ")];
} Brief;

Brief term_brief(const Terms *terms, Term term);
Brief indicator_brief(const Terms *terms, Term name, size_t arity);
Brief signature_brief(const Task *task, const Signature *signature);
/* Up to MOST_NAMED of the `count` terms, and how many more there are of `total`. */
Brief list_brief(const Terms *terms, const Term *items, size_t count, size_t total);

#endif
