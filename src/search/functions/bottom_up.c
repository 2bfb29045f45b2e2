#include "search/functions/bottom_up.h"

#include "base/numbers.h"

/* Rules have twice the work of conditions. */
enum { RULES_PER_CONDITIONS = 2 };
/* Nanoseconds for each operand that is indexed. */
enum { INDEXING_WORK = 100 };

static const Tuning *tuning_of(const BottomUp *search) { return &search->points.task->run->tuning; }

/* Adds a last call, and takes it back unless some fragment has a use for it. */
static void try_as_output(BottomUp *search, Operation *operation, const uint32_t *operands,
                          ApplicationSet needs) {
  size_t kept = search->fragments.kept;
  uint32_t first = expressions_apply(&search->expressions, operation, operands, &needs);
  for (uint32_t i = 0; i < operation->results; i++)
    fragments_add_result(&search->fragments, first + i);
  if (search->fragments.kept == kept)
    expressions_retract(&search->expressions);
}

static bool may_give(const BottomUp *search, const Operation *operation, size_t result,
                     size_t output) {
  const Signature *head = &search->points.task->signatures.items[search->points.target->signature];
  return types_agree(result_type(operation, result), head->types[output]);
}

static bool may_end_a_rule(const BottomUp *search, const Operation *operation) {
  for (size_t result = 0; result < operation->results; result++)
    EACH_BIT (output, search->points.outputs)
      if (may_give(search, operation, result, output))
        return true;
  return false;
}

/* With its result bound, a call mostly fails early and builds nothing. */
static bool gives_output(BottomUp *search, const Operation *operation, Term *args) {
  const Term *wanted = search->points.points.items[search->probe].args;
  for (size_t result = 0; result < operation->results; result++)
    EACH_BIT (output, search->points.outputs) {
      Term *place = &args[operation->result_at[result]], variable = *place;
      *place = wanted[output];
      if (may_give(search, operation, result, output) &&
          brief_answers(search->expressions.calls, operation->predicate, args).count)
        return true;
      *place = variable;
    }
  return false;
}

static void visit_last_call(OperandTuples *tuples, const ApplicationSet *needs) {
  BottomUp *search = tuples->data;
  Term args[MAX_ARITY];
  if (is_value(fill_arguments(&search->expressions, tuples->operation, tuples->operands, -1,
                              search->probe, args)) &&
      gives_output(search, tuples->operation, args))
    try_as_output(search, tuples->operation, tuples->operands, *needs);
}

static void try_operands_with(OperandTuples *tuples, const ApplicationSet *needs, Term value) {
  BottomUp *search = tuples->data;
  const ExpressionStore *expressions = &search->expressions;
  size_t low = 0;
  for (size_t high = search->by_value.count; low < high;)
    if (search->by_value.items[(low + high) / 2] >> 32 < value)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  for (; low < search->by_value.count && search->by_value.items[low] >> 32 == value; low++) {
    uint32_t found = tuples->operands[tuples->left_out] = (uint32_t)search->by_value.items[low];
    const Expression *operand = &expressions->all.items[found];
    ApplicationSet all;
    if (types_agree(operand->type, operand_type(tuples->operation, (size_t)tuples->left_out)) &&
        application_sets_unite(expressions, needs, &operand->needs, &all) &&
        all.count < expressions->most_applications && all.results < expressions->most_results)
      try_as_output(search, tuples->operation, tuples->operands, all);
  }
}

static void visit_backwards(OperandTuples *tuples, const ApplicationSet *needs) {
  BottomUp *search = tuples->data;
  const Operation *operation = tuples->operation;
  Term args[MAX_ARITY];
  if (!is_value(fill_arguments(&search->expressions, operation, tuples->operands, tuples->left_out,
                               search->probe, args)))
    return;
  EACH_BIT (output, search->points.outputs) {
    if (!may_give(search, operation, 0, output))
      continue;
    args[operation->result_at[0]] = search->points.points.items[search->probe].args[output];
    Answers answers = brief_answers(search->expressions.calls, operation->predicate, args);
    for (size_t row = 0; !answers.unfinished && row < answers.count; row++)
      try_operands_with(tuples, needs,
                        answers.rows[row * operation->predicate->signature.arity +
                                     operation->operand_at[tuples->left_out]]);
  }
}

/* Whether the call finds this operand again at each point where the application has a result. */
static bool solves_for(BottomUp *search, const Application *application, int operand) {
  ExpressionStore *expressions = &search->expressions;
  const Operation *operation = application->operation;
  EACH_BIT (point, search->points.positive) {
    Term args[MAX_ARITY], result = expression_value(expressions, application->first_result, point);
    if (!is_value(result))
      continue;
    fill_arguments(expressions, operation, application->operands, operand, point, args);
    args[operation->result_at[0]] = result;
    Answers answers = brief_answers(expressions->calls, operation->predicate, args);
    args[operation->operand_at[operand]] =
        expression_value(expressions, application->operands[operand], point);
    if (answers.unfinished ||
        !answers_have_row(answers, args, operation->predicate->signature.arity))
      return false;
  }
  return true;
}

/* The directions only say how a rule may call a predicate. Many run in other ways too. */
static void try_backwards(BottomUp *search, Application application) {
  Operation *operation = application.operation;
  const Predicate *predicate = operation->predicate;
  operation->tried_backwards = true;
  if (operation->results == 1 && operation->operands > 1 && !predicate->signature.numerical &&
      may_end_a_rule(search, operation))
    for (int operand = operation->operands; operation->solvable < 0 && operand--;)
      if (solves_for(search, &application, operand))
        operation->solvable = (int8_t)operand;
}

/* The points at which it has a value, or none if it is no function at one. */
static Word defined_at(BottomUp *search, uint32_t expression) {
  Word defined = 0;
  for (size_t point = 0; point < search->points.points.count; point++) {
    Term value = expression_value(&search->expressions, expression, point);
    if (value == NOT_A_FUNCTION)
      return 0;
    defined |= (Word)is_value(value) << point;
  }
  return defined;
}

/* Returns whether any result is a new operand. */
static bool keep_results(BottomUp *search, const Operation *operation, uint32_t first) {
  bool any = false;
  if (!(defined_at(search, first) & search->points.positive))
    return false;
  for (uint32_t result = first; result < first + operation->results; result++) {
    fragments_add_result(&search->fragments, result);
    any |= expressions_keep(&search->expressions, result, true);
  }
  if (any && !operation->tried_backwards)
    try_backwards(search, VEC_LAST(search->expressions.applications));
  return any;
}

/* There is room for just one more call, so each is tried at once, and nothing is stored. */
static void end_rules_on(BottomUp *search, uint32_t expression) {
  ExpressionStore *expressions = &search->expressions;
  if (!is_value(expression_value(expressions, expression, search->probe)))
    return;
  OperandTuples last = {expressions, .visit = visit_last_call, search, expression};
  expressions->all.items[expression].is_operand = true;
  VEC_EACH (operation, search->operations) {
    last.weight = expressions->all.items[expression].needs.weight + operation->surcharge;
    if (may_end_a_rule(search, operation))
      tuples_visit(&last, operation, -1);
  }
  expressions->all.items[expression].is_operand = false;
}

static void visit_growing(OperandTuples *tuples, const ApplicationSet *operands) {
  BottomUp *search = tuples->data;
  ExpressionStore *expressions = &search->expressions;
  ApplicationSet needs = *operands;
  size_t kept = search->fragments.kept;
  uint32_t first = expressions_apply(expressions, tuples->operation, tuples->operands, &needs);
  unsigned room =
      MIN(expressions->most_applications - needs.count, expressions->most_results - needs.results);
  bool stays = false;
  if (room > 1 || expressions->operands.count < (size_t)tuning_of(search)->stored_expressions)
    stays = keep_results(search, tuples->operation, first);
  else
    for (uint32_t i = 0; room && i < tuples->operation->results; i++)
      end_rules_on(search, first + i);
  if (!stays && search->fragments.kept == kept)
    expressions_retract(expressions);
}

static void visit_test(OperandTuples *tuples, const ApplicationSet *needs) {
  BottomUp *search = tuples->data;
  ExpressionStore *expressions = &search->expressions;
  Fragment condition = {.needs = *needs};
  for (size_t point = 0; point < search->points.points.count; point++) {
    Term args[MAX_ARITY];
    if (!is_value(
            fill_arguments(expressions, tuples->operation, tuples->operands, -1, point, args)))
      continue;
    Answers answers = brief_answers(expressions->calls, tuples->operation->predicate, args);
    if (answers.unfinished)
      return;
    condition.holds |= (Word)(answers.count > 0) << point;
  }
  size_t kept = search->fragments.kept;
  expressions_apply(expressions, tuples->operation, tuples->operands, &condition.needs);
  fragments_add_condition(&search->fragments, condition);
  if (search->fragments.kept == kept)
    expressions_retract(expressions);
}

/* The conditions that need no test: that the pivot has a value, or the same one as a partner. */
static void add_plain_conditions(BottomUp *search) {
  ExpressionStore *expressions = &search->expressions;
  uint32_t pivot = search->tuples.pivot;
  Word defined = defined_at(search, pivot);
  if (expressions->all.items[pivot].needs.weight + 1U == search->tuples.weight)
    fragments_add_condition(&search->fragments,
                            (Fragment){expressions->all.items[pivot].needs, .holds = defined});
  VEC_EACH (partner, search->tuples.partners) {
    if (partner->expression == pivot ||
        !types_agree(partner->type, expressions->all.items[pivot].type))
      continue;
    Fragment equation = {partner->with_pivot, .equation_count = 1, {{partner->expression, pivot}}};
    expressions->calls->work += (long)search->points.points.count;
    EACH_BIT (point, defined)
      equation.holds |= (Word)(expression_value(expressions, pivot, point) ==
                               expression_value(expressions, partner->expression, point))
                        << point;
    fragments_add_condition(&search->fragments, equation);
  }
}

static void take_operation(BottomUp *search, const BottomUpPass *pass, Operation *operation) {
  OperandTuples *tuples = &search->tuples;
  if (pass->phase == GROWING || pass->phase >= TESTING_NEW) {
    if ((pass->phase == GROWING) == (operation->results > 0))
      tuples_visit(tuples, operation, -1);
  } else if (pass->phase != SOLVING_BACKWARDS) {
    if (operation->solvable < 0 && may_end_a_rule(search, operation))
      tuples_visit(tuples, operation, -1);
  } else if (operation->solvable >= 0)
    for (tuples->weight = 0; tuples->weight <= pass->round + 1; tuples->weight++)
      tuples_visit(tuples, operation, operation->solvable);
}

static void take_pivot(BottomUp *search, BottomUpPass *pass) {
  static const struct {
    int past_round; /* the weight of its tuples */
    void (*visit)(OperandTuples *tuples, const ApplicationSet *needs);
  } PHASES[] = {[GROWING] = {-1, visit_growing},        [SOLVING_BACKWARDS] = {1, visit_backwards},
                [ENDING_ON_NEW] = {0, visit_last_call}, [ENDING_FURTHER] = {1, visit_last_call},
                [TESTING_NEW] = {0, visit_test},        [TESTING_FURTHER] = {1, visit_test}};
  search->tuples.weight = (unsigned)((int)pass->round + PHASES[pass->phase].past_round);
  search->tuples.visit = PHASES[pass->phase].visit;
  tuples_choose_pivot(&search->tuples, pass->place++);
  if (pass->phase == TESTING_FURTHER)
    add_plain_conditions(search);
  VEC_EACH (operation, search->operations)
    take_operation(search, pass, operation);
}

/* Some rule must cover the point that is dearest to cover so far. */
static void choose_probe(BottomUp *search) {
  double dearest = 0;
  EACH_BIT (point, search->points.positive) {
    double share = 2 * MAX_BODY;
    VEC_EACH (rule, search->fragments.rules)
      if (rule->right >> point & 1 && count_bits(rule->right) > 2)
        share = MIN(share, (rule->needs.count + 1.0) / count_bits(rule->right));
    const FunctionPoint *points = search->points.points.items;
    if (share > dearest ||
        (share == dearest && points[point].variety > points[search->probe].variety))
      dearest = share, search->probe = point;
  }
}

static void index_by_value(BottomUp *search) {
  search->by_value.count = 0;
  VEC_EACH (operand, search->expressions.operands)
    VEC_PUSH(search->by_value,
             (uint64_t)expression_value(&search->expressions, *operand, search->probe) << 32 |
                 *operand);
  VEC_SORT(search->by_value, compare_keys);
  search->expressions.calls->work += INDEXING_WORK * (long)search->by_value.count;
}

static void start_phase(BottomUp *search, BottomUpPass *pass, BottomUpPhase phase, unsigned round) {
  const uint32_t *ends = search->round_ends.items;
  bool on_new = round && (phase == ENDING_ON_NEW || phase == TESTING_NEW);
  *pass = (BottomUpPass){phase, round, on_new ? ends[round - 1] : 0,
                         ends[round - (phase == GROWING)], pass->work};
  if (phase < TESTING_NEW)
    choose_probe(search);
  if (phase == SOLVING_BACKWARDS)
    index_by_value(search);
}

static void next_phase(BottomUp *search, BottomUpPass *pass) {
  if (pass->phase == GROWING)
    VEC_PUSH(search->round_ends, (uint32_t)search->expressions.operands.count);
  if (pass->phase == ENDING_FURTHER || pass->phase == TESTING_FURTHER)
    start_phase(search, pass, pass->phase == ENDING_FURTHER ? GROWING : TESTING_NEW,
                pass->round + 1);
  else
    start_phase(search, pass, pass->phase + 1, pass->round);
}

static bool is_exhausted(const BottomUp *search, const BottomUpPass *pass) {
  return pass->round > search->expressions.most_applications * search->heaviest_call;
}

/* Conditions follow the rounds that have grown. The first give a rule a way to read an input. */
static bool tests_can_go_on(const BottomUp *search) {
  const BottomUpPass *tests = &search->tests;
  return (search->fragments.wants_conditions || tests->round < 2) && !is_exhausted(search, tests) &&
         (tests->place < tests->end || tests->phase == TESTING_NEW ||
          tests->round + 1 < search->round_ends.count);
}

bool bottom_up_finished(const BottomUp *search) {
  return is_exhausted(search, &search->main) && !tests_can_go_on(search);
}

void bottom_up_step(BottomUp *search) {
  bool tests_are_due = is_exhausted(search, &search->main) ||
                       RULES_PER_CONDITIONS * search->tests.work <= search->main.work;
  BottomUpPass *pass = tests_are_due && tests_can_go_on(search) ? &search->tests : &search->main;
  long before = search->expressions.calls->work++;
  if (pass->place < pass->end)
    take_pivot(search, pass);
  else
    next_phase(search, pass);
  pass->work += search->expressions.calls->work - before;
}

static void start_rounds(BottomUp *search) {
  expressions_start(&search->expressions);
  search->round_ends.count = 0;
  VEC_PUSH(search->round_ends, (uint32_t)search->expressions.operands.count);
  search->main.work = search->tests.work = 0;
  start_phase(search, &search->main, GROWING, 1);
  start_phase(search, &search->tests, TESTING_NEW, 0);
}

void bottom_up_start(BottomUp *search, const Space *space, BriefCalls *calls,
                     const Target *target) {
  const Limits *limits = &space->task->limits;
  *search = (BottomUp){.points = points_new(space->task, target)};
  search->operations = operations_of(space, &search->points);
  VEC_EACH (operation, search->operations)
    search->heaviest_call = MAX(search->heaviest_call, 1U + operation->surcharge);
  unsigned inputs = MIN(count_bits(search->points.inputs), limits->max_vars);
  search->expressions =
      (ExpressionStore){calls, &search->points, MIN(limits->max_body, MOST_APPLICATIONS),
                        .most_results = limits->max_vars - inputs};
  search->fragments = (Fragments){space, .expressions = &search->expressions};
  search->tuples = (OperandTuples){&search->expressions, .data = search};
  start_rounds(search);
}

void bottom_up_restart(BottomUp *search) {
  expressions_free(&search->expressions);
  fragments_free(&search->fragments);
  search->expressions.inputs = 0;
  search->fragments = (Fragments){search->fragments.space, .expressions = &search->expressions};
  start_rounds(search);
}

void bottom_up_free(BottomUp *search) {
  points_free(&search->points);
  VEC_FREE(search->operations);
  expressions_free(&search->expressions);
  fragments_free(&search->fragments);
  VEC_FREE(search->tuples.partners);
  VEC_FREE(search->round_ends);
  VEC_FREE(search->by_value);
}
