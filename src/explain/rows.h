/* Why a model gives a table's row its classes. The trees are those of explain/deduction.h. */
#ifndef LAKATOS_EXPLAIN_ROWS_H
#define LAKATOS_EXPLAIN_ROWS_H

#include "model/model_stream.h"

/* {column, predicted, actual, explanations} for a row of the batch: why its class holds and, if
 * the table has another, why that fails. */
json_t *explain_cell(const ModelStream *stream, const ModelTarget *target, size_t row);

#endif
