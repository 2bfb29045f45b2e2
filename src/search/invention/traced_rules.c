/* Iterative deepening by the refinement operator. A literal must hold on every right row, in just
 * one way, and a variable that it binds must take the values of a column. */
#include "search/invention/traced_rules.h"

#include "eval/procedure.h"

/* The nanoseconds to try a move on a row. A rule may have one variable that is no column. */
enum { ROW_WORK = 50, MOST_WORK = 20000000, MOST_ROWS = 24, NO_VARIABLE = UINT8_MAX };

typedef struct {
  Draft draft;
  Moves moves;
  uint8_t variables[MOST_COLUMNS]; /* by column */
  bool has_spare;
  const TracedCall *waiting[2]; /* the calls that it still lacks */
  Term values[MOST_ROWS][MAX_VARS];
} TracedBody;

typedef struct {
  const Space *space;
  const RuleTrace *trace;
  size_t helper, rows;
  Word columns;    /* those that the rule must have */
  bool calls_bind; /* the head's outputs are unbound, so they are made from the calls' */
  SpaceScratch scratch;
  Solver solver;
  long work;
  Draft found;
} Tracing;

static bool rejects_wrong_rows(Tracing *tracing, const TracedBody *body) {
  const Rule *rule = &body->draft.rule;
  Database *database = tracing->space->database;
  uint32_t background = 0;
  VarSet given = 0;
  for (size_t i = 0; i < rule->length; i++)
    background |= (uint32_t)!literal_is_call(database, &rule->body[i]) << i;
  EACH_BIT (column, tracing->columns)
    given |= 1U << body->variables[column];
  Plan plan;
  if (!plan_fastest(database, rule, background, given, &plan))
    return false;
  VEC_EACH (row, tracing->trace->wrong) {
    Term values[MAX_VARS];
    EACH_BIT (column, tracing->columns)
      values[body->variables[column]] = row->values[column];
    tracing->work += ROW_WORK;
    if (solve(&tracing->solver, &plan, values) == YES)
      return false;
  }
  return true;
}

static bool has_column(const Tracing *tracing, const TracedBody *body, size_t variable,
                       size_t column) {
  for (size_t row = 0; row < tracing->rows; row++)
    if (body->values[row][variable] != tracing->trace->right.items[row].values[column])
      return false;
  return true;
}

/* Where the calls bind their outputs, no other literal may. */
static bool name_variable(const Tracing *tracing, TracedBody *body, size_t variable) {
  const RuleTrace *trace = tracing->trace;
  Word reserved = tracing->calls_bind ? trace->helper.outputs | trace->recursion.outputs : 0;
  EACH_BIT (column, tracing->columns & ~reserved)
    if (body->variables[column] == NO_VARIABLE && has_column(tracing, body, variable, column)) {
      body->variables[column] = (uint8_t)variable;
      return true;
    }
  bool had_spare = body->has_spare;
  body->has_spare = true;
  return !had_spare;
}

/* Adds the values of the move's new variables to the body, which is otherwise as it was. */
static bool follows_rows(Tracing *tracing, TracedBody *body, const Move *move) {
  Database *database = tracing->space->database;
  size_t known = body->draft.rule.variables;
  Literal literal = move_literal(&body->draft, move);
  Step step;
  step_compile(database, &literal, (VarSet)low_bits(known), &step);
  for (size_t row = 0; row < tracing->rows; row++) {
    tracing->work += ROW_WORK;
    Answers answers = step_answers(database, &step, body->values[row]);
    if (!answers.count || (move->fresh && (answers.count > 1 || answers.open)) ||
        (move->fresh && !step_bind(&step, answers.rows, body->values[row])))
      return false;
  }
  return true;
}

/* The move for a call, if its inputs are bound. */
static bool call_is_ready(const Tracing *tracing, const TracedBody *body, const TracedCall *call,
                          Move *move) {
  const Draft *draft = &body->draft;
  Literal literal = {call == &tracing->trace->helper ? tracing->helper : draft->rule.head.predicate,
                     .arity = call->arity};
  for (size_t i = 0; i < call->arity; i++) {
    size_t column = call->columns[i], variable = body->variables[column];
    if (variable == NO_VARIABLE && !(tracing->calls_bind && call->outputs >> column & 1))
      return false;
    literal.args[i] = variable == NO_VARIABLE ? draft->rule.variables : (uint8_t)variable;
  }
  *move = literal_move(draft, literal);
  return move_available(tracing->space, draft, move) && move_fits(tracing->space, draft, move);
}

static bool complete_body(Tracing *tracing, TracedBody *body, unsigned literals);

static bool go_on(Tracing *tracing, const TracedBody *body, TracedBody *child, const Move *move,
                  unsigned literals) {
  draft_extend(tracing->space, &body->draft, move, &child->draft);
  child->moves = (Moves){0};
  space_follow(tracing->space, &tracing->scratch, &body->draft, &child->draft, body->moves.items,
               body->moves.count, &child->moves);
  tracing->work += ROW_WORK * (long)child->moves.count;
  bool found = complete_body(tracing, child, literals);
  VEC_FREE(child->moves);
  return found;
}

static bool add_call(Tracing *tracing, const TracedBody *body, size_t which, const Move *move,
                     unsigned literals) {
  TracedBody child = *body;
  size_t variable = body->draft.rule.variables;
  child.waiting[which] = NULL;
  EACH_BIT (column, move->fresh ? body->waiting[which]->outputs : 0) {
    child.variables[column] = (uint8_t)variable;
    for (size_t row = 0; row < tracing->rows; row++)
      child.values[row][variable] = tracing->trace->right.items[row].values[column];
  }
  return go_on(tracing, body, &child, move, literals);
}

static bool add_literal(Tracing *tracing, TracedBody *body, const Move *move, unsigned literals) {
  const Space *space = tracing->space;
  const Predicate *predicate = database_predicate(space->database, &move->literal);
  if (predicate->signature.in_head || is_threshold(predicate) || has_fixed_mode(predicate) ||
      !move_available(space, &body->draft, move) || !follows_rows(tracing, body, move))
    return false;
  TracedBody child = *body;
  for (size_t i = 0; i < move->fresh; i++)
    if (!name_variable(tracing, &child, body->draft.rule.variables + i))
      return false;
  return go_on(tracing, body, &child, move, literals - 1);
}

/* Adds the calls, each as soon as it can run, and so many other literals. */
static bool complete_body(Tracing *tracing, TracedBody *body, unsigned literals) {
  Move move;
  for (size_t which = 0; which < COUNT_OF(body->waiting); which++)
    if (body->waiting[which] && call_is_ready(tracing, body, body->waiting[which], &move))
      return add_call(tracing, body, which, &move, literals);
  if (!literals) {
    tracing->found = body->draft;
    return !body->waiting[0] && !body->waiting[1] && draft_complete(tracing->space, &body->draft) &&
           !space_forbids(tracing->space, &tracing->scratch, &body->draft) &&
           rejects_wrong_rows(tracing, body);
  }
  VEC_EACH (next, body->moves)
    if (tracing->work < MOST_WORK && add_literal(tracing, body, next, literals))
      return true;
  return false;
}

static void start_body(Tracing *tracing, TracedBody *body) {
  const RuleTrace *trace = tracing->trace;
  draft_start(tracing->space, 0, &body->draft);
  size_t arity = body->draft.rule.head.arity;
  body->moves = space_root(tracing->space, &body->draft)->moves;
  for (size_t column = 0; column < MOST_COLUMNS; column++)
    body->variables[column] = column < arity ? (uint8_t)column : NO_VARIABLE;
  for (size_t row = 0; row < tracing->rows; row++)
    memcpy(body->values[row], trace->right.items[row].values, arity * sizeof(Term));
  tracing->columns = low_bits(arity);
  tracing->calls_bind = body->draft.safe != low_bits(arity);
  const TracedCall *calls[] = {&trace->helper, &trace->recursion};
  for (size_t which = 0; which < COUNT_OF(calls); which++) {
    body->waiting[which] = calls[which]->arity ? calls[which] : NULL;
    for (size_t i = 0; i < calls[which]->arity; i++)
      tracing->columns |= BIT(calls[which]->columns[i]);
  }
}

bool find_traced_rule(const Space *space, const RuleTrace *trace, size_t helper, Draft *draft,
                      long *steps) {
  Tracing tracing = {space, trace, helper, MIN(trace->right.count, MOST_ROWS),
                     .solver = solver_new(space->database)};
  TracedBody body = {.has_spare = false};
  start_body(&tracing, &body);
  unsigned calls = (trace->helper.arity > 0) + (trace->recursion.arity > 0);
  bool found = false;
  for (unsigned literals = 1; !found && literals + calls <= space->task->limits.max_body;
       literals++)
    found = complete_body(&tracing, &body, literals);
  *draft = tracing.found;
  *steps += tracing.work;
  space_scratch_free(&tracing.scratch);
  solver_free(&tracing.solver);
  return found;
}
