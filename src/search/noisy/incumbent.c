#include "search/noisy/incumbent.h"

#include "base/numbers.h"
#include "search/noisy/big_clause.h"
#include "search/noisy/join_clause.h"

/* Such a rule is a join of one empty part, which no other join needs. */
static void add_bodiless_rule(Incumbent *incumbent, size_t head) {
  static const Literal NONE;
  const Sample *sample = incumbent->sample;
  Body empty = body_empty(sample, head), rule = empty;
  empty.literals = &NONE;
  const Body *part = body_copy(sample, &incumbent->parts.arena, &empty, empty.cover);
  rule.parts = &part;
  rule.part_count = 1;
  if (!rule.tally.tp || !rule_acceptable(sample, rule.traits, rule.tally) ||
      !join_allowed(sample, &incumbent->scratch, &rule))
    return;
  VEC_PUSH(incumbent->bodiless, body_copy(sample, &incumbent->parts.arena, &rule, rule.cover));
  incumbent_pool(incumbent, &rule);
}

Incumbent incumbent_new(Sample *sample) {
  Incumbent incumbent = {sample, body_pool_new(sample, &(Cutoff){0}, false),
                         body_pool_new(sample, &(Cutoff){0}, true), .price = NO_PRICE};
  incumbent_adopt(&incumbent, &(Bodies){0});
  for (size_t head = 0; smallest_rule(sample->space) == 1 && head < sample->heads.count; head++)
    add_bodiless_rule(&incumbent, head);
  return incumbent;
}

void incumbent_free(Incumbent *incumbent) {
  body_pool_free(&incumbent->parts);
  body_pool_free(&incumbent->pool);
  VEC_FREE(incumbent->rules);
  VEC_FREE(incumbent->bodiless);
  space_scratch_free(&incumbent->scratch);
}

bool incumbent_pool(Incumbent *incumbent, const Body *join) {
  const Sample *sample = incumbent->sample;
  if (!body_pool_wants(&incumbent->pool, join) || !join_can_be_ordered(sample, join) ||
      !join_allowed(sample, &incumbent->scratch, join))
    return false;
  RUN_COUNT(sample->run, pooled, 1);
  return body_pool_add(&incumbent->pool, join);
}

Price rules_price(const Sample *sample, const Bodies *rules, Word *open) {
  size_t size = 0;
  memcpy(open, sample->all, sample->words * sizeof *open);
  VEC_EACH (rule, *rules) {
    bitset_minus(open, open, (*rule)->cover, sample->words);
    size += (*rule)->traits.size + 1;
  }
  CoverCounts left = sample_tally(sample, open, open);
  return cost_price(&sample->cost, size, left.tp, (long)(sample->negatives - left.fp));
}

/* A call that throws counts as failing, so the heuristic sees no gain in a guard. One is sought
 * only once Prolog's order has shown the need. */
static void pool_guarded(Incumbent *incumbent, const Body *rule) {
  const Sample *sample = incumbent->sample;
  const Body **parts = NEW(const Body *, rule->part_count + 1);
  memcpy(parts, rule->parts, rule->part_count * sizeof *parts);
  Word *cover = sample_set(sample);
  long tries = sample->run->tuning.guards_tried;
  VEC_EACH (guard, incumbent->parts.bodies) {
    if ((*guard)->traits.head != rule->traits.head ||
        !bitset_subset(rule->cover, (*guard)->cover, sample->split) ||
        !traits_fit(sample, traits_join(rule->traits, (*guard)->traits)))
      continue;
    parts[rule->part_count] = *guard;
    Body join = body_join(sample, parts, rule->part_count + 1, cover);
    if (!tries-- || (join_clause(sample, &join, NULL) && incumbent_pool(incumbent, &join)))
      break;
  }
  free(cover);
  free(parts);
}

static bool check_rule(Incumbent *incumbent, Body *rule) {
  ProgramClause clause;
  if (rule->clause)
    return true;
  bool allowed = join_allowed(incumbent->sample, &incumbent->scratch, rule) &&
                 join_literals_allowed(incumbent->sample, rule);
  rule->retired = !allowed || !join_clause(incumbent->sample, rule, &clause);
  if (!rule->retired)
    rule->clause = arena_copy(&incumbent->pool.arena, &clause, 1, sizeof clause);
  else if (allowed)
    pool_guarded(incumbent, rule);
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

/* Adds to a program the recursive parts that its rules call, under names that the task does not
 * use. */
static void define_recursive_parts(const Task *task, const Bodies *rules, Program *program) {
  VEC(const RecursivePart *) defined = {0};
  unsigned number = 0;
  VEC_EACH (rule, *rules) {
    const Body **parts = join_ordered_parts(*rule);
    for (size_t i = 0; i < (*rule)->part_count; i++) {
      const RecursivePart *definition = parts[i]->definition;
      VEC_EACH (known, defined)
        definition = *known == definition ? NULL : definition;
      if (definition) {
        VEC_PUSH(defined, definition);
        VEC_APPEND(program->clauses, definition->program.clauses.items,
                   definition->program.clauses.count);
        VEC_APPEND(program->directives, definition->program.directives.items,
                   definition->program.directives.count);
        program_rename(program, task->terms, definition->name, task->signatures.items[0].arity,
                       unused_name(task, &number));
      }
    }
    free(parts);
  }
  VEC_FREE(defined);
}

bool incumbent_solution(Incumbent *incumbent, const Bodies *rules, Solution *solution) {
  const Sample *sample = incumbent->sample;
  VEC_EACH (rule, *rules)
    if (!check_rule(incumbent, *rule))
      return false;
  Word *open = sample_set(sample);
  rules_price(sample, rules, open);
  CoverCounts left = sample_tally(sample, open, open);
  *solution = (Solution){.score = {sample->given.tp + sample->positives - left.tp, left.tp, left.fp,
                                   sample->given.fp + sample->negatives - left.fp}};
  note_missed(sample, open, solution);
  free(open);
  Bodies ordered = {0};
  VEC_APPEND(ordered, rules->items, rules->count);
  VEC_SORT(ordered, compare_rules);
  VEC_EACH (rule, ordered)
    VEC_PUSH(solution->program.clauses, *(*rule)->clause);
  define_recursive_parts(sample->space->task, &ordered, &solution->program);
  VEC_FREE(ordered);
  return true;
}

bool incumbent_adopt(Incumbent *incumbent, const Bodies *rules) {
  Word *open = sample_set(incumbent->sample);
  Price price = rules_price(incumbent->sample, rules, open);
  free(open);
  Solution solution;
  if (price >= incumbent->price)
    return true;
  if (!incumbent_solution(incumbent, rules, &solution))
    return false;
  incumbent->price = price;
  incumbent->rules.count = 0;
  VEC_EACH (rule, *rules)
    VEC_PUSH(incumbent->rules, body_pool_keep(&incumbent->pool, *rule));
  search_offer(incumbent->sample->search, solution);
  return true;
}
