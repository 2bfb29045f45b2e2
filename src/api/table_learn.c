/* `learn` on a table: the model from all rows, and then any folds. */
#include "model/table_commands.h"

#include "base/hash.h"
#include "model/calibration.h"
#include "model/classes.h"
#include "model/model_scores.h"
#include "rewrite/compress/compress.h"
#include "verify/folds.h"
#include "verify/scores.h"

/* A model, and the rows of the whole table on which its concepts hold. */
typedef struct {
  Model model;
  Coverage coverage;
} FittedModel;

typedef struct {
  Dataset dataset;
  uint32_t *folds; /* of each row */
  FittedModel whole;
  json_t *figures; /* of the whole, on its training rows */
} TableLearning;

/* Returns the scores on the `tested` rows, or NULL after failing the run. */
static json_t *fit_rows(Run *run, FittedModel *fitted, const Dataset *dataset, const Word *training,
                        const Word *tested) {
  if (!induce_model(run, dataset, training, &fitted->model))
    return NULL;
  if (run->options.compress)
    compress_model(run, &fitted->model);
  coverage_bind(run, &fitted->coverage, &fitted->model, dataset->table);
  coverage_evaluate(&fitted->coverage, &fitted->model, dataset->table->rows);
  model_calibrate(run, &fitted->model, &fitted->coverage, dataset->table, training, dataset->weights, true);
  return model_scores(&fitted->model, &fitted->coverage, dataset->table, tested, NULL);
}

static void fitted_free(FittedModel *fitted) {
  model_free(&fitted->model);
  coverage_free(&fitted->coverage);
}

/* Rows are of one stratum if they agree on every target. */
static uint32_t *fold_of_each_row(const Run *run, const Dataset *dataset) {
  size_t rows = dataset->table->rows;
  uint32_t *strata = NEW(uint32_t, rows);
  for (size_t row = 0; row < rows; row++) {
    uint64_t hash = 0;
    for (size_t t = 0; t < dataset->targets.count; t++)
      hash = hash_step(hash, column_code(dataset_target(dataset, t), row));
    strata[row] = (uint32_t)(hash >> 32);
  }
  uint32_t *folds = assign_folds(&run->options, strata, rows);
  free(strata);
  return folds;
}

static void learn_fold(Run *run, void *source, size_t fold) {
  const TableLearning *learning = source;
  size_t rows = learning->dataset.table->rows;
  Word *training = bitset_new(rows), *held_out = bitset_new(rows);
  BITSET_EACH (row, learning->dataset.labelled, bitset_words(rows))
    bitset_add(learning->folds[row] == fold ? held_out : training, row);
  FittedModel fitted = {0};
  json_t *scores = fit_rows(run, &fitted, &learning->dataset, training, held_out);
  run_publish(run, (Result){duplicate_string(""),
                            json_pack("{sI sO*}", "size", (json_int_t)model_size(&fitted.model),
                                      "held_out", run_stopped(run) ? NULL : scores),
                            true});
  json_decref(scores);
  fitted_free(&fitted);
  free(training);
  free(held_out);
}

/* A table's estimate gives only the number of its folds, and their mean size. */
static void add_estimate(const Run *run, json_t *estimate, Text *about, json_t *fields) {
  const json_t *folds = json_object_get(estimate, "folds");
  json_int_t count = (json_int_t)json_array_size(folds);
  double size = 0;
  JSON_EACH (fold, folds)
    size += field_real(fold, "size");
  text_printf(about, "\nHeld out in %lld of %ld folds: ", count, run->options.folds);
  write_figures(about, estimate);
  json_object_update_new(estimate,
                         json_pack("{sI sf}", "folds", count, "size", size / (double)count));
  json_object_set(fields, "cross_validation", estimate);
}

/* With --output, nothing else would show the figures. */
static void note_lines(Run *run, const char *text) {
  for (size_t length; *text; text += length + (text[length] != '\0')) {
    length = strcspn(text, "\n");
    run_note(run, "%.*s", (int)length, text);
  }
}

static void publish_model(Run *run, void *source, const Result *whole, json_t *estimate) {
  (void)whole;
  const TableLearning *learning = source;
  long folds = (long)json_array_size(json_object_get(estimate, "folds"));
  bool stopped = run_stopped(run), finished = !stopped && folds == run->options.folds;
  Text about = {0};
  json_t *fields = json_deep_copy(learning->figures);
  model_describe_size(&learning->whole.model, &about, fields);
  text_printf(&about, "\nOn its %ld training rows: ", field_integer(fields, "rows"));
  write_figures(&about, learning->figures);
  if (folds)
    add_estimate(run, estimate, &about, fields);
  char *program = model_write(&learning->whole.model, about.items, &learning->whole.coverage);
  json_object_update_new(fields, json_pack("{sf ss ss?}", "seconds", run_seconds(run), "program",
                                           program, "status", finished ? "heuristic" : NULL));
  run_publish(run, (Result){program, fields, true});
  if (run->options.output && (finished || stopped))
    note_lines(run, about.items);
  VEC_FREE(about);
  json_decref(estimate);
}

static void learn_and_validate(Run *run, TableLearning *learning) {
  const Dataset *dataset = &learning->dataset;
  json_t *scores = fit_rows(run, &learning->whole, dataset, dataset->labelled, NULL);
  if (!scores)
    return;
  advise_on_rare_classes(run, dataset, &learning->whole.model, &learning->whole.coverage);
  learning->figures = score_figures(scores);
  json_decref(scores);
  learning->folds = run->options.folds ? fold_of_each_row(run, dataset) : NULL;
  cross_validate(run, &(FoldLearner){learning, learn_fold, publish_model, .is_anytime = false});
  free(learning->folds);
  json_decref(learning->figures);
}

void table_learn(Run *run, const char *path) {
  TableLearning learning = {0};
  if (dataset_read(run, path, &learning.dataset)) {
    RUN_TIME(run, load, 0);
    size_t rows = learning.dataset.table->rows;
    if ((size_t)run->options.folds > rows)
      run_bad_input(run, path, 0, "%zu rows are too few for %ld folds", rows, run->options.folds);
    else
      learn_and_validate(run, &learning);
  }
  fitted_free(&learning.whole);
  dataset_free(&learning.dataset);
}
