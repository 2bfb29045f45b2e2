/* A table streams through a model in batches, so that its length costs no memory. A
 * database is one batch. */
#ifndef LAKATOS_MODEL_MODEL_STREAM_H
#define LAKATOS_MODEL_MODEL_STREAM_H

#include "model/model.h"

typedef struct {
  Run *run;
  const char *model_path;
  Model model;
  Table *table;
  struct BoundSchema *linked; /* NULL unless the table is a database's */
  bool has_ended;
  Coverage coverage;  /* of the batch that was read last */
  size_t rows_before; /* that batch */
  bool needs_targets;
  /* Where it does: the column that --weights names, and the batch's weights. Either may be NULL. */
  const Column *weights_column;
  double *weights;
} ModelStream;

/* `text` is that of the model's file, or NULL to read it. Close the stream either way. */
bool stream_open(ModelStream *stream, Run *run, const char *model_path, const Text *text,
                 const char *table_path);
/* Keeps the table's own values of the targets. If they are `required`, lacking one fails the run,
 * and the rows have their weights. */
bool stream_keep_targets(ModelStream *stream, bool required);
/* Reads and evaluates the next batch; false at the end, or if the run failed or was stopped. */
bool stream_next(ModelStream *stream);
/* The same for a batch of up to so many rows. */
bool stream_read(ModelStream *stream, size_t rows);
void stream_close(ModelStream *stream);

#endif
