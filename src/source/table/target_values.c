/* The values of a target. Each becomes a class, so a stray spelling does more harm here than in
 * any other column. */
#include "source/table/settle.h"

/* Beside EU and APAC, the text NA is a region. */
static bool all_are_abbreviations(const Column *column) {
  VEC_EACH (value, column->values)
    if (strlen(*value) < 2 || strlen(*value) > strlen("LATAM") ||
        (*value)[strspn(*value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")] || cell_is_answer(*value))
      return false;
  return true;
}

static bool is_missing_class(const Table *table, const Column *column, const char *text) {
  if (!cell_marks_missing(text))
    return false;
  if (table->use == FOR_PREDICTION)
    return !profile_has_value(&column->expected, text);
  if (column->type == TYPE_NUMBER)
    return true;
  return !column->type_given && !table->quotes_text &&
         (strcmp(text, "NA") != 0 || !all_are_abbreviations(column));
}

/* The code of the class of which this one is another spelling, as 1.0 is of 1, and TRUE of True. */
static uint32_t usual_code(const Column *column, uint32_t code) {
  const char *text = column->values.items[code - 1];
  size_t length = strlen(text);
  if (column->type == TYPE_NUMBER && length > 2 && !strcmp(text + length - 2, ".0")) {
    char *whole = allocated(strndup(text, length - 2));
    uint32_t same = column_code_of(column, whole);
    free(whole);
    return same ? same : code;
  }
  bool is_truth_value =
      !strcmp(cell_spelling(text), "true") || !strcmp(cell_spelling(text), "false");
  for (uint32_t earlier = 1; is_truth_value && earlier < code; earlier++)
    if (!strcmp(cell_spelling(column->values.items[earlier - 1]), cell_spelling(text)))
      return earlier;
  return code;
}

void column_settle_classes(Table *table, Column *column) {
  bool merges = table->use == FOR_LEARNING && !column->case_matters, changed = false;
  uint32_t *replacement = column_same_codes(column);
  for (uint32_t code = 1; code <= column->values.count; code++) {
    const char *text = column->values.items[code - 1];
    if (is_missing_class(table, column, text))
      replacement[code] = 0;
    else if (merges)
      replacement[code] = usual_code(column, code);
    if (!replacement[code] && table->use == FOR_LEARNING && column->type == TYPE_TEXT)
      run_note(table->run, "%s in '%s' is read as missing; --types '%s=text' makes it a class",
               text, column->name, column->name);
    changed |= replacement[code] != code;
  }
  if (changed)
    column_recode(column, replacement);
  free(replacement);
}
