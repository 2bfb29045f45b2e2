/* A depth-first search. A node is a join, with the parts that are still worth adding. Each branch
 * adds one, and leaves only the later ones to its subtree. */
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
  JoinWorker *workers; /* by thread */
};

/* The negatives that a rule of this size may cover; negative if there is no such rule. */
static Price negatives_allowed(const JoinLister *lister, unsigned size) {
  const Cost *cost = &lister->sample->cost;
  const RuleQuality *quality = &lister->sample->space->task->quality;
  Price spare = lister->cutoff->ceiling - 1 - cost->literal * (size + 1);
  Price allowed = spare < 0 ? -1 : spare / cost->fp;
  return quality->caps_negatives ? MIN(allowed, quality->most_negatives) : allowed;
}

static void record(JoinLister *lister, JoinWorker *worker, BodyBatch *batch, const Body *join) {
  const Sample *sample = lister->sample;
  if (!traits_complete(sample, join->traits) ||
      !rule_acceptable(sample, join->traits, join->tally) ||
      join->tally.fp > negatives_allowed(lister, join->traits.size) ||
      !body_pool_wants(lister->rules, join) || !join_can_be_ordered(sample, join))
    return;
  if (lister->cutoff->strict && !join_allowed(sample, &worker->scratch, join))
    return;
  if (lister->cutoff->strict && !join_clause(sample, join, NULL))
    lister->doubtful = true;
  else
    body_batch_add(sample, batch, join);
}

/* PRUNE_DOMINANCE: a part that rules out too few negatives to pay for its literals rules out no
 * more beside further parts, so the join without it is no worse. */
VECTOR_KERNEL static bool worth_adding(const JoinLister *lister, const Body *join,
                                       const Body *part) {
  const Sample *sample = lister->sample;
  Traits traits = traits_join(join->traits, part->traits);
  if (!traits_fit(sample, traits) ||
      pruned_if(sample->run, PRUNE_SUPPORT,
                count_common(join->cover, part->cover, 0, sample->split) <
                    cutoff_support(sample, lister->cutoff, traits.size)))
    return false;
  size_t left = count_common(join->cover, part->cover, sample->split, sample->words);
  /* The bias can ask for an idle part only in a rule that it judges whole. */
  Cutoff cutoff = *lister->cutoff;
  cutoff.strict &= traits_within_limits(sample, traits);
  return !join->part_count || traits_add_something(join->traits, part->traits) ||
         !pruned_if(sample->run, PRUNE_DOMINANCE,
                    !cutoff_pays(sample, &cutoff, join->tally.fp - left, part->traits.size));
}

/* PRUNE_WITNESS: where a rule may cover no negative, one of its parts rules out any given one.
 * Takes the negative that fewest candidates rule out, puts those first, and returns their number.
 */
static size_t lead_with_excluders(const Sample *sample, JoinWorker *worker, const Body *join) {

  size_t fewest = SIZE_MAX, chosen = 0, bit = sample->split * WORD_BITS - 1;
  for (long tried = 0; tried < MIN(join->tally.fp, sample->run->tuning.join_witnesses); tried++) {
    size_t count = 0;
    bit = bitset_next(join->cover, sample->words, bit + 1);
    VEC_EACH (part, worker->kept)
      count += !bitset_has((*part)->cover, bit);
    if (count < fewest)
      fewest = count, chosen = bit;
  }
  size_t leading = worker->later.count = 0;
  VEC_EACH (part, worker->kept)
    if (bitset_has((*part)->cover, chosen))
      VEC_PUSH(worker->later, *part);
    else
      worker->kept.items[leading++] = *part;
  worker->kept.count = leading;
  VEC_APPEND(worker->kept, worker->later.items, worker->later.count);
  count_pruned(sample->run, PRUNE_WITNESS, worker->later.count);
  return leading;
}

/* PRUNE_WITNESS too: no join below this one rules out a negative that every candidate covers. */
static size_t count_branches(const JoinLister *lister, JoinWorker *worker, const Body *join) {
  const Sample *sample = lister->sample;
  Price allowed = negatives_allowed(lister, join->traits.size + 1);
  if (join->tally.fp <= allowed || !worker->kept.count || !pruning_on(sample->run, PRUNE_WITNESS))
    return worker->kept.count;
  memcpy(worker->unavoidable, join->cover, sample->words * sizeof(Word));
  VEC_EACH (part, worker->kept)
    bitset_and(worker->unavoidable, worker->unavoidable, (*part)->cover, sample->words);
  if (pruned_if(sample->run, PRUNE_WITNESS,
                sample_tally(sample, worker->unavoidable, join->cover).fp > allowed))
    return 0;
  return allowed ? worker->kept.count : lead_with_excluders(sample, worker, join);
}

static Fork *node_new(const JoinLister *lister, JoinWorker *worker, const Body *join) {
  size_t branches = count_branches(lister, worker, join), count = worker->kept.count;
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
    node->candidates[i] = worker->kept.items[i];
    node->fewest_variables = MIN(node->fewest_variables, node->candidates[i]->traits.variables);
  }
  for (size_t i = 0; i < join->part_count; i++)
    node->candidates[count + i] = join->parts[i];
  node->join.cover = cover;
  node->join.parts = node->candidates + count;
  return &node->fork;
}

static Body extend(const Sample *sample, JoinWorker *worker, const Body *join, const Body *part) {
  worker->parts.count = 0;
  VEC_APPEND(worker->parts, join->parts, join->part_count);
  VEC_PUSH(worker->parts, part);
  bitset_and(worker->cover, join->cover, part->cover, sample->words);
  return (Body){traits_join(join->traits, part->traits),
                sample_tally(sample, worker->cover, worker->cover),
                worker->cover,
                .identity = join->identity + part->identity,
                .parts = worker->parts.items,
                .part_count = join->part_count + 1};
}

static Fork *descend(void *data, Turn *turn, const Fork *fork, size_t branch) {
  JoinLister *lister = data;
  const Sample *sample = lister->sample;
  const JoinNode *parent = (const JoinNode *)fork;
  JoinWorker *worker = &lister->workers[turn->worker];
  const Body *part = parent->candidates[branch];
  Body join = extend(sample, worker, &parent->join, part);
  record(lister, worker, &lister->batch[turn->lane], &join);
  turn->steps += (long)sample->words / 2;
  Traits least = {join.traits.head, .size = 1, .length = 1, .variables = parent->fewest_variables};
  if (!traits_fit(sample, traits_join(join.traits, least)))
    return NULL;
  /* A bias that counts variables may ask for two copies of a part. */
  bool repeats = lister->cutoff->strict && part->traits.variables && !sample->run->options.join;
  worker->kept.count = 0;
  for (size_t i = branch + !repeats; i < parent->count; i++)
    if (worth_adding(lister, &join, parent->candidates[i]))
      VEC_PUSH(worker->kept, parent->candidates[i]);
  turn->steps += (long)((parent->count - branch) * 2 + worker->kept.count * sample->words / 2);
  return node_new(lister, worker, &join);
}

/* The widest parts come first, as they leave the least room for others. */
static Fork *root(JoinLister *lister, size_t head, const Bodies *parts) {
  const Sample *sample = lister->sample;
  const Word *examples = sample->heads.items[head].examples;
  Body empty = {{.head = head}, sample_tally(sample, examples, examples), .cover = examples};
  JoinWorker *worker = lister->workers;
  worker->kept.count = 0;
  for (size_t i = parts->count; i--;)
    if (parts->items[i]->traits.head == head && worth_adding(lister, &empty, parts->items[i]))
      VEC_PUSH(worker->kept, parts->items[i]);
  return node_new(lister, worker, &empty);
}

JoinLister *join_lister_new(const Sample *sample, const Cutoff *cutoff, const Bodies *parts,
                            BodyPool *rules) {
  JoinLister *lister = NEW(JoinLister, 1);
  *lister = (JoinLister){sample, cutoff, rules, .lanes = {sample->run, descend, .data = lister},
                         .workers = NEW(JoinWorker, (size_t)sample->run->options.threads)};
  for (long i = 0; i < sample->run->options.threads; i++)
    lister->workers[i] =
        (JoinWorker){.cover = sample_set(sample), .unavoidable = sample_set(sample)};
  for (size_t head = 0; head < sample->heads.count; head++)
    lanes_add_root(&lister->lanes, root(lister, head, parts));
  return lister;
}

void join_lister_free(JoinLister *lister) {
  if (!lister)
    return;
  for (long i = 0; i < lister->sample->run->options.threads; i++) {
    JoinWorker *worker = &lister->workers[i];
    VEC_FREE(worker->parts);
    VEC_FREE(worker->kept);
    VEC_FREE(worker->later);
    free(worker->cover);
    free(worker->unavoidable);
    space_scratch_free(&worker->scratch);
  }
  for (size_t lane = 0; lane < LANES; lane++)
    body_batch_free(&lister->batch[lane]);
  lanes_free(&lister->lanes);
  free(lister->workers);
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
