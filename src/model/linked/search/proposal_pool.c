#include "model/linked/search/proposal_pool.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "runtime/threads.h"

KHASH_SET_INIT_INT64(binnings)

enum { FINALISTS = 3, MOST_CHANGES = 5, JUDGED_AT_ONCE = 64, WINDOWS_POOLED = 3 };
enum { MOST_POOLED_FOR_A_PATH = 1500 };
/* A change must add this share to the merit, or it only fits the sample more closely. */
static const double LEAST_IMPROVEMENT = 0.02;
static const double JUDGING_STEPS = 2, SORTING_STEPS = 150;

static Run *run_of(const ProposalPool *pool) { return pool->full->bound.database->run; }

static bool fits_bounds(const Options *options, const PathAggregate *proposal) {
  if (!options->max_body)
    return true;
  Aggregate aggregate = proposal->aggregate;
  drop_unread_steps(proposal->path, &aggregate);
  return aggregate.join.count + aggregate.filter_count <= (size_t)options->max_body;
}

/* Filling the pool */

typedef struct {
  VariantMaker maker;
  PooledProposals made;
} PoolFiller;

static PooledProposal pooled(const VariantMaker *maker, const PathAggregate *proposal,
                             const double *values) {
  PooledProposal entry = {*proposal, proposal_bits(maker->full, proposal),
                          .bins = NEW(uint8_t, maker->node->examples.count)};
  bin_values(maker->node, values, entry.bins);
  return entry;
}

static void take_into_pool(VariantMaker *maker, const PathAggregate *variant,
                           const double *values) {
  PoolFiller *filler = (PoolFiller *)maker;
  if (fits_bounds(&maker->full->bound.database->run->options, variant))
    VEC_PUSH(filler->made, pooled(maker, variant, values));
}

/* Of two that split the sample alike, the first is the simpler. */
static void add_unless_known(ProposalPool *pool, PooledProposal entry) {
  int fresh;
  kh_put(binnings, pool->seen, hash_bytes(entry.bins, pool->everyone->examples.count), &fresh);
  if (fresh)
    VEC_PUSH(pool->pooled, entry);
  else
    free(entry.bins);
}

static const Bucketing *last_ages(const JoinPath *path) {
  const Bucketing *ages = NULL;
  VEC_EACH (cell, path->cells)
    if (cell->cell.column == ROW_AGE && cell->cell.row <= path->chain && cell->count)
      ages = cell;
  return ages;
}

typedef struct {
  ProposalPool *pool;
  PoolFiller *fillers; /* by path */
} PoolJob;

static void fill_for_path(void *data, size_t index, size_t worker) {
  const PoolJob *job = data;
  const JoinPath *path = &job->pool->paths->items[index];
  PoolFiller *filler = &job->fillers[index];
  filler->maker = (VariantMaker){job->pool->full, job->pool->everyone, take_into_pool, true,
                                 .arena = &job->pool->arenas[worker]};
  PathAggregate all = {path, {.join = path->tuples.join}, .text = NAN};
  const Bucketing *ages = last_ages(path);
  for (size_t i = 0; i <= (ages ? MIN(WINDOWS_POOLED, ages->count) : 0) &&
                     filler->made.count < MOST_POOLED_FOR_A_PATH;
       i++) {
    all.aggregate.filter_count = i > 0;
    if (i)
      *all.aggregate.filters =
          bound_filter(ages, MAX(i, (2 * i + 1) * ages->count / (2 * WINDOWS_POOLED + 2)), false);
    vary_by_adding(&filler->maker, &all);
    vary_function(&filler->maker, &all);
  }
  variant_maker_free(&filler->maker);
}

static int by_bits(const void *a, const void *b) {
  const PooledProposal *first = a, *second = b;
  return first->bits != second->bits ? COMPARE(first->bits, second->bits)
                                     : COMPARE(first->place, second->place);
}

void pool_open(ProposalPool *pool, const FullSchema *full, const JoinPaths *paths,
               const SplitNode *everyone) {
  Run *run = full->bound.database->run;
  *pool = (ProposalPool){full, paths, everyone, .seen = kh_init(binnings),
                         .arenas = NEW(Arena, (size_t)run->options.threads)};
  PoolJob job = {pool, NEW(PoolFiller, paths->count)};
  parallel_for(run, paths->count, fill_for_path, &job);
  for (PoolFiller *filler = job.fillers; filler < job.fillers + paths->count; filler++) {
    VEC_EACH (entry, filler->made)
      entry->place = (size_t)(entry - filler->made.items);
    VEC_SORT(filler->made, by_bits);
    VEC_EACH (entry, filler->made)
      add_unless_known(pool, *entry);
    VEC_FREE(filler->made);
  }
  free(job.fillers);
}

void pool_close(ProposalPool *pool) {
  VEC_EACH (entry, pool->pooled)
    free(entry->bins);
  VEC_FREE(pool->pooled);
  kh_destroy(binnings, pool->seen);
}

/* Improving a proposal */

typedef struct {
  VariantMaker maker;
  const ProposalPool *pool;
  JudgedProposal best;
  JudgedProposal finalists[FINALISTS]; /* by their merit in bins, the best first */
  uint8_t *bins;
} Climber;

static void take_finalist(VariantMaker *maker, const PathAggregate *variant, const double *values) {
  Climber *climber = (Climber *)maker;
  const ProposalPool *pool = climber->pool;
  bin_values(maker->node, values, climber->bins);
  double merit = binned_gain(maker->node, climber->bins, NULL);
  if (merit <= climber->finalists[FINALISTS - 1].merit)
    return;
  merit -= proposal_bits(maker->full, variant);
  size_t place = FINALISTS;
  for (; place && merit > climber->finalists[place - 1].merit; place--)
    continue;
  if (place == FINALISTS || !fits_bounds(&run_of(pool)->options, variant))
    return;
  memmove(climber->finalists + place + 1, climber->finalists + place,
          (FINALISTS - 1 - place) * sizeof *climber->finalists);
  climber->finalists[place] = (JudgedProposal){*variant, .merit = merit};
}

static bool try_exactly(Climber *climber, const PathAggregate *proposal) {
  VariantMaker *maker = &climber->maker;
  ThresholdSplit split = best_threshold_split(maker->node, proposal_values(maker, proposal));
  double merit = split.gain - proposal_bits(maker->full, proposal);
  maker->steps += SORTING_STEPS * (double)maker->node->examples.count;
  if (merit <= climber->best.merit + 1e-6 + LEAST_IMPROVEMENT * fmax(0, climber->best.merit))
    return false;
  climber->best = (JudgedProposal){*proposal, split, merit};
  return true;
}

static bool try_variants(Climber *climber, void (*vary)(VariantMaker *, const PathAggregate *)) {
  for (size_t i = 0; i < FINALISTS; i++)
    climber->finalists[i].merit = -INFINITY;
  PathAggregate parent = climber->best.proposal;
  vary(&climber->maker, &parent);
  bool improved = false;
  for (size_t i = 0; i < FINALISTS && isfinite(climber->finalists[i].merit); i++)
    improved |= try_exactly(climber, &climber->finalists[i].proposal);
  return improved;
}

typedef struct {
  ProposalPool *pool;
  const SplitNode *node;
  double *merits; /* of those in the pool */
  Climber *climbers;
} NodeSearch;

/* It ends once no kind of change has improved the best. */
static void climb(void *data, size_t index, size_t worker) {
  static void (*const CHANGES[])(VariantMaker *, const PathAggregate *) = {
      vary_by_adding, vary_function, vary_filters, vary_comparison};
  const NodeSearch *search = data;
  Climber *climber = &search->climbers[index];
  climber->maker = (VariantMaker){search->pool->full, search->node, take_finalist,
                                  .arena = &search->pool->arenas[worker]};
  climber->bins = NEW(uint8_t, search->node->examples.count);
  PathAggregate start = climber->best.proposal;
  try_exactly(climber, &start);
  for (size_t turn = 0, idle = 0;
       idle < COUNT_OF(CHANGES) && turn < MOST_CHANGES * COUNT_OF(CHANGES) &&
       !run_stopped(run_of(search->pool));
       turn++)
    idle = try_variants(climber, CHANGES[turn % COUNT_OF(CHANGES)]) ? 0 : idle + 1;
  variant_maker_free(&climber->maker);
  free(climber->bins);
}

static void judge_pooled(void *data, size_t index, size_t worker) {
  (void)worker;
  const NodeSearch *search = data;
  const ProposalPool *pool = search->pool;
  for (size_t i = index * JUDGED_AT_ONCE; i < MIN((index + 1) * JUDGED_AT_ONCE, pool->pooled.count);
       i++)
    search->merits[i] =
        binned_gain(search->node, pool->pooled.items[i].bins, search->node->examples.items) -
        pool->pooled.items[i].bits;
}

static void judge_pool(NodeSearch *search) {
  ProposalPool *pool = search->pool;
  parallel_for(run_of(pool), (pool->pooled.count + JUDGED_AT_ONCE - 1) / JUDGED_AT_ONCE,
               judge_pooled, search);
  pool->steps +=
      (double)pool->pooled.count * (JUDGING_STEPS * (double)search->node->examples.count + 600);
}

/* The column that it summarises. A count has none. */
static int64_t subject_of(const PathAggregate *proposal) {
  const Aggregate *aggregate = &proposal->aggregate;
  return takes_value(aggregate)                   ? (int64_t)aggregate->value
         : aggregate->function == AGGREGATE_SHARE ? (int64_t)aggregate->counted.test.subject
                                                  : NO_COLUMN;
}

/* Each is the best of those unlike the earlier ones: of another path, or every second time of
 * another column. */
static size_t choose_starts(const NodeSearch *search, size_t width) {
  const PooledProposals *all = &search->pool->pooled;
  size_t count = 0;
  for (size_t turn = 0; turn < 2 * width && count < width; turn++) {
    const PooledProposal *best = NULL;
    VEC_EACH (entry, *all) {
      bool wanted = !best || search->merits[entry - all->items] > search->merits[best - all->items];
      for (const Climber *earlier = search->climbers; wanted && earlier < search->climbers + count;
           earlier++)
        wanted =
            earlier->best.proposal.path != entry->proposal.path ||
            (turn % 2 == 0 && subject_of(&earlier->best.proposal) != subject_of(&entry->proposal));
      best = wanted ? entry : best;
    }
    if (best)
      search->climbers[count++] =
          (Climber){.pool = search->pool, .best = {best->proposal, .merit = -INFINITY}};
  }
  return count;
}

/* Later nodes can start from it. */
static void remember(ProposalPool *pool, const PathAggregate *proposal) {
  VariantMaker maker = {pool->full, pool->everyone, .arena = pool->arenas};
  add_unless_known(pool, pooled(&maker, proposal, proposal_values(&maker, proposal)));
  pool->steps += maker.steps;
  variant_maker_free(&maker);
}

JudgedProposals pool_search(ProposalPool *pool, const SplitNode *node, size_t width) {
  NodeSearch search = {pool, node, NEW(double, pool->pooled.count + 1), NEW(Climber, width)};
  judge_pool(&search);
  size_t count = choose_starts(&search, width);
  parallel_for(run_of(pool), count, climb, &search);
  JudgedProposals found = {0};
  for (const Climber *climber = search.climbers; climber < search.climbers + count; climber++) {
    pool->steps += climber->maker.steps;
    VEC_PUSH(found, climber->best);
    for (JudgedProposal *last = &VEC_LAST(found);
         last > found.items && last[-1].merit < climber->best.merit; last--) {
      last[0] = last[-1];
      last[-1] = climber->best;
    }
  }
  if (found.count)
    remember(pool, &found.items->proposal);
  free(search.merits);
  free(search.climbers);
  return found;
}

static int by_merit(const void *a, const void *b, void *merits) {
  uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
  double first = ((double *)merits)[i], second = ((double *)merits)[j];
  return first != second ? COMPARE(second, first) : COMPARE(i, j);
}

JudgedProposals pool_best(ProposalPool *pool, const SplitNode *node, size_t count) {
  NodeSearch search = {pool, node, .merits = NEW(double, pool->pooled.count + 1)};
  judge_pool(&search);
  uint32_t *order = NEW(uint32_t, pool->pooled.count + 1);
  for (uint32_t i = 0; i < pool->pooled.count; i++)
    order[i] = i;
  qsort_r(order, pool->pooled.count, sizeof *order, by_merit, search.merits);
  JudgedProposals best = {0};
  for (size_t i = 0; i < MIN(count, pool->pooled.count); i++)
    VEC_PUSH(best, (JudgedProposal){pool->pooled.items[order[i]].proposal,
                                    .merit = search.merits[order[i]]});
  free(order);
  free(search.merits);
  return best;
}
