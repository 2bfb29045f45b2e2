/* From a fragment to a rule of the space. */
#include "search/functions/fragments.h"

#include "space/aleph_hooks.h"
#include "space/definition.h"

typedef struct {
  const Fragment *fragment;
  Rule rule;
  size_t count;
  struct {
    uint32_t expression;
    uint8_t variable;
  } items[MAX_ARITY + MOST_APPLICATIONS * MOST_RESULTS];
} VariableNames;

static uint32_t representative(const Fragment *fragment, uint32_t expression) {
  for (size_t round = 0; round < fragment->equation_count; round++)
    for (size_t i = 0; i < fragment->equation_count; i++)
      if (expression == MAX(fragment->equations[i][0], fragment->equations[i][1]))
        expression = MIN(fragment->equations[i][0], fragment->equations[i][1]);
  return expression;
}

/* An expression that has no variable yet gets the next. */
static uint8_t variable_of(VariableNames *names, uint32_t expression) {
  expression = representative(names->fragment, expression);
  VEC_EACH (name, *names)
    if (name->expression == expression)
      return name->variable;
  names->items[names->count].expression = expression;
  return names->items[names->count++].variable = names->rule.variables++;
}

/* Where the order of calls matters, binding the results is a predicate of its own. */
static uint32_t binding_predicate(const Database *database, const Predicate *predicate, Mode mode) {
  if (!predicate_usable(predicate, mode))
    VEC_EACH (each, database->predicates)
      if (has_fixed_mode(*each) && (*each)->called == predicate && (*each)->call_mode == mode)
        return (*each)->id;
  return predicate->id;
}

static void add_literal(VariableNames *names, const Database *database,
                        const Application *application) {
  const Operation *operation = application->operation;
  const Predicate *predicate = operation->predicate;
  Literal literal = {.arity = predicate->signature.arity};
  uint8_t known = names->rule.variables;
  for (size_t i = 0; i < operation->operands; i++)
    literal.args[operation->operand_at[i]] = variable_of(names, application->operands[i]);
  for (uint32_t i = 0; i < operation->results; i++)
    literal.args[operation->result_at[i]] = variable_of(names, application->first_result + i);
  literal.predicate =
      binding_predicate(database, predicate, literal_mode(&literal, (VarSet)low_bits(known)));
  names->rule.body[names->rule.length++] = literal;
}

bool fragment_draft(Fragments *fragments, const Fragment *fragment, Draft *draft) {
  const ExpressionStore *expressions = fragments->expressions;
  const FunctionPoints *points = expressions->points;
  size_t arity = count_bits(points->inputs | points->outputs);
  VariableNames names = {fragment,
                         .rule = {.head = head_literal(points->target->signature, arity)}};
  for (uint32_t i = 0, input = 0; i < arity; i++)
    if (variable_of(&names, points->inputs >> i & 1 ? input++ : fragment->outputs[i]) != i)
      return false;
  for (size_t i = 0; i < fragment->needs.count; i++)
    add_literal(&names, fragments->space->database,
                &expressions->applications.items[fragment->needs.members[i]]);
  const Space *space = fragments->space;
  return names.rule.variables <= MAX_VARS && draft_of_rule(space, &names.rule, draft) &&
         space_contains(space, &fragments->scratch, draft, 1) &&
         order_for_hooks(space, &draft->rule);
}
