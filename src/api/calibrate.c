/* lakatos calibrate: a model with probabilities that are fitted on a table, and the same rules. */
#include "api/commands.h"

#include "model/calibration.h"
#include "model/model_stream.h"
#include "model/points.h"

static bool has_labels(Run *run, const ModelStream *stream) {
  VEC_EACH (target, stream->model.targets)
    if (!table_find(stream->table, target->column)->values.count)
      return run_bad_input(run, stream->table->path, 0, "the target '%s' is empty in every row",
                           target->column);
  return true;
}

static bool has_rules(Run *run, const ModelStream *stream) {
  return model_has(&stream->model, BY_RULES) ||
         run_bad_input(run, stream->model_path, 0,
                       "a score's points are its probabilities or its number, so there is nothing "
                       "else to fit; learn it again from the new rows");
}

void command_calibrate(Run *run, const char *const *arguments) {
  ModelStream stream;
  if (!stream_open(&stream, run, arguments[0], NULL, arguments[1]) || !has_rules(run, &stream) ||
      !stream_keep_targets(&stream, true))
    return;
  stream_read(&stream, SIZE_MAX);
  if (run_stopped(run) || !has_labels(run, &stream))
    return;
  size_t rows = stream.table->rows;
  Word *all = bitset_new(rows);
  bitset_fill(all, rows);
  if (stream.weights && !weights_as_evidence(stream.table, all, &stream.weights))
    return;
  model_calibrate(run, &stream.model, &stream.coverage, stream.table, all, stream.weights, false);
  Text about = {0};
  json_t *fields = json_pack("{sI}", "rows", (json_int_t)rows);
  model_describe_size(&stream.model, &about, fields);
  text_printf(&about, "\nIts probabilities were fitted on %zu rows.", rows);
  char *program = model_write(&stream.model, about.items, &stream.coverage);
  json_object_set_new(fields, "program", json_string(program));
  if (!run_stopped(run))
    run_publish(run, (Result){program, fields, true});
}
