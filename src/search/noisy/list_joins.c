/* A depth-first search. A node is a join, with the parts that are still worth adding. Each branch
 * adds one, and leaves only the later ones to its subtree. */
#include "search/noisy/exact_tree.h"

#include "search/noisy/join_clause.h"

enum { STEPS_PER_JOIN = 20 };

typedef struct {
  SearchNode tree; /* the branches are the first candidates */
  const Body *join;
  size_t count;
  unsigned fewest_variables; /* of any candidate */
  const Body **candidates;
} JoinNode;

/* The negatives that a rule of this size may cover; negative if there is no such rule. */
static Price negatives_allowed(const ExactWorker *worker, unsigned size) {
  const Cost *cost = &worker->sample->cost;
  const RuleQuality *quality = &worker->sample->space->task->quality;
  Price spare = worker->cutoff.ceiling - 1 - cost->literal * (size + 1);
  Price allowed = spare < 0 ? -1 : spare / cost->fp;
  return quality->caps_negatives ? MIN(allowed, quality->most_negatives) : allowed;
}

static void record(ExactWorker *worker, const Body *join) {
  const Sample *sample = worker->sample;
  if (!traits_complete(sample, join->traits) ||
      !rule_acceptable(sample, join->traits, join->tally) ||
      join->tally.fp > negatives_allowed(worker, join->traits.size) ||
      !body_pool_wants(worker->tree->pool, join) || !join_can_be_ordered(sample, join))
    return;
  if (worker->cutoff.strict &&
      !(join_allowed(sample, &worker->scratch, join) && join_literals_allowed(sample, join)))
    return;
  if (worker->cutoff.strict && !join_clause(sample, join, NULL))
    worker->turn->tally.doubtful = true;
  else
    exact_report(worker, join);
}

static bool has_predicate(const Database *database, const Body *join, Term name) {
  for (size_t i = 0; i < join->part_count; i++)
    for (size_t n = 0; join->parts[i]->literals && n < join->parts[i]->traits.length; n++)
      if (database_predicate(database, &join->parts[i]->literals[n])->signature.name == name)
        return true;
  return false;
}

static bool brings_wanted_predicate(const Space *space, const Body *join, const Body *part) {
  for (size_t n = 0; part->literals && n < part->traits.length; n++) {
    Term name = database_predicate(space->database, &part->literals[n])->signature.name;
    if (constraints_may_ask_for(space->task->constraints, name) &&
        !has_predicate(space->database, join, name))
      return true;
  }
  return false;
}

/* Whether the join may need a part that does not pay for itself. The constraints can ask for any
 * while the rule is within the limits, and then only for a predicate that it lacks. A metarule can
 * ask for one, and so can a part that needs a guard. */
static bool may_need(const ExactWorker *worker, const Body *join, const Body *part) {
  return worker->cutoff.strict &&
         (traits_within_limits(worker->sample, join->traits) ||
          worker->sample->space->task->metarules.count || worker->tree->needs_guards ||
          brings_wanted_predicate(worker->sample->space, join, part));
}

/* PRUNE_DOMINANCE: a part that rules out too few negatives to pay for its literals rules out no
 * more beside further parts, so the join without it is no worse. */
VECTOR_KERNEL static bool worth_adding(const ExactWorker *worker, const Body *join,
                                       const Body *part) {
  const Sample *sample = worker->sample;
  Traits traits = traits_join(join->traits, part->traits);
  if (!traits_fit(sample, traits) ||
      pruned_if(sample->run, PRUNE_SUPPORT,
                count_common(join->cover, part->cover, 0, sample->split) <
                    cutoff_support(sample, &worker->cutoff, traits.size)))
    return false;
  size_t left = count_common(join->cover, part->cover, sample->split, sample->words);
  Cutoff cutoff = worker->cutoff;
  cutoff.strict = may_need(worker, join, part);
  return !join->part_count || traits_add_something(join->traits, part->traits) ||
         !pruned_if(sample->run, PRUNE_DOMINANCE,
                    !cutoff_pays(sample, &cutoff, join->tally.fp - left, part->traits.size));
}

/* PRUNE_WITNESS: where a rule may cover no negative, one of its parts rules out any given one.
 * Takes the negative that fewest candidates rule out, puts those first, and returns their number.
 */
static size_t lead_with_excluders(const Sample *sample, ExactWorker *worker, const Body *join) {
  size_t fewest = SIZE_MAX, chosen = 0, bit = sample->split * WORD_BITS - 1;
  for (long tried = 0; tried < MIN(join->tally.fp, sample->run->tuning.join_witnesses); tried++) {
    size_t count = 0;
    bit = bitset_next(join->cover, sample->words, bit + 1);
    VEC_EACH (part, worker->candidates)
      count += !bitset_has((*part)->cover, bit);
    if (count < fewest)
      fewest = count, chosen = bit;
  }
  size_t leading = worker->others.count = 0;
  VEC_EACH (part, worker->candidates)
    if (bitset_has((*part)->cover, chosen))
      VEC_PUSH(worker->others, *part);
    else
      worker->candidates.items[leading++] = *part;
  worker->candidates.count = leading;
  VEC_APPEND(worker->candidates, worker->others.items, worker->others.count);
  count_pruned(sample->run, PRUNE_WITNESS, worker->others.count);
  return leading;
}

/* PRUNE_WITNESS too: no join below this one rules out a negative that every candidate covers. */
static size_t count_branches(ExactWorker *worker, const Body *join) {
  const Sample *sample = worker->sample;
  Price allowed = negatives_allowed(worker, join->traits.size + 1);
  if (join->tally.fp <= allowed || !worker->candidates.count ||
      !pruning_on(sample->run, PRUNE_WITNESS))
    return worker->candidates.count;
  memcpy(worker->spare, join->cover, sample->words * sizeof(Word));
  VEC_EACH (part, worker->candidates)
    bitset_and(worker->spare, worker->spare, (*part)->cover, sample->words);
  if (pruned_if(sample->run, PRUNE_WITNESS,
                sample_tally(sample, worker->spare, join->cover).fp > allowed))
    return 0;
  return allowed ? worker->candidates.count : lead_with_excluders(sample, worker, join);
}

static SearchNode *node_new(ExactWorker *worker, const Body *join) {
  size_t branches = count_branches(worker, join), count = worker->candidates.count;
  if (!branches)
    return NULL;
  JoinNode node = {{.branches = branches},
                   body_copy(worker->sample, worker->turn->arena, join, NULL),
                   count,
                   MAX_VARS,
                   NODE_COPY(worker, worker->candidates.items, count)};
  VEC_EACH (part, worker->candidates)
    node.fewest_variables = MIN(node.fewest_variables, (*part)->traits.variables);
  return NODE_COPY(worker, &node, 1);
}

static Body extend(const Sample *sample, ExactWorker *worker, const Body *join, const Body *part) {
  worker->chosen.count = 0;
  VEC_APPEND(worker->chosen, join->parts, join->part_count);
  VEC_PUSH(worker->chosen, part);
  bitset_and(worker->cover, join->cover, part->cover, sample->words);
  return (Body){traits_join(join->traits, part->traits),
                sample_tally(sample, worker->cover, worker->cover),
                worker->cover,
                .identity = join->identity + part->identity,
                .parts = worker->chosen.items,
                .part_count = join->part_count + 1};
}

/* The widest parts come first, as they leave the least room for others. */
static SearchNode *visit_root(ExactWorker *worker, size_t head) {
  const Bodies *parts = worker->tree->given;
  Body empty = body_empty(worker->sample, head);
  for (size_t i = parts->count; i--;)
    if (parts->items[i]->traits.head == head && worth_adding(worker, &empty, parts->items[i]))
      VEC_PUSH(worker->candidates, parts->items[i]);
  return node_new(worker, &empty);
}

SearchNode *expand_join(ExactWorker *worker, const SearchNode *parent, size_t branch) {
  const Sample *sample = worker->sample;
  const JoinNode *node = (const JoinNode *)parent;
  worker->candidates.count = 0;
  if (!node)
    return visit_root(worker, branch);
  const Body *part = node->candidates[branch];
  Body join = extend(sample, worker, node->join, part);
  record(worker, &join);
  worker->steps += STEPS_PER_JOIN + (long)sample->words / 2;
  Traits least = {join.traits.head, .size = 1, .length = 1, .variables = node->fewest_variables};
  if (!traits_fit(sample, traits_join(join.traits, least)))
    return NULL;
  /* A bias that counts variables may ask for two copies of a part. */
  bool repeats =
      part->traits.variables && worker->cutoff.strict &&
      (traits_within_limits(sample, join.traits) || sample->space->task->metarules.count);
  for (size_t i = branch + !repeats; i < node->count; i++)
    if (worth_adding(worker, &join, node->candidates[i]))
      VEC_PUSH(worker->candidates, node->candidates[i]);
  worker->steps +=
      (long)((node->count - branch) * 2 + worker->candidates.count * sample->words / 2);
  return node_new(worker, &join);
}
