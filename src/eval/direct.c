/* Depth-first resolution, with the rest of the proof as a chain of continuations. */
#include "eval/direct.h"

enum {
  /* Below the least limit that a call of Prolog has, and shallow enough for the C stack. */
  MOST_GOALS = 4000,
  MOST_ROWS = 200000,
  LEAST_CREDIT = -64,
};

/* How a search ends: by failing, giving up, or cutting back to the choice with this number. */
typedef int Unwind;
enum { FAILED = 0, GAVE_UP = -1 };

typedef struct Continuation {
  Goal *goal; /* NULL: a test has succeeded, so cut back to `choice` */
  uint32_t frame;
  Unwind choice;
  const struct Continuation *next;
} Continuation;

typedef struct {
  Direct *direct;
  Unifier unifier;
  Instance question[MAX_ARITY];
  FactTable *answers;
  int goals_left, rows_left;
  Unwind choices;
  bool unfolding;
} Proof;

static Unwind run(Proof *proof, const Continuation *rest);

static Unwind try_row(Proof *proof, const Instance *args, size_t arity, const Term *row,
                      uint32_t frame, const Continuation *rest) {
  for (size_t i = 0; i < arity; i++)
    if (!unify(&proof->unifier, args[i], (Instance){row[i], frame}))
      return proof->unifier.met_cycle ? GAVE_UP : FAILED;
  return run(proof, rest);
}

static Unwind try_facts(Proof *proof, DirectPredicate *callee, const Instance *args,
                        const Continuation *rest) {
  Term resolved[MAX_ARITY];
  unifier_resolve(&proof->unifier, args, callee->arity, resolved);
  Answers rows = database_call(proof->direct->database, &callee->table, resolved);
  UnifierMark mark = unifier_mark(&proof->unifier);
  for (size_t n = 0; n < rows.count; n++, unifier_undo(&proof->unifier, mark)) {
    Unwind end = --proof->rows_left < 0
                     ? GAVE_UP
                     : try_row(proof, args, callee->arity, rows.rows + n * callee->arity, 0, rest);
    if (end)
      return end;
  }
  return FAILED;
}

static Unwind call(Proof *proof, DirectPredicate *callee, const Instance *args,
                   const Continuation *rest) {
  if (!callee->known)
    return GAVE_UP;
  if (callee->table.signature.facts)
    return try_facts(proof, callee, args, rest);
  Unwind choice = ++proof->choices;
  UnifierMark mark = unifier_mark(&proof->unifier);
  for (size_t n = 0; n < callee->clause_count; n++, unifier_undo(&proof->unifier, mark)) {
    const DirectClause *clause = &callee->clauses[n];
    Continuation body = {clause->body, unifier_frame(&proof->unifier, clause->variables), choice,
                         rest};
    Unwind end = try_row(proof, args, callee->arity, clause->head, body.frame, &body);
    if (end)
      return end == choice ? FAILED : end;
  }
  return FAILED;
}

static Unwind run_call(Proof *proof, const Continuation *here) {
  Goal *goal = here->goal;
  const Terms *terms = proof->unifier.terms;
  size_t arity = term_arity(terms, goal->term);
  if (!goal->callee)
    goal->callee =
        direct_predicate(proof->direct, goal->module, term_name(terms, goal->term), arity);
  Instance args[MAX_ARITY];
  for (size_t i = 0; i < arity; i++)
    args[i] = (Instance){term_args(terms, goal->term)[i], here->frame};
  return call(proof, goal->callee, args, here->next);
}

static Unwind run_part(Proof *proof, const Continuation *here, size_t part) {
  return run(proof,
             &(Continuation){here->goal->parts[part], here->frame, here->choice, here->next});
}

/* A cut in the test is the test's own. */
static Unwind run_if(Proof *proof, const Continuation *here) {
  UnifierMark mark = unifier_mark(&proof->unifier);
  Continuation passed = {.choice = ++proof->choices};
  Unwind local = ++proof->choices;
  Unwind end = run(proof, &(Continuation){here->goal->parts[0], here->frame, local, &passed});
  if (end == GAVE_UP)
    return end;
  if (end != passed.choice)
    unifier_undo(&proof->unifier, mark);
  return run_part(proof, here, end == passed.choice ? 1 : 2);
}

static Unwind run_or(Proof *proof, const Continuation *here) {
  UnifierMark mark = unifier_mark(&proof->unifier);
  Unwind end = run_part(proof, here, 0);
  if (end)
    return end;
  unifier_undo(&proof->unifier, mark);
  return run_part(proof, here, 1);
}

static Unwind take_answer(Proof *proof) {
  Term row[MAX_ARITY];
  unifier_resolve(&proof->unifier, proof->question, proof->answers->arity, row);
  fact_table_add(proof->answers, row);
  return proof->unifier.renamed.count > MAX_VARS || (proof->unfolding && proof->answers->count > 1)
             ? GAVE_UP
             : FAILED;
}

static Unwind run(Proof *proof, const Continuation *rest) {
  if (!rest)
    return take_answer(proof);
  Goal *goal = rest->goal;
  if (!goal)
    return rest->choice;
  if (--proof->goals_left < 0 || (proof->unfolding && goal->impure))
    return GAVE_UP;
  switch (goal->kind) {
  case GOAL_AND: {
    Continuation second = {goal->parts[1], rest->frame, rest->choice, rest->next};
    return run(proof, &(Continuation){goal->parts[0], rest->frame, rest->choice, &second});
  }
  case GOAL_OR:
    return run_or(proof, rest);
  case GOAL_IF:
    return run_if(proof, rest);
  case GOAL_CUT: {
    Unwind end = run(proof, rest->next);
    return end ? end : rest->choice;
  }
  case GOAL_BUILT_IN: {
    TestResult result =
        goal->built_in(&proof->unifier, term_args(proof->unifier.terms, goal->term), rest->frame);
    if (result == TEST_UNKNOWN || proof->unifier.met_cycle)
      return GAVE_UP;
    return result == TEST_HOLDS ? run(proof, rest->next) : FAILED;
  }
  case GOAL_CALL:
    return run_call(proof, rest);
  default:
    return GAVE_UP;
  }
}

static DirectPredicate *callee_of(Direct *direct, Predicate *predicate) {
  const Signature *signature = &predicate->signature;
  if (!predicate->direct)
    predicate->direct = direct_predicate(direct, direct->own, signature->name, signature->arity);
  return predicate->direct;
}

static bool prove(Direct *direct, DirectPredicate *callee, const Term *args, FactTable *answers,
                  bool unfolding) {
  Terms *terms = direct->database->terms;
  Proof proof = {direct,     {.terms = terms}, .answers = answers,
                 MOST_GOALS, MOST_ROWS,        .unfolding = unfolding};
  unifier_frame(&proof.unifier, count_variables(terms, args, answers->arity));
  for (size_t i = 0; i < answers->arity; i++)
    proof.question[i].term = args[i];
  bool finished = call(&proof, callee, proof.question, NULL) == FAILED;
  unifier_free(&proof.unifier);
  if (!finished)
    answers->count = answers->cells.count = 0;
  return finished;
}

bool direct_call(Direct *direct, Predicate *predicate, const Term *args, FactTable *answers) {
  DirectPredicate *callee = callee_of(direct, predicate);
  if (callee->credit < LEAST_CREDIT)
    return false;
  bool finished = prove(direct, callee, args, answers, false);
  if (!finished || callee->credit < -LEAST_CREDIT)
    callee->credit += finished ? 4 : -1;
  return finished;
}

bool direct_unfold(Direct *direct, Predicate *predicate, FactTable *answers) {
  return prove(direct, callee_of(direct, predicate), direct->database->variables, answers, true);
}
