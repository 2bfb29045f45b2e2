#include "search/noisy/rule_set_search.h"

#include "base/numbers.h"
#include "search/join/helpers.h"
#include "search/noisy/join_clause.h"

Theory theory_new(Sample *sample) {
  Theory theory = {sample, stock_new(sample, &(Quest){0}, false),
                   stock_new(sample, &(Quest){0}, true), .price = NO_PRICE};
  theory_adopt(&theory, &(Bodies){0});
  return theory;
}

void theory_free(Theory *theory) {
  stock_free(&theory->parts);
  stock_free(&theory->pool);
  VEC_FREE(theory->rules);
  space_scratch_free(&theory->scratch);
}

Body *theory_pool(Theory *theory, const Body *join) {
  const Sample *sample = theory->sample;
  if (!stock_wants(&theory->pool, join) || !join_can_be_ordered(sample, join) ||
      !join_allowed(sample, &theory->scratch, join))
    return NULL;
  RUN_COUNT(sample->run, pooled, 1);
  return stock_add(&theory->pool, join);
}

Price rules_price(const Sample *sample, const Bodies *rules, Word *open) {
  size_t size = 0;
  memcpy(open, sample->all, sample->words * sizeof *open);
  VEC_EACH (rule, *rules) {
    bitset_minus(open, open, (*rule)->cover, sample->words);
    size += (*rule)->traits.size + 1;
  }
  Tally left = sample_tally(sample, open, open);
  return cost_price(&sample->cost, size, left.tp, (long)(sample->negatives - left.fp));
}

static bool check_rule(Theory *theory, Body *rule) {
  ProgramClause clause;
  if (rule->clause)
    return true;
  if (join_allowed(theory->sample, &theory->scratch, rule) &&
      join_clause(theory->sample, rule, &clause))
    rule->clause = arena_copy(&theory->pool.arena, &clause, 1, sizeof clause);
  else
    rule->retired = true;
  return rule->clause;
}

/* The rule that covers most comes first. */
static int compare_rules(const void *first, const void *second) {
  const Body *a = *(Body *const *)first, *b = *(Body *const *)second;
  int64_t differences[] = {(int64_t)b->tally.tp - a->tally.tp, (int64_t)a->tally.fp - b->tally.fp,
                           COMPARE(a->identity, b->identity)};
  return first_difference(differences, COUNT_OF(differences));
}

static void note_missed(const Sample *sample, const Word *open, Solution *solution) {
  const Task *task = sample->space->task;
  size_t noted = 0;
  BITSET_EACH (bit, open, sample->split) {
    if (noted++ == COUNT_OF(solution->missed))
      return;
    const Signature *head = task->signatures.items;
    for (const TargetSample *target = sample->targets.items; !bitset_has(target->examples, bit);
         target++)
      head++;
    solution_note_missed(solution,
                         term_compound(task->terms, head->name, sample->args[bit], head->arity));
  }
}

bool theory_solution(Theory *theory, const Bodies *rules, Solution *solution) {
  const Sample *sample = theory->sample;
  VEC_EACH (rule, *rules)
    if (!check_rule(theory, *rule))
      return false;
  Word *open = sample_set(sample);
  rules_price(sample, rules, open);
  Tally left = sample_tally(sample, open, open);
  *solution = (Solution){.score = {sample->given.tp + sample->positives - left.tp, left.tp, left.fp,
                                   sample->given.fp + sample->negatives - left.fp}};
  note_missed(sample, open, solution);
  free(open);
  Bodies ordered = {0};
  VEC_APPEND(ordered, rules->items, rules->count);
  VEC_SORT(ordered, compare_rules);
  VEC_EACH (rule, ordered)
    VEC_PUSH(solution->program.clauses, *(*rule)->clause);
  helpers_define(sample->space->task, &ordered, &solution->program);
  VEC_FREE(ordered);
  return true;
}

bool theory_adopt(Theory *theory, const Bodies *rules) {
  Word *open = sample_set(theory->sample);
  Price price = rules_price(theory->sample, rules, open);
  free(open);
  Solution solution;
  if (price >= theory->price)
    return true;
  if (!theory_solution(theory, rules, &solution))
    return false;
  theory->price = price;
  theory->rules.count = 0;
  VEC_EACH (rule, *rules)
    VEC_PUSH(theory->rules, stock_keep(&theory->pool, *rule));
  search_offer(theory->sample->search, solution);
  return true;
}
