/* Times in columns that are not read as dates. SQLite has no type for dates, so they are often
 * stored as numbers; a table with such a column must not pass for one that is always visible. */
#ifndef LAKATOS_SOURCE_DATABASE_HIDDEN_TIMES_H
#define LAKATOS_SOURCE_DATABASE_HIDDEN_TIMES_H

#include "source/table/column.h"

typedef enum {
  NO_NOTATION, /* the column holds no times */
  AS_DATES,
  AS_TEXT,
  AS_YEARS,
  AS_DIGITS,
  AS_JULIAN_DAYS,
  AS_SECONDS,
  AS_MILLISECONDS,
  AS_MICROSECONDS,
  AS_NANOSECONDS,
  NOTATIONS
} TimeNotation;

typedef struct {
  TimeNotation notation;
  double first_year, last_year;
} TimeSpan;

/* Judges by a sample of the cells. */
TimeSpan column_time_span(const Column *column, size_t rows);
/* For a message, as "seconds since 1970". */
const char *notation_name(TimeNotation notation);

static inline bool spans_overlap(TimeSpan a, TimeSpan b) {
  return a.notation && b.notation && a.first_year <= b.last_year && b.first_year <= a.last_year;
}

#endif
