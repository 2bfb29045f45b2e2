/* What the text of one cell can mean. Nothing here knows of columns or files. */
#ifndef LAKATOS_SOURCE_TABLE_CELL_H
#define LAKATOS_SOURCE_TABLE_CELL_H

#include "base/text.h"

#include <math.h>

/* A date is held as whole milliseconds since 1970 in UTC, and a time of day as those since
 * midnight. So both are numbers to a learner, and differ only in how they are read and printed. */
typedef enum {
  TYPE_ANY, /* not settled: every cell has a text, and is a number too if it reads as one */
  TYPE_NUMBER,
  TYPE_TEXT,
  TYPE_DATE,
  TYPE_TIME,
  TYPE_COUNT
} ColumnType;

static inline bool type_is_temporal(ColumnType type) { return type >= TYPE_DATE; }
/* The word for a type in --types, which is also the predicate that tests such a cell. */
const char *type_name(ColumnType type);
/* TYPE_ANY if the word names none. */
ColumnType type_named(const char *word);

/* The conventions by which 1.234 or 01/02/03 can be read, in the order of --decimal and --dates. */
enum { DECIMAL_POINT, DECIMAL_COMMA };
enum { DAY_FIRST, MONTH_FIRST, YEAR_FIRST, CONVENTIONS };
/* As those options name it; NULL for one past the type's last. */
const char *convention_name(ColumnType type, unsigned convention);

enum { UNIT_BYTES = 12 };

typedef struct {
  double value[CONVENTIONS];
  unsigned valid;        /* a bit for each convention that gives a value */
  char unit[UNIT_BYTES]; /* as in $12, 12% or 12 kg; empty if there is none */
  bool is_measure; /* the unit is a word but no currency, so this may be text, as 12 Oaks is */
  uint8_t
      doubtful_month; /* from 1, if its name may be the start of a code, as in Gen-12 or Set-01 */
} Readings;

/* amount.c */

enum { EXACT_DIGITS = 15, NO_FIXED_DECIMALS = UINT8_MAX };

/* Reads a number as a program writes it; NaN for any other text. Printing it with `decimals` digits
 * after the point gives the text back, unless that is NO_FIXED_DECIMALS. */
double plain_number(const char *text, uint8_t *decimals);
/* Reads a number as people write it: with a unit, marks between thousands, or a sign in the manner
 * of accounts. False if it is none. */
bool read_amount(const char *text, Readings *readings);
/* The currencies that are written in letters, with a space before and after each. Free it. */
char *currency_words(void);
/* NaN if the text is no amount. `decimal_comma` settles which of 1,234 and 1.234 is a fraction. */
double cell_number(const char *text, bool decimal_comma);

/* date.c */

/* Reads a date, with or without a time and a zone. False if it is none. */
bool read_date(const char *text, Readings *readings);
bool read_time(const char *text, Readings *readings);
/* Reads by a pattern of Java's SimpleDateFormat, as ARFF declares them. */
bool read_by_pattern(const char *text, const char *pattern, Readings *readings);
/* The roundest date or time from `low` up to, but not including, `high`, near the middle. */
double date_between(double low, double high);
/* Whether a date is past midnight. False for NaN. */
bool has_time_of_day(double date);
/* As 2019-04-10, 2019-04-10 08:30:00.250 or 08:30:00. Such texts sort as their values do. */
void date_write(Text *text, ColumnType type, double milliseconds);

/* cell.c */

/* A whole number is written as an integer, so that equal cells unify in Prolog. */
void cell_write(Text *text, ColumnType type, double number);
/* Gives `TRUE` and `False` in lower case, and any other text as it is. */
const char *cell_spelling(const char *text);
/* Whether a text is a program's mark for a missing value, such as `NA` or `null`. */
bool cell_marks_missing(const char *text);
/* The same, or a word such as `none` or `-` that means a missing value only among numbers. */
bool cell_means_unknown(const char *text);
/* The words that those two know, in lower case and up to a NULL. */
extern const char *const MISSING_MARKS[], *const UNKNOWN_WORDS[];
/* Whether a text is yes or no in some spelling, such as `Y`, `false` or `1`. */
bool cell_is_answer(const char *text);
/* Whether a text is a whole number with zeros in front, such as 007. */
bool cell_is_padded(const char *text);
bool cell_is_ascii(const char *text);
/* The text in Unicode's composed form, with plain spaces; NULL if it is not UTF-8. Free it. */
char *cell_normalised(const char *text);
/* What is left of a text without letter case, letter width and a closing full stop. Free it. */
char *cell_folded(const char *text);

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_letter(char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; }
static inline size_t leading_digits(const char *text) {
  size_t count = 0;
  while (is_digit(text[count]))
    count++;
  return count;
}

/* Cuts the spaces from both ends of the text before `end`, in place. */
static inline char *trim_until(char *text, char *end) {
  while (end > text && (unsigned char)end[-1] <= ' ')
    end--;
  *end = '\0';
  while (*text == ' ' || *text == '\t')
    text++;
  return text;
}

#endif
