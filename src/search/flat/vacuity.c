#include "search/flat/vacuity.h"

#include "eval/coverage.h"

enum { LONGEST_GROUP = 6, UNREAD = 63 };

/* A group under its anchor, with variables renumbered in order of appearance. */
typedef struct {
  Literal anchor, group[LONGEST_GROUP];
} GroupKey;

#define hash_group(key) ((khint_t)hash_bytes(&(key), sizeof(key)))
#define same_group(a, b) (!memcmp(&(a), &(b), sizeof(a)))
KHASH_INIT(verdicts, GroupKey, bool, 1, hash_group, same_group)

typedef struct {
  Solver solver;
  khash_t(verdicts) * verdicts;
} VacuityThread;

struct Vacuity {
  const Space *space;
  DenseFacts *dense;
  FactTable examples;
  IndexedFacts head;              /* with those as its facts */
  const Move *fillers[MAX_ARITY]; /* by head variable: a literal that holds on every positive */
  size_t thread_count;
  VacuityThread threads[];
};

static bool holds_on_all(const Space *space, const Draft *empty, const Move *move,
                         const Examples *examples) {
  Literal literal = move_literal(empty, move);
  Step step;
  step_compile(space->database, &literal, rule_head_vars(&empty->rule), &step);
  Term values[MAX_VARS];
  VEC_EACH (example, *examples)
    if (step_extend(space->database, &step,
                    bind_example(example, empty->rule.head.arity, values)) != YES)
      return false;
  return true;
}

static bool is_over_facts(const Space *space, const Literal *literal) {
  return database_predicate(space->database, literal)->signature.facts;
}

static void choose_fillers(Vacuity *vacuity, size_t head, const Examples *positives) {
  const Space *space = vacuity->space;
  Draft empty, alone;
  draft_start(space, head, &empty);
  VEC_EACH (move, space_root(space, &empty)->moves) {
    if (count_bits(move->uses) != 1 || !is_over_facts(space, &move->literal) ||
        is_derived(database_predicate(space->database, &move->literal)) ||
        !move_available(space, &empty, move))
      continue;
    const Move **filler = &vacuity->fillers[lowest_bit(move->uses)];
    draft_extend(space, &empty, move, &alone);
    bool harmless = !memcmp(alone.types, empty.types, empty.rule.variables * sizeof(Term));
    for (size_t v = empty.rule.variables; v < alone.rule.variables; v++)
      harmless &= constraints_survive_merging(space->task->constraints, alone.types[v]);
    if (harmless && (!*filler || move->fresh < (*filler)->fresh) &&
        holds_on_all(space, &empty, move, positives))
      *filler = move;
  }
}

Vacuity *vacuity_new(const Space *space, size_t head, const Examples *positives,
                     const Examples *negatives) {
  const Task *task = space->task;
  if (!pruning_on(task->run, PRUNE_VACUOUS) || task_sees_shapes(task) ||
      !constraints_survive_merging(task->constraints, ANY_TYPE))
    return NULL;
  size_t threads = (size_t)task->run->options.threads;
  Vacuity *vacuity = allocate_zeroed(1, sizeof *vacuity + threads * sizeof *vacuity->threads);
  uint32_t arity = task->signatures.items[head].arity;
  *vacuity = (Vacuity){space, .examples = {.arity = arity}, .thread_count = threads};
  indexed_facts_start(&vacuity->head, &vacuity->examples);
  VEC_EACH (example, *negatives)
    fact_table_add(&vacuity->examples, example->args);
  /* A group might keep a call of Prolog from throwing on a positive. */
  for (size_t i = 0; (task->prolog || space->extended) && i < positives->count; i++)
    fact_table_add(&vacuity->examples, positives->items[i].args);
  for (size_t i = 0; i < threads; i++)
    vacuity->threads[i] = (VacuityThread){solver_new(space->database), kh_init(verdicts)};
  choose_fillers(vacuity, head, positives);
  return vacuity;
}

void vacuity_use_dense(Vacuity *vacuity, DenseFacts *facts) {
  if (vacuity)
    vacuity->dense = facts;
}

void vacuity_free(Vacuity *vacuity) {
  if (!vacuity)
    return;
  for (size_t i = 0; i < vacuity->thread_count; i++) {
    solver_free(&vacuity->threads[i].solver);
    kh_destroy(verdicts, vacuity->threads[i].verdicts);
  }
  VEC_FREE(vacuity->examples.cells);
  indexed_facts_free(&vacuity->head);
  free(vacuity);
}

typedef struct {
  Vacuity *vacuity;
  VacuityThread *thread;
  const Draft *draft;
  VarSet vars[MAX_BODY];
  Word over_facts;
  VacuousGroups *groups;
} GroupSearch;

/* The distinct values that a literal's facts give to some of its variables. */
typedef struct {
  const Literal *literal;
  const Index *index;
  size_t rows;
} ValueSource;

static ValueSource project(IndexedFacts *facts, const Literal *literal, VarSet vars) {
  return (ValueSource){literal, index_for(facts, literal_mode(literal, vars)), facts->table->count};
}

typedef struct {
  Solver *solver;
  bool is_dense;
  Plan plan;
  DensePlan dense;
  const Domain *domains[MAX_VARS];
  Term values[MAX_VARS];
} GroupTest;

static bool always_holds(GroupTest *test, const ValueSource *sources, size_t count) {
  if (!count)
    return (test->is_dense ? dense_solve(test->solver, &test->dense, test->values)
                           : solve(test->solver, &test->plan, test->values)) == YES;
  const Index *index = sources->index;
  for (size_t row = 0; row < sources->rows;) {
    const Term *cells = index->rows + row * index->arity;
    for (size_t i = 0; i < index->key_count; i++) {
      size_t variable = sources->literal->args[index->positions[i]];
      Term value = cells[index->positions[i]];
      test->values[variable] =
          test->is_dense ? domain_number(test->domains[variable], value) : value;
    }
    if (!always_holds(test, sources + 1, count - 1))
      return false;
    row += index_find(index, cells, index->positions).count;
  }
  return true;
}

static bool try_every_case(const GroupSearch *search, const Literal *anchor, Word group,
                           VarSet outer) {
  Database *database = search->vacuity->space->database;
  Rule rule = search->draft->rule;
  rule.guard = 0;
  GroupTest test;
  test.solver = &search->thread->solver;
  VarSet anchored = anchor ? outer & literal_vars(anchor) : 0;
  ValueSource sources[2] = {project(&search->vacuity->head, &rule.head, outer & ~anchored)};
  if (anchor)
    sources[1] = project(&database_predicate(database, anchor)->stored, anchor, anchored);
  size_t cases = (size_t)sources[0].index->groups * (anchor ? sources[1].index->groups : 1);
  if (cases > (size_t)database->task->run->tuning.vacuity_cases)
    return false;
  DenseFacts *dense = search->vacuity->dense;
  test.is_dense = dense;
  test.values[0] = 0;
  EACH_BIT (variable, dense ? outer : 0)
    test.domains[variable] = dense_domain(dense, search->draft->types[variable]);
  if (dense)
    dense_plan(dense, &rule, (uint32_t)group, outer, &test.dense);
  return (dense || plan_fastest(database, &rule, (uint32_t)group, outer, &test.plan)) &&
         always_holds(&test, sources, 1 + !!anchor);
}

static void renumber(Literal *literal, size_t kept, uint8_t *numbers, uint8_t *next, VarSet read) {
  for (uint8_t *arg = literal->args; arg < literal->args + literal->arity; arg++)
    if (!(read >> *arg & 1))
      *arg = UNREAD;
    else if (*arg >= kept)
      *arg = numbers[*arg] = numbers[*arg] ? numbers[*arg] : ++*next;
}

static bool is_vacuous(const GroupSearch *search, const Literal *anchor, Word group, VarSet outer) {
  const Rule *rule = &search->draft->rule;
  GroupKey key = {0};
  uint8_t numbers[MAX_VARS] = {0}, next = rule->head.arity;
  if (anchor) {
    key.anchor = *anchor;
    renumber(&key.anchor, rule->head.arity, numbers, &next, outer);
  }
  Literal *literal = key.group;
  EACH_BIT (i, group) {
    *literal = rule->body[i];
    renumber(literal++, rule->head.arity, numbers, &next, ~0U);
  }
  khash_t(verdicts) *verdicts = search->thread->verdicts;
  if (kh_size(verdicts) >= search->vacuity->space->task->run->tuning.vacuity_verdicts)
    kh_clear(verdicts, verdicts);
  int unseen;
  khint_t slot = kh_put(verdicts, verdicts, key, &unseen);
  if (unseen)
    kh_value(verdicts, slot) = try_every_case(search, anchor, group, outer);
  return kh_value(verdicts, slot);
}

/* Whether the rule without the group, and with fillers, is in the space and comes before it. */
static bool can_do_without(const GroupSearch *search, Word group, VarSet inner) {
  const Space *space = search->vacuity->space;
  const Draft *draft = search->draft;
  const Rule *rule = &draft->rule;
  Word rest = low_bits(rule->length) & ~group;
  VarSet used = 0, filled = 0;
  EACH_BIT (i, rest)
    used |= search->vars[i];
  unsigned added = 0;
  /* A later literal may count on an output being bound, even where it need not be mentioned. */
  VarSet wanted =
      space_root(space, draft)->required | (rule_head_vars(rule) & ~rule_inputs(space, rule));
  EACH_BIT (variable, wanted & draft->used & ~used) {
    const Move *filler = search->vacuity->fillers[variable];
    if (!filler || rule->guard)
      return false;
    added += filler->fresh;
    filled |= 1U << variable;
    if (count_bits(group) == 1 &&
        filler->literal.predicate == rule->body[lowest_bit(group)].predicate)
      return false;
  }
  if (added > count_bits(inner) || (!rest && !filled && !inner) ||
      count_bits(filled) > MAX(1, count_bits(group) - 1))
    return false;
  EACH_BIT (variable, inner)
    if (!constraints_survive_merging(space->task->constraints, draft->types[variable]))
      return false;
  return body_stands_alone(space, rule, rest, filled);
}

static Word group_of(const GroupSearch *search, Word candidates, VarSet cut, VarSet *vars) {
  Word group = BIT(lowest_bit(candidates));
  *vars = search->vars[lowest_bit(candidates)];
  for (Word before = 0; group != before;) {
    before = group;
    EACH_BIT (i, candidates & ~group)
      if (search->vars[i] & *vars & ~cut) {
        group |= BIT(i);
        *vars |= search->vars[i];
      }
  }
  return group;
}

/* A literal that reads one of the smaller set of variables reads one of these too. */
static bool contains_known_group(const VacuousGroups *groups, VarSet inner) {
  for (size_t i = 0; i < groups->count; i++)
    if (!(groups->inner[i] & ~inner))
      return true;
  return false;
}

/* `place` is the anchor's in the body, or the body's length for the head. */
static bool search_under_anchor(const GroupSearch *search, size_t place) {
  const Rule *rule = &search->draft->rule;
  const Literal *anchor = place < rule->length ? &rule->body[place] : NULL;
  VarSet anchored = anchor ? search->vars[place] : 0, cut = rule_head_vars(rule) | anchored;
  VacuousGroups *groups = search->groups;
  for (Word left = low_bits(rule->length) & ~BIT(place), group; left; left &= ~group) {
    VarSet vars;
    group = group_of(search, left, cut, &vars);
    VarSet inner = vars & ~cut;
    if ((group & ~search->over_facts) || count_bits(group) > LONGEST_GROUP ||
        (anchor && !(vars & anchored)) || contains_known_group(groups, inner) ||
        !can_do_without(search, group, inner) || !is_vacuous(search, anchor, group, vars & cut))
      continue;
    if (!inner)
      return false;
    if (groups->count < MOST_VACUOUS_GROUPS)
      groups->inner[groups->count++] = inner;
  }
  return true;
}

bool find_vacuous_groups(Vacuity *vacuity, size_t thread, const Draft *draft,
                         VacuousGroups *groups) {
  groups->count = 0;
  if (!vacuity || draft->numerical)
    return true;
  const Rule *rule = &draft->rule;
  GroupSearch search = {vacuity, &vacuity->threads[thread], draft, .groups = groups};
  for (size_t i = 0; i < rule->length; i++) {
    search.vars[i] = literal_vars(&rule->body[i]);
    search.over_facts |= (Word)is_over_facts(vacuity->space, &rule->body[i]) << i;
  }
  for (size_t place = rule->length; place--;)
    if ((search.over_facts >> place & 1) && !search_under_anchor(&search, place))
      return false;
  return search_under_anchor(&search, rule->length);
}
