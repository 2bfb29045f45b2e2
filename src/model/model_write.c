/* A model as Prolog text, grouped by layer. */
#include "model/model.h"

#include "logic/write.h"
#include "model/calibration.h"
#include "model/linked/schema_file.h"
#include "model/linked/schema_sentences.h"
#include "model/model_columns.h"
#include "model/points.h"

enum { LINE_WIDTH = 100 };

const char *condition_operator(ConditionKind kind) {
  static const char *const OPERATORS[] = {"=:=", "<", "=<", ">", ">="};
  return OPERATORS[kind - IS_EQUAL];
}

const char *prolog_operator(ConditionKind kind, ColumnType type) {
  static const char *const ON_TEXT[] = {"==", "@<", "@=<", "@>", "@>="};
  return type_is_temporal(type) ? ON_TEXT[kind - IS_EQUAL] : condition_operator(kind);
}

static void write_comparison(Text *text, Condition comparison, ColumnType type, size_t name) {
  text_add(text, ", ");
  write_variable(text, name);
  text_printf(text, " %s ", prolog_operator(comparison.kind, type));
  write_ordered_value(text, type, comparison.number);
}

static void write_membership(Text *text, const Condition *condition, ColumnType type, size_t name) {
  text_add(text, ", memberchk(");
  write_variable(text, name);
  for (size_t i = 0; i < condition->count; i++) {
    text_add(text, i ? ", " : ", [");
    if (condition->texts)
      write_atom(text, condition->texts[i]);
    else
      write_ordered_value(text, type, condition->numbers[i]);
  }
  text_add(text, "])");
}

static void write_value_tests(Text *text, const Condition *condition, ColumnType type,
                              size_t variable) {
  /* R is the row. */
  size_t name = variable + (variable >= 'R' - 'A');
  write_variable(text, name);
  text_add(text, ")");
  if (condition->count)
    write_membership(text, condition, type, name);
  else if (condition->kind == IS_BETWEEN) {
    write_comparison(text, lower_bound_of(condition), type, name);
    write_comparison(text, upper_bound_of(condition), type, name);
  } else
    write_comparison(text, *condition, type, name);
}

static size_t write_choice(Text *text, const Model *model, const Concept *choice, size_t variable) {
  VEC_EACH (rule, choice->rules) {
    text_add(text, rule == choice->rules.items ? "( " : " ; ");
    variable = model_write_condition(text, model, rule->body.items, variable);
  }
  text_add(text, " )");
  return variable;
}

size_t model_write_condition(Text *text, const Model *model, const Condition *condition,
                             size_t variable) {
  if (condition->kind != IS_CONCEPT)
    return model_write_cell_test(text, model, condition, "R", variable);
  text_add(text, condition->negated ? "\\+ " : "");
  if (choice_in(model, condition))
    return write_choice(text, model, choice_in(model, condition), variable);
  write_atom(text, model->concepts.items[condition->subject].name);
  text_add(text, "(R)");
  return variable;
}

size_t model_write_cell_test(Text *text, const Model *model, const Condition *condition,
                             const char *row, size_t variable) {
  bool compares = binds_variable(condition);
  text_add(text, !condition->negated ? "" : compares ? "\\+ (" : "\\+ ");
  ColumnType type =
      condition->kind < IS_NUMBER ? TYPE_TEXT : model_column_type(model, condition->subject);
  text_printf(text, "%s(%s, ", type_name(type), row);
  write_atom(text, model->columns.items[condition->subject]);
  text_add(text, ", ");
  if (compares)
    write_value_tests(text, condition, type, variable);
  else if (condition->kind == IS_EQUAL)
    write_ordered_value(text, type, condition->number);
  else if (condition->kind == IS_TEXT)
    write_atom(text, condition->text);
  else
    text_add(text, "_");
  text_add(text, !compares || condition->negated ? ")" : "");
  return variable + compares;
}

static void write_rule_with(Text *text, const Model *model, uint32_t predicate,
                            const ModelRule *rule, const char *space) {
  const Concept *own = &model->concepts.items[predicate];
  if (own->awards.count)
    points_write_head(text, model, &own->awards, true);
  else
    write_atom(text, own->name);
  text_add(text, own->awards.count ? " :-" : rule->body.count ? "(R) :-" : "(_)");
  size_t variable = 0;
  VEC_EACH (condition, rule->body) {
    text_printf(text, "%s%s", condition == rule->body.items ? "" : ",", space);
    variable = model_write_condition(text, model, condition, variable);
  }
  text_add(text, ".\n");
}

void model_write_rule(Text *text, const Model *model, uint32_t predicate, const ModelRule *rule) {
  size_t start = text->count;
  write_rule_with(text, model, predicate, rule, " ");
  if (text->count - start > LINE_WIDTH + 1) {
    text->count = start;
    write_rule_with(text, model, predicate, rule, "\n    ");
  }
}

/* The declaration fixes the order of the targets, and lets a class have no rules. */
static void declare_classes(Text *text, const Model *model, const ModelTarget *target) {
  size_t line_start = text->count;
  text_add(text, ":- dynamic");
  VEC_EACH (class, target->classes) {
    const char *name = model->concepts.items[*class].name;
    bool full = text->count - line_start + strlen(name) + strlen(", ''/1,") > LINE_WIDTH;
    text_add(text, class == target->classes.items ? " " : full ? ",\n    " : ", ");
    line_start = full ? text->count - strlen("    ") : line_start;
    write_atom(text, name);
    text_add(text, "/1");
  }
  text_add(text, ".\n");
}

static void write_support(Text *text, const ModelRule *rule, size_t number) {
  text_printf(text, "%% Rule %zu fires on %.10g row%s", number, rule->support,
              rule->support == 1 ? "" : "s");
  if (rule->right >= 0 && rule->support > 0)
    text_printf(text, ", and is right on %.1f%%", 100 * rule->right / rule->support);
  text_add(text, ".\n");
}

/* `rules` counts those that are written. */
static void write_concept(Text *text, const Model *model, uint32_t index, const Coverage *coverage,
                          size_t *rules) {
  const Concept *predicate = &model->concepts.items[index];
  if (coverage && predicate->rules.count != 1) {
    size_t covered = bitset_count(coverage_of(coverage, index), coverage->words);
    text_add(text, "% ");
    write_atom(text, predicate->name);
    text_printf(text, " covers %zu of %zu rows (%.1f%%).\n", covered, coverage->rows,
                100.0 * (double)covered / (double)coverage->rows);
  }
  VEC_EACH (rule, predicate->rules) {
    ++*rules;
    if (rule->support >= 0)
      write_support(text, rule, *rules);
    model_write_rule(text, model, index, rule);
  }
}

static void write_layers(Text *text, const Model *model, const Coverage *coverage, size_t *rules) {
  VEC_EACH (target, model->targets)
    if (target->kind == BY_RULES)
      declare_classes(text, model, target);
  uint32_t layer = 0;
  VEC_EACH (index, model->printed) {
    const Concept *own = &model->concepts.items[*index];
    if (own->awards.count || (own->value && model->targets.items[own->target].kind != BY_RULES))
      continue;
    if (own->layer != layer)
      text_printf(text, "\n%%%% Layer %u\n", layer = own->layer);
    write_concept(text, model, *index, coverage, rules);
  }
}

static void write_score(Text *text, const Model *model, size_t *rules) {
  text_add(text, "\n%% Points\n% Every row starts with these.\n");
  points_write_head(text, model, &model->base, false);
  text_add(text, ".\n");
  VEC_EACH (index, model->printed)
    if (model->concepts.items[*index].awards.count)
      write_concept(text, model, *index, NULL, rules);
  points_write(text, model);
}

char *model_write(const Model *model, const char *about, const Coverage *coverage) {
  Text text = {0};
  text_printf(&text, "%s%d.\n", MODEL_HEADING, model->schema ? DATABASE_FORMAT : TABLE_FORMAT);
  for (size_t length; *about; about += length + (about[length] != '\0')) {
    length = strcspn(about, "\r\n");
    text_printf(&text, "%% %.*s\n", (int)length, about);
  }
  size_t rules = 0;
  write_layers(&text, model, coverage, &rules);
  if (model_has_points(model))
    write_score(&text, model, &rules);
  schema_write(&text, model);
  column_facts_write(&text, model);
  calibration_write(&text, model);
  declare_encoding(&text);
  return text_take(&text);
}

void model_describe_size(const Model *model, Text *about, json_t *fields) {
  size_t rules = 0, invented = 0, size = model_size(model);
  VEC_EACH (index, model->printed) {
    rules += model->concepts.items[*index].rules.count;
    invented += is_invented(&model->concepts.items[*index]);
  }
  if (model->stop_note)
    text_printf(about, "%s\n", model->stop_note);
  text_printf(about, "Size %zu: %zu rule%s", size, rules, rules == 1 ? "" : "s");
  size_t computed = model->schema ? model->schema->aggregates.count : 0;
  if (computed)
    text_printf(about, " over %zu computed column%s", computed, computed == 1 ? "" : "s");
  if (invented || model_has(model, BY_RULES))
    text_printf(about, ", %zu invented concept%s.", invented, invented == 1 ? "" : "s");
  else
    text_add(about, " with points.");
  json_object_update_new(fields, json_pack("{sI sI sI}", "size", (json_int_t)size, "rules",
                                           (json_int_t)rules, "concepts", (json_int_t)invented));
  if (model_has_points(model))
    json_object_set_new(fields, "base", awards_json(model, &model->base));
  if (model->schema) {
    json_object_set_new(fields, "schema", schema_json(model));
    json_object_set_new(fields, "computed", computed_columns_json(model));
  }
  json_object_set_new(fields, "clauses", model_rules_json(model));
}
