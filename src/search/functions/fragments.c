#include "search/functions/fragments.h"

/* Conditions that hold at the same points may differ in what they can share with a rule. */
enum { LIKE_CONDITIONS = 4, MOST_CONDITIONS = 2000, MOST_UNFINISHED = 500 };
/* Nanoseconds. */
enum { COMPARISON_WORK = 3, DRAFT_WORK = 2000 };

void fragments_free(Fragments *fragments) {
  VEC_FREE(fragments->conditions);
  VEC_FREE(fragments->unfinished);
  VEC_FREE(fragments->rules);
  space_scratch_free(&fragments->scratch);
}

static void charge(const Fragments *fragments, const FragmentList *compared) {
  fragments->expressions->calls->work += COMPARISON_WORK * (long)compared->count;
}

static uint32_t inputs_read(const ExpressionStore *expressions, const ApplicationSet *needs) {
  uint32_t reads = 0;
  for (size_t n = 0; n < needs->count; n++) {
    const Application *application = &expressions->applications.items[needs->members[n]];
    for (size_t i = 0; i < application->operation->operands; i++)
      reads |= application->operands[i] < expressions->inputs ? 1U << application->operands[i] : 0;
  }
  return reads;
}

static uint32_t inputs_unread(const Fragments *fragments, const Fragment *fragment) {
  uint32_t all = (uint32_t)low_bits(fragments->expressions->inputs);
  return fragments->space->task->limits.non_datalog ? 0 : all & ~fragment->reads;
}

static Word wrong_points(const Fragments *fragments, const Fragment *fragment) {
  const FunctionPoints *points = fragments->expressions->points;
  Word wrong = 0;
  EACH_BIT (point, fragment->gives == points->outputs ? fragment->holds & ~fragment->right : 0) {
    Term outputs[MAX_ARITY] = {0};
    EACH_BIT (i, fragment->gives)
      outputs[i] = expression_value(fragments->expressions, fragment->outputs[i], point);
    wrong |= (Word)point_forbids(points, point, outputs) << point;
  }
  return wrong;
}

static bool is_outdone(const Fragments *fragments, const FragmentList *others,
                       const Fragment *fragment) {
  charge(fragments, others);
  VEC_EACH (other, *others)
    if (!(fragment->right & ~other->right) && other->needs.count <= fragment->needs.count &&
        (others == &fragments->rules ||
         (other->gives == fragment->gives && !(other->wrong & ~fragment->wrong) &&
          !(fragment->reads & ~other->reads))))
      return true;
  return false;
}

static void add_fragment(Fragments *fragments, const Fragment *fragment);

static bool mends(const Fragments *fragments, const Fragment *piece, const Fragment *fragment) {
  if (!(fragment->right & piece->right) || fragment->gives & piece->gives ||
      fragment->equation_count + piece->equation_count > MOST_EQUATIONS)
    return false;
  return piece->gives || fragment->wrong & ~piece->holds ||
         (fragment->gives == fragments->expressions->points->outputs && !fragment->wrong &&
          inputs_unread(fragments, fragment) & piece->reads);
}

/* Both are copied, since the lists may grow. */
static void join(Fragments *fragments, Fragment fragment, Fragment piece) {
  const ExpressionStore *expressions = fragments->expressions;
  if (!application_sets_unite(expressions, &fragment.needs, &piece.needs, &fragment.needs))
    return;
  for (size_t i = 0; i < piece.equation_count; i++)
    memcpy(fragment.equations[fragment.equation_count++], piece.equations[i],
           sizeof *piece.equations);
  if (fragment.needs.count > expressions->most_applications ||
      fragment.needs.results > expressions->most_results + fragment.equation_count)
    return;
  EACH_BIT (i, piece.gives)
    fragment.outputs[i] = piece.outputs[i];
  fragment.gives |= piece.gives;
  fragment.reads |= piece.reads;
  fragment.holds &= piece.holds;
  fragment.right &= piece.right;
  fragment.wrong = piece.gives ? wrong_points(fragments, &fragment) : fragment.wrong & piece.holds;
  add_fragment(fragments, &fragment);
}

static void join_with_each(Fragments *fragments, const Fragment *fragment,
                           const FragmentList *pieces) {
  charge(fragments, pieces);
  for (size_t i = 0, count = pieces->count; i < count; i++)
    if (mends(fragments, &pieces->items[i], fragment))
      join(fragments, *fragment, pieces->items[i]);
}

static void add_rule(Fragments *fragments, const Fragment *rule) {
  fragments->expressions->calls->work += DRAFT_WORK;
  if (!fragment_draft(fragments, rule, &(Draft){0}))
    return;
  size_t kept = 0;
  VEC_EACH (other, fragments->rules)
    if (other->right & ~rule->right || other->needs.count < rule->needs.count)
      fragments->rules.items[kept++] = *other;
  fragments->rules.count = kept;
  VEC_PUSH(fragments->rules, *rule);
  fragments->kept++;
  fragments->new_rules = true;
}

/* A full list makes room for a fragment that is right more often than one of its own. */
static bool add_unfinished(Fragments *fragments, const Fragment *fragment) {
  FragmentList *list = &fragments->unfinished;
  if (list->count < MOST_UNFINISHED) {
    VEC_PUSH(*list, *fragment);
    return true;
  }
  Fragment *worst = list->items;
  VEC_EACH (other, *list)
    worst = count_bits(other->right) <= count_bits(worst->right) ? other : worst;
  bool better = count_bits(fragment->right) > count_bits(worst->right);
  if (better)
    *worst = *fragment;
  return better;
}

static void add_fragment(Fragments *fragments, const Fragment *fragment) {
  if (is_outdone(fragments, &fragments->rules, fragment))
    return;
  bool gives_all = fragment->gives == fragments->expressions->points->outputs;
  if (gives_all && !fragment->wrong && !inputs_unread(fragments, fragment)) {
    add_rule(fragments, fragment);
    return;
  }
  if (is_outdone(fragments, &fragments->unfinished, fragment) ||
      !add_unfinished(fragments, fragment))
    return;
  fragments->kept++;
  fragments->wants_conditions |= fragment->wrong != 0;
  join_with_each(fragments, fragment, gives_all ? &fragments->conditions : &fragments->unfinished);
}

static void add_output(Fragments *fragments, uint32_t expression, size_t position) {
  ExpressionStore *expressions = fragments->expressions;
  const FunctionPoints *points = expressions->points;
  Fragment fragment = {expressions->all.items[expression].needs, .gives = (Mode)BIT(position)};
  for (size_t point = 0; point < points->points.count; point++) {
    Term value = expression_value(expressions, expression, point);
    if (value == NOT_A_FUNCTION)
      return;
    fragment.holds |= (Word)is_value(value) << point;
    fragment.right |= (Word)(value == points->points.items[point].args[position]) << point;
  }
  fragment.right &= points->positive;
  if (!fragment.right)
    return;
  fragment.outputs[position] = expression;
  fragment.reads = inputs_read(expressions, &fragment.needs);
  fragment.wrong = wrong_points(fragments, &fragment);
  add_fragment(fragments, &fragment);
}

void fragments_add_result(Fragments *fragments, uint32_t expression) {
  const FunctionPoints *points = fragments->expressions->points;
  const Term *types = points->task->signatures.items[points->target->signature].types;
  EACH_BIT (i, points->outputs)
    if (types_agree(types[i], fragments->expressions->all.items[expression].type))
      add_output(fragments, expression, i);
}

void fragments_add_condition(Fragments *fragments, Fragment condition) {
  const ExpressionStore *expressions = fragments->expressions;
  condition.right = condition.holds & expressions->points->positive;
  condition.reads = inputs_read(expressions, &condition.needs);
  if (!condition.right || !condition.reads || fragments->conditions.count == MOST_CONDITIONS)
    return;
  size_t alike = 0;
  charge(fragments, &fragments->conditions);
  VEC_EACH (other, fragments->conditions)
    if (other->holds == condition.holds && other->reads == condition.reads &&
        other->needs.count <= condition.needs.count && ++alike == LIKE_CONDITIONS)
      return;
  VEC_PUSH(fragments->conditions, condition);
  fragments->kept++;
  charge(fragments, &fragments->unfinished);
  for (size_t i = 0, count = fragments->unfinished.count; i < count; i++)
    if (mends(fragments, &condition, &fragments->unfinished.items[i]))
      join(fragments, fragments->unfinished.items[i], condition);
}
