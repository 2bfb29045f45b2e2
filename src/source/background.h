/* The steps that every reader of a relational task shares. */
#ifndef LAKATOS_SOURCE_BACKGROUND_H
#define LAKATOS_SOURCE_BACKGROUND_H

#include "bias/task.h"
#include "source/examples.h"

/* Runs a source in the task's Prolog, which starts if it must. */
bool task_consult(Task *task, const Source *source);
/* Whether a body predicate that `task->background` lacks is one of SWI-Prolog's. */
bool task_needs_library(const Task *task);
/* Adds "; did you mean ...?" if the background defines a name like this one. */
void task_suggest_predicate(const Task *task, const char *name, Text *text);
void task_find_definition(Task *task, Signature *signature);
/* Finds each signature's definition, and warns of body predicates that have none. */
void task_find_definitions(Task *task, const char *declared_in);
/* Files atoms under their targets. Repeats add weight. */
bool task_add_examples(Task *task, const Numbers *atoms, bool positive, const Source *source);

#endif
