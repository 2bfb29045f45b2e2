/* `learn` on a table or a database: the model from all rows, and then any folds. */
#include "model/table_commands.h"

#include "base/hash.h"
#include "model/calibration.h"
#include "model/classes.h"
#include "model/linked/linked_dataset.h"
#include "model/model_columns.h"
#include "model/model_scores.h"
#include "model/points.h"
#include "model/recurrence.h"
#include "model/score/table_score.h"
#include "model/tree/table_tree.h"
#include "rewrite/compress/compress.h"
#include "runtime/sharing.h"
#include "verify/folds.h"
#include "verify/scores.h"

/* A model, and the rows of the whole table on which its concepts hold. */
typedef struct {
  Model model;
  Coverage coverage;
} FittedModel;

typedef struct {
  Dataset *dataset;
  const FittedModel *whole;
} FoldSource;

static bool induce(Run *run, Dataset *dataset, const Word *training, Model *model) {
  ModelShape shape = dataset_shape(run, dataset);
  Inducer of_shape = shape == SHAPE_SCORE  ? induce_score
                     : shape == SHAPE_TREE ? induce_tree
                                           : induce_model;
  return dataset->linked ? induce_linked(run, dataset, training, model, of_shape)
                         : of_shape(run, dataset, training, model);
}

/* Returns the scores on the `tested` rows, or NULL after failing the run. If `tested` is NULL they
 * are on all rows, and leave out the probabilities, which were fitted to those. */
static json_t *fit_rows(Run *run, FittedModel *fitted, Dataset *dataset, const Word *training,
                        const Word *tested) {
  if (!induce(run, dataset, training, &fitted->model))
    return NULL;
  if (run->options.compress)
    compress_model(run, &fitted->model);
  coverage_bind(run, &fitted->coverage, &fitted->model, dataset->table);
  model_record_columns(&fitted->model, &fitted->coverage, dataset->table);
  coverage_evaluate(&fitted->coverage, &fitted->model, dataset->table->rows);
  if (model_has(&fitted->model, BY_RULES))
    model_calibrate(run, &fitted->model, &fitted->coverage, dataset->table, training,
                    dataset->weights, true);
  if (dataset->linked && compute_for_prediction(dataset, &fitted->model, tested ? training : NULL))
    coverage_evaluate(&fitted->coverage, &fitted->model, dataset->table->rows);
  return model_scores(&fitted->model, &fitted->coverage, dataset->table, tested, dataset->weights,
                      NULL, tested);
}

/* Rows are of one stratum if they agree on the class of every target. */
static uint32_t *fold_of_each_row(const Run *run, const Dataset *dataset, const Model *model) {
  size_t rows = dataset->table->rows;
  uint32_t *strata = NEW(uint32_t, rows);
  for (size_t row = 0; row < rows; row++) {
    uint64_t hash = 0;
    for (size_t t = 0; t < dataset->targets.count; t++) {
      uint32_t code = column_code(dataset_target(dataset, t), row);
      hash = hash_step(hash, model->targets.items[t].kind == NUMERIC ? code != 0 : code);
    }
    strata[row] = (uint32_t)(hash >> 32);
  }
  return assign_folds(&run->options, strata, rows);
}

static void learn_fold(Run *run, void *source, size_t fold) {
  Dataset *dataset = ((const FoldSource *)source)->dataset;
  const FittedModel *whole = ((const FoldSource *)source)->whole;
  size_t rows = dataset->table->rows;
  const uint32_t *in_time = dataset->linked ? folds_in_time(run, dataset) : NULL;
  const uint32_t *folds = in_time ? in_time : fold_of_each_row(run, dataset, &whole->model);
  Word *training = bitset_new(rows), *held_out = bitset_new(rows);
  BITSET_EACH (row, dataset->labelled, bitset_words(rows))
    if (!in_time || folds[row] <= fold)
      bitset_add(folds[row] == fold ? held_out : training, row);
  if (in_time && !bitset_count(held_out, bitset_words(rows))) {
    run_fail(run, LAKATOS_BAD_USAGE,
             "each fold is tested on later rows, and too many rows have one time for %ld folds",
             run->options.folds);
    return;
  }
  FittedModel fitted = {0};
  json_t *scores = fit_rows(run, &fitted, dataset, training, held_out);
  if (run_stopped(run))
    return;
  json_t *fields = json_pack(
      "{sI so so}", "size", (json_int_t)model_size(&fitted.model), "held_out", scores, "recurring",
      recurring_conditions(&whole->model, &whole->coverage, &fitted.model, &fitted.coverage));
  run_publish(run, (Result){duplicate_string(""), allocated(fields), true});
}

static void write_recurrences(Text *about, const json_t *conditions, json_int_t folds) {
  enum { MOST_SHOWN = 20 };
  size_t count = json_array_size(conditions);
  text_add(about, count ? "\nThe folds whose own model has a condition like each of these:" : "");
  for (size_t i = 0; i < MIN(count, MOST_SHOWN); i++) {
    const json_t *condition = json_array_get(conditions, i);
    text_printf(about, "\n  %ld of %lld: %s", field_integer(condition, "folds"), folds,
                field_text(condition, "condition"));
  }
  if (count > MOST_SHOWN)
    text_printf(about, "\n  and %zu more, which --json lists", count - MOST_SHOWN);
}

/* Of its folds, a table's estimate gives only their number, mean size and conditions. */
static void add_estimate(Run *run, FoldSource source, Text *about, json_t *fields) {
  json_t *estimate = cross_validate(run, &(FoldLearner){&source, .learn = learn_fold});
  json_int_t count = (json_int_t)json_array_size(json_object_get(estimate, "folds"));
  if (!count)
    return;
  double size = 0;
  JSON_EACH (fold, json_object_get(estimate, "folds"))
    size += field_real(fold, "size");
  text_printf(about, "\nHeld out in %lld of %ld folds: ", count, run->options.folds);
  write_figures(about, estimate);
  json_t *conditions = count_recurrences(&source.whole->model, json_object_get(estimate, "folds"));
  write_recurrences(about, conditions, count);
  json_object_update_new(estimate, json_pack("{sI sf so}", "folds", count, "size",
                                             size / (double)count, "conditions", conditions));
  json_object_set_new(fields, "cross_validation", estimate);
}

/* With --output, nothing else would show the figures. */
static void note_lines(Run *run, const char *text) {
  for (size_t length; *text; text += length + (text[length] != '\0')) {
    length = strcspn(text, "\n");
    run_note(run, "%.*s", (int)length, text);
  }
}

static bool is_constant(const Model *model) {
  VEC_EACH (index, model->printed)
    VEC_EACH (rule, model->concepts.items[*index].rules)
      if (rule->body.count)
        return false;
  return true;
}

static void publish_model(Run *run, const FittedModel *fitted, const Text *about, json_t *fields,
                          bool finished) {
  char *program = model_write(&fitted->model, about->items, &fitted->coverage);
  json_object_update_new(fields, json_pack("{sf ss ss?}", "seconds", run_seconds(run), "program",
                                           program, "status", finished ? "heuristic" : NULL));
  json_object_set_new(fields, "constant", json_boolean(is_constant(&fitted->model)));
  run_publish(run, (Result){program, json_deep_copy(fields), true});
}

void table_learn(Run *run, const char *path) {
  Dataset dataset;
  if (!(is_database_path(run, path) ? linked_dataset_read : dataset_read)(run, path, &dataset) ||
      !check_fold_count(run, dataset.table->path, dataset.table->rows, "rows"))
    return;
  RUN_TIME(run, load, 0);
  sharing_start(run, NULL);
  FittedModel whole = {0};
  const json_t *scores = fit_rows(run, &whole, &dataset, dataset.labelled, NULL);
  if (!scores)
    return;
  note_giveaways(run, &dataset, &whole.model);
  advise_on_rare_classes(run, &dataset, &whole.model, &whole.coverage);
  json_t *fields = score_figures(scores);
  Text about = {0};
  if (run_stopped(run))
    text_printf(&about, "Stopped early (%s): this is the best model found by then.\n",
                stop_status(run->stop));
  model_describe_size(&whole.model, &about, fields);
  text_printf(&about, "\nOn its %ld training rows: ", field_integer(fields, "rows"));
  write_figures(&about, fields);
  if (run->options.folds) {
    publish_model(run, &whole, &about, fields, false);
    add_estimate(run, (FoldSource){&dataset, &whole}, &about, fields);
  }
  publish_model(run, &whole, &about, fields, !run_stopped(run));
  if (run->options.output)
    note_lines(run, about.items);
}
