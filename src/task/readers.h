/* The formats that task_read() chooses between. */
#ifndef LAKATOS_TASK_READERS_H
#define LAKATOS_TASK_READERS_H

#include "task/task.h"

typedef struct {
  char *path; /* Popper's folder, or Aleph's stem; the caller frees it */
  bool aleph;
} TaskPlace;

/* Fails the run if the path names no task, or several. */
bool task_locate(Run *run, const char *path, TaskPlace *place);

/* Reads NAME.b, NAME.f and, if it exists, NAME.n. */
Task *task_read_aleph(Run *run, const char *stem);

#endif
