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
  if (!compiler->style.as_prolog)
    return plan_fastest(compiler->database, compiler->rule, chosen, compiler->bound, &plan)
               ? keep_plan(compiler, &plan)
               : NULL;
  plan.length = 0;
  VarSet bound = plan.given = compiler->bound;
  EACH_BIT (i, chosen) {
    step_compile(compiler->database, &compiler->rule->body[i], bound, &plan.steps[plan.length]);
    bound |= plan.steps[plan.length++].binds;
  }
  return keep_plan(compiler, &plan);
}

static VarSet read_from(const Compiler *compiler, size_t first) {
  VarSet vars = compiler->style.once ? 0 : rule_head_vars(compiler->rule);
  for (size_t i = first; i < compiler->rule->length; i++)
    vars |= literal_vars(&compiler->rule->body[i]);
  return vars;
}

static void compile_plans(Compiler *compiler, size_t first, size_t end, Stage *stage) {
  const Rule *rule = compiler->rule;
  uint32_t members = (uint32_t)(low_bits(end) & ~low_bits(first));
  VarSet vars = 0;
  EACH_BIT (i, members)
    vars |= literal_vars(&rule->body[i]);
  VarSet wanted = read_from(compiler, end) & ~compiler->bound;
  stage->needed = end == rule->length ? wanted : wanted & vars;
  uint32_t tests = 0;
  if (!compiler->style.as_prolog) {
    Rule part = *rule;
    part.length = (uint8_t)end;
    tests = members & ~rule_component(&part, stage->needed, compiler->bound);
  }
  stage->tests = tests ? plan_part(compiler, tests) : NULL;
  stage->plan = !tests || stage->tests ? plan_part(compiler, members & ~tests) : NULL;
  compiler->bound |= vars;
  stage->settled = compiler->settled |= vars;
}

/* The stages are then planned for `unguarded`. */
static const Plan *compile_guard(Compiler *compiler, Rule *unguarded) {
  Plan plan;
  plan_fastest(compiler->database, compiler->rule, 0, compiler->bound, &plan);
  compiler->bound |= plan.steps[0].binds;
  *unguarded = *compiler->rule;
  unguarded->guard = 0;
  compiler->rule = unguarded;
  return keep_plan(compiler, &plan);
}

static void compile_call(Compiler *compiler, size_t index, Stage *stage) {
  const Literal *call = stage->call =
      arena_copy(compiler->arena, &compiler->rule->body[index], 1, sizeof *call);
  Mode mode = literal_mode(call, compiler->bound);
  stage->answered = literal_vars(call) & ~compiler->bound;
  bool repeats = count_bits(stage->answered) + count_bits(mode) < call->arity;
  bool read = stage->answered & read_from(compiler, index + 1);
  stage->style = (CallStyle){mode, !read && !repeats, compiler->style.as_prolog};
  if (stage->answered && literal_is_negated(compiler->database, call))
    stage->plan = NULL;
  compiler->bound |= stage->answered;
  compiler->settled |= literal_vars(call);
}

const Procedure *procedure_compile(Database *database, Callable *callable, CallStyle style) {
  const Rule *rule = &callable->rule;
  const Signature *head = &database_predicate(database, &rule->head)->signature;
  Compiler compiler = {database,    rule,
                       style,       callable->arena,
                       style.bound, style.bound & (head->directed ? head->inputs : ~0U)};
  size_t count = 1;
  for (size_t i = 0; i < rule->length; i++)
    count += literal_is_call(database, &rule->body[i]);
  Procedure *procedure =
      arena_allocate(callable->arena, 1, sizeof *procedure + count * sizeof(Stage));
  *procedure = (Procedure){callable->procedures, style, NULL};
  Rule unguarded;
  if (rule->guard)
    procedure->guard = compile_guard(&compiler, &unguarded);
  for (size_t n = 0, first = 0; n < count; n++) {
    size_t end = first;
    while (end < rule->length && !literal_is_call(database, &rule->body[end]))
      end++;
    procedure->stages[n] = (Stage){0};
    compile_plans(&compiler, first, end, &procedure->stages[n]);
    if (end < rule->length)
      compile_call(&compiler, end, &procedure->stages[n]);
    first = end + 1;
  }
  return callable->procedures = procedure;
}
