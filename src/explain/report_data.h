/* A dossier is all that a report shows of a program on its examples, or of a model on its table.
 *
 *   figures      {label: text}
 *   predicates   {key: {name, kind: input|concept|target, note, uses: {key: signs},
 *                       rules: [{text, counts: [number or null]}]}}
 *   counts       [the heading of each of a rule's counts], which `counted` explains
 *   matrices     [{title, classes, rows: [[count for each predicted class] for each true one]}]
 *   mistakes     [{title, explanations}], the first few of `mistake_count`
 */
#ifndef LAKATOS_EXPLAIN_REPORT_DATA_H
#define LAKATOS_EXPLAIN_REPORT_DATA_H

#include "base/json.h"
#include "runtime/run.h"

enum { USED_PLAIN = 1, USED_NEGATED = 2 };
enum { MOST_MISTAKES_SHOWN = 40 };

/* `program` is the text of the file `name`. Without `scored`, there are only the predicates and
 * their uses. NULL means that the run failed or was stopped. */
json_t *task_dossier(Run *run, const char *path, const char *name, const Text *program,
                     bool scored);
json_t *table_dossier(Run *run, const char *path, const char *name, const Text *program,
                      bool scored);

/* For those two. */
json_t *dossier_new(const char *counted, const char *first_count, const char *second_count);
/* Finds a predicate, or adds it as an input. */
json_t *dossier_predicate(json_t *dossier, const char *key, const char *name);
void dossier_use(json_t *predicate, const char *key, bool negated);
/* A negative count is one that does not apply. */
void dossier_rule(json_t *predicate, const char *text, long first, long second);
PRINTF_LIKE(3) void dossier_figure(json_t *dossier, const char *label, const char *format, ...);

#endif
