/* What the fuzzers share. Each defines fuzz(), and aborts where a parser breaks a promise. */
#ifndef LAKATOS_FUZZ_HARNESS_H
#define LAKATOS_FUZZ_HARNESS_H

#include "runtime/run.h"

/* `input` is a string as well. The run is fresh, and has one thread. */
void fuzz(Run *run, const Text *input);

/* Makes the run read these bytes at `path`. */
void provide(Run *run, const char *path, const char *bytes, size_t length);

#define REQUIRE(promise) ((promise) ? (void)0 : abort())

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

#endif
