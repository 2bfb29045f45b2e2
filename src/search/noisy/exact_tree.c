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
  VEC_FREE(worker->part_branches);
  VEC_FREE(worker->selection_branches);
  VEC_FREE(worker->covers);
  free(worker->cover);
  free(worker->spare);
}

void exact_tree_free(ExactTree *tree) {
  for (long i = 0; i < tree->workers->sample->run->options.threads; i++)
    worker_free(&tree->workers[i]);
  for (size_t slot = 0; slot < TURN_SLOTS; slot++)
    body_batch_free(&tree->found[slot]);
  driver_free(&tree->driver);
  free(tree->workers);
}

static SearchNode *expand_and_count(void *data, Turn *turn, const SearchNode *parent,
                                    size_t branch) {
  ExactTree *tree = data;
  ExactWorker *worker = &tree->workers[turn->thread];
  worker->turn = turn;
  worker->cutoff.ceiling = turn->bound;
  worker->steps = worker->tester.part.steps = worker->ascent.steps = 0;
  SearchNode *node = tree->expand(worker, parent, branch);
  turn->work += worker->sample->run->tuning.exact_step *
                (worker->steps + worker->tester.part.steps + worker->ascent.steps);
  return node;
}

void exact_tree_start(ExactTree *tree, ExactExpand expand, size_t roots) {
  driver_free(&tree->driver);
  tree->driver = (Driver){tree->workers->sample->run, tree, .expand = expand_and_count};
  tree->expand = expand;
  tree->cut = false;
  tree->bound = 0;
  driver_start(&tree->driver, roots);
}

long exact_tree_round(ExactTree *tree, const Cutoff *cutoff, Bodies *found) {
  const Run *run = tree->driver.run;
  for (long i = 0; i < run->options.threads; i++)
    tree->workers[i].cutoff = *cutoff;
  for (BodyBatch *batch = tree->found; batch < tree->found + TURN_SLOTS; batch++) {
    batch->bodies.count = 0;
    arena_clear(&batch->arena);
  }
  tree->driver.bound = cutoff->ceiling;
  long work = driver_round(&tree->driver);
  for (size_t slot = 0; slot < tree->driver.turns; slot++)
    VEC_APPEND(*found, tree->found[slot].bodies.items, tree->found[slot].bodies.count);
  return work / run->tuning.exact_step;
}
