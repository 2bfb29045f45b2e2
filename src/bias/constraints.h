/* The constraints of a bias, as questions about rules.
 *
 * Constraints see numbered clauses and variables. A program is allowed if some numbering satisfies
 * them, with base rules first and head variables first. */
#ifndef LAKATOS_BIAS_CONSTRAINTS_H
#define LAKATOS_BIAS_CONSTRAINTS_H

#include "bias/bias.h"

typedef struct Constraints Constraints;

/* A rule with the names that the constraints know it by. */
typedef struct {
  const Rule *rule;
  Term head, body[MAX_BODY]; /* predicate names */
  Term types[MAX_VARS];
  Mode constants[MAX_BODY]; /* where each body literal has constants between its variables */
  bool is_base;
  bool is_fragment; /* only these literals are known, of a rule that may have others */
} NamedRule;

/* One thread's working memory; all zeroes is ready for use. */
typedef struct {
  GroundScratch ground;
  Numbers inputs;
} ConstraintScratch;

/* NULL if the bias constrains nothing. */
Constraints *constraints_new(const Task *task);
void constraints_free(Constraints *constraints);
void constraint_scratch_free(ConstraintScratch *scratch);

/* Whether the rules are an allowed program, or if they are fragments, may grow into one. */
bool constraints_allow(Constraints *constraints, ConstraintScratch *scratch, const NamedRule *rules,
                       size_t count);
/* Whether no program of at most `clauses` rules may hold this fragment. */
bool constraints_forbid(Constraints *constraints, ConstraintScratch *scratch,
                        const NamedRule *fragment, size_t clauses);
/* Whether every first rule must have this head variable in its body. */
bool constraints_require(Constraints *constraints, ConstraintScratch *scratch, size_t variable);

/* Whether no first rule may have this many body literals. */
bool constraints_forbid_length(Constraints *constraints, ConstraintScratch *scratch, size_t length);

/* What the constraints can tell apart. Rules that differ in nothing else are allowed alike. */

/* Whether they tell literals of this predicate apart from others. */
bool constraints_see_predicate(const Constraints *constraints, Term name);
/* The types whose variables they can count. */
const Numbers *constraints_seen_types(const Constraints *constraints);
/* Whether they judge literals together, or only ban single ones. */
bool constraints_relate_literals(const Constraints *constraints);
/* Whether their verdict on a program may be more than those on its rules, each as rule 0. */
bool constraints_relate_rules(const Constraints *constraints);
/* Whether they may allow a rule once it has a further literal, */
bool constraints_ask(const Constraints *constraints);
/* and one of this predicate. */
bool constraints_may_ask_for(const Constraints *constraints, Term name);
/* Whether they speak of a body's size or of its variables, apart from the literals that hold them.
 */
bool constraints_measure_rules(const Constraints *constraints);
/* Whether an allowed rule stays allowed when a repeated literal goes. */
bool constraints_survive_shrinking(const Constraints *constraints);
/* Whether it also does when a body variable of this type is replaced by another variable. */
bool constraints_survive_merging(const Constraints *constraints, Term type);
/* Whether it does when any literals go, and with them body variables of this type, as long as the
 * body keeps the head variables that it must mention. */
bool constraints_survive_dropping(const Constraints *constraints, Term type);

#endif
