#include "search/flat/vacuity.h"

#include "eval/coverage.h"

enum { LONGEST_GROUP = 6, MOST_CASES = 2048, MOST_REMEMBERED = 1 << 16, UNREAD = 63 };

/* A group under its anchor, with variables renumbered in order of appearance. */
typedef struct {
  Literal anchor, group[LONGEST_GROUP];
} Question;

#define hash_question(question) ((khint_t)hash_bytes(&(question), sizeof(question)))
#define same_question(a, b) (!memcmp(&(a), &(b), sizeof(a)))
KHASH_INIT(verdicts, Question, bool, 1, hash_question, same_question)

struct Vacuity {
  const Space *space;
  FactTable examples;
  IndexedFacts head; /* with those as its facts */
  const Move *fillers[MAX_ARITY];
  size_t users;
  khash_t(verdicts) * verdicts[];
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
  VEC_EACH (move, space_opening(space, &empty)->moves) {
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
                     const Examples *negatives, size_t users) {
  const Task *task = space->task;
  if (!pruning_on(task->run, PRUNE_VACUOUS) || task->metarules.count ||
      !constraints_survive_merging(task->constraints, ANY_TYPE))
    return NULL;
  Vacuity *vacuity = allocate_zeroed(1, sizeof *vacuity + users * sizeof *vacuity->verdicts);
  uint32_t arity = task->signatures.items[head].arity;
  *vacuity = (Vacuity){space, {.arity = arity}, .users = users};
  indexed_facts_start(&vacuity->head, &vacuity->examples);
  VEC_EACH (example, *negatives)
    fact_table_add(&vacuity->examples, example->args);
  /* A group might keep a call of Prolog from throwing on a positive. */
  for (size_t i = 0; (task->prolog || space->extended) && i < positives->count; i++)
    fact_table_add(&vacuity->examples, positives->items[i].args);
  for (size_t i = 0; i < users; i++)
    vacuity->verdicts[i] = kh_init(verdicts);
  choose_fillers(vacuity, head, positives);
  return vacuity;
}

void vacuity_free(Vacuity *vacuity) {
  if (!vacuity)
    return;
  for (size_t i = 0; i < vacuity->users; i++)
    kh_destroy(verdicts, vacuity->verdicts[i]);
  VEC_FREE(vacuity->examples.cells);
  indexed_facts_free(&vacuity->head);
  free(vacuity);
}

typedef struct {
  Vacuity *vacuity;
  size_t user;
  Solver *solver;
  const Draft *draft;
  VarSet vars[MAX_BODY];
  Word over_facts;
  Debts *debts;
} Inspection;

/* The distinct values that a literal's facts give to some of its variables. */
typedef struct {
  const Literal *literal;
  const Index *index;
  size_t rows;
} Source;

static Source source_of(IndexedFacts *facts, const Literal *literal, VarSet vars) {
  return (Source){literal, index_for(facts, literal_mode(literal, vars)), facts->table->count};
}

typedef struct {
  Solver *solver;
  Plan plan;
  Term values[MAX_VARS];
} Trial;

static bool always_holds(Trial *trial, const Source *sources, size_t count) {
  if (!count)
    return solve(trial->solver, &trial->plan, trial->values) == YES;
  const Index *index = sources->index;
  for (size_t row = 0; row < sources->rows;) {
    const Term *cells = index->rows + row * index->arity;
    for (size_t i = 0; i < index->key_count; i++)
      trial->values[sources->literal->args[index->positions[i]]] = cells[index->positions[i]];
    if (!always_holds(trial, sources + 1, count - 1))
      return false;
    row += index_find(index, cells, index->positions).count;
  }
  return true;
}

static bool try_every_case(const Inspection *inspection, const Literal *anchor, Word group,
                           VarSet outer) {
  Database *database = inspection->solver->database;
  Rule rule = inspection->draft->rule;
  rule.guard = 0;
  Trial trial;
  trial.solver = inspection->solver;
  VarSet anchored = anchor ? outer & literal_vars(anchor) : 0;
  Source sources[2] = {source_of(&inspection->vacuity->head, &rule.head, outer & ~anchored)};
  if (anchor)
    sources[1] = source_of(&database_predicate(database, anchor)->stored, anchor, anchored);
  size_t cases = (size_t)sources[0].index->groups * (anchor ? sources[1].index->groups : 1);
  return cases <= MOST_CASES &&
         plan_fastest(database, &rule, (uint32_t)group, outer, &trial.plan) &&
         always_holds(&trial, sources, 1 + !!anchor);
}

static void renumber(Literal *literal, size_t kept, uint8_t *numbers, uint8_t *next, VarSet read) {
  for (uint8_t *arg = literal->args; arg < literal->args + literal->arity; arg++)
    if (!(read >> *arg & 1))
      *arg = UNREAD;
    else if (*arg >= kept)
      *arg = numbers[*arg] = numbers[*arg] ? numbers[*arg] : ++*next;
}

static bool is_vacuous(const Inspection *inspection, const Literal *anchor, Word group,
                       VarSet outer) {
  const Rule *rule = &inspection->draft->rule;
  Question question = {0};
  uint8_t numbers[MAX_VARS] = {0}, next = rule->head.arity;
  if (anchor) {
    question.anchor = *anchor;
    renumber(&question.anchor, rule->head.arity, numbers, &next, outer);
  }
  Literal *literal = question.group;
  EACH_BIT (i, group) {
    *literal = rule->body[i];
    renumber(literal++, rule->head.arity, numbers, &next, ~0U);
  }
  khash_t(verdicts) *verdicts = inspection->vacuity->verdicts[inspection->user];
  if (kh_size(verdicts) >= MOST_REMEMBERED)
    kh_clear(verdicts, verdicts);
  int unseen;
  khint_t slot = kh_put(verdicts, verdicts, question, &unseen);
  if (unseen)
    kh_value(verdicts, slot) = try_every_case(inspection, anchor, group, outer);
  return kh_value(verdicts, slot);
}

/* Whether the rule without the group, and with fillers, is in the space and comes before it. */
static bool can_do_without(const Inspection *inspection, Word group, VarSet inner) {
  const Space *space = inspection->vacuity->space;
  const Draft *draft = inspection->draft;
  const Rule *rule = &draft->rule;
  Word rest = low_bits(rule->length) & ~group;
  VarSet used = 0, filled = 0;
  EACH_BIT (i, rest)
    used |= inspection->vars[i];
  unsigned added = 0;
  /* A later literal may count on an output being bound, even where it need not be mentioned. */
  VarSet wanted =
      space_opening(space, draft)->required | (rule_head_vars(rule) & ~rule_inputs(space, rule));
  EACH_BIT (variable, wanted & draft->used & ~used) {
    const Move *filler = inspection->vacuity->fillers[variable];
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

static Word group_of(const Inspection *inspection, Word candidates, VarSet cut, VarSet *vars) {
  Word group = BIT(lowest_bit(candidates));
  *vars = inspection->vars[lowest_bit(candidates)];
  for (Word before = 0; group != before;) {
    before = group;
    EACH_BIT (i, candidates & ~group)
      if (inspection->vars[i] & *vars & ~cut) {
        group |= BIT(i);
        *vars |= inspection->vars[i];
      }
  }
  return group;
}

static bool implied_by_a_debt(const Debts *debts, VarSet inner) {
  for (size_t i = 0; i < debts->count; i++)
    if (!(debts->inner[i] & ~inner))
      return true;
  return false;
}

/* `place` is the anchor's in the body, or the body's length for the head. */
static bool inspect_anchor(const Inspection *inspection, size_t place) {
  const Rule *rule = &inspection->draft->rule;
  const Literal *anchor = place < rule->length ? &rule->body[place] : NULL;
  VarSet anchored = anchor ? inspection->vars[place] : 0, cut = rule_head_vars(rule) | anchored;
  Debts *debts = inspection->debts;
  for (Word left = low_bits(rule->length) & ~BIT(place), group; left; left &= ~group) {
    VarSet vars;
    group = group_of(inspection, left, cut, &vars);
    VarSet inner = vars & ~cut;
    if ((group & ~inspection->over_facts) || count_bits(group) > LONGEST_GROUP ||
        (anchor && !(vars & anchored)) || implied_by_a_debt(debts, inner) ||
        !can_do_without(inspection, group, inner) ||
        !is_vacuous(inspection, anchor, group, vars & cut))
      continue;
    if (!inner)
      return false;
    if (debts->count < MOST_DEBTS)
      debts->inner[debts->count++] = inner;
  }
  return true;
}

bool vacuity_debts(Vacuity *vacuity, size_t user, Solver *solver, const Draft *draft,
                   Debts *debts) {
  debts->count = 0;
  if (!vacuity || draft->numerical)
    return true;
  const Rule *rule = &draft->rule;
  Inspection inspection = {vacuity, user, solver, draft, .debts = debts};
  for (size_t i = 0; i < rule->length; i++) {
    inspection.vars[i] = literal_vars(&rule->body[i]);
    inspection.over_facts |= (Word)is_over_facts(vacuity->space, &rule->body[i]) << i;
  }
  for (size_t place = rule->length; place--;)
    if ((inspection.over_facts >> place & 1) && !inspect_anchor(&inspection, place))
      return false;
  return inspect_anchor(&inspection, rule->length);
}
