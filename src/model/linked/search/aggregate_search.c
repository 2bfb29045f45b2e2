#include "model/linked/search/aggregate_search.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "model/linked/search/proposal_pool.h"
#include "runtime/threads.h"

enum { DEEPEST = 3, FEWEST_TO_SPLIT = 20, FEWEST_OF_A_CLASS = 4 };
/* How many aggregates are improved side by side, at an output's first root and at other nodes. */
enum { ROOT_WIDTH = 6, INNER_WIDTH = 3 };
/* For one output; it ends sooner after so many trees that do not pay for their bits. */
enum { MOST_TREES = 20, PATIENCE = 3 };
enum { SIMPLE_FOR_A_SCORE = 100 };
/* The sample has as many examples as have this many tuples, within these bounds. */
static const double TUPLES_SAMPLED = 3e6, SMALLEST_SAMPLE = 1000, LARGEST_SAMPLE = 12000;
static const double LEAST_ERROR_TO_SPLIT = 0.25;
static const double LEARNING_RATE = 0.6, LONGEST_STEP = 4;
/* For one output, at an effort of 1. */
static const double USUAL_STEPS = 3e9;
/* Of the time limit. The rest is for computing the columns and learning from them. */
static const double TIME_SHARE = 0.4;
/* One that a tree used comes before any that it did not. */
static const double USED_MERIT = 1e12;

/* One number to predict: a quantity, or the log-odds of one class against the others. */
typedef struct {
  double *truths, *scores; /* by example; a truth is NaN where it is unknown */
  bool is_quantity;
  double promise; /* what its last tree gained */
  size_t trees, idle_trees;
} BoostedOutput;

typedef struct {
  const FullSchema *full;
  const Dataset *dataset;
  SplitNode everyone;
  JoinPaths paths;
  ProposalPool pool;
  VEC(BoostedOutput) outputs;
  FoundAggregates found;
  double budget;       /* in steps */
  double seconds_kept; /* of the time limit, for the learner */
} Booster;

static Run *run_of(const Booster *booster) { return booster->full->bound.database->run; }

static Numbers members(const Word *set, size_t rows, bool wanted) {
  Numbers listed = {0};
  for (uint32_t row = 0; row < rows; row++)
    if (bitset_has(set, row) == wanted)
      VEC_PUSH(listed, row);
  return listed;
}

/* A class that is rare in the table is less so in the sample, or it could teach little. */
static Numbers sample_examples(const Booster *booster, const Numbers *training) {
  double tuples = 0;
  VEC_EACH (path, booster->paths)
    tuples += path->tuples_each;
  double size = fmax(SMALLEST_SAMPLE, fmin(LARGEST_SAMPLE, TUPLES_SAMPLED / tuples)) *
                fmax(1, sqrt(run_of(booster)->options.effort));
  const Column *target = dataset_target(booster->dataset, 0);
  size_t classes = target_is_quantity(target) ? 0 : target->values.count;
  double *counts = NEW(double, classes + 1);
  VEC_EACH (row, *training)
    counts[classes ? column_code(target, *row) : 0]++;
  Random random = {(uint64_t)run_of(booster)->options.seed};
  Numbers sample = {0};
  VEC_EACH (row, *training) {
    double alike = counts[classes ? column_code(target, *row) : 0];
    double chance = fmax(size / (double)training->count, size / 4 / (double)(classes + 1) / alike);
    if (random_fraction(&random) < chance)
      VEC_PUSH(sample, *row);
  }
  free(counts);
  return sample;
}

static double weight_of(const Booster *booster, uint32_t row) {
  return booster->dataset->weights ? booster->dataset->weights[row] : 1;
}

/* `code` is 0 for a quantity, which is scaled to a variance of 1. */
static void add_output(Booster *booster, const Column *target, uint32_t code) {
  const Numbers *rows = &booster->everyone.rows;
  BoostedOutput output = {NEW(double, rows->count), NEW(double, rows->count), .is_quantity = !code};
  double count = 0, sum = 0, squares = 0;
  for (size_t i = 0; i < rows->count; i++) {
    uint32_t own = column_code(target, rows->items[i]);
    double truth = !code ? column_number(target, rows->items[i])
                   : own ? (double)(own == code)
                         : NAN;
    output.truths[i] = isfinite(truth) ? truth : NAN;
    count += isfinite(truth);
    sum += isfinite(truth) ? truth : 0;
  }
  double mean = sum / count;
  for (size_t i = 0; i < rows->count; i++)
    squares += isnan(output.truths[i]) ? 0 : pow(output.truths[i] - mean, 2);
  for (size_t i = 0; i < rows->count; i++)
    if (code)
      output.scores[i] = log(mean / (1 - mean));
    else
      output.truths[i] = (output.truths[i] - mean) / sqrt(squares / count);
  output.promise = code ? 4 * squares : count;
  if (squares > 0 && (!code || target->values.count == 2 || sum >= FEWEST_OF_A_CLASS))
    VEC_PUSH(booster->outputs, output);
  else {
    free(output.truths);
    free(output.scores);
  }
}

static void add_outputs(Booster *booster) {
  for (size_t t = 0; t < booster->dataset->targets.count; t++) {
    const Column *target = dataset_target(booster->dataset, t);
    if (target_is_quantity(target))
      add_output(booster, target, 0);
    else
      for (uint32_t code = 1; code <= target->values.count - (target->values.count == 2); code++)
        add_output(booster, target, code);
  }
}

static void add_example(SplitNode *node, uint32_t example, uint32_t row, LossTerms errors) {
  VEC_PUSH(node->examples, example);
  VEC_PUSH(node->rows, row);
  VEC_PUSH(node->errors, errors);
}

static void node_free(SplitNode *node) {
  VEC_FREE(node->examples);
  VEC_FREE(node->rows);
  VEC_FREE(node->errors);
}

/* A quantity's loss is that of a normal error, with the variance that is left. */
static SplitNode root_of(const Booster *booster, const BoostedOutput *output) {
  SplitNode root = {0};
  double squares = 0;
  for (uint32_t i = 0; i < booster->everyone.rows.count; i++) {
    if (isnan(output->truths[i]))
      continue;
    uint32_t row = booster->everyone.rows.items[i];
    double predicted = output->is_quantity ? output->scores[i] : 1 / (1 + exp(-output->scores[i]));
    double error = output->truths[i] - predicted, weight = weight_of(booster, row);
    double curvature = output->is_quantity ? 1 : fmax(predicted * (1 - predicted), 1e-3);
    add_example(&root, i, row, (LossTerms){weight * error, weight * curvature});
    squares += error * error;
  }
  double variance = output->is_quantity ? fmax(squares / (double)root.errors.count, 1e-4) : 1;
  VEC_EACH (errors, root.errors)
    *errors = (LossTerms){errors->residual / variance, errors->weight / variance};
  return root;
}

static void record(Booster *booster, const JudgedProposal *judged, bool is_used) {
  const PathAggregate *proposal = &judged->proposal;
  FoundAggregate found = {proposal->aggregate, proposal_bits(booster->full, proposal),
                          judged->merit + (is_used ? USED_MERIT : 0)};
  drop_unread_steps(proposal->path, &found.aggregate);
  if (found.aggregate.join.count)
    VEC_PUSH(booster->found, found);
}

static void update_leaf(BoostedOutput *output, const SplitNode *leaf) {
  LossTerms sum = {0};
  VEC_EACH (errors, leaf->errors)
    sum = (LossTerms){sum.residual + errors->residual, sum.weight + errors->weight};
  double step = LEARNING_RATE * newton_step(sum);
  VEC_EACH (example, leaf->examples)
    output->scores[*example] +=
        output->is_quantity ? step : fmax(-LONGEST_STEP, fmin(LONGEST_STEP, step));
}

static void split_node(const Booster *booster, const SplitNode *node, const JudgedProposal *by,
                       SplitNode sides[2]) {
  VariantMaker maker = {booster->full, node, .arena = NULL};
  const double *values = proposal_values(&maker, &by->proposal);
  for (size_t i = 0; i < node->examples.count; i++)
    add_example(&sides[is_low(by->split, values[i])], node->examples.items[i], node->rows.items[i],
                node->errors.items[i]);
  variant_maker_free(&maker);
}

static bool has_work_left(const Booster *booster) {
  return booster->pool.steps < booster->budget && !run_stopped(run_of(booster));
}

static bool has_time_left(const Booster *booster) {
  return run_seconds_left(run_of(booster)) >= booster->seconds_kept;
}

/* A split needs errors of both signs to part. */
static bool may_gain(const SplitNode *node) {
  double rising = 0, falling = 0;
  VEC_EACH (errors, node->errors)
    *(errors->residual > 0 ? &rising : &falling) += fabs(errors->residual);
  return node->examples.count >= FEWEST_TO_SPLIT && fmin(rising, falling) > LEAST_ERROR_TO_SPLIT;
}

/* Returns the merit of its splits. The root is split even at a loss, so that the next tree differs.
 */
static double grow(Booster *booster, BoostedOutput *output, SplitNode *node, size_t depth) {
  JudgedProposals best = {0};
  if (!depth || (depth < DEEPEST && may_gain(node) && has_time_left(booster) &&
                 !run_stopped(run_of(booster)))) {
    choose_probes(node);
    best = pool_search(&booster->pool, node, depth || output->trees ? INNER_WIDTH : ROOT_WIDTH);
  }
  double merit = best.count ? best.items->merit : 0;
  VEC_EACH (judged, best)
    if (judged->merit > 0 || !depth)
      record(booster, judged, judged == best.items && merit > 0);
  if (best.count && (merit > 0 || !depth)) {
    SplitNode sides[2] = {0};
    split_node(booster, node, best.items, sides);
    size_t below = merit > 0 ? depth + 1 : DEEPEST;
    merit += fmax(0, grow(booster, output, &sides[0], below));
    merit += fmax(0, grow(booster, output, &sides[1], below));
  } else
    update_leaf(output, node);
  VEC_FREE(best);
  node_free(node);
  return merit;
}

/* Every output gets a tree before any gets another. */
static BoostedOutput *next_output(const Booster *booster) {
  BoostedOutput *best = NULL;
  size_t patience = booster->outputs.count > 1 ? 1 : PATIENCE;
  VEC_EACH (output, booster->outputs)
    if (output->idle_trees < patience && output->trees < MOST_TREES &&
        (!best ||
         (!output->trees != !best->trees ? !output->trees : output->promise > best->promise)))
      best = output;
  return best;
}

/* A score gains from many weak aggregates that no tree would reach. */
static void record_simple_ones(Booster *booster) {
  VEC_EACH (output, booster->outputs) {
    SplitNode root = root_of(booster, output);
    JudgedProposals best =
        pool_best(&booster->pool, &root, SIMPLE_FOR_A_SCORE / booster->outputs.count);
    VEC_EACH (judged, best)
      record(booster, judged, false);
    VEC_FREE(best);
    node_free(&root);
  }
}

/* One such column can serve every class, which a tree for one class cannot know. */
static void record_commonest_labels(Booster *booster) {
  VEC_EACH (path, booster->paths)
    VEC_EACH (cell, path->cells)
      if (path->chain && !cell->ordered && cell->count > 2 && row_is_at_end(path, cell->cell.row) &&
          booster->full->bound.columns.items[cell->cell.column].is_label) {
        Aggregate commonest = {.function = AGGREGATE_COMMONEST,
                               .join = path->tuples.join,
                               .row = cell->cell.row,
                               .value = cell->cell.column};
        record(booster, &(JudgedProposal){{path, commonest, .text = NAN}, .merit = 0}, true);
      }
}

static void boost(Booster *booster) {
  for (BoostedOutput *output; (output = next_output(booster)) && has_work_left(booster);
       output->trees++) {
    if (!has_time_left(booster)) {
      run_note(run_of(booster), "the search for aggregates ended early, to leave time for the "
                                "model; a longer --timeout may find more");
      return;
    }
    SplitNode root = root_of(booster, output);
    output->promise = grow(booster, output, &root, 0);
    output->idle_trees += output->promise <= 0;
  }
}

typedef struct {
  Booster *booster;
  Numbers unknown;
} PathJob;

static void fill_path(void *data, size_t index, size_t worker) {
  (void)worker;
  const PathJob *job = data;
  Booster *booster = job->booster;
  if (!run_stopped(run_of(booster)))
    path_fill(&booster->paths.items[index], booster->full, &booster->everyone.rows, &job->unknown);
}

static void prepare(Booster *booster, const Word *training) {
  Run *run = run_of(booster);
  size_t rows = booster->dataset->table->rows;
  Numbers known = members(training, rows, true);
  Text skipped = {0};
  booster->paths = find_paths(booster->full, &known, &skipped);
  text_shorten(&skipped, 200);
  if (skipped.count)
    run_note(run, "these joins reach too many rows, and are not searched: %s", skipped.items);
  Numbers sample = sample_examples(booster, &known);
  for (uint32_t i = 0; i < sample.count; i++)
    add_example(&booster->everyone, i, sample.items[i], (LossTerms){0});
  choose_probes(&booster->everyone);
  PathJob job = {booster, members(training, rows, false)};
  parallel_for(run, booster->paths.count, fill_path, &job);
  VEC_FREE(job.unknown);
  VEC_FREE(sample);
  VEC_FREE(known);
  VEC_FREE(skipped);
}

static int by_merit(const void *a, const void *b) {
  const FoundAggregate *first = a, *second = b;
  return first->merit != second->merit ? COMPARE(second->merit, first->merit)
                                       : COMPARE(first->bits, second->bits);
}

FoundAggregates search_aggregates(const FullSchema *full, const Dataset *dataset,
                                  const Word *training) {
  Booster booster = {full, dataset,
                     .budget = USUAL_STEPS * full->bound.database->run->options.effort};
  booster.seconds_kept = run_seconds_left(run_of(&booster)) * (1 - TIME_SHARE);
  prepare(&booster, training);
  if (!run_stopped(run_of(&booster))) {
    add_outputs(&booster);
    booster.budget *= sqrt((double)booster.outputs.count);
    pool_open(&booster.pool, full, &booster.paths, &booster.everyone);
    if (dataset_shape(run_of(&booster), dataset) == SHAPE_SCORE)
      record_simple_ones(&booster);
    record_commonest_labels(&booster);
    boost(&booster);
    pool_close(&booster.pool);
  }
  VEC_EACH (output, booster.outputs) {
    free(output->truths);
    free(output->scores);
  }
  VEC_EACH (path, booster.paths)
    path_free(path);
  VEC_FREE(booster.paths);
  VEC_FREE(booster.outputs);
  node_free(&booster.everyone);
  VEC_SORT(booster.found, by_merit);
  return booster.found;
}
