/* A process that forks many workers starts SWI-Prolog once for them all. SWI-Prolog makes each fork
 * slower, so that happens only after a worker has needed it. */
#ifndef LAKATOS_API_WARM_START_H
#define LAKATOS_API_WARM_START_H

#include <stdbool.h>

/* Call this before the first fork. False if there is no memory. */
bool warm_start_enable(void);
/* Call this before each fork. */
void warm_start_if_wanted(void);
/* A worker calls this after its command. */
void warm_start_note_use(void);

#endif
