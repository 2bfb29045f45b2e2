/* Two rules suggest a divisor in two ways: the goals that they share, and, if they have the same
 * head, the goals in which they differ. Divisors are ranked by the total saving suggested. */
#include "base/numbers.h"
#include "rewrite/compress/compression.h"

/* In a long program, each rule is paired only with those soon after it. */
enum { MOST_PAIRS = 40000, FEWEST_PARTNERS = 4, MOST_RENAMINGS = 12 };

typedef struct {
  Term divisor;
  uint32_t weight;
} Suggestion;
typedef VEC(Suggestion) Suggestions;

/* What another rule has in place of all but the `context` of the rule in hand. */
typedef struct {
  Word context;
  Term own, other;
  size_t position;
} Difference;

typedef struct {
  RuleBase *base;
  Suggestions conjunctions, disjunctions;
  VEC(Difference) differences;
} Proposer;

/* Goals of one rule that are goals of another, once its variables are renamed. */
typedef struct {
  Term rule, partner;
  Word own, other; /* the goals in each */
  TermMatch renaming;
} Overlap;

static bool pair_goals(const RuleBase *base, Overlap *overlap, size_t own, size_t other) {
  if (!match_term(base->terms, rule_goals(base, overlap->rule)[own],
                  rule_goals(base, overlap->partner)[other], &overlap->renaming))
    return false;
  overlap->own |= BIT(own);
  overlap->other |= BIT(other);
  return true;
}

static void pair_the_rest(const RuleBase *base, Overlap *overlap) {
  EACH_BIT (own, low_bits(rule_length(base, overlap->rule)) & ~overlap->own)
    EACH_BIT (other, low_bits(rule_length(base, overlap->partner)) & ~overlap->other)
      if (pair_goals(base, overlap, own, other))
        break;
}

/* The variables by which these goals are tied to the rest of their rule. */
static Word interface_of(const RuleBase *base, Term rule, Word chosen) {
  return variables_of_goals(base, rule, chosen) & variables_with_head(base, rule, ~chosen);
}

/* With a renaming, the arguments are the images of these variables. */
static Term make_alternative(RuleBase *base, Term rule, Word chosen, Word arguments,
                             const TermMatch *renaming) {
  Term parts[WORD_BITS];
  size_t count = 0;
  EACH_BIT (variable, arguments)
    parts[count++] =
        renaming ? renaming->values[variable] : term_variable(base->terms, (uint32_t)variable);
  parts[0] = term_compound(base->terms, base->rule_name, parts, count);
  count = 1;
  EACH_BIT (i, chosen & low_bits(rule_length(base, rule)))
    parts[count++] = rule_goals(base, rule)[i];
  return make_rule(base, parts, count);
}

static int ascending(const void *a, const void *b) {
  Term first = *(const Term *)a, second = *(const Term *)b;
  return COMPARE(first, second);
}

static void suggest(RuleBase *base, Suggestions *suggestions, const Term *alternatives,
                    size_t count, size_t weight) {
  VEC_PUSH(*suggestions,
           (Suggestion){term_compound(base->terms, base->rule_name, alternatives, count),
                        (uint32_t)weight});
}

static void suggest_conjunction(Proposer *proposer, const Overlap *overlap, Word chosen) {
  RuleBase *base = proposer->base;
  if (count_bits(chosen) < 2)
    return;
  Word arguments = interface_of(base, overlap->rule, chosen);
  Word needed_there = interface_of(base, overlap->partner, overlap->other);
  EACH_BIT (variable, variables_of_goals(base, overlap->rule, chosen))
    if (variables_in(base->terms, overlap->renaming.values[variable]) & needed_there)
      arguments |= BIT(variable);
  Term alternative = make_alternative(base, overlap->rule, chosen, arguments, NULL);
  suggest(base, &proposer->conjunctions, &alternative, 1, count_bits(chosen) - 1);
}

/* The goals may not be free to gather, so each unbroken run of them is a candidate too. */
static void suggest_runs(Proposer *proposer, const Overlap *overlap) {
  suggest_conjunction(proposer, overlap, overlap->own);
  for (Word rest = overlap->own, run; rest; rest &= ~run) {
    run = rest & ~(rest + BIT(lowest_bit(rest)));
    if (run != overlap->own)
      suggest_conjunction(proposer, overlap, run);
  }
}

/* The first pair of goals decides the renaming, so several are tried. */
static void suggest_shared(Proposer *proposer, Term rule, Term partner) {
  const RuleBase *base = proposer->base;
  size_t renamings = count_variables(base->terms, &rule, 1) > 1 ? MOST_RENAMINGS : 1;
  Word last = 0;
  for (size_t own = 0; own < rule_length(base, rule); own++)
    for (size_t other = 0; renamings && other < rule_length(base, partner); other++) {
      Overlap overlap = {rule, partner, .renaming = RULE_MATCH(true)};
      if (!pair_goals(base, &overlap, own, other))
        continue;
      pair_the_rest(base, &overlap);
      if (overlap.own != last)
        suggest_runs(proposer, &overlap);
      last = overlap.own;
      renamings--;
    }
}

static void note_difference(Proposer *proposer, Term rule, Term partner) {
  RuleBase *base = proposer->base;
  Overlap overlap = {rule, partner, .renaming = RULE_MATCH(true)};
  if (!match_term(base->terms, rule_head(base, rule), rule_head(base, partner), &overlap.renaming))
    return;
  pair_the_rest(base, &overlap);
  Word arguments = interface_of(base, rule, ~overlap.own), images = 0;
  EACH_BIT (variable, arguments)
    images |= variables_in(base->terms, overlap.renaming.values[variable]);
  if (count_bits(overlap.own) == MIN(rule_length(base, rule), rule_length(base, partner)) ||
      images != interface_of(base, partner, ~overlap.other))
    return;
  VEC_PUSH(
      proposer->differences,
      (Difference){overlap.own, make_alternative(base, rule, ~overlap.own, arguments, NULL),
                   make_alternative(base, partner, ~overlap.other, arguments, &overlap.renaming),
                   proposer->differences.count});
}

static int by_context(const void *a, const void *b) {
  const Difference *first = a, *second = b;
  return first->context != second->context ? COMPARE(first->context, second->context)
                                           : COMPARE(first->position, second->position);
}

/* Each pair of alternatives, and all those that share one context. */
static void suggest_disjunctions(Proposer *proposer) {
  RuleBase *base = proposer->base;
  Numbers group = {0};
  VEC_SORT(proposer->differences, by_context);
  VEC_EACH (difference, proposer->differences) {
    size_t weight = count_bits(difference->context) + 2 * rule_length(base, difference->other);
    suggest(base, &proposer->disjunctions, (Term[]){difference->own, difference->other}, 2, weight);
    if (!group.count)
      VEC_PUSH(group, difference->own);
    VEC_PUSH(group, difference->other);
    if (difference < &VEC_LAST(proposer->differences) &&
        difference[1].context == difference->context)
      continue;
    if (group.count > 2)
      suggest(base, &proposer->disjunctions, group.items, group.count, (group.count - 1) * weight);
    group.count = 0;
  }
  proposer->differences.count = 0;
  VEC_FREE(group);
}

static int by_weight(const void *a, const void *b) {
  const Suggestion *first = a, *second = b;
  return first->weight != second->weight ? COMPARE(second->weight, first->weight) : ascending(a, b);
}

static void rank(Suggestions *suggestions) {
  VEC_SORT(*suggestions, ascending);
  size_t distinct = 0;
  VEC_EACH (suggestion, *suggestions)
    if (distinct && suggestions->items[distinct - 1].divisor == suggestion->divisor)
      suggestions->items[distinct - 1].weight += suggestion->weight;
    else
      suggestions->items[distinct++] = *suggestion;
  suggestions->count = distinct;
  VEC_SORT(*suggestions, by_weight);
}

static void pair_rules(Proposer *proposer) {
  RuleBase *base = proposer->base;
  VEC(const StoredRule *) open = {0};
  VEC_EACH (rule, base->rules)
    if (is_open_rule(base, rule))
      VEC_PUSH(open, rule);
  for (size_t i = 0; i < open.count && !run_stopped(base->run); i++) {
    const StoredRule *rule = open.items[i];
    size_t partners = MAX(FEWEST_PARTNERS, MOST_PAIRS / open.count);
    for (size_t j = i + 1; j < open.count && j <= i + partners; j++) {
      if (rule->signature & open.items[j]->signature)
        suggest_shared(proposer, rule->term, open.items[j]->term);
      if (rule->owner == open.items[j]->owner)
        note_difference(proposer, rule->term, open.items[j]->term);
    }
    suggest_disjunctions(proposer);
  }
  VEC_FREE(open);
}

void propose_divisors(RuleBase *base, Numbers *divisors) {
  Proposer proposer = {.base = base};
  pair_rules(&proposer);
  rank(&proposer.conjunctions);
  rank(&proposer.disjunctions);
  /* The two kinds of saving are on different scales, so they take turns. */
  for (size_t i = 0; i < MAX(proposer.conjunctions.count, proposer.disjunctions.count); i++) {
    if (i < proposer.disjunctions.count)
      VEC_PUSH(*divisors, proposer.disjunctions.items[i].divisor);
    if (i < proposer.conjunctions.count)
      VEC_PUSH(*divisors, proposer.conjunctions.items[i].divisor);
  }
  VEC_FREE(proposer.conjunctions);
  VEC_FREE(proposer.disjunctions);
  VEC_FREE(proposer.differences);
}
