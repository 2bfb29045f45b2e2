#include "support/testing.h"

Run *test_run(void) {
  Options options;
  options_init(&options);
  options.threads = 1;
  Run *run = run_new(&options);
  options_free(&options);
  return run;
}

void test_provide(Run *run, const char *path, const char *contents) {
  ProvidedFile file = {duplicate_string(path), duplicate_string(contents), strlen(contents)};
  VEC_PUSH(run->files, file);
}
