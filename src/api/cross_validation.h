#ifndef LAKATOS_API_CROSS_VALIDATION_H
#define LAKATOS_API_CROSS_VALIDATION_H

#include "runtime/run.h"

/* Learns from all of a task's examples, and estimates the accuracy of that by --folds. */
void cross_validate_task(Run *run, const char *path);

#endif
