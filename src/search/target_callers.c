#include "search/target_callers.h"

static const Signature *find_target_caller(const Search *search) {
  VEC_EACH (signature, search->task->signatures)
    if (signature->definition == HAS_RULES &&
        background_reaches_target(search->database, signature))
      return signature;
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
  const Signature *caller = run_stopped(search->run) ? NULL : find_target_caller(search);
  if (!caller || costs_no_more_than_a_rule(search))
    return;
  char *name = signature_text(search->task, caller);
  char *reason = format_string("the background's rules for %s call a target, and the search does "
                               "not run them on what it learns",
                               name);
  search_withdraw_proof(search, reason);
  free(reason);
  free(name);
}
