/* Output files. The host writes them, so that they are there even if the worker crashes. */
#ifndef LAKATOS_API_OUTPUT_H
#define LAKATOS_API_OUTPUT_H

#include "runtime/outcome.h"

/* A regular file is either replaced whole or left as it was. Anything else, and a stream that is
 * already open such as /dev/stdout, is written to. A failure becomes the outcome's error. */
void output_write(const char *path, const char *bytes, size_t length, WorkOutcome *outcome);

#endif
