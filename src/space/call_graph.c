#include "space/call_graph.h"

typedef struct {
  const Database *database;
  const Task *task;
  const Limits *limits;
  const Rule *const *rules;
  size_t count, targets;
  CallGraph *graph;
  bool recursion;
} GraphCheck;

/* Returns whether an invented predicate is declared as it was elsewhere in the program. */
static bool note_use(const GraphCheck *check, const Predicate *predicate) {
  CallGraph *graph = check->graph;
  size_t head = predicate->head_number;
  if (head < check->targets)
    return true;
  const Predicate **declared = &graph->declarations[head - check->targets];
  bool agrees = !(graph->used >> head & 1) || *declared == predicate->called;
  *declared = predicate->called;
  graph->unpassed |= predicate->called->is_argument ? BIT(head) & ~graph->used : 0;
  graph->used |= BIT(head);
  graph->negates |= is_negated(predicate);
  return agrees;
}

/* The space offers a call of one of Hopper's predicates only where it is allowed. */
static bool may_call(const GraphCheck *check, const Rule *rule, const Predicate *callee) {
  if (callee->id == rule->head.predicate)
    return check->recursion || is_reserved(check->task, callee->head_number);
  return callee->signature.in_body || (check->recursion && rule->head.predicate >= check->targets);
}

static bool add_passed(const GraphCheck *check, const Rule *rule, const Predicate *call) {
  const Passing *passing = passing_of(call);
  for (size_t i = 0; i < passing->form->parameter_count; i++) {
    const Predicate *passed = passing->passed[i];
    if (passed->signature.in_head && !passing->form->calls_by_name &&
        !(note_use(check, passed) && may_call(check, rule, passed)))
      return false;
  }
  check->graph->unpassed &= ~passing->heads;
  check->graph->negates |= is_negated(call) || passing->committed;
  return true;
}

static bool add_call(const GraphCheck *check, const Rule *rule, const Literal *literal) {
  const Predicate *callee = database_predicate(check->database, literal);
  if (passing_of(callee))
    return add_passed(check, rule, callee);
  return note_use(check, callee) && may_call(check, rule, callee) &&
         !literal_equal(literal, &rule->head);
}

static bool add_rule(const GraphCheck *check, const Rule *rule) {
  CallGraph *graph = check->graph;
  const Predicate *head = database_predicate(check->database, &rule->head);
  if (!note_use(check, head))
    return false;
  Word callees = 0;
  for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++) {
    const Predicate *callee = database_predicate(check->database, literal);
    if (!callee->signature.in_head)
      continue;
    if (!add_call(check, rule, literal))
      return false;
    callees |= called_heads(callee);
    graph->names_a_head |= !is_target_caller(callee);
  }
  graph->reaches[head->head_number] |= callees;
  graph->defined |= BIT(head->head_number);
  graph->has_base |= !callees;
  graph->has_caller |= callees && head->head_number < check->targets;
  return true;
}

static void close_transitively(CallGraph *graph) {
  EACH_BIT (through, graph->used)
    EACH_BIT (from, graph->used)
      if (graph->reaches[from] >> through & 1)
        graph->reaches[from] |= graph->reaches[through];
}

/* Counts the calls that lead back to the head. A negated one counts as too many, since the program
 * must be stratified. */
static size_t recursive_calls(const GraphCheck *check, const Rule *rule, size_t head) {
  size_t count = 0;
  for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++) {
    const Predicate *callee = database_predicate(check->database, literal);
    /* The bias declares it as a predicate of the background, and so sets no limit on it. */
    if (is_target_caller(callee))
      continue;
    Word reached = 0;
    EACH_BIT (called, callee->signature.in_head ? called_heads(callee) : 0)
      reached |= check->graph->reaches[called];
    if (reached >> head & 1)
      count += is_negated(callee) ? MAX_BODY + 1 : 1;
  }
  return count;
}

/* Targets may call each other in a cycle even without recursion, and so may Hopper's predicates.
 * Judges the rules of `heads`. */
static bool within_limits(const GraphCheck *check, Word heads) {
  const Limits *limits = check->limits;
  const CallGraph *graph = check->graph;
  unsigned bounded = count_bits(graph->used & ~graph->defined & ~low_bits(check->targets)),
           base = 0;
  for (size_t i = 0; i < check->count; i++) {
    size_t head = database_predicate(check->database, &check->rules[i]->head)->head_number;
    if (!(heads >> head & 1))
      continue;
    size_t recursive = recursive_calls(check, check->rules[i], head);
    bool invented = head >= check->targets;
    bool may_recur = !invented || check->recursion || is_reserved(check->task, head);
    if (recursive > (may_recur ? limits->max_recursive_calls : 0))
      return false;
    bounded += recursive || invented;
    base |= !recursive && !invented;
  }
  return !limits->max_clauses || bounded + base <= limits->max_clauses;
}

typedef struct {
  const Space *space;
  InventedTypes *invented;
  bool changed, clash;
} Typing;

static void join_types(Typing *typing, Term *a, Term *b) {
  typing->clash |= !types_agree(*a, *b);
  typing->changed |= *a != *b;
  *a = *b = *a == ANY_TYPE ? *b : *a;
}

/* The types that the literal is declared with, or else those of an invention. */
static void type_literal(Typing *typing, const Literal *literal, bool declared, Term *variables) {
  const Task *task = typing->space->task;
  const Predicate *predicate = database_predicate(typing->space->database, literal);
  for (size_t i = 0; declared && i < literal->arity; i++)
    if (predicate->signature.types[i] != ANY_TYPE)
      join_types(typing, &variables[literal->args[i]], &(Term){predicate->signature.types[i]});
  if (declared || !is_invention(task, predicate) || is_reserved(task, predicate->head_number))
    return;
  Term *types = typing->invented->of[predicate->head_number - task->targets.count];
  for (size_t i = 0; i < literal->arity; i++)
    join_types(typing, &variables[literal->args[i]], &types[i]);
}

static void type_rule(Typing *typing, const Rule *rule, bool declared, Term *variables) {
  type_literal(typing, &rule->head, declared, variables);
  for (size_t i = 0; i < rule->length; i++)
    type_literal(typing, &rule->body[i], declared, variables);
}

bool type_inventions(const Space *space, const Rule *const *rules, size_t count,
                     InventedTypes *types) {
  Typing typing = {space, types, .changed = true};
  Term variables[MOST_RULES][MAX_VARS];
  for (size_t i = 0; i < count; i++) {
    memset(variables[i], 0, sizeof variables[i]);
    type_rule(&typing, rules[i], true, variables[i]);
  }
  while (typing.changed && !typing.clash) {
    typing.changed = false;
    for (size_t i = 0; i < count; i++)
      type_rule(&typing, rules[i], false, variables[i]);
  }
  return !typing.clash;
}

bool calls_allowed(const Space *space, const Rule *const *rules, size_t count, CallGraph *graph) {
  size_t targets = space->task->targets.count;
  assert(count <= MOST_RULES && targets <= MOST_TARGETS);
  GraphCheck check = {space->database, space->task, &space->task->limits,      rules, count,
                      targets,         graph,       space_has_recursion(space)};
  /* The search comes here for every candidate, so only the rows in use are cleared. */
  memset(graph, 0, offsetof(CallGraph, reaches) + space->heads * sizeof(Word));
  graph->used = low_bits(targets);
  for (size_t i = 0; i < count; i++)
    if (!add_rule(&check, rules[i]))
      return false;
  close_transitively(graph);
  EACH_BIT (target, space->independent_targets ? graph->defined : 0)
    if (!within_limits(&check, BIT(target)))
      return false;
  return space->independent_targets || within_limits(&check, graph->used);
}

bool call_graph_allowed(const Space *space, const Rule *const *rules, size_t count,
                        CallGraph *graph) {
  return calls_allowed(space, rules, count, graph) &&
         (!space->partly_typed || !(graph->used >> space->task->targets.count) ||
          type_inventions(space, rules, count, &(InventedTypes){0}));
}
