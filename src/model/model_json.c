/* A model's rules as JSON, in the shape that a task's have. */
#include "model/model_columns.h"
#include "model/points.h"
#include "model/sentences.h"

static const char *predicate_of(const Model *model, const Condition *condition) {
  static const char *const TESTS[] = {[IS_TEXT] = "=",
                                      [IS_AMONG_TEXTS] = "in",
                                      [IS_PRESENT] = "text",
                                      [IS_BETWEEN] = "between",
                                      [IS_AMONG_NUMBERS] = "in"};
  if (condition->kind == IS_CONCEPT)
    return model->concepts.items[condition->subject].name;
  if (condition->kind == IS_NUMBER)
    return type_name(model_column_type(model, condition->subject));
  return TESTS[condition->kind] ? TESTS[condition->kind] : condition_operator(condition->kind);
}

static void append_number(json_t *arguments, ColumnType type, double number) {
  Text text = {0};
  cell_write(&text, type, number);
  json_array_append_new(arguments, json_taking(&text));
}

/* A concept's argument is the row; a test's are the column and any values. */
static json_t *arguments_of(const Model *model, const Condition *condition) {
  if (condition->kind == IS_CONCEPT)
    return json_pack("[s]", "R");
  ColumnType type = model_column_type(model, condition->subject);
  json_t *arguments = json_pack("[s]", model->columns.items[condition->subject]);
  if (condition->kind == IS_TEXT)
    json_array_append_new(arguments, json_string(condition->text));
  if (condition->kind >= IS_EQUAL && !condition->count)
    append_number(arguments, type, condition->number);
  if (condition->kind == IS_BETWEEN)
    append_number(arguments, type, condition->upper);
  for (size_t i = 0; i < condition->count; i++)
    if (condition->texts)
      json_array_append_new(arguments, json_string(condition->texts[i]));
    else
      append_number(arguments, type, condition->numbers[i]);
  return arguments;
}

/* A choice has the predicate `;`, and the literals of its alternatives beside their texts. */
static json_t *literal_json(const Model *model, const Condition *condition, size_t *variable) {
  Text text = {0};
  size_t first = *variable;
  *variable = model_write_condition(&text, model, condition, first);
  const Concept *choice = choice_in(model, condition);
  json_t *literal = json_pack("{so ss so sb}", "text", json_taking(&text), "predicate",
                              choice ? ";" : predicate_of(model, condition), "arguments",
                              choice ? json_array() : arguments_of(model, condition), "negated",
                              condition->negated);
  for (size_t i = 0; choice && i < choice->rules.count; i++) {
    json_t *alternative = literal_json(model, choice->rules.items[i].body.items, &first);
    field_append(literal, "arguments", json_incref(json_object_get(alternative, "text")));
    field_append(literal, "alternatives", alternative);
  }
  return literal;
}

json_t *awards_json(const Model *model, const Awards *awards) {
  json_t *list = json_array();
  VEC_EACH (award, *awards) {
    const ModelTarget *target = &model->targets.items[award->target];
    json_array_append_new(list, json_pack("{ss ss* sf}", "column", target->column, "value",
                                          target_value(model, target, (int)award->output), "points",
                                          award->points));
  }
  return list;
}

static json_t *head_json(const Model *model, uint32_t predicate) {
  Condition head = concept_condition(predicate, false);
  const Awards *awards = &model->concepts.items[predicate].awards;
  if (!awards->count)
    return literal_json(model, &head, &(size_t){0});
  Text text = {0};
  points_write_head(&text, model, awards, true);
  const char *list = strchr(text.items, '[');
  json_t *arguments = json_pack("[s s#]", "R", list, (int)strlen(list) - 1);
  return json_pack("{so ss so sb}", "text", json_taking(&text), "predicate", "points", "arguments",
                   arguments, "negated", false);
}

static json_t *rule_json(const Model *model, uint32_t predicate, const ModelRule *rule) {
  json_t *body = json_array();
  size_t variable = 0;
  VEC_EACH (condition, rule->body)
    json_array_append_new(body, literal_json(model, condition, &variable));
  Text text = {0};
  model_write_rule(&text, model, predicate, rule);
  text.items[--text.count] = '\0';
  json_t *fields = json_pack("{so sI so so}", "text", json_taking(&text), "size",
                             (json_int_t)model_rule_size(model, rule), "head",
                             head_json(model, predicate), "body", body);
  if (model->concepts.items[predicate].awards.count)
    json_object_set_new(fields, "points",
                        awards_json(model, &model->concepts.items[predicate].awards));
  write_rule_sentence(&text, model, predicate, rule, " ");
  json_object_set_new(fields, "sentence", json_taking(&text));
  if (rule->support >= 0)
    json_object_set_new(fields, "support", json_real(rule->support));
  if (rule->support > 0 && rule->right >= 0)
    json_object_set_new(fields, "precision", json_real(rule->right / rule->support));
  return fields;
}

json_t *model_rules_json(const Model *model) {
  json_t *rules = json_array();
  VEC_EACH (index, model->printed)
    VEC_EACH (rule, model->concepts.items[*index].rules)
      json_array_append_new(rules, rule_json(model, *index, rule));
  return rules;
}
