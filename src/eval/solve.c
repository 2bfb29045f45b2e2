/* Depth-first search over ground values, with conflict-directed backjumping. A plan that meets an
 * answer with variables starts again on the slower path, which unifies. */
#include "eval/solve.h"

#include "eval/delayed_goals.h"
#include "eval/predicate_times.h"

enum { NOGOOD_SLOTS = 1024, PLAN_NUMBER_BITS = 26 };
/* Nanoseconds to start a plan, try a row, look up a remembered call, and unify a row. */
enum { RUN_WORK = 16, ROW_WORK = 8, CALL_WORK = 30, UNIFYING_WORK = 100 };

typedef struct {
  Solver *solver;
  PlanNogoods *learned;
  const Step *first, *end;
  Term *values;
  Visitor visit;
  void *data;
  bool as_prolog, unknown, found, met_open, floundered;
  long steps_left;
  VarSet variables;
} PlanRun;

/* A search below a step returns its conflict set: the variables whose values made it fail. UNWIND
 * ends the whole search. */
static const Word UNWIND = BIT(MAX_VARS), EVERY_VARIABLE = BIT(MAX_VARS) - 1;

Answers step_call(Database *database, const Step *step, const Term *values) {
  Term args[MAX_ARITY], unbound[MAX_VARS];
  for (size_t i = 0, count = 0; i < step->literal.arity; i++) {
    size_t variable = step->literal.args[i];
    if (step->binding >> i & 1)
      unbound[variable] = database->variables[count++];
    args[i] = step->reads >> variable & 1 ? values[variable] : unbound[variable];
  }
  Answers answers =
      step->predicate->relation->answer(&(Call){database, step->predicate, &step->literal, args});
  /* A test's row is about to go out of scope, and nothing is bound from it. */
  static const Term UNREAD[MAX_ARITY];
  answers.rows = step->binds ? answers.rows : UNREAD;
  return answers;
}

static inline Word accept_solution(PlanRun *search) {
  search->found = !search->visit || search->visit(search->data, search->values);
  return search->found ? UNWIND : EVERY_VARIABLE;
}

static Word give_up(PlanRun *search) {
  search->solver->database->ran_out_of_steps = true;
  search->unknown = true;
  return UNWIND;
}

static inline Answers as_searched(const PlanRun *search, Answers answers) {
  if (answers.threw && (search->as_prolog || search->solver->errors_fail))
    answers.unfinished = search->as_prolog;
  return answers;
}

static Word after_answers(PlanRun *search, const Step *step, Answers answers, Word conflict) {
  if (!answers.unfinished)
    return conflict;
  search->unknown = true;
  if (!search->as_prolog)
    return conflict;
  search->solver->culprit = step->literal;
  return UNWIND;
}

static Word search_ground(PlanRun *search, const Step *step);

static inline bool is_fact_test(const PlanRun *search, const Step *step) {
  return step < search->end && !step->binds && step->index;
}

/* Tests of facts are most steps, and need no frame of their own. */
static inline Word search_after(PlanRun *search, const Step *step) {
  for (; !search->visit && !search->as_prolog && is_fact_test(search, step); step++)
    if (!index_has(step->index, search->values, step->sources))
      return step->reads;
  return step == search->end ? accept_solution(search) : search_ground(search, step);
}

static inline Word search_rows(PlanRun *search, const Step *step, Answers answers) {
  Word conflict = step->reads;
  const Term *row = answers.rows;
  for (size_t left = answers.count; left--; row += step->literal.arity) {
    if (--search->steps_left < 0)
      return give_up(search);
    if (!step_bind(step, row, search->values))
      continue;
    Word below = search_after(search, step + 1);
    /* If this step bound nothing in the conflict set, its other answers fail alike. */
    if (below == UNWIND || (!(below & step->binds) && !search->as_prolog))
      return below;
    conflict |= below & ~(Word)step->binds;
  }
  return after_answers(search, step, answers, conflict);
}

/* Collisions change the work that is counted, so the slot must not depend on the ids of terms. */
static Nogood *find_nogood(const PlanRun *search, size_t place, VarSet conflict, Nogood *key) {
  uint64_t hash = hash_step(place, conflict);
  key->place =
      ((uint64_t)search->learned->number << (32 - PLAN_NUMBER_BITS) | place) << 32 | conflict;
  key->values = 0;
  EACH_BIT (variable, conflict) {
    key->values = key->values << 32 | search->values[variable];
    hash =
        hash_step(hash, term_node(search->solver->database->terms, search->values[variable])->hash);
  }
  return &search->solver->nogoods[hash >> 32 & (NOGOOD_SLOTS - 1)];
}

/* Nogood learning: a failure whose conflict set has one or two variables happens again wherever
 * they have the same values. */
static __attribute__((noinline)) Word search_with_nogoods(PlanRun *search, const Step *step,
                                                          Answers answers) {
  size_t place = (size_t)(search->end - step);
  VarSet *conflict = &search->learned->conflict[place - 1];
  Nogood key;
  if (*conflict) {
    const Nogood *known = find_nogood(search, place, *conflict, &key);
    if (known->place == key.place && known->values == key.values)
      return *conflict;
  }
  Word result = search_rows(search, step, answers);
  if (result != UNWIND && !search->unknown && count_bits(result) <= 2) {
    *conflict = (VarSet)result;
    Nogood *slot = find_nogood(search, place, *conflict, &key);
    *slot = key;
  }
  return result;
}

static Answers call_computed(PlanRun *search, const Step *step) {
  search->solver->work += CALL_WORK;
  return as_searched(search, step_call(search->solver->database, step, search->values));
}

static Word search_ground(PlanRun *search, const Step *step) {
  Answers answers = step->index ? index_find(step->index, search->values, step->sources)
                                : call_computed(search, step);
  if (answers.open) {
    search->met_open = true;
    return UNWIND;
  }
  return search->learned && answers.count >= search->learned->least_rows
             ? search_with_nogoods(search, step, answers)
             : search_rows(search, step, answers);
}

static Instance variable_instance(const PlanRun *search, size_t variable) {
  return (Instance){search->solver->database->variables[variable], 0};
}

static Word accept_open_solution(PlanRun *search, const DelayedGoals *delayed) {
  Truth agree = delayed_goals_agree(delayed);
  search->unknown |= agree == UNKNOWN;
  if (agree != YES)
    return EVERY_VARIABLE;
  Instance instances[MAX_VARS];
  Term resolved[MAX_VARS];
  size_t count = 0;
  EACH_BIT (variable, search->variables)
    instances[count++] = variable_instance(search, variable);
  unifier_resolve(&search->solver->unifier, instances, count, resolved);
  count = 0;
  EACH_BIT (variable, search->variables)
    search->values[variable] = resolved[count++];
  return accept_solution(search);
}

/* Whether its answers could depend on a value that an earlier answer has left open. */
static bool lacks_input(const PlanRun *search, const Step *step) {
  if (!step->predicate->restricted || predicate_only_unifies(step->predicate))
    return false;
  Mode ground = 0;
  for (size_t i = 0; i < step->literal.arity; i++)
    ground |= (Mode)unifier_is_ground(&search->solver->unifier,
                                      variable_instance(search, step->literal.args[i]))
              << i;
  Mode planned = (Mode)low_bits(step->literal.arity) & ~(step->binding | step->repeating);
  return planned & ~ground && !predicate_usable(step->predicate, ground);
}

/* A step that lacks an input waits for the others, which may bind it. */
static const Step *choose_step(PlanRun *search, Word left) {
  EACH_BIT (i, left)
    if (search->as_prolog || !lacks_input(search, &search->first[i]))
      return &search->first[i];
  search->floundered = true;
  return &search->first[lowest_bit(left)];
}

/* Two steps that build terms could wake each other for ever, so a path has a limit on its length.
 */
static Word search_open(PlanRun *search, Word left, const DelayedGoals *delayed, int depth) {
  enum { DEEPEST = 8 * MAX_BODY };
  if (depth > DEEPEST)
    return give_up(search);
  if (!left)
    return accept_open_solution(search, delayed);
  Unifier *unifier = &search->solver->unifier;
  Instance instances[MAX_ARITY] = {0};
  Term args[MAX_ARITY];
  const Step *step = choose_step(search, left);
  size_t arity = step->literal.arity;
  for (size_t i = 0; i < arity; i++)
    instances[i] = variable_instance(search, step->literal.args[i]);
  unifier_resolve(unifier, instances, arity, args);
  Call call = {search->solver->database, step->predicate, &step->literal, args};
  Answers answers = as_searched(search, step->predicate->relation->answer(&call));
  search->solver->work += UNIFYING_WORK * (1L + answers.count);
  UnifierMark mark = unifier_mark(unifier);
  for (size_t n = 0; n < answers.count; n++, unifier_undo(unifier, mark)) {
    if (--search->steps_left < 0)
      return give_up(search);
    const Term *row = answers.rows + n * arity;
    uint32_t frame = unifier_frame(unifier, count_variables(unifier->terms, row, arity));
    bool matches = true;
    for (size_t i = 0; matches && i < arity; i++)
      matches = unify(unifier, instances[i], (Instance){row[i], frame});
    if (!matches)
      continue;
    DelayedGoals later = *delayed;
    size_t place = (size_t)(step - search->first);
    Word rest = (left & ~BIT(place)) | delayed_after_answer(&later, place);
    if (search_open(search, rest, &later, depth + 1) == UNWIND)
      return UNWIND;
  }
  return after_answers(search, step, answers, EVERY_VARIABLE);
}

static __attribute__((noinline)) void restart_open(PlanRun *search, const Plan *plan) {
  Unifier *unifier = &search->solver->unifier;
  search->unknown = false;
  VarSet read = 0;
  for (const Step *step = plan->steps; step < search->end; step++) {
    search->variables |= step->binds;
    read |= step->reads;
  }
  unifier_frame(unifier, MAX_VARS - (size_t)__builtin_clz(search->variables | read | 1));
  EACH_BIT (variable, plan->given & read)
    unifier->cells.items[variable].term = search->values[variable];
  search_open(search, low_bits(plan->length), &(DelayedGoals){search->solver, .steps = plan->steps},
              0);
  unifier_undo(unifier, (UnifierMark){0});
  if (search->floundered && !search->found) {
    search->solver->floundered = !search->unknown;
    search->solver->database->floundered = search->unknown = true;
  }
}

static inline Truth run(PlanRun search, const Plan *plan, Term *values) {
  search.first = plan->steps;
  search.end = plan->steps + plan->length;
  search.values = values;
  search.solver->floundered = false;
  search.steps_left = MOST_STEPS;
  if (plan->length)
    search_ground(&search, plan->steps);
  else
    accept_solution(&search);
  if (search.met_open)
    restart_open(&search, plan);
  search.solver->steps += MOST_STEPS - search.steps_left;
  long work = RUN_WORK + ROW_WORK * (MOST_STEPS - search.steps_left);
  search.solver->work += work;
  if ((search.solver->unsampled += work) > SAMPLE_WORK) {
    charge_plan(plan, search.solver->unsampled);
    search.solver->unsampled = 0;
  }
  return search.found ? YES : search.unknown ? UNKNOWN : NO;
}

Truth solve(Solver *solver, const Plan *plan, Term *values) {
  return run((PlanRun){.solver = solver}, plan, values);
}

void nogoods_start(Solver *solver, const Plan *plan, PlanNogoods *learned) {
  if (!(solver->learning_plans++ & low_bits(PLAN_NUMBER_BITS))) {
    free(solver->nogoods);
    solver->nogoods = NEW(Nogood, NOGOOD_SLOTS);
  }
  learned->number = solver->learning_plans;
  learned->least_rows = (uint32_t)solver->database->task->run->tuning.nogood_rows;
  memset(learned->conflict, 0, plan->length * sizeof *learned->conflict);
}

Truth solve_with_nogoods(Solver *solver, const Plan *plan, PlanNogoods *learned, Term *values) {
  return run((PlanRun){.solver = solver, .learned = learned}, plan, values);
}

Truth solve_as_prolog(Solver *solver, const Plan *plan, Term *values) {
  return run((PlanRun){.solver = solver, .as_prolog = true}, plan, values);
}

Truth solve_each(Solver *solver, const Plan *plan, Term *values, Visitor visit, void *data) {
  return run((PlanRun){.solver = solver, .visit = visit, .data = data}, plan, values);
}

Truth solve_each_as_prolog(Solver *solver, const Plan *plan, Term *values, Visitor visit,
                           void *data) {
  return run((PlanRun){.solver = solver, .visit = visit, .data = data, .as_prolog = true}, plan,
             values);
}
