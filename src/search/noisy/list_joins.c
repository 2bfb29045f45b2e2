/* A depth-first search. A node is a join, with the parts that are still worth adding. Each branch
 * adds one, and leaves only the later ones to its subtree. */
#include "search/noisy/list_joins.h"

#include "search/driver.h"
#include "search/noisy/join_clause.h"

enum { STEPS_PER_JOIN = 20 };

typedef struct {
  TreeNode tree; /* the branches are the first candidates */
  Body join;
  size_t count;
  unsigned fewest_variables; /* of any candidate */
  const Body **candidates;
} JoinNode;

typedef struct {
  VEC(const Body *) parts, kept, later;
  Word *cover, *unavoidable;
  SpaceScratch scratch;
  Turn *turn;
  Cutoff cutoff; /* with the turn's bound */
} JoinWorker;

struct JoinLister {
  const Sample *sample;
  const Cutoff *cutoff;
  const Bodies *parts;
  BodyPool *rules;
  atomic_bool doubtful;
  Driver driver;
  BodyBatch batch[TURN_SLOTS];
  JoinWorker *workers; /* by thread */
};

/* The negatives that a rule of this size may cover; negative if there is no such rule. */
static Price negatives_allowed(const JoinLister *lister, const JoinWorker *worker, unsigned size) {
  const Cost *cost = &lister->sample->cost;
  const RuleQuality *quality = &lister->sample->space->task->quality;
  Price spare = worker->cutoff.ceiling - 1 - cost->literal * (size + 1);
  Price allowed = spare < 0 ? -1 : spare / cost->fp;
  return quality->caps_negatives ? MIN(allowed, quality->most_negatives) : allowed;
}

static void record(JoinLister *lister, JoinWorker *worker, BodyBatch *batch, const Body *join) {
  const Sample *sample = lister->sample;
  if (!traits_complete(sample, join->traits) ||
      !rule_acceptable(sample, join->traits, join->tally) ||
      join->tally.fp > negatives_allowed(lister, worker, join->traits.size) ||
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
VECTOR_KERNEL static bool worth_adding(const JoinLister *lister, const JoinWorker *worker,
                                       const Body *join, const Body *part) {
  const Sample *sample = lister->sample;
  Traits traits = traits_join(join->traits, part->traits);
  if (!traits_fit(sample, traits) ||
      pruned_if(sample->run, PRUNE_SUPPORT,
                count_common(join->cover, part->cover, 0, sample->split) <
                    cutoff_support(sample, &worker->cutoff, traits.size)))
    return false;
  size_t left = count_common(join->cover, part->cover, sample->split, sample->words);
  /* The bias can ask for an idle part only in a rule that it judges whole. */
  Cutoff cutoff = worker->cutoff;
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
  Price allowed = negatives_allowed(lister, worker, join->traits.size + 1);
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

static TreeNode *node_new(const JoinLister *lister, JoinWorker *worker, const Body *join) {
  size_t branches = count_branches(lister, worker, join), count = worker->kept.count;
  size_t words = lister->sample->words;
  if (!branches)
    return NULL;
  JoinNode *node = arena_allocate(worker->turn->arena, 1,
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
  return &node->tree;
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

static TreeNode *visit_child(JoinLister *lister, JoinWorker *worker, const JoinNode *parent,
                             size_t branch) {
  const Sample *sample = lister->sample;
  Turn *turn = worker->turn;
  long step = sample->run->tuning.exact_step;
  const Body *part = parent->candidates[branch];
  Body join = extend(sample, worker, &parent->join, part);
  record(lister, worker, &lister->batch[turn->slot], &join);
  turn->work += step * (STEPS_PER_JOIN + (long)sample->words / 2);
  Traits least = {join.traits.head, .size = 1, .length = 1, .variables = parent->fewest_variables};
  if (!traits_fit(sample, traits_join(join.traits, least)))
    return NULL;
  /* A bias that counts variables may ask for two copies of a part. */
  bool repeats = lister->cutoff->strict && part->traits.variables && !sample->run->options.join;
  worker->kept.count = 0;
  for (size_t i = branch + !repeats; i < parent->count; i++)
    if (worth_adding(lister, worker, &join, parent->candidates[i]))
      VEC_PUSH(worker->kept, parent->candidates[i]);
  turn->work +=
      step * (long)((parent->count - branch) * 2 + worker->kept.count * sample->words / 2);
  return node_new(lister, worker, &join);
}

/* The widest parts come first, as they leave the least room for others. */
static TreeNode *visit_root(JoinLister *lister, JoinWorker *worker, size_t head) {
  const Bodies *parts = lister->parts;
  const Sample *sample = lister->sample;
  const Word *examples = sample->heads.items[head].examples;
  Body empty = {{.head = head}, sample_tally(sample, examples, examples), .cover = examples};
  worker->kept.count = 0;
  for (size_t i = parts->count; i--;)
    if (parts->items[i]->traits.head == head &&
        worth_adding(lister, worker, &empty, parts->items[i]))
      VEC_PUSH(worker->kept, parts->items[i]);
  return node_new(lister, worker, &empty);
}

static TreeNode *expand(void *data, Turn *turn, const TreeNode *parent, size_t branch) {
  JoinLister *lister = data;
  JoinWorker *worker = &lister->workers[turn->thread];
  worker->turn = turn;
  worker->cutoff = *lister->cutoff;
  worker->cutoff.ceiling = turn->bound;
  return parent ? visit_child(lister, worker, (const JoinNode *)parent, branch)
                : visit_root(lister, worker, branch);
}

JoinLister *join_lister_new(const Sample *sample, const Cutoff *cutoff, const Bodies *parts,
                            BodyPool *rules) {
  JoinLister *lister = NEW(JoinLister, 1);
  *lister = (JoinLister){sample,
                         cutoff,
                         parts,
                         rules,
                         .driver = {sample->run, lister, .expand = expand},
                         .workers = NEW(JoinWorker, (size_t)sample->run->options.threads)};
  for (long i = 0; i < sample->run->options.threads; i++)
    lister->workers[i] =
        (JoinWorker){.cover = sample_set(sample), .unavoidable = sample_set(sample)};
  driver_start(&lister->driver, sample->heads.count);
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
  for (size_t slot = 0; slot < TURN_SLOTS; slot++)
    body_batch_free(&lister->batch[slot]);
  driver_free(&lister->driver);
  free(lister->workers);
  free(lister);
}

long join_lister_step(JoinLister *lister) {
  lister->driver.bound = lister->cutoff->ceiling;
  long work = driver_round(&lister->driver);
  for (size_t slot = 0; slot < lister->driver.turns; slot++)
    body_pool_take(lister->rules, &lister->batch[slot]);
  return work / lister->sample->run->tuning.exact_step;
}

bool join_lister_finished(const JoinLister *lister) { return driver_finished(&lister->driver); }
bool join_lister_doubtful(const JoinLister *lister) { return lister->doubtful; }
