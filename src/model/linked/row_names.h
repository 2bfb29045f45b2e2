/* The rows of a database as its users know them: by their table and their key. */
#ifndef LAKATOS_MODEL_LINKED_ROW_NAMES_H
#define LAKATOS_MODEL_LINKED_ROW_NAMES_H

#include "model/linked/bound_schema.h"

/* Whether the cell has the column's one type, and is finite. */
static inline bool has_linked_cell(const BoundColumn *column, size_t row) {
  return column->type == TYPE_TEXT ? column_text(column->cells, row) != NULL
                                   : isfinite(column_number(column->cells, row));
}

/* Before the database is read, has it keep the key of each of the schema's tables. False after
 * failing the run. */
bool keep_row_names(const BoundSchema *bound);
/* {column: text}, which is empty if the table has no key. */
json_t *row_key_json(const BoundSchema *bound, uint32_t table, size_t row);
/* As in `loan 5314`, `visit (17, 2)` or, without a key, `row 12 of trans`. */
void write_row_name(Text *text, const BoundSchema *bound, uint32_t table, size_t row);
/* The example with this key, whose parts are between commas; NO_ROW after failing the run. */
uint32_t example_with_key(const BoundSchema *bound, const char *given);

#endif
