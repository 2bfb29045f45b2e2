/* A program under compression.
 *
 * A divisor, as in logic synthesis, is a candidate for an invented predicate: a list of
 * alternatives, each a term `rule(Head, Goal...)` with the same distinct variables in its head. One
 * alternative is a shared conjunction, and several are a shared disjunction. Folding replaces an
 * alternative's goals with a call. */
#ifndef LAKATOS_REWRITE_COMPRESS_COMPRESSION_H
#define LAKATOS_REWRITE_COMPRESS_COMPRESSION_H

#include "base/bitset.h"
#include "logic/term_match.h"
#include "logic/unify.h"
#include "rewrite/compress/compress.h"

/* A set of a rule's goals or variables is one word, so a larger rule is left as it is. */
enum { MOST_PARTS = WORD_BITS - 1 };

/* A predicate that the program defines or calls. */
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
} Callee;

static inline bool is_fixed(const Callee *callee) { return callee->fixed; }
static inline bool is_recursive(const Callee *callee) { return callee->recursive; }

typedef struct {
  Term term; /* rule(Head, Goal...), with variables numbered in order; NO_TERM once merged away */
  uint32_t owner; /* its predicate, in `callees` */
  Word signature; /* a bit for each goal's predicate, to rule matches out quickly */
} StoredRule;

typedef struct {
  Run *run;
  Terms *terms;
  Term rule_name, negation;
  const Task *task; /* or NULL */
  VEC(Callee) callees;
  void *callee_by_key;
  VEC(StoredRule) rules; /* the given ones in order, and then the invented */
  Unifier unifier;
  size_t invented;
} RuleBase;

static inline Term rule_head(const RuleBase *base, Term rule) {
  return term_args(base->terms, rule)[0];
}
static inline const Term *rule_goals(const RuleBase *base, Term rule) {
  return term_args(base->terms, rule) + 1;
}
static inline size_t rule_length(const RuleBase *base, Term rule) {
  assert(term_name(base->terms, rule) == base->rule_name && term_arity(base->terms, rule) > 0);
  return term_arity(base->terms, rule) - 1;
}
static inline bool is_negation(const RuleBase *base, Term goal) {
  return term_name(base->terms, goal) == base->negation && term_arity(base->terms, goal) == 1;
}
static inline Term goal_atom(const RuleBase *base, Term goal) {
  return is_negation(base, goal) ? term_args(base->terms, goal)[0] : goal;
}
static inline Term negate_goal(const RuleBase *base, Term goal) {
  return is_negation(base, goal) ? goal_atom(base, goal)
                                 : term_compound(base->terms, base->negation, &goal, 1);
}

/* compression.c */
/* Of a goal, negated or not. Adds one that is new, which may move the others. */
Callee *callee_of(RuleBase *base, Term goal);
/* `parts` is the head and then the goals. */
Term make_rule(RuleBase *base, const Term *parts, size_t count);
void store_rule(RuleBase *base, Term rule);
void replace_rule(RuleBase *base, size_t index, Term rule);
Word rule_signature(const RuleBase *base, Term rule);
Word variables_in(const Terms *terms, Term term);
/* The variables of the goals in `chosen`; and the same with those of the head. */
Word variables_of_goals(const RuleBase *base, Term rule, Word chosen);
Word variables_with_head(const RuleBase *base, Term rule, Word chosen);
/* Whether the rule is a candidate for folding. */
static inline bool is_open_rule(const RuleBase *base, const StoredRule *rule) {
  return rule->term && rule_length(base, rule->term) && !base->callees.items[rule->owner].frozen;
}

/* An empty match for a pattern of this program. It lasts until the end of the block. */
#define RULE_MATCH(is_renaming)                                                                    \
  ((TermMatch){(Term[WORD_BITS]){0}, (uint32_t[WORD_BITS]){0}, .renames = (is_renaming)})

/* safety.c */
/* Freezes every predicate whose name is in the term; true if any name is new. */
bool freeze_mentioned(RuleBase *base, Term term);
bool calls_any(RuleBase *base, Term rule, bool (*test)(const Callee *));
/* Sets the predicates' flags, once all rules are added. */
void analyse_rules(RuleBase *base);

/* Updates the `loose` arguments of the rule's predicate; true if that changed them. */
bool note_loose(RuleBase *base, const StoredRule *rule);

/* Which goals of a rule may change places. */
typedef struct {
  Word settled[WORD_BITS]; /* the variables that are bound before each goal */
  Word settled_at_end;
  Word follows[WORD_BITS]; /* the earlier goals that each must stay behind */
  Word unsafe; /* the goals that neither move nor fold, because of an unbound variable */
} Ordering;
void find_ordering(RuleBase *base, Term rule, Ordering *ordering);

/* divisors.c: the candidates that pairs of rules suggest, the most promising first. */
void propose_divisors(RuleBase *base, Numbers *divisors);
/* complement.c: the divisor that holds just where this one fails, or NO_TERM if none is known. */
Term complement_divisor(RuleBase *base, Term divisor);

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
void find_folds(RuleBase *base, Term divisor, Term name, bool negated, Folding *folding);

/* greedy.c */
void invent_while_it_pays(RuleBase *base);

#endif
