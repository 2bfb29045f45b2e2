/* A node evaluates the moves that it accepts, and branches on those that may grow further. A later
 * branch drops an earlier one's move, whose subtree holds every part that has it.
 *
 * A move's `cover` is the most positives that it can keep, and `known` marks it as total. */
#include "search/noisy/list_parts.h"

#include "base/numbers.h"
#include "search/noisy/cut_points.h"
#include "search/noisy/extension_coverage.h"
#include "search/noisy/lanes.h"
#include "search/noisy/partial_body.h"

enum { STEPS_PER_MOVE = 4 };

typedef struct {
  CoverCounts tally;
  VarSet owed;
  uint32_t spare; /* the most literals that are worth adding */
} Prospect;

typedef struct {
  Fork fork;
  PartialBody partial;
  size_t move_count;
  Move *moves; /* the branches come first */
  Prospect *prospects;
  Word *covers;
} PartNode;

typedef struct {
  Move move;
  Prospect prospect;
  size_t cover; /* an offset */
  uint64_t rank;
} PartBranch;

typedef struct {
  ExtensionTester tester;
  SpaceScratch scratch;
  Moves moves, cuts;
  VEC(PartBranch) branches;
  VEC(Word) covers;
} PartWorker;

struct PartLister {
  Sample *sample;
  const Cutoff *cutoff;
  BodyPool *parts;
  unsigned longest;
  size_t support;
  atomic_bool cut, doubtful;
  Lanes lanes;
  BodyBatch batch[LANES];
  PartWorker *walkers; /* by thread */
};

/* A node being made. */
typedef struct {
  PartLister *lister;
  PartWorker *walker;
  BodyBatch *batch;
  const PartialBody *partial;
  const Word *cover;
  Prospect prospect;
} PartVisit;

static size_t support_for(const PartLister *lister, unsigned size) {
  return MAX(lister->support, cutoff_support(lister->sample, lister->cutoff, size));
}

/* A part that could be a rule by itself stands in for its extensions, unless they rule out enough
 * of its negatives to pay for their literals. */
static uint32_t worthwhile_growth(const PartLister *lister, const Body *part, uint32_t most) {
  const HeadPattern *head = &lister->sample->heads.items[part->traits.head];
  if (part->traits.mentions == head->required && part->traits.supplies == head->outputs &&
      part->traits.waiting == RUNS_ALONE)
    while (most && !cutoff_pays(lister->sample, lister->cutoff, part->tally.fp, most))
      most--;
  return most;
}

static void record(const PartVisit *visit, const PartialBody *child, const Word *cover,
                   Prospect *prospect) {
  const PartLister *lister = visit->lister;
  if (!partial_body_is_part(lister->sample, child))
    return;
  Body part = partial_body_body(lister->sample, child, cover, prospect->tally);
  prospect->spare = worthwhile_growth(lister, &part, prospect->spare);
  bool compares_forms = lister->cutoff->ties || lister->cutoff->strict;
  if (compares_forms || body_pool_wants(lister->parts, &part)) {
    part.identity = rule_identity(&child->draft.rule);
    body_batch_add(lister->sample, visit->batch, &part);
  }
}

static void add_branch(const PartVisit *visit, const Move *move, const PartialBody *child,
                       const Word *cover, Prospect prospect) {
  PartLister *lister = visit->lister;
  PartWorker *walker = visit->walker;
  const Rule *rule = &child->draft.rule;
  if (!prospect.spare || rule->variables == rule->head.arity ||
      prospect.tally.tp < support_for(lister, rule_size(rule)))
    return;
  if (rule->length >= lister->longest) {
    atomic_store_explicit(&lister->cut, true, memory_order_relaxed);
    return;
  }
  /* The first branch inherits the most moves, so it should have the least room to use them. */
  uint64_t rank = (uint64_t)!child->ready << 62 | (uint64_t)move->fresh << 56 |
                  (uint64_t)MIN(prospect.tally.tp, 1U << 31) << 24 | walker->branches.count;
  VEC_PUSH(walker->branches, (PartBranch){*move, prospect, walker->covers.count, rank});
  VEC_APPEND(walker->covers, cover, lister->sample->words);
}

/* A literal that holds on every binding, and binds no output of the head, changes nothing unless a
 * later one reads its new variables. Without it the part is equivalent, and smaller. */
static bool is_idle(const PartVisit *visit, const Move *move) {
  return move->known && !visit->lister->cutoff->strict && !visit->partial->draft.unread &&
         !(move->uses & ~visit->partial->draft.safe);
}

static Measure measure_move(const PartVisit *visit, const Move *move, const PartialBody *child,
                            CoverCounts *tally) {
  const Rule *rule = &child->draft.rule;
  size_t support = support_for(visit->lister, rule_size(rule) - 1);
  if (tally->tp < support)
    return TOO_RARE;
  if (!child->testable)
    return DOUBTFUL;
  return move->known ? TOTAL : test_extension(&visit->walker->tester, rule, support, tally);
}

static void try_move(const PartVisit *visit, Move *move) {
  PartialBody child;
  partial_body_extend(visit->lister->sample, visit->partial, move, &child);
  Prospect prospect = {visit->prospect.tally, child.owed, visit->prospect.spare - 1};
  Measure measure = measure_move(visit, move, &child, &prospect.tally);
  if (measure == TOO_RARE)
    return;
  const Word *cover = measure == MEASURED ? visit->walker->tester.cover : visit->cover;
  move->known |= measure == TOTAL;
  move->cover = prospect.tally.tp;
  if (child.ready && measure == DOUBTFUL)
    visit->lister->doubtful = true;
  else if (child.ready && !is_idle(visit, move))
    record(visit, &child, cover, &prospect);
  else if (child.ready && !(prospect.owed = child.draft.used & ~visit->partial->draft.used))
    return;
  add_branch(visit, move, &child, cover, prospect);
}

/* Returns whether the move is dealt with. If not, a longer body may yet give it numbers. */
static bool try_thresholds(const PartVisit *visit, const Move *loose) {
  PartWorker *walker = visit->walker;
  bool complete = all_cut_points(&walker->tester.part, loose, &walker->cuts);
  VEC_EACH (cut, walker->cuts)
    try_move(visit, cut);
  if (!complete)
    visit->lister->doubtful = true;
  return complete;
}

static int compare_branches(const void *a, const void *b) {
  uint64_t x = ((const PartBranch *)a)->rank, y = ((const PartBranch *)b)->rank;
  return COMPARE(x, y);
}

static Fork *pack(const PartVisit *visit) {
  PartWorker *walker = visit->walker;
  size_t count = walker->branches.count, words = visit->lister->sample->words;
  size_t moves = count + walker->moves.count;
  VEC_SORT(walker->branches, compare_branches);
  PartNode *node = reallocate(NULL, 1,
                              sizeof(PartNode) + moves * sizeof(Move) +
                                  count * (words * sizeof(Word) + sizeof(Prospect)));
  *node = (PartNode){{.branches = count}, *visit->partial, moves, .moves = (Move *)(node + 1)};
  node->covers = (Word *)(node->moves + moves);
  node->prospects = (Prospect *)(node->covers + count * words);
  for (size_t i = 0; i < count; i++) {
    const PartBranch *branch = &walker->branches.items[i];
    node->moves[i] = branch->move;
    node->prospects[i] = branch->prospect;
    memcpy(node->covers + i * words, walker->covers.items + branch->cover, words * sizeof(Word));
  }
  for (size_t i = count; i < moves; i++)
    node->moves[i] = walker->moves.items[i - count];
  return &node->fork;
}

/* A move that is tried and is no branch can go: no part that is wanted has it and more besides. */
static Fork *visit_node(const PartVisit *visit, long *steps) {
  PartWorker *walker = visit->walker;
  const PartialBody *partial = visit->partial;
  const Rule *rule = &partial->draft.rule;
  size_t kept = 0, support = support_for(visit->lister, rule_size(rule) - 1);
  walker->tester.part.steps = STEPS_PER_MOVE * (long)walker->moves.count;
  part_bindings_load(&walker->tester.part, partial->head, rule, partial->settled, visit->cover);
  walker->branches.count = walker->covers.count = 0;
  VEC_EACH (move, walker->moves)
    if (move->cover < support || run_stopped(visit->lister->sample->run))
      continue;
    else if (!partial_body_accepts(visit->lister->sample, partial, move) ||
             (move_is_loose(visit->lister->sample->space, move) && !try_thresholds(visit, move)))
      walker->moves.items[kept++] = *move;
    else if (!move_is_loose(visit->lister->sample->space, move))
      try_move(visit, move);
  walker->moves.count = kept;
  *steps += walker->tester.part.steps;
  RUN_COUNT(visit->lister->sample->run, nodes, 1);
  return walker->branches.count ? pack(visit) : NULL;
}

static Fork *descend(void *data, Turn *turn, const Fork *fork, size_t branch) {
  PartLister *lister = data;
  PartWorker *walker = &lister->walkers[turn->worker];
  const PartNode *parent = (const PartNode *)fork;
  PartialBody partial;
  partial_body_extend(lister->sample, &parent->partial, &parent->moves[branch], &partial);
  partial.owed = parent->prospects[branch].owed;
  size_t first = pruning_on(lister->sample->run, PRUNE_SIBLINGS) ? branch : 0;
  walker->moves.count = 0;
  partial_body_follow(lister->sample, &walker->scratch, &parent->partial, &partial,
                      parent->moves + first, parent->move_count - first, &walker->moves);
  const Word *cover = parent->covers + branch * lister->sample->words;
  return visit_node(&(PartVisit){lister, walker, &lister->batch[turn->lane], &partial, cover,
                                 parent->prospects[branch]},
                    &turn->steps);
}

static Fork *root(PartLister *lister, size_t index) {
  const Sample *sample = lister->sample;
  const HeadPattern *head = &sample->heads.items[index];
  PartWorker *walker = lister->walkers;
  PartialBody partial;
  partial_body_start(sample, index, &partial);
  const Moves *opening = &space_opening(sample->space, &partial.draft)->moves;
  walker->moves.count = 0;
  VEC_APPEND(walker->moves, opening->items, head->max_body ? opening->count : 0);
  Prospect prospect = {sample_tally(sample, head->examples, sample->all), 0, head->max_body};
  return visit_node(&(PartVisit){lister, walker, lister->batch, &partial, head->examples, prospect},
                    &(long){0});
}

PartLister *part_lister_new(Sample *sample, const Cutoff *cutoff, BodyPool *parts, unsigned longest,
                            size_t support) {
  PartLister *lister = NEW(PartLister, 1);
  *lister = (PartLister){sample,
                         cutoff,
                         parts,
                         longest,
                         support,
                         .lanes = {sample->run, descend, .data = lister},
                         .walkers = NEW(PartWorker, (size_t)sample->run->options.threads)};
  for (long i = 0; i < sample->run->options.threads; i++)
    lister->walkers[i].tester = extension_tester_new(sample, 0);
  for (size_t head = 0; head < sample->heads.count; head++)
    lanes_add_root(&lister->lanes, root(lister, head));
  body_pool_take(parts, lister->batch);
  return lister;
}

void part_lister_free(PartLister *lister) {
  if (!lister)
    return;
  for (long i = 0; i < lister->sample->run->options.threads; i++) {
    PartWorker *walker = &lister->walkers[i];
    extension_tester_free(&walker->tester);
    space_scratch_free(&walker->scratch);
    VEC_FREE(walker->moves);
    VEC_FREE(walker->cuts);
    VEC_FREE(walker->branches);
    VEC_FREE(walker->covers);
  }
  for (size_t lane = 0; lane < LANES; lane++)
    body_batch_free(&lister->batch[lane]);
  lanes_free(&lister->lanes);
  free(lister->walkers);
  free(lister);
}

long part_lister_step(PartLister *lister) {
  long steps = lanes_round(&lister->lanes);
  for (size_t lane = 0; lane < LANES; lane++)
    body_pool_take(lister->parts, &lister->batch[lane]);
  return steps;
}

bool part_lister_finished(const PartLister *lister) { return lanes_finished(&lister->lanes); }
PartOmissions part_lister_omissions(const PartLister *lister) {
  return (PartOmissions){lister->cut, lister->doubtful};
}
