/* What compression may do without changing what Prolog answers.
 *
 * Folding is sound in logic, but it gathers goals, and merges rules. So a goal passes another only
 * if each still finds the same variables bound, and neither may throw or fail to end. A predicate
 * with a cut, a side effect or a meta-call depends on order and on repeated answers, so it stays as
 * it is, with all that it names. */
#include "rewrite/compress/compression.h"

#include "prolog/fast/plain_facts.h"

static const char PURE_BUILT_INS[] =
    " = \\= == \\== < > =< >= =:= =\\= is @< @> @=< @>= dif atom number integer float atomic "
    "compound is_list ground true fail false succ plus between length member memberchk append "
    "select nth0 nth1 last reverse msort sort sum_list max_list min_list atom_length ";

static bool is_pure_built_in(const char *name) {
  char *word = format_string(" %s ", name);
  bool found = strstr(PURE_BUILT_INS, word);
  free(word);
  return found;
}

bool freeze_mentioned(RuleBase *base, Term term) {
  const Terms *terms = base->terms;
  bool changed = false;
  if (term_kind(terms, term_name(terms, term)) == TERM_ATOM) {
    changed = !callee_of(base, term_name(terms, term))->mentioned;
    callee_of(base, term_name(terms, term))->mentioned = true;
  }
  for (size_t i = 0; i < term_arity(terms, term); i++)
    changed |= freeze_mentioned(base, term_args(terms, term)[i]);
  return changed;
}

/* Returns false for a goal that is not plain logic. */
static bool classify_goal(RuleBase *base, Term goal) {
  const Terms *terms = base->terms;
  Term atom = goal_atom(base, goal);
  if (term_kind(terms, term_name(terms, atom)) != TERM_ATOM || is_negation(base, atom))
    return false;
  Callee *called = callee_of(base, goal);
  const char *name = term_string(terms, called->name);
  if (called->defined ||
      (strcmp(name, "!") != 0 && prolog_name_status(name, called->arity) == NAME_FREE))
    return true;
  called->fixed = true;
  return is_pure_built_in(name);
}

static bool is_plain_rule(RuleBase *base, Term rule) {
  size_t length = rule_length(base, rule);
  bool plain = length <= MOST_PARTS && count_variables(base->terms, &rule, 1) <= MOST_PARTS &&
               term_arity(base->terms, rule_head(base, rule)) <= MOST_PARTS;
  for (size_t i = 0; i < length; i++)
    plain &= classify_goal(base, rule_goals(base, rule)[i]);
  return plain;
}

static bool is_frozen(const Callee *callee) { return callee->frozen; }

bool calls_any(RuleBase *base, Term rule, bool (*test)(const Callee *)) {
  for (size_t i = 0; i < rule_length(base, rule); i++)
    if (test(callee_of(base, rule_goals(base, rule)[i])))
      return true;
  return false;
}

/* Applies a step to every rule, until it changes nothing. */
static void until_stable(RuleBase *base, bool (*step)(RuleBase *base, const StoredRule *rule)) {
  for (bool changing = true; changing;) {
    changing = false;
    VEC_EACH (rule, base->rules)
      changing |= step(base, rule);
  }
}

static bool freeze_caller(RuleBase *base, const StoredRule *rule) {
  bool *frozen = &base->callees.items[rule->owner].frozen;
  return !*frozen && (*frozen = calls_any(base, rule->term, is_frozen));
}

/* All start as recursive, and are cleared once all that they call is. */
static void find_recursion(RuleBase *base) {
  size_t count = base->callees.count;
  bool *still = NEW(bool, count);
  VEC_EACH (callee, base->callees)
    callee->recursive = true;
  for (bool clearing = true; clearing;) {
    memset(still, 0, count * sizeof *still);
    VEC_EACH (rule, base->rules)
      still[rule->owner] |= calls_any(base, rule->term, is_recursive);
    clearing = false;
    for (size_t i = 0; i < count; i++) {
      clearing |= base->callees.items[i].recursive != still[i];
      base->callees.items[i].recursive = still[i];
    }
  }
  free(still);
}

/* What a frozen rule names is frozen in turn. */
static bool freeze_named(RuleBase *base, const StoredRule *rule) {
  bool mentioned = callee_of(base, base->callees.items[rule->owner].name)->mentioned;
  return (base->callees.items[rule->owner].frozen |= mentioned) &&
         freeze_mentioned(base, rule->term);
}

/* A rule that negates a goal before anything has bound its argument is already wrong unless the
 * caller binds it. */
static void find_given(RuleBase *base, const StoredRule *rule) {
  const Terms *terms = base->terms;
  Word seen = 0, needed = 0;
  for (size_t i = 0; i < rule_length(base, rule->term); i++) {
    Term goal = rule_goals(base, rule->term)[i];
    needed |= is_negation(base, goal) ? variables_in(terms, goal) & ~seen : 0;
    seen |= variables_in(terms, goal);
  }
  Term head = rule_head(base, rule->term);
  for (size_t i = 0; i < term_arity(terms, head); i++) {
    Term argument = term_args(terms, head)[i];
    if (term_kind(terms, argument) == TERM_VARIABLE && variables_in(terms, argument) & needed)
      base->callees.items[rule->owner].given |= BIT(i);
  }
}

/* The arguments of an atom that hold a variable outside `settled`. */
static Word unbound_arguments(const Terms *terms, Term atom, Word settled) {
  Word unbound = 0;
  for (size_t i = 0; i < term_arity(terms, atom); i++)
    unbound |= variables_in(terms, term_args(terms, atom)[i]) & ~settled ? BIT(i) : 0;
  return unbound;
}

bool note_loose(RuleBase *base, const StoredRule *rule) {
  Ordering ordering;
  find_ordering(base, rule->term, &ordering);
  Word *loose = &base->callees.items[rule->owner].loose, before = *loose;
  *loose |= unbound_arguments(base->terms, rule_head(base, rule->term), ordering.settled_at_end);
  return *loose != before;
}

/* An argument is not given after all if the program itself may pass it unbound. */
static bool note_calls(RuleBase *base, const StoredRule *stored) {
  Term rule = stored->term;
  Ordering ordering;
  find_ordering(base, rule, &ordering);
  bool *fixed = &base->callees.items[stored->owner].fixed;
  bool changed = !*fixed && (ordering.unsafe || calls_any(base, rule, is_fixed));
  *fixed |= changed;
  for (size_t i = 0; i < rule_length(base, rule); i++) {
    Term atom = goal_atom(base, rule_goals(base, rule)[i]);
    Word *given = &callee_of(base, atom)->given;
    Word unbound = *given ? *given & unbound_arguments(base->terms, atom, ordering.settled[i]) : 0;
    *given &= ~unbound;
    changed |= unbound != 0;
  }
  return changed;
}

static bool note_modes(RuleBase *base, const StoredRule *rule) {
  return !base->callees.items[rule->owner].frozen &&
         (note_calls(base, rule) || note_loose(base, rule));
}

void analyse_rules(RuleBase *base) {
  VEC_EACH (rule, base->rules)
    if (!is_plain_rule(base, rule->term))
      base->callees.items[rule->owner].frozen = true;
  until_stable(base, freeze_caller);
  find_recursion(base);
  until_stable(base, freeze_named);
  VEC_EACH (rule, base->rules)
    if (is_open_rule(base, rule))
      find_given(base, rule);
  VEC_EACH (callee, base->callees)
    callee->fixed |= callee->frozen || callee->recursive;
  until_stable(base, note_modes);
}

static Word bound_by(const RuleBase *base, Term goal, const Callee *called) {
  Word bound = 0;
  for (size_t i = 0; !called->fixed && !is_negation(base, goal) && i < called->arity; i++)
    bound |= i < WORD_BITS && called->loose & BIT(i)
                 ? 0
                 : variables_in(base->terms, term_args(base->terms, goal)[i]);
  return bound;
}

/* A negation depends on when its variables are bound, unless they are its own. And SWI-Prolog 9.0
 * splits a variable that a rule receives as _ and passes twice to its last goal. */
static bool is_unsafe(const RuleBase *base, Term rule, size_t index, Word settled) {
  const Terms *terms = base->terms;
  Term goal = rule_goals(base, rule)[index];
  if (is_negation(base, goal))
    return variables_in(terms, goal) & ~settled & variables_with_head(base, rule, ~BIT(index));
  Word seen = 0, repeated = 0;
  for (size_t i = 0; i < term_arity(terms, goal); i++) {
    Word variables = variables_in(terms, term_args(terms, goal)[i]);
    repeated |= seen & variables;
    seen |= variables;
  }
  return repeated & ~settled;
}

void find_ordering(RuleBase *base, Term rule, Ordering *ordering) {
  const Terms *terms = base->terms;
  Term head = rule_head(base, rule);
  Word settled = 0, fixed = 0, unsettled[WORD_BITS];
  size_t length = MIN(rule_length(base, rule), MOST_PARTS);
  ordering->unsafe = 0;
  EACH_BIT (i, callee_of(base, head)->given)
    settled |= variables_in(terms, term_args(terms, head)[i]);
  for (size_t i = 0; i < length; i++) {
    Term goal = rule_goals(base, rule)[i];
    Word variables = variables_in(terms, goal);
    const Callee *called = callee_of(base, goal);
    ordering->unsafe |= variables & ~settled && is_unsafe(base, rule, i, settled) ? BIT(i) : 0;
    bool barrier = called->fixed || ordering->unsafe & BIT(i);
    ordering->settled[i] = settled;
    ordering->follows[i] = barrier ? low_bits(i) : fixed;
    unsettled[i] = variables & ~settled;
    for (size_t earlier = 0; variables && earlier < i; earlier++)
      ordering->follows[i] |= unsettled[earlier] & variables ? BIT(earlier) : 0;
    fixed |= barrier ? BIT(i) : 0;
    settled |= bound_by(base, goal, called);
  }
  ordering->settled_at_end = settled;
}
