#include "eval/procedure.h"

typedef struct {
  Database *database;
  const Rule *rule;
  CallStyle style;
  Arena *arena;
  VarSet bound, settled;
} Compiler;

static const Plan *keep_plan(const Compiler *compiler, const Plan *plan) {
  _Static_assert(offsetof(Plan, steps) + sizeof plan->steps == sizeof *plan, "steps come last");
  return arena_copy(compiler->arena, plan, 1, offsetof(Plan, steps) + plan->length * sizeof(Step));
}

static const Plan *plan_part(const Compiler *compiler, uint32_t chosen) {
  Plan plan;
  if (compiler->style.as_prolog)
    plan_in_order(compiler->database, compiler->rule, chosen, compiler->bound, &plan);
  else if (!plan_fastest(compiler->database, compiler->rule, chosen, compiler->bound, &plan))
    return NULL;
  return keep_plan(compiler, &plan);
}

static VarSet read_from(const Compiler *compiler, size_t first) {
  VarSet vars = compiler->style.once ? 0 : rule_head_vars(compiler->rule);
  for (size_t i = first; i < compiler->rule->length; i++)
    vars |= literal_vars(&compiler->rule->body[i]);
  return vars;
}

static void compile_plans(Compiler *compiler, size_t first, size_t end, BodySegment *segment) {
  const Rule *rule = compiler->rule;
  uint32_t members = (uint32_t)(low_bits(end) & ~low_bits(first));
  VarSet vars = 0;
  EACH_BIT (i, members)
    vars |= literal_vars(&rule->body[i]);
  VarSet wanted = read_from(compiler, end) & ~compiler->bound;
  segment->needed = end == rule->length ? wanted : wanted & vars;
  uint32_t tests = 0;
  if (!compiler->style.as_prolog) {
    Rule part = *rule;
    part.length = (uint8_t)end;
    tests = members & ~rule_component(&part, segment->needed, compiler->bound);
  }
  segment->tests = tests ? plan_part(compiler, tests) : NULL;
  segment->plan = !tests || segment->tests ? plan_part(compiler, members & ~tests) : NULL;
  compiler->bound |= vars;
  segment->settled = compiler->settled |= vars;
}

/* The segments are then planned for `unguarded`. */
static const Plan *compile_guard(Compiler *compiler, Rule *unguarded) {
  Plan plan;
  plan_fastest(compiler->database, compiler->rule, 0, compiler->bound, &plan);
  compiler->bound |= plan.steps[0].binds;
  *unguarded = *compiler->rule;
  unguarded->guard = 0;
  compiler->rule = unguarded;
  return keep_plan(compiler, &plan);
}

static void compile_call(Compiler *compiler, size_t index, BodySegment *segment) {
  const Literal *call = segment->call =
      arena_copy(compiler->arena, &compiler->rule->body[index], 1, sizeof *call);
  Mode mode = literal_mode(call, compiler->bound);
  segment->answered = literal_vars(call) & ~compiler->bound;
  bool repeats = count_bits(segment->answered) + count_bits(mode) < call->arity;
  bool read = segment->answered & read_from(compiler, index + 1);
  segment->style = (CallStyle){mode, !read && !repeats, compiler->style.as_prolog};
  if (segment->answered && literal_is_negated(compiler->database, call))
    segment->plan = NULL;
  compiler->bound |= segment->answered;
  compiler->settled |= literal_vars(call);
}

static CompiledRule *compile(Database *database, Callable *callable, const Rule *rule,
                             CallStyle style) {
  const Signature *head = &database_predicate(database, &rule->head)->signature;
  Compiler compiler = {database,    rule,
                       style,       callable->arena,
                       style.bound, style.bound & (head->directed ? head->inputs : ~0U)};
  size_t count = 1;
  for (size_t i = 0; i < rule->length; i++)
    count += literal_is_call(database, &rule->body[i]);
  CompiledRule *procedure =
      arena_allocate(callable->arena, 1, sizeof *procedure + count * sizeof(BodySegment));
  *procedure = (CompiledRule){callable->procedures, style, NULL};
  Rule unguarded;
  if (rule->guard)
    procedure->guard = compile_guard(&compiler, &unguarded);
  for (size_t n = 0, first = 0; n < count; n++) {
    size_t end = first;
    while (end < rule->length && !literal_is_call(database, &rule->body[end]))
      end++;
    procedure->segments[n] = (BodySegment){0};
    compile_plans(&compiler, first, end, &procedure->segments[n]);
    if (end < rule->length)
      compile_call(&compiler, end, &procedure->segments[n]);
    first = end + 1;
  }
  return procedure;
}

static bool can_run(const Database *database, const Literal *literal, VarSet bound) {
  if (literal_is_call(database, literal))
    return !literal_is_negated(database, literal) || !(literal_vars(literal) & ~bound);
  return predicate_usable(database_predicate(database, literal), literal_mode(literal, bound));
}

/* The next literal to run: the first of the background's that can, or else the first call. */
static Literal *next_to_run(const Database *database, Literal *first, Literal *end, VarSet bound) {
  for (int calls = 0; calls < 2; calls++)
    for (Literal *literal = first; literal < end; literal++)
      if (literal_is_call(database, literal) == calls && can_run(database, literal, bound))
        return literal;
  return NULL;
}

/* Returns false if no order runs with only these variables bound. */
static bool order_for_mode(const Database *database, Rule *rule, VarSet bound) {
  bound |= rule->guard ? database->predicates.items[rule->guard]->fixed : 0;
  for (Literal *next = rule->body, *end = next + rule->length; next < end; next++) {
    Literal *found = next_to_run(database, next, end, bound);
    if (!found)
      return false;
    Literal chosen = *found;
    memmove(next + 1, next, (size_t)(found - next) * sizeof *next);
    *next = chosen;
    bound |= literal_vars(next);
  }
  return true;
}

static bool is_planned(const CompiledRule *procedure) {
  const BodySegment *segment = procedure->segments;
  while (segment->plan && segment->call)
    segment++;
  return segment->plan;
}

/* The body is in an order for a call that binds every input. Where a call binds less, a literal may
 * have to wait for a later call's answer. The answers do not depend on the order. */
const CompiledRule *procedure_compile(Database *database, Callable *callable, CallStyle style) {
  CompiledRule *procedure = compile(database, callable, &callable->rule, style);
  if (callable->calls && !style.as_prolog && !is_planned(procedure)) {
    Rule reordered = callable->rule;
    if (order_for_mode(database, &reordered, style.bound))
      procedure = compile(database, callable, &reordered, style);
  }
  return callable->procedures = procedure;
}
