#include "search/recursive/needless_inventions.h"

#include "eval/procedure.h"
#include "search/proof_scope.h"

/* With both negation and recursion, a predicate that only calls itself is a way to say "true". */
bool inventions_may_be_rewritten(const Space *space) {
  const Task *task = space->task;
  return task->targets.count == 1 && !task->forms.count && !task->callers.count &&
         !(task_features(task) & ~(FEATURE_NEGATION | FEATURE_SIZE_BOUNDS)) &&
         !task->limits.non_datalog && !task->run->options.functional_test &&
         !(task->limits.recursion && space->narrowing.negation) && !space->has_fixed_modes &&
         !space->any_once;
}

static const Signature *declaration_of(const CallGraph *graph, size_t head) {
  return &graph->declarations[head - 1]->signature;
}

/* One literal that adds no variable only renames, so it takes a wider literal, or two. Calling a
 * further invention would cost more than that. */
unsigned least_definition(const Space *space, const CallGraph *graph, size_t head) {
  unsigned widest = space->widest_literal;
  EACH_BIT (other, graph->used & ~BIT(0))
    widest = MAX(widest, declaration_of(graph, other)->arity);
  return declaration_of(graph, head)->arity < widest ? 2 : 3;
}

/* What the calls of one invention make of its arguments. Each set only grows with the program. */
typedef struct {
  Mode differing[MAX_ARITY]; /* the positions that some call gives another variable than this one */
  Mode read;                 /* some call's variable is in the head or another literal */
  Mode computed;             /* nothing but calls binds some call's variable */
  unsigned rules;
  bool called, renames;
} InventionUse;

/* A literal that may leave a value open, or make up ever new ones for a recursion, may have to come
 * after the call. */
static bool binds_safely(const Space *space, const Rule *rule, const Literal *literal,
                         VarSet safe) {
  const Predicate *predicate = database_predicate(space->database, literal);
  return !predicate->signature.in_head && literal_ready(space, rule, literal, safe) &&
         (predicate->signature.facts ||
          (!space->task->limits.recursion &&
           !predicate_answers_open(predicate, literal_mode(literal, safe))));
}

static VarSet bound_without_calls(const Space *space, const Rule *rule) {
  VarSet safe = rule_inputs(space, rule);
  for (VarSet before = ~safe; safe != before;) {
    before = safe;
    for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++)
      if (literal_vars(literal) & ~safe && binds_safely(space, rule, literal, safe))
        safe |= literal_vars(literal);
  }
  return safe;
}

static VarSet repeated_variables(const Rule *rule) {
  VarSet seen = rule_head_vars(rule), repeated = 0;
  for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++)
    for (size_t i = 0; i < literal->arity; i++) {
      repeated |= seen & 1U << literal->args[i];
      seen |= 1U << literal->args[i];
    }
  return repeated;
}

static void note_call(const Space *space, const Rule *rule, const Literal *call,
                      InventionUse *use) {
  const Signature *signature = &database_predicate(space->database, call)->called->signature;
  use->called = true;
  use->read |= literal_mode(call, repeated_variables(rule));
  if (signature->directed && low_bits(call->arity) & ~signature->inputs & ~use->computed)
    use->computed |= ~literal_mode(call, bound_without_calls(space, rule));
  for (size_t i = 0; i < call->arity; i++)
    use->differing[i] |= ~literal_mode(call, 1U << call->args[i]) | (Mode)BIT(i);
}

/* Two positions that always hold one variable can be merged, and an output that is always bound can
 * be an input. A position that is never read can be dropped, with whatever then hangs loose; that
 * may leave a predicate without rules, so it is not done where a negation could need one. */
static bool is_too_general(const CallGraph *graph, size_t head, const InventionUse *use) {
  const Signature *signature = declaration_of(graph, head);
  Mode all = (Mode)low_bits(signature->arity), justified = all;
  for (size_t i = 0; i < signature->arity; i++)
    justified &= use->differing[i];
  if (signature->directed)
    justified &= signature->inputs | use->computed;
  if (!graph->negates)
    justified &= use->read;
  return use->called && justified != all;
}

/* A predicate that renames needs a literal in its own rules. One that is too general needs a
 * literal anywhere, which may be one that another predicate needs too. */
unsigned literals_to_justify(const Space *space, const CallGraph *graph, const Rule *const *rules,
                             size_t count, bool calls_to_come) {
  InventionUse uses[1 + MOST_INVENTED];
  memset(uses, 0, space->heads * sizeof *uses);
  for (const Rule *const *each = rules; each < rules + count; each++) {
    const Rule *rule = *each;
    InventionUse *own = &uses[database_predicate(space->database, &rule->head)->head_number];
    own->renames = !own->rules++ && rule->length == 1 && rule->variables == rule->head.arity;
    for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++) {
      const Predicate *callee = database_predicate(space->database, literal);
      if (callee->signature.in_head && callee->head_number)
        note_call(space, rule, literal, &uses[callee->head_number]);
    }
  }
  Word invented = graph->used & ~BIT(0), renaming = 0;
  EACH_BIT (head, invented)
    renaming |= (Word)uses[head].renames << head;
  Word growing = renaming | (invented & ~graph->defined);
  bool needs_use = false;
  EACH_BIT (head, calls_to_come ? 0 : invented)
    needs_use |= !(growing & ~BIT(head)) && is_too_general(graph, head, &uses[head]);
  return count_bits(renaming) + needs_use;
}
