/* A refinement adds one literal. If that one holds on every binding, it says nothing by itself, so
 * the refinement goes on to one that reads its output. If a literal cannot run yet, it goes on to
 * one that binds its input. */
#include "search/noisy/refinement_cache.h"

#include "base/hash.h"
#include "runtime/threads.h"
#include "search/noisy/extension_coverage.h"
#include "search/noisy/partial_body.h"

/* A part that takes more steps than this for each example is left to the exact search. */
enum { ALLOWANCE = 1000, STEPS_PER_MOVE = 4, LONGEST_STEP = 3 };
/* The steps one part gets at a time, and the share of all steps so far that it gets besides. */
enum { FIRST_SITTING = 300000, SITTING_SHARE = 64 };

KHASH_MAP_INIT_INT64(broods, Brood)

typedef struct {
  Probe first, second; /* for the part, and for the part with an idle literal */
  SpaceScratch scratch;
  Moves moves[LONGEST_STEP]; /* of the part, and after each further literal */
} Gardener;

typedef struct {
  const Body *part;
  Brood brood; /* so far */
  Finds finds;
  long steps;
} Bed;

struct Nursery {
  Sample *sample;
  Stock *parts;
  Body *roots;
  khash_t(broods) * broods; /* by identity */
  VEC(Bed) beds;
  long steps;
  Gardener *gardeners; /* by thread */
};

Nursery *nursery_new(Sample *sample, Stock *parts) {
  Nursery *nursery = NEW(Nursery, 1);
  *nursery = (Nursery){sample, parts, NEW(Body, sample->subjects.count), kh_init(broods),
                       .gardeners = NEW(Gardener, (size_t)sample->run->options.threads)};
  for (size_t i = 0; i < sample->subjects.count; i++) {
    const Word *examples = sample->subjects.items[i].examples;
    nursery->roots[i] =
        (Body){{.subject = i}, sample_tally(sample, examples, examples), examples, .identity = i};
  }
  for (long i = 0; i < sample->run->options.threads; i++)
    nursery->gardeners[i] =
        (Gardener){probe_new(sample, ALLOWANCE), .second = probe_new(sample, ALLOWANCE)};
  return nursery;
}

void nursery_free(Nursery *nursery) {
  for (long i = 0; i < nursery->sample->run->options.threads; i++) {
    Gardener *gardener = &nursery->gardeners[i];
    probe_free(&gardener->first);
    probe_free(&gardener->second);
    space_scratch_free(&gardener->scratch);
    for (size_t depth = 0; depth < LONGEST_STEP; depth++)
      VEC_FREE(gardener->moves[depth]);
  }
  kh_destroy(broods, nursery->broods);
  VEC_FREE(nursery->beds);
  free(nursery->gardeners);
  free(nursery->roots);
  free(nursery);
}

const Body *nursery_root(const Nursery *nursery, size_t subject) {
  return &nursery->roots[subject];
}

static void follow(Gardener *gardener, size_t depth, const Sprout *parent, const Sprout *child) {
  const Moves *moves = &gardener->moves[depth];
  Moves *followers = &gardener->moves[depth + 1];
  followers->count = 0;
  sprout_follow(gardener->first.part.sample, &gardener->scratch, parent, child, moves->items,
                moves->count, followers);
  gardener->first.part.steps += STEPS_PER_MOVE * (long)followers->count;
}

/* Grows the part again, to learn its moves. */
static Sprout regrow(const Sample *sample, Gardener *gardener, const Body *part) {
  Sprout sprout, longer;
  sprout_start(sample, part->traits.subject, &sprout);
  const Moves *opening = &space_opening(sample->space, &sprout.draft)->moves;
  gardener->moves->count = 0;
  VEC_APPEND(gardener->moves[0], opening->items, opening->count);
  for (size_t i = 0; i < part->traits.length; i++, sprout = longer) {
    Move move = literal_move(&sprout.draft, part->literals[i]);
    sprout_extend(sample, &sprout, &move, &longer);
    follow(gardener, 0, &sprout, &longer);
    Moves followers = gardener->moves[1];
    gardener->moves[1] = gardener->moves[0];
    gardener->moves[0] = followers;
  }
  return sprout;
}

/* A refinement under way. */
typedef struct {
  Gardener *gardener;
  Bed *bed;
  Probe *probe; /* loaded with the sprout's settled literals, or with fewer */
  size_t depth;
  long most_steps; /* in this sitting, after which no third literal is tried */
} Shoot;

static long gardener_steps(const Gardener *gardener) {
  return gardener->first.part.steps + gardener->second.part.steps;
}

static Measure try_sprout(Shoot shoot, const Sprout *sprout) {
  const Sample *sample = shoot.probe->part.sample;
  const Rule *rule = &sprout->draft.rule;
  size_t support = quest_support(sample, &(Quest){.ceiling = NO_PRICE}, rule_size(rule) - 1);
  Tally tally = shoot.bed->part->tally;
  Measure measure = tally.tp < support ? TOO_RARE : probe_test(shoot.probe, rule, support, &tally);
  bool opens = shoot.depth && rule->variables > shoot.probe->part.width;
  if ((measure == MEASURED || (measure == TOTAL && opens)) && sprout->ready &&
      sprout_is_part(sample, sprout)) {
    Body part = sprout_body(sample, sprout, shoot.probe->cover, tally);
    part.identity = rule_identity(rule);
    finds_add(sample, &shoot.bed->finds, &part);
  }
  return measure;
}

static void try_move(Shoot shoot, const Sprout *sprout, const Move *move);

static void look_ahead(Shoot shoot, const Sprout *parent, const Sprout *child) {
  const Sample *sample = shoot.probe->part.sample;
  const Rule *rule = &child->draft.rule;
  if (rule->length >= sample->subjects.items[child->subject].max_body)
    return;
  if (!shoot.depth && child->settled == rule->length) {
    shoot.probe = &shoot.gardener->second;
    bindings_load(&shoot.probe->part, child->subject, rule, rule->length, shoot.bed->part->cover);
  }
  follow(shoot.gardener, shoot.depth++, parent, child);
  VEC_EACH (move, shoot.gardener->moves[shoot.depth])
    try_move(shoot, child, move);
}

static void try_move(Shoot shoot, const Sprout *sprout, const Move *move) {
  const Sample *sample = shoot.probe->part.sample;
  if (!sprout_accepts(sample, sprout, move) || run_stopped(sample->run))
    return;
  Sprout child;
  sprout_extend(sample, sprout, move, &child);
  if (!child.ready && !sprout->ready)
    return;
  Measure measure = child.testable ? try_sprout(shoot, &child) : MEASURED;
  if (measure == TOTAL && child.ready && !shoot.depth)
    child.owed = child.draft.used & ~sprout->draft.used;
  bool goes_on =
      !shoot.depth || (!child.ready && gardener_steps(shoot.gardener) < shoot.most_steps);
  if (child.owed && measure != TOO_RARE && goes_on)
    look_ahead(shoot, sprout, &child);
}

static void refine_part(void *data, size_t index, size_t worker) {
  Nursery *nursery = data;
  const Sample *sample = nursery->sample;
  Gardener *gardener = &nursery->gardeners[worker];
  Bed *bed = &nursery->beds.items[index];
  gardener->first.part.steps = gardener->second.part.steps = 0;
  Sprout sprout = regrow(sample, gardener, bed->part);
  bindings_load(&gardener->first.part, sprout.subject, &sprout.draft.rule, sprout.settled,
                bed->part->cover);
  long sitting = FIRST_SITTING + nursery->steps / SITTING_SHARE + 4 * gardener->first.part.steps;
  size_t *next = &bed->brood.moves_tried;
  for (; *next < gardener->moves->count && bed->steps < sitting && !run_stopped(sample->run);
       ++*next) {
    try_move((Shoot){gardener, bed, &gardener->first, 0, 2 * sitting}, &sprout,
             &gardener->moves->items[*next]);
    bed->steps = gardener_steps(gardener);
  }
  *next = *next < gardener->moves->count ? *next : SIZE_MAX;
  RUN_COUNT(sample->run, nodes, 1);
}

static bool can_grow(const Sample *sample, const Body *part) {
  return !part->helper && (part->traits.variables || !part->traits.length) &&
         part->traits.length < sample->subjects.items[part->traits.subject].max_body;
}

static void set_brood(Nursery *nursery, const Body *part, Brood brood) {
  khint_t slot = kh_put(broods, nursery->broods, part->identity, &(int){0});
  kh_value(nursery->broods, slot) = brood;
}

static void harvest(Nursery *nursery, Bed *bed) {
  Brood brood = bed->brood;
  Body **items =
      arena_allocate(&nursery->parts->arena, brood.count + bed->finds.bodies.count, sizeof *items);
  for (size_t i = 0; i < brood.count; i++)
    items[i] = brood.items[i];
  VEC_EACH (found, bed->finds.bodies)
    items[brood.count++] = stock_keep(nursery->parts, *found);
  brood.items = items;
  set_brood(nursery, brood.parent, brood);
  finds_free(&bed->finds);
}

long nursery_refine(Nursery *nursery, const Body *const *parts, size_t count) {
  nursery->beds.count = 0;
  for (size_t i = 0; i < count; i++) {
    Brood brood = nursery_brood(nursery, parts[i]);
    if (!can_grow(nursery->sample, parts[i]) || brood.moves_tried == SIZE_MAX)
      continue;
    brood.parent = brood.parent ? brood.parent : parts[i];
    VEC_PUSH(nursery->beds, (Bed){brood.parent, .brood = brood});
    /* The same part may be asked for again in this call. */
    set_brood(nursery, parts[i], (Brood){.moves_tried = SIZE_MAX});
  }
  parallel_for(nursery->sample->run, nursery->beds.count, refine_part, nursery);
  long steps = 0;
  VEC_EACH (bed, nursery->beds) {
    steps += bed->steps;
    harvest(nursery, bed);
  }
  nursery->steps += steps;
  return steps;
}

long nursery_steps(const Nursery *nursery) { return nursery->steps; }

Brood nursery_brood(const Nursery *nursery, const Body *part) {
  khint_t slot = kh_get(broods, nursery->broods, part->identity);
  return slot == kh_end(nursery->broods) ? (Brood){0} : kh_value(nursery->broods, slot);
}
