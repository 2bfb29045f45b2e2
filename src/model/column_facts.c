/* The facts column(Name, Type, Details) in a model's file. docs/models.md lists the details. */
#include "model/model_columns.h"

#include "logic/write.h"

void write_ordered_value(Text *text, ColumnType type, double value) {
  const char *quote = type_is_temporal(type) ? "'" : "";
  text_add(text, quote);
  cell_write(text, type, value);
  text_add(text, quote);
}

bool read_ordered_value(const Terms *terms, Term term, ColumnType type, double *value) {
  if (!type_is_temporal(type))
    return term_to_number(terms, term, value);
  Readings readings;
  const char *given = term_string(terms, term);
  if (term_kind(terms, term) != TERM_ATOM ||
      !(type == TYPE_DATE ? read_date : read_time)(given, &readings))
    return false;
  Text written = {0};
  *value = readings.value[lowest_bit(readings.valid)];
  cell_write(&written, type, *value);
  bool same = !strcmp(written.items, given);
  VEC_FREE(written);
  return same;
}

static void write_values(Text *text, const ColumnProfile *profile) {
  VEC_EACH (value, profile->values) {
    text_add(text, value == profile->values.items ? ", values([" : ", ");
    write_atom(text, *value);
  }
  text_add(text, profile->values.count ? "])" : "");
  if (profile->other_values)
    text_printf(text, ", other_values(%zu)", profile->other_values);
}

static void write_details(Text *text, const ColumnProfile *profile) {
  text_printf(text, "rows(%zu)", profile->rows);
  if (profile->missing)
    text_printf(text, ", missing(%zu)", profile->missing);
  for (int end = 0; end < 2 && !isnan(profile->least) && !isnan(profile->most); end++) {
    text_add(text, end ? ", to(" : ", from(");
    write_ordered_value(text, profile->type, end ? profile->most : profile->least);
    text_add(text, ")");
  }
  if (profile->unit) {
    text_add(text, ", unit(");
    write_atom(text, profile->unit);
    text_add(text, ")");
  }
  if (profile->conventions)
    text_printf(text, ", written(%s)",
                convention_name(profile->type, lowest_bit(profile->conventions)));
  write_values(text, profile);
}

void column_facts_write(Text *text, const Model *model) {
  text_add(text, model->profiles.count ? "\n%% The columns, as they were in training\n" : "");
  VEC_EACH (profile, model->profiles) {
    text_add(text, "column(");
    write_atom(text, profile->name);
    text_printf(text, ", %s, [", type_name(profile->type));
    write_details(text, profile);
    text_add(text, "]).\n");
  }
}

bool is_column_fact(const Terms *terms, Term clause) { return term_is(terms, clause, "column", 3); }

static bool read_count(const Terms *terms, Term term, size_t *count) {
  bool valid = term_kind(terms, term) == TERM_INTEGER && term_node(terms, term)->integer >= 0;
  *count = valid ? (size_t)term_node(terms, term)->integer : 0;
  return valid;
}

static bool is_list_cell(const Terms *terms, Term term) {
  return term_name(terms, term) == terms->cons && term_arity(terms, term) == 2;
}

static bool read_values(Model *model, const Terms *terms, Term list, ColumnProfile *profile) {
  for (; is_list_cell(terms, list); list = term_args(terms, list)[1]) {
    Term value = term_args(terms, list)[0];
    if (term_kind(terms, value) != TERM_ATOM)
      return false;
    VEC_PUSH(profile->values, model_string(model, term_string(terms, value)));
  }
  return list == terms->nil;
}

static bool read_convention(const char *name, ColumnProfile *profile) {
  for (unsigned convention = 0; convention_name(profile->type, convention); convention++)
    if (!strcmp(name, convention_name(profile->type, convention)))
      profile->conventions = 1U << convention;
  return profile->conventions;
}

static bool read_detail(Model *model, const Terms *terms, Term detail, ColumnProfile *profile) {
  Term value = term_args(terms, detail)[0];
  if (term_is(terms, detail, "rows", 1))
    return read_count(terms, value, &profile->rows);
  if (term_is(terms, detail, "missing", 1))
    return read_count(terms, value, &profile->missing);
  if (term_is(terms, detail, "other_values", 1))
    return read_count(terms, value, &profile->other_values);
  if (term_is(terms, detail, "from", 1))
    return read_ordered_value(terms, value, profile->type, &profile->least);
  if (term_is(terms, detail, "to", 1))
    return read_ordered_value(terms, value, profile->type, &profile->most);
  if (term_is(terms, detail, "values", 1))
    return read_values(model, terms, value, profile);
  if (term_is(terms, detail, "written", 1))
    return read_convention(term_string(terms, value), profile);
  profile->unit = model_string(model, term_string(terms, value));
  return term_is(terms, detail, "unit", 1) && *profile->unit;
}

const char *column_fact_read(Model *model, const Terms *terms, Term fact) {
  const Term *args = term_args(terms, fact);
  ColumnType type = type_named(term_string(terms, args[1]));
  if (term_kind(terms, args[0]) != TERM_ATOM || type == TYPE_ANY)
    return "column/3 takes a name, then number, text, date or time, and then a list";
  uint32_t column = model_column(model, term_string(terms, args[0]));
  if (model_profile(model, column))
    return "this column has been described already";
  VEC_PUSH(model->profiles,
           (ColumnProfile){model->columns.items[column], .type = type, .least = NAN, .most = NAN});
  Term list = args[2];
  while (is_list_cell(terms, list) &&
         read_detail(model, terms, term_args(terms, list)[0], &VEC_LAST(model->profiles)))
    list = term_args(terms, list)[1];
  return list == terms->nil
             ? NULL
             : "a column's details are rows, missing, from, to, unit, written, values "
               "and other_values, each with a value of its kind";
}
