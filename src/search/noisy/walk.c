/* A node evaluates the moves that it accepts, and branches on those that may grow further. A later
 * branch drops an earlier one's move, whose subtree holds every part that has it.
 *
 * A move's `cover` is the most positives that it can keep, and `known` marks it as total. */
#include "search/noisy/walk.h"

#include "base/numbers.h"
#include "search/noisy/extension_coverage.h"
#include "search/noisy/lanes.h"
#include "search/noisy/partial_body.h"

enum { STEPS_PER_MOVE = 4 };

typedef struct {
  Tally tally;
  VarSet owed;
  uint32_t spare; /* the most literals that are worth adding */
} Prospect;

typedef struct {
  Fork fork;
  Sprout sprout;
  size_t move_count;
  Move *moves; /* the branches come first */
  Prospect *prospects;
  Word *covers;
} Node;

typedef struct {
  Move move;
  Prospect prospect;
  size_t cover; /* an offset */
  uint64_t rank;
} Branch;

typedef struct {
  Probe probe;
  SpaceScratch scratch;
  Moves moves;
  VEC(Branch) branches;
  VEC(Word) covers;
} Walker;

struct Walk {
  Sample *sample;
  const Quest *quest;
  Stock *parts;
  unsigned longest;
  size_t support;
  atomic_bool cut, doubtful;
  Lanes lanes;
  Finds finds[LANES];
  Walker *walkers; /* by thread */
};

/* A node being made. */
typedef struct {
  Walk *walk;
  Walker *walker;
  Finds *finds;
  const Sprout *sprout;
  const Word *cover;
  Prospect prospect;
} Visit;

static size_t support_for(const Walk *walk, unsigned size) {
  return MAX(walk->support, quest_support(walk->sample, walk->quest, size));
}

/* A part that could be a rule by itself stands in for its extensions, unless they rule out enough
 * of its negatives to pay for their literals. */
static uint32_t worthwhile_growth(const Walk *walk, const Body *part, uint32_t most) {
  const Subject *subject = &walk->sample->subjects.items[part->traits.subject];
  if (part->traits.mentions == subject->required && part->traits.supplies == subject->outputs &&
      part->traits.waiting == RUNS_ALONE)
    while (most && !quest_pays(walk->sample, walk->quest, part->tally.fp, most))
      most--;
  return most;
}

static void record(const Visit *visit, const Sprout *child, const Word *cover, Prospect *prospect) {
  const Walk *walk = visit->walk;
  if (!sprout_is_part(walk->sample, child))
    return;
  Body part = sprout_body(walk->sample, child, cover, prospect->tally);
  prospect->spare = worthwhile_growth(walk, &part, prospect->spare);
  bool compares_forms = walk->quest->ties || walk->quest->strict;
  if (compares_forms || stock_wants(walk->parts, &part)) {
    part.identity = rule_identity(&child->draft.rule);
    finds_add(walk->sample, visit->finds, &part);
  }
}

static void add_branch(const Visit *visit, const Move *move, const Sprout *child, const Word *cover,
                       Prospect prospect) {
  Walk *walk = visit->walk;
  Walker *walker = visit->walker;
  const Rule *rule = &child->draft.rule;
  if (!prospect.spare || rule->variables == rule->head.arity ||
      prospect.tally.tp < support_for(walk, rule_size(rule)))
    return;
  if (rule->length >= walk->longest) {
    atomic_store_explicit(&walk->cut, true, memory_order_relaxed);
    return;
  }
  /* The first branch inherits the most moves, so it should have the least room to use them. */
  uint64_t rank = (uint64_t)!child->ready << 62 | (uint64_t)move->fresh << 56 |
                  (uint64_t)MIN(prospect.tally.tp, 1U << 31) << 24 | walker->branches.count;
  VEC_PUSH(walker->branches, (Branch){*move, prospect, walker->covers.count, rank});
  VEC_APPEND(walker->covers, cover, walk->sample->words);
}

/* A literal that holds on every binding, and binds no output of the head, changes nothing unless a
 * later one reads its new variables. Without it the part is equivalent, and smaller. */
static bool is_idle(const Visit *visit, const Move *move) {
  return move->known && !visit->walk->quest->strict && !(move->uses & ~visit->sprout->draft.safe);
}

static Measure measure_move(const Visit *visit, const Move *move, const Sprout *child,
                            Tally *tally) {
  const Rule *rule = &child->draft.rule;
  size_t support = support_for(visit->walk, rule_size(rule) - 1);
  if (tally->tp < support)
    return TOO_RARE;
  if (!child->testable)
    return DOUBTFUL;
  return move->known ? TOTAL : probe_test(&visit->walker->probe, rule, support, tally);
}

static void try_move(const Visit *visit, Move *move) {
  Sprout child;
  sprout_extend(visit->walk->sample, visit->sprout, move, &child);
  Prospect prospect = {visit->prospect.tally, child.owed, visit->prospect.spare - 1};
  Measure measure = measure_move(visit, move, &child, &prospect.tally);
  if (measure == TOO_RARE)
    return;
  const Word *cover = measure == MEASURED ? visit->walker->probe.cover : visit->cover;
  move->known |= measure == TOTAL;
  move->cover = prospect.tally.tp;
  if (child.ready && measure == DOUBTFUL)
    visit->walk->doubtful = true;
  else if (child.ready && !is_idle(visit, move))
    record(visit, &child, cover, &prospect);
  else if (child.ready && !(prospect.owed = child.draft.used & ~visit->sprout->draft.used))
    return;
  add_branch(visit, move, &child, cover, prospect);
}

static int compare_branches(const void *a, const void *b) {
  uint64_t x = ((const Branch *)a)->rank, y = ((const Branch *)b)->rank;
  return COMPARE(x, y);
}

static Fork *pack(const Visit *visit) {
  Walker *walker = visit->walker;
  size_t count = walker->branches.count, words = visit->walk->sample->words;
  size_t moves = count + walker->moves.count;
  VEC_SORT(walker->branches, compare_branches);
  Node *node = reallocate(NULL, 1,
                          sizeof(Node) + moves * sizeof(Move) +
                              count * (words * sizeof(Word) + sizeof(Prospect)));
  *node = (Node){{.branches = count}, *visit->sprout, moves, .moves = (Move *)(node + 1)};
  node->covers = (Word *)(node->moves + moves);
  node->prospects = (Prospect *)(node->covers + count * words);
  for (size_t i = 0; i < count; i++) {
    const Branch *branch = &walker->branches.items[i];
    node->moves[i] = branch->move;
    node->prospects[i] = branch->prospect;
    memcpy(node->covers + i * words, walker->covers.items + branch->cover, words * sizeof(Word));
  }
  for (size_t i = count; i < moves; i++)
    node->moves[i] = walker->moves.items[i - count];
  return &node->fork;
}

/* A move that is tried and is no branch can go: no part that is wanted has it and more besides. */
static Fork *visit_node(const Visit *visit, long *steps) {
  Walker *walker = visit->walker;
  const Sprout *sprout = visit->sprout;
  const Rule *rule = &sprout->draft.rule;
  size_t kept = 0, support = support_for(visit->walk, rule_size(rule) - 1);
  walker->probe.part.steps = STEPS_PER_MOVE * (long)walker->moves.count;
  bindings_load(&walker->probe.part, sprout->subject, rule, sprout->settled, visit->cover);
  walker->branches.count = walker->covers.count = 0;
  VEC_EACH (move, walker->moves)
    if (move->cover < support || run_stopped(visit->walk->sample->run))
      continue;
    else if (sprout_accepts(visit->walk->sample, sprout, move))
      try_move(visit, move);
    else
      walker->moves.items[kept++] = *move;
  walker->moves.count = kept;
  *steps += walker->probe.part.steps;
  RUN_COUNT(visit->walk->sample->run, nodes, 1);
  return walker->branches.count ? pack(visit) : NULL;
}

static Fork *descend(void *data, Turn *turn, const Fork *fork, size_t branch) {
  Walk *walk = data;
  Walker *walker = &walk->walkers[turn->worker];
  const Node *parent = (const Node *)fork;
  Sprout sprout;
  sprout_extend(walk->sample, &parent->sprout, &parent->moves[branch], &sprout);
  sprout.owed = parent->prospects[branch].owed;
  size_t first = pruning_on(walk->sample->run, PRUNE_SIBLINGS) ? branch : 0;
  walker->moves.count = 0;
  sprout_follow(walk->sample, &walker->scratch, &parent->sprout, &sprout, parent->moves + first,
                parent->move_count - first, &walker->moves);
  const Word *cover = parent->covers + branch * walk->sample->words;
  return visit_node(
      &(Visit){walk, walker, &walk->finds[turn->lane], &sprout, cover, parent->prospects[branch]},
      &turn->steps);
}

static Fork *root(Walk *walk, size_t index) {
  const Sample *sample = walk->sample;
  const Subject *subject = &sample->subjects.items[index];
  Walker *walker = walk->walkers;
  Sprout sprout;
  sprout_start(sample, index, &sprout);
  const Moves *opening = &space_opening(sample->space, &sprout.draft)->moves;
  walker->moves.count = 0;
  VEC_APPEND(walker->moves, opening->items, subject->max_body ? opening->count : 0);
  Prospect prospect = {sample_tally(sample, subject->examples, sample->all), 0, subject->max_body};
  return visit_node(&(Visit){walk, walker, walk->finds, &sprout, subject->examples, prospect},
                    &(long){0});
}

Walk *walk_new(Sample *sample, const Quest *quest, Stock *parts, unsigned longest, size_t support) {
  Walk *walk = NEW(Walk, 1);
  *walk = (Walk){sample,
                 quest,
                 parts,
                 longest,
                 support,
                 .lanes = {sample->run, descend, .data = walk},
                 .walkers = NEW(Walker, (size_t)sample->run->options.threads)};
  for (long i = 0; i < sample->run->options.threads; i++)
    walk->walkers[i].probe = probe_new(sample, 0);
  for (size_t subject = 0; subject < sample->subjects.count; subject++)
    lanes_add_root(&walk->lanes, root(walk, subject));
  stock_take(parts, walk->finds);
  return walk;
}

void walk_free(Walk *walk) {
  if (!walk)
    return;
  for (long i = 0; i < walk->sample->run->options.threads; i++) {
    Walker *walker = &walk->walkers[i];
    probe_free(&walker->probe);
    space_scratch_free(&walker->scratch);
    VEC_FREE(walker->moves);
    VEC_FREE(walker->branches);
    VEC_FREE(walker->covers);
  }
  for (size_t lane = 0; lane < LANES; lane++)
    finds_free(&walk->finds[lane]);
  lanes_free(&walk->lanes);
  free(walk->walkers);
  free(walk);
}

long walk_step(Walk *walk) {
  long steps = lanes_round(&walk->lanes);
  for (size_t lane = 0; lane < LANES; lane++)
    stock_take(walk->parts, &walk->finds[lane]);
  return steps;
}

bool walk_finished(const Walk *walk) { return lanes_finished(&walk->lanes); }
WalkNotes walk_notes(const Walk *walk) { return (WalkNotes){walk->cut, walk->doubtful}; }
