/* Whether any given program lies inside the bias of the task that it is tested on. */
#ifndef LAKATOS_VERIFY_BIAS_VERDICT_H
#define LAKATOS_VERIFY_BIAS_VERDICT_H

#include "base/json.h"
#include "verify/judge.h"

/* Sets "in_bias", and "violations": [{line, reason}], where the line is null for a reason about
 * the whole program. Testing needs no bias, so without one, or with one that cannot be read,
 * "in_bias" is null. The judge has been opened on `path`. */
void add_bias_verdict(const Judge *judge, const char *path, json_t *fields);
/* The task at `path`, with these examples, if its bias implies negatives; otherwise NULL. A closed
 * world speaks of the task's own examples, and not of a folder of held-out ones. */
const Task *task_for_implied_negatives(const Judge *judge, const char *path,
                                       const Labelled *examples);

#endif
