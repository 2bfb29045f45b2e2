#include "model/row_output.h"

bool output_flush(RowOutput *output) {
  Run *run = output->stream.run;
  if (run->options.json)
    return !run_stopped(run);
  bool written = !run_stopped(run) && run_write(run, output->text.items, output->text.count);
  output->text.count = 0;
  return written;
}

/* A batch is written only once the next has been read, so a short table with a bad row writes
 * nothing. */
bool output_rows(RowOutput *output, RowWriter add_row, void *data) {
  ModelStream *stream = &output->stream;
  for (bool more = true; more;) {
    more = stream_next(stream);
    if (run_stopped(stream->run) || (stream->rows_before && !output_flush(output)))
      return false;
    for (size_t row = 0; row < stream->table->rows; row++)
      add_row(data, row);
  }
  return true;
}

void output_publish(RowOutput *output, json_t *fields, bool succeeded) {
  json_object_set_new(fields, "rows", json_integer((json_int_t)output->stream.rows_before));
  run_publish(output->stream.run,
              (Result){duplicate_string(text_string(&output->text)), fields, succeeded});
}

void output_close(RowOutput *output) {
  stream_close(&output->stream);
  VEC_FREE(output->text);
}
