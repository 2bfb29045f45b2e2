#include "search/target_callers.h"

#include "bias/higher_order.h"

/* Its name and arity, which the caller frees; NULL if there is none. */
static char *find_target_caller(const Search *search) {
  const Task *task = search->task;
  VEC_EACH (signature, task->signatures)
    if (signature->definition == HAS_RULES && !signature->declared_as &&
        background_reaches_target(search->database, signature))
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
                   : find_target_caller(search);
  if (!name)
    return;
  char *reason = format_string("the background's rules for %s call a target, and the search does "
                               "not run them on what it learns",
                               name);
  search_withdraw_proof(search, reason);
  free(reason);
  free(name);
}
