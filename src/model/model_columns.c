#include "model/model_columns.h"

#include "model/linked/schema.h"

const ColumnProfile *model_profile(const Model *model, uint32_t column) {
  VEC_EACH (profile, model->profiles)
    if (!strcmp(profile->name, model->columns.items[column]))
      return profile;
  return NULL;
}

ColumnType model_column_type(const Model *model, uint32_t column) {
  const ColumnProfile *profile = model_profile(model, column);
  return profile && type_is_temporal(profile->type) ? profile->type : TYPE_NUMBER;
}

bool model_keeps_spelling(const Model *model, uint32_t column) {
  const ColumnProfile *profile = model_profile(model, column);
  for (size_t i = 0; profile && i < profile->values.count; i++)
    if (strcmp(cell_spelling(profile->values.items[i]), profile->values.items[i]) != 0)
      return true;
  return false;
}

void model_record_columns(Model *model, const Coverage *coverage, const Table *table) {
  for (uint32_t c = 0; c < model->columns.count; c++)
    if (coverage->columns[c] && !model_profile(model, c))
      VEC_PUSH(model->profiles, column_profile(table, coverage->columns[c], &model->strings));
}

static void expect_text(Column *column, const char *text) {
  if (!profile_has_value(&column->expected, text))
    VEC_PUSH(column->expected.values, text);
}

/* The rules name values too: rare ones, those of an edit, and all that format 1 knows. */
static void expect_tested_values(const Model *model, const Coverage *coverage) {
  VEC_EACH (index, model->order)
    VEC_EACH (rule, model->concepts.items[*index].rules)
      VEC_EACH (test, rule->body) {
        if (!tests_text(test))
          continue;
        Column *column = (Column *)coverage->columns[test->subject];
        for (size_t i = 0; i < MAX(test->count, 1); i++)
          expect_text(column, test->count ? test->texts[i] : test->text);
      }
}

/* Without a record, cells are read as format 1 has it. But rules that were converted from Weka's
 * compare a declared date with its milliseconds. */
static void expect_unrecorded(const Model *model, Column *column) {
  column->expected = (ColumnProfile){.type = column->keep & KEEP_NUMBERS ? TYPE_NUMBER : TYPE_TEXT};
  column->keep |= KEEP_BYTES;
  if (!column->type_given && model->format > 1 && type_is_temporal(column->declared))
    column->type = column->declared;
}

static bool expect_recorded(Table *table, const ColumnProfile *profile, Column *column) {
  if (column->type_given && column->type != profile->type)
    return run_fail(table->run, LAKATOS_BAD_USAGE,
                    "--types makes '%s' %s, but the model was learned with it as %s", column->name,
                    type_name(column->type), type_name(profile->type));
  column->type = profile->type;
  column->expected = *profile;
  memset(&column->expected.values, 0, sizeof column->expected.values);
  VEC_APPEND(column->expected.values, profile->values.items, profile->values.count);
  column->keep |= profile->type == TYPE_TEXT ? KEEP_TEXT : KEEP_NUMBERS;
  return true;
}

/* Two of a model's names can find one column, where they differ only in letter case. */
bool model_expect_column(Table *table, const Model *model, uint32_t index, Column *column) {
  const ColumnProfile *profile = model_profile(model, index);
  if (column->expected.type != TYPE_ANY)
    return (!profile && !column->expected.rows) ||
           run_bad_input(table->run, table->path, 0,
                         "the column '%s' matches two of the model's columns", column->name);
  if (model_keeps_spelling(model, index))
    column->keep |= KEEP_SPELLING;
  if (!profile)
    expect_unrecorded(model, column);
  return !profile || expect_recorded(table, profile, column);
}

bool model_bind_table(Run *run, const Model *model, Table *table, Coverage *coverage) {
  bool ready = coverage_bind(run, coverage, model, table);
  for (uint32_t c = 0; ready && c < model->columns.count; c++)
    if (coverage->columns[c] && !model_aggregate(model, c))
      ready = model_expect_column(table, model, c, (Column *)coverage->columns[c]);
  if (ready)
    expect_tested_values(model, coverage);
  return ready;
}

Table *model_open_table(Run *run, const Model *model, const char *path, Coverage *coverage) {
  Table *table =
      table_open(run, path, FOR_PREDICTION, model->columns.count ? *model->columns.items : NULL);
  if (table && table_take_types(table) && model_bind_table(run, model, table, coverage))
    return table;
  table_free(table);
  return NULL;
}
