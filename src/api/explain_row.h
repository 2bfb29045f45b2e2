#ifndef LAKATOS_API_EXPLAIN_ROW_H
#define LAKATOS_API_EXPLAIN_ROW_H

#include "runtime/run.h"

/* Publishes why the model gives its classes to the row that --row names. */
void explain_row(Run *run, const char *model, const char *table);

#endif
