/* The formats that task_read() chooses between. */
#ifndef LAKATOS_SOURCE_READERS_H
#define LAKATOS_SOURCE_READERS_H

#include "source/background.h"

typedef struct {
  char *path; /* Popper's folder, or Aleph's stem; the caller frees it */
  bool aleph;
} TaskPlace;

/* Finds examples, and the file of their background. `path` is a task, or a folder of held-out
 * examples that has a bk.pl or is inside a task. Both places start empty. */
bool examples_locate(Run *run, const char *path, TaskPlace *examples, TaskPlace *background);

/* Fills a new task from bk.pl, exs.pl and bias.pl. */
bool read_popper_task(Task *task, const char *folder);
/* Fills it from NAME.b, NAME.f and, if it exists, NAME.n. */
bool read_aleph_task(Task *task, const char *stem);
/* Runs NAME.b, whose directives are only recorded. */
bool consult_aleph(Prolog *prolog, const Source *background);
/* Appends the examples of NAME.f or NAME.n, by its last letter. NAME.n may be absent. */
bool read_aleph_examples(Run *run, Terms *terms, Prolog *prolog, const char *stem, char letter,
                         Source *source, Numbers *atoms);

#endif
