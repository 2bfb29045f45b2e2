#include "model/parts/part_pool.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "search/noisy/join_clause.h"
#include "search/noisy/partial_body.h"
#include "space/aleph_hooks.h"
#include "space/definition.h"

#include <math.h>

enum {
  MOST_COUNT_CUTS = 12, /* for one variable */
  MOST_COUNTED = 2000,  /* bindings of one example */
  STEPS_PER_RUN = 6
};

KHASH_MAP_INIT_INT64(entry_by_hash, uint32_t)

/* Of the entries that cover the same, the first of the smallest stands for all. */
static bool stands_for_its_cover(PartPool *pool, const PooledPart *entry) {
  int is_new;
  uint64_t hash = hash_bytes(entry->cover, pool->sample->words * sizeof(Word));
  khint_t slot = kh_put(entry_by_hash, pool->by_cover, hash, &is_new);
  uint32_t *holder = &kh_value(pool->by_cover, slot);
  if (!is_new) {
    PooledPart *other = &pool->entries.items[*holder];
    if (other->usable && other->size <= entry->size)
      return false;
    other->usable = false;
  }
  *holder = (uint32_t)pool->entries.count;
  return true;
}

static void add_entry(PartPool *pool, PooledPart entry) {
  const Sample *sample = pool->sample;
  const HeadPattern *head = &sample->heads.items[entry.part->traits.head];
  size_t all = bitset_count(sample->targets.items[pool->target].examples, sample->words);
  entry.size = entry.part->traits.length + (entry.least > 1) + count_bits(head->fixed);
  entry.support = (uint32_t)bitset_count(entry.cover, sample->words);
  /* As in a rule, a constant must not just name an example. */
  size_t fewest = entry.part->traits.constants || head->constants ? 2 : 1;
  entry.usable = entry.size && entry.support >= fewest && entry.support < all &&
                 stands_for_its_cover(pool, &entry);
  entry.open = entry.least == 1 && entry.support > 1 && !head->fixed &&
               (entry.part->traits.variables || !entry.part->traits.length);
  VEC_PUSH(pool->entries, entry);
}

void part_pool_init(PartPool *pool, Sample *sample, RefinementCache *cache, size_t target) {
  *pool = (PartPool){sample,
                     cache,
                     target,
                     .by_identity = kh_init(entry_by_hash),
                     .by_cover = kh_init(entry_by_hash),
                     .runner = part_runner_new(sample->space->database)};
  float forms = (float)space_starts(sample->space, target)->count;
  for (size_t head = 0; head < sample->heads.count; head++) {
    const Body *root = refinement_cache_root(cache, head);
    if (sample->heads.items[head].target == target)
      add_entry(pool, (PooledPart){root, root->cover, 1, .parent = NO_PART,
                                   .bits = sample->heads.items[head].fixed ? log2f(forms) : 0});
  }
}

void part_pool_free(PartPool *pool) {
  VEC_FREE(pool->entries);
  kh_destroy(entry_by_hash, pool->by_identity);
  kh_destroy(entry_by_hash, pool->by_cover);
  part_runner_free(&pool->runner);
  space_scratch_free(&pool->scratch);
  arena_free(&pool->arena);
}

static void add_refinements(PartPool *pool, uint32_t index) {
  PooledPart *parent = &pool->entries.items[index];
  Refinements found = cached_refinements(pool->cache, parent->part);
  size_t first = parent->children_seen;
  float bits = parent->bits + log2f((float)found.count + 1);
  parent->children_seen = found.count;
  parent->open = found.parent && found.moves_tried != SIZE_MAX;
  for (size_t i = first; i < found.count; i++) {
    const Body *part = found.items[i];
    int is_new;
    kh_put(entry_by_hash, pool->by_identity, hash_step(part->identity, part->traits.head), &is_new);
    if (is_new)
      add_entry(pool, (PooledPart){part, part->cover, 1, .parent = index, .bits = bits});
  }
}

/* Loads the part, in the order to print, and returns the groups of examples that it treats alike.
 * NULL if no order of it can run. */
static const Grouping *load_part(PartPool *pool, const Body *part) {
  Rule rule;
  part_rule(pool->sample, part, &rule);
  space_order(pool->sample->space, &rule);
  VarSet head = rule_head_vars(&rule), read = 0;
  if (!order_by_readiness(pool->sample->space, &rule, 0, &(VarSet){head}))
    return NULL;
  order_for_hooks(pool->sample->space, &rule);
  for (size_t i = 0; i < rule.length; i++)
    read |= literal_vars(&rule.body[i]);
  part_runner_load(&pool->runner, &rule);
  pool->runner.solver.steps = 0;
  return sample_grouping(pool->sample, part->traits.head, read & head);
}

/* Charges the last run, and returns whether the runs so far have been quick enough. */
static bool charge_run(PartPool *pool, long *allowance) {
  const Run *run = pool->sample->run;
  long steps = STEPS_PER_RUN + 2 * pool->runner.solver.steps;
  pool->runner.solver.steps = 0;
  pool->steps += steps;
  *allowance += run->tuning.refinement_steps - steps;
  return *allowance > -WORD_BITS * run->tuning.refinement_steps && !run_stopped(run);
}

/* Sets the counts of each of the part's own variables, by example. */
static bool count_values(PartPool *pool, const Body *part, uint32_t *counts) {
  const Sample *sample = pool->sample;
  const Grouping *grouping = load_part(pool, part);
  if (!grouping)
    return false;
  size_t bits = sample->words * WORD_BITS, arity = pool->runner.rule.head.arity;
  long allowance = 0;
  BITSET_EACH (example, part->cover, sample->words) {
    size_t key = grouping->key_of[example];
    if (key == example && (!part_runner_count(&pool->runner, sample->args[key], MOST_COUNTED) ||
                           !charge_run(pool, &allowance)))
      return false;
    for (size_t v = 0; v < part->traits.variables; v++)
      counts[v * bits + example] =
          key == example ? pool->runner.counts[arity + v] : counts[v * bits + key];
  }
  return true;
}

/* Counts that divide the covered examples about evenly. They ignore the labels. */
static Numbers count_cuts(const Sample *sample, const PooledPart *entry, const uint32_t *counts) {
  uint32_t examples[MOST_COUNTED + 2] = {0}, below = 0, last = 0, at_last_cut = 0;
  BITSET_EACH (example, entry->cover, sample->words)
    examples[counts[example]]++;
  Numbers cuts = {0};
  for (uint32_t count = 1; below < entry->support; below += examples[count++]) {
    if (!examples[count])
      continue;
    uint32_t wanted = MIN(entry->support / MOST_COUNT_CUTS, (entry->support - at_last_cut) / 2);
    if (below && below - at_last_cut >= wanted && entry->support - below > 1) {
      VEC_PUSH(cuts, (last + count + 1) / 2);
      at_last_cut = below;
    }
    last = count;
  }
  return cuts;
}

static void add_count_tests(PartPool *pool, uint32_t index, uint32_t variable,
                            const uint32_t *counts) {
  const Sample *sample = pool->sample;
  PooledPart whole = pool->entries.items[index];
  Numbers cuts = count_cuts(sample, &whole, counts);
  float bits = whole.bits + log2f((float)(cuts.count * whole.part->traits.variables + 1));
  VEC_EACH (least, cuts) {
    Word *cover = arena_zeroed(&pool->arena, sample->words, sizeof *cover);
    BITSET_EACH (example, whole.cover, sample->words)
      if (counts[example] >= *least)
        bitset_add(cover, example);
    add_entry(pool, (PooledPart){whole.part, cover, *least, variable, index, .bits = bits});
  }
  pool->steps += (long)((cuts.count + 2) * whole.support / 4);
  VEC_FREE(cuts);
}

static void add_counts(PartPool *pool, uint32_t index) {
  const Body *part = pool->entries.items[index].part;
  if (pool->entries.items[index].has_counts || !part->traits.variables)
    return;
  pool->entries.items[index].has_counts = true;
  size_t bits = pool->sample->words * WORD_BITS;
  size_t arity = pool->sample->heads.items[part->traits.head].arity;
  uint32_t *counts = NEW(uint32_t, bits * part->traits.variables);
  bool counted = count_values(pool, part, counts);
  for (size_t v = 0; counted && v < part->traits.variables; v++)
    add_count_tests(pool, index, (uint32_t)(arity + v), counts + v * bits);
  free(counts);
}

void part_pool_refine(PartPool *pool, const uint32_t *entries, size_t count) {
  const Body **parts = NEW(const Body *, count);
  for (size_t i = 0; i < count; i++)
    parts[i] = pool->entries.items[entries[i]].part;
  pool->steps += refinement_cache_refine(pool->cache, parts, count);
  free(parts);
  for (size_t i = 0; i < count && !run_stopped(pool->sample->run); i++) {
    add_counts(pool, entries[i]);
    add_refinements(pool, entries[i]);
  }
}

/* The constraints speak of whole rules, so a part goes only if they forbid all that contain it. */
static bool bias_allows(PartPool *pool, const Body *part) {
  const Sample *sample = pool->sample;
  Body alone = {part->traits, .parts = &part, .part_count = 1};
  Rule rule;
  Draft draft;
  part_rule(sample, part, &rule);
  return join_viable(sample, &pool->scratch, &alone) &&
         draft_of_rule(sample->space, &rule, &draft) &&
         hooks_allow_drafts(sample->space, &draft, 1);
}

bool part_pool_test(PartPool *pool, const PooledPart *entry, PartTest *test) {
  const Sample *sample = pool->sample;
  const Grouping *grouping = bias_allows(pool, entry->part) ? load_part(pool, entry->part) : NULL;
  if (!grouping)
    return false;
  *test = (PartTest){pool->runner.rule, entry->least, entry->counted};
  const Word *examples = sample->heads.items[entry->part->traits.head].examples;
  long allowance = 0;
  for (size_t w = 0; w < sample->words; w++)
    EACH_BIT (bit, examples[w] & grouping->keys[w]) {
      Truth truth = part_test_holds(&pool->runner, test, sample->args[w * WORD_BITS + bit]);
      if (truth != (entry->cover[w] >> bit & 1 ? YES : NO) || !charge_run(pool, &allowance))
        return false;
    }
  return true;
}
