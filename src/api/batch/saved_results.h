/* A batch's --output folder. The task at PATH has its program in PATH.pl there, and a record in
 * PATH.json: its line, and the version, options and inputs that gave it.
 *
 * The record is written first. So a program without one is not ours, and is never replaced, and a
 * record without its program is of a run that was cut off. */
#ifndef LAKATOS_API_BATCH_SAVED_RESULTS_H
#define LAKATOS_API_BATCH_SAVED_RESULTS_H

#include "api/batch/batch.h"

typedef struct {
  const Batch *batch;
  char *program_path, *record_path;
  struct timespec opened;
  bool has_earlier;    /* a program of an earlier run is there */
  WorkOutcome outcome; /* only its error */
} SavedResult;

/* False if it has failed the run. */
bool prepare_result_folder(Run *run, const char *folder);

/* Returns the line of an earlier run, if learning the task again would be to no purpose. Sets the
 * error if its files would replace others. */
json_t *saved_result_open(SavedResult *saved, const Batch *batch, const char *task);
/* A result that was cut short replaces no earlier one. `input_log` is from file_log_inputs(). */
void saved_result_write(SavedResult *saved, const json_t *line, const char *program, int input_log);
void saved_result_close(SavedResult *saved);

/* With a ? for each byte past ASCII, if the text is not UTF-8, as a path need not be. */
json_t *json_any_bytes(const char *text);
/* With its line end. */
char *write_json_line(const json_t *line);

#endif
