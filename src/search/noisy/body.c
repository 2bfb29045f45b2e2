#include "search/noisy/body.h"

bool traits_complete(const Sample *sample, Traits traits) {
  return traits.mentions == sample->heads.items[traits.head].required &&
         (traits.waiting == RUNS_ALONE || traits.supplies);
}

/* PRUNE_SUPPORT: a rule whose positives are worth less than its size can be dropped. And the
 * positives that it misses cost either their errors, or another rule. */
size_t cutoff_support(const Sample *sample, const Cutoff *cutoff, unsigned size) {
  const Cost *cost = &sample->cost;
  const Options *options = &sample->run->options;
  Price own = cost->literal * (size + 1), spare = cutoff->ceiling - own - 1;
  if (spare < 0 || (options->max_literals && size >= options->max_literals))
    return SIZE_MAX;
  if (!pruning_on(sample->run, PRUNE_SUPPORT))
    return 1;
  Price least = MAX((own - cutoff->ties) / cost->fn + 1, //
                    sample->space->task->quality.least_positives - sample->given.tp);
  if (spare < smallest_rule(sample->space) * cost->literal || options->max_rules == 1)
    least = MAX(least, (Price)sample->positives - spare / cost->fn);
  return (size_t)least;
}

/* The rule may also cover any of the positives that the background proves. join_allowed() counts.
 */
bool rule_acceptable(const Sample *sample, Traits traits, CoverCounts tally) {
  bool has_constants = traits.constants || sample->heads.items[traits.head].constants;
  long most = tally.tp + sample->given.tp;
  return (!has_constants || most >= 2) &&
         quality_is_met(&sample->space->task->quality, most, tally.fp);
}

/* Whether a rule may be refused for one example more or less, however little that costs. */
static bool examples_decide(const Sample *sample) {
  const RuleQuality *quality = &sample->space->task->quality;
  return quality->caps_negatives || quality->least_precision > 0;
}

bool cutoff_pays(const Sample *sample, const Cutoff *cutoff, size_t negatives, unsigned size) {
  return cutoff->strict || (negatives && examples_decide(sample)) ||
         sample->cost.fp * (Price)negatives + cutoff->ties > sample->cost.literal * size;
}

bool traits_can_replace(Traits a, Traits b) {
  return a.size <= b.size && a.recursive_rules <= b.recursive_rules && a.length <= b.length &&
         a.variables <= b.variables && a.constants <= b.constants && a.numerical <= b.numerical &&
         !(b.mentions & ~a.mentions) && !(b.supplies & ~a.supplies) && a.waiting <= b.waiting &&
         a.waiting != AWAITS_SOME_OUTPUTS && a.head == b.head;
}

/* Whether a rule with too few positives to be allowed could still be worth its size, so that one
 * that loses some cannot simply be dropped. A rule with constants needs two. */
static bool few_positives_pay(const Sample *sample) {
  long least = MAX(sample->space->task->quality.least_positives, 2L * sample->space->extended);
  return sample->cost.fn * (least - 1) > smallest_rule(sample->space) * sample->cost.literal;
}

/* At worst the program loses every positive that only `b` covers, and gains every negative that
 * only `a` does. */
VECTOR_KERNEL bool body_dominates(const Sample *sample, const Cutoff *cutoff, const Body *a,
                                  const Body *b) {
  const Cost *cost = &sample->cost;
  Price saved = cost->literal * ((Price)b->traits.size - a->traits.size) - cutoff->ties;
  if (examples_decide(sample) || few_positives_pay(sample))
    saved = MIN(saved, 0);
  for (size_t w = 0; saved >= 0 && w < sample->split; w++)
    saved -= cost->fn * __builtin_popcountll(b->cover[w] & ~a->cover[w]);
  for (size_t w = sample->split; saved >= 0 && w < sample->words; w++)
    saved -= cost->fp * __builtin_popcountll(a->cover[w] & ~b->cover[w]);
  return saved >= 0;
}

void part_rule(const Sample *sample, const Body *part, Rule *rule) {
  const HeadPattern *head = &sample->heads.items[part->traits.head];
  rule->head = head_literal(head->target, head->arity);
  rule->guard = head->fixed ? (uint32_t)head->start : 0;
  rule->length = (uint8_t)part->traits.length;
  rule->variables = (uint8_t)(head->arity + part->traits.variables);
  if (part->literals)
    memcpy(rule->body, part->literals, rule->length * sizeof *rule->body);
}

bool parts_same(const Sample *sample, const Body *a, const Body *b) {
  if (a->identity != b->identity || a->traits.length != b->traits.length ||
      a->definition != b->definition)
    return false;
  Rule rule;
  part_rule(sample, a, &rule);
  return rule_has_body(&rule, b->literals, b->traits.length);
}

Body *body_copy(const Sample *sample, Arena *arena, const Body *body, const Word *cover) {
  assert(!body->literals || !body->part_count);
  Body *copy = arena_copy(arena, body, 1, sizeof *body);
  copy->cover = cover ? cover : arena_copy(arena, body->cover, sample->words, sizeof *cover);
  copy->same_cover = NULL;
  if (body->literals)
    copy->literals = arena_copy(arena, body->literals, body->traits.length, sizeof(Literal));
  if (body->part_count)
    copy->parts = arena_copy(arena, body->parts, body->part_count, sizeof *body->parts);
  return copy;
}

Body body_empty(const Sample *sample, size_t head) {
  const Word *examples = sample->heads.items[head].examples;
  return (Body){{.head = (uint32_t)head},
                sample_tally(sample, examples, examples),
                examples,
                .identity = head};
}

Body body_join(const Sample *sample, const Body *const *parts, size_t count, Word *cover) {
  Body join = {.cover = cover, .parts = parts, .part_count = (uint32_t)count};
  memcpy(cover, sample->all, sample->words * sizeof *cover);
  for (size_t i = 0; i < count; i++) {
    assert(parts[i]->traits.head == parts[0]->traits.head && !parts[i]->part_count);
    join.traits = traits_join(join.traits, parts[i]->traits);
    join.identity += parts[i]->identity;
    bitset_and(cover, cover, parts[i]->cover, sample->words);
  }
  join.tally = sample_tally(sample, cover, cover);
  return join;
}
