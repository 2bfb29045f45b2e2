/* The values of tuning.def for one run. */
#ifndef LAKATOS_RUNTIME_TUNING_H
#define LAKATOS_RUNTIME_TUNING_H

typedef struct {
#define TUNING(name, ...) long name;
#include "runtime/tuning.def"
} Tuning;

/* Sets the usual values, and then what the text of --tune says, which may be NULL. Returns NULL,
 * or a complaint that the caller frees. */
char *tuning_read(Tuning *tuning, const char *text);

#endif
