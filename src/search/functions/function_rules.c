#include "search/functions/function_rules.h"

#include "eval/coverage.h"
#include "search/select/cover.h"
#include "space/definition.h"

/* A program with more rules for its points is mostly chance, and its errors are no news. */
enum { POINTS_PER_RULE = 3, NEW_POINTS = 2 };
enum { COVER_NODES = 2000 };
/* Nanoseconds to solve the cover, for each rule, and to run a literal on an example. */
enum { COLUMN_WORK = 500, LITERAL_WORK = 40 };

typedef struct {
  Rule rule;
  Word *positives, *negatives;
} CountedRule;
typedef VEC(CountedRule) CountedRules;

static void counted_rule_free(CountedRule *counted) {
  free(counted->positives);
  free(counted->negatives);
}

static void counted_rules_free(CountedRules *rules) {
  VEC_EACH (rule, *rules)
    counted_rule_free(rule);
  VEC_FREE(*rules);
}

/* Returns a set of Fragments.rules. */
static Word *smallest_cover(const BottomUp *search, Word *covered) {
  const FragmentList *rules = &search->fragments.rules;
  *covered = 0;
  VEC_EACH (rule, *rules)
    *covered |= rule->right;
  Cover cover = cover_new(count_bits(*covered), rules->count);
  for (size_t column = 0; column < rules->count; column++) {
    cover.costs[column] = rules->items[column].needs.count + 1U;
    EACH_BIT (point, rules->items[column].right)
      bitset_add(cover_options(&cover, count_bits(*covered & low_bits(point))), column);
  }
  Word *chosen = bitset_new(rules->count);
  if (rules->count)
    cover_solve(search->points.task->run, &cover, COVER_NODES, &(unsigned){UINT32_MAX}, chosen);
  search->expressions.calls->work += COLUMN_WORK * (long)rules->count;
  cover_free(&cover);
  return chosen;
}

/* False if the rule throws or loops on an example, or covers less than the bias demands. */
static bool count_rule(BottomUp *search, const Fragment *fragment, CountedRule *counted) {
  const Target *target = search->points.target;
  Database *database = search->expressions.calls->database;
  Draft draft;
  bool in_space = fragment_draft(&search->fragments, fragment, &draft);
  *counted = (CountedRule){draft.rule, bitset_new(target->positives.count),
                           bitset_new(target->negatives.count)};
  search->expressions.calls->work +=
      LITERAL_WORK *
      (long)(fragment->needs.count * (target->positives.count + target->negatives.count));
  return in_space && rule_coverage(database, &draft.rule, &target->positives, counted->positives) &&
         rule_coverage(database, &draft.rule, &target->negatives, counted->negatives) &&
         (!draft.constants ||
          bitset_count(counted->positives, bitset_words(target->positives.count)) > 1) &&
         quality_is_met(&database->task->quality,
                        covered_weight(&target->positives, counted->positives),
                        covered_weight(&target->negatives, counted->negatives));
}

/* A rule that turns out not to be in the space is dropped, and another cover is to be chosen. */
static CountedRules count_cover(BottomUp *search, Word *covered) {
  FragmentList *rules = &search->fragments.rules;
  Word *chosen = smallest_cover(search, covered);
  CountedRules counted = {0};
  search->fragments.new_rules = false;
  for (size_t i = rules->count; i--;) {
    if (!bitset_has(chosen, i))
      continue;
    VEC_PUSH(counted, (CountedRule){0});
    if (count_rule(search, &rules->items[i], &VEC_LAST(counted)))
      continue;
    counted_rule_free(&counted.items[--counted.count]);
    rules->items[i] = rules->items[--rules->count];
    search->fragments.new_rules = true;
  }
  free(chosen);
  return counted;
}

/* What the rules in `members` prove together. */
static CountedRule unite(const Target *target, const CountedRules *rules, Word members) {
  CountedRule all = {.positives = bitset_new(target->positives.count),
                     bitset_new(target->negatives.count)};
  EACH_BIT (i, members) {
    bitset_or(all.positives, all.positives, rules->items[i].positives,
              bitset_words(target->positives.count));
    bitset_or(all.negatives, all.negatives, rules->items[i].negatives,
              bitset_words(target->negatives.count));
  }
  return all;
}

static Confusion score_of(const Target *target, const CountedRules *rules, Word members) {
  CountedRule all = unite(target, rules, members);
  long tp = covered_weight(&target->positives, all.positives),
       fp = covered_weight(&target->negatives, all.negatives);
  counted_rule_free(&all);
  return (Confusion){tp, examples_weight(&target->positives) - tp,
                     examples_weight(&target->negatives) - fp, fp};
}

static Price price_of(const Target *target, const Cost *cost, const CountedRules *rules,
                      Word members) {
  size_t size = 0;
  EACH_BIT (i, members)
    size += rule_size(&rules->items[i].rule);
  Confusion score = score_of(target, rules, members);
  return cost_price(cost, size, score.fn, score.fp);
}

static Word rules_that_pay(const Target *target, const Cost *cost, const CountedRules *rules) {
  Word members = low_bits(rules->count);
  for (Word before = 0; members != before;) {
    Price least = price_of(target, cost, rules, before = members);
    EACH_BIT (i, before) {
      Price without = price_of(target, cost, rules, before & ~BIT(i));
      if (without < least)
        least = without, members = before & ~BIT(i);
    }
  }
  return members;
}

static size_t add_errors(FunctionPoints *points, const Examples *examples, const Word *proved,
                         bool positive) {
  size_t added = 0;
  for (size_t i = 0; i < examples->count && added < NEW_POINTS; i++)
    if (bitset_has(proved, i) != positive)
      added += points_add(points, &examples->items[i], positive);
  return added;
}

static void learn_from_errors(BottomUp *search, const CountedRules *rules) {
  const Target *target = search->points.target;
  CountedRule all = unite(target, rules, low_bits(rules->count));
  if (add_errors(&search->points, &target->positives, all.positives, true) +
      add_errors(&search->points, &target->negatives, all.negatives, false))
    bottom_up_restart(search);
  counted_rule_free(&all);
}

void function_rules_choose(BottomUp *search, const Cost *cost, Solution *solution) {
  const Target *target = search->points.target;
  const Database *database = search->expressions.calls->database;
  Word covered;
  CountedRules rules = count_cover(search, &covered);
  Word members = rules_that_pay(target, cost, &rules);
  if (price_of(target, cost, &rules, members) <
      cost_price(cost, program_size(&solution->program), solution->score.fn, solution->score.fp)) {
    program_free(&solution->program);
    *solution = (Solution){.score = score_of(target, &rules, members)};
    CountedRule all = unite(target, &rules, members);
    for (size_t i = 0; i < target->positives.count; i++)
      if (!bitset_has(all.positives, i))
        solution_note_missed(solution, target->positives.items[i].atom);
    counted_rule_free(&all);
    EACH_BIT (i, members)
      VEC_PUSH(solution->program.clauses, rule_clause(database, &rules.items[i].rule));
  }
  if (!search->fragments.new_rules && covered == search->points.positive &&
      POINTS_PER_RULE * (rules.count - 1) < count_bits(covered))
    learn_from_errors(search, &rules);
  counted_rules_free(&rules);
}
