#include "rewrite/export/translation.h"

#include "model/linked/schema.h"
#include "model/model_columns.h"

#include <utf8proc.h>

/* PostgreSQL cuts a name to 63 bytes. */
enum { LONGEST_STEM = 40 };

Translation translate(const Language *language, const Model *model, const Options *options) {
  Translation translation = {language, model, options, .names = allocated(json_object())};
  translate_rules(&translation);
  VEC_APPEND(translation.outputs, translation.probabilities.items, translation.probabilities.count);
  return translation;
}

const char *new_name(Translation *translation, const char *format, const char *text) {
  Text stem = {0};
  for (; *text && stem.count < LONGEST_STEM; text++)
    if (is_letter(*text) || is_digit(*text))
      text_printf(&stem, "%s%c", !stem.count && is_digit(*text) ? "n" : "", *text | ' ');
    else if (stem.count && VEC_LAST(stem) != '_')
      text_add(&stem, "_");
  if (stem.count && VEC_LAST(stem) == '_')
    stem.items[--stem.count] = '\0';
  char *first = format_string(format, stem.count ? stem.items : "other"), *name = first;
  for (int number = 2; json_object_get(translation->names, name); number++)
    name = format_string("%s_%d", first, number);
  json_object_set_new(translation->names, name, json_true());
  return name;
}

char *list_expression(ListSyntax syntax, const Expressions *items) {
  assert(items->count || syntax.empty);
  Text text = {0};
  VEC_EACH (item, *items)
    text_printf(&text, "%s%s", item == items->items ? syntax.open : syntax.between, *item);
  text_add(&text, items->count ? syntax.close : syntax.empty);
  return text_take(&text);
}

static const char *input_name(Translation *translation, uint32_t column, ColumnType type) {
  VEC_EACH (input, translation->inputs)
    if (input->column == column && input->type == type)
      return input->name;
  const char *given = translation->model->columns.items[column];
  const char *name = new_name(translation, format_string("%%s_%s", type_name(type)), given);
  VEC_PUSH(translation->inputs, (ExportInput){name, column, type, given});
  return name;
}

const char *input_expression(Translation *translation, uint32_t column, ColumnType type) {
  const char *name = input_name(translation, column, type);
  return translation->row ? format_string("%s.%s", translation->row, name) : name;
}

static char *membership(const Language *language, const char *cell, const Expressions *values) {
  return values->count == 1 ? format_string("%s %s %s", cell, language->equals, *values->items)
                            : format_string("%s %s %s", cell, language->among,
                                            list_expression(language->set, values));
}

static char *text_test(Translation *translation, const Condition *condition) {
  const Language *language = translation->language;
  const char *cell = input_expression(translation, condition->subject, TYPE_TEXT);
  if (condition->kind == IS_PRESENT)
    return format_string(language->is_given, cell);
  Expressions values = {0};
  for (size_t i = 0; i < MAX(condition->count, 1); i++) {
    const char *text = condition->count ? condition->texts[i] : condition->text;
    const char *decomposed = allocated(utf8proc_NFD((const utf8proc_uint8_t *)text));
    VEC_PUSH(values, language->text(text));
    if (language->cannot_compose && model_profile(translation->model, condition->subject) &&
        strcmp(decomposed, text) != 0)
      VEC_PUSH(values, language->text(decomposed));
  }
  return membership(language, cell, &values);
}

static char *comparison(const Language *language, const char *cell, ColumnType type,
                        Condition bound) {
  static const char *const OPERATORS[] = {"<", "<=", ">", ">="};
  assert(bound.kind >= IS_BELOW && bound.kind <= IS_AT_LEAST);
  return format_string("%s %s %s", cell, OPERATORS[bound.kind - IS_BELOW],
                       language->ordered(type, bound.number));
}

static char *ordered_test(Translation *translation, const Condition *condition) {
  const Language *language = translation->language;
  ColumnType type = model_column_type(translation->model, condition->subject);
  const char *cell = input_expression(translation, condition->subject, type);
  if (condition->kind == IS_NUMBER)
    return format_string(type == TYPE_NUMBER ? language->is_number : language->is_given, cell);
  Expressions parts = {0};
  if (condition->kind == IS_EQUAL || condition->kind == IS_AMONG_NUMBERS) {
    for (size_t i = 0; i < MAX(condition->count, 1); i++)
      VEC_PUSH(parts, language->ordered(type, condition->count ? condition->numbers[i]
                                                               : condition->number));
    return membership(language, cell, &parts);
  }
  if (type != TYPE_NUMBER && language->guards_dates)
    VEC_PUSH(parts, format_string(language->is_given, cell));
  bool between = condition->kind == IS_BETWEEN;
  VEC_PUSH(parts,
           comparison(language, cell, type, between ? lower_bound_of(condition) : *condition));
  if (between)
    VEC_PUSH(parts, comparison(language, cell, type, upper_bound_of(condition)));
  return list_expression(language->all, &parts);
}

/* Unlike the example's own cells, linked and computed ones have no reading but as their type. */
static ColumnType only_type(const Translation *translation, uint32_t column) {
  const Aggregate *aggregate = model_aggregate(translation->model, column);
  return translation->row ? model_profile(translation->model, column)->type
         : aggregate      ? aggregate_type(translation->model, aggregate)
                          : TYPE_ANY;
}

const char *test_expression(Translation *translation, const Condition *condition) {
  assert(condition->kind != IS_CONCEPT);
  Condition plain = *condition;
  ColumnType type = only_type(translation, plain.subject);
  if (plain.kind == IS_PRESENT && type != TYPE_ANY && type != TYPE_TEXT)
    plain.kind = IS_NUMBER;
  bool on_text = plain.kind < IS_NUMBER;
  const char *test = type != TYPE_ANY && on_text != (type == TYPE_TEXT)
                         ? translation->language->any.empty
                         : (on_text ? text_test : ordered_test)(translation, &plain);
  return plain.negated ? format_string(translation->language->not_test, test) : test;
}

static void add_words(const Language *language, const char *const *words, Expressions *literals) {
  for (; *words; words++)
    VEC_PUSH(*literals, language->text(*words));
}

/* The option comes first, then what training showed, and then the convention numbered 0. */
static unsigned convention_of(int option, const ColumnProfile *profile) {
  return option >= 0                       ? (unsigned)option
         : profile && profile->conventions ? lowest_bit(profile->conventions)
                                           : 0;
}

CellReading cell_reading(const Translation *translation, const ExportInput *input) {
  const Language *language = translation->language;
  const ColumnProfile *profile = model_profile(translation->model, input->column);
  CellReading reading = {
      .lowers_booleans = !model_keeps_spelling(translation->model, input->column),
      .normalises = profile,
      .unit = language->text(profile && profile->unit ? profile->unit : "$"),
      .mark = convention_of(translation->options->decimal, profile) == DECIMAL_COMMA ? ',' : '.'};
  VEC_PUSH(reading.missing, language->text(""));
  if (!profile || !profile_has_value(profile, "?"))
    VEC_PUSH(reading.missing, language->text("?"));
  if (profile && profile->type != TYPE_TEXT) {
    add_words(language, MISSING_MARKS, &reading.missing);
    add_words(language, UNKNOWN_WORDS, &reading.missing);
  }
  unsigned preferred = convention_of(translation->options->dates, profile);
  VEC_PUSH(reading.date_forms, language->text(convention_name(TYPE_DATE, preferred)));
  for (unsigned order = 0; order < CONVENTIONS; order++)
    if (order != preferred)
      VEC_PUSH(reading.date_forms, language->text(convention_name(TYPE_DATE, order)));
  /* For April 2019, whose day is taken to be a third part that is 1. */
  VEC_PUSH(reading.date_forms, language->text("myd"));
  return reading;
}

char *fill_template(const char *source, const json_t *fields, int indent) {
  while (*source == '#' || !strncmp(source, "--", 2) || *source == '\n')
    source += strcspn(source, "\n") + 1;
  Text text = {0};
  for (; *source && strcmp(source, "\n") != 0; source++)
    if (*source == '@') {
      size_t length = strcspn(source + 1, "@");
      const json_t *field = json_object_getn(fields, source + 1, length);
      assert(field);
      text_add(&text, json_string_value(field));
      source += length + 1;
    } else
      text_printf(&text, "%c%*s", *source, *source == '\n' && source[1] != '\n' ? indent : 0, "");
  return text_take(&text);
}
