/* What Linux says about this process and those below it. */
#ifndef LAKATOS_RUNTIME_PROCESSES_H
#define LAKATOS_RUNTIME_PROCESSES_H

#include "base/memory.h"

#include <sys/types.h>

typedef VEC(pid_t) ProcessIds;

/* Makes orphans below this process its children, so that none escapes end_children(). */
void adopt_orphans(void);
ProcessIds list_children(void);
/* Kills and reaps every child but the spared ones, and then the orphans that they leave. */
void end_children(ProcessIds spared);

/* In bytes. Both count this process; the second adds all below it, and takes far longer. */
double own_memory(void);
double family_memory(double limit);
/* The machine's memory, or its control group's limit if that is lower. `root` is "" but in tests.
 */
double available_memory(const char *root);
static inline double default_memory_limit(void) { return 0.8 * available_memory(""); }

#endif
