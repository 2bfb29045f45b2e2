/* A program under compression.
 *
 * A divisor is a candidate predicate: a list of alternatives, each a term `rule(Head, Goal...)`
 * with the same distinct variables in its head. One alternative is a shared conjunction, and
 * several are a shared disjunction. Folding replaces an alternative's goals with a call. */
#ifndef LAKATOS_REWRITE_COMPRESS_COMPRESSION_H
#define LAKATOS_REWRITE_COMPRESS_COMPRESSION_H

#include "base/bitset.h"
#include "logic/unify.h"
#include "runtime/run.h"

/* A set of a rule's goals or variables is one word, so a larger rule is left as it is. */
enum { MOST_PARTS = WORD_BITS - 1 };

typedef struct {
  Term name;
  uint32_t arity;
  bool defined;
  bool mentioned; /* of arity 0: its name is in a clause that is not plain logic */
  bool frozen;    /* its rules must stay as they are */
  bool recursive; /* it leads to a cycle */
  bool fixed;     /* no goal may move past a call: it may loop, throw, or mind what is bound */
  Word given;     /* the arguments that are bound in every call */
  Word loose;     /* those that a call may leave unbound */
} Procedure;

static inline bool is_fixed(const Procedure *procedure) { return procedure->fixed; }
static inline bool is_recursive(const Procedure *procedure) { return procedure->recursive; }

typedef struct {
  Term term; /* rule(Head, Goal...), with variables numbered in order; NO_TERM once merged away */
  bool changed;
  uint32_t owner; /* the procedure */
  Word signature; /* a bit for each goal's predicate, to rule matches out quickly */
} TheoryRule;

typedef struct {
  Run *run;
  Terms *terms;
  Term rule_name, negation;
  VEC(Procedure) procedures;
  void *procedure_by_key;
  VEC(TheoryRule) rules; /* the given ones in order, and then the invented */
  Unifier unifier;
  size_t invented;
} Theory;

static inline Term rule_head(const Theory *theory, Term rule) {
  return term_args(theory->terms, rule)[0];
}
static inline const Term *rule_goals(const Theory *theory, Term rule) {
  return term_args(theory->terms, rule) + 1;
}
static inline size_t rule_length(const Theory *theory, Term rule) {
  return term_arity(theory->terms, rule) - 1;
}
static inline bool is_negation(const Theory *theory, Term goal) {
  return term_name(theory->terms, goal) == theory->negation && term_arity(theory->terms, goal) == 1;
}
static inline Term goal_atom(const Theory *theory, Term goal) {
  return is_negation(theory, goal) ? term_args(theory->terms, goal)[0] : goal;
}
static inline Term negate_goal(const Theory *theory, Term goal) {
  return is_negation(theory, goal) ? goal_atom(theory, goal)
                                   : term_compound(theory->terms, theory->negation, &goal, 1);
}

/* theory.c */
void compression_init(Theory *theory, Run *run);
void compression_free(Theory *theory);
/* Of a goal, negated or not. Adds one that is new, which may move the others. */
Procedure *procedure_of(Theory *theory, Term goal);
/* `parts` is the head and then the goals. */
Term make_rule(Theory *theory, const Term *parts, size_t count);
void theory_add_rule(Theory *theory, Term rule);
void theory_set_rule(Theory *theory, size_t index, Term rule);
Word rule_signature(const Theory *theory, Term rule);
Word variables_in(const Terms *terms, Term term);
/* Those of the rule's head, and of the goals in `chosen`. */
Word variables_with_head(const Theory *theory, Term rule, Word chosen);
/* Whether the rule is a candidate for folding. */
static inline bool is_open_rule(const Theory *theory, const TheoryRule *rule) {
  return rule->term && rule_length(theory, rule->term) &&
         !theory->procedures.items[rule->owner].frozen;
}

/* What the variables of a pattern stand for; all zeroes to begin. */
typedef struct {
  Word bound;
  Term values[WORD_BITS];
} Bindings;
/* A failure may leave bindings; restore `bound` to undo them. */
bool match_term(const Terms *terms, Term pattern, Term term, Bindings *bindings);

/* safety.c */
/* Freezes every predicate whose name is in the term. */
void freeze_mentioned(Theory *theory, Term term);
bool calls_any(Theory *theory, Term rule, bool (*test)(const Procedure *));
/* Sets the procedures' flags, once all rules are added. */
void theory_analyse(Theory *theory);

/* Updates the `loose` arguments of the rule's procedure; true if that changed them. */
bool note_loose(Theory *theory, const TheoryRule *rule);

/* Which goals of a rule may change places. */
typedef struct {
  Word settled[WORD_BITS]; /* the variables that are bound before each goal */
  Word settled_at_end;
  Word follows[WORD_BITS]; /* the earlier goals that each must stay behind */
  Word delicate; /* the goals that neither move nor fold, because of an unbound variable */
} Ordering;
void find_ordering(Theory *theory, Term rule, Ordering *ordering);

/* divisors.c: the candidates that pairs of rules suggest, the most promising first. */
void propose_divisors(Theory *theory, Numbers *divisors);
/* complement.c: the divisor that holds just where this one fails, or NO_TERM if none is known. */
Term complement_divisor(Theory *theory, Term divisor);

/* fold.c */
/* Several rules, one for each alternative, that fold into one. */
typedef struct {
  Term folded;
  size_t first, count; /* in `members` */
  Word settled;        /* the call's arguments that are bound */
} Merger;

typedef struct {
  VEC(Merger) mergers;
  Numbers members; /* rules; the first of a merger is the earliest */
  Word *taken;     /* the same, as a set */
  long saving;     /* in literals, before the definition */
} Folding;

/* Adds every use of the divisor, as a call of `name` or its negation, in rules not yet taken. */
void find_folds(Theory *theory, Term divisor, Term name, bool negated, Folding *folding);

/* greedy.c */
void theory_compress(Theory *theory);

#endif
