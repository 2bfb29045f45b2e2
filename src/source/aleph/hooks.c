#include "source/aleph/hooks.h"

/* As for any other call of the background. */
enum { HOOK_INFERENCES = 1000000 };

static bool holds(Task *task, const char *name, Term clauses, CallEnd *end, Text *error) {
  Term goal = term_compound(task->terms, term_atom(task->terms, name), &clauses, 1);
  bool proved = prolog_prove(task->prolog, goal, HOOK_INFERENCES, end, error);
  if (*end == CALL_EXCEEDED && error)
    text_add(error, "it did not end");
  return proved;
}

static bool is_pruned(Task *task, Term clauses, const ProgramClause *first) {
  CallEnd end;
  Text error = {0}, rule = {0};
  bool pruned = holds(task, "$pruned", clauses, &end, &error);
  if (end != CALL_FINISHED && !run_stopped(task->run)) {
    write_program_clause(&rule, task->terms, first);
    run_bad_input(task->run, task->background_path, 0, "prune/1 could not judge `%.200s`: %.200s",
                  rule.items, text_string(&error));
  }
  VEC_FREE(error);
  VEC_FREE(rule);
  return pruned || end != CALL_FINISHED;
}

/* A constraint runs the rule itself, so an error may be the rule's. */
static bool is_violated(Task *task, const char *question, Term clauses,
                        const ProgramClause *first) {
  CallEnd end;
  Text error = {0}, rule = {0};
  bool violated = holds(task, question, clauses, &end, &error);
  if (end != CALL_FINISHED && !run_stopped(task->run) &&
      !atomic_exchange(&task->hooks.warned, true)) {
    write_program_clause(&rule, task->terms, first);
    run_warn(
        task->run,
        "%s: rules on which a constraint does not finish are left out, such as `%.200s`: %.200s",
        task->background_path, rule.items, text_string(&error));
  }
  VEC_FREE(error);
  VEC_FREE(rule);
  return violated || end != CALL_FINISHED;
}

static Term pair(Terms *terms, Term first, Term second) {
  return term_compound(terms, term_atom(terms, "-"), (Term[]){first, second}, 2);
}

/* NO_TERM is the empty list too. */
static Term with_clause(Terms *terms, const ProgramClause *clause, Term list) {
  return term_list(terms, &(Term){pair(terms, clause->head, clause->goals)}, 1,
                   list ? list : terms->nil);
}

static bool keeps_to_decisions(Task *task, Term list, const ProgramClause *first) {
  Terms *terms = task->terms;
  RuleDecisions decided = task->hooks.decided;
  return !(decided.excluded && holds(task, "$share_a_clause", pair(terms, list, decided.excluded),
                                     &(CallEnd){0}, NULL)) &&
         !(decided.assumed &&
           is_violated(task, "$violated_beside", pair(terms, list, decided.assumed), first));
}

bool hooks_allow(Task *task, const ProgramClause *clauses, size_t count) {
  Term list = task->terms->nil;
  for (size_t i = count; i--;)
    list = with_clause(task->terms, &clauses[i], list);
  if (task->hooks.determines && holds(task, "$undetermined", list, &(CallEnd){0}, NULL))
    return false;
  return !count || (!(task->hooks.prunes && is_pruned(task, list, clauses)) &&
                    !(task->hooks.constrains && is_violated(task, "$violated", list, clauses)) &&
                    keeps_to_decisions(task, list, clauses));
}

void hooks_assume(Task *task, const ProgramClause *clause) {
  task->hooks.decided.assumed = with_clause(task->terms, clause, task->hooks.decided.assumed);
}

void hooks_exclude(Task *task, const ProgramClause *clause) {
  task->hooks.decided.excluded = with_clause(task->terms, clause, task->hooks.decided.excluded);
}

static bool is_member(const Terms *terms, Term item, Term list) {
  LIST_EACH (member, terms, list)
    if (*member == item)
      return true;
  return false;
}

bool hooks_have_decided(const Task *task, const ProgramClause *clause) {
  Term item = pair(task->terms, clause->head, clause->goals);
  return is_member(task->terms, item, task->hooks.decided.assumed) ||
         is_member(task->terms, item, task->hooks.decided.excluded);
}

void hooks_note_targets(Task *task) {
  Terms *terms = task->terms;
  Term targets = terms->nil;
  VEC_EACH (target, task->targets)
    targets = term_list(
        terms, &(Term){signature_indicator(terms, &task->signatures.items[target->signature])}, 1,
        targets);
  if (task->targets.count > 1)
    holds(task, "$note_targets", targets, &(CallEnd){0}, NULL);
  task->hooks.determines = task->targets.count > 1 &&
                           holds(task, "$determinations_differ", targets, &(CallEnd){0}, NULL);
}
