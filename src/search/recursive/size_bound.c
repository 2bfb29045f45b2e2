#include "search/recursive/size_bound.h"

#include "search/recursive/needless_inventions.h"

/* A program that proves anything has a rule or a fact that calls nothing, unless a higher-order
 * predicate ends its recursion. A wanted one has a target's rule with a call, and a rule for each
 * invented predicate. */
static void bound_size(const ProgramSpace *programs, const CallGraph *graph,
                       ProgramSummary *summary) {
  const Task *task = programs->space->task;
  Word invented = graph->used & ~low_bits(task->targets.count);
  summary->undefined = invented & ~graph->defined;
  unsigned undefined = count_bits(summary->undefined) + (programs->must_invent && !invented);
  bool has_base = graph->has_base || undefined || programs->space->passes_heads;
  for (size_t target = 0; target < task->targets.count; target++) {
    const FactTable *given = task->signatures.items[target].facts;
    has_base |= !given || given->count;
  }
  summary->lacks_call = programs->must_invent && !invented && graph->has_caller;
  unsigned for_any = (has_base ? 0 : programs->smallest_base) +
                     (graph->has_caller ? 0 : programs->smallest_caller);
  unsigned for_each =
      smallest_rule(programs->space) * count_bits(programs->need_rules & ~graph->defined);
  unsigned definitions = SMALLEST_RULE * undefined;
  EACH_BIT (head, programs->needs_its_inventions ? summary->undefined : 0)
    definitions += least_definition(programs->space, graph, head) - SMALLEST_RULE;
  summary->apart = summary->size + definitions + MAX(for_any, for_each);
  summary->least = summary->apart + summary->lacks_call;
}

static ProgramSummary summary_of_graph(const ProgramSpace *programs, const Rule *const *rules,
                                       size_t count, const CallGraph *graph) {
  ProgramSummary summary = {.negates = graph->negates, .heads = graph->used};
  for (size_t i = 0; i < count; i++)
    summary.size += rule_size(rules[i]);
  bound_size(programs, graph, &summary);
  return summary;
}

ProgramSummary summary_of(const ProgramSpace *programs, const Rule *const *rules, size_t count) {
  const Space *space = programs->space;
  CallGraph graph;
  if (!call_graph_allowed(space, rules, count, &graph))
    return (ProgramSummary){.least = NOT_ALLOWED};
  ProgramSummary summary = summary_of_graph(programs, rules, count, &graph);
  unsigned lacking = programs->needs_its_inventions
                         ? literals_to_justify(space, &graph, rules, count, !graph.has_caller)
                         : 0;
  if (lacking &&
      pruned_if(space->task->run, PRUNE_NEEDLESS, summary.apart + lacking > summary.least))
    summary.least = summary.apart + lacking;
  return summary;
}

unsigned least_by_predicates(const ProgramSpace *programs, const Rule *const *rules, size_t count) {
  CallGraph graph;
  return calls_allowed(programs->space, rules, count, &graph)
             ? summary_of_graph(programs, rules, count, &graph).least
             : NOT_ALLOWED;
}

unsigned least_with_literal(const ProgramSpace *programs, const Rule *const *rules, size_t count,
                            size_t place, size_t predicate) {
  const Rule *changed[MOST_RULES];
  Rule longer;
  memcpy(changed, rules, count * sizeof *rules);
  memcpy(&longer, rules[place], offsetof(Rule, body) + rules[place]->length * sizeof(Literal));
  longer.body[longer.length++] = (Literal){.predicate = (uint32_t)predicate, .args = {FRESH}};
  changed[place] = &longer;
  return least_by_predicates(programs, changed, count);
}

/* Exchanging two inputs, or two outputs, everywhere gives the same program. So the columns may be
 * sorted by the head variables that they hold, which no renaming of variables changes. A metarule
 * may allow only the other order, and so may a higher-order predicate that calls it. */
static bool columns_sorted(const ProgramSpace *programs, const Rule *rule, size_t head) {
  const Database *database = programs->space->database;
  const Signature *signature = NULL;
  VarSet columns[MAX_ARITY] = {0};
  for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++)
    if (literal_is_call(database, literal) && head_number(database, literal) == head) {
      const Predicate *called = database_predicate(database, literal)->called;
      if (called->passing || called->is_argument)
        return true;
      signature = &database_predicate(database, literal)->signature;
      for (size_t i = 0; i < literal->arity; i++)
        if (literal->args[i] < rule->head.arity)
          columns[i] |= 1U << (MAX_ARITY - literal->args[i]);
    }
  /* A constraint on the predicate's literals may tell the orders apart. */
  if (signature && constraints_see_predicate(programs->space->task->constraints, signature->name))
    return true;
  for (size_t i = 1; signature && i < signature->arity; i++)
    if (count_bits(signature->inputs) != i && columns[i - 1] < columns[i])
      return false;
  return true;
}

bool summary_is_canonical(const ProgramSpace *programs, ProgramSummary before, ProgramSummary after,
                          const Rule *rule) {
  if (!pruning_on(programs->space->task->run, PRUNE_RENAMING))
    return true;
  EACH_BIT (head, after.heads & ~before.heads)
    if (!programs->space->task->metarules.count && !columns_sorted(programs, rule, head))
      return false;
  /* Invented predicates come into use in the order of their numbers. */
  const Task *task = programs->space->task;
  Word numbered = after.heads & low_bits(task->targets.count + task->limits.max_invented);
  return !(numbered & (numbered + 1));
}
