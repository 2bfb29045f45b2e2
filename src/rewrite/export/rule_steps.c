/* Layered rules as steps: one for each concept, which is true where any of its rules applies. */
#include "model/sentences.h"
#include "rewrite/export/translation.h"

static char *rule_expression(Translation *translation, const char *const *names,
                             const ModelRule *rule) {
  Expressions conditions = {0};
  VEC_EACH (condition, rule->body)
    VEC_PUSH(conditions, condition->kind != IS_CONCEPT ? test_expression(translation, condition)
                         : condition->negated ? format_string(translation->language->not_step,
                                                              names[condition->subject])
                                              : names[condition->subject]);
  return list_expression(translation->language->all, &conditions);
}

/* Whether the rules themselves show that no two classes hold at once. */
static bool is_exclusive(const Model *model, const ModelTarget *target) {
  if (target->classes.count != 2)
    return target->classes.count == 1;
  VEC_EACH (class, target->classes) {
    const Concept *owner = &model->concepts.items[*class];
    if (owner->rules.count == 1 && is_default_rule(model, *class, owner->rules.items))
      return true;
  }
  return false;
}

/* Only an edited model can give a row no class or several; `predict` then writes a ?. */
static char *class_expression(const Translation *translation, const char *const *names,
                              const ModelTarget *target) {
  const Language *language = translation->language;
  const Model *model = translation->model;
  Expressions classes = {0}, conditions = {0}, values = {0};
  VEC_EACH (class, target->classes)
    VEC_PUSH(classes, names[*class]);
  if (!is_exclusive(model, target)) {
    VEC_PUSH(conditions, format_string("%s > 1", list_expression(language->count, &classes)));
    VEC_PUSH(values, language->none);
  }
  VEC_APPEND(conditions, classes.items, classes.count);
  VEC_EACH (class, target->classes)
    VEC_PUSH(values, language->text(model->concepts.items[*class].value));
  const char *otherwise = target_otherwise(model, target);
  return language->choice(&conditions, &values,
                          otherwise ? language->text(otherwise) : language->none);
}

void translate_rules(Translation *translation) {
  const Model *model = translation->model;
  const char **names = NEW(const char *, model->concepts.count);
  VEC_EACH (index, model->order) {
    const Concept *owner = &model->concepts.items[*index];
    if (owner->value && model->targets.items[owner->target].kind != BY_RULES)
      continue;
    Expressions rules = {0};
    VEC_EACH (rule, owner->rules)
      VEC_PUSH(rules, rule_expression(translation, names, rule));
    names[*index] =
        owner->awards.count
            ? new_name(translation, "%s",
                       format_string("rule %zu", rule_number(model, *index, owner->rules.items)))
            : new_name(translation, "is_%s", owner->name);
    VEC_PUSH(translation->steps,
             (ExportStep){names[*index], list_expression(translation->language->any, &rules),
                          step_layer(owner)});
  }
  VEC_EACH (target, model->targets) {
    const char *prediction = target->kind == BY_RULES
                                 ? class_expression(translation, names, target)
                                 : translate_points(translation, names, target);
    VEC_PUSH(translation->outputs, (ExportStep){target->column, prediction, 0});
    if (translation->options->scores && target->kind == BY_RULES)
      translate_tree_probabilities(translation, names, target);
  }
}
