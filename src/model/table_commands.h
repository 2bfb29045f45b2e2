/* The commands on tables. Each publishes its result to the run, or fails it. */
#ifndef LAKATOS_MODEL_TABLE_COMMANDS_H
#define LAKATOS_MODEL_TABLE_COMMANDS_H

#include "runtime/run.h"

/* Whether a path names a table or a database rather than a task. Any file does but Prolog's and
 * Aleph's. */
bool is_table_path(const Run *run, const char *path);

void table_learn(Run *run, const char *path);
void table_predict(Run *run, const char *model_path, const char *path);
void table_facts(Run *run, const char *model_path, const char *path);
/* Reads a weighted rule set or a decision list, and publishes an equivalent model. */
void rules_to_model(Run *run, const char *path);

#endif
