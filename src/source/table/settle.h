/* The steps by which table_settle() turns the texts of a batch into values. */
#ifndef LAKATOS_SOURCE_TABLE_SETTLE_H
#define LAKATOS_SOURCE_TABLE_SETTLE_H

#include "source/table/table.h"

/* With fewer cells, what they have in common may be chance. */
enum { ENOUGH_CELLS = 20 };

/* column_type.c: sets the type of a column that has been read whole, and any unit of measure. */
void column_infer_type(Table *table, Column *column);

/* The same before the end, for a column that has shown many different texts: if nearly all are
 * amounts or dates, later ones need not be stored. Any other column is left as it is. */
void column_preview_type(Column *column);

/* column_values.c: stores a cell of such a column as a number, if it has one reading and shows
 * nothing new about the column. False if its text must be kept. */
bool column_add_directly(Column *column, size_t slot, const char *text);
/* Reads the texts of the columns that hold numbers, dates or times. */
bool table_convert_texts(Table *table);
/* A bit for each decimal mark, or each order of dates, that the column may still be written in. */
unsigned column_conventions(const Table *table, const Column *column);

/* target_values.c: drops a target's marks for missing values, and merges the spellings of one
 * class. */
void column_settle_classes(Table *table, Column *column);

/* doubts.c: warns of slips in a column that is learned from, and refuses one that does not have the
 * type that it was given. */
bool column_check_alone(Table *table, Column *column);
/* The line of the cell in a slot. */
size_t column_line(const Table *table, const Column *column, size_t slot);

/* profile.c: compares a batch with what a model has seen, and refuses a plain mismatch. */
bool column_check_expected(Table *table, Column *column);
/* After the last batch, the same for a column that was empty throughout. */
bool column_check_filled(Table *table, Column *column);

#endif
