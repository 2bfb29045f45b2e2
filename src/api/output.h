/* Output files. The host writes them, so that they are there even if the worker crashes. */
#ifndef LAKATOS_API_OUTPUT_H
#define LAKATOS_API_OUTPUT_H

#include "runtime/outcome.h"

#include <stdatomic.h>

/* Relative paths start at `directory`, or at the working directory if that is -1. The path
 * "-" is the standard output. */

/* Whether writing one of these would undo writing the other. Either may be NULL. */
bool outputs_collide(int directory, const char *path, const char *other);
/* A regular file is either replaced whole or left as it was. Anything else, and a stream that is
 * already open such as /dev/stdout, is written to. A named pipe's reader is waited for until
 * `cancelled` is set. A failure becomes the outcome's error, and raises no signal. */
void output_write(int directory, const char *path, const char *bytes, size_t length,
                  const atomic_bool *cancelled, WorkOutcome *outcome);
/* The same for a regular file, which is whole even if the machine fails. */
void output_write_durably(const char *path, const char *bytes, size_t length, WorkOutcome *outcome);

#endif
