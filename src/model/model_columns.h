/* What a model knows of the columns that it tests: their types, and what they held in training. */
#ifndef LAKATOS_MODEL_MODEL_COLUMNS_H
#define LAKATOS_MODEL_MODEL_COLUMNS_H

#include "logic/term.h"
#include "model/model.h"

/* For one of the model's columns; NULL if it has no record, as in format 1. */
const ColumnProfile *model_profile(const Model *model, uint32_t column);
/* What the column's comparisons are with: TYPE_NUMBER, TYPE_DATE or TYPE_TIME. */
ColumnType model_column_type(const Model *model, uint32_t column);
/* Whether the column has values such as True and TRUE, which are otherwise read in lower case. */
bool model_keeps_spelling(const Model *model, uint32_t column);

/* Records the columns that the coverage is bound to, in the table that was learned from. */
void model_record_columns(Model *model, const Coverage *coverage, const Table *table);
/* Opens a table and binds the coverage to it. Each batch is then read with the model's types, and
 * compared with what it has seen. NULL after failing the run. */
Table *model_open_table(Run *run, const Model *model, const char *path, Coverage *coverage);
/* The same for a table that is open. */
bool model_bind_table(Run *run, const Model *model, Table *table, Coverage *coverage);
/* The same for one of its columns, as the model's column `index`. */
bool model_expect_column(Table *table, const Model *model, uint32_t index, Column *column);

/* column_facts.c: the records as facts, such as column(age, number, [from(18), to(95)]). */

void column_facts_write(Text *text, const Model *model);
bool is_column_fact(const Terms *terms, Term clause);
/* Returns NULL, or what is wrong with the fact. */
const char *column_fact_read(Model *model, const Terms *terms, Term fact);
/* A number as it is, and a date or a time as an atom. */
void write_ordered_value(Text *text, ColumnType type, double value);
/* Accepts a date only as it is written here, since Prolog compares it as text. */
bool read_ordered_value(const Terms *terms, Term term, ColumnType type, double *value);

#endif
