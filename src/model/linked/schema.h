/* What a model that was learned from a database adds to a table's: the tables and links that it
 * follows, and the columns that it computes from linked rows. Its rules test those as they do the
 * example's own. docs/database-models.md defines the meaning and the file.
 *
 * A column of a linked table is one of the model's columns, named TABLE.COLUMN, with a profile. It
 * is read as that one type, and a cell of any other, or an infinite one, counts as missing. */
#ifndef LAKATOS_MODEL_LINKED_SCHEMA_H
#define LAKATOS_MODEL_LINKED_SCHEMA_H

#include "model/model.h"

typedef VEC(const char *) ColumnNames;

#define NO_TIME UINT32_MAX

typedef struct {
  const char *name;
  const char *schema; /* PostgreSQL's, or NULL */
  /* A column of the model, of dates or numbers, or NO_TIME. An example sees a row of this table
   * only if both have a time, and the row's is the earlier. A date without a time of day may
   * stand for any moment of that day, so it is earlier only from the next. */
  uint32_t time;
} SchemaTable;

/* A foreign key, followed in one direction, or a link by value. Its columns match as key_text()
 * gives them. */
typedef struct {
  const char *name; /* no other link from its table has it */
  uint32_t from, to;
  bool to_many;
  ColumnNames from_columns, to_columns;
} Link;

/* Whether it leads to the rows of the same table that have the same cell in one column. */
static inline bool links_by_value(const Link *link) {
  return link->to_many && link->from == link->to && link->from_columns.count == 1 &&
         !strcmp(*link->from_columns.items, *link->to_columns.items);
}

enum { MOST_STEPS = 15, MOST_FILTERS = 4 };

/* The rows of a join are numbered: 0 is the example, and i + 1 is reached by step i. No step ever
 * reaches the example itself. */
typedef struct {
  uint32_t from, link;
} JoinStep;

typedef struct {
  uint32_t count;
  JoinStep steps[MOST_STEPS];
} JoinSteps;

typedef struct {
  uint32_t row;
  double window;  /* if it is positive, the row's age is at most this */
  Condition test; /* otherwise a cell of the row passes this */
} RowFilter;

typedef enum {
  AGGREGATE_COUNT,
  AGGREGATE_SHARE, /* of the tuples whose cell for `counted` is not missing */
  /* The rest take the cells of `value` that are not missing. A sum of none is 0. */
  AGGREGATE_SUM,
  AGGREGATE_MEAN,
  AGGREGATE_LEAST,
  AGGREGATE_GREATEST,
  AGGREGATE_LATEST,    /* by the row's time, and then the greatest; texts compare by their bytes */
  AGGREGATE_COMMONEST, /* of several, the greatest */
  AGGREGATE_VALUE,     /* where every link is to one row */
  AGGREGATE_FUNCTIONS
} AggregateFunction;

/* A quotient by zero is missing. */
typedef enum { NOT_COMPARED, MINUS_OWN, OVER_OWN } OwnComparison;

/* In place of a column: the example's time minus the row's, in days if those are dates. */
#define ROW_AGE UINT32_MAX

/* A function of the tuples of an inner join that pass the filters, for each example. */
typedef struct {
  uint32_t column; /* the one that it computes */
  AggregateFunction function;
  JoinSteps join;
  uint32_t filter_count;
  RowFilter filters[MOST_FILTERS];
  uint32_t row, value; /* the cell that it takes */
  RowFilter counted;   /* never a window */
  OwnComparison comparison;
  uint32_t own; /* a numeric column of the example, under its plain name */
} Aggregate;

typedef struct Schema {
  VEC(SchemaTable) tables; /* the first has the examples */
  ColumnNames key;         /* of that table; if it is empty, its rows are numbered */
  VEC(Link) links;
  VEC(Aggregate) aggregates;
} Schema;

static const double DAY_MILLISECONDS = 86400000;

/* Gives the model an empty schema, which model_free() frees. */
Schema *schema_new(Model *model);
void schema_free(Schema *schema);
/* Returns the index of a table, and adds it if it is new. */
uint32_t schema_table(Model *model, const char *name);
/* The model's column for one of a table's, which it adds if it is new. */
uint32_t schema_column(Model *model, uint32_t table, const char *name);
/* The name that the table has for such a column; NULL if it is none of that table's. */
const char *name_in_table(const Model *model, uint32_t table, uint32_t column);
/* The table that a row of a join is in. */
uint32_t table_of_row(const Schema *schema, const JoinSteps *join, uint32_t row);

static inline bool leads_to_many(const Schema *schema, const JoinSteps *join, uint32_t row) {
  return row && schema->links.items[join->steps[row - 1].link].to_many;
}
/* The last row that a link to many leads to, after which the tuples are named; 0 if there is none.
 */
uint32_t last_of_many(const Schema *schema, const JoinSteps *join);

/* NULL if the column is not computed, as in a table's model. */
const Aggregate *model_aggregate(const Model *model, uint32_t column);
/* As the file names it. */
const char *function_name(AggregateFunction function);
static inline bool takes_value(const Aggregate *aggregate) {
  return aggregate->function >= AGGREGATE_SUM;
}
ColumnType aggregate_type(const Model *model, const Aggregate *aggregate);
/* The decimal places to which its result is rounded, half away from zero, or NOT_ROUNDED. Sums
 * depend on the order of their terms, which no database promises. */
int aggregate_decimals(const Model *model, const Aggregate *aggregate);
enum { NOT_ROUNDED = -1 };
/* Its head, links, function, tests and comparison. */
size_t aggregate_size(const Aggregate *aggregate);

typedef struct {
  uint32_t row, column; /* which may be ROW_AGE */
} JoinCell;
enum { MOST_CELLS = MOST_FILTERS + 1 };

static inline uint32_t filter_column(const RowFilter *filter) {
  return filter->window > 0 ? ROW_AGE : filter->test.subject;
}
/* Lists the cells of a tuple that it reads, and returns their number. */
size_t aggregate_cells(const Aggregate *aggregate, JoinCell *cells);

/* aggregate_names.c */

/* The row of the join that its tuples are named after. */
uint32_t subject_row(const Model *model, const Aggregate *aggregate);
/* As in: there is no linked row in trans of account such that trans.type is "late" */
void write_existence_phrase(Text *text, const Model *model, const Aggregate *count, bool exists);
/* As in: trans of account (trans.type is "late", last 90 days) */
void write_linked_rows_phrase(Text *text, const Model *model, const Aggregate *aggregate);
/* As in: least balance of trans of account (last 90 days) */
void write_aggregate_phrase(Text *text, const Model *model, const Aggregate *aggregate);

#endif
