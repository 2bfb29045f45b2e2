/* Why a model gives a table's row its classes. The trees are those of explain/deduction.h. */
#ifndef LAKATOS_EXPLAIN_ROWS_H
#define LAKATOS_EXPLAIN_ROWS_H

#include "model/model_stream.h"

/* {column, predicted, actual, explanations} for a row of the batch: why its class holds and, if
 * the table has another, why that fails. */
json_t *explain_cell(const ModelStream *stream, const ModelTarget *target, size_t row);
/* Adds to a test's node the cell that it read and, if that is computed, the linked rows. */
void explain_test(const ModelStream *stream, uint32_t column, size_t row, json_t *node);
/* As in `row 12`, or for a database `loan 5314`. */
json_t *row_title(const ModelStream *stream, size_t row);

#endif
