/* A node is a join, with the parts that are still worth adding. Each branch adds one, and leaves
 * only the later ones to its subtree. */
#include "search/noisy/joining.h"

#include "search/noisy/join_clause.h"
#include "search/noisy/lanes.h"

typedef struct {
  Fork fork; /* the branches are the first candidates */
  Body join;
  size_t count;
  unsigned fewest_variables; /* of any candidate */
  const Body **candidates;
} Node;

typedef struct {
  VEC(const Body *) parts, kept, later;
  Word *cover, *unavoidable;
  SpaceScratch scratch;
} Joiner;

struct Joining {
  const Sample *sample;
  const Quest *quest;
  Stock *rules;
  atomic_bool doubtful;
  Lanes lanes;
  Finds finds[LANES];
  Joiner *joiners; /* by thread */
};

/* The negatives that a rule of this size may cover; negative if there is no such rule. */
static Price negatives_allowed(const Joining *joining, unsigned size) {
  const Cost *cost = &joining->sample->cost;
  const RuleQuality *quality = &joining->sample->space->task->quality;
  Price spare = joining->quest->ceiling - 1 - cost->literal * (size + 1);
  Price allowed = spare < 0 ? -1 : spare / cost->fp;
  return quality->caps_negatives ? MIN(allowed, quality->most_negatives) : allowed;
}

static void record(Joining *joining, Joiner *joiner, Finds *finds, const Body *join) {
  const Sample *sample = joining->sample;
  if (!traits_complete(sample, join->traits) ||
      !rule_acceptable(sample, join->traits, join->tally) ||
      join->tally.fp > negatives_allowed(joining, join->traits.size) ||
      !stock_wants(joining->rules, join) || !join_can_be_ordered(sample, join))
    return;
  if (joining->quest->strict && !join_allowed(sample, &joiner->scratch, join))
    return;
  if (joining->quest->strict && !join_clause(sample, join, NULL))
    joining->doubtful = true;
  else
    finds_add(sample, finds, join);
}

/* A part that does not pay for itself beside these parts does not beside more of them. */
VECTOR_KERNEL static bool worth_adding(const Joining *joining, const Body *join, const Body *part) {
  const Sample *sample = joining->sample;
  Traits traits = traits_join(join->traits, part->traits);
  if (!traits_fit(sample, traits) || count_common(join->cover, part->cover, 0, sample->split) <
                                         quest_support(sample, joining->quest, traits.size))
    return false;
  size_t left = count_common(join->cover, part->cover, sample->split, sample->words);
  /* The bias can ask for an idle part only in a rule that it judges whole. */
  Quest quest = *joining->quest;
  quest.strict &= traits_within_limits(sample, traits);
  return !join->part_count || traits_add_something(join->traits, part->traits) ||
         quest_pays(sample, &quest, join->tally.fp - left, part->traits.size);
}

/* Where a rule may cover no negative, one of its parts rules out any given one. Puts first the
 * candidates that rule out the negative with fewest, and returns their number. */
static size_t lead_with_excluders(const Sample *sample, Joiner *joiner, const Body *join) {
  enum { NEGATIVES_TRIED = 16 };
  size_t fewest = SIZE_MAX, chosen = 0, bit = sample->split * WORD_BITS - 1;
  for (size_t tried = 0; tried < MIN(join->tally.fp, NEGATIVES_TRIED); tried++) {
    size_t count = 0;
    bit = bitset_next(join->cover, sample->words, bit + 1);
    VEC_EACH (part, joiner->kept)
      count += !bitset_has((*part)->cover, bit);
    if (count < fewest)
      fewest = count, chosen = bit;
  }
  size_t leading = joiner->later.count = 0;
  VEC_EACH (part, joiner->kept)
    if (bitset_has((*part)->cover, chosen))
      VEC_PUSH(joiner->later, *part);
    else
      joiner->kept.items[leading++] = *part;
  joiner->kept.count = leading;
  VEC_APPEND(joiner->kept, joiner->later.items, joiner->later.count);
  return leading;
}

static size_t count_branches(const Joining *joining, Joiner *joiner, const Body *join) {
  const Sample *sample = joining->sample;
  Price allowed = negatives_allowed(joining, join->traits.size + 1);
  if (join->tally.fp <= allowed || !joiner->kept.count)
    return joiner->kept.count;
  memcpy(joiner->unavoidable, join->cover, sample->words * sizeof(Word));
  VEC_EACH (part, joiner->kept)
    bitset_and(joiner->unavoidable, joiner->unavoidable, (*part)->cover, sample->words);
  if (sample_tally(sample, joiner->unavoidable, join->cover).fp > allowed)
    return 0;
  return allowed || !pruning_on(sample->run, PRUNE_WITNESS)
             ? joiner->kept.count
             : lead_with_excluders(sample, joiner, join);
}

static Fork *node_new(const Joining *joining, Joiner *joiner, const Body *join) {
  size_t branches = count_branches(joining, joiner, join), count = joiner->kept.count;
  size_t words = joining->sample->words;
  if (!branches)
    return NULL;
  Node *node = reallocate(
      NULL, 1, sizeof(Node) + words * sizeof(Word) + (count + join->part_count) * sizeof(Body *));
  Word *cover = memcpy(node + 1, join->cover, words * sizeof(Word));
  *node = (Node){{.branches = branches}, *join, count, MAX_VARS, (const Body **)(cover + words)};
  for (size_t i = 0; i < count; i++) {
    node->candidates[i] = joiner->kept.items[i];
    node->fewest_variables = MIN(node->fewest_variables, node->candidates[i]->traits.variables);
  }
  for (size_t i = 0; i < join->part_count; i++)
    node->candidates[count + i] = join->parts[i];
  node->join.cover = cover;
  node->join.parts = node->candidates + count;
  return &node->fork;
}

static Body extend(const Sample *sample, Joiner *joiner, const Body *join, const Body *part) {
  joiner->parts.count = 0;
  VEC_APPEND(joiner->parts, join->parts, join->part_count);
  VEC_PUSH(joiner->parts, part);
  bitset_and(joiner->cover, join->cover, part->cover, sample->words);
  return (Body){traits_join(join->traits, part->traits),
                sample_tally(sample, joiner->cover, joiner->cover),
                joiner->cover,
                .identity = join->identity + part->identity,
                .parts = joiner->parts.items,
                .part_count = join->part_count + 1};
}

static Fork *descend(void *data, Turn *turn, const Fork *fork, size_t branch) {
  Joining *joining = data;
  const Sample *sample = joining->sample;
  const Node *parent = (const Node *)fork;
  Joiner *joiner = &joining->joiners[turn->worker];
  const Body *part = parent->candidates[branch];
  Body join = extend(sample, joiner, &parent->join, part);
  record(joining, joiner, &joining->finds[turn->lane], &join);
  turn->steps += (long)sample->words / 2;
  Traits least = {join.traits.subject, .size = 1, .length = 1,
                  .variables = parent->fewest_variables};
  if (!traits_fit(sample, traits_join(join.traits, least)))
    return NULL;
  /* A bias that counts variables may ask for two copies of a part. */
  bool repeats = joining->quest->strict && part->traits.variables && !sample->run->options.join;
  joiner->kept.count = 0;
  for (size_t i = branch + !repeats; i < parent->count; i++)
    if (worth_adding(joining, &join, parent->candidates[i]))
      VEC_PUSH(joiner->kept, parent->candidates[i]);
  turn->steps += (long)((parent->count - branch) * 2 + joiner->kept.count * sample->words / 2);
  return node_new(joining, joiner, &join);
}

/* The widest parts come first, as they leave the least room for others. */
static Fork *root(Joining *joining, size_t subject, const Bodies *parts) {
  const Sample *sample = joining->sample;
  const Word *examples = sample->subjects.items[subject].examples;
  Body empty = {{.subject = subject}, sample_tally(sample, examples, examples), .cover = examples};
  Joiner *joiner = joining->joiners;
  joiner->kept.count = 0;
  for (size_t i = parts->count; i--;)
    if (parts->items[i]->traits.subject == subject &&
        worth_adding(joining, &empty, parts->items[i]))
      VEC_PUSH(joiner->kept, parts->items[i]);
  return node_new(joining, joiner, &empty);
}

Joining *joining_new(const Sample *sample, const Quest *quest, const Bodies *parts, Stock *rules) {
  Joining *joining = NEW(Joining, 1);
  *joining = (Joining){sample, quest, rules, .lanes = {sample->run, descend, .data = joining},
                       .joiners = NEW(Joiner, (size_t)sample->run->options.threads)};
  for (long i = 0; i < sample->run->options.threads; i++)
    joining->joiners[i] = (Joiner){.cover = sample_set(sample), .unavoidable = sample_set(sample)};
  for (size_t subject = 0; subject < sample->subjects.count; subject++)
    lanes_add_root(&joining->lanes, root(joining, subject, parts));
  return joining;
}

void joining_free(Joining *joining) {
  if (!joining)
    return;
  for (long i = 0; i < joining->sample->run->options.threads; i++) {
    Joiner *joiner = &joining->joiners[i];
    VEC_FREE(joiner->parts);
    VEC_FREE(joiner->kept);
    VEC_FREE(joiner->later);
    free(joiner->cover);
    free(joiner->unavoidable);
    space_scratch_free(&joiner->scratch);
  }
  for (size_t lane = 0; lane < LANES; lane++)
    finds_free(&joining->finds[lane]);
  lanes_free(&joining->lanes);
  free(joining->joiners);
  free(joining);
}

long joining_step(Joining *joining) {
  long steps = lanes_round(&joining->lanes);
  for (size_t lane = 0; lane < LANES; lane++)
    stock_take(joining->rules, &joining->finds[lane]);
  return steps;
}

bool joining_finished(const Joining *joining) { return lanes_finished(&joining->lanes); }
bool joining_doubtful(const Joining *joining) { return joining->doubtful; }
