/* --checkpoint: a file with the best program so far, and the outcome of every finished job
 * (runtime/sharing.h). A rerun takes the same path, and reads those jobs in place of doing them. */
#ifndef LAKATOS_API_CHECKPOINT_H
#define LAKATOS_API_CHECKPOINT_H

#include "search/search.h"

typedef struct Checkpoint Checkpoint;

/* Reads the file, if it exists, before the task is loaded. False if it has failed the run. */
bool checkpoint_open(Run *run, const char *input);
/* Once the task is loaded: publishes the saved program, and starts to replay and to save. False if
 * it has failed the run. */
bool checkpoint_resume(Run *run);
/* After the search: gives the result this run's time, and says whether a timeout gained anything.
 */
void checkpoint_note_progress(Run *run);
/* Whether the search has yet to come back to a program as good as the saved one. */
bool checkpoint_is_ahead(const Search *search);
/* Notes that the run's result is the search's best program. */
void checkpoint_keep_result(const Search *search);

#endif
