/* The exact search: list the parts, then their joins, then choose among those. */
#ifndef LAKATOS_SEARCH_NOISY_PROOF_H
#define LAKATOS_SEARCH_NOISY_PROOF_H

#include "search/noisy/rule_set_search.h"

typedef struct Proof Proof;

typedef enum { PROOF_GOING, PROOF_DONE, PROOF_ABANDONED } ProofState;

/* It proves that no program without recursion beats the search's best, or adopts one that does.
 * With `ties`, it instead adds to the search those that cost the same as the best. */
Proof *proof_new(Theory *theory, bool ties);
void proof_free(Proof *proof);
/* Returns the steps taken. */
long proof_step(Proof *proof);
ProofState proof_state(const Proof *proof);
/* No program without recursion costs less, unless it costs as much as the search's best. */
Price proof_lower_bound(const Proof *proof);
/* Whether the parts are all listed, or grow slowly enough that they may be. */
bool proof_is_promising(const Proof *proof);
/* Whether it left out rules that Prolog cannot run on every example. */
bool proof_doubtful(const Proof *proof);

#endif
