/* `learn` on a table: the model from all rows, and then any folds. */
#include "model/table_commands.h"

#include "base/hash.h"
#include "model/dataset.h"
#include "model/model_scores.h"
#include "rewrite/compress/compress.h"
#include "runtime/file.h"
#include "verify/folds.h"

bool is_table_path(const Run *run, const char *path) {
  static const char *const TASK_ENDINGS[] = {".b", ".f", ".n", ".pl"};
  const char *ending = strrchr(path, '.');
  for (size_t i = 0; ending && i < COUNT_OF(TASK_ENDINGS); i++)
    if (!strcmp(ending, TASK_ENDINGS[i]))
      return false;
  return file_exists(run, path);
}

/* A model, and the rows of the whole table on which its concepts hold. */
typedef struct {
  Model model;
  Coverage coverage;
} Fit;

static void fit_rows(Run *run, Fit *fit, const Dataset *dataset, const Word *training) {
  *fit = (Fit){0};
  induce_model(run, dataset, training, &fit->model);
  if (run->options.compress)
    compress_model(run, &fit->model);
  coverage_bind(run, &fit->coverage, &fit->model, dataset->table);
  coverage_evaluate(&fit->coverage, &fit->model, dataset->table->rows);
}

static void fit_free(Fit *fit) {
  model_free(&fit->model);
  coverage_free(&fit->coverage);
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
  uint32_t *folds =
      assign_folds(strata, rows, (size_t)run->options.folds, (uint64_t)run->options.seed);
  free(strata);
  return folds;
}

typedef struct {
  Score score; /* pooled over the held-out rows */
  size_t folds, total_size;
} Validation;

static void validate_fold(Run *run, const Dataset *dataset, const uint32_t *folds,
                          Validation *validation) {
  size_t rows = dataset->table->rows;
  Word *training = bitset_new(rows), *held_out = bitset_new(rows);
  BITSET_EACH (row, dataset->labelled, bitset_words(rows))
    bitset_add(folds[row] == validation->folds ? held_out : training, row);
  Fit fit;
  fit_rows(run, &fit, dataset, training);
  if (!run_stopped(run)) {
    score_add(&validation->score, &fit.model, &fit.coverage, dataset->table, held_out);
    validation->total_size += model_size(&fit.model);
    validation->folds++;
  }
  fit_free(&fit);
  free(training);
  free(held_out);
}

static void describe_validation(const Run *run, const Validation *validation, Text *about,
                                json_t *fields) {
  double size = (double)validation->total_size / (double)validation->folds;
  text_printf(about, "\nHeld out in %zu of %ld folds: ", validation->folds, run->options.folds);
  score_summarise(about, &validation->score);
  json_t *figures = score_json(&validation->score);
  json_object_update_new(
      figures, json_pack("{sI sf}", "folds", (json_int_t)validation->folds, "size", size));
  json_object_set_new(fields, "cross_validation", figures);
}

/* Returns what the model's opening comment says, for the caller to free. */
static char *publish(Run *run, const Fit *fit, const Score *score, const Validation *validation,
                     bool finished) {
  Text about = {0};
  json_t *fields = score_json(score);
  model_describe_size(&fit->model, &about, fields);
  text_printf(&about, "\nOn its %zu training rows: ", score->rows);
  score_summarise(&about, score);
  if (validation->folds)
    describe_validation(run, validation, &about, fields);
  char *program = model_write(&fit->model, about.items, &fit->coverage);
  json_object_set_new(fields, "seconds", json_real(run_seconds(run)));
  json_object_set_new(fields, "program", json_string(program));
  json_object_set_new(fields, "status", finished ? json_string("heuristic") : json_null());
  run_publish(run, (Result){program, fields, true});
  return text_take(&about);
}

/* With --output, nothing else would show the figures. */
static void note_lines(Run *run, const char *text) {
  for (size_t length; *text; text += length + (text[length] != '\0')) {
    length = strcspn(text, "\n");
    run_note(run, "%.*s", (int)length, text);
  }
}

static void validate_and_publish(Run *run, const Dataset *dataset, const Fit *fit) {
  Score score = {0};
  Validation validation = {0};
  score_add(&score, &fit->model, &fit->coverage, dataset->table, NULL);
  uint32_t *folds = run->options.folds ? fold_of_each_row(run, dataset) : NULL;
  while (folds && validation.folds < (size_t)run->options.folds && !run_stopped(run)) {
    free(publish(run, fit, &score, &validation, false));
    validate_fold(run, dataset, folds, &validation);
  }
  char *about = publish(run, fit, &score, &validation, !run_stopped(run));
  if (run->options.output)
    note_lines(run, about);
  free(about);
  free(folds);
  score_free(&score);
  score_free(&validation.score);
}

static bool check_folds(Run *run, const Table *table) {
  return (size_t)run->options.folds <= table->rows ||
         run_bad_input(run, table->path, 0, "%zu rows are too few for %ld folds", table->rows,
                       run->options.folds);
}

void table_learn(Run *run, const char *path) {
  Dataset dataset;
  if (dataset_read(run, path, &dataset) && check_folds(run, dataset.table)) {
    RUN_TIME(run, load, 0);
    Fit fit;
    fit_rows(run, &fit, &dataset, dataset.labelled);
    validate_and_publish(run, &dataset, &fit);
    fit_free(&fit);
  }
  dataset_free(&dataset);
}
