/* Whether a program is in the space. Every strategy asks here before it offers one.
 *
 * Moves (space.h) only ever give drafts whose types agree and that keep to the limits on variables,
 * constants and numbers. All else that the bias demands is decided by these functions. */
#ifndef LAKATOS_SPACE_DEFINITION_H
#define LAKATOS_SPACE_DEFINITION_H

#include "bias/listed_rules.h"
#include "eval/solve.h"
#include "space/call_graph.h"

/* Covers connectedness, directions, max_body, metarules, Aleph's modes and hooks, calls and
 * constraints. */
bool space_contains(const Space *space, SpaceScratch *scratch, const Draft *drafts, size_t count);
/* Whether the rule, with one more literal unless that is NULL, is past the limits in a space of
 * joins. */
bool rule_is_big(const Space *space, const Rule *rule, const Move *more);
/* Whether the constraints let each of the rule's parts be in a big rule. */
bool space_contains_parts(const Space *space, SpaceScratch *scratch, const Rule *rule);
/* Appends the body's literals, after the head if `with_head`. The body's own variables are raised
 * by `shift`, which keeps parts apart. */
void list_rule_literals(const Space *space, const Rule *rule, bool with_head, uint32_t shift,
                        ListedLiterals *literals);
/* The draft that moves would give for a rule whose variables are numbered in order of appearance.
 * False if they could not give it. */
bool draft_of_rule(const Space *space, const Rule *rule, Draft *draft);
/* Whether a target's rule without calls has a constant and covers fewer than two positives. Neither
 * it nor any specialisation is then in the space. */
bool draft_lists_an_example(Solver *solver, const Draft *draft);

/* --max-rules and --max-literals, which bound the program as it is printed. */
static inline bool space_within_bounds(const Options *options, size_t rules, size_t size) {
  return (!options->max_rules || rules <= (size_t)options->max_rules) &&
         (!options->max_literals || size <= (size_t)options->max_literals);
}

#endif
