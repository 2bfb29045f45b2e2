#include "search/target_callers.h"

#include "bias/higher_order.h"
#include "prolog/callees.h"
#include "prolog/meta_calls.h"

static bool calls_a_target(const Search *search, const Signature *signature) {
  return signature->definition == HAS_RULES && !signature->declared_as &&
         background_reaches_target(search->database, signature);
}

static void add_caller(Task *task, const Signature *signature) {
  Terms *terms = task->terms;
  Term indicator = signature_indicator(terms, signature);
  TargetCalls calls = prolog_target_calls(task->prolog, indicator, list_indicators(task, true));
  HigherOrderForm form = {signature->name,
                          signature->arity,
                          *signature,
                          .carriers = calls.carriers,
                          .calls_by_name = true,
                          .may_hide = prolog_may_hide_answers(task->prolog, indicator)};
  for (size_t i = 0; i < form.arity; i++)
    form.variables[i] = (uint8_t)i;
  LIST_EACH (called, terms, calls.called) {
    if (form.parameter_count == MOST_PARAMETERS)
      return;
    const Term *parts = term_args(terms, *called);
    Signature target = {parts[0], .arity = (uint32_t)term_node(terms, parts[1])->integer};
    form.parameters[form.parameter_count++] =
        (PredicateParameter){.passed = target, .committed = calls.committed};
  }
  if (form.parameter_count)
    VEC_PUSH(task->callers, form);
}

void search_find_target_callers(Search *search) {
  Task *task = search->task;
  task->callers.count = 0;
  VEC_EACH (signature, task->signatures)
    if (!signature->in_head && !signature->must_be_constant && calls_a_target(search, signature))
      add_caller(task, signature);
}

/* A call takes no constants. Nor is it negated, which with one target no stratified program does.
 * And the search holds a program with calls to some limits that the bias sets for none of these. */
static bool has_every_program(const Task *task, const Signature *caller) {
  return target_caller(task, caller) && (!caller->may_be_constant || caller->arity == 1) &&
         (task->targets.count == 1 || !(task->limits.negation || task->limits.max_clauses)) &&
         !constraints_relate_rules(task->constraints);
}

/* Its name and arity, which the caller frees; NULL if there is none. */
static char *find_doubtful_caller(const Search *search) {
  const Task *task = search->task;
  VEC_EACH (signature, task->signatures)
    if (!has_every_program(task, signature) && calls_a_target(search, signature))
      return signature_text(task, signature);
  VEC_EACH (form, task->forms) {
    Signature whole = {form->name, form->arity, .declared_as = form->literal.name};
    if (background_reaches_target(search->database, &whole))
      return signature_text(task, &whole);
  }
  return NULL;
}

/* With one target, the search's counts of the empty program are right, and any other has a rule.
 * The checker goes on to confirm the counts of the best. */
static bool costs_no_more_than_a_rule(const Search *search) {
  size_t smallest = search->task->limits.free_heads ? 1 : 2;
  return search->task->targets.count == 1 && !search->run->options.all_opt &&
         search_to_beat(search) <= cost_price(&search->cost, smallest, 0, 0);
}

void search_doubt_target_callers(Search *search) {
  char *name = run_stopped(search->run) || costs_no_more_than_a_rule(search)
                   ? NULL
                   : find_doubtful_caller(search);
  if (!name)
    return;
  char *reason = format_string("the background's rules for %s call a target, and the search does "
                               "not run them on what it learns in every way that the bias allows",
                               name);
  search_withdraw_proof(search, reason);
  free(reason);
  free(name);
}
