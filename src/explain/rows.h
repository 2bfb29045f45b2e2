/* Why a model gives a table's row its classes. The trees are those of explain/deduction.h. */
#ifndef LAKATOS_EXPLAIN_ROWS_H
#define LAKATOS_EXPLAIN_ROWS_H

#include "base/json.h"
#include "model/model.h"

/* A model, and the batch of its table that was read last. */
typedef struct {
  const char *model_path;
  Model model;
  Table *table;
  Coverage coverage;
  size_t rows_before;
} Applied;

/* `text` is that of the model's file. Close it either way. */
bool applied_open(Applied *applied, Run *run, const char *model_path, const Text *text,
                  const char *path);
/* Reads and evaluates the next batch; false at the end, or if the run failed or was stopped. */
bool applied_next(Applied *applied);
void applied_close(Applied *applied);

/* {column, predicted, actual, explanations} for a row of the batch: why its class holds and, if
 * the table has another, why that fails. */
json_t *explain_cell(const Applied *applied, const ModelTarget *target, size_t row);
/* What the table says of the target, as coverage_class() numbers it; NO_CLASS where it has a value
 * that the model lacks, and NOT_GIVEN where it has none. */
enum { NOT_GIVEN = -3 };
int actual_class(const Applied *applied, const ModelTarget *target, size_t row);

/* As people read them: `age > 30` for what the file spells as Prolog. */
void write_readable_rule(Text *text, const Model *model, uint32_t index, const ModelRule *rule);

#endif
