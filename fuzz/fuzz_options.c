/* Options, as lines of NAME=VALUE. */
#include "harness.h"

void fuzz(Run *run, const Text *input) {
  char *lines = duplicate_string(input->items), *rest = lines;
  for (char *value; (value = strsep(&rest, "\n"));) {
    const char *name = strsep(&value, "=");
    char *complaint = options_set(&run->options, name, value ? value : "");
    REQUIRE(!complaint || *complaint);
    free(complaint);
  }
  REQUIRE(run->options.threads > 0 && run->options.timeout >= 0);
  free(lines);
}
