/* A depth-first search over partial bodies. A node evaluates each move that can come next, and
 * branches on those that may grow further.
 *
 * A move's `cover` is the most positives that a body with it can cover, and `known` says that it
 * holds on every binding of the body. Both stay true of longer bodies. */
#include "search/noisy/exact_tree.h"

#include "base/numbers.h"
#include "search/noisy/cut_points.h"
#include "search/noisy/partial_body.h"
#include "search/proof_scope.h"
#include "search/renaming.h"

enum { STEPS_PER_NODE = 40 };

/* What is known of a body before it is extended. */
typedef struct {
  CoverCounts tally;
  VarSet needed;  /* as in PartialBody */
  uint32_t spare; /* the most literals that are worth adding */
} PartGrowth;

typedef struct PartBranch {
  Move move;
  PartGrowth growth;
  size_t cover; /* an offset */
  uint64_t rank;
} PartBranch;

typedef struct {
  SearchNode tree;
  PartialBody partial;
  const Word *cover;
  MoveIndex index;
  PartBranch *branches;
  Word *covers;
  size_t move_count;
  Move *moves; /* those of the branches come first */
} PartNode;

/* A node being made. */
typedef struct {
  ExactWorker *worker;
  PartialBody partial;
  const Word *cover;
  PartGrowth growth;
  MoveIndex index;
} PartVisit;

/* PRUNE_DOMINANCE: a part that could be a rule by itself can replace an extension in any join,
 * unless the extension rules out enough of its negatives to pay for the added literals. */
static uint32_t worthwhile_growth(const ExactWorker *worker, const Body *part, uint32_t most) {
  const HeadPattern *head = &worker->sample->heads.items[part->traits.head];
  if (part->traits.mentions == head->required && part->traits.supplies == head->outputs &&
      part->traits.waiting == RUNS_ALONE)
    while (most && !cutoff_pays(worker->sample, &worker->cutoff, part->tally.fp, most))
      most--;
  return most;
}

static void record(ExactWorker *worker, const PartialBody *child, const Word *cover,
                   PartGrowth *growth) {
  if (!partial_body_is_part(worker->sample, child))
    return;
  Body part = partial_body_body(worker->sample, child, cover, growth->tally);
  uint32_t spare = worthwhile_growth(worker, &part, growth->spare);
  count_pruned(worker->sample->run, PRUNE_DOMINANCE, growth->spare && !spare);
  growth->spare = spare;
  if (worker->cutoff.ties || worker->cutoff.strict || body_pool_wants(worker->tree->pool, &part)) {
    part.identity = rule_identity(&child->draft.rule);
    exact_report(worker, &part);
  }
}

static void add_branch(ExactWorker *worker, const Move *move, const PartialBody *child,
                       const Word *cover, PartGrowth growth) {

  const Rule *rule = &child->draft.rule;
  if (!growth.spare || rule->variables == rule->head.arity ||
      growth.tally.tp < cutoff_support(worker->sample, &worker->cutoff, rule_size(rule)))
    return;
  if (rule->length >= worker->tree->longest) {
    worker->turn->tally.cut = true;
    return;
  }
  /* Literals that add variables come first, so that a test's subtree has only tests, and no join is
   * made again for each set of those. The first branch inherits the most moves, so otherwise it
   * should have the least room to use them. */
  uint64_t rank = (uint64_t)child->ready << 62 | (uint64_t)(MAX_ARITY - move->fresh) << 56 |
                  (uint64_t)MIN(growth.tally.tp, 1U << 31) << 24 | worker->part_branches.count;
  VEC_PUSH(worker->part_branches, (PartBranch){*move, growth, worker->covers.count, rank});
  VEC_APPEND(worker->covers, cover, worker->sample->words);
}

/* PRUNE_IDLE: a literal that holds on every binding of a negative rules out none until a later one
 * reads its new variables. Unless it binds an output of the head, reads a result of arithmetic or
 * brings a variable within Aleph's depth, the part is smaller without it, and covers the same
 * negatives and at least the same positives. */
static bool is_idle(const PartVisit *visit, const Move *move, ExtensionResult measure) {
  const ExactWorker *worker = visit->worker;
  const Space *space = worker->sample->space;
  const Draft *draft = &visit->partial.draft;
  if (!(measure == TOTAL || worker->tester.spares_negatives) || worker->cutoff.strict ||
      !pruning_on(worker->sample->run, PRUNE_IDLE))
    return false;
  bool lessens_depth = space->task->limits.max_depth &&
                       literal_may_bind(space, &move->literal, ~rule_inputs(space, &draft->rule));
  return pruned_if(worker->sample->run, PRUNE_IDLE,
                   !draft->unread && !(move->uses & ~draft->safe) && !lessens_depth);
}

static ExtensionResult measure_move(const PartVisit *visit, const Move *move,
                                    const PartialBody *child, CoverCounts *tally) {
  const Rule *rule = &child->draft.rule;
  size_t support = cutoff_support(visit->worker->sample, &visit->worker->cutoff, rule->length);
  if (tally->tp < support)
    return TOO_RARE;
  if (!child->testable)
    return DOUBTFUL;
  return move->known ? TOTAL : test_extension(&visit->worker->tester, rule, support, tally);
}

static void try_move(const PartVisit *visit, Move *move) {
  PartialBody child;
  partial_body_extend(visit->worker->sample, &visit->partial, move, &child);
  PartGrowth growth = {visit->growth.tally, child.needed, visit->growth.spare - 1};
  ExtensionResult measure = measure_move(visit, move, &child, &growth.tally);
  if (pruned_if(visit->worker->sample->run, PRUNE_SUPPORT, measure == TOO_RARE)) {
    move->cover = 0;
    return;
  }
  /* Such a body may be a part, but says nothing of its extensions. */
  if (measure == FLOUNDERING) {
    if (child.ready)
      record(visit->worker, &child, visit->worker->tester.cover, &growth);
    growth = (PartGrowth){visit->growth.tally, child.needed, visit->growth.spare - 1};
    move->cover = growth.tally.tp;
    add_branch(visit->worker, move, &child, visit->cover, growth);
    return;
  }
  const Word *cover = measure == MEASURED ? visit->worker->tester.cover : visit->cover;
  move->known |= measure == TOTAL;
  move->cover = growth.tally.tp;
  if (child.ready && measure == DOUBTFUL)
    visit->worker->turn->tally.doubtful = true;
  else if (child.ready && !is_idle(visit, move, measure))
    record(visit->worker, &child, cover, &growth);
  else if (child.ready && !(growth.needed = child.draft.used & ~visit->partial.draft.used))
    return;
  add_branch(visit->worker, move, &child, cover, growth);
}

/* Returns whether the move is dealt with. If not, a longer body may yet give it numbers. */
static bool try_thresholds(const PartVisit *visit, const Move *loose) {
  ExactWorker *worker = visit->worker;
  assert(visit->partial.listable == visit->partial.draft.rule.length);
  /* A rule that Prolog cannot run makes the search strict. */
  bool guards = worker->cutoff.strict && worker->sample->space->task->prolog;
  bool complete = all_cut_points(worker->tester.part, loose, guards, &worker->cuts);
  VEC_EACH (cut, worker->cuts)
    try_move(visit, cut);
  if (!complete)
    visit->worker->turn->tally.doubtful = true;
  return complete;
}

static int compare_branches(const void *a, const void *b) {
  uint64_t x = ((const PartBranch *)a)->rank, y = ((const PartBranch *)b)->rank;
  return COMPARE(x, y);
}

static SearchNode *pack(const PartVisit *visit) {
  ExactWorker *worker = visit->worker;
  size_t count = worker->part_branches.count, moves = count + worker->moves.count;
  VEC_SORT(worker->part_branches, compare_branches);
  PartNode node = {{.branches = count},
                   visit->partial,
                   visit->cover,
                   visit->index,
                   NODE_COPY(worker, worker->part_branches.items, count),
                   NODE_COPY(worker, worker->covers.items, worker->covers.count),
                   moves,
                   arena_allocate(worker->turn->arena, moves, sizeof(Move))};
  for (size_t i = 0; i < moves; i++)
    node.moves[i] = i < count ? node.branches[i].move : worker->moves.items[i - count];
  move_index_fill(&node.index, worker->turn->arena, node.moves, moves);
  return NODE_COPY(worker, &node, 1);
}

/* Each body's bindings are those of its parent, extended. */
static void load_body(ExactWorker *worker, const PartialBody *partial, const Word *cover) {
  ExtensionTester *tester = &worker->tester;
  size_t level = partial->draft.rule.length;
  extension_tester_load(tester, level, partial->head, &partial->draft.rule, partial->listable,
                        cover, level ? tester->levels[level - 1] : NULL);
}

/* What is left to load depends on the thread's last job, and so is not counted. */
static void load_path(ExactWorker *worker, const PartNode *node) {
  const PartNode *path[MAX_BODY + 1];
  size_t length = node->partial.draft.rule.length, level = 0;
  for (size_t i = length + 1; i--; node = (const PartNode *)node->tree.parent)
    path[i] = node;
  while (level <= length &&
         extension_tester_keep(&worker->tester, level, path[level]->partial.head,
                               &path[level]->partial.draft.rule, path[level]->cover))
    level++;
  long steps = worker->tester.steps;
  for (; level <= length; level++)
    load_body(worker, &path[level]->partial, path[level]->cover);
  worker->tester.steps = steps;
}

/* Returns whether the move stays for the subtree. One that has been tried stays only as a branch,
 * since otherwise no wanted part has it and more besides. */
static bool visit_move(const PartVisit *visit, Move *move) {
  const Sample *sample = visit->worker->sample;
  if (!partial_body_accepts(sample, &visit->partial, move))
    return true;
  if (move_is_loose(sample->space, move))
    return !try_thresholds(visit, move);
  try_move(visit, move);
  return false;
}

/* Merging the inputs of two literals makes them one call, whose answers Aleph's recall limits. */
static bool limits_recall(const Task *task) {
  VEC_EACH (signature, task->signatures)
    if (signature->recall)
      return true;
  return false;
}

/* PRUNE_FUNCTIONAL: two variables that are equal in every binding of a positive can be merged in
 * any extension. That loses no positive, gains no negative, and saves a variable. */
static bool has_equal_variables(const PartVisit *visit) {
  const ExactWorker *worker = visit->worker;
  const Space *space = worker->sample->space;
  const Draft *draft = &visit->partial.draft;
  PartBindings *part = worker->tester.part;
  if (worker->cutoff.strict || worker->cutoff.ties || !visit->partial.ready ||
      !pruning_on(worker->sample->run, PRUNE_FUNCTIONAL))
    return false;
  EACH_BIT (second, draft->used & ~rule_head_vars(&draft->rule))
    EACH_BIT (first, draft->used & low_bits(second))
      if (draft->types[first] == draft->types[second] && part_bindings_agree(part, first, second) &&
          space_merges(space, draft->types[first]))
        return !limits_recall(space->task);
  return false;
}

/* PRUNE_HEAD: a rule has a literal that binds each of these, unless a recursive part does. So there
 * is no rule if the root finds all such literals too rare. */
static VarSet outputs_to_bind(const Sample *sample, size_t index) {
  const HeadPattern *head = &sample->heads.items[index];
  bool recursive_parts = task_subspaces(sample->space->task) & SUBSPACE_RECURSIVE_PARTS;
  return pruning_on(sample->run, PRUNE_HEAD) && !recursive_parts ? head->outputs & head->required
                                                                 : 0;
}

/* The row sets that its tests will ask of a base are not counted there, and take about as long as
 * the base itself did. */
static void charge_row_sets(ExactWorker *worker) {
  const ExtensionTester *tester = &worker->tester;
  bool has_test = false;
  VEC_EACH (branch, worker->part_branches)
    has_test |= !branch->move.fresh;
  if (has_test && !tester->row_sets[tester->level].parent)
    worker->steps += tester->steps;
}

static SearchNode *visit_node(const PartVisit *visit) {
  ExactWorker *worker = visit->worker;
  const PartialBody *partial = &visit->partial;
  const Rule *rule = &partial->draft.rule;
  Run *run = worker->sample->run;
  size_t kept = 0, support = cutoff_support(worker->sample, &worker->cutoff, rule->length);
  worker->steps += STEPS_PER_MOVE * (long)worker->moves.count;
  load_body(worker, partial, visit->cover);
  if (worker->moves.count && pruned_if(run, PRUNE_FUNCTIONAL, has_equal_variables(visit)))
    return NULL;
  worker->part_branches.count = worker->covers.count = 0;
  VarSet lacking = rule->length ? 0 : outputs_to_bind(worker->sample, partial->head);
  VEC_EACH (move, worker->moves) {
    if (move->cover < support || run_stopped(run))
      continue;
    if (visit_move(visit, move))
      worker->moves.items[kept++] = *move;
    if (lacking && move->cover)
      lacking &= ~literal_may_bind(worker->sample->space, &move->literal, lacking);
  }
  worker->moves.count = kept;
  worker->turn->tally.nodes++;
  charge_row_sets(worker);
  return worker->part_branches.count && !pruned_if(run, PRUNE_HEAD, lacking) ? pack(visit) : NULL;
}

static SearchNode *visit_root(ExactWorker *worker, size_t index) {
  const Sample *sample = worker->sample;
  Body empty = body_empty(sample, index);
  PartVisit visit = {
      worker, .cover = empty.cover, {empty.tally, 0, sample->heads.items[index].max_body}};
  partial_body_start(sample, index, &visit.partial, &worker->moves);
  return visit_node(&visit);
}

/* A node has only the cut points that it needs itself, so it says nothing of other thresholds. */
static Word thresholds_of(const Space *space, const Rule *rule) {
  Word thresholds = 0;
  for (size_t i = 0; space->extended && i < rule->length; i++)
    thresholds |= (Word)is_threshold(database_predicate(space->database, &rule->body[i])) << i;
  return thresholds;
}

static bool is_open_to_copies(const Space *space, const BodyCopies *copies, Move *move) {
  if (space->extended && is_threshold(database_predicate(space->database, &move->literal)))
    return true;
  for (size_t i = 0; i < copies->count; i++) {
    const Move *original = original_move(space, &copies->items[i], move->literal);
    if (!original)
      return false;
    move->cover = MIN(move->cover, original->cover);
  }
  return true;
}

static void drop_renamed_moves(ExactWorker *worker, const BodyCopies *copies) {
  size_t kept = 0;
  if (!copies->count)
    return;
  worker->steps += (long)(copies->count * worker->moves.count);
  VEC_EACH (move, worker->moves)
    if (is_open_to_copies(worker->sample->space, copies, move))
      worker->moves.items[kept++] = *move;
  count_pruned(worker->sample->run, PRUNE_RENAMING, worker->moves.count - kept);
  worker->moves.count = kept;
}

SearchNode *expand_part(ExactWorker *worker, const SearchNode *parent, size_t branch) {
  const Sample *sample = worker->sample;
  const PartNode *node = (const PartNode *)parent;
  worker->moves.count = 0;
  if (!node)
    return visit_root(worker, branch);
  const PartBranch *taken = &node->branches[branch];
  PartVisit visit = {worker, .cover = node->covers + taken->cover, taken->growth};
  partial_body_extend(sample, &node->partial, &taken->move, &visit.partial);
  visit.partial.needed = taken->growth.needed;
  /* PRUNE_SIBLINGS: an earlier branch has listed every part that has its move. */
  size_t first = pruning_on(sample->run, PRUNE_SIBLINGS) ? branch : 0;
  count_pruned(sample->run, PRUNE_SIBLINGS, first);
  visit.index = (MoveIndex){&node->index, .first_allowed = first};
  const Rule *rule = &visit.partial.draft.rule;
  BodyCopies copies;
  worker->steps += STEPS_PER_NODE;
  if (pruned_if(sample->run, PRUNE_RENAMING,
                !find_copies(sample->space, rule, &visit.index, thresholds_of(sample->space, rule),
                             &copies)))
    return NULL;
  partial_body_follow(sample, &worker->scratch, &node->partial, &visit.partial, node->moves + first,
                      node->move_count - first, &worker->moves);
  drop_renamed_moves(worker, &copies);
  load_path(worker, node);
  return visit_node(&visit);
}
