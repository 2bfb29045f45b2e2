/* --report and --dot, for the commands that take them. */
#ifndef LAKATOS_API_REPORT_H
#define LAKATOS_API_REPORT_H

#include "lakatos.h"

/* Writes the files that the options ask for, and returns `result`, which may be NULL. `program` is
 * a file, or NULL for the result's own. A failure is the handle's error, beside the result. */
lakatos_result_t *with_report(lakatos_t *handle, lakatos_result_t *result, const char *path,
                              const char *program);

#endif
