/* The formats that task_read() chooses between. */
#ifndef LAKATOS_SOURCE_READERS_H
#define LAKATOS_SOURCE_READERS_H

#include "source/background.h"

typedef struct {
  char *path; /* Popper's folder, Aleph's stem or its one file; the caller frees it */
  bool aleph;
} TaskPlace;

/* Whether a folder holds a file of Popper's or Aleph's, or options name such files. */
bool is_task_folder(const Run *run, const char *folder);

/* Fails the run if an output names a file of the task at `path`, or of held-out examples in one of
 * its subfolders, whether or not this command reads it. Locating a task does so too. */
bool task_protect_files(Run *run, const char *path);

/* Finds examples, and the file of their background. `path` is a task, or a folder of held-out
 * examples that has a bk.pl or is inside a task. Both places start empty. */
bool examples_locate(Run *run, const char *path, TaskPlace *examples, TaskPlace *background);

/* Fills a new task from bk.pl, exs.pl and bias.pl. */
bool read_popper_task(Task *task, const char *folder);
/* Fills it from Aleph's NAME.b and its examples, or from a Prolog file that holds both. */
bool read_aleph_task(Task *task, const char *stem);
/* Whether this is such a Prolog file. */
bool is_aleph_file(Run *run, const char *path);
/* The caller frees it. */
char *aleph_background_path(const char *stem);
/* Runs the background, whose directives are only recorded. */
bool consult_aleph(Run *run, Prolog *prolog, const Source *background);

typedef struct {
  Source source;
  Numbers atoms;
  bool positive;
} ExampleFile;
typedef VEC(ExampleFile) ExampleFiles;

/* Appends the examples, once the background is loaded. With `held_out`, they are those that its
 * settings name for testing, if there are any. */
bool read_aleph_examples(Run *run, Terms *terms, Prolog *prolog, const char *stem, bool held_out,
                         ExampleFiles *files);
void example_files_list(const ExampleFiles *files, Labelled *examples);
void example_files_free(ExampleFiles *files);

#endif
