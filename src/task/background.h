/* The steps that every reader of a relational task shares. */
#ifndef LAKATOS_TASK_BACKGROUND_H
#define LAKATOS_TASK_BACKGROUND_H

#include "task/task.h"

typedef struct {
  char *path;
  Text text;
} Source;

/* Runs a source in the task's Prolog, which starts if it must. */
bool task_consult(Task *task, const Source *source);
/* Whether a body predicate that `task->background` lacks is one of SWI-Prolog's. */
bool task_needs_library(const Task *task);
/* Finds each signature's definition, and warns of body predicates that have none. */
void task_find_definitions(Task *task, const char *declared_in);
/* Appends the answers of a predicate in the task's Prolog. False if it does not finish. */
bool task_all_answers(Task *task, FactTable *answers, Text *error);
/* Files atoms under their targets. Repeats add weight. */
bool task_add_examples(Task *task, const Numbers *atoms, bool positive, const Source *source);

#endif
