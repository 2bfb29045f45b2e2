/* A model as numbered IF/THEN sentences, for readers who know no Prolog. */
#include "model/linked/schema_sentences.h"
#include "model/points.h"
#include "model/sentences.h"
#include "model/tree/tree_model.h"
#include "rewrite/export/export.h"

static void write_targets(Text *text, const Model *model) {
  VEC_EACH (target, model->targets) {
    text_add(text, target == model->targets.items        ? ""
                   : target == &VEC_LAST(model->targets) ? " and "
                                                         : ", ");
    write_plain_name(text, target->column);
  }
}

static void write_schema(Text *text, const Model *model) {
  if (!model->schema)
    return;
  json_t *schema = schema_json(model);
  JSON_EACH (sentence, json_object_get(schema, "sentences"))
    text_printf(text, "%s\n", json_string_value(sentence));
  text_add(text, "\n");
  json_decref(schema);
}

static void write_preface(Text *text, const Model *model) {
  size_t invented = 0, factors = 0;
  VEC_EACH (index, model->printed) {
    invented += is_invented(&model->concepts.items[*index]);
    factors += is_risk_factor(&model->concepts.items[*index]);
  }
  write_schema(text, model);
  text_add(text, "These rules predict ");
  write_targets(text, model);
  text_add(text,
           model_has(model, BY_RULES) ? ". Any one rule is enough for its conclusion.\n" : ".\n");
  if (model_has_points(model))
    text_add(text, "Add up the points of every rule that applies, in any order.\n");
  if (factors)
    text_add(text,
             "Those for " RISK_FACTOR " decide nothing. Each makes the rare class likelier.\n");
  if (invented > factors)
    text_add(
        text,
        "Some name a pattern for later rules to use. It holds only if one of its rules applies.\n");
}

static void write_support(Text *text, const ModelRule *rule) {
  if (rule->support < 0)
    return;
  text_printf(text, " (%.10g row%s", rule->support, rule->support == 1 ? "" : "s");
  if (rule->right >= 0 && rule->support > 0)
    text_printf(text, ", %.1f%% right", 100 * rule->right / rule->support);
  text_add(text, ")");
}

/* A label has no rule for its no. */
static void write_label_default(Text *text, const Model *model, const Concept *class) {
  const ModelTarget *target = &model->targets.items[class->target];
  if (!target_otherwise(model, target))
    return;
  text_add(text, class->rules.count ? "\nOTHERWISE " : "\nALWAYS ");
  write_class_phrase(text, target->column, target_otherwise(model, target));
  text_add(text, "\n");
}

static void write_decision(Text *text, const Model *model, const ModelTarget *target) {
  text_add(text, target->classes.count == 2 ? "\nIF the total is above 0 THEN " : "\n");
  if (target->classes.count == 2) {
    write_class_phrase(text, target->column, target_value(model, target, 0));
    text_add(text, "\nOTHERWISE ");
    write_class_phrase(text, target->column, target_value(model, target, 1));
    text_add(text, "\n\n");
    write_probability_table(text, "", target);
    return;
  }
  write_plain_name(text, target->column);
  text_add(
      text,
      target->kind == NUMERIC
          ? " is its total.\n"
          : " is the class with the most points; of equal ones, the last by character code.\n");
  if (target->kind == BY_POINTS)
    text_printf(text, "Each point multiplies a class's odds by %.4g.\n", exp(target->unit));
}

static char *export_outline(const Model *model, ModelTree *tree) {
  Text text = {0};
  write_schema(&text, model);
  text_add(&text, "This tree predicts ");
  write_targets(&text, model);
  text_add(&text, ". Follow each line that holds into the lines below it.\n");
  bool has_label = false;
  VEC_EACH (target, model->targets)
    has_label |= target_otherwise(model, target) != NULL;
  text_add(&text,
           has_label ? "A yes-or-no target that no line on the way sets is a no.\n\n" : "\n");
  json_t *root = model_tree_json(model, tree);
  write_tree_outline(&text, root);
  json_decref(root);
  model_tree_free(tree);
  return text_take(&text);
}

char *export_sentences(Run *run, const Model *model) {
  (void)run;
  ModelTree tree;
  if (model_as_tree(model, &tree))
    return export_outline(model, &tree);
  Text text = {0};
  write_preface(&text, model);
  if (model_has_points(model)) {
    text_add(&text, "\nSTART WITH ");
    write_awards_phrase(&text, model, &model->base);
    text_add(&text, "\n");
  }
  size_t number = 0;
  VEC_EACH (index, model->printed) {
    const Concept *owner = &model->concepts.items[*index];
    VEC_EACH (rule, owner->rules) {
      text_printf(&text, "\nRule %zu", ++number);
      write_support(&text, rule);
      text_add(&text, "\n  ");
      write_rule_sentence(&text, model, *index, rule, "\n  ");
      text_add(&text, "\n");
    }
    if (owner->target != NO_TARGET)
      write_label_default(&text, model, owner);
  }
  VEC_EACH (target, model->targets)
    if (target->kind != BY_RULES)
      write_decision(&text, model, target);
  return text_take(&text);
}
