#include "model/tree/tree_model.h"

/* Stands for a target on which the leaves below a node differ. */
#define MIXED (NO_ANSWER - 1)

static void raise_answers(const Model *model, ModelTree *tree) {
  for (size_t index = tree->nodes.count; index--;) {
    const uint32_t *children = tree->nodes.items[index].children;
    for (size_t t = 0; children[1] && t < model->targets.count; t++) {
      uint32_t *no = node_answers(model, tree, children[0]) + t;
      uint32_t *yes = node_answers(model, tree, children[1]) + t;
      /* One target keeps its leaves, as their probabilities differ. */
      bool agree = *no == *yes && model->targets.count > 1;
      node_answers(model, tree, index)[t] = agree ? *yes : MIXED;
      if (agree)
        *no = *yes = MIXED;
    }
  }
}

static void add_node(Model *model, ModelTree *tree, size_t index) {
  const ModelNode *node = &tree->nodes.items[index];
  Condition body[] = {concept_condition(node->predicate, false), node->test};
  size_t skipped = !index;
  for (size_t t = 0; t < model->targets.count; t++)
    if (node_answers(model, tree, index)[t] < MIXED)
      model_add_rule(model, node_answers(model, tree, index)[t], body, 1 - skipped);
  for (int holds = 1; node->children[1] && holds >= 0; holds--) {
    uint32_t child = tree->nodes.items[node->children[holds]].predicate = model_invent(model);
    model_add_rule(model, child, body + skipped, 2 - skipped);
    body[1] = concept_condition(child, true);
  }
  for (int holds = 1; node->children[1] && holds >= 0; holds--)
    add_node(model, tree, node->children[holds]);
}

void model_add_tree(Model *model, ModelTree *tree) {
  raise_answers(model, tree);
  add_node(model, tree, 0);
  model_arrange(model);
  size_t number = 1;
  VEC_EACH (index, model->order)
    if (model->concepts.items[*index].target == NO_TARGET) {
      char *name = format_string("node%zu", ++number);
      model->concepts.items[*index].name = model_string(model, name);
      free(name);
    }
}

static size_t add_empty_node(const Model *model, ModelTree *tree, uint32_t predicate) {
  VEC_PUSH(tree->nodes, (ModelNode){.predicate = predicate});
  for (size_t t = 0; t < model->targets.count; t++)
    VEC_PUSH(tree->answers, NO_ANSWER);
  return tree->nodes.count - 1;
}

/* `nodes` gives each concept's node, or 0. */
static bool find_parent(const Conditions *body, size_t others, const uint32_t *nodes,
                        uint32_t *parent) {
  *parent = 0;
  if (body->count == others + 1 && body->items->kind == IS_CONCEPT && !body->items->negated)
    *parent = nodes[body->items->subject];
  return body->count == others || *parent;
}

static bool read_node(const Model *model, ModelTree *tree, uint32_t index, uint32_t *nodes) {
  const Concept *own = &model->concepts.items[index];
  uint32_t above;
  if (own->rules.count != 1 || !find_parent(&own->rules.items->body, 1, nodes, &above))
    return false;
  nodes[index] = (uint32_t)add_empty_node(model, tree, index);
  ModelNode *parent = &tree->nodes.items[above];
  Condition last = VEC_LAST(own->rules.items->body);
  bool holds = last.kind != IS_CONCEPT;
  if (parent->children[holds] || (!holds && (!last.negated || !parent->children[1] ||
                                             nodes[last.subject] != parent->children[1])))
    return false;
  parent->children[holds] = nodes[index];
  parent->test = holds ? last : parent->test;
  return true;
}

static bool read_class(const Model *model, ModelTree *tree, uint32_t index, const uint32_t *nodes) {
  const Concept *class = &model->concepts.items[index];
  VEC_EACH (rule, class->rules) {
    uint32_t node;
    if (!find_parent(&rule->body, 0, nodes, &node) ||
        node_answers(model, tree, node)[class->target] != NO_ANSWER)
      return false;
    node_answers(model, tree, node)[class->target] = index;
  }
  return true;
}

bool model_as_tree(const Model *model, ModelTree *tree) {
  *tree = (ModelTree){0};
  add_empty_node(model, tree, 0);
  uint32_t *nodes = NEW(uint32_t, model->concepts.count);
  bool is_tree = true;
  VEC_EACH (index, model->order)
    is_tree = is_tree && (model->concepts.items[*index].target == NO_TARGET
                              ? read_node(model, tree, *index, nodes)
                              : read_class(model, tree, *index, nodes));
  free(nodes);
  if (is_tree && tree->nodes.count > 1)
    return true;
  model_tree_free(tree);
  return false;
}

void model_tree_free(ModelTree *tree) {
  VEC_FREE(tree->nodes);
  VEC_FREE(tree->answers);
}
