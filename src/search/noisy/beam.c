/* The beam holds joins. A step refines one part of a join, or adds a part: a first literal, or one
 * of the stocked parts that suit the open examples best. A share of the beam goes to steps that
 * rule out no negative yet, since a new variable often pays only with the literal after it. */
#include "search/noisy/beam.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "runtime/threads.h"
#include "search/noisy/cheapest_join.h"
#include "search/noisy/join_clause.h"

enum {
  MOST_CAUTION = 6, /* times what a negative really costs */
  PARTNERS = 256,
  PARTNERS_PER_WIDTH = 16,
  PARTS_REFINED = 3, /* the latest of a join */
  LONGEST_PLATEAU = 2,
  ALIKE = 2,    /* joins with one coverage, in one level */
  PATIENCE = 3, /* levels without a better rule or a better guide */
  POOLED_PER_ENTRY = 8,
  POOLED_PER_LEVEL = 24
};

KHASH_MAP_INIT_INT64(sightings, unsigned)

typedef struct {
  const Body *join;
  CoverCounts tally; /* of the open examples */
  unsigned plateau;
} BeamEntry;

typedef struct {
  double merit;
  const BeamEntry *entry;
  const Body *part;
  uint32_t slot; /* of the part that it replaces, or past the last */
  uint32_t serial;
  CoverCounts tally;
} Change;

/* The best changes so far, in no order. */
typedef struct {
  VEC(Change) changes;
  size_t wanted;
  double threshold;
  bool full;
} Ranking;

typedef enum { ADVANCING, LEVEL, FINISHED, KINDS } ChangeKind;

typedef struct {
  Ranking rankings[KINDS];
  long steps;
} Outlook;

typedef struct {
  Incumbent *incumbent;
  const Sample *sample;
  RefinementCache *cache;
  const BeamSettings *settings;
  double negative, literal; /* the guide's weights, in positives */
  Price best_gain;
  const Body *best;
  VEC(BeamEntry) entries;
  Outlook *outlooks; /* by entry */
  VEC(const Body *) partners, parts;
  khash_t(sightings) * seen;
  Word *cover;
  Arena arena;
  long steps, refined;
} Beam;

static int compare_changes(const void *first, const void *second) {
  const Change *a = first, *b = second;
  int64_t differences[] = {COMPARE(b->merit, a->merit), a->entry - b->entry,
                           (int64_t)a->serial - b->serial};
  return first_difference(differences, COUNT_OF(differences));
}

static void ranking_settle(Ranking *ranking) {
  VEC_SORT(ranking->changes, compare_changes);
  if (ranking->changes.count < ranking->wanted)
    return;
  ranking->changes.count = ranking->wanted;
  ranking->threshold = VEC_LAST(ranking->changes).merit;
  ranking->full = true;
}

static inline void ranking_offer(Ranking *ranking, Change change) {
  if (ranking->full && change.merit <= ranking->threshold)
    return;
  VEC_PUSH(ranking->changes, change);
  if (ranking->changes.count >= 2 * ranking->wanted)
    ranking_settle(ranking);
}

static double guide(const Beam *beam, CoverCounts tally, unsigned size) {
  return tally.tp - beam->negative * tally.fp - beam->literal * size;
}

static void set_guide(Beam *beam, CoverCounts tally) {
  const Cost *cost = &beam->sample->cost;
  double ratio = beam->settings->caution * (tally.tp + 1.0) / (tally.fp + 1.0);
  bool demanding = beam->sample->space->task->quality.caps_negatives;
  beam->negative =
      demanding ? ratio : MIN(ratio, MOST_CAUTION * (double)cost->fp / (double)cost->fn);
  beam->literal = MAX(0.1, (double)cost->literal / (double)cost->fn) * MIN(1, beam->negative);
}

static Traits traits_without(const Body *join, size_t slot) {
  Traits traits = {.head = join->traits.head};
  for (size_t i = 0; i < join->part_count; i++)
    traits = i == slot ? traits : traits_join(traits, join->parts[i]->traits);
  return traits;
}

/* Where the parts of one list would go, and what they would be added to. */
typedef struct {
  const Beam *beam;
  const BeamEntry *entry;
  Outlook *outlook;
  const Word *open; /* covered by the entry */
  uint32_t slot, serial;
} Opportunity;

static inline void rank_change(const Opportunity *at, Change change, Traits traits) {
  const Beam *beam = at->beam;
  const RuleQuality *quality = &beam->sample->space->task->quality;
  Ranking *rankings = at->outlook->rankings;
  Price gain = sample_gain(beam->sample, traits.size, change.tally);
  bool complete = traits_complete(beam->sample, traits);
  if (gain > 0 && complete &&
      (!quality->caps_negatives || change.tally.fp <= quality->most_negatives)) {
    double extra = beam->negative * (double)beam->sample->cost.fn - (double)beam->sample->cost.fp;
    change.merit = (double)gain - MAX(extra, 0) * change.tally.fp;
    ranking_offer(&rankings[FINISHED], change);
  }
  uint64_t jitter =
      hash_step(beam->settings->salt, change.part->identity + at->entry->join->identity);
  change.merit =
      guide(beam, change.tally, traits.size) + 0x1p-64 * (double)jitter * beam->literal / 2;
  if (complete && !change.tally.fp)
    return;
  if (change.tally.fp < at->entry->tally.fp)
    ranking_offer(&rankings[ADVANCING], change);
  else if (at->entry->plateau < LONGEST_PLATEAU &&
           (change.part->traits.variables ||
            !traits_complete(beam->sample, at->entry->join->traits)))
    ranking_offer(&rankings[LEVEL], change);
}

VECTOR_KERNEL static void rank_parts(Opportunity *at, const Body *const *parts, size_t count) {
  const Beam *beam = at->beam;
  const Sample *sample = beam->sample;
  Traits others = traits_without(at->entry->join, at->slot);
  for (size_t i = 0; i < count; i++) {
    const Body *part = parts[i];
    Traits traits = traits_join(others, part->traits);
    if (part->traits.head != others.head || !traits_fit(sample, traits) ||
        (beam->settings->keeps_seed && !bitset_has(part->cover, beam->settings->seed)))
      continue;
    CoverCounts tally = {.tp = count_common(part->cover, at->open, 0, sample->split)};
    at->outlook->steps += 2 + (long)sample->split / 4;
    if (2 * sample_gain(sample, traits.size, tally) <= beam->best_gain)
      continue;
    tally.fp = count_common(part->cover, at->open, sample->split, sample->words);
    at->outlook->steps += 4 + (long)(sample->words - sample->split) / 4;
    rank_change(at, (Change){0, at->entry, part, at->slot, at->serial++, tally}, traits);
  }
}

static void rank_brood(Opportunity *at, const Body *part) {
  Refinements refinements = cached_refinements(at->beam->cache, part);
  rank_parts(at, (const Body *const *)refinements.items, refinements.count);
}

static size_t first_refined(const Body *join) {
  return join->part_count - MIN(join->part_count, PARTS_REFINED);
}

static void survey_entry(void *data, size_t index, size_t worker) {
  (void)worker;
  Beam *beam = data;
  const BeamEntry *entry = &beam->entries.items[index];
  const Body *join = entry->join;
  size_t width = beam->settings->width;
  Outlook outlook = {
      .rankings = {{.wanted = 2 * width}, {.wanted = width / 2 + 1}, {.wanted = POOLED_PER_ENTRY}}};
  Word *open = sample_set(beam->sample);
  bitset_and(open, join->cover, beam->settings->open, beam->sample->words);
  Opportunity at = {beam, entry, &outlook, open, .slot = (uint32_t)first_refined(join)};
  for (; at.slot < join->part_count; at.slot++)
    rank_brood(&at, join->parts[at.slot]);
  if (beam->settings->joins || !join->part_count) {
    rank_brood(&at, refinement_cache_root(beam->cache, join->traits.head));
    rank_parts(&at, beam->partners.items, beam->partners.count);
  }
  beam->outlooks[index] = outlook;
  free(open);
}

static void survey(Beam *beam) {
  beam->parts.count = 0;
  VEC_EACH (entry, beam->entries) {
    const Body *join = entry->join;
    for (size_t i = first_refined(join); i < join->part_count; i++)
      VEC_PUSH(beam->parts, join->parts[i]);
    VEC_PUSH(beam->parts, refinement_cache_root(beam->cache, join->traits.head));
  }
  if (beam->refined < beam->settings->credit)
    beam->refined += refinement_cache_refine(beam->cache, beam->parts.items, beam->parts.count);
  beam->outlooks = NEW(Outlook, beam->entries.count);
  parallel_for(beam->sample->run, beam->entries.count, survey_entry, beam);
}

static Ranking gather(Beam *beam, ChangeKind kind, size_t wanted) {
  Ranking all = {.wanted = wanted};
  for (Outlook *outlook = beam->outlooks; outlook < beam->outlooks + beam->entries.count;
       outlook++) {
    VEC_EACH (change, outlook->rankings[kind].changes)
      ranking_offer(&all, *change);
    beam->steps += outlook->steps + 10 * (long)outlook->rankings[kind].changes.count;
    outlook->steps = 0;
    VEC_FREE(outlook->rankings[kind].changes);
  }
  ranking_settle(&all);
  return all;
}

/* The changed part goes last. The join lasts until the next call. */
static Body apply(Beam *beam, const Change *change) {
  const Body *join = change->entry->join;
  beam->parts.count = 0;
  for (size_t i = 0; i < join->part_count; i++)
    if (i != change->slot)
      VEC_PUSH(beam->parts, join->parts[i]);
  VEC_PUSH(beam->parts, change->part);
  beam->steps += 20 + (long)(beam->parts.count * beam->sample->words / 2);
  return body_join(beam->sample, beam->parts.items, beam->parts.count, beam->cover);
}

static unsigned sight(Beam *beam, uint64_t hash) {
  int unseen;
  khint_t slot = kh_put(sightings, beam->seen, hash, &unseen);
  return kh_value(beam->seen, slot) = unseen ? 0 : kh_value(beam->seen, slot) + 1;
}

static bool pool_finished(Beam *beam) {
  Ranking finished = gather(beam, FINISHED, 4 * (POOLED_PER_LEVEL + beam->settings->width));
  size_t pooled = 0;
  Price before = beam->best_gain;
  VEC_EACH (change, finished.changes) {
    Body join = apply(beam, change);
    if (!rule_acceptable(beam->sample, join.traits, join.tally))
      continue;
    bool known = !body_pool_wants(&beam->incumbent->pool, &join);
    if (!known && !incumbent_pool(beam->incumbent, &join))
      continue;
    if ((Price)change->merit > beam->best_gain || !beam->best) {
      beam->best_gain = MAX(0, (Price)change->merit);
      beam->best = body_copy(beam->sample, &beam->arena, &join, NULL);
    }
    if (!known && ++pooled == POOLED_PER_LEVEL + beam->settings->width / 4)
      break;
  }
  VEC_FREE(finished.changes);
  return beam->best_gain > before;
}

typedef VEC(BeamEntry) BeamEntries;

static void admit(Beam *beam, ChangeKind kind, size_t count, BeamEntries *next) {
  const Sample *sample = beam->sample;
  Ranking ranking = gather(beam, kind, 8 * count);
  size_t end = next->count + count;
  VEC_EACH (change, ranking.changes) {
    if (next->count == end)
      break;
    Body join = apply(beam, change);
    if (2 * sample_gain(sample, join.traits.size + 1, (CoverCounts){.tp = change->tally.tp}) <=
            beam->best_gain ||
        sight(beam, join.identity) || !join_viable(sample, &beam->incumbent->scratch, &join))
      continue;
    uint64_t coverage = hash_bytes(join.cover, sample->words * sizeof(Word)) + join.traits.size;
    if (kind == LEVEL || sight(beam, coverage) < ALIKE)
      VEC_PUSH(*next, (BeamEntry){body_copy(sample, &beam->arena, &join, NULL), change->tally,
                                  kind == LEVEL ? change->entry->plateau + 1 : 0});
  }
  VEC_FREE(ranking.changes);
}

/* Returns whether the level found a better rule, or a body that the guide likes better. */
static bool advance(Beam *beam) {
  survey(beam);
  bool better = pool_finished(beam);
  BeamEntries next = {0};
  admit(beam, ADVANCING, beam->settings->width, &next);
  admit(beam, LEVEL, beam->settings->width / 3 + 1, &next);
  free(beam->outlooks);
  const BeamEntry *old = beam->entries.items, *leader = next.items;
  better |= leader && guide(beam, leader->tally, leader->join->traits.size) >
                          guide(beam, old->tally, old->join->traits.size);
  if (leader && beam->settings->adapts)
    set_guide(beam, leader->tally);
  beam->entries.count = 0;
  VEC_APPEND(beam->entries, next.items, next.count);
  VEC_FREE(next);
  return better;
}

VECTOR_KERNEL static void choose_partners(Beam *beam) {
  const Sample *sample = beam->sample;
  const BeamSettings *settings = beam->settings;
  Ranking ranking = {.wanted = PARTNERS + PARTNERS_PER_WIDTH * settings->width};
  uint32_t serial = 0;
  VEC_EACH (each, beam->incumbent->parts.bodies) {
    const Body *part = *each;
    if (part->retired || (ranking.full && part->tally.tp <= ranking.threshold) ||
        (settings->keeps_seed && !bitset_has(part->cover, settings->seed)))
      continue;
    CoverCounts tally = {count_common(part->cover, settings->open, 0, sample->split),
                         count_common(part->cover, settings->open, sample->split, sample->words)};
    ranking_offer(&ranking, (Change){guide(beam, tally, part->traits.size), .part = part,
                                     .serial = serial++});
  }
  ranking_settle(&ranking);
  VEC_EACH (change, ranking.changes)
    VEC_PUSH(beam->partners, change->part);
  beam->steps += (long)(beam->incumbent->parts.bodies.count + serial * (2 + sample->words / 4));
  VEC_FREE(ranking.changes);
}

long beam_search(Incumbent *incumbent, RefinementCache *cache, const BeamSettings *settings) {
  const Sample *sample = incumbent->sample;
  Beam beam = {
      incumbent, sample, cache, settings, .seen = kh_init(sightings), .cover = sample_set(sample)};
  for (size_t head = 0; head < sample->heads.count; head++) {
    const Body *root = refinement_cache_root(cache, head);
    if (bitset_has(root->cover, settings->seed))
      VEC_PUSH(beam.entries,
               (BeamEntry){root, .tally = sample_tally(sample, root->cover, settings->open)});
  }
  set_guide(&beam, sample_tally(sample, settings->open, settings->open));
  choose_partners(&beam);
  for (int idle = 0; beam.entries.count && idle < PATIENCE && !run_stopped(sample->run);)
    idle = advance(&beam) || !beam.best ? 0 : idle + 1;
  if (beam.best)
    beam.steps += pool_cheapest_join(incumbent, beam.best, settings->open);
  VEC_FREE(beam.entries);
  VEC_FREE(beam.partners);
  VEC_FREE(beam.parts);
  kh_destroy(sightings, beam.seen);
  free(beam.cover);
  arena_free(&beam.arena);
  return beam.steps + beam.refined;
}
