/* Fetching the background's clauses, each predicate when it is first called. */
#include "base/embed.h"
#include "eval/direct.h"
#include "prolog/extension.h"

EMBED_TEXT(direct_source, "eval/direct.pl");
static const char MODULE[] = "lakatos_direct";

Direct *direct_new(Database *database) {
  Direct *direct = NEW(Direct, 1);
  *direct = (Direct){database, .own = term_atom(database->terms, "own")};
  pthread_mutex_init(&direct->lock, NULL);
  return direct;
}

void direct_free(Direct *direct) {
  if (!direct)
    return;
  VEC_EACH (predicate, direct->predicates) {
    free((*predicate)->table.indexes);
    free(*predicate);
  }
  VEC_FREE(direct->predicates);
  facts_free(&direct->facts);
  arena_free(&direct->arena);
  pthread_mutex_destroy(&direct->lock);
  free(direct);
}

static Goal *compile_goal(Direct *direct, Term form) {
  const Terms *terms = direct->database->terms;
  const Term *args = term_args(terms, form);
  Goal goal = {.kind = term_is(terms, form, "and", 2)  ? GOAL_AND
                       : term_is(terms, form, "or", 2) ? GOAL_OR
                       : term_is(terms, form, "if", 3) ? GOAL_IF
                                                       : GOAL_UNKNOWN};
  for (size_t i = 0; goal.kind != GOAL_UNKNOWN && i < term_arity(terms, form); i++)
    goal.parts[i] = compile_goal(direct, args[i]);
  if (term_is(terms, form, "call", 2) && term_arity(terms, args[0]) <= MAX_ARITY)
    goal = (Goal){GOAL_CALL, .term = args[0], .module = args[1]};
  else if (term_is(terms, form, "built_in", 1) && term_is(terms, args[0], "!", 0))
    goal.kind = GOAL_CUT;
  else if (term_is(terms, form, "built_in", 1) && direct_built_in(terms, args[0]))
    goal = (Goal){GOAL_BUILT_IN, .term = args[0], .built_in = direct_built_in(terms, args[0])};
  goal.impure = goal.kind == GOAL_IF || goal.kind == GOAL_CUT ||
                (goal.kind == GOAL_BUILT_IN && term_arity(terms, goal.term) &&
                 !term_is(terms, goal.term, "=", 2));
  return arena_copy(&direct->arena, &goal, 1, sizeof goal);
}

static void take_clauses(Direct *direct, Term list, DirectPredicate *predicate) {
  const Terms *terms = direct->database->terms;
  VEC(DirectClause) clauses = {0};
  for (; list != terms->nil; list = term_args(terms, list)[1]) {
    const Term *pair = term_args(terms, term_args(terms, list)[0]);
    VEC_PUSH(clauses, (DirectClause){term_args(terms, pair[0]), count_variables(terms, pair, 2),
                                     compile_goal(direct, pair[1])});
  }
  if (clauses.count)
    predicate->clauses =
        arena_copy(&direct->arena, clauses.items, clauses.count, sizeof(DirectClause));
  predicate->clause_count = clauses.count;
  predicate->known = true;
  VEC_FREE(clauses);
}

static void take_facts(Direct *direct, DirectPredicate *predicate) {
  Prolog *prolog = direct->database->task->prolog;
  const FactTable *facts = prolog_facts(prolog, predicate->name, predicate->arity);
  if (!facts) {
    FactTable *found = facts_table(&direct->facts, predicate->name, predicate->arity);
    if (!found->count && !prolog_all_answers(prolog, found, NULL))
      return;
    VEC_EACH (cell, found->cells)
      if (term_is_open(*cell))
        return;
    facts = found;
  }
  predicate->table.signature = (Signature){.arity = predicate->arity, .facts = facts};
  predicate->table.indexes =
      allocate_zeroed(BIT(predicate->arity), sizeof *predicate->table.indexes);
  predicate->known = true;
}

static DirectPredicate *fetch(Direct *direct, Term module, Term name, size_t arity) {
  Terms *terms = direct->database->terms;
  Prolog *prolog = direct->database->task->prolog;
  DirectPredicate *predicate = NEW(DirectPredicate, 1);
  *predicate = (DirectPredicate){module, name, .arity = (uint32_t)arity};
  Term question = term_compound(terms, term_atom(terms, "defined_in"),
                                (Term[]){module, name, term_integer(terms, (int64_t)arity)}, 3);
  Term answer = prolog_extend(prolog, MODULE, direct_source)
                    ? prolog_ask(prolog, MODULE, "definition", question)
                    : NO_TERM;
  if (answer && term_is(terms, answer, "facts", 0))
    take_facts(direct, predicate);
  else if (answer)
    take_clauses(direct, answer, predicate);
  return predicate;
}

DirectPredicate *direct_predicate(Direct *direct, Term module, Term name, size_t arity) {
  pthread_mutex_lock(&direct->lock);
  DirectPredicate *found = NULL;
  VEC_EACH (known, direct->predicates)
    if ((*known)->module == module && (*known)->name == name && (*known)->arity == arity)
      found = *known;
  if (!found)
    VEC_PUSH(direct->predicates, found = fetch(direct, module, name, arity));
  pthread_mutex_unlock(&direct->lock);
  return found;
}

static Term indicator(Terms *terms, const Signature *signature) {
  return term_compound(terms, term_atom(terms, "/"),
                       (Term[]){signature->name, term_integer(terms, signature->arity)}, 2);
}

bool direct_reaches_target(Direct *direct, const Signature *signature) {
  const Task *task = direct->database->task;
  Terms *terms = task->terms;
  Term targets = terms->nil;
  VEC_EACH (target, task->targets)
    targets = term_list(
        terms, &(Term){indicator(terms, &task->signatures.items[target->signature])}, 1, targets);
  Term question = term_compound(terms, term_atom(terms, "from"),
                                (Term[]){indicator(terms, signature), targets}, 2);
  return prolog_extend(task->prolog, MODULE, direct_source) &&
         prolog_ask(task->prolog, MODULE, "reaches", question);
}
