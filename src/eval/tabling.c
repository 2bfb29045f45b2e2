/* Tarjan's algorithm finds the subgoals that depend on each other: `unsettled` is its stack. Each
 * such group is run to a fixpoint, and then completed. */
#include "base/numbers.h"
#include "eval/passing.h"
#include "eval/tabling_internal.h"
#include "runtime/threads.h"

enum {
  FIRST_SLOTS = 256,
  /* One thread's stack holds this many nested calls. */
  CALLS_PER_STACK = 4000,
  /* A new term usually costs a call of Prolog. */
  NEW_TERM_STEPS = 10,
  /* Past this many steps for one call, plain Prolog is too slow. */
  MOST_UNTABLED_WORK = 100000,
  MOST_REFUTATIONS = 8,
};

typedef struct TableSlot {
  uint32_t epoch, hash;
  TableKey *key;
} TableSlot;

typedef struct {
  Tabling *tabling;
  Subgoal *table;
  size_t rule; /* NO_RULE for a rule that is only being tried */
  const Callable *callable;
  const CompiledRule *procedure;
  Term values[MAX_VARS];
  TabledAnswer *premises[MAX_BODY];
} Activation;

typedef struct {
  Activation *activation;
  size_t segment;
  double ways;
} Resumption;

static void grow_slots(Tabling *tabling) {
  size_t old_count = tabling->slots.count, count = MAX(FIRST_SLOTS, 4 * old_count);
  TableSlot *old = tabling->slots.items, *slots = NEW(TableSlot, count);
  for (size_t i = 0; i < old_count; i++)
    if (old[i].epoch == tabling->epoch) {
      size_t at = old[i].hash & (count - 1);
      while (slots[at].key)
        at = (at + 1) & (count - 1);
      slots[at] = old[i];
    }
  free(old);
  tabling->slots.items = slots;
  tabling->slots.count = count;
}

static inline bool same_key(const TableKey *a, TableKey b, size_t arity) {
  Term differing = 0;
  for (size_t i = 0; a->owner == b.owner && i < arity; i++)
    differing |= a->args[i] ^ b.args[i];
  return a->owner == b.owner && !differing;
}

/* The key's slot. If that has no key, the caller may fill it at once. */
static inline TableSlot *find_slot(Tabling *tabling, TableKey key, size_t arity) {
  if (2 * tabling->entries >= tabling->slots.count)
    grow_slots(tabling);
  uint64_t mixed = hash_step(0, key.owner);
  for (size_t i = 0; i < arity; i++)
    mixed = hash_step(mixed, key.args[i]);
  uint32_t hash = (uint32_t)(mixed >> 32);
  for (size_t at = hash;; at++) {
    TableSlot *slot = &tabling->slots.items[at & (tabling->slots.count - 1)];
    if (slot->epoch != tabling->epoch) {
      *slot = (TableSlot){.hash = hash};
      return slot;
    }
    if (slot->hash == hash && same_key(slot->key, key, arity))
      return slot;
  }
}

static inline void fill_slot(Tabling *tabling, TableSlot *slot, TableKey *key) {
  slot->epoch = tabling->epoch;
  slot->key = key;
  tabling->entries++;
}

/* Returns whether some argument is a term that the task does not hold. */
static inline bool meet_terms(Tabling *tabling, const Term *args, size_t arity) {
  const Database *database = tabling->solver.database;
  bool any_new = false;
  for (size_t i = 0; i < arity; i++)
    if (args[i] >= database->own_terms && !term_is_open(args[i])) {
      any_new = true;
      const TermNode *node = term_node(database->terms, args[i]);
      if (count_symbols(node) > tabling->limits.symbols ||
          count_digits(node) > tabling->limits.digits)
        halt(tabling, GOAL_DIVERGED);
    }
  tabling->steps += any_new ? NEW_TERM_STEPS : 0;
  return any_new;
}

static inline bool satisfied(const Tabling *tabling, const Subgoal *table) {
  return table->cut_off ||
         (table->first && table->style.once && (!tabling->as_prolog || tabling->sure_to_end));
}

/* A further rule counts as a further answer, so that the fixpoint passes it on. */
static inline void note_rules(Tabling *tabling, const Derivation *derivation,
                              TabledAnswer *answer) {
  if (!tabling->all_proofs)
    return;
  uint32_t rules = answer->rules | (derivation->rule == NO_RULE ? 0 : 1U << derivation->rule);
  for (size_t i = 0; i < derivation->premise_count; i++)
    rules |= derivation->premises[i]->rules;
  tabling->answers += rules != answer->rules;
  answer->rules = rules;
}

static inline TabledAnswer *answer_new(Tabling *tabling, const Subgoal *table,
                                       const Derivation *derivation) {
  size_t premises = derivation->premise_count, bytes = derivation->value_count * sizeof(Term);
  TabledAnswer *answer = arena_allocate(&tabling->arena, 1,
                                        sizeof *answer + premises * sizeof(TabledAnswer *) + bytes);
  *answer =
      (TabledAnswer){.rule = derivation->rule, .ways = derivation->ways, .premise_count = premises};
  answer->key =
      (TableKey){(uintptr_t)table, memcpy(answer->premises + premises, derivation->values, bytes)};
  for (size_t i = 0; i < premises; i++) {
    answer->premises[i] = derivation->premises[i];
    answer->new_depth = MAX(answer->new_depth, answer->premises[i]->new_depth);
  }
  return answer;
}

static inline Label label_in_run(const Tabling *tabling, const Predicate *predicate,
                                 const Term *args) {
  const Database *database = tabling->solver.database;
  if (!tabling->labels || predicate->id >= database->task->targets.count)
    return UNLABELLED;
  for (size_t i = 0; i < predicate->signature.arity; i++)
    if (args[i] == NO_TERM || args[i] >= database->own_terms)
      return UNLABELLED;
  return label_of(tabling->labels, predicate->id, args, predicate->signature.arity);
}

/* A caller that reads no answer may leave some of its arguments without a value. */
static inline Label label_of_answer(const Tabling *tabling, const Subgoal *table,
                                    const Term *values) {
  return label_in_run(tabling, table->predicate, table->style.once ? table->key.args : values);
}

static bool refute(Tabling *tabling, Subgoal *table, const Derivation *derivation) {
  if (tabling->refutations.count < MOST_REFUTATIONS)
    VEC_PUSH(tabling->refutations, answer_new(tabling, table, derivation));
  table->cut_off = table->style.once;
  return tabling->stops_when_refuted ? halt(tabling, GOAL_REFUTED) : table->cut_off;
}

bool tabling_add_answer(Tabling *tabling, Subgoal *table, const Derivation *derivation) {
  size_t arity = table->predicate->signature.arity;
  TableSlot *slot =
      table->style.once
          ? NULL
          : find_slot(tabling, (TableKey){(uintptr_t)table, derivation->values}, arity);
  TabledAnswer *answer = slot ? (TabledAnswer *)slot->key : table->first;
  if (answer) {
    answer->ways += derivation->ways;
    note_rules(tabling, derivation, answer);
    return false;
  }
  Label label = label_of_answer(tabling, table, derivation->values);
  if (label == LABEL_NEGATIVE)
    return refute(tabling, table, derivation);
  answer = answer_new(tabling, table, derivation);
  note_rules(tabling, derivation, answer);
  if (label == LABEL_POSITIVE && tabling->trusts_positives) {
    answer->rule = NO_RULE;
    answer->premise_count = 0;
  }
  *table->end = answer;
  table->end = &answer->next;
  tabling->answers++;
  if (!slot)
    return satisfied(tabling, table);
  fill_slot(tabling, slot, &answer->key);
  answer->new_depth += meet_terms(tabling, answer->key.args, arity);
  if (answer->new_depth > tabling->limits.depth)
    halt(tabling, GOAL_DIVERGED);
  if (tabling->end)
    tabling->last_answer = answer;
  return tabling->end;
}

static bool add_answer(const Activation *activation, size_t premises, double ways) {
  Subgoal *table = activation->table;
  size_t count = activation->callable ? activation->callable->rule.variables
                                      : table->predicate->signature.arity;
  return tabling_add_answer(activation->tabling, table,
                            &(Derivation){activation->rule, activation->values, count,
                                          activation->premises, premises, ways});
}

static bool record_instance(const Activation *activation, VarSet known) {
  Tabling *tabling = activation->tabling;
  size_t count = activation->callable->rule.variables;
  Term *values = arena_allocate(&tabling->arena, count, sizeof *values);
  for (size_t v = 0; v < count; v++)
    values[v] = known >> v & 1 ? activation->values[v] : tabling->solver.database->variables[0];
  VEC_PUSH(tabling->stack, (RuleInstance){activation->rule, values});
  return true;
}

static bool diverge_here(const Activation *activation, VarSet known) {
  return activation->rule == NO_RULE ||
         (halt(activation->tabling, GOAL_DIVERGED) && record_instance(activation, known));
}

static bool run_segment(Resumption position);

static inline bool bind_answer(const BodySegment *segment, const TabledAnswer *answer,
                               Term *values) {
  VarSet unbound = segment->answered;
  EACH_BIT (i, low_bits(segment->call->arity) & ~segment->style.bound) {
    size_t variable = segment->call->args[i];
    if (unbound >> variable & 1)
      values[variable] = answer->key.args[i];
    else if (values[variable] != answer->key.args[i])
      return false;
    unbound &= ~(1U << variable);
  }
  return true;
}

/* The program is stratified, so the table of a negated call is complete. */
static bool pass_negation(const Resumption *position, Subgoal *called) {
  static const TabledAnswer NO_PREMISE = {.rule = SIZE_MAX};
  assert(called->complete);
  called->denied = true;
  position->activation->premises[position->segment] = (TabledAnswer *)&NO_PREMISE;
  return !called->first &&
         run_segment((Resumption){position->activation, position->segment + 1, position->ways});
}

/* A run that diverged after an earlier call might have ended without that call's answer. */
static bool note_cause(Tabling *tabling, TabledAnswer *answer) {
  if (tabling->end == GOAL_DIVERGED)
    VEC_PUSH(tabling->causes, answer);
  return true;
}

static bool make_call(const Resumption *position, const BodySegment *segment) {
  Activation *activation = position->activation;
  Tabling *tabling = activation->tabling;
  Term args[MAX_ARITY];
  for (size_t i = 0; i < segment->call->arity; i++)
    args[i] = segment->style.bound >> i & 1 ? activation->values[segment->call->args[i]] : NO_TERM;
  Predicate *predicate = database_predicate(tabling->solver.database, segment->call);
  if (label_in_run(tabling, predicate, args) == LABEL_NEGATIVE)
    return false;
  Subgoal *called = tabling_call(tabling, predicate->called, segment->style, args);
  if (tabling->end == GOAL_THREW && tabling->thrower == NO_RULE)
    tabling->thrower = activation->rule;
  if (tabling->end)
    return tabling->end != GOAL_DIVERGED || record_instance(activation, segment->settled);
  activation->table->work += position->ways * called->work;
  if (is_negated(predicate))
    return pass_negation(position, called);
  for (TabledAnswer *answer = called->first; answer; answer = answer->next) {
    activation->premises[position->segment] = answer;
    tabling->steps++;
    if (bind_answer(segment, answer, activation->values) &&
        run_segment((Resumption){activation, position->segment + 1, position->ways * answer->ways}))
      return note_cause(tabling, answer);
  }
  return false;
}

static bool lacks_answer(const Activation *activation) {
  Subgoal *table = activation->table;
  return table->style.once ||
         (!find_slot(activation->tabling, (TableKey){(uintptr_t)table, activation->values},
                     table->predicate->signature.arity)
               ->key &&
          label_of_answer(activation->tabling, table, activation->values) != LABEL_NEGATIVE);
}

static bool after_plan(void *data, const Term *values) {
  const Resumption *position = data;
  Activation *activation = position->activation;
  Tabling *tabling = activation->tabling;
  const BodySegment *segment = &activation->procedure->segments[position->segment];
  EACH_BIT (variable, segment->needed)
    if (term_is_open(values[variable]))
      return diverge_here(activation, segment->settled);
  tabling->steps++;
  if (activation->rule == NO_RULE)
    return segment->call || lacks_answer(activation);
  if (tabling->steps > tabling->last_step || run_stopped(tabling->solver.database->task->run))
    return halt(tabling, GOAL_OVERRAN);
  activation->table->work += position->ways;
  return segment->call ? make_call(position, segment)
                       : add_answer(activation, position->segment, position->ways);
}

/* Returns whether the table's rules should stop. */
static bool run_segment(Resumption position) {
  Activation *activation = position.activation;
  Tabling *tabling = activation->tabling;
  const BodySegment *segment = &activation->procedure->segments[position.segment];
  VarSet known = position.segment ? segment[-1].settled : 0;
  if (!segment->plan)
    return diverge_here(activation, known);
  if (segment->tests && solve(&tabling->solver, segment->tests, activation->values) != YES)
    return tabling->solver.floundered && diverge_here(activation, known);
  if (!segment->plan->length)
    return after_plan(&position, activation->values);
  /* A throw leaves the values that led to it, and the rest must then read as unknown. */
  VarSet all = (VarSet)low_bits(activation->callable->rule.variables);
  EACH_BIT (variable, tabling->as_prolog ? all & ~segment->plan->given : 0)
    activation->values[variable] = tabling->solver.database->variables[0];
  Truth truth = (tabling->as_prolog ? solve_each_as_prolog : solve_each)(
      &tabling->solver, segment->plan, activation->values, after_plan, &position);
  if (truth == UNKNOWN && tabling->solver.floundered)
    return diverge_here(activation, known);
  if (truth != UNKNOWN || !tabling->as_prolog)
    return truth == YES;
  tabling->thrower = activation->rule;
  return halt(tabling, GOAL_THREW) && record_instance(activation, all);
}

static inline bool run_rule(Activation *activation, Callable *callable, size_t index) {
  const Subgoal *table = activation->table;
  Database *database = activation->tabling->solver.database;
  activation->rule = index;
  activation->callable = callable;
  activation->procedure = procedure_of(database, callable, table->style);
  for (size_t i = 0; i < callable->rule.head.arity; i++)
    activation->values[i] = table->key.args[i] ? table->key.args[i] : database->variables[0];
  activation->tabling->steps++;
  const Plan *guard = activation->procedure->guard;
  return (!guard || solve(&activation->tabling->solver, guard, activation->values) == YES) &&
         run_segment((Resumption){activation, 0, 1});
}

/* Returns whether the table's rules should stop. */
static bool ask_background(Activation *activation) {
  Subgoal *table = activation->table;
  Database *database = activation->tabling->solver.database;
  size_t arity = table->predicate->signature.arity;
  Term *values = activation->values;
  for (size_t i = 0, unbound = 0; i < arity; i++)
    values[i] = table->key.args[i] ? table->key.args[i] : database->variables[unbound++];
  Answers answers = database_call(database, table->predicate, values);
  table->cut_off = background_cuts_off(database, table->predicate, values);
  activation->rule = NO_RULE;
  activation->callable = NULL;
  if (answers.open && !table->style.once)
    return halt(activation->tabling, GOAL_DIVERGED);
  for (size_t row = 0; row < answers.count; row++) {
    memcpy(values, answers.rows + row * arity, arity * sizeof *values);
    if (add_answer(activation, 0, 1))
      return true;
  }
  return table->cut_off;
}

/* Rules without calls come first, as they do in print. */
static void run_rules(Tabling *tabling, Subgoal *table) {
  Activation activation;
  activation.tabling = tabling;
  activation.table = table;
  if (table->predicate->signature.definition != UNDEFINED && ask_background(&activation))
    return;
  for (int calls = 0; calls < 2; calls++)
    for (size_t i = 0; i < tabling->rule_count; i++) {
      Callable *rule = tabling->rules[i];
      if (rule->calls == calls && rule->rule.head.predicate == table->predicate->id &&
          run_rule(&activation, rule, i))
        return;
    }
}

static void unstack(Tabling *tabling, size_t kept, bool complete) {
  for (; tabling->unsettled.count > kept; tabling->unsettled.count--) {
    VEC_LAST(tabling->unsettled)->place = 0;
    VEC_LAST(tabling->unsettled)->complete = complete;
  }
}

static bool is_one_predicate_over_facts(const Tabling *tabling) {
  for (size_t i = 0; i < tabling->rule_count; i++) {
    const Rule *rule = &tabling->rules[i]->rule;
    for (size_t n = 0; n <= rule->length; n++) {
      const Literal *literal = n ? &rule->body[n - 1] : &rule->head;
      const Signature *signature =
          &database_predicate(tabling->solver.database, literal)->signature;
      if (signature->in_head ? literal->predicate != tabling->rules[0]->rule.head.predicate
                             : !signature->facts)
        return false;
    }
  }
  return true;
}

/* The background is not tabled, so a higher-order literal leaves that to the heads it passes. */
static void require_table(Tabling *tabling, const Predicate *predicate) {
  const Passing *passing = predicate->passing;
  for (size_t i = 0; passing && i < passing->form->parameter_count; i++)
    if (passing->passed[i]->signature.in_head)
      require_table(tabling, passing->passed[i]);
  if (!passing && numbers_include(&tabling->needing_tables, predicate->id))
    tabling->sure_to_end = !tabling->all_proofs && is_one_predicate_over_facts(tabling);
}

static void evaluate(Tabling *tabling, Subgoal *table) {
  VEC_PUSH(tabling->unsettled, table);
  uint32_t place = table->place = (uint32_t)tabling->unsettled.count, outer = tabling->lowest;
  for (bool again = true; again;) {
    size_t known = tabling->answers;
    unstack(tabling, place, false);
    tabling->lowest = UINT32_MAX;
    (table->predicate->passing ? run_higher_order : run_rules)(tabling, table);
    again = tabling->lowest == place && tabling->answers > known && !tabling->end &&
            !satisfied(tabling, table);
  }
  if (tabling->end || satisfied(tabling, table)) {
    unstack(tabling, place - 1, false);
    table->complete = !tabling->end;
    tabling->lowest = UINT32_MAX;
  } else if (tabling->lowest >= place)
    unstack(tabling, place - 1, true);
  tabling->lowest = MIN(outer, tabling->lowest < place ? tabling->lowest : UINT32_MAX);
  if (tabling->as_prolog && table->work > MOST_UNTABLED_WORK)
    require_table(tabling, table->predicate);
}

typedef struct {
  Tabling *tabling;
  Subgoal *table;
} DeepCall;

static void *evaluate_deep_call(void *data) {
  const DeepCall *deep = data;
  evaluate(deep->tabling, deep->table);
  return NULL;
}

/* Goes on in a thread of its own and waits, so that only the steps limit the nesting. */
static void run_on_new_stack(void *(*step)(void *data), void *data) {
  pthread_t thread;
  if (!thread_start(&thread, step, data))
    out_of_memory();
  pthread_join(thread, NULL);
}

void tabling_nest(Tabling *tabling, void *(*step)(void *data), void *data) {
  if (++tabling->depth % CALLS_PER_STACK)
    step(data);
  else
    run_on_new_stack(step, data);
  tabling->depth--;
}

static inline Subgoal *table_of(Tabling *tabling, Predicate *predicate, CallStyle style,
                                const Term *args) {
  size_t arity = predicate->signature.arity;
  TableKey key = {(uintptr_t)predicate + style.once, args};
  TableSlot *slot = find_slot(tabling, key, arity);
  if (slot->key)
    return (Subgoal *)slot->key;
  Subgoal *table = arena_allocate(&tabling->arena, 1, sizeof *table + arity * sizeof *args);
  Term *kept = (Term *)(table + 1);
  for (size_t i = 0; i < arity; i++)
    kept[i] = args[i];
  *table = (Subgoal){{key.owner, kept}, predicate, style, .end = &table->first};
  fill_slot(tabling, slot, &table->key);
  VEC_PUSH(tabling->tables, table);
  return table;
}

Subgoal *tabling_call(Tabling *tabling, Predicate *predicate, CallStyle style, const Term *args) {
  Subgoal *table = table_of(tabling, predicate, style, args);
  if (table->place) {
    tabling->lowest = MIN(tabling->lowest, table->place);
    if (tabling->as_prolog)
      require_table(tabling, table->predicate);
  } else if (!table->complete) {
    bool is_new = meet_terms(tabling, args, predicate->signature.arity);
    tabling->new_depth += is_new;
    if (tabling->new_depth > tabling->limits.depth)
      halt(tabling, GOAL_DIVERGED);
    else if (!tabling->end)
      tabling_nest(tabling, evaluate_deep_call, &(DeepCall){tabling, table});
    tabling->new_depth -= is_new;
  }
  return table;
}

void tabling_start(Tabling *tabling, Callable *const *rules, size_t count, bool as_prolog) {
  tabling->rules = rules;
  tabling->rule_count = count;
  tabling->as_prolog = as_prolog;
  tabling->sure_to_end = tabling->all_proofs = false;
  tabling->labels = NULL;
  tabling->refutations.count = 0;
  tabling->entries = tabling->tables.count = tabling->needing_tables.count = 0;
  if (!++tabling->epoch) {
    VEC_FREE(tabling->slots);
    tabling->epoch++;
  }
  arena_clear(&tabling->arena);
}

static CallStyle start_goal(Tabling *tabling, const Predicate *called, RunLimits limits) {
  assert(!tabling->depth && !tabling->unsettled.count);
  tabling->limits = limits;
  tabling->last_step = tabling->steps + limits.steps;
  tabling->end = GOAL_FAILED;
  tabling->stack.count = tabling->causes.count = 0;
  tabling->last_answer = NULL;
  return (CallStyle){(Mode)low_bits(called->signature.arity), true, tabling->as_prolog};
}

static GoalEnd finish_goal(Tabling *tabling, const Subgoal *table) {
  GoalEnd end = tabling->end;
  tabling->end = GOAL_FAILED;
  if (end)
    return end;
  tabling->last_answer = table->first;
  return table->first ? GOAL_PROVED : GOAL_FAILED;
}

GoalEnd tabling_prove(Tabling *tabling, size_t predicate, const Term *args, RunLimits limits) {
  Predicate *called = tabling->solver.database->predicates.items[predicate];
  return finish_goal(tabling,
                     tabling_call(tabling, called, start_goal(tabling, called, limits), args));
}

/* The goal's table is its own, since the program may prove the same call in other ways. */
GoalEnd tabling_prove_by(Tabling *tabling, size_t rule, const Term *args, RunLimits limits) {
  Callable *callable = tabling->rules[rule];
  Predicate *called = database_predicate(tabling->solver.database, &callable->rule.head);
  Subgoal table = {{0, args}, called, start_goal(tabling, called, limits), .end = &table.first};
  run_rule(&(Activation){.tabling = tabling, .table = &table}, callable, rule);
  return finish_goal(tabling, &table);
}

bool tabling_awaits(const Tabling *tabling, size_t predicate) {
  VEC_EACH (table, tabling->tables)
    if ((*table)->predicate->id == predicate && !satisfied(tabling, *table))
      return true;
  return false;
}

bool tabling_would_fire(Tabling *tabling, Callable *rule) {
  Activation activation;
  activation.tabling = tabling;
  VEC_EACH (table, tabling->tables) {
    activation.table = *table;
    if ((*table)->predicate->id == rule->rule.head.predicate && !satisfied(tabling, *table) &&
        run_rule(&activation, rule, NO_RULE))
      return true;
  }
  return false;
}

void tabling_free(Tabling *tabling) {
  solver_free(&tabling->solver);
  VEC_FREE(tabling->needing_tables);
  VEC_FREE(tabling->slots);
  VEC_FREE(tabling->tables);
  VEC_FREE(tabling->unsettled);
  VEC_FREE(tabling->stack);
  VEC_FREE(tabling->causes);
  VEC_FREE(tabling->refutations);
  VEC_FREE(tabling->premises);
  VEC_EACH (unifier, tabling->unifiers)
    unifier_free(unifier);
  VEC_FREE(tabling->unifiers);
  arena_free(&tabling->arena);
}
