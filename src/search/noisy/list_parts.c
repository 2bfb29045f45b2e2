/* A depth-first search over partial bodies. A node evaluates each move that can come next, and
 * branches on those that may grow further.
 *
 * A move's `cover` is the most positives that a body with it can cover, and `known` says that it
 * holds on every binding of the body. Both stay true of longer bodies. */
#include "search/noisy/list_parts.h"

#include "base/numbers.h"
#include "search/driver.h"
#include "search/noisy/cut_points.h"
#include "search/noisy/extension_coverage.h"
#include "search/noisy/partial_body.h"

/* What is known of a body before it is extended. */
typedef struct {
  CoverCounts tally;
  VarSet needed;  /* as in PartialBody */
  uint32_t spare; /* the most literals that are worth adding */
} Growth;

typedef struct {
  TreeNode tree;
  PartialBody partial;
  size_t move_count;
  Move *moves; /* the branches come first */
  Growth *growths;
  Word *covers;
} PartNode;

typedef struct {
  Move move;
  Growth growth;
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
  atomic_bool cut, doubtful;
  Driver driver;
  BodyBatch batch[TURN_SLOTS];
  PartWorker *workers; /* by thread */
};

/* A node being made. */
typedef struct {
  PartLister *lister;
  PartWorker *worker;
  Turn *turn;
  const Cutoff *cutoff; /* with the turn's bound */
  const PartialBody *partial;
  const Word *cover;
  Growth growth;
} PartVisit;

/* PRUNE_DOMINANCE: a part that could be a rule by itself can replace an extension in any join,
 * unless the extension rules out enough of its negatives to pay for the added literals. */
static uint32_t worthwhile_growth(const PartVisit *visit, const Body *part, uint32_t most) {
  const PartLister *lister = visit->lister;
  const HeadPattern *head = &lister->sample->heads.items[part->traits.head];
  if (part->traits.mentions == head->required && part->traits.supplies == head->outputs &&
      part->traits.waiting == RUNS_ALONE)
    while (most && !cutoff_pays(lister->sample, visit->cutoff, part->tally.fp, most))
      most--;
  return most;
}

static void record(const PartVisit *visit, const PartialBody *child, const Word *cover,
                   Growth *growth) {
  PartLister *lister = visit->lister;
  if (!partial_body_is_part(lister->sample, child))
    return;
  Body part = partial_body_body(lister->sample, child, cover, growth->tally);
  uint32_t spare = worthwhile_growth(visit, &part, growth->spare);
  count_pruned(lister->sample->run, PRUNE_DOMINANCE, growth->spare && !spare);
  growth->spare = spare;
  bool compares_forms = lister->cutoff->ties || lister->cutoff->strict;
  if (compares_forms || body_pool_wants(lister->parts, &part)) {
    part.identity = rule_identity(&child->draft.rule);
    body_batch_add(lister->sample, &lister->batch[visit->turn->slot], &part);
  }
}

static void add_branch(const PartVisit *visit, const Move *move, const PartialBody *child,
                       const Word *cover, Growth growth) {
  PartLister *lister = visit->lister;
  PartWorker *worker = visit->worker;
  const Rule *rule = &child->draft.rule;
  if (!growth.spare || rule->variables == rule->head.arity ||
      growth.tally.tp < cutoff_support(lister->sample, visit->cutoff, rule_size(rule)))
    return;
  if (rule->length >= lister->longest) {
    atomic_store_explicit(&lister->cut, true, memory_order_relaxed);
    return;
  }
  /* The first branch inherits the most moves, so it should have the least room to use them. */
  uint64_t rank = (uint64_t)!child->ready << 62 | (uint64_t)move->fresh << 56 |
                  (uint64_t)MIN(growth.tally.tp, 1U << 31) << 24 | worker->branches.count;
  VEC_PUSH(worker->branches, (PartBranch){*move, growth, worker->covers.count, rank});
  VEC_APPEND(worker->covers, cover, lister->sample->words);
}

/* PRUNE_IDLE: a literal that holds on every binding changes nothing until a later one reads its new
 * variables, unless it binds an output of the head or reads a result of arithmetic. Without it the
 * part is equivalent, and smaller. */
static bool is_idle(const PartVisit *visit, const Move *move) {
  const Draft *draft = &visit->partial->draft;
  Run *run = visit->lister->sample->run;
  return move->known && !visit->cutoff->strict && pruning_on(run, PRUNE_IDLE) &&
         pruned_if(run, PRUNE_IDLE, !draft->unread && !(move->uses & ~draft->safe));
}

static Measure measure_move(const PartVisit *visit, const Move *move, const PartialBody *child,
                            CoverCounts *tally) {
  const Rule *rule = &child->draft.rule;
  size_t support = cutoff_support(visit->lister->sample, visit->cutoff, rule->length);
  if (tally->tp < support)
    return TOO_RARE;
  if (!child->testable)
    return DOUBTFUL;
  return move->known ? TOTAL : test_extension(&visit->worker->tester, rule, support, tally);
}

static void try_move(const PartVisit *visit, Move *move) {
  PartialBody child;
  partial_body_extend(visit->lister->sample, visit->partial, move, &child);
  Growth growth = {visit->growth.tally, child.needed, visit->growth.spare - 1};
  Measure measure = measure_move(visit, move, &child, &growth.tally);
  if (pruned_if(visit->lister->sample->run, PRUNE_SUPPORT, measure == TOO_RARE))
    return;
  const Word *cover = measure == MEASURED ? visit->worker->tester.cover : visit->cover;
  move->known |= measure == TOTAL;
  move->cover = growth.tally.tp;
  if (child.ready && measure == DOUBTFUL)
    visit->lister->doubtful = true;
  else if (child.ready && !is_idle(visit, move))
    record(visit, &child, cover, &growth);
  else if (child.ready && !(growth.needed = child.draft.used & ~visit->partial->draft.used))
    return;
  add_branch(visit, move, &child, cover, growth);
}

/* Returns whether the move is dealt with. If not, a longer body may yet give it numbers. */
static bool try_thresholds(const PartVisit *visit, const Move *loose) {
  PartWorker *worker = visit->worker;
  assert(visit->partial->listable == visit->partial->draft.rule.length);
  bool complete = all_cut_points(&worker->tester.part, loose, &worker->cuts);
  VEC_EACH (cut, worker->cuts)
    try_move(visit, cut);
  if (!complete)
    visit->lister->doubtful = true;
  return complete;
}

static int compare_branches(const void *a, const void *b) {
  uint64_t x = ((const PartBranch *)a)->rank, y = ((const PartBranch *)b)->rank;
  return COMPARE(x, y);
}

static TreeNode *pack(const PartVisit *visit) {
  PartWorker *worker = visit->worker;
  size_t count = worker->branches.count, words = visit->lister->sample->words;
  size_t moves = count + worker->moves.count;
  VEC_SORT(worker->branches, compare_branches);
  PartNode *node = arena_allocate(visit->turn->arena, 1,
                                  sizeof(PartNode) + moves * sizeof(Move) +
                                      count * (words * sizeof(Word) + sizeof(Growth)));
  *node = (PartNode){{.branches = count}, *visit->partial, moves, .moves = (Move *)(node + 1)};
  node->covers = (Word *)(node->moves + moves);
  node->growths = (Growth *)(node->covers + count * words);
  for (size_t i = 0; i < count; i++) {
    const PartBranch *branch = &worker->branches.items[i];
    node->moves[i] = branch->move;
    node->growths[i] = branch->growth;
    memcpy(node->covers + i * words, worker->covers.items + branch->cover, words * sizeof(Word));
  }
  for (size_t i = count; i < moves; i++)
    node->moves[i] = worker->moves.items[i - count];
  return &node->tree;
}

/* Returns whether the move stays for the subtree. One that has been tried stays only as a branch,
 * since otherwise no wanted part has it and more besides. */
static bool visit_move(const PartVisit *visit, Move *move) {
  const Sample *sample = visit->lister->sample;
  if (!partial_body_accepts(sample, visit->partial, move))
    return true;
  if (move_is_loose(sample->space, move))
    return !try_thresholds(visit, move);
  try_move(visit, move);
  return false;
}

static TreeNode *visit_node(const PartVisit *visit) {
  PartWorker *worker = visit->worker;
  const PartialBody *partial = visit->partial;
  const Rule *rule = &partial->draft.rule;
  size_t kept = 0, support = cutoff_support(visit->lister->sample, visit->cutoff, rule->length);
  worker->tester.part.steps = STEPS_PER_MOVE * (long)worker->moves.count;
  part_bindings_load(&worker->tester.part, partial->head, rule, partial->listable, visit->cover);
  worker->branches.count = worker->covers.count = 0;
  VEC_EACH (move, worker->moves)
    if (move->cover >= support && !run_stopped(visit->lister->sample->run) &&
        visit_move(visit, move))
      worker->moves.items[kept++] = *move;
  worker->moves.count = kept;
  visit->turn->work += visit->lister->sample->run->tuning.exact_step * worker->tester.part.steps;
  RUN_COUNT(visit->lister->sample->run, nodes, 1);
  return worker->branches.count ? pack(visit) : NULL;
}

static TreeNode *visit_child(PartVisit visit, const PartNode *parent, size_t branch) {
  const PartLister *lister = visit.lister;
  PartWorker *worker = visit.worker;
  PartialBody partial;
  partial_body_extend(lister->sample, &parent->partial, &parent->moves[branch], &partial);
  partial.needed = parent->growths[branch].needed;
  /* PRUNE_SIBLINGS: an earlier branch has listed every part that has its move. */
  size_t first = pruning_on(lister->sample->run, PRUNE_SIBLINGS) ? branch : 0;
  count_pruned(lister->sample->run, PRUNE_SIBLINGS, first);
  worker->moves.count = 0;
  partial_body_follow(lister->sample, &worker->scratch, &parent->partial, &partial,
                      parent->moves + first, parent->move_count - first, &worker->moves);
  visit.partial = &partial;
  visit.cover = parent->covers + branch * lister->sample->words;
  visit.growth = parent->growths[branch];
  return visit_node(&visit);
}

static TreeNode *visit_root(PartVisit visit, size_t index) {
  const Sample *sample = visit.lister->sample;
  const HeadPattern *head = &sample->heads.items[index];
  PartialBody partial;
  partial_body_start(sample, index, &partial);
  const Moves *opening = &space_opening(sample->space, &partial.draft)->moves;
  visit.worker->moves.count = 0;
  VEC_APPEND(visit.worker->moves, opening->items, head->max_body ? opening->count : 0);
  visit.partial = &partial;
  visit.cover = head->examples;
  visit.growth = (Growth){sample_tally(sample, head->examples, sample->all), 0, head->max_body};
  return visit_node(&visit);
}

static TreeNode *expand(void *data, Turn *turn, const TreeNode *parent, size_t branch) {
  PartLister *lister = data;
  Cutoff cutoff = *lister->cutoff;
  cutoff.ceiling = turn->bound;
  PartVisit visit = {lister, &lister->workers[turn->thread], turn, .cutoff = &cutoff};
  return parent ? visit_child(visit, (const PartNode *)parent, branch) : visit_root(visit, branch);
}

PartLister *part_lister_new(Sample *sample, const Cutoff *cutoff, BodyPool *parts,
                            unsigned longest) {
  PartLister *lister = NEW(PartLister, 1);
  *lister = (PartLister){sample,
                         cutoff,
                         parts,
                         longest,
                         .driver = {sample->run, lister, .expand = expand},
                         .workers = NEW(PartWorker, (size_t)sample->run->options.threads)};
  for (long i = 0; i < sample->run->options.threads; i++)
    lister->workers[i].tester = extension_tester_new(sample, 0);
  driver_start(&lister->driver, sample->heads.count);
  return lister;
}

void part_lister_free(PartLister *lister) {
  if (!lister)
    return;
  for (long i = 0; i < lister->sample->run->options.threads; i++) {
    PartWorker *worker = &lister->workers[i];
    extension_tester_free(&worker->tester);
    space_scratch_free(&worker->scratch);
    VEC_FREE(worker->moves);
    VEC_FREE(worker->cuts);
    VEC_FREE(worker->branches);
    VEC_FREE(worker->covers);
  }
  for (size_t slot = 0; slot < TURN_SLOTS; slot++)
    body_batch_free(&lister->batch[slot]);
  driver_free(&lister->driver);
  free(lister->workers);
  free(lister);
}

long part_lister_step(PartLister *lister) {
  lister->driver.bound = lister->cutoff->ceiling;
  long work = driver_round(&lister->driver);
  for (size_t slot = 0; slot < lister->driver.turns; slot++)
    body_pool_take(lister->parts, &lister->batch[slot]);
  return work / lister->sample->run->tuning.exact_step;
}

bool part_lister_finished(const PartLister *lister) { return driver_finished(&lister->driver); }
PartOmissions part_lister_omissions(const PartLister *lister) {
  return (PartOmissions){lister->cut, lister->doubtful};
}
