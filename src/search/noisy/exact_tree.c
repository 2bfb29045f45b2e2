#include "search/noisy/exact_tree.h"

void exact_tree_init(ExactTree *tree, Sample *sample) {
  *tree = (ExactTree){.workers = NEW(ExactWorker, (size_t)sample->run->options.threads)};
  for (long i = 0; i < sample->run->options.threads; i++)
    tree->workers[i] = (ExactWorker){tree, sample, .tester = extension_tester_new(sample, 0),
                                     .cover = sample_set(sample), sample_set(sample)};
}

static void worker_free(ExactWorker *worker) {
  extension_tester_free(&worker->tester);
  dual_ascent_free(&worker->ascent);
  space_scratch_free(&worker->scratch);
  VEC_FREE(worker->moves);
  VEC_FREE(worker->cuts);
  VEC_FREE(worker->chosen);
  VEC_FREE(worker->candidates);
  VEC_FREE(worker->others);
  VEC_FREE(worker->keys);
  VEC_FREE(worker->order);
  VEC_FREE(worker->counts);
  VEC_FREE(worker->prices);
  VEC_FREE(worker->part_branches);
  VEC_FREE(worker->selection_branches);
  VEC_FREE(worker->covers);
  free(worker->cover);
  free(worker->spare);
}

void exact_tree_free(ExactTree *tree) {
  for (long i = 0; i < tree->workers->sample->run->options.threads; i++)
    worker_free(&tree->workers[i]);
  arena_free(&tree->found);
  driver_free(&tree->driver);
  free(tree->workers);
}

static SearchNode *expand_and_count(void *data, Turn *turn, const SearchNode *parent,
                                    size_t branch) {
  ExactTree *tree = data;
  ExactWorker *worker = &tree->workers[turn->thread];
  worker->turn = turn;
  worker->cutoff.ceiling = turn->bound;
  worker->steps = worker->tester.steps = worker->ascent.steps = 0;
  SearchNode *node = tree->expand(worker, parent, branch);
  turn->work += worker->sample->run->tuning.exact_step *
                (worker->steps + worker->tester.steps + worker->ascent.steps);
  return node;
}

void exact_tree_start(ExactTree *tree, ExactExpand expand, size_t roots) {
  const Sample *sample = tree->workers->sample;
  for (uint32_t i = 0; i < tree->given->count; i++)
    tree->given->items[i]->place = i;
  driver_free(&tree->driver);
  tree->driver = (Driver){sample->run, sample->space->database, tree, .expand = expand_and_count};
  tree->expand = expand;
  tree->cut = false;
  tree->bound = 0;
  driver_start(&tree->driver, roots);
}

void exact_report(ExactWorker *worker, const Body *body) {
  Turn *turn = worker->turn;
  TURN_REPORT(turn, body, 1);
  TURN_REPORT(turn, body->cover, body->cover ? worker->sample->words : 0);
  TURN_REPORT(turn, body->literals, body->literals ? body->traits.length : 0);
  for (size_t i = 0; i < body->part_count; i++) {
    assert(worker->tree->given->items[body->parts[i]->place] == body->parts[i]);
    TURN_REPORT(turn, &body->parts[i]->place, 1);
  }
}

/* The pointers that were reported only say what follows. */
static Body *read_report(ExactTree *tree, size_t *at) {
  const Bytes *findings = &tree->driver.findings;
  Body *body = BYTES_TAKE(Body, findings, at, 1);
  body->cover = BYTES_TAKE(Word, findings, at, body->cover ? tree->workers->sample->words : 0);
  body->literals = BYTES_TAKE(Literal, findings, at, body->literals ? body->traits.length : 0);
  const Body **parts =
      body->parts ? arena_allocate(&tree->found, body->part_count, sizeof(Body *)) : NULL;
  for (size_t i = 0; i < body->part_count; i++)
    parts[i] = tree->given->items[*BYTES_TAKE(uint32_t, findings, at, 1)];
  body->parts = parts;
  assert(!body->same_cover && !body->definition && !body->clause);
  return body;
}

long exact_tree_round(ExactTree *tree, const Cutoff *cutoff, Bodies *found) {
  const Run *run = tree->driver.run;
  for (long i = 0; i < run->options.threads; i++)
    tree->workers[i].cutoff = *cutoff;
  arena_clear(&tree->found);
  tree->driver.bound = cutoff->ceiling;
  long work = driver_round(&tree->driver);
  tree->cut |= tree->driver.tally.cut;
  tree->doubtful |= tree->driver.tally.doubtful;
  RUN_COUNT(tree->driver.run, nodes, tree->driver.tally.nodes);
  for (size_t at = 0; at < tree->driver.findings.count;)
    VEC_PUSH(*found, read_report(tree, &at));
  return work / run->tuning.exact_step;
}
