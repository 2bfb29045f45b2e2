/* Finds the uses of a divisor. Each match of an alternative folds its rule; rules that fold to the
 * same rule, one for every alternative, merge into it. */
#include "rewrite/compress/compression.h"

/* Caps the search for matches within one rule. */
enum { MOST_ATTEMPTS = 2000 };

typedef struct {
  Term key; /* the folded rule, with goals that may change places in a standard order */
  uint32_t alternative, rule;
  Term folded;
  Word settled;
  bool leads; /* the call is the first goal */
} Use;

typedef struct {
  RuleBase *base;
  Term name;
  bool negated;
  VEC(Use) uses;
  /* The match in hand. */
  Use use;
  Term pattern, rule;
  TermMatch match;
  size_t images[WORD_BITS], attempts;
  Word matched;
} Finder;

/* The pattern's own variables must stand for variables that nothing else in the rule has. */
static bool keeps_locals_apart(const Finder *finder) {
  const RuleBase *base = finder->base;
  const Terms *terms = base->terms;
  Word arguments = variables_with_head(base, finder->pattern, 0);
  Word taken = variables_with_head(base, finder->rule, ~finder->matched);
  Word bound = variables_of_goals(base, finder->pattern, ~(Word)0);
  if (arguments & ~bound)
    return false;
  EACH_BIT (variable, arguments)
    taken |= variables_in(terms, finder->match.values[variable]);
  EACH_BIT (variable, bound & ~arguments) {
    Term image = finder->match.values[variable];
    if (term_kind(terms, image) != TERM_VARIABLE || taken & variables_in(terms, image))
      return false;
    taken |= variables_in(terms, image);
  }
  return true;
}

/* Whether the matched goals may run in the pattern's order, after the others before `place`. */
static bool may_gather(const Finder *finder, const Ordering *ordering, size_t place) {
  Word done = low_bits(place) & ~finder->matched;
  EACH_BIT (goal, done)
    if (ordering->follows[goal] & finder->matched)
      return false;
  for (size_t i = 0; i < rule_length(finder->base, finder->pattern); i++) {
    if (ordering->follows[finder->images[i]] & ~done)
      return false;
    done |= BIT(finder->images[i]);
  }
  return true;
}

static Term standard_order(RuleBase *base, Term rule, const Ordering *ordering) {
  const Term *goals = rule_goals(base, rule);
  Term parts[WORD_BITS] = {rule_head(base, rule)};
  size_t count = 1;
  for (Word left = low_bits(rule_length(base, rule)); left;) {
    size_t least = lowest_bit(left);
    EACH_BIT (i, left)
      least = !(ordering->follows[i] & left) && goals[i] < goals[least] ? i : least;
    parts[count++] = goals[least];
    left &= ~BIT(least);
  }
  return make_rule(base, parts, count);
}

static Term fold_at(const Finder *finder, size_t place) {
  RuleBase *base = finder->base;
  size_t arity = term_arity(base->terms, rule_head(base, finder->pattern)), count = 1;
  Term call = term_compound(base->terms, finder->name, finder->match.values, arity);
  Term parts[WORD_BITS] = {rule_head(base, finder->rule)};
  for (size_t i = 0; i < rule_length(base, finder->rule); i++) {
    if (i == place)
      parts[count++] = finder->negated ? negate_goal(base, call) : call;
    if (!(finder->matched & BIT(i)))
      parts[count++] = rule_goals(base, finder->rule)[i];
  }
  return make_rule(base, parts, count);
}

/* A negated call means the opposite of the alternatives only if its arguments are bound. */
static void add_use(Finder *finder) {
  RuleBase *base = finder->base;
  Ordering ordering;
  find_ordering(base, finder->rule, &ordering);
  Word arguments = variables_with_head(base, finder->pattern, 0);
  size_t place = lowest_bit(finder->matched);
  Use use = finder->use;
  EACH_BIT (i, arguments)
    if (!(variables_in(base->terms, finder->match.values[i]) & ~ordering.settled[place]))
      use.settled |= BIT(i);
  while (finder->matched >> place && !may_gather(finder, &ordering, place))
    place++;
  if (!(finder->matched >> place) || finder->matched & ordering.unsafe ||
      (finder->negated && use.settled != arguments))
    return;
  use.folded = fold_at(finder, place);
  find_ordering(base, use.folded, &ordering);
  unsigned position = count_bits(low_bits(place) & ~finder->matched);
  use.key = standard_order(base, use.folded, &ordering);
  use.leads = !position;
  if (!(ordering.unsafe & BIT(position)))
    VEC_PUSH(finder->uses, use);
}

static void match_from(Finder *finder, size_t next) {
  const RuleBase *base = finder->base;
  if (next == rule_length(base, finder->pattern)) {
    if (keeps_locals_apart(finder))
      add_use(finder);
    return;
  }
  size_t bound = finder->match.bound;
  Word matched = finder->matched;
  EACH_BIT (i, low_bits(rule_length(base, finder->rule)) & ~matched) {
    if (match_term(base->terms, rule_goals(base, finder->pattern)[next],
                   rule_goals(base, finder->rule)[i], &finder->match) &&
        finder->attempts++ < MOST_ATTEMPTS) {
      finder->images[next] = i;
      finder->matched = matched | BIT(i);
      match_from(finder, next + 1);
    }
    match_undo(&finder->match, bound);
    finder->matched = matched;
  }
}

/* Returns whether there were any. */
static bool find_uses(Finder *finder, Term pattern, uint32_t alternative) {
  const RuleBase *base = finder->base;
  Word signature = rule_signature(base, pattern);
  size_t before = finder->uses.count;
  finder->pattern = pattern;
  for (uint32_t i = 0; i < base->rules.count; i++) {
    const StoredRule *rule = &base->rules.items[i];
    if (signature & ~rule->signature || !is_open_rule(base, rule))
      continue;
    finder->use = (Use){.alternative = alternative, .rule = i};
    finder->rule = rule->term;
    finder->attempts = 0;
    match_from(finder, 0);
  }
  return finder->uses.count > before;
}

static int by_key(const void *a, const void *b) {
  const Use *x = a, *y = b;
  const uint32_t first[] = {x->key, x->rule, x->alternative, x->folded};
  const uint32_t second[] = {y->key, y->rule, y->alternative, y->folded};
  for (size_t i = 0; i < COUNT_OF(first); i++)
    if (first[i] != second[i])
      return first[i] < second[i] ? -1 : 1;
  return 0;
}

/* Whether recursion ends can depend on the order of the search, so rules that recurse merge only if
 * that stays: they are neighbours, in the divisor's order, and begin with the alternatives. */
static bool keeps_search_order(RuleBase *base, const Use *use, const Use *previous,
                               size_t position) {
  if (!use->leads || use->alternative != position)
    return false;
  const StoredRule *rules = base->rules.items;
  for (size_t i = previous ? previous->rule + 1 : use->rule; i < use->rule; i++)
    if (rules[i].term && rules[i].owner == rules[use->rule].owner)
      return false;
  return true;
}

/* Takes an untaken rule for each alternative from uses with one key, or else none. */
static void merge(RuleBase *base, const Use *uses, size_t count, size_t alternatives,
                  Folding *folding) {
  Merger merger = {.first = folding->members.count, .settled = ~(Word)0};
  Word *found = bitset_new(alternatives);
  const Use *previous = NULL;
  bool recurses = false, in_order = true;
  long saving = 0;
  for (const Use *use = uses; use < uses + count; use++) {
    if (bitset_has(folding->taken, use->rule) || bitset_has(found, use->alternative))
      continue;
    Term rule = base->rules.items[use->rule].term;
    bitset_add(found, use->alternative);
    bitset_add(folding->taken, use->rule);
    VEC_PUSH(folding->members, use->rule);
    recurses |= calls_any(base, rule, is_recursive);
    in_order &= keeps_search_order(base, use, previous, merger.count++);
    merger.folded = previous ? merger.folded : use->folded;
    merger.settled &= use->settled;
    saving += 1 + (long)rule_length(base, rule);
    previous = use;
  }
  saving -= previous ? 1 + (long)rule_length(base, merger.folded) : 0;
  if (merger.count == alternatives && saving > 0 && (alternatives == 1 || !recurses || in_order)) {
    VEC_PUSH(folding->mergers, merger);
    folding->saving += saving;
  } else
    while (folding->members.count > merger.first)
      bitset_remove(folding->taken, folding->members.items[--folding->members.count]);
  free(found);
}

void find_folds(RuleBase *base, Term divisor, Term name, bool negated, Folding *folding) {
  Finder finder = {.base = base, .name = name, .negated = negated, .match = RULE_MATCH(false)};
  uint32_t alternatives = term_arity(base->terms, divisor);
  for (uint32_t i = 0; i < alternatives; i++)
    if (!find_uses(&finder, term_args(base->terms, divisor)[i], i)) {
      VEC_FREE(finder.uses);
      return;
    }
  VEC_SORT(finder.uses, by_key);
  for (size_t first = 0, end = 0; first < finder.uses.count; first = end) {
    while (end < finder.uses.count && finder.uses.items[end].key == finder.uses.items[first].key)
      end++;
    merge(base, finder.uses.items + first, end - first, alternatives, folding);
  }
  VEC_FREE(finder.uses);
}
