#include "search/recursive/shape.h"

#include "prolog/fast/plain_facts.h"

static bool name_is_taken(const Task *task, Term name) {
  for (size_t arity = 0; arity <= MAX_ARITY; arity++)
    if (task_signature(task, name, arity) || facts_find(&task->background, name, arity))
      return true;
  Facts loaded = {0};
  if (task->prolog)
    prolog_list_predicates(task->prolog, &loaded);
  bool taken = false;
  VEC_EACH (table, loaded.tables)
    taken |= (*table)->name == name;
  facts_free(&loaded);
  return taken;
}

Term unused_name(const Task *task, unsigned *number) {
  for (;;) {
    char *text = format_string("inv%u", ++*number);
    Term name = term_atom(task->terms, text);
    free(text);
    if (!name_is_taken(task, name))
      return name;
  }
}

static const uint8_t *number_heads(Database *database, const Inventions *inventions) {
  size_t count = database->predicates.count, targets = database->task->targets.count;
  uint8_t *heads = arena_allocate(&database->arena, count, sizeof *heads);
  for (size_t id = 0; id < count; id++)
    heads[id] =
        (uint8_t)(id < inventions->first ? id
                                         : targets + (id - inventions->first) /
                                                         inventions->variants % inventions->count);
  return heads;
}

/* The order of an invented predicate's arguments is free, so its inputs come first, unless a
 * metarule fixes that order. */
static bool is_variant(const Task *task, const Signature *signature) {
  VEC_EACH (metarule, task->metarules)
    if (metarule->shape.head.arity == signature->arity)
      return true;
  return !task->metarules.count && !(signature->inputs & (signature->inputs + 1));
}

Inventions inventions_add(Database *database, bool directed) {
  const Task *task = database->task;
  Inventions inventions = {database->predicates.count, .count = task->limits.max_invented};
  uint32_t widest = 1;
  VEC_EACH (signature, task->signatures)
    widest = MAX(widest, MIN(signature->arity, task->limits.max_vars));
  unsigned number = 0;
  for (size_t n = 0; n < inventions.count; n++) {
    Signature signature = {unused_name(task, &number), .directed = directed, .in_head = true,
                           .in_body = true};
    for (signature.arity = 1; signature.arity <= widest; signature.arity++)
      for (signature.inputs = 0; signature.inputs < BIT(directed ? signature.arity : 0);
           signature.inputs++) {
        if (!is_variant(task, &signature))
          continue;
        FactTable none = {.name = signature.name, .arity = signature.arity};
        signature.facts = arena_copy(&database->arena, &none, 1, sizeof none);
        database_add(database, &signature);
        inventions.variants += !n;
      }
  }
  inventions.first_negated = database->predicates.count;
  for (size_t id = inventions.first; task->limits.negation && id < inventions.first_negated; id++)
    derive_negation(database, database->predicates.items[id]);
  inventions.heads = number_heads(database, &inventions);
  return inventions;
}

typedef struct {
  const Shaping *shaping;
  const Rule *const *rules;
  size_t count, targets;
  Word used, defined;
  uint32_t variants[MOST_INVENTED];
  Word reaches[WORD_BITS];
  bool has_exit, has_caller, negates;
} Survey;

static bool note_head(Survey *survey, const Literal *literal) {
  size_t head = head_number(survey->shaping, literal->predicate);
  if (head < survey->targets)
    return true;
  uint32_t *variant = &survey->variants[head - survey->targets];
  const Inventions *inventions = &survey->shaping->inventions;
  uint32_t id = literal->predicate;
  if (id >= inventions->first_negated) {
    id -= inventions->first_negated - inventions->first;
    survey->negates = true;
  }
  bool agrees = !(survey->used >> head & 1) || *variant == id;
  *variant = id;
  survey->used |= BIT(head);
  return agrees;
}

static bool may_call(const Survey *survey, const Rule *rule, const Literal *call) {
  const Space *space = survey->shaping->space;
  bool from_target = rule->head.predicate < survey->targets;
  if (call->predicate == rule->head.predicate)
    return space->task->limits.recursion && !literal_equal(call, &rule->head);
  return database_predicate(space->database, call)->signature.in_body ||
         (space->task->limits.recursion && !from_target);
}

static bool survey_rule(Survey *survey, const Rule *rule) {
  size_t head = head_number(survey->shaping, rule->head.predicate);
  bool calls = false;
  if (!note_head(survey, &rule->head))
    return false;
  for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++)
    if (literal_is_call(survey->shaping->space->database, literal)) {
      if (!note_head(survey, literal) || !may_call(survey, rule, literal))
        return false;
      survey->reaches[head] |= BIT(head_number(survey->shaping, literal->predicate));
      calls = true;
    }
  survey->defined |= BIT(head);
  survey->has_exit |= !calls;
  survey->has_caller |= calls && head < survey->targets;
  return true;
}

/* No predicate may depend on its own negation. */
static bool is_stratified(const Survey *survey) {
  const Shaping *shaping = survey->shaping;
  for (size_t i = 0; i < survey->count; i++) {
    const Rule *rule = survey->rules[i];
    size_t head = head_number(shaping, rule->head.predicate);
    for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++)
      if (literal_is_call(shaping->space->database, literal) &&
          literal_is_negated(shaping->space->database, literal) &&
          (survey->reaches[head_number(shaping, literal->predicate)] >> head & 1))
        return false;
  }
  return true;
}

/* Targets may call each other in a cycle even without recursion. */
static bool within_limits(Survey *survey) {
  const Space *space = survey->shaping->space;
  const Limits *limits = &space->task->limits;
  EACH_BIT (through, survey->used)
    EACH_BIT (from, survey->used)
      if (survey->reaches[from] >> through & 1)
        survey->reaches[from] |= survey->reaches[through];
  unsigned bounded = 0, base = 0;
  for (size_t i = 0; i < survey->count; i++) {
    const Rule *rule = survey->rules[i];
    size_t head = head_number(survey->shaping, rule->head.predicate), recursive = 0;
    for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++)
      recursive += literal_is_call(space->database, literal) &&
                   (survey->reaches[head_number(survey->shaping, literal->predicate)] >> head & 1);
    bool invented = head >= survey->targets;
    if (recursive > (invented && !limits->recursion ? 0 : limits->max_recursive_calls))
      return false;
    bounded += recursive || invented;
    base |= !recursive && !invented;
  }
  bounded += count_bits(survey->used & ~survey->defined & ~low_bits(survey->targets));
  return !limits->max_clauses || bounded + base <= limits->max_clauses;
}

typedef struct {
  Term types[MOST_INVENTED][MAX_ARITY];
  bool changed, clash;
} Typing;

static void join_types(Typing *typing, Term *a, Term *b) {
  typing->clash |= !types_agree(*a, *b);
  typing->changed |= *a != *b;
  *a = *b = *a == ANY_TYPE ? *b : *a;
}

static void type_literal(const Survey *survey, const Literal *literal, Term *variables,
                         Typing *typing) {
  const Signature *signature =
      &database_predicate(survey->shaping->space->database, literal)->signature;
  bool invented = signature->in_head && literal->predicate >= survey->targets;
  size_t number = invented ? head_number(survey->shaping, literal->predicate) - survey->targets : 0;
  for (size_t i = 0; i < literal->arity; i++) {
    Term declared = signature->types[i];
    if (invented || declared != ANY_TYPE)
      join_types(typing, &variables[literal->args[i]],
                 invented ? &typing->types[number][i] : &declared);
  }
}

static bool types_can_be_inferred(const Survey *survey) {
  Typing typing = {.changed = true};
  Term variables[MOST_RULES][MAX_VARS];
  memset(variables, 0, survey->count * sizeof *variables);
  while (typing.changed && !typing.clash) {
    typing.changed = false;
    for (size_t i = 0; i < survey->count; i++) {
      const Rule *rule = survey->rules[i];
      for (size_t n = 0; n <= rule->length; n++)
        type_literal(survey, n ? &rule->body[rule->length - n] : &rule->head, variables[i],
                     &typing);
    }
  }
  return !typing.clash;
}

/* A program that proves anything has a rule or a fact that calls nothing. A wanted one has a
 * target's rule with a call, and a rule for each invented predicate. */
static void count_what_is_owed(const Survey *survey, Shape *shape) {
  const Shaping *shaping = survey->shaping;
  Word invented = survey->used & ~low_bits(survey->targets);
  unsigned undefined =
      count_bits(invented & ~survey->defined) + (shaping->must_invent && !invented);
  bool has_exit = survey->has_exit || undefined;
  for (size_t target = 0; target < survey->targets; target++) {
    const FactTable *given = shaping->space->task->signatures.items[target].facts;
    has_exit |= !given || given->count;
  }
  shape->owes_a_call = shaping->must_invent && !invented && survey->has_caller;
  unsigned for_any =
      (has_exit ? 0 : shaping->smallest_exit) + (survey->has_caller ? 0 : shaping->smallest_caller);
  unsigned for_each = SMALLEST_RULE * count_bits(shaping->needy & ~survey->defined);
  shape->least =
      shape->size + shape->owes_a_call + SMALLEST_RULE * undefined + MAX(for_any, for_each);
}

Shape shape_of(const Shaping *shaping, const Rule *const *rules, size_t count) {
  Survey survey;
  survey.shaping = shaping;
  survey.rules = rules;
  survey.count = count;
  survey.targets = shaping->space->task->targets.count;
  survey.used = low_bits(survey.targets);
  survey.defined = survey.has_exit = survey.has_caller = survey.negates = 0;
  memset(survey.reaches, 0, (survey.targets + MOST_INVENTED) * sizeof *survey.reaches);
  Shape shape = {.least = NOT_ALLOWED};
  for (size_t i = 0; i < count; i++) {
    shape.size += rule_size(rules[i]);
    if (!survey_rule(&survey, rules[i]))
      return shape;
  }
  shape.heads = survey.used;
  shape.negates = survey.negates;
  bool to_type = shaping->space->partly_typed && survey.used >> survey.targets;
  if (within_limits(&survey) && (!survey.negates || is_stratified(&survey)) &&
      (!to_type || types_can_be_inferred(&survey)))
    count_what_is_owed(&survey, &shape);
  return shape;
}

/* Exchanging two inputs, or two outputs, everywhere gives the same program. So the columns may be
 * sorted by the head variables that they hold, which no renaming of variables changes. A metarule
 * may allow only the other order. */
static bool columns_sorted(const Shaping *shaping, const Rule *rule, size_t head) {
  const Database *database = shaping->space->database;
  const Signature *signature = NULL;
  VarSet columns[MAX_ARITY] = {0};
  for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++)
    if (literal_is_call(database, literal) && head_number(shaping, literal->predicate) == head) {
      signature = &database_predicate(database, literal)->signature;
      for (size_t i = 0; i < literal->arity; i++)
        if (literal->args[i] < rule->head.arity)
          columns[i] |= 1U << (MAX_ARITY - literal->args[i]);
    }
  /* A constraint on the predicate's literals may tell the orders apart. */
  if (signature && constraints_see_predicate(shaping->space->task->constraints, signature->name))
    return true;
  for (size_t i = 1; signature && i < signature->arity; i++)
    if (count_bits(signature->inputs) != i && columns[i - 1] < columns[i])
      return false;
  return true;
}

bool shape_is_canonical(const Shaping *shaping, Shape before, Shape after, const Rule *rule) {
  if (!pruning_on(shaping->space->task->run, PRUNE_RENAMING))
    return true;
  EACH_BIT (head, after.heads & ~before.heads)
    if (!shaping->space->task->metarules.count && !columns_sorted(shaping, rule, head))
      return false;
  /* Invented predicates come into use in the order of their numbers. */
  return !(after.heads & (after.heads + 1));
}
