/* Reads the texts of a column as numbers, dates or times.
 *
 * 1.234 and 01/02/2024 each have two readings. A column keeps to one convention, so first every
 * cell excludes those under which it cannot be read. If several are left, the model or the rest of
 * the table may decide. Otherwise the user must. */
#include "source/table/settle.h"

enum { EVERY_CONVENTION = (1 << CONVENTIONS) - 1 };
enum { POINT_BIT = 1 << DECIMAL_POINT, COMMA_BIT = 1 << DECIMAL_COMMA };

static bool is_ordered(const Column *column) {
  return column->keep & KEEP_NUMBERS && column->type != TYPE_TEXT;
}

/* A word after a number counts as a unit only if it is the column's. */
static bool is_own_measure(const Column *column, const char *unit) {
  const char *own = column->expected.unit ? column->expected.unit : column->unit;
  return *own ? !strcmp(own, unit) : column->type_given;
}

static bool read_text(const Column *column, const char *text, Readings *readings) {
  if (!type_is_temporal(column->type))
    return read_amount(text, readings) &&
           (!readings->is_measure || is_own_measure(column, readings->unit));
  if (column->date_pattern)
    return read_by_pattern(text, column->date_pattern, readings);
  return (column->type == TYPE_DATE ? read_date : read_time)(text, readings);
}

/* Whether a plain number such as 64.000 may be a count of thousands. */
static bool may_be_thousands(const Column *column, size_t slot) {
  double size = fabs(column->numbers.items[slot]);
  return column->decimals.items[slot] == 3 && size >= 1 && size < 1000;
}

static unsigned conventions_left(const Column *column) {
  return ~column->excluded &
         (type_is_temporal(column->type) ? EVERY_CONVENTION : POINT_BIT | COMMA_BIT);
}

/* Returns the readings of each value; none is valid for a word. */
static Readings *read_texts(Column *column) {
  Readings *all = NEW(Readings, column->values.count);
  for (size_t i = 0; i < column->values.count; i++)
    if (read_text(column, column->values.items[i], &all[i]))
      column->excluded |= ~all[i].valid;
    else
      all[i].valid = 0;
  for (size_t slot = 0; slot < column->decimals.count && !(column->excluded & COMMA_BIT); slot++)
    if (column->decimals.items[slot] && !may_be_thousands(column, slot))
      column->excluded |= COMMA_BIT;
  return all;
}

/* The value on which these conventions agree; NaN if they do not, or there is none. */
static double agreed_value(const Readings *readings, unsigned conventions) {
  double value = NAN;
  EACH_BIT (convention, conventions & readings->valid) {
    if (!isnan(value) && value != readings->value[convention])
      return NAN;
    value = readings->value[convention];
  }
  return value;
}

bool column_add_directly(Column *column, size_t slot, const char *text) {
  Readings cell;
  if (!read_text(column, text, &cell))
    return false;
  bool is_news = conventions_left(column) & ~cell.valid || strcmp(cell.unit, column->unit) != 0;
  column->excluded |= ~cell.valid;
  if (!*column->unit)
    memcpy(column->unit, cell.unit, UNIT_BYTES);
  double value = agreed_value(&cell, EVERY_CONVENTION);
  /* doubt_bare_fraction() tells 0.5% from 0.5 by its text. */
  if (is_news || isnan(value) || (*cell.unit == '%' && fabs(value) < 1))
    return false;
  column_set_number(column, slot, value);
  return true;
}

/* The readings that are of about the size that a model has seen. They differ a thousandfold. */
static unsigned marks_in_range(const ColumnProfile *seen, const Readings *readings) {
  enum { LEEWAY = 10 };
  double largest = fmax(fabs(seen->least), fabs(seen->most));
  double smallest = seen->least > 0 ? seen->least : largest / 1000 * LEEWAY * LEEWAY;
  unsigned marks = 0;
  EACH_BIT (mark, seen->rows ? readings->valid : 0) {
    double size = fabs(readings->value[mark]);
    marks |= (unsigned)(size <= largest * LEEWAY && size >= smallest / LEEWAY) << mark;
  }
  return marks;
}

/* Semicolons usually go with decimal commas. A point in another column says little against that,
 * since it may be in a version or a code. Returns 0 if the mark stays in doubt. */
static unsigned likely_mark(Table *table, Column *column, const char *text, const Readings *cell) {
  unsigned fitting = marks_in_range(&column->expected, cell);
  bool has_point = strchr(text, '.'), only_commas = table->decimal_marks == COMMA_BIT;
  /* Prices with three decimals are rare, but for fuel in dollars. */
  bool is_price = *cell->unit && !cell->is_measure && !strchr("$%", *cell->unit);
  if (has_point && !only_commas && !is_price && column->expected.conventions != COMMA_BIT &&
      (!table->separator || table->separator == ','))
    return POINT_BIT;
  if (count_bits(fitting) == 1)
    return fitting;
  if (fitting & column->expected.conventions && !table->decimal_marks)
    return column->expected.conventions;
  if (only_commas)
    return COMMA_BIT;
  if (table->separator != ';')
    return has_point && is_price ? 0 : POINT_BIT;
  if (!table->decimal_marks)
    return has_point ? 0 : COMMA_BIT;
  if (table->decimal_marks != POINT_BIT || (table->use == FOR_PREDICTION && !fitting))
    return 0;
  run_warn(table->run,
           "%s: '%s' in the column '%s' is read with a decimal point, as other columns have one; "
           "if that is wrong, pass --decimal comma",
           table->path, text, column->name);
  return POINT_BIT;
}

/* Only day-first dates are written with points, and a year comes first only before a dash. */
static unsigned likely_order(const Table *table, const Column *column, const char *text) {
  char mark = text[leading_digits(text)];
  unsigned orders = conventions_left(column);
  if (orders & column->expected.conventions)
    return column->expected.conventions;
  if (mark != '-' && orders != 1 << YEAR_FIRST)
    orders &= ~(1U << YEAR_FIRST);
  if (mark == '.' && orders >> DAY_FIRST & 1)
    return 1 << DAY_FIRST;
  VEC_EACH (other, table->columns)
    if (other->type == TYPE_DATE && count_bits(orders) > 1 && orders & conventions_left(other))
      orders &= conventions_left(other);
  return count_bits(orders) == 1 ? orders : 0;
}

static bool refuse_ambiguous(Table *table, const Column *column, size_t slot, const char *text) {
  const char *doubt =
      type_is_temporal(column->type)
          ? "can be read as several dates; give the order of day, month and year with --dates dmy, "
            "mdy or ymd"
          : "may be a fraction or a count of thousands; say which mark is the decimal one, with "
            "--decimal point or --decimal comma";
  return run_bad_input(table->run, table->path, column_line(table, column, slot),
                       "'%s' in the column '%s' %s", text, column->name, doubt);
}

static int chosen_convention(const Table *table, const Column *column) {
  return type_is_temporal(column->type) ? table->run->options.dates : table->run->options.decimal;
}

unsigned column_conventions(const Table *table, const Column *column) {
  int chosen = chosen_convention(table, column);
  return chosen >= 0 && column->was_ambiguous ? 1U << chosen : conventions_left(column);
}

/* The value of a cell that has one; NaN if it is in doubt. */
static double resolve(Table *table, Column *column, const char *text, const Readings *cell) {
  double value = agreed_value(cell, EVERY_CONVENTION);
  if (!isnan(value))
    return value;
  column->was_ambiguous = true;
  if (chosen_convention(table, column) >= 0)
    return agreed_value(cell, 1U << chosen_convention(table, column));
  if (conventions_left(column) && isnan(agreed_value(cell, conventions_left(column))))
    column->excluded |= ~(type_is_temporal(column->type) ? likely_order(table, column, text)
                                                         : likely_mark(table, column, text, cell));
  return agreed_value(cell, conventions_left(column));
}

/* Refuses a date that goes against --dates, and a cell that goes against the reading of an earlier
 * batch, whose predictions have been written. */
static bool check_conventions(Table *table, Column *column, const Readings *all, unsigned before) {
  bool dates = type_is_temporal(column->type), chosen = chosen_convention(table, column) >= 0;
  unsigned wanted = chosen ? 1U << chosen_convention(table, column) : before;
  if (chosen ? !dates : !column->was_ambiguous || conventions_left(column))
    return true;
  const char *option = dates ? "--dates" : "--decimal";
  for (uint32_t i = 0; i < column->values.count; i++)
    if (all[i].valid && !(all[i].valid & wanted))
      return column_refuse(table, column, i + 1,
                           chosen ? "does not fit %s"
                                  : "is not written as the earlier rows were "
                                    "read; say how to read them with %s",
                           option);
  return chosen || run_bad_input(table->run, table->path, 0,
                                 "the column '%s' has decimal points, though its earlier rows were "
                                 "read with decimal commas; pass --decimal point",
                                 column->name);
}

static bool resolve_plain_numbers(Table *table, Column *column) {
  size_t slot = 0;
  while (slot < column->decimals.count && !may_be_thousands(column, slot))
    slot++;
  if (slot == column->decimals.count)
    return true;
  char text[sizeof "-999.999"];
  double number = column->numbers.items[slot];
  Readings first = {{number, round(1000 * number)}, .valid = POINT_BIT | COMMA_BIT};
  strfromd(text, sizeof text, "%.3f", number);
  double value = resolve(table, column, text, &first);
  if (isnan(value))
    return refuse_ambiguous(table, column, slot, text);
  for (; value != number && slot < column->decimals.count; slot++)
    if (may_be_thousands(column, slot))
      column->numbers.items[slot] = round(1000 * column->numbers.items[slot]);
  return true;
}

/* Keeps the first unit. Amounts in another one cannot be compared, though both are numbers. */
static void note_unit(Table *table, Column *column, uint32_t code, const char *unit) {
  if (!*column->unit)
    memcpy(column->unit, unit, UNIT_BYTES);
  else if (*unit && strcmp(unit, column->unit) != 0)
    column_doubt(table, column, code, "is in another unit than %s, and is not converted",
                 column->unit);
}

/* A bare 0.9 among percentages is probably 90%. */
static void doubt_bare_fraction(Table *table, Column *column, const Readings *all) {
  for (size_t slot = 0; !column->doubted && slot < column->numbers.count; slot++) {
    double number = column->numbers.items[slot];
    uint32_t code = slot_code(column, slot);
    if (number != 0 && fabs(number) < 1 && !(code && *all[code - 1].unit)) {
      column->doubted = true;
      run_warn(table->run, "%s:%zu: %g in the column '%s' has no %% sign, and is read as %g%%",
               table->path, column_line(table, column, slot), number, column->name, number);
    }
  }
}

static bool resolve_texts(Table *table, Column *column, const Readings *all) {
  double *values = NEW(double, column->values.count + 1);
  bool resolved = true;
  for (uint32_t code = 1; code <= column->values.count; code++)
    values[code] = NAN;
  for (size_t slot = 0; resolved && slot < column->codes.count; slot++) {
    uint32_t code = column->codes.items[slot];
    if (!code || !all[code - 1].valid)
      continue;
    const char *text = column->values.items[code - 1];
    if (isnan(values[code])) {
      values[code] = resolve(table, column, text, &all[code - 1]);
      note_unit(table, column, code, all[code - 1].unit);
      resolved = !isnan(values[code]) || refuse_ambiguous(table, column, slot, text);
    }
    column_set_number(column, slot, values[code]);
  }
  free(values);
  return resolved;
}

/* Among numbers or dates, `NA` and its like are missing. A target's words are its classes. */
static void drop_spent_texts(Column *column, const Readings *all) {
  uint32_t *kept = column_same_codes(column);
  bool typed = column->type != TYPE_ANY && !column->is_target, changed = false;
  for (size_t i = 0; i < column->values.count; i++)
    if (all[i].valid ? !(column->keep & KEEP_TEXT)
                     : typed && cell_means_unknown(column->values.items[i])) {
      kept[i + 1] = 0;
      changed = true;
    }
  if (changed)
    column_recode(column, kept);
  free(kept);
}

/* What the first pass over a column leaves for the second. */
typedef struct {
  Column *column;
  Readings *readings;
  unsigned conventions_before;
} PendingColumn;

static bool convert_column(Table *table, const PendingColumn *pending) {
  Column *column = pending->column;
  if (!check_conventions(table, column, pending->readings, pending->conventions_before) ||
      !resolve_plain_numbers(table, column) || !resolve_texts(table, column, pending->readings))
    return false;
  if (!strcmp(column->unit, "%"))
    doubt_bare_fraction(table, column, pending->readings);
  drop_spent_texts(column, pending->readings);
  VEC_FREE(column->decimals);
  return true;
}

bool table_convert_texts(Table *table) {
  VEC(PendingColumn) pending = {0};
  VEC_EACH (column, table->columns) {
    if (!is_ordered(column))
      continue;
    unsigned before = conventions_left(column);
    VEC_PUSH(pending, (PendingColumn){column, read_texts(column), before});
    if (!type_is_temporal(column->type) && count_bits(conventions_left(column)) == 1)
      table->decimal_marks |= conventions_left(column);
  }
  bool converted = true;
  VEC_EACH (each, pending) {
    converted = converted && convert_column(table, each);
    free(each->readings);
  }
  VEC_FREE(pending);
  return converted;
}
