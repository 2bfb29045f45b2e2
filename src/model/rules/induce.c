/* From targets to goals, and from the graph that meets them to classes.
 *
 * A target's classes are learned in order, as in RIPPER: each has a goal, judged on the rows of the
 * classes not yet learned, and holds where its output does and no earlier class. The last class
 * holds where no other does. So exactly one holds for any row, whatever its cells are. */
#include "model/rules/inputs.h"

#include "model/classes.h"
#include "model/rules/rule_pruning.h"
#include "model/rules/value_sets.h"
#include "model/score/risk_factors.h"
#include "model/simplify.h"

/* As --structure lists them. */
typedef enum { FREE, FLAT, CHAIN, BLOCKS, LAYERS } Structure;

/* With more classes, ordering them by trial would take longer than learning them. */
enum { MOST_CLASSES_TRIED = 12 };
/* With more, the sets of values for them all would crowd out the other tests. */
enum { MOST_CLASSES_GROUPED = 64 };

typedef struct {
  uint32_t predicate; /* NO_CONCEPT for a label's no */
  const TargetClass *about;
} OrderedClass;

typedef struct {
  VEC(OrderedClass) order;
  bool may_swap; /* its two classes may change places, if the rules are then shorter */
  TargetClasses about;
} OrderedTarget;

/* Some targets that one search learns. */
typedef struct {
  OrderedTarget *targets;
  size_t count;
  double effort_share; /* of the usual work */
  SizeBounds bounds;   /* on the whole model, once they are in it */
} LearningStage;

typedef struct {
  Run *run;
  const Dataset *dataset;
  const Word *training;
  Model *model;
  Inputs inputs;
  OrderedTarget *targets;
  size_t target_count;
} Learner;

static void swap_classes(OrderedTarget *target, size_t a, size_t b) {
  OrderedClass first = target->order.items[a];
  target->order.items[a] = target->order.items[b];
  target->order.items[b] = first;
}

/* The model lists the classes by their values, and a yes before its no. */
static void add_classes(Learner *learner, OrderedTarget *target) {
  const TargetClasses *about = &target->about;
  VEC_EACH (class, about->classes)
    VEC_PUSH(target->order, (OrderedClass){NO_CONCEPT, class});
  for (size_t listed = 0; listed < (about->is_label ? 1 : about->classes.count); listed++)
    VEC_EACH (class, target->order)
      if (class->about->place == listed)
        class->predicate = model_class(learner->model, about->column->name, class->about->value);
}

/* The rows of the classes from `first` on. */
static OutputGoal goal_among(Learner *learner, const OrderedTarget *target, size_t first) {
  size_t words = learner->inputs.problem.words;
  OutputGoal goal = {.judged = inputs_new_set(&learner->inputs),
                     .wanted = inputs_new_set(&learner->inputs),
                     .copies = 1,
                     .either_sign = target->may_swap};
  for (size_t i = first; i < target->order.count; i++)
    bitset_or(goal.judged, goal.judged, target->order.items[i].about->rows, words);
  memcpy(goal.wanted, target->order.items[first].about->rows, words * sizeof(Word));
  goal.count = bitset_count(goal.judged, words);
  return goal;
}

static void group_values(Learner *learner) {
  size_t classes = 0;
  for (const OrderedTarget *target = learner->targets;
       target < learner->targets + learner->target_count; target++) {
    const Word *judged = goal_among(learner, target, 0).judged;
    size_t count = target->order.count == 2 ? 1 : target->order.count;
    for (size_t i = 0; i < count && classes++ < MOST_CLASSES_GROUPED; i++)
      inputs_add_value_sets(&learner->inputs, learner->dataset, judged,
                            target->order.items[i].about->rows);
  }
}

/* Of the classes from `first` on, the one that is cheapest to tell from the others. */
static size_t cheapest_class(Learner *learner, const OrderedTarget *target, size_t first) {
  Problem *problem = &learner->inputs.problem;
  double costs[MOST_CLASSES_TRIED];
  OutputGoal goal = goal_among(learner, target, first);
  goal.either_sign = true;
  problem->goals.count = 0;
  for (size_t i = first; i < target->order.count; i++) {
    goal.wanted = target->order.items[i].about->rows;
    VEC_PUSH(problem->goals, goal);
  }
  estimate_goals(learner->run, problem, costs);
  size_t cheapest = 0;
  for (size_t i = 1; i < problem->goals.count; i++)
    cheapest = costs[i] < costs[cheapest] ? i : cheapest;
  return first + cheapest;
}

/* The last class has no rules of its own, so it is not the positive one, or a rare one. */
static void order_classes(Learner *learner, OrderedTarget *target) {
  size_t count = target->order.count, next = target->about.named;
  swap_classes(target, 0, target->about.positive);
  for (; count <= MOST_CLASSES_TRIED && next + 2 < count; next++)
    swap_classes(target, next, cheapest_class(learner, target, next));
  if (target->about.is_label || next + 2 > count)
    return;
  double first = target->order.items[count - 2].about->weight;
  double last = target->order.items[count - 1].about->weight;
  if (last < RARE_SHARE * (first + last))
    swap_classes(target, count - 2, count - 1);
  target->may_swap = count == 2 && fmin(first, last) >= RARE_SHARE * (first + last) &&
                     !learner->inputs.problem.flat;
}

/* Gives a name to "none of these classes" where that is shorter than repeating the list. */
static void shorten_guards(Model *model, Conditions *guards, size_t uses) {
  /* A name for every second class costs the least. */
  if (guards->count < 3 || (guards->count - 1) * uses <= guards->count + 1)
    return;
  uint32_t predicate = model_invent(model);
  model_add_rule(model, predicate, guards->items, guards->count);
  guards->items[0] = concept_condition(predicate, false);
  guards->count = 1;
}

static void define_classes(Emitter *emitter, const OrderedTarget *target, size_t output) {
  Conditions guards = {0};
  for (size_t i = 0; i + 1 < target->order.count; i++) {
    uint32_t predicate = target->order.items[i].predicate;
    emitter_define(emitter, output + i, predicate, &guards);
    VEC_PUSH(guards, concept_condition(predicate, true));
    if (!emitter->flat)
      shorten_guards(emitter->model, &guards, target->order.count - i - 1);
  }
  if (VEC_LAST(target->order).predicate != NO_CONCEPT)
    model_add_rule(emitter->model, VEC_LAST(target->order).predicate, guards.items, guards.count);
  VEC_FREE(guards);
}

static void choose_shorter_classes(const LearningStage *stage, Problem *problem, Graph *graph) {
  size_t output = 0;
  for (OrderedTarget *target = stage->targets; target < stage->targets + stage->count;
       output += target++->order.count - 1)
    if (target->may_swap && graph_shorter_negated(graph, output)) {
      OutputGoal *goal = &problem->goals.items[output];
      swap_classes(target, 0, 1);
      graph->outputs.items[output] ^= 1;
      bitset_minus(goal->wanted, goal->judged, goal->wanted, problem->words);
    }
}

static void define_targets(const Learner *learner, const LearningStage *stage, Graph *graph,
                           Model *model) {
  const OrderedTarget *end = stage->targets + stage->count, *target;
  size_t output;
  Emitter emitter;
  emitter_open(&emitter, model, graph, &learner->inputs.meanings, learner->inputs.problem.flat);
  for (target = stage->targets, output = 0; target < end; output += target++->order.count - 1)
    if (target->order.count > 1)
      emitter_offer(&emitter, output, target->order.items->predicate);
  for (target = stage->targets, output = 0; target < end; output += target++->order.count - 1)
    define_classes(&emitter, target, output);
  emitter_close(&emitter);
}

static void finish_rules(Learner *learner, Model *model) {
  do
    model_simplify(model, &learner->inputs.coded);
  while (drop_redundant(model, learner->dataset, learner->training));
  state_sets_positively(&learner->inputs, learner->dataset, model);
  model_simplify(model, &learner->inputs.coded);
  if (learner->run->options.max_body)
    model_limit_bodies(model, (size_t)learner->run->options.max_body);
  else if (!learner->inputs.problem.flat)
    model_find_choices(model);
}

/* Of the finished model, if this graph were the stage's. */
static SizeBounds size_with(Learner *learner, const LearningStage *stage, Graph *graph) {
  Model copy = {0};
  VEC_EACH (predicate, learner->model->concepts) {
    uint32_t index = model_concept(&copy, predicate->name);
    VEC_EACH (rule, predicate->rules)
      model_add_rule(&copy, index, rule->body.items, rule->body.count);
  }
  define_targets(learner, stage, graph, &copy);
  finish_rules(learner, &copy);
  SizeBounds size = {.literals = (double)model_size(&copy)};
  VEC_EACH (index, copy.printed)
    size.rules += (double)copy.concepts.items[*index].rules.count;
  model_free(&copy);
  return size;
}

static bool has_outputs(const Graph *graph) {
  VEC_EACH (output, graph->outputs)
    if (*output != WIRE_FALSE)
      return true;
  return false;
}

/* The search only estimates a printed size, so the rules themselves decide when to stop. */
static void keep_to_bounds(Learner *learner, const LearningStage *stage, Problem *problem,
                           Graph *graph) {
  SizeBounds bounds = stage->bounds;
  while ((isfinite(bounds.literals) || isfinite(bounds.rules)) && has_outputs(graph)) {
    SizeBounds size = size_with(learner, stage, graph);
    if (!size_excess(size, bounds))
      return;
    SizeBounds shares = {bounds.literals / size.literals, bounds.rules / size.rules, 0};
    shrink_graph(learner->run, problem, shares, graph);
    choose_shorter_classes(stage, problem, graph);
  }
}

static void set_goals(Learner *learner, const LearningStage *stage) {
  Problem *problem = &learner->inputs.problem;
  problem->goals.count = 0;
  problem->bounds.body = (uint32_t)learner->run->options.max_body;
  for (const OrderedTarget *target = stage->targets; target < stage->targets + stage->count;
       target++)
    for (size_t i = 0; i + 1 < target->order.count; i++) {
      VEC_PUSH(problem->goals, goal_among(learner, target, i));
      /* A flat rule also has a guard for each earlier class. */
      if (problem->flat && problem->bounds.body)
        problem->bounds.body = MIN(problem->bounds.body, learner->run->options.max_body - i);
    }
}

/* Later rules see what the model predicts for these classes, as they will when it is used. */
static void offer_as_inputs(Learner *learner, const LearningStage *stage, Graph *graph) {
  size_t words = learner->inputs.problem.words;
  Word *outputs = NEW(Word, graph->outputs.count * words), *rows = outputs;
  set_goals(learner, stage);
  graph_output_rows(&learner->inputs.problem, graph, outputs);
  for (const OrderedTarget *target = stage->targets; target < stage->targets + stage->count;
       target++)
    for (size_t i = 0; i + 1 < target->order.count; i++, rows += words) {
      for (size_t earlier = 1; earlier <= i; earlier++)
        bitset_minus(rows, rows, rows - earlier * words, words);
      Condition holds = concept_condition(target->order.items[i].predicate, false);
      memcpy(inputs_add(&learner->inputs, holds, true)->rows, rows, words * sizeof *rows);
    }
  free(outputs);
}

/* Sets `graph` to the stage's rules, and adds them to the model. */
static void learn_stage(Learner *learner, const LearningStage *stage, Graph *graph) {
  Run *run = learner->run;
  Inputs *inputs = &learner->inputs;
  Arena arena = {0};
  double *weights = training_weights(run, learner->dataset, learner->training,
                                     weighs_classes(&run->options) ? &stage->targets->about : NULL);
  inputs->weights = weights;
  set_goals(learner, stage);
  align_cut_points(run, inputs, learner->dataset);
  Problem problem = inputs->problem;
  if (weights)
    problem = problem_weighted(run, &problem, weights, learner->dataset->table->rows, &arena);
  /* Placing thresholds by the real rows alone would undo what distillation smoothed. */
  bool distilled = search_graph(run, &problem, stage->effort_share, graph);
  if (!distilled)
    place_thresholds(run, inputs, learner->dataset, graph);
  choose_shorter_classes(stage, &problem, graph);
  keep_to_bounds(learner, stage, &problem, graph);
  define_targets(learner, stage, graph, learner->model);
  arena_free(&arena);
  free(weights);
}

/* Each target but a label needs a rule, of one literal at least. */
static size_t least_size(const OrderedTarget *targets, size_t count) {
  size_t size = 0;
  for (size_t t = 0; t < count; t++)
    size += !targets[t].about.is_label;
  return size;
}

/* What the first `done` targets may use of a bound, which is 0 if there is none. */
static double share_of_bound(const Learner *learner, long bound, size_t done) {
  double spare = (double)bound - (double)least_size(learner->targets, learner->target_count);
  return !bound ? INFINITY
                : (double)least_size(learner->targets, done) +
                      floor(spare * (double)done / (double)learner->target_count);
}

/* Learns a block of targets, and lets later rules use them if it `feeds_later`. Classes have other
 * weights in each target, so then each has a search of its own. */
static void learn_block(Learner *learner, OrderedTarget *targets, size_t first, size_t count,
                        double effort_share, bool feeds_later) {
  const Options *options = &learner->run->options;
  size_t together = weighs_classes(options) ? 1 : count, stages = count / together;
  Graph *graphs = NEW(Graph, stages);
  LearningStage stage = {.count = together,
                         .effort_share = effort_share / pow((double)stages, 0.7)};
  for (size_t i = 0; i < stages; i++) {
    size_t done = first + (i + 1) * together;
    stage.targets = targets + done - together;
    stage.bounds.literals = share_of_bound(learner, options->max_literals, done);
    stage.bounds.rules = share_of_bound(learner, options->max_rules, done);
    learn_stage(learner, &stage, &graphs[i]);
  }
  for (size_t i = 0; i < stages; i++) {
    stage.targets = targets + first + i * together;
    if (feeds_later)
      offer_as_inputs(learner, &stage, &graphs[i]);
    graph_free(&graphs[i]);
  }
  free(graphs);
}

/* A first prediction of every class, under invented names. */
static void learn_first_layer(Learner *learner) {
  OrderedTarget *drafts = duplicate(learner->targets, learner->target_count, sizeof *drafts);
  for (OrderedTarget *draft = drafts; draft < drafts + learner->target_count; draft++) {
    draft->order.items = duplicate(draft->order.items, draft->order.count, sizeof(OrderedClass));
    VEC_EACH (class, draft->order)
      class->predicate = model_invent(learner->model);
  }
  learn_block(learner, drafts, 0, learner->target_count, 0.5, true);
  for (size_t t = 0; t < learner->target_count; t++)
    VEC_FREE(drafts[t].order);
  free(drafts);
}

static void learn_in_blocks(Learner *learner, Structure structure) {
  size_t count = learner->target_count;
  size_t block = structure == CHAIN    ? 1
                 : structure == BLOCKS ? (size_t)round(sqrt((double)count))
                                       : count;
  double share = structure == LAYERS ? 0.5 : pow((double)block / (double)count, 0.7);
  if (structure == LAYERS)
    learn_first_layer(learner);
  for (size_t first = 0; first < count; first += block)
    learn_block(learner, learner->targets, first, MIN(block, count - first), share,
                first + block < count);
}

static bool check_bounds(const Learner *learner) {
  const Options *options = &learner->run->options;
  if (options->compress && options->max_rules)
    return run_fail(learner->run, LAKATOS_BAD_USAGE,
                    "--compress adds rules for what it invents, so it cannot keep to --max-rules");
  long least = (long)least_size(learner->targets, learner->target_count);
  bool few_rules = options->max_rules && options->max_rules < least;
  if (few_rules || (options->max_literals && options->max_literals < least))
    return run_fail(learner->run, LAKATOS_BAD_USAGE, "these targets need --max-%s %ld or more",
                    few_rules ? "rules" : "literals", least);
  for (size_t t = 0; options->structure != FREE && t < learner->target_count; t++)
    if (options->max_body && options->max_body + 1 < (long)learner->targets[t].order.count)
      return run_fail(learner->run, LAKATOS_BAD_USAGE,
                      "a rule for '%s' must exclude %zu other classes, which --max-body %ld allows "
                      "only with concepts; raise it, or use --structure free",
                      learner->targets[t].about.column->name, learner->targets[t].order.count - 1,
                      options->max_body);
  return true;
}

bool induce_model(Run *run, const Dataset *dataset, const Word *training, Model *model) {
  Learner learner = {run, dataset, training, model, .target_count = dataset->targets.count};
  learner.targets = NEW(OrderedTarget, learner.target_count);
  inputs_build(run, &learner.inputs, dataset, training, model);
  learner.inputs.problem.flat = run->options.structure != FREE;
  learner.inputs.problem.bounds = (SizeBounds){INFINITY, INFINITY, 0};
  for (size_t t = 0; t < learner.target_count; t++) {
    learner.targets[t].about =
        target_classes_new(run, dataset, t, training, learner.inputs.problem.words);
    add_classes(&learner, &learner.targets[t]);
  }
  bool valid = check_class_options(run, dataset) && check_bounds(&learner);
  if (valid) {
    group_values(&learner);
    for (size_t t = 0; t < learner.target_count; t++)
      order_classes(&learner, &learner.targets[t]);
    learn_in_blocks(&learner, (Structure)run->options.structure);
    finish_rules(&learner, model);
    model_number_concepts(model);
  }
  for (size_t t = 0; t < learner.target_count; t++) {
    VEC_FREE(learner.targets[t].order);
    target_classes_free(&learner.targets[t].about);
  }
  free(learner.targets);
  inputs_free(&learner.inputs);
  if (valid)
    add_risk_factors(run, dataset, training, model);
  return valid;
}
