#include "harness.h"

void provide(Run *run, const char *path, const char *bytes, size_t length) {
  VEC_PUSH(run->files, (ProvidedFile){duplicate_string(path), duplicate(bytes, length, 1), length});
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  Options options;
  options_init(&options);
  options.threads = 1;
  Run *run = run_new(&options);
  /* No spare capacity hides a read past the final NUL. */
  Text input = {memcpy(NEW(char, length + 1), bytes, length), length, length + 1};
  fuzz(run, &input);
  REQUIRE(!run->error || *run->error_message);
  VEC_FREE(input);
  run_free(run);
  options_free(&options);
  return 0;
}
