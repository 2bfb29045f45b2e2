/* What a model remembers of a column, and whether new rows still match it.
 *
 * A value that the model has not seen fails every test, so a column that is written in a new way
 * gives wrong predictions and no other sign. A few new values are ordinary. A batch in which they
 * prevail is refused, unless the model recorded nothing or --types insists on the column. */
#include "source/table/settle.h"

#include "base/numbers.h"

enum { MOST_VALUES_RECORDED = 24, LONGEST_RECORDED = 60, VALUES_SHOWN = 3, FEW_SLIPS = 2 };

static int by_falling_count(const void *a, const void *b, void *counts) {
  uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
  const size_t *cells = counts;
  return cells[i] != cells[j] ? COMPARE(cells[j], cells[i]) : COMPARE(i, j);
}

static void record_values(ColumnProfile *profile, const Column *column, Arena *strings) {
  size_t *cells = column_count_words(column);
  uint32_t *codes = column_same_codes(column);
  qsort_r(codes + 1, column->values.count, sizeof *codes, by_falling_count, cells);
  for (size_t i = 1; i <= column->values.count && cells[codes[i]]; i++) {
    const char *text = column->values.items[codes[i] - 1];
    /* The spelling of true and false is known to matter only from such a value. */
    if ((profile->values.count < MOST_VALUES_RECORDED && strlen(text) <= LONGEST_RECORDED) ||
        strcmp(cell_spelling(text), text) != 0)
      VEC_PUSH(profile->values, arena_string(strings, text, strlen(text)));
    else
      profile->other_values++;
  }
  free(codes);
  free(cells);
}

/* Of the finite numbers; NaN without any. */
static void find_range(const Column *column, double *least, double *most) {
  *least = *most = NAN;
  VEC_EACH (number, column->numbers)
    if (isfinite(*number)) {
      *least = *number >= *least ? *least : *number;
      *most = *number <= *most ? *most : *number;
    }
}

ColumnProfile column_profile(const Table *table, const Column *column, Arena *strings) {
  ColumnProfile profile = {.name = arena_string(strings, column->name, strlen(column->name)),
                           .type = column->type,
                           .rows = table->rows};
  if (*column->unit)
    profile.unit = arena_string(strings, column->unit, strlen(column->unit));
  unsigned conventions = column_conventions(table, column);
  profile.conventions = count_bits(conventions) == 1 ? conventions : 0;
  for (size_t row = 0; row < table->rows; row++)
    profile.missing += isnan(column_number(column, row)) && !column_code(column, row);
  find_range(column, &profile.least, &profile.most);
  record_values(&profile, column, strings);
  return profile;
}

bool profile_has_value(const ColumnProfile *profile, const char *text) {
  VEC_EACH (value, profile->values)
    if (!strcmp(*value, text))
      return true;
  return false;
}

static bool may_refuse(const Column *column) {
  return column->expected.rows && !column->type_given;
}

/* Refuses the value if the mismatch is `plain`, and else warns. Frees the cause. */
static bool report(Table *table, Column *column, uint32_t code, bool plain, Text *cause) {
  bool refused = plain && may_refuse(column);
  if (refused)
    column_refuse(table, column, code,
                  "%s. Write the column as in training, or pass --types '%s=%s' to go on as it is",
                  cause->items, column->name, type_name(column->expected.type));
  else
    column_doubt(table, column, code, "%s", cause->items);
  VEC_FREE(*cause);
  return !refused;
}

/* How a text relates to the values that a model has seen. */
typedef enum {
  SEEN,
  UNSEEN,
  NUMBER_FOR_WORD, /* it has seen no number */
  RESPELLED,       /* as `YES` or `1` is of `yes` */
  LOST_ZEROS       /* as 7 has of 007 */
} Novelty;

typedef struct {
  VEC(char *) folded;
  VEC(double) numbers;
  bool all_answers, any_number;
} SeenValues;

static SeenValues prepare_values(const ColumnProfile *profile) {
  SeenValues seen = {.all_answers = profile->values.count};
  VEC_EACH (value, profile->values) {
    VEC_PUSH(seen.folded, cell_folded(*value));
    VEC_PUSH(seen.numbers, cell_number(*value, false));
    seen.all_answers &= cell_is_answer(*value);
    seen.any_number |= !isnan(VEC_LAST(seen.numbers));
  }
  return seen;
}

static Novelty novelty_of(const ColumnProfile *profile, const SeenValues *seen, const char *text) {
  if (profile_has_value(profile, text))
    return SEEN;
  char *folded = cell_folded(text);
  double number = cell_number(text, false);
  Novelty novelty = profile->rows && !seen->any_number && !isnan(number) ? NUMBER_FOR_WORD : UNSEEN;
  /* A model that lists only the values in its rules may have `yes` without `no`. */
  if (profile->rows && seen->all_answers && cell_is_answer(text))
    novelty = RESPELLED;
  for (size_t i = 0; i < profile->values.count; i++)
    if (number == seen->numbers.items[i] && cell_is_padded(profile->values.items[i]))
      novelty = LOST_ZEROS;
    else if (number == seen->numbers.items[i] || !strcmp(folded, seen->folded.items[i]))
      novelty = MAX(novelty, RESPELLED);
  free(folded);
  return novelty;
}

/* The cells of a batch by their novelty, with the first value of each kind. */
typedef struct {
  size_t cells[LOST_ZEROS + 1];
  uint32_t first[LOST_ZEROS + 1];
  bool any_padded;
} Novelties;

static Novelties count_novelties(const Column *column) {
  Novelties counts = {0};
  SeenValues seen = prepare_values(&column->expected);
  size_t *cells = column_count_words(column);
  for (uint32_t code = (uint32_t)column->values.count; code; code--) {
    const char *text = column->values.items[code - 1];
    Novelty novelty = novelty_of(&column->expected, &seen, text);
    counts.cells[novelty] += cells[code];
    counts.first[novelty] = code;
    counts.any_padded |= cell_is_padded(text);
  }
  VEC_EACH (text, seen.folded)
    free(*text);
  VEC_FREE(seen.folded);
  VEC_FREE(seen.numbers);
  free(cells);
  return counts;
}

static bool report_value(Table *table, Column *column, uint32_t code, bool plain) {
  const ColumnProfile *profile = &column->expected;
  Text cause = {0};
  text_add(&cause, "is new to the model, which knows ");
  for (size_t i = 0; i < MIN(profile->values.count, VALUES_SHOWN); i++)
    text_printf(&cause, "%s'%s'", i ? ", " : "", profile->values.items[i]);
  if (profile->values.count + profile->other_values > VALUES_SHOWN)
    text_add(&cause, " and others");
  return report(table, column, code, plain, &cause);
}

static bool check_texts(Table *table, Column *column) {
  const ColumnProfile *profile = &column->expected;
  Novelties counts = count_novelties(column);
  const size_t *cells = counts.cells;
  column->was_matched |= cells[SEEN] > 0;
  if (cells[LOST_ZEROS] && !counts.any_padded) {
    Text cause = {0};
    text_add(&cause, "has lost the zeros in front of a code that the model knows");
    return report(table, column, counts.first[LOST_ZEROS], true, &cause);
  }
  if (cells[RESPELLED])
    return report_value(table, column, counts.first[RESPELLED], cells[RESPELLED] > cells[SEEN]);
  bool lists_all = profile->rows && !profile->other_values;
  if (cells[NUMBER_FOR_WORD] > cells[SEEN] + cells[UNSEEN] + (lists_all ? 0 : FEW_SLIPS))
    return report_value(table, column, counts.first[NUMBER_FOR_WORD], true);
  size_t unseen = cells[UNSEEN] + cells[NUMBER_FOR_WORD];
  bool all_new = !column->was_matched && unseen >= ENOUGH_CELLS && column->values.count > 1;
  if (!unseen || profile->other_values || !(lists_all || all_new))
    return true;
  return report_value(table, column, counts.first[cells[UNSEEN] ? UNSEEN : NUMBER_FOR_WORD],
                      all_new);
}

/* One odd word may be a slip, but yes, a date or a number shows another kind of column. */
static bool is_of_another_type(const char *text) {
  Readings readings;
  return cell_is_answer(text) || read_amount(text, &readings) || read_date(text, &readings) ||
         read_time(text, &readings);
}

static bool check_words_among_numbers(Table *table, Column *column) {

  size_t *cells = column_count_words(column), fitting = 0, new_words = 0;
  uint32_t first = 0;
  VEC_EACH (number, column->numbers)
    fitting += !isnan(*number);
  for (uint32_t code = (uint32_t)column->values.count; code; code--) {
    const char *text = column->values.items[code - 1];
    bool is_new = !profile_has_value(&column->expected, text) && !cell_means_unknown(text);
    *(is_new ? &new_words : &fitting) += cells[code];
    first = is_new && cells[code] ? code : first;
  }
  free(cells);
  if (!first || column->expected.other_values)
    return true;
  Text cause = {0};
  text_printf(&cause, "is not a %s, so it fails every comparison",
              type_name(column->expected.type));
  bool plain = new_words > fitting &&
               (new_words > FEW_SLIPS || is_of_another_type(column->values.items[first - 1]));
  return report(table, column, first, plain, &cause);
}

/* Why the batch's numbers are in another unit than the model's; NULL if they are not. A currency
 * may have a symbol and a code, so only two of a kind are known to differ. */
static const char *unit_mismatch(const Column *column, double largest, double largest_seen) {
  const char *unit = column->unit, *seen = column->expected.unit ? column->expected.unit : "";
  if (!strcmp(seen, "%") && !*unit && !column->was_matched && largest > 0 &&
      largest <= 1.5 * largest_seen / 100)
    return "holds fractions, but the model has seen percentages, and reads 90% as 90";
  if (!*seen && !strcmp(unit, "%") && largest_seen <= 2)
    return "holds percentages, but the model has seen fractions, and reads 90% as 90";
  if (*seen && *unit && strcmp(seen, unit) != 0 && is_letter(*seen) == is_letter(*unit))
    return "is in another unit or currency than the model has seen";
  return NULL;
}

static bool check_scale(Table *table, Column *column) {
  enum { FAR = 20, ENOUGH_ROWS = 5 };
  const ColumnProfile *seen = &column->expected;
  double least, most;
  find_range(column, &least, &most);
  const char *cause = unit_mismatch(column, fmax(fabs(least), fabs(most)),
                                    fmax(fabs(seen->least), fabs(seen->most)));
  if (cause && may_refuse(column))
    return run_bad_input(table->run, table->path, 0,
                         "the column '%s' %s. Write it as in training, or pass --types "
                         "'%s=number' to go on as it is",
                         column->name, cause, column->name);
  column->was_matched |= most != 0 && !isnan(most);
  bool far = seen->most > 0 && (least > FAR * seen->most || (most > 0 && FAR * most < seen->least));
  if (far && table->rows >= ENOUGH_ROWS && !column->doubted) {
    column->doubted = true;
    run_warn(table->run, "%s: the column '%s' runs from %g to %g, but the model has seen %g to %g",
             table->path, column->name, least, most, seen->least, seen->most);
  }
  return true;
}

bool column_check_expected(Table *table, Column *column) {
  ColumnType type = column->expected.type;
  column->was_filled |= column->numbers.count || column->values.count;
  if (type == TYPE_ANY || column->is_target)
    return true;
  if (type == TYPE_TEXT)
    return !column->expected.values.count || check_texts(table, column);
  return (!column->values.count || check_words_among_numbers(table, column)) &&
         (type != TYPE_NUMBER || !column->expected.rows || check_scale(table, column));
}

bool column_check_filled(Table *table, Column *column) {
  size_t rows = table->rows_before + table->rows;
  const ColumnProfile *seen = &column->expected;
  if (seen->type == TYPE_ANY || column->is_target || column->was_filled || column->doubted ||
      rows < 2 || 2 * seen->missing > seen->rows)
    return true;
  if (may_refuse(column) && !seen->missing && rows >= ENOUGH_CELLS)
    return run_bad_input(table->run, table->path, 0,
                         "the column '%s' is empty in every row, and never was in training. Pass "
                         "--types '%s=%s' to go on as it is",
                         column->name, column->name, type_name(seen->type));
  column->doubted = true;
  run_warn(table->run, "%s: the column '%s', which the model tests, is empty in every row",
           table->path, column->name);
  return true;
}
