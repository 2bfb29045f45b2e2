/* A refinement adds one literal. If that one holds on every binding, it says nothing by itself, so
 * the refinement goes on to one that reads its output. If a literal cannot run yet, it goes on to
 * one that binds its input. */
#include "search/noisy/refinement_cache.h"

#include "base/hash.h"
#include "runtime/threads.h"
#include "search/noisy/cut_points.h"
#include "search/noisy/extension_coverage.h"
#include "search/noisy/partial_body.h"

/* The literals that one refinement may add. */
enum { MOST_ADDED = 3 };

KHASH_MAP_INIT_INT64(refinements, Refinements)

typedef struct {
  ExtensionTester first, second; /* for the part, and for the part with an idle literal */
  SpaceScratch scratch;
  Moves moves[MOST_ADDED]; /* of the part, and after each further literal */
  Moves cuts;
} Refiner;

typedef struct {
  Refinements refinements; /* so far */
  BodyBatch batch;
  long steps;
} RefinementJob;

struct RefinementCache {
  Sample *sample;
  BodyPool *parts;
  Body *roots;
  khash_t(refinements) * refinements; /* by identity */
  VEC(RefinementJob) jobs;
  long steps;
  Refiner *refiners; /* by thread */
};

RefinementCache *refinement_cache_new(Sample *sample, BodyPool *parts) {
  RefinementCache *cache = NEW(RefinementCache, 1);
  *cache = (RefinementCache){sample, parts, NEW(Body, sample->heads.count), kh_init(refinements),
                             .refiners = NEW(Refiner, (size_t)sample->run->options.threads)};
  for (size_t i = 0; i < sample->heads.count; i++)
    cache->roots[i] = body_empty(sample, i);
  long allowance = sample->run->tuning.refinement_steps;
  for (long i = 0; i < sample->run->options.threads; i++)
    cache->refiners[i] = (Refiner){extension_tester_new(sample, allowance),
                                   .second = extension_tester_new(sample, allowance)};
  return cache;
}

void refinement_cache_free(RefinementCache *cache) {
  for (long i = 0; i < cache->sample->run->options.threads; i++) {
    Refiner *refiner = &cache->refiners[i];
    extension_tester_free(&refiner->first);
    extension_tester_free(&refiner->second);
    space_scratch_free(&refiner->scratch);
    VEC_FREE(refiner->cuts);
    for (size_t depth = 0; depth < MOST_ADDED; depth++)
      VEC_FREE(refiner->moves[depth]);
  }
  kh_destroy(refinements, cache->refinements);
  VEC_FREE(cache->jobs);
  free(cache->refiners);
  free(cache->roots);
  free(cache);
}

const Body *refinement_cache_root(const RefinementCache *cache, size_t head) {
  return &cache->roots[head];
}

static void follow(Refiner *refiner, size_t depth, const PartialBody *parent,
                   const PartialBody *child) {
  const Moves *moves = &refiner->moves[depth];
  Moves *followers = &refiner->moves[depth + 1];
  followers->count = 0;
  partial_body_follow(refiner->first.sample, &refiner->scratch, parent, child, moves->items,
                      moves->count, followers);
  refiner->first.steps += STEPS_PER_MOVE * (long)followers->count;
}

/* Grows the part again, to learn its moves. */
static PartialBody rebuild(const Sample *sample, Refiner *refiner, const Body *part) {
  PartialBody partial, longer;
  partial_body_start(sample, part->traits.head, &partial, refiner->moves);
  for (size_t i = 0; i < part->traits.length; i++, partial = longer) {
    Move move = literal_move(&partial.draft, part->literals[i]);
    partial_body_extend(sample, &partial, &move, &longer);
    follow(refiner, 0, &partial, &longer);
    Moves followers = refiner->moves[1];
    refiner->moves[1] = refiner->moves[0];
    refiner->moves[0] = followers;
  }
  return partial;
}

/* A refinement under way. */
typedef struct {
  Refiner *refiner;
  RefinementJob *job;
  ExtensionTester *tester; /* loaded with the body's listable literals, or with fewer */
  size_t depth;
  long most_steps; /* of this job, after which no third literal is tried */
} Attempt;

static long refiner_steps(const Refiner *refiner) {
  return refiner->first.steps + refiner->second.steps;
}

static ExtensionResult try_body(Attempt attempt, const PartialBody *partial) {
  const Sample *sample = attempt.tester->sample;
  const Rule *rule = &partial->draft.rule;
  size_t support = sample->keeps_every_part ? 0
                                            : cutoff_support(sample, &(Cutoff){.ceiling = NO_PRICE},
                                                             rule_size(rule) - 1);
  CoverCounts tally = attempt.job->refinements.parent->tally;
  ExtensionResult measure =
      tally.tp < support ? TOO_RARE : test_extension(attempt.tester, rule, support, &tally);
  if (measure != FLOUNDERING && !tally.tp && !tally.fp)
    return TOO_RARE;
  bool adds_variables = attempt.depth && rule->variables > attempt.tester->part->width;
  bool narrows = measure == MEASURED || (measure == FLOUNDERING && tally.tp && tally.tp >= support);
  if ((narrows || (measure == TOTAL && adds_variables)) && partial->ready &&
      partial_body_is_part(sample, partial)) {
    Body part = partial_body_body(sample, partial, attempt.tester->cover, tally);
    part.identity = rule_identity(rule);
    body_batch_add(sample, &attempt.job->batch, &part);
  }
  return measure;
}

static void try_move(Attempt attempt, const PartialBody *partial, const Move *move);

static void look_ahead(Attempt attempt, const PartialBody *parent, const PartialBody *child) {
  const Sample *sample = attempt.tester->sample;
  const Rule *rule = &child->draft.rule;
  if (rule->length >= sample->heads.items[child->head].max_body)
    return;
  if (!attempt.depth && child->listable == rule->length) {
    attempt.tester = &attempt.refiner->second;
    extension_tester_load(attempt.tester, 0, child->head, rule, rule->length,
                          attempt.job->refinements.parent->cover, attempt.refiner->first.part);
  }
  follow(attempt.refiner, attempt.depth++, parent, child);
  VEC_EACH (move, attempt.refiner->moves[attempt.depth])
    try_move(attempt, child, move);
}

static void try_move(Attempt attempt, const PartialBody *partial, const Move *move) {
  const Sample *sample = attempt.tester->sample;
  if (!partial_body_accepts(sample, partial, move) || run_stopped(sample->run))
    return;
  if (move_is_loose(sample->space, move)) {
    assert(attempt.tester->part->length == partial->draft.rule.length);
    best_cut_points(attempt.tester->part, move, &attempt.refiner->cuts);
    VEC_EACH (cut, attempt.refiner->cuts)
      try_move(attempt, partial, cut);
    return;
  }
  PartialBody child;
  partial_body_extend(sample, partial, move, &child);
  if (!child.ready && !partial->ready)
    return;
  ExtensionResult measure = child.testable ? try_body(attempt, &child) : MEASURED;
  if (measure == TOTAL && child.ready && !attempt.depth)
    child.needed = child.draft.used & ~partial->draft.used;
  bool goes_on =
      !attempt.depth || (!child.ready && refiner_steps(attempt.refiner) < attempt.most_steps);
  if (child.needed && measure != TOO_RARE && goes_on)
    look_ahead(attempt, partial, &child);
}

static void refine_part(void *data, size_t index, size_t worker) {
  RefinementCache *cache = data;
  const Sample *sample = cache->sample;
  const Tuning *tuning = &sample->run->tuning;
  Refiner *refiner = &cache->refiners[worker];
  RefinementJob *job = &cache->jobs.items[index];
  refiner->first.steps = refiner->second.steps = 0;
  PartialBody partial = rebuild(sample, refiner, job->refinements.parent);
  extension_tester_load(&refiner->first, 0, partial.head, &partial.draft.rule, partial.listable,
                        job->refinements.parent->cover, NULL);
  long budget =
      tuning->refining_job + cache->steps / tuning->refining_job_share + 4 * refiner->first.steps;
  size_t *next = &job->refinements.moves_tried;
  for (; *next < refiner->moves->count && job->steps < budget && !run_stopped(sample->run);
       ++*next) {
    try_move((Attempt){refiner, job, &refiner->first, 0, 2 * budget}, &partial,
             &refiner->moves->items[*next]);
    job->steps = refiner_steps(refiner);
  }
  *next = *next < refiner->moves->count ? *next : SIZE_MAX;
  RUN_COUNT(sample->run, nodes, 1);
}

static bool can_grow(const Sample *sample, const Body *part) {
  return !part->definition && (part->traits.variables || !part->traits.length) &&
         part->traits.length < sample->heads.items[part->traits.head].max_body;
}

static void remember(RefinementCache *cache, const Body *part, Refinements refinements) {
  khint_t slot = kh_put(refinements, cache->refinements, part->identity, &(int){0});
  kh_value(cache->refinements, slot) = refinements;
}

static void finish_job(RefinementCache *cache, RefinementJob *job) {
  Refinements refinements = job->refinements;
  Body **items = arena_allocate(&cache->parts->arena, refinements.count + job->batch.bodies.count,
                                sizeof *items);
  for (size_t i = 0; i < refinements.count; i++)
    items[i] = refinements.items[i];
  VEC_EACH (found, job->batch.bodies)
    items[refinements.count++] = body_pool_keep(cache->parts, *found);
  refinements.items = items;
  remember(cache, refinements.parent, refinements);
  body_batch_free(&job->batch);
}

long refinement_cache_refine(RefinementCache *cache, const Body *const *parts, size_t count) {
  cache->jobs.count = 0;
  for (size_t i = 0; i < count; i++) {
    Refinements refinements = cached_refinements(cache, parts[i]);
    if (!can_grow(cache->sample, parts[i]) || refinements.moves_tried == SIZE_MAX)
      continue;
    refinements.parent = refinements.parent ? refinements.parent : parts[i];
    VEC_PUSH(cache->jobs, (RefinementJob){.refinements = refinements});
    /* The same part may be asked for again in this call. */
    remember(cache, parts[i], (Refinements){.moves_tried = SIZE_MAX});
  }
  parallel_for(cache->sample->run, cache->jobs.count, refine_part, cache);
  long steps = 0;
  VEC_EACH (job, cache->jobs) {
    steps += job->steps;
    finish_job(cache, job);
  }
  cache->steps += steps;
  return steps;
}

long refinement_cache_steps(const RefinementCache *cache) { return cache->steps; }

Refinements cached_refinements(const RefinementCache *cache, const Body *part) {
  khint_t slot = kh_get(refinements, cache->refinements, part->identity);
  return slot == kh_end(cache->refinements) ? (Refinements){0} : kh_value(cache->refinements, slot);
}
