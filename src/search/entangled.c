#include "search/entangled.h"

static const Signature *find_entangled(const Search *search) {
  VEC_EACH (signature, search->task->signatures)
    if (signature->definition == HAS_RULES &&
        background_reaches_target(search->database, signature))
      return signature;
  return NULL;
}

void search_doubt_if_entangled(Search *search) {
  const Signature *entangled = run_stopped(search->run) ? NULL : find_entangled(search);
  if (!entangled)
    return;
  char *name = signature_text(search->task, entangled);
  char *reason = format_string("the background's rules for %s call a target, and the search does "
                               "not run them on what it learns",
                               name);
  search_withdraw_proof(search, reason);
  free(reason);
  free(name);
}
