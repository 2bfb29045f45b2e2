/* A model as numbered IF/THEN sentences, for readers who know no Prolog. */
#include "model/sentences.h"
#include "rewrite/export/export.h"

static void write_preface(Text *text, const Model *model) {
  size_t invented = 0;
  VEC_EACH (index, model->printed)
    invented += model->concepts.items[*index].target == NO_TARGET;
  text_add(text, "These rules predict ");
  VEC_EACH (target, model->targets) {
    text_add(text, target == model->targets.items        ? ""
                   : target == &VEC_LAST(model->targets) ? " and "
                                                         : ", ");
    write_plain_name(text, target->column);
  }
  text_add(text, ". Any one rule is enough for its conclusion.\n");
  if (invented)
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

char *export_sentences(Run *run, const Model *model) {
  (void)run;
  Text text = {0};
  write_preface(&text, model);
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
  return text_take(&text);
}
