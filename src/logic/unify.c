#include "logic/unify.h"

uint32_t count_variables(const Terms *terms, const Term *items, size_t count) {
  uint32_t variables = 0;
  for (size_t i = 0; i < count; i++)
    if (term_is_open(items[i])) {
      const TermNode *node = term_node(terms, items[i]);
      uint32_t within = node->kind == TERM_VARIABLE
                            ? (uint32_t)node->integer + 1
                            : count_variables(terms, node->args, node->length);
      variables = MAX(variables, within);
    }
  return variables;
}

uint32_t unifier_frame(Unifier *unifier, size_t variables) {
  uint32_t frame = (uint32_t)unifier->cells.count;
  while (variables--)
    VEC_PUSH(unifier->cells, (Instance){0});
  return frame;
}

void unifier_undo(Unifier *unifier, UnifierMark mark) {
  while (unifier->trail.count > mark.trail)
    unifier->cells.items[unifier->trail.items[--unifier->trail.count]].term = NO_TERM;
  unifier->cells.count = mark.cells;
}

enum { NOT_A_VARIABLE = -1 };

/* Follows bindings; returns the cell if that ends at an unbound variable. */
static inline int64_t follow(const Unifier *unifier, Instance *instance) {
  while (term_is_open(instance->term)) {
    const TermNode *node = term_node(unifier->terms, instance->term);
    if (node->kind != TERM_VARIABLE)
      break;
    int64_t cell = instance->frame + node->integer;
    if (!unifier->cells.items[cell].term)
      return cell;
    *instance = unifier->cells.items[cell];
  }
  return NOT_A_VARIABLE;
}

Instance unifier_follow(const Unifier *unifier, Instance instance) {
  follow(unifier, &instance);
  return instance;
}

bool unifier_is_ground(const Unifier *unifier, Instance instance) {
  if (follow(unifier, &instance) != NOT_A_VARIABLE)
    return false;
  if (!term_is_open(instance.term))
    return true;
  const TermNode *node = term_node(unifier->terms, instance.term);
  for (size_t i = 0; i < node->length; i++)
    if (!unifier_is_ground(unifier, (Instance){node->args[i], instance.frame}))
      return false;
  return true;
}

static bool occurs(const Unifier *unifier, int64_t cell, Instance instance) {
  if (follow(unifier, &instance) == cell)
    return true;
  if (!term_is_open(instance.term))
    return false;
  const Term *args = term_args(unifier->terms, instance.term);
  for (size_t i = term_arity(unifier->terms, instance.term); i--;)
    if (occurs(unifier, cell, (Instance){args[i], instance.frame}))
      return true;
  return false;
}

static bool bind(Unifier *unifier, int64_t cell, Instance value) {
  if (occurs(unifier, cell, value)) {
    unifier->met_cycle = true;
    return false;
  }
  unifier->cells.items[cell] = value;
  VEC_PUSH(unifier->trail, (uint32_t)cell);
  return true;
}

bool unify(Unifier *unifier, Instance a, Instance b) {
  int64_t left = follow(unifier, &a), right = follow(unifier, &b);
  /* Of two variables the younger is bound, or else a recursion would build a long chain of them. */
  if (left != NOT_A_VARIABLE && left >= right)
    return left == right || bind(unifier, left, b);
  if (right != NOT_A_VARIABLE)
    return bind(unifier, right, a);
  if (!term_is_open(a.term | b.term))
    return a.term == b.term;
  const Terms *terms = unifier->terms;
  uint32_t arity = term_arity(terms, a.term);
  if (term_name(terms, a.term) != term_name(terms, b.term) || term_arity(terms, b.term) != arity)
    return false;
  const Term *x = term_args(terms, a.term), *y = term_args(terms, b.term);
  for (size_t i = 0; i < arity; i++)
    if (!unify(unifier, (Instance){x[i], a.frame}, (Instance){y[i], b.frame}))
      return false;
  return true;
}

static Term renamed_variable(Unifier *unifier, uint32_t cell) {
  uint32_t number = 0;
  while (number < unifier->renamed.count && unifier->renamed.items[number] != cell)
    number++;
  if (number == unifier->renamed.count)
    VEC_PUSH(unifier->renamed, cell);
  return term_variable(unifier->terms, number);
}

static Term resolve(Unifier *unifier, Instance instance) {
  int64_t cell = follow(unifier, &instance);
  if (cell != NOT_A_VARIABLE)
    return renamed_variable(unifier, (uint32_t)cell);
  if (!term_is_open(instance.term))
    return instance.term;
  const TermNode *node = term_node(unifier->terms, instance.term);
  Term few[8] = {0}, *args = node->length <= COUNT_OF(few) ? few : NEW(Term, node->length);
  bool changed = false;
  for (size_t i = 0; i < node->length; i++) {
    Term arg = node->args[i];
    args[i] = term_is_open(arg) ? resolve(unifier, (Instance){arg, instance.frame}) : arg;
    changed |= args[i] != arg;
  }
  Term resolved =
      changed ? term_compound(unifier->terms, node->name, args, node->length) : instance.term;
  if (args != few)
    free(args);
  return resolved;
}

void unifier_resolve(Unifier *unifier, const Instance *instances, size_t count, Term *results) {
  unifier->renamed.count = 0;
  for (size_t i = 0; i < count; i++)
    results[i] = resolve(unifier, instances[i]);
}

void unifier_free(Unifier *unifier) {
  VEC_FREE(unifier->cells);
  VEC_FREE(unifier->trail);
  VEC_FREE(unifier->renamed);
}
