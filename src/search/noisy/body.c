#include "search/noisy/body.h"

#include "base/hash.h"

bool traits_complete(const Sample *sample, Traits traits) {
  return traits.mentions == sample->heads.items[traits.head].required &&
         (traits.waiting == RUNS_ALONE || traits.supplies);
}

/* A rule whose positives are worth less than its size can go. And the positives that it misses
 * cost either their errors, or another rule of at least two literals. */
size_t cutoff_support(const Sample *sample, const Cutoff *cutoff, unsigned size) {
  const Cost *cost = &sample->cost;
  const Options *options = &sample->run->options;
  Price own = cost->literal * (size + 1), spare = cutoff->ceiling - own - 1;
  if (spare < 0 || (options->max_literals && size >= options->max_literals))
    return SIZE_MAX;
  Price least = MAX((own - cutoff->ties) / cost->fn + 1, //
                    sample->space->task->quality.least_positives);
  if (spare < 2 * cost->literal || options->max_rules == 1)
    least = MAX(least, (Price)sample->positives - spare / cost->fn);
  return (size_t)least;
}

bool rule_acceptable(const Sample *sample, Traits traits, CoverCounts tally) {
  const RuleQuality *quality = &sample->space->task->quality;
  bool has_constants = traits.constants || sample->heads.items[traits.head].constants;
  return (!has_constants || tally.tp + sample->given.tp >= 2) &&
         tally.tp >= quality->least_positives &&
         (!quality->caps_negatives || tally.fp <= quality->most_negatives) &&
         tally.tp >= quality->least_precision * (tally.tp + tally.fp) - 1e-9;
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
  return a.size <= b.size && a.length <= b.length && a.variables <= b.variables &&
         a.constants <= b.constants && a.numerical <= b.numerical && !(b.mentions & ~a.mentions) &&
         !(b.supplies & ~a.supplies) && a.waiting <= b.waiting &&
         a.waiting != AWAITS_SOME_OUTPUTS && a.head == b.head;
}

/* Whether a rule with too few positives to be allowed could still be worth its size. A rule with
 * constants needs two. */
static bool few_positives_pay(const Sample *sample) {
  long least = MAX(sample->space->task->quality.least_positives, 2L * sample->space->extended);
  return sample->cost.fn * (least - 1) > 2 * sample->cost.literal;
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
  memcpy(rule->body, part->literals, rule->length * sizeof *rule->body);
}

/* The bits of a threshold's number; zero for other literals. */
static uint64_t literal_number(const Literal *literal) {
  uint64_t bits = 0;
  if (literal->arity == 1)
    memcpy(&bits, &(double){literal_threshold(literal)}, sizeof bits);
  return bits;
}

/* Colours each variable by the literals around it, a few times over. */
uint64_t rule_identity(const Rule *rule) {
  enum { ROUNDS = 3 };
  uint64_t colours[MAX_VARS], next[MAX_VARS], identity = 0;
  for (size_t v = 0; v < rule->variables; v++)
    next[v] = v < rule->head.arity ? v + 1 : 0;
  for (int round = 0; round < ROUNDS; round++) {
    memcpy(colours, next, rule->variables * sizeof *next);
    identity = rule_start(rule);
    for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++) {
      uint64_t hash = hash_step(hash_step(1, literal->predicate), literal_number(literal));
      for (size_t i = 0; i < literal->arity; i++)
        hash = hash_step(hash, colours[literal->args[i]]);
      identity += hash_step(hash, 0);
      for (size_t i = 0; i < literal->arity; i++)
        next[literal->args[i]] += literal->args[i] < rule->head.arity ? 0 : hash_step(hash, i + 1);
    }
  }
  return identity;
}

/* A one-to-one map of variables. Zero is unmapped, so each entry is its variable plus one. */
typedef struct {
  uint8_t to[MAX_VARS], from[MAX_VARS];
} BodyRenaming;

static bool rename_literal(BodyRenaming *renaming, const Literal *a, const Literal *b) {
  for (size_t i = 0; a->predicate == b->predicate && i < a->arity; i++) {
    uint8_t *to = &renaming->to[a->args[i]], *from = &renaming->from[b->args[i]];
    if (!*to && !*from)
      *to = b->args[i] + 1, *from = a->args[i] + 1;
    if (*to != b->args[i] + 1)
      return false;
  }
  return a->predicate == b->predicate && literal_number(a) == literal_number(b);
}

static bool rename_from(const Body *a, const Body *b, size_t next, const BodyRenaming *renaming) {
  for (size_t i = 0; next < a->traits.length && i < b->traits.length; i++) {
    BodyRenaming longer = *renaming;
    if (rename_literal(&longer, &a->literals[next], &b->literals[i]) &&
        rename_from(a, b, next + 1, &longer))
      return true;
  }
  return next == a->traits.length;
}

/* A search makes each set of parts once, so joins are the same only if their lists are. */
bool body_same(const Sample *sample, const Body *a, const Body *b) {
  if (a->identity != b->identity || a->traits.length != b->traits.length ||
      a->part_count != b->part_count || a->helper != b->helper)
    return false;
  if (a->part_count)
    return !memcmp(a->parts, b->parts, a->part_count * sizeof *a->parts);
  BodyRenaming renaming = {0};
  for (size_t v = 0; v < sample->heads.items[a->traits.head].arity; v++)
    renaming.to[v] = renaming.from[v] = (uint8_t)(v + 1);
  return rename_from(a, b, 0, &renaming);
}

Body *body_copy(const Sample *sample, Arena *arena, const Body *body, const Word *cover) {
  Body *copy = arena_copy(arena, body, 1, sizeof *body);
  copy->cover = cover ? cover : arena_copy(arena, body->cover, sample->words, sizeof *cover);
  copy->same_cover = NULL;
  if (body->literals)
    copy->literals = arena_copy(arena, body->literals, body->traits.length, sizeof(Literal));
  if (body->part_count)
    copy->parts = arena_copy(arena, body->parts, body->part_count, sizeof *body->parts);
  return copy;
}

Body body_join(const Sample *sample, const Body *const *parts, size_t count, Word *cover) {
  Body join = {.cover = cover, .parts = parts, .part_count = (uint32_t)count};
  memcpy(cover, sample->all, sample->words * sizeof *cover);
  for (size_t i = 0; i < count; i++) {
    join.traits = traits_join(join.traits, parts[i]->traits);
    join.identity += parts[i]->identity;
    bitset_and(cover, cover, parts[i]->cover, sample->words);
  }
  join.tally = sample_tally(sample, cover, cover);
  return join;
}
