/* lakatos export: a model in another language. */
#ifndef LAKATOS_REWRITE_EXPORT_EXPORT_H
#define LAKATOS_REWRITE_EXPORT_EXPORT_H

#include "model/model.h"

/* Publishes the model at `path` in the language that --to names, or fails the run. */
void export_model(Run *run, const char *path);

/* Each of these returns the whole text; NULL after failing the run. */
char *export_sentences(Run *run, const Model *model);
/* For the file of a score or a tree that was learned from a task. */
char *export_task_sentences(Run *run, const char *path, const Text *file);
char *export_sqlite(Run *run, const Model *model);
char *export_postgresql(Run *run, const Model *model);
char *export_python(Run *run, const Model *model);

#endif
