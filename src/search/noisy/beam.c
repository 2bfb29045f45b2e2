/* The beam holds joins. A step refines one part of a join, or adds a part: a first literal, or one
 * of the pooled parts that suit the open examples best. A share of the beam goes to steps that
 * rule out no negative yet, since a new variable often pays only with the literal after it. */
#include "search/noisy/heuristic.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "runtime/threads.h"
#include "search/noisy/join_clause.h"

KHASH_MAP_INIT_INT64(times_met, unsigned)

typedef struct {
  const Body *join;
  CoverCounts tally; /* of the open examples */
  unsigned plateau;  /* the steps in a row that have ruled out no negative */
} BeamEntry;

/* A part to put in an entry's join. */
typedef struct {
  double merit;
  const BeamEntry *entry;
  const Body *part;
  uint32_t slot;   /* of the part that it replaces, or past the last */
  uint32_t serial; /* breaks ties */
  CoverCounts tally;
} Change;

/* The best changes so far, in no order. */
typedef struct {
  VEC(Change) changes;
  size_t wanted;
  double threshold;
  bool full;
} Ranking;

/* A change may rule out negatives, or not, and may make a rule that is worth pooling. */
typedef enum { NARROWING, PLATEAU, WHOLE_RULE, KINDS } ChangeKind;

typedef struct {
  Ranking rankings[KINDS];
  long steps;
} EntryChanges;

typedef struct {
  Incumbent *incumbent;
  const Sample *sample;
  RefinementCache *cache;
  const BeamSettings *settings;
  const Tuning *tuning;
  double negative, literal; /* the score's weights, in positives */
  Price best_gain;
  const Body *best;
  VEC(BeamEntry) entries;
  EntryChanges *changes; /* by entry */
  VEC(const Body *) partners, parts;
  khash_t(times_met) * seen;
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

static double score(const Beam *beam, CoverCounts tally, unsigned size) {
  return tally.tp - beam->negative * tally.fp - beam->literal * size;
}

static void set_weights(Beam *beam, CoverCounts tally) {
  const Cost *cost = &beam->sample->cost;
  double ratio = beam->settings->caution * (tally.tp + 1.0) / (tally.fp + 1.0);
  bool demanding = beam->sample->space->task->quality.caps_negatives;
  beam->negative =
      demanding
          ? ratio
          : MIN(ratio, (double)beam->tuning->most_caution * (double)cost->fp / (double)cost->fn);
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
  EntryChanges *found;
  const Word *open; /* covered by the entry */
  uint32_t slot, serial;
} Slot;

static inline void rank_change(const Slot *at, Change change, Traits traits) {
  const Beam *beam = at->beam;
  const RuleQuality *quality = &beam->sample->space->task->quality;
  Ranking *rankings = at->found->rankings;
  Price gain = sample_gain(beam->sample, traits.size, change.tally);
  bool complete = traits_complete(beam->sample, traits);
  if (gain > 0 && complete &&
      (!quality->caps_negatives || change.tally.fp <= quality->most_negatives)) {
    double extra = beam->negative * (double)beam->sample->cost.fn - (double)beam->sample->cost.fp;
    change.merit = (double)gain - MAX(extra, 0) * change.tally.fp;
    ranking_offer(&rankings[WHOLE_RULE], change);
  }
  uint64_t jitter =
      hash_step(beam->settings->salt, change.part->identity + at->entry->join->identity);
  change.merit =
      score(beam, change.tally, traits.size) + 0x1p-64 * (double)jitter * beam->literal / 2;
  if (complete && !change.tally.fp)
    return;
  if (change.tally.fp < at->entry->tally.fp)
    ranking_offer(&rankings[NARROWING], change);
  else if (at->entry->plateau < beam->tuning->longest_plateau &&
           (change.part->traits.variables ||
            !traits_complete(beam->sample, at->entry->join->traits)))
    ranking_offer(&rankings[PLATEAU], change);
}

VECTOR_KERNEL static void rank_parts(Slot *at, const Body *const *parts, size_t count) {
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
    at->found->steps += 2 + (long)sample->split / 4;
    /* Rules that gain half as much as the best are still worth pooling. */
    if (2 * sample_gain(sample, traits.size, tally) <= beam->best_gain)
      continue;
    tally.fp = count_common(part->cover, at->open, sample->split, sample->words);
    at->found->steps += 4 + (long)(sample->words - sample->split) / 4;
    rank_change(at, (Change){0, at->entry, part, at->slot, at->serial++, tally}, traits);
  }
}

static void rank_refinements(Slot *at, const Body *part) {
  Refinements refinements = cached_refinements(at->beam->cache, part);
  rank_parts(at, (const Body *const *)refinements.items, refinements.count);
}

static size_t first_refined(const Beam *beam, const Body *join) {
  return join->part_count - MIN(join->part_count, (size_t)beam->tuning->parts_refined);
}

static void rank_entry(void *data, size_t index, size_t worker) {
  (void)worker;
  Beam *beam = data;
  const BeamEntry *entry = &beam->entries.items[index];
  const Body *join = entry->join;
  size_t width = beam->settings->width;
  EntryChanges found = {.rankings = {{.wanted = 2 * width},
                                     {.wanted = width / 2 + 1},
                                     {.wanted = (size_t)beam->tuning->pooled_per_entry}}};
  Word *open = sample_set(beam->sample);
  bitset_and(open, join->cover, beam->settings->open, beam->sample->words);
  Slot at = {beam, entry, &found, open, .slot = (uint32_t)first_refined(beam, join)};
  for (; at.slot < join->part_count; at.slot++)
    rank_refinements(&at, join->parts[at.slot]);
  if (beam->settings->joins || !join->part_count) {
    rank_refinements(&at, refinement_cache_root(beam->cache, join->traits.head));
    rank_parts(&at, beam->partners.items, beam->partners.count);
  }
  beam->changes[index] = found;
  free(open);
}

static void rank_entries(Beam *beam) {
  beam->parts.count = 0;
  VEC_EACH (entry, beam->entries) {
    const Body *join = entry->join;
    for (size_t i = first_refined(beam, join); i < join->part_count; i++)
      VEC_PUSH(beam->parts, join->parts[i]);
    VEC_PUSH(beam->parts, refinement_cache_root(beam->cache, join->traits.head));
  }
  if (beam->refined < beam->settings->refining_steps)
    beam->refined += refinement_cache_refine(beam->cache, beam->parts.items, beam->parts.count);
  beam->changes = NEW(EntryChanges, beam->entries.count);
  parallel_for(beam->sample->run, beam->entries.count, rank_entry, beam);
}

static Ranking gather(Beam *beam, ChangeKind kind, size_t wanted) {
  Ranking all = {.wanted = wanted};
  for (EntryChanges *found = beam->changes; found < beam->changes + beam->entries.count; found++) {
    VEC_EACH (change, found->rankings[kind].changes)
      ranking_offer(&all, *change);
    beam->steps += found->steps + 10 * (long)found->rankings[kind].changes.count;
    found->steps = 0;
    VEC_FREE(found->rankings[kind].changes);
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

/* Returns how often the hash has been met before. */
static unsigned meet(Beam *beam, uint64_t hash) {
  int unseen;
  khint_t slot = kh_put(times_met, beam->seen, hash, &unseen);
  return kh_value(beam->seen, slot) = unseen ? 0 : kh_value(beam->seen, slot) + 1;
}

static bool pool_rules(Beam *beam) {
  size_t wanted = (size_t)beam->tuning->pooled_per_level;
  Ranking finished = gather(beam, WHOLE_RULE, 4 * (wanted + beam->settings->width));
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
    if (!known && ++pooled == wanted + beam->settings->width / 4)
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
        meet(beam, join.identity) || !join_viable(sample, &beam->incumbent->scratch, &join))
      continue;
    uint64_t coverage = hash_bytes(join.cover, sample->words * sizeof(Word)) + join.traits.size;
    if (kind == PLATEAU || meet(beam, coverage) < beam->tuning->alike_in_beam)
      VEC_PUSH(*next, (BeamEntry){body_copy(sample, &beam->arena, &join, NULL), change->tally,
                                  kind == PLATEAU ? change->entry->plateau + 1 : 0});
  }
  VEC_FREE(ranking.changes);
}

/* Returns whether the level found a better rule, or a body with a higher score. */
static bool advance(Beam *beam) {
  rank_entries(beam);
  bool better = pool_rules(beam);
  BeamEntries next = {0};
  admit(beam, NARROWING, beam->settings->width, &next);
  admit(beam, PLATEAU, beam->settings->width / 3 + 1, &next);
  free(beam->changes);
  const BeamEntry *old = beam->entries.items, *leader = next.items;
  better |= leader && score(beam, leader->tally, leader->join->traits.size) >
                          score(beam, old->tally, old->join->traits.size);
  if (leader && beam->settings->adapts)
    set_weights(beam, leader->tally);
  beam->entries.count = 0;
  VEC_APPEND(beam->entries, next.items, next.count);
  VEC_FREE(next);
  return better;
}

/* The pooled parts with the best scores, which may be added to any join. */
VECTOR_KERNEL static void choose_partners(Beam *beam) {
  const Sample *sample = beam->sample;
  const BeamSettings *settings = beam->settings;
  Ranking ranking = {.wanted = (size_t)beam->tuning->beam_partners +
                               (size_t)beam->tuning->partners_per_width * settings->width};
  uint32_t serial = 0;
  VEC_EACH (each, beam->incumbent->parts.bodies) {
    const Body *part = *each;
    if (part->retired || (ranking.full && part->tally.tp <= ranking.threshold) ||
        (settings->keeps_seed && !bitset_has(part->cover, settings->seed)))
      continue;
    CoverCounts tally = {count_common(part->cover, settings->open, 0, sample->split),
                         count_common(part->cover, settings->open, sample->split, sample->words)};
    ranking_offer(&ranking, (Change){score(beam, tally, part->traits.size), .part = part,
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
  Beam beam = {incumbent,
               sample,
               cache,
               settings,
               &sample->run->tuning,
               .seen = kh_init(times_met),
               .cover = sample_set(sample)};
  for (size_t head = 0; head < sample->heads.count; head++) {
    const Body *root = refinement_cache_root(cache, head);
    if (bitset_has(root->cover, settings->seed))
      VEC_PUSH(beam.entries,
               (BeamEntry){root, .tally = sample_tally(sample, root->cover, settings->open)});
  }
  set_weights(&beam, sample_tally(sample, settings->open, settings->open));
  choose_partners(&beam);
  for (int idle = 0;
       beam.entries.count && idle < beam.tuning->beam_patience && !run_stopped(sample->run);)
    idle = advance(&beam) || !beam.best ? 0 : idle + 1;
  if (beam.best)
    beam.steps += pool_cheapest_join(incumbent, beam.best, settings->open);
  VEC_FREE(beam.entries);
  VEC_FREE(beam.partners);
  VEC_FREE(beam.parts);
  kh_destroy(times_met, beam.seen);
  free(beam.cover);
  arena_free(&beam.arena);
  return beam.steps + beam.refined;
}
