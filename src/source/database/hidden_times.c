#include "source/database/hidden_times.h"

#include <fnmatch.h>

enum { ROWS_SAMPLED = 1000, LAST_YEAR = 2060 };
#define YEAR_SECONDS (365.25 * 86400)

/* A number stands for the year `origin + number / per_year`. Only years from `earliest` on count,
 * since an ordinary amount is a few seconds after 1970. */
static const struct {
  const char *name;
  double origin, per_year, earliest;
} SCALES[NOTATIONS] = {
    [AS_DATES] = {"dates", 1970, YEAR_SECONDS * 1e3, -INFINITY},
    [AS_TEXT] = {"dates among other text", 0, 0, 0},
    [AS_YEARS] = {"years", 0, 1, 1800},
    [AS_DIGITS] = {"dates such as 20240131", 0, 1e4, 1900},
    [AS_JULIAN_DAYS] = {"Julian days", -4712, 365.25, 1900},
    [AS_SECONDS] = {"seconds since 1970", 1970, YEAR_SECONDS, 1990},
    [AS_MILLISECONDS] = {"milliseconds since 1970", 1970, YEAR_SECONDS * 1e3, 1990},
    [AS_MICROSECONDS] = {"microseconds since 1970", 1970, YEAR_SECONDS * 1e6, 1990},
    [AS_NANOSECONDS] = {"nanoseconds since 1970", 1970, YEAR_SECONDS * 1e9, 1990}};

const char *notation_name(TimeNotation notation) { return SCALES[notation].name; }

/* NaN if the cell is no time in this notation. */
static double year_of(const Column *column, size_t row, TimeNotation notation) {
  const char *text = column_text(column, row);
  if (notation == AS_TEXT)
    return text && !fnmatch("[12][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]*", text, 0)
               ? (double)strtol(text, NULL, 10)
               : NAN;
  double number = column_number(column, row);
  double year = floor(SCALES[notation].origin + number / SCALES[notation].per_year);
  bool plausible = year >= SCALES[notation].earliest && (year <= LAST_YEAR || notation == AS_DATES);
  return plausible && (notation != AS_YEARS || year == number) ? year : NAN;
}

/* Nearly all numbers must be times, but for 0, which often stands for none. Of texts a quarter
 * will do, as nothing else looks like a date. */
static TimeSpan span_in(const Column *column, size_t rows, TimeNotation notation) {
  TimeSpan span = {notation, INFINITY, -INFINITY};
  size_t cells = 0, times = 0;
  for (size_t row = 0; row < rows; row += 1 + rows / ROWS_SAMPLED) {
    double year = year_of(column, row, notation);
    cells +=
        notation == AS_TEXT ? column_code(column, row) > 0 : fabs(column_number(column, row)) > 0;
    times += !isnan(year);
    span.first_year = fmin(span.first_year, year);
    span.last_year = fmax(span.last_year, year);
  }
  bool enough = notation == AS_TEXT ? 4 * times >= cells : 10 * times >= 9 * cells;
  return times && enough ? span : (TimeSpan){0};
}

TimeSpan column_time_span(const Column *column, size_t rows) {
  if (column->type == TYPE_DATE || column->type == TYPE_TEXT)
    return span_in(column, rows, column->type == TYPE_DATE ? AS_DATES : AS_TEXT);
  TimeSpan span = {0};
  for (int notation = AS_YEARS; column->type == TYPE_NUMBER && notation < NOTATIONS; notation++)
    span = span.notation ? span : span_in(column, rows, (TimeNotation)notation);
  return span;
}
