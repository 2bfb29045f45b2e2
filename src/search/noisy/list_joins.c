/* A node is a join, with the parts that are still worth adding. Each branch adds one, and leaves
 * only the later ones to its subtree. */
#include "search/noisy/list_joins.h"

#include "search/noisy/join_clause.h"
#include "search/noisy/lanes.h"

typedef struct {
  Fork fork; /* the branches are the first candidates */
  Body join;
  size_t count;
  unsigned fewest_variables; /* of any candidate */
  const Body **candidates;
} JoinNode;

typedef struct {
  VEC(const Body *) parts, kept, later;
  Word *cover, *unavoidable;
  SpaceScratch scratch;
} JoinWorker;

struct JoinLister {
  const Sample *sample;
  const Cutoff *cutoff;
  BodyPool *rules;
  atomic_bool doubtful;
  Lanes lanes;
  BodyBatch batch[LANES];
  JoinWorker *joiners; /* by thread */
};

/* The negatives that a rule of this size may cover; negative if there is no such rule. */
static Price negatives_allowed(const JoinLister *lister, unsigned size) {
  const Cost *cost = &lister->sample->cost;
  const RuleQuality *quality = &lister->sample->space->task->quality;
  Price spare = lister->cutoff->ceiling - 1 - cost->literal * (size + 1);
  Price allowed = spare < 0 ? -1 : spare / cost->fp;
  return quality->caps_negatives ? MIN(allowed, quality->most_negatives) : allowed;
}

static void record(JoinLister *lister, JoinWorker *joiner, BodyBatch *batch, const Body *join) {
  const Sample *sample = lister->sample;
  if (!traits_complete(sample, join->traits) ||
      !rule_acceptable(sample, join->traits, join->tally) ||
      join->tally.fp > negatives_allowed(lister, join->traits.size) ||
      !body_pool_wants(lister->rules, join) || !join_can_be_ordered(sample, join))
    return;
  if (lister->cutoff->strict && !join_allowed(sample, &joiner->scratch, join))
    return;
  if (lister->cutoff->strict && !join_clause(sample, join, NULL))
    lister->doubtful = true;
  else
    body_batch_add(sample, batch, join);
}

/* A part that does not pay for itself beside these parts does not beside more of them. */
VECTOR_KERNEL static bool worth_adding(const JoinLister *lister, const Body *join,
                                       const Body *part) {
  const Sample *sample = lister->sample;
  Traits traits = traits_join(join->traits, part->traits);
  if (!traits_fit(sample, traits) || count_common(join->cover, part->cover, 0, sample->split) <
                                         cutoff_support(sample, lister->cutoff, traits.size))
    return false;
  size_t left = count_common(join->cover, part->cover, sample->split, sample->words);
  /* The bias can ask for an idle part only in a rule that it judges whole. */
  Cutoff cutoff = *lister->cutoff;
  cutoff.strict &= traits_within_limits(sample, traits);
  return !join->part_count || traits_add_something(join->traits, part->traits) ||
         cutoff_pays(sample, &cutoff, join->tally.fp - left, part->traits.size);
}

/* Where a rule may cover no negative, one of its parts rules out any given one. Puts first the
 * candidates that rule out the negative with fewest, and returns their number. */
static size_t lead_with_excluders(const Sample *sample, JoinWorker *joiner, const Body *join) {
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

static size_t count_branches(const JoinLister *lister, JoinWorker *joiner, const Body *join) {
  const Sample *sample = lister->sample;
  Price allowed = negatives_allowed(lister, join->traits.size + 1);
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

static Fork *node_new(const JoinLister *lister, JoinWorker *joiner, const Body *join) {
  size_t branches = count_branches(lister, joiner, join), count = joiner->kept.count;
  size_t words = lister->sample->words;
  if (!branches)
    return NULL;
  JoinNode *node = reallocate(NULL, 1,
                              sizeof(JoinNode) + words * sizeof(Word) +
                                  (count + join->part_count) * sizeof(Body *));
  Word *cover = memcpy(node + 1, join->cover, words * sizeof(Word));
  *node =
      (JoinNode){{.branches = branches}, *join, count, MAX_VARS, (const Body **)(cover + words)};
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

static Body extend(const Sample *sample, JoinWorker *joiner, const Body *join, const Body *part) {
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
  JoinLister *lister = data;
  const Sample *sample = lister->sample;
  const JoinNode *parent = (const JoinNode *)fork;
  JoinWorker *joiner = &lister->joiners[turn->worker];
  const Body *part = parent->candidates[branch];
  Body join = extend(sample, joiner, &parent->join, part);
  record(lister, joiner, &lister->batch[turn->lane], &join);
  turn->steps += (long)sample->words / 2;
  Traits least = {join.traits.head, .size = 1, .length = 1, .variables = parent->fewest_variables};
  if (!traits_fit(sample, traits_join(join.traits, least)))
    return NULL;
  /* A bias that counts variables may ask for two copies of a part. */
  bool repeats = lister->cutoff->strict && part->traits.variables && !sample->run->options.join;
  joiner->kept.count = 0;
  for (size_t i = branch + !repeats; i < parent->count; i++)
    if (worth_adding(lister, &join, parent->candidates[i]))
      VEC_PUSH(joiner->kept, parent->candidates[i]);
  turn->steps += (long)((parent->count - branch) * 2 + joiner->kept.count * sample->words / 2);
  return node_new(lister, joiner, &join);
}

/* The widest parts come first, as they leave the least room for others. */
static Fork *root(JoinLister *lister, size_t head, const Bodies *parts) {
  const Sample *sample = lister->sample;
  const Word *examples = sample->heads.items[head].examples;
  Body empty = {{.head = head}, sample_tally(sample, examples, examples), .cover = examples};
  JoinWorker *joiner = lister->joiners;
  joiner->kept.count = 0;
  for (size_t i = parts->count; i--;)
    if (parts->items[i]->traits.head == head && worth_adding(lister, &empty, parts->items[i]))
      VEC_PUSH(joiner->kept, parts->items[i]);
  return node_new(lister, joiner, &empty);
}

JoinLister *join_lister_new(const Sample *sample, const Cutoff *cutoff, const Bodies *parts,
                            BodyPool *rules) {
  JoinLister *lister = NEW(JoinLister, 1);
  *lister = (JoinLister){sample, cutoff, rules, .lanes = {sample->run, descend, .data = lister},
                         .joiners = NEW(JoinWorker, (size_t)sample->run->options.threads)};
  for (long i = 0; i < sample->run->options.threads; i++)
    lister->joiners[i] =
        (JoinWorker){.cover = sample_set(sample), .unavoidable = sample_set(sample)};
  for (size_t head = 0; head < sample->heads.count; head++)
    lanes_add_root(&lister->lanes, root(lister, head, parts));
  return lister;
}

void join_lister_free(JoinLister *lister) {
  if (!lister)
    return;
  for (long i = 0; i < lister->sample->run->options.threads; i++) {
    JoinWorker *joiner = &lister->joiners[i];
    VEC_FREE(joiner->parts);
    VEC_FREE(joiner->kept);
    VEC_FREE(joiner->later);
    free(joiner->cover);
    free(joiner->unavoidable);
    space_scratch_free(&joiner->scratch);
  }
  for (size_t lane = 0; lane < LANES; lane++)
    body_batch_free(&lister->batch[lane]);
  lanes_free(&lister->lanes);
  free(lister->joiners);
  free(lister);
}

long join_lister_step(JoinLister *lister) {
  long steps = lanes_round(&lister->lanes);
  for (size_t lane = 0; lane < LANES; lane++)
    body_pool_take(lister->rules, &lister->batch[lane]);
  return steps;
}

bool join_lister_finished(const JoinLister *lister) { return lanes_finished(&lister->lanes); }
bool join_lister_doubtful(const JoinLister *lister) { return lister->doubtful; }
