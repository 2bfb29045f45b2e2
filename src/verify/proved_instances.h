/* The values for which a program proves an example that holds `_`. */
#ifndef LAKATOS_VERIFY_PROVED_INSTANCES_H
#define LAKATOS_VERIFY_PROVED_INSTANCES_H

#include "bias/task.h"
#include "logic/program.h"

typedef struct {
  size_t example; /* an index into those asked about */
  Term atom;      /* with an unknown value (source/examples.h) where the proof needs none */
} ProvedInstance;
typedef VEC(ProvedInstance) ProvedInstances;

/* At most `most` for each example, as SWI-Prolog gives them with the program loaded. */
ProvedInstances find_proved_instances(const Task *task, const Program *program,
                                      const Numbers *examples, size_t most);

#endif
