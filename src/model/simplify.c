#include "model/simplify.h"

#include "base/numbers.h"

typedef struct {
  Model *model;
  const Numbers *whole;
  uint32_t *uses; /* of each concept, as a round begins */
  bool changed;
} Simplifier;

static MergeResult merge(Simplifier *simplifier, const Condition *a, const Condition *b,
                         MergeKind kind, Condition *merged) {
  bool whole =
      simplifier->whole && a->subject == b->subject && numbers_have(simplifier->whole, a->subject);
  return condition_merge(a, b, kind, whole, &simplifier->model->strings, merged);
}

static void remove_condition(Simplifier *simplifier, Conditions *body, size_t index) {
  memmove(body->items + index, body->items + index + 1,
          (--body->count - index) * sizeof *body->items);
  simplifier->changed = true;
}

static void remove_rule(Simplifier *simplifier, Concept *owner, size_t index) {
  VEC_FREE(owner->rules.items[index].body);
  memmove(owner->rules.items + index, owner->rules.items + index + 1,
          (--owner->rules.count - index) * sizeof *owner->rules.items);
  simplifier->changed = true;
}

/* Replaces a concept by its definition where that is shorter. False if the body cannot hold. */
static bool unfold_concept(Simplifier *simplifier, Conditions *body, size_t index) {
  Condition use = body->items[index];
  const Concept *used = &simplifier->model->concepts.items[use.subject];
  const Conditions *only = used->rules.count == 1 ? &used->rules.items->body : NULL;
  if (!used->rules.count || (only && !only->count)) {
    remove_condition(simplifier, body, index);
    return (only != NULL) != use.negated;
  }
  if (!only || used->target != NO_TARGET ||
      (only->count > 1 && (use.negated || simplifier->uses[use.subject] > 1)))
    return true;
  body->items[index] = only->items[0];
  body->items[index].negated ^= use.negated;
  VEC_APPEND(*body, only->items + 1, only->count - 1);
  VEC_EACH (copied, *only)
    if (copied->kind == IS_CONCEPT)
      simplifier->uses[copied->subject]++;
  simplifier->changed = true;
  return true;
}

/* False if the body cannot hold. */
static bool simplify_body(Simplifier *simplifier, Conditions *body) {
  for (size_t i = body->count; i--;)
    if (body->items[i].kind == IS_CONCEPT && !unfold_concept(simplifier, body, i))
      return false;
  for (size_t i = 0; i < body->count; i++)
    for (size_t j = body->count; --j > i;) {
      Condition merged;
      MergeResult result = merge(simplifier, &body->items[i], &body->items[j], BOTH, &merged);
      if (result == NEVER_HOLDS)
        return false;
      if (result == MERGED) {
        body->items[i] = merged;
        remove_condition(simplifier, body, j);
      }
    }
  return true;
}

static bool body_implies(Simplifier *simplifier, const Conditions *body, Condition wanted) {
  Condition merged;
  wanted.negated ^= true;
  VEC_EACH (condition, *body)
    if (merge(simplifier, condition, &wanted, BOTH, &merged) == NEVER_HOLDS)
      return true;
  return false;
}

/* The conditions of `body` that `other` does not imply: how many, and the last of them. */
static size_t count_unimplied(Simplifier *simplifier, const Conditions *body,
                              const Conditions *other, size_t *last) {
  size_t count = 0;
  for (size_t i = 0; i < body->count && count < 2; i++)
    if (!body_implies(simplifier, other, body->items[i])) {
      count++;
      *last = i;
    }
  return count;
}

/* Widens the first rule to hold wherever either does, if one rule can. */
static bool absorb_rule(Simplifier *simplifier, Conditions *first, Conditions *second) {
  size_t own = 0, other = 0;
  size_t unimplied = count_unimplied(simplifier, first, second, &own);
  if (unimplied != 1)
    return !unimplied;
  if (count_unimplied(simplifier, second, first, &other) != 1)
    return false;
  Condition merged;
  MergeResult result =
      merge(simplifier, &first->items[own], &second->items[other], EITHER, &merged);
  if (result == MERGED)
    first->items[own] = merged;
  if (result == ALWAYS_HOLDS)
    remove_condition(simplifier, first, own);
  return result != NOT_MERGED;
}

/* A rule that is all of a concept's uses gives way to that concept's rules. */
static void adopt_rules(Simplifier *simplifier, uint32_t owner, size_t index) {
  Model *model = simplifier->model;
  const Conditions *body = &model->concepts.items[owner].rules.items[index].body;
  if (body->count != 1 || body->items->kind != IS_CONCEPT || body->items->negated)
    return;
  const Concept *used = &model->concepts.items[body->items->subject];
  if (used->target != NO_TARGET || simplifier->uses[body->items->subject] > 1)
    return;
  remove_rule(simplifier, &model->concepts.items[owner], index);
  VEC_EACH (rule, used->rules)
    model_add_rule(model, owner, rule->body.items, rule->body.count);
}

static void simplify_concept(Simplifier *simplifier, uint32_t index) {
  Concept *owner = &simplifier->model->concepts.items[index];
  for (size_t i = owner->rules.count; i--;)
    if (!simplify_body(simplifier, &owner->rules.items[i].body))
      remove_rule(simplifier, owner, i);
    else
      adopt_rules(simplifier, index, i);
  for (size_t j = owner->rules.count; j--;)
    for (size_t i = 0; i < owner->rules.count; i++)
      if (i != j &&
          absorb_rule(simplifier, &owner->rules.items[i].body, &owner->rules.items[j].body)) {
        remove_rule(simplifier, owner, j);
        break;
      }
}

static void count_uses(const Model *model, uint32_t *uses, uint32_t weight_of_negation) {
  memset(uses, 0, model->concepts.count * sizeof *uses);
  VEC_EACH (index, model->order)
    VEC_EACH (rule, model->concepts.items[*index].rules)
      VEC_EACH (condition, rule->body)
        if (condition->kind == IS_CONCEPT)
          uses[condition->subject] += condition->negated ? weight_of_negation : 1;
}

void model_find_choices(Model *model) {
  uint32_t *uses = NEW(uint32_t, model->concepts.count);
  count_uses(model, uses, 2);
  VEC_EACH (index, model->order) {
    Concept *own = &model->concepts.items[*index];
    bool is_choice = own->target == NO_TARGET && uses[*index] == 1 && own->rules.count > 1;
    VEC_EACH (rule, own->rules)
      is_choice &= rule->body.count == 1 && !choice_in(model, rule->body.items);
    own->is_choice = is_choice;
  }
  free(uses);
  model_arrange(model);
}

void model_simplify(Model *model, const Numbers *whole) {
  Simplifier simplifier = {model, whole, NEW(uint32_t, model->concepts.count), true};
  while (model_arrange(model), simplifier.changed) {
    simplifier.changed = false;
    count_uses(model, simplifier.uses, 1);
    VEC_EACH (index, model->order)
      simplify_concept(&simplifier, *index);
  }
  free(simplifier.uses);
}

/* One condition can only stand for several as "none of them fails". */
static void shorten_body(Model *model, Conditions *body, size_t most) {
  size_t moved = most == 1 ? body->count : MIN(most, body->count - most + 1);
  uint32_t part = model_invent(model);
  if (most > 1)
    model_add_rule(model, part, body->items, moved);
  for (size_t i = 0; most == 1 && i < moved; i++)
    model_add_rule(model, part, &body->items[i], 1)->body.items->negated ^= true;
  memmove(body->items, body->items + moved, (body->count - moved) * sizeof *body->items);
  body->count -= moved;
  VEC_PUSH(*body, concept_condition(part, most == 1));
}

void model_limit_bodies(Model *model, size_t most) {
  VEC_EACH (index, model->order)
    for (size_t i = 0; i < model->concepts.items[*index].rules.count; i++) {
      Conditions *body = &model->concepts.items[*index].rules.items[i].body;
      while (body->count > most)
        shorten_body(model, body, most);
    }
  model_arrange(model);
}
