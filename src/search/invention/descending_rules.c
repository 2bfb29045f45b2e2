#include "search/invention/descending_rules.h"

#include "eval/procedure.h"

/* The nanoseconds to hand a move down, and to check a rule. */
enum { MOVE_WORK = 30, RULE_WORK = 500, MOST_WORK = 20000000 };

typedef struct {
  const Space *space;
  const RuleTrace *trace;
  Drafts *rules;
  SpaceScratch scratch;
  size_t input; /* the position of the one that shrinks; an output may follow it */
  long work;
} DescentLister;

static bool is_smaller(const Terms *terms, Term part, Term whole) {
  const TermNode *a = term_node(terms, part), *b = term_node(terms, whole);
  if (a->kind == TERM_INTEGER && b->kind == TERM_INTEGER)
    return a->integer < b->integer;
  for (size_t i = 0; i < term_arity(terms, whole); i++)
    if (term_args(terms, whole)[i] == part)
      return true;
  return false;
}

/* Puts the variable's one value in the place of the input, if it is smaller. */
static bool descend(Database *database, const Step *step, size_t input, size_t variable,
                    Term *values) {
  Answers answers = step_answers(database, step, values);
  if (answers.count != 1 || answers.open || !step_bind(step, answers.rows, values) ||
      !is_smaller(database->terms, values[variable], values[input]))
    return false;
  values[input] = values[variable];
  return true;
}

/* A recursion needs a literal that can shrink some input twice. */
static bool shrinks_input(DescentLister *lister, const Draft *draft, const Move *move,
                          size_t variable) {
  Database *database = lister->space->database;
  const TracedCall *call = &lister->trace->helper;
  size_t input = lister->input;
  Literal literal = move_literal(draft, move);
  Step step;
  step_compile(database, &literal, (VarSet)low_bits(call->arity), &step);
  VEC_EACH (row, lister->trace->right) {
    Term values[MAX_VARS];
    for (size_t i = 0; i < call->arity; i++)
      values[i] = row->values[call->columns[i]];
    lister->work += MOVE_WORK;
    for (int times = 1; descend(database, &step, input, variable, values); times++)
      if (times == 2)
        return true;
  }
  return false;
}

static bool may_add(const Space *space, const Draft *draft, const Move *move) {
  return !literal_is_call(space->database, &move->literal) && move_available(space, draft, move) &&
         !space->roles.items[move->literal.predicate].loose;
}

/* Adds the move, and then so many literals from `moves`. Each variable that a literal binds must be
 * read, and those in `unread` have not been. */
static void extend_rule(DescentLister *lister, const Draft *parent, const Move *move,
                        const Moves *moves, VarSet unread, unsigned literals) {
  const Space *space = lister->space;
  Draft draft;
  draft_extend(space, parent, move, &draft);
  lister->work += RULE_WORK;
  if (draft_unfolds_away(space, &lister->scratch, &draft))
    return;
  if (!literals) {
    if (!unread && draft_complete(space, &draft))
      VEC_PUSH(*lister->rules, draft);
    return;
  }
  Moves own = {0};
  space_follow(space, &lister->scratch, parent, &draft, moves->items, moves->count, &own);
  lister->work += MOVE_WORK * (long)own.count;
  /* A branch leaves out the moves of the branches before it. */
  for (size_t i = own.count; i-- && lister->work < MOST_WORK;) {
    Move next = own.items[i];
    if (!may_add(space, &draft, &next))
      continue;
    own.items[i] = own.items[--own.count];
    VarSet left = (unread & ~next.uses) | (VarSet)low_bits(next.fresh) << draft.rule.variables;
    if (literals > 1 || !(left | (draft_missing(space, &draft) & ~next.uses)))
      extend_rule(lister, &draft, &next, &own, left, literals - 1);
  }
  VEC_FREE(own);
}

/* Any output of the call is the head's, or a new variable. */
static void add_calls(DescentLister *lister, const Draft *empty, const Move *first, size_t variable,
                      unsigned literals) {
  const Space *space = lister->space;
  const Moves *all = &space_root(space, empty)->moves;
  Draft draft;
  Moves moves = {0};
  draft_extend(space, empty, first, &draft);
  space_follow(space, &lister->scratch, empty, &draft, all->items, all->count, &moves);
  Literal call = empty->rule.head;
  call.args[lister->input] = (uint8_t)variable;
  for (size_t is_new = 0; lister->input + is_new < call.arity; is_new++) {
    if (is_new)
      call.args[call.arity - 1] = draft.rule.variables;
    Move move = literal_move(&draft, call);
    if (move_fits(space, &draft, &move))
      extend_rule(lister, &draft, &move, &moves, (VarSet)is_new << draft.rule.variables, literals);
  }
  VEC_FREE(moves);
}

long list_descending_rules(const Space *space, const RuleTrace *trace, size_t helper,
                           unsigned literals, Drafts *rules) {
  DescentLister lister = {space, trace, rules,
                          .input = trace->helper.arity - 1U - count_bits(trace->helper.outputs)};
  Draft empty;
  draft_start(space, helper, &empty);
  VEC_EACH (move, space_root(space, &empty)->moves)
    for (size_t slot = 0; slot < move->fresh && may_add(space, &empty, move); slot++)
      if (!(move->uses >> (lister.input + 1)) &&
          shrinks_input(&lister, &empty, move, empty.rule.variables + slot))
        add_calls(&lister, &empty, move, empty.rule.variables + slot, literals);
  space_scratch_free(&lister.scratch);
  return lister.work;
}
