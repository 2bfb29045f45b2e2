/* Writes some text for each row of a table as it streams through a model. */
#ifndef LAKATOS_MODEL_ROW_OUTPUT_H
#define LAKATOS_MODEL_ROW_OUTPUT_H

#include "model/model_stream.h"

typedef struct {
  ModelStream stream;
  Text text; /* not yet written; with --json nothing is, as the result must be one object */
} RowOutput;

typedef void (*RowWriter)(void *data, size_t row);

/* Writes the text so far, unless it must be kept. False if the run failed or was stopped. */
bool output_flush(RowOutput *output);
/* Calls `add_row` for each row, to add to the text. False if the run failed or was stopped: output
 * that was cut short is no result. */
bool output_rows(RowOutput *output, RowWriter add_row, void *data);
/* Publishes the rest of the text, and takes the fields, to which it adds the number of rows. */
void output_publish(RowOutput *output, json_t *fields, bool succeeded);
void output_close(RowOutput *output);

#endif
