#include "search/target_callers.h"

static const Signature *find_target_caller(const Search *search) {
  VEC_EACH (signature, search->task->signatures)
    if (signature->definition == HAS_RULES &&
        background_reaches_target(search->database, signature))
      return signature;
  return NULL;
}

void search_doubt_target_callers(Search *search) {
  const Signature *caller = run_stopped(search->run) ? NULL : find_target_caller(search);
  if (!caller)
    return;
  char *name = signature_text(search->task, caller);
  char *reason = format_string("the background's rules for %s call a target, and the search does "
                               "not run them on what it learns",
                               name);
  search_withdraw_proof(search, reason);
  free(reason);
  free(name);
}
