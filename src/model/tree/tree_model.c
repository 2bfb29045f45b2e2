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

/* Without conditions, every number starts from 0, or from the root's if that is a leaf. */
static void add_values(Model *model, const ModelTree *tree, size_t index, const Condition *node) {
  bool is_leaf = !tree->nodes.items[index].children[1];
  Awards awards = {0};
  for (uint32_t t = 0; t < model->targets.count && (is_leaf || !index); t++)
    if (model->targets.items[t].kind == NUMERIC)
      VEC_PUSH(awards, (Award){t, 0, is_leaf ? node_values(model, tree, index)[t] : 0});
  if (awards.count)
    model_add_points(model, node, index > 0, awards.items, awards.count);
  VEC_FREE(awards);
}

static void add_node(Model *model, ModelTree *tree, size_t index) {
  const ModelNode *node = &tree->nodes.items[index];
  Condition body[] = {concept_condition(node->predicate, false), node->test};
  size_t skipped = !index;
  add_values(model, tree, index, body);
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
    if (is_invented(&model->concepts.items[*index])) {
      char *name = format_string("node%zu", ++number);
      model->concepts.items[*index].name = model_string(model, name);
      free(name);
    }
}

uint32_t model_tree_add_node(const Model *model, ModelTree *tree) {
  VEC_PUSH(tree->nodes, (ModelNode){0});
  for (size_t t = 0; t < model->targets.count; t++) {
    VEC_PUSH(tree->answers, NO_ANSWER);
    VEC_PUSH(tree->values, NAN);
  }
  return (uint32_t)tree->nodes.count - 1;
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
  if (own->rules.count != 1 || is_risk_factor(own) ||
      !find_parent(&own->rules.items->body, 1, nodes, &above))
    return false;
  nodes[index] = model_tree_add_node(model, tree);
  VEC_LAST(tree->nodes).predicate = index;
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

static bool read_values(const Model *model, ModelTree *tree, const Concept *owner,
                        const uint32_t *nodes) {
  uint32_t node;
  bool read = find_parent(&owner->rules.items->body, 0, nodes, &node) &&
              !tree->nodes.items[node].children[1];
  VEC_EACH (award, owner->awards) {
    double *value = node_values(model, tree, node) + award->target;
    read = read && isnan(*value) && points_for(&model->base, award->target, 0) == 0;
    *value = award->points;
  }
  return read;
}

bool model_as_tree(const Model *model, ModelTree *tree) {
  *tree = (ModelTree){0};
  model_tree_add_node(model, tree);
  uint32_t *nodes = NEW(uint32_t, model->concepts.count);
  bool is_tree = !model_has(model, BY_POINTS);
  VEC_EACH (index, model->order)
    if (is_tree && is_invented(&model->concepts.items[*index]))
      is_tree = read_node(model, tree, *index, nodes);
  VEC_EACH (index, model->order) {
    const Concept *own = &model->concepts.items[*index];
    if (is_tree && !is_invented(own))
      is_tree = own->awards.count ? read_values(model, tree, own, nodes)
                                  : read_class(model, tree, *index, nodes);
  }
  free(nodes);
  if (is_tree && tree->nodes.count > 1)
    return true;
  model_tree_free(tree);
  return false;
}

void model_tree_free(ModelTree *tree) {
  VEC_FREE(tree->nodes);
  VEC_FREE(tree->answers);
  VEC_FREE(tree->values);
}
