/* Infers a column's type from all its cells. Words among numbers or dates keep their text, so only
 * two things hang on the choice: whether there are thresholds, and whether 007 is 7. */
#include "source/table/settle.h"

#include <strings.h>

/* How many cells are of each kind. Marks for missing values are not counted. */
typedef struct {
  size_t numbers, measures, dates, times;
  size_t words, distinct_words, words_with_digit; /* the last start with one */
  size_t padded, overlong;                        /* numbers such as 007, and those of 16 digits */
  const char *code;                               /* an example of either */
  char measure[UNIT_BYTES];
  bool several_measures;
  size_t doubtful_dates; /* and a bit for each of their months */
  unsigned doubtful_months;
  const char *credit_or_debit; /* an example of an amount that ends in CR or DR */
} CellTally;

static void count_amount(CellTally *kinds, const char *text, const Readings *amount, size_t cells) {
  if (amount->is_measure) {
    if (!kinds->credit_or_debit &&
        (!strcasecmp(amount->unit, "CR") || !strcasecmp(amount->unit, "DR")))
      kinds->credit_or_debit = text;
    kinds->several_measures |= kinds->measures && strcmp(kinds->measure, amount->unit) != 0;
    memcpy(kinds->measure, amount->unit, UNIT_BYTES);
    kinds->measures += cells;
    return;
  }
  size_t digits = leading_digits(text);
  bool padded = cell_is_padded(text), overlong = digits > EXACT_DIGITS && !text[digits];
  kinds->numbers += cells;
  kinds->padded += padded ? cells : 0;
  kinds->overlong += overlong ? cells : 0;
  if (!kinds->code && (padded || overlong))
    kinds->code = text;
}

static void count_value(CellTally *kinds, const char *text, size_t cells) {
  Readings readings;
  if (cell_means_unknown(text))
    return;
  if (read_time(text, &readings))
    kinds->times += cells;
  else if (read_amount(text, &readings))
    count_amount(kinds, text, &readings, cells);
  else if (read_date(text, &readings)) {
    kinds->dates += cells;
    kinds->doubtful_dates += readings.doubtful_month ? cells : 0;
    kinds->doubtful_months |= 1U << readings.doubtful_month;
  } else {
    kinds->words += cells;
    kinds->distinct_words++;
    kinds->words_with_digit += is_digit(*text) ? cells : 0;
  }
}

static CellTally count_kinds(const Column *column) {
  size_t plain = 0;
  for (size_t slot = 0; slot < column->numbers.count; slot++)
    plain += !isnan(column->numbers.items[slot]);
  CellTally kinds = {.numbers = plain};
  size_t *cells = column_count_words(column);
  for (size_t i = 0; i < column->values.count; i++)
    count_value(&kinds, column->values.items[i], cells[i + 1]);
  free(cells);
  /* One such name alone is no month's. */
  if (kinds.doubtful_dates == kinds.dates && count_bits(kinds.doubtful_months) == 1) {
    kinds.words += kinds.dates;
    kinds.dates = 0;
  }
  return kinds;
}

/* A few words, such as `never`, may fill most of a column that is otherwise ordered. */
static bool outweighs_words(size_t cells, const CellTally *kinds) {
  enum { FEW_WORDS = 3 };
  return cells >= kinds->words || (kinds->distinct_words <= FEW_WORDS && cells > FEW_WORDS);
}

/* Where many cells only look like dates, as the season 2019-20 does, the others are none either. */
static bool is_temporal(size_t cells, const CellTally *kinds) {
  size_t others = kinds->numbers + kinds->measures + kinds->dates + kinds->times - cells;
  return cells > others && outweighs_words(cells, kinds) &&
         kinds->words_with_digit <= 1 + cells / ENOUGH_CELLS;
}

/* Two or more cells and one in a hundred, or else it may be a slip. */
static bool is_habit(size_t cells, size_t among) { return cells >= 2 && 100 * cells >= among; }

static bool has_one_width(const Column *column) {
  size_t width = 0;
  for (size_t i = 0; i < column->values.count; i++) {
    const char *text = column->values.items[i];
    if (is_digit(*text) && width && strlen(text) != width)
      return false;
    width = is_digit(*text) ? strlen(text) : width;
  }
  return true;
}

/* Numbers that are padded to one width stay distinct as numbers. If they seldom repeat, as clock
 * times such as 0930 do, only their order can be learned. If they never do, they are names. */
static bool holds_codes(Table *table, Column *column, const CellTally *kinds) {
  enum { FEWEST_CELLS_FOR_A_CODE = 4 };
  if (!kinds->code)
    return false;
  if (is_habit(kinds->overlong, kinds->numbers))
    return true;
  column_spell_numbers(column, &table->texts);
  if (!has_one_width(column))
    return is_habit(kinds->padded, kinds->numbers) || kinds->numbers < ENOUGH_CELLS;
  size_t distinct = column->values.count;
  return distinct >= kinds->numbers || distinct <= ENOUGH_CELLS ||
         kinds->numbers >= FEWEST_CELLS_FOR_A_CODE * distinct;
}

/* Whether the plain numbers might be versions. No version is written as 1.05. */
static bool may_hold_versions(const Column *column) {
  bool ends_in_zero = false, shorter = false;
  for (size_t slot = 0; slot < column->decimals.count; slot++) {
    uint8_t decimals = column->decimals.items[slot];
    double number = column->numbers.items[slot];
    long hundredths = decimals == 2 ? lround(100 * number) % 100 : 1;
    if (decimals > 2 || number < 0 || (decimals == 2 && hundredths < 10))
      return false;
    ends_in_zero |= hundredths % 10 == 0;
    shorter |= decimals == 1;
  }
  return column->values.count || (ends_in_zero && shorter);
}

/* A text such as 1.10, if both it and 1.1 recur in a column of few values; else NULL. */
static const char *find_version(Table *table, Column *column, size_t numbers) {
  enum { MOST_VERSIONS = 256 };
  if (column->values.count > MOST_VERSIONS || !may_hold_versions(column) ||
      column_distinct_numbers(column, MOST_VERSIONS) >= MIN(MOST_VERSIONS, numbers / 3))
    return NULL;
  if (column->decimals.count)
    column_spell_numbers(column, &table->texts);
  size_t *cells = column_count_words(column);
  const char *found = NULL;
  for (size_t i = 0; !found && i < column->values.count; i++) {
    char *text = column->values.items[i], *point = text + leading_digits(text);
    if (*point != '.' || strlen(point) != 3 || point[1] == '0' || point[2] != '0')
      continue;
    char *shorter = allocated(strndup(text, strlen(text) - 1));
    found = cells[i + 1] > 1 && cells[column_code_of(column, shorter)] > 1 ? text : NULL;
    free(shorter);
  }
  free(cells);
  return found;
}

static ColumnType type_of_numbers(Table *table, Column *column, const CellTally *kinds) {
  const char *code =
      holds_codes(table, column, kinds) ? kinds->code : find_version(table, column, kinds->numbers);
  if (code && !column->is_target)
    run_note(table->run, "'%s' holds codes such as %s, so it is text; --types can make it a number",
             column->name, code);
  return code ? TYPE_TEXT : TYPE_NUMBER;
}

/* Little can be learned from such a column, and its writer may have meant quantities. One that
 * never repeats is reported as an identifier. */
static void note_unread_values(const Table *table, const Column *column) {
  size_t distinct = column->values.count;
  if (distinct >= ENOUGH_CELLS && 2 * distinct > table->rows && distinct < table->rows &&
      !column->is_target && strpbrk(*column->values.items, "0123456789"))
    run_note(table->run,
             "'%s' is read as text, and its values seldom repeat; if they are numbers or dates, "
             "write them as 1234.5 or 2024-01-31",
             column->name);
}

/* A bank's credit is positive and a ledger's negative, and either may leave the other unmarked. */
static void refuse_marked_signs(Table *table, const Column *column, const CellTally *kinds) {
  if (kinds->credit_or_debit && (kinds->numbers || kinds->several_measures) &&
      kinds->numbers + kinds->measures > kinds->words && !column->is_target)
    column_refuse(
        table, column, column_code_of(column, kinds->credit_or_debit),
        "may be positive or negative; write negative amounts with a minus or in brackets, "
        "or pass --ignore '%s'",
        column->name);
}

static ColumnType likeliest_type(Table *table, Column *column) {
  CellTally kinds = count_kinds(column);
  refuse_marked_signs(table, column, &kinds);
  if (is_temporal(kinds.dates, &kinds))
    return TYPE_DATE;
  if (is_temporal(kinds.times, &kinds))
    return TYPE_TIME;
  if (!kinds.several_measures && kinds.measures > kinds.numbers + kinds.words) {
    memcpy(column->unit, kinds.measure, UNIT_BYTES);
    return TYPE_NUMBER;
  }
  kinds.words += kinds.measures + kinds.dates + kinds.times;
  if (kinds.numbers && outweighs_words(kinds.numbers, &kinds))
    return type_of_numbers(table, column, &kinds);
  note_unread_values(table, column);
  return TYPE_TEXT;
}

void column_preview_type(Column *column) {
  CellTally kinds = count_kinds(column);
  size_t cells = kinds.numbers + kinds.measures + kinds.dates + kinds.times + kinds.words;
  size_t nearly_all = cells - cells / ENOUGH_CELLS;
  column->was_previewed = true;
  if (kinds.numbers >= nearly_all && !kinds.code)
    column->type = TYPE_NUMBER;
  else if (MAX(kinds.dates, kinds.times) >= nearly_all)
    column->type = kinds.dates > kinds.times ? TYPE_DATE : TYPE_TIME;
  /* A plain number among dates is a word. */
  if (type_is_temporal(column->type) && column->numbers.count)
    column->type = TYPE_ANY;
}

void column_infer_type(Table *table, Column *column) {
  column->type = likeliest_type(table, column);
  /* A class is never a date: nothing would be gained, and 01/02/2024 would need a reading. */
  if (column->is_target && column->type != TYPE_NUMBER)
    column->type = TYPE_TEXT;
  if (column->type != TYPE_NUMBER)
    column_spell_numbers(column, &table->texts);
}
