/* Aleph's prune/1 and constraints (source/aleph/hooks.h), applied to rules. They see a body in some
 * order, so a rule is in the space if they allow one of its orders, and is printed in that. */
#ifndef LAKATOS_SPACE_ALEPH_HOOKS_H
#define LAKATOS_SPACE_ALEPH_HOOKS_H

#include "space/space.h"

/* Leaves the rule in the first order that they allow, from the present one. */
bool order_for_hooks(const Space *space, Rule *rule);
/* Whether they allow each rule by itself, and also these together. */
bool hooks_allow_drafts(const Space *space, const Draft *drafts, size_t count);

#endif
