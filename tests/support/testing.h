/* cmocka with the headers that it needs first, and runs for tests of the internals. */
#ifndef LAKATOS_TESTS_TESTING_H
#define LAKATOS_TESTS_TESTING_H

#include "runtime/run.h"

#include <setjmp.h>

#include <cmocka.h>

/* A run with default options on one thread; free it with run_free(). */
Run *test_run(void);
/* Makes the run read `contents` at `path`. */
void test_provide(Run *run, const char *path, const char *contents);

#endif
