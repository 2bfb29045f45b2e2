/* Report data: all that `test`, --report and --dot show of a program on a task's examples, or of a
 * model on a table.
 *
 *   rules        [{text, size, line, and its counts}], in the order of the file. A model's rule
 *                has a `number` too, and its text is a sentence with a line for each part.
 *                A score's rule has `points`: [{column, value, points}].
 *   start        for a score, the points that all start with, as a phrase; and for two classes,
 *                `probabilities` is the table from a total to a probability, as lines of text
 *   counts       {the heading of a count: its field in a rule}, which `counted` explains
 *   predicates   {key: {name, kind: input|concept|target, rows, uses: {key: signs}, rules}}
 *                An input that comes from linked rows is `computed`.
 *   schema       for a database, as in model/linked/schema_sentences.h
 *   size         in literals
 *   scores       as in verify/scores.h
 *   mistakes     [{title, verdict, explanations}], for the first few
 */
#ifndef LAKATOS_EXPLAIN_REPORT_DATA_H
#define LAKATOS_EXPLAIN_REPORT_DATA_H

#include "base/json.h"
#include "source/examples.h"

enum { USED_PLAIN = 1, USED_NEGATED = 2 };

/* How much to find out; each includes those before it. */
typedef enum { WITH_RULES, WITH_SCORES, WITH_MISTAKES } ReportDetail;

/* `path` is a task or a table. NULL means that the run failed or was stopped. */
json_t *report_data_gather(Run *run, const char *path, const Source *program, ReportDetail detail);

/* What each kind of source implements. */
void gather_from_task(Run *run, const char *path, const Source *program, ReportDetail detail,
                      json_t *data);
void gather_from_table(Run *run, const char *path, const Source *program, ReportDetail detail,
                       json_t *data);

/* For those. Finds a predicate, or adds it as an input; `user`, unless NULL, uses it. */
json_t *report_predicate(json_t *data, const char *key, const char *name, json_t *user,
                         bool negated);
/* Adds a rule of the predicate, and returns it for its counts. Empties `text`. */
json_t *report_rule(json_t *data, json_t *predicate, Text *text, size_t size, size_t line);

#endif
