/* The page that --report writes, its drawings, and the graph alone for --dot. The page is static:
 * it has no script, and loads nothing. */
#ifndef LAKATOS_REPORT_HTML_H
#define LAKATOS_REPORT_HTML_H

#include "base/text.h"
#include "report/layout.h"

/* `result` is that of the command, for its status, diagnosis and progress. */
void write_page(Text *page, const char *title, const json_t *data, const json_t *result);
void write_dot(Text *text, const json_t *data);

/* For the files of this folder. */

/* As printf(), but every %s is escaped, so users' text cannot become markup. It knows %s, %ld, %zu
 * and the formats of doubles. */
PRINTF_LIKE(2) void html_printf(Text *page, const char *format, ...);
void draw_graph(Text *page, Layout *layout);
/* Its nodes are {test, rows, sets, children}. */
void draw_tree(Text *page, const json_t *root);
/* The section on a database's tables and links, if the report data has a schema. */
void write_schema_section(Text *page, const json_t *data);
void draw_progress(Text *page, const json_t *result);

#endif
