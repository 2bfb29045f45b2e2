/* A tree in words. */
#include "model/tree/tree_model.h"

#include "model/model_columns.h"
#include "model/sentences.h"

static json_t *branch_phrase(const Model *model, Condition test, bool holds) {
  Text text = {0};
  test.negated ^= !holds;
  write_condition_phrase(&text, model, &test);
  return json_taking(&text);
}

static void add_answers(json_t *fields, const Model *model, const ModelTree *tree, size_t index) {
  for (size_t t = 0; t < model->targets.count; t++) {
    uint32_t answer = node_answers(model, tree, index)[t];
    if (!isnan(node_values(model, tree, index)[t])) {
      Text amount = {0};
      write_plain_name(&amount, model->targets.items[t].column);
      text_add(&amount, " is ");
      cell_write(&amount, TYPE_NUMBER, node_values(model, tree, index)[t]);
      field_append(fields, "sets", json_taking(&amount));
    }
    if (answer == NO_ANSWER)
      continue;
    const Concept *class = &model->concepts.items[answer];
    Text text = {0};
    write_class_phrase(&text, model->targets.items[t].column, class->value);
    VEC_EACH (rule, class->rules)
      if (rule->support > 0 && (index ? rule->body.count && rule->body.items->subject ==
                                                                tree->nodes.items[index].predicate
                                      : !rule->body.count))
        text_printf(&text, " (%.1f%% right)", 100 * rule->right / rule->support);
    field_append(fields, "sets", json_taking(&text));
  }
}

static json_t *node_json(const Model *model, const ModelTree *tree, size_t index) {
  const ModelNode *node = &tree->nodes.items[index];
  json_t *fields = allocated(json_pack("{s[] s[]}", "sets", "children"));
  double rows = index ? model->concepts.items[node->predicate].rules.items->support : -1;
  if (rows >= 0)
    json_object_set_new(fields, "rows", json_real(rows));
  add_answers(fields, model, tree, index);
  for (int holds = 1; holds >= 0; holds--)
    if (node->children[holds]) {
      json_t *child = node_json(model, tree, node->children[holds]);
      json_object_set_new(child, "test", branch_phrase(model, node->test, holds));
      field_append(fields, "children", child);
    }
  return fields;
}

json_t *model_tree_json(const Model *model, const ModelTree *tree) {
  return node_json(model, tree, 0);
}

static void write_level(Text *text, const json_t *node, int depth) {
  JSON_EACH (set, json_object_get(node, "sets"))
    text_printf(text, "%*s%s %s\n", 2 * depth, "", depth ? "THEN" : "ALWAYS",
                json_string_value(set));
  JSON_EACH (child, json_object_get(node, "children")) {
    text_printf(text, "%*sIF %s", 2 * depth, "", field_text(child, "test"));
    if (json_object_get(child, "rows"))
      text_printf(text, " (%.10g row%s)", field_real(child, "rows"),
                  field_real(child, "rows") == 1 ? "" : "s");
    text_add(text, "\n");
    write_level(text, child, depth + 1);
  }
}

void write_tree_outline(Text *text, const json_t *node) { write_level(text, node, 0); }

Conditions tree_path(const Coverage *coverage, const ModelTree *tree, size_t row) {
  Conditions path = {0};
  for (const ModelNode *node = tree->nodes.items; node->children[1];) {
    bool holds = condition_holds(coverage, &node->test, row);
    VEC_PUSH(path, node->test);
    VEC_LAST(path).negated ^= !holds;
    if (!node->children[holds])
      break;
    node = &tree->nodes.items[node->children[holds]];
  }
  return path;
}
