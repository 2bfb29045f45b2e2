#include "task/readers.h"

Task *task_read_aleph(Run *run, const char *stem) {
  run_bad_input(run, stem, 0, "Aleph's tasks cannot be read yet");
  return NULL;
}
