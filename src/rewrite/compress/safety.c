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

void freeze_mentioned(Theory *theory, Term term) {
  const Terms *terms = theory->terms;
  if (term_kind(terms, term_name(terms, term)) == TERM_ATOM)
    procedure_of(theory, term_name(terms, term))->mentioned = true;
  for (size_t i = 0; i < term_arity(terms, term); i++)
    freeze_mentioned(theory, term_args(terms, term)[i]);
}

/* Returns false for a goal that is not plain logic. */
static bool classify_goal(Theory *theory, Term goal) {
  const Terms *terms = theory->terms;
  Term atom = goal_atom(theory, goal);
  if (term_kind(terms, term_name(terms, atom)) != TERM_ATOM || is_negation(theory, atom))
    return false;
  Procedure *called = procedure_of(theory, goal);
  const char *name = term_string(terms, called->name);
  if (called->defined ||
      (strcmp(name, "!") != 0 && prolog_name_status(name, called->arity) == NAME_FREE))
    return true;
  called->fixed = true;
  return is_pure_built_in(name);
}

static bool is_plain_rule(Theory *theory, Term rule) {
  size_t length = rule_length(theory, rule);
  bool plain = length <= MOST_PARTS && count_variables(theory->terms, &rule, 1) <= MOST_PARTS &&
               term_arity(theory->terms, rule_head(theory, rule)) <= MOST_PARTS;
  for (size_t i = 0; i < length; i++)
    plain &= classify_goal(theory, rule_goals(theory, rule)[i]);
  return plain;
}

static bool is_frozen(const Procedure *procedure) { return procedure->frozen; }

bool calls_any(Theory *theory, Term rule, bool (*test)(const Procedure *)) {
  for (size_t i = 0; i < rule_length(theory, rule); i++)
    if (test(procedure_of(theory, rule_goals(theory, rule)[i])))
      return true;
  return false;
}

static void freeze_callers(Theory *theory) {
  for (bool spreading = true; spreading;) {
    spreading = false;
    VEC_EACH (rule, theory->rules) {
      bool *frozen = &theory->procedures.items[rule->owner].frozen;
      if (!*frozen && calls_any(theory, rule->term, is_frozen))
        spreading = *frozen = true;
    }
  }
}

/* All start as recursive, and are cleared once all that they call is. */
static void find_recursion(Theory *theory) {
  size_t count = theory->procedures.count;
  bool *still = NEW(bool, count);
  VEC_EACH (procedure, theory->procedures)
    procedure->recursive = true;
  for (bool clearing = true; clearing;) {
    memset(still, 0, count * sizeof *still);
    VEC_EACH (rule, theory->rules)
      still[rule->owner] |= calls_any(theory, rule->term, is_recursive);
    clearing = false;
    for (size_t i = 0; i < count; i++) {
      clearing |= theory->procedures.items[i].recursive != still[i];
      theory->procedures.items[i].recursive = still[i];
    }
  }
  VEC_EACH (procedure, theory->procedures)
    procedure->fixed |= procedure->recursive;
  free(still);
}

static void spread_frost(Theory *theory) {
  bool *searched = NEW(bool, theory->rules.count);
  for (bool spreading = true; spreading;) {
    spreading = false;
    for (size_t i = 0; i < theory->rules.count; i++) {
      const TheoryRule *rule = &theory->rules.items[i];
      bool mentioned = procedure_of(theory, theory->procedures.items[rule->owner].name)->mentioned;
      Procedure *owner = &theory->procedures.items[rule->owner];
      owner->frozen |= mentioned;
      if (owner->frozen && !searched[i]) {
        spreading = searched[i] = true;
        freeze_mentioned(theory, rule->term);
      }
    }
  }
  free(searched);
}

/* A rule that negates a goal before anything has bound its argument is already wrong unless the
 * caller binds it. */
static void find_given(Theory *theory, const TheoryRule *rule) {
  const Terms *terms = theory->terms;
  Word seen = 0, needed = 0;
  for (size_t i = 0; i < rule_length(theory, rule->term); i++) {
    Term goal = rule_goals(theory, rule->term)[i];
    needed |= is_negation(theory, goal) ? variables_in(terms, goal) & ~seen : 0;
    seen |= variables_in(terms, goal);
  }
  Term head = rule_head(theory, rule->term);
  for (size_t i = 0; i < term_arity(terms, head); i++) {
    Term argument = term_args(terms, head)[i];
    if (term_kind(terms, argument) == TERM_VARIABLE && variables_in(terms, argument) & needed)
      theory->procedures.items[rule->owner].given |= BIT(i);
  }
}

/* The arguments of an atom that hold a variable outside `settled`. */
static Word unbound_arguments(const Terms *terms, Term atom, Word settled) {
  Word unbound = 0;
  for (size_t i = 0; i < term_arity(terms, atom); i++)
    unbound |= variables_in(terms, term_args(terms, atom)[i]) & ~settled ? BIT(i) : 0;
  return unbound;
}

bool note_loose(Theory *theory, const TheoryRule *rule) {
  Ordering ordering;
  find_ordering(theory, rule->term, &ordering);
  Word *loose = &theory->procedures.items[rule->owner].loose, before = *loose;
  *loose |=
      unbound_arguments(theory->terms, rule_head(theory, rule->term), ordering.settled_at_end);
  return *loose != before;
}

/* An argument is not given after all if the program itself may pass it unbound. */
static bool note_calls(Theory *theory, const TheoryRule *stored) {
  Term rule = stored->term;
  Ordering ordering;
  find_ordering(theory, rule, &ordering);
  bool *fixed = &theory->procedures.items[stored->owner].fixed;
  bool changed = !*fixed && (ordering.delicate || calls_any(theory, rule, is_fixed));
  *fixed |= changed;
  for (size_t i = 0; i < rule_length(theory, rule); i++) {
    Term atom = goal_atom(theory, rule_goals(theory, rule)[i]);
    Word *given = &procedure_of(theory, atom)->given;
    Word unbound =
        *given ? *given & unbound_arguments(theory->terms, atom, ordering.settled[i]) : 0;
    *given &= ~unbound;
    changed |= unbound != 0;
  }
  return changed;
}

static void find_modes(Theory *theory) {
  VEC_EACH (rule, theory->rules)
    if (is_open_rule(theory, rule))
      find_given(theory, rule);
  VEC_EACH (procedure, theory->procedures)
    procedure->fixed |= procedure->frozen;
  for (bool changing = true; changing;) {
    changing = false;
    VEC_EACH (rule, theory->rules)
      if (!theory->procedures.items[rule->owner].frozen)
        changing |= note_calls(theory, rule) || note_loose(theory, rule);
  }
}

void theory_analyse(Theory *theory) {
  VEC_EACH (rule, theory->rules)
    if (!is_plain_rule(theory, rule->term))
      theory->procedures.items[rule->owner].frozen = true;
  freeze_callers(theory);
  find_recursion(theory);
  spread_frost(theory);
  find_modes(theory);
}

static Word bound_by(const Theory *theory, Term goal, const Procedure *called) {
  Word bound = 0;
  for (size_t i = 0; !called->fixed && !is_negation(theory, goal) && i < called->arity; i++)
    bound |= i < WORD_BITS && called->loose & BIT(i)
                 ? 0
                 : variables_in(theory->terms, term_args(theory->terms, goal)[i]);
  return bound;
}

/* A negation depends on when its variables are bound, unless they are its own. And SWI-Prolog 9.0
 * splits a variable that a rule receives as _ and passes twice to its last goal. */
static bool is_delicate(const Theory *theory, Term rule, size_t index, Word settled) {
  const Terms *terms = theory->terms;
  Term goal = rule_goals(theory, rule)[index];
  if (is_negation(theory, goal))
    return variables_in(terms, goal) & ~settled & variables_with_head(theory, rule, ~BIT(index));
  Word seen = 0, repeated = 0;
  for (size_t i = 0; i < term_arity(terms, goal); i++) {
    Word variables = variables_in(terms, term_args(terms, goal)[i]);
    repeated |= seen & variables;
    seen |= variables;
  }
  return repeated & ~settled;
}

void find_ordering(Theory *theory, Term rule, Ordering *ordering) {
  const Terms *terms = theory->terms;
  Term head = rule_head(theory, rule);
  Word settled = 0, fixed = 0, unsettled[WORD_BITS];
  size_t length = MIN(rule_length(theory, rule), MOST_PARTS);
  ordering->delicate = 0;
  EACH_BIT (i, procedure_of(theory, head)->given)
    settled |= variables_in(terms, term_args(terms, head)[i]);
  for (size_t i = 0; i < length; i++) {
    Term goal = rule_goals(theory, rule)[i];
    Word variables = variables_in(terms, goal);
    const Procedure *called = procedure_of(theory, goal);
    ordering->delicate |=
        variables & ~settled && is_delicate(theory, rule, i, settled) ? BIT(i) : 0;
    bool barrier = called->fixed || ordering->delicate & BIT(i);
    ordering->settled[i] = settled;
    ordering->follows[i] = barrier ? low_bits(i) : fixed;
    unsettled[i] = variables & ~settled;
    for (size_t earlier = 0; variables && earlier < i; earlier++)
      ordering->follows[i] |= unsettled[earlier] & variables ? BIT(earlier) : 0;
    fixed |= barrier ? BIT(i) : 0;
    settled |= bound_by(theory, goal, called);
  }
  ordering->settled_at_end = settled;
}
