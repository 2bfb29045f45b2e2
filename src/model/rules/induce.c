/* From targets to goals, and from the graph that meets them to classes.
 *
 * A target's classes are learned in order, as in RIPPER: each has a goal, judged on the rows of the
 * classes not yet learned, and holds where its output does and no earlier class. The last class
 * holds where no other does. So exactly one holds for any row, whatever its cells are. */
#include "base/numbers.h"
#include "model/rules/inputs.h"

/* As --structure lists them. */
typedef enum { FREE, FLAT, CHAIN, BLOCKS, LAYERS } Structure;

/* With more classes, ordering them by trial would take longer than learning them. */
enum { MOST_CLASSES_TRIED = 12 };

typedef struct {
  uint32_t predicate; /* NO_CONCEPT for a label's no */
  Word *rows;
  size_t count;
} Class;
typedef VEC(Class) Classes;

typedef struct {
  Run *run;
  const Dataset *dataset;
  Model *model;
  Inputs inputs;
  Classes *targets; /* each in the order of learning */
  size_t target_count;
} Learner;

static void add_class(Learner *learner, Classes *classes, const Column *column, const char *value,
                      bool implied) {
  uint32_t predicate = implied ? NO_CONCEPT : model_class(learner->model, column->name, value);
  VEC_PUSH(*classes, (Class){predicate, inputs_new_set(&learner->inputs), 0});
}

static int by_text(const void *a, const void *b) {
  return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

/* The yes of a column that holds nothing but a yes and its no; otherwise NULL. */
static const char *yes_of(const Column *column) {
  const char *first = column->values.items[0], *yes = no_for(first) ? first : yes_for(first);
  VEC_EACH (value, column->values)
    if (!yes || (strcmp(*value, yes) != 0 && strcmp(*value, no_for(yes)) != 0))
      return NULL;
  return yes;
}

static int by_rarity(const void *a, const void *b) {
  const Class *first = a, *second = b;
  return first->count != second->count ? COMPARE(first->count, second->count)
                                       : COMPARE(first->predicate, second->predicate);
}

static Classes find_classes(Learner *learner, const Column *column, const Word *training,
                            size_t rows) {
  Classes classes = {0};
  VEC(const char *) values = {0};
  const char *yes = yes_of(column);
  if (yes) {
    VEC_PUSH(values, yes);
    VEC_PUSH(values, no_for(yes));
  } else {
    VEC_APPEND(values, column->values.items, column->values.count);
    VEC_SORT(values, by_text);
  }
  for (size_t i = 0; i < values.count; i++) {
    add_class(learner, &classes, column, values.items[i], yes && i && learner->target_count > 1);
    Class *class = &VEC_LAST(classes);
    column_test(column, rows, &(Condition){.kind = IS_TEXT, .text = values.items[i]}, class->rows);
    bitset_and(class->rows, class->rows, training, bitset_words(rows));
    class->count = bitset_count(class->rows, bitset_words(rows));
  }
  if (!yes)
    VEC_SORT(classes, by_rarity);
  VEC_FREE(values);
  return classes;
}

/* The rows of the classes from `first` on. */
static OutputGoal goal_among(Learner *learner, const Classes *classes, size_t first) {
  OutputGoal goal = {.judged = inputs_new_set(&learner->inputs),
                     .wanted = classes->items[first].rows,
                     .copies = 1};
  for (const Class *class = classes->items + first; class < classes->items + classes->count;
       class ++) {
    bitset_or(goal.judged, goal.judged, class->rows, learner->inputs.problem.words);
    goal.count += class->count;
  }
  return goal;
}

/* Puts next the class that is cheapest to tell from those that remain. */
static void order_classes(Learner *learner, Classes *classes) {
  Problem *problem = &learner->inputs.problem;
  double costs[MOST_CLASSES_TRIED];
  for (size_t next = 0; classes->count <= MOST_CLASSES_TRIED && next + 2 < classes->count; next++) {
    OutputGoal goal = goal_among(learner, classes, next);
    problem->goals.count = 0;
    for (size_t i = next; i < classes->count; i++) {
      goal.wanted = classes->items[i].rows;
      VEC_PUSH(problem->goals, goal);
    }
    estimate_goals(learner->run, problem, costs);
    size_t cheapest = 0;
    for (size_t i = 1; i < problem->goals.count; i++)
      cheapest = costs[i] < costs[cheapest] ? i : cheapest;
    Class chosen = classes->items[next + cheapest];
    classes->items[next + cheapest] = classes->items[next];
    classes->items[next] = chosen;
  }
}

/* Gives a name to "none of these classes" where that is shorter than repeating the list. */
static void shorten_guards(Model *model, Conditions *guards, size_t uses) {
  if ((guards->count - 1) * uses <= guards->count + 1)
    return;
  uint32_t predicate = model_invent(model);
  model_add_rule(model, predicate, guards->items, guards->count);
  guards->items[0] = concept_condition(predicate, false);
  guards->count = 1;
}

/* `first` is the class that emitter_offer() chose to define first. */
static void define_classes(Emitter *emitter, const Classes *classes, size_t output,
                           uint32_t first) {
  Conditions guards = {0};
  bool flipped = first != classes->items[0].predicate;
  for (size_t i = 0; i + 1 < classes->count; i++) {
    uint32_t predicate = i ? classes->items[i].predicate : first;
    emitter_define(emitter, output + i, flipped, predicate, &guards);
    VEC_PUSH(guards, concept_condition(predicate, true));
    if (!emitter->flat)
      shorten_guards(emitter->model, &guards, classes->count - i - 1);
  }
  uint32_t last = flipped ? classes->items[0].predicate : VEC_LAST(*classes).predicate;
  if (last != NO_CONCEPT)
    model_add_rule(emitter->model, last, guards.items, guards.count);
  VEC_FREE(guards);
}

static void define_targets(Learner *learner, Graph *graph, const Classes *targets, size_t count) {
  Emitter emitter;
  emitter_open(&emitter, learner->model, graph, &learner->inputs.meanings,
               learner->inputs.problem.flat);
  uint32_t *firsts = NEW(uint32_t, count);
  for (size_t t = 0, output = 0; t < count; output += targets[t++].count - 1) {
    const Class *class = targets[t].items;
    uint32_t opposite = targets[t].count == 2 ? class[1].predicate : NO_CONCEPT;
    firsts[t] = targets[t].count > 1 ? emitter_offer(&emitter, output, class->predicate, opposite)
                                     : class->predicate;
  }
  for (size_t t = 0, output = 0; t < count; output += targets[t++].count - 1)
    define_classes(&emitter, &targets[t], output, firsts[t]);
  free(firsts);
  emitter_close(&emitter);
}

/* Later rules see what the model predicts for these classes, as they will when it is used. */
static void offer_as_inputs(Learner *learner, Graph *graph, const Classes *targets, size_t count) {
  size_t words = learner->inputs.problem.words;
  Word *outputs = NEW(Word, graph->outputs.count * words), *rows = outputs;
  graph_output_rows(&learner->inputs.problem, graph, outputs);
  for (const Classes *classes = targets; classes < targets + count; classes++)
    for (size_t i = 0; i + 1 < classes->count; i++, rows += words) {
      for (size_t earlier = 1; earlier <= i; earlier++)
        bitset_minus(rows, rows, rows - earlier * words, words);
      inputs_add_concept(&learner->inputs, classes->items[i].predicate, rows);
    }
  free(outputs);
}

/* Learns some targets in one search, with this share of the work. */
static void learn_stage(Learner *learner, const Classes *targets, size_t count, double share,
                        bool feeds_later) {
  Problem *problem = &learner->inputs.problem;
  Graph graph = {0};
  problem->goals.count = 0;
  for (const Classes *classes = targets; classes < targets + count; classes++)
    for (size_t i = 0; i + 1 < classes->count; i++)
      VEC_PUSH(problem->goals, goal_among(learner, classes, i));
  align_cut_points(learner->run, &learner->inputs, learner->dataset);
  /* Placing thresholds by the real rows alone would undo what distillation smoothed. */
  if (!search_graph(learner->run, problem, share, &graph))
    place_thresholds(learner->run, &learner->inputs, learner->dataset, &graph);
  define_targets(learner, &graph, targets, count);
  if (feeds_later)
    offer_as_inputs(learner, &graph, targets, count);
  graph_free(&graph);
}

/* A first prediction of every class, under invented names. */
static void learn_first_layer(Learner *learner) {
  Classes *drafts = NEW(Classes, learner->target_count);
  for (size_t t = 0; t < learner->target_count; t++) {
    VEC_APPEND(drafts[t], learner->targets[t].items, learner->targets[t].count);
    VEC_EACH (class, drafts[t])
      class->predicate = model_invent(learner->model);
  }
  learn_stage(learner, drafts, learner->target_count, 0.5, true);
  for (size_t t = 0; t < learner->target_count; t++)
    VEC_FREE(drafts[t]);
  free(drafts);
}

static void learn_in_stages(Learner *learner, Structure structure) {
  size_t count = learner->target_count;
  size_t block = structure == CHAIN    ? 1
                 : structure == BLOCKS ? (size_t)round(sqrt((double)count))
                                       : count;
  double share = structure == LAYERS ? 0.5 : pow((double)block / (double)count, 0.7);
  if (structure == LAYERS)
    learn_first_layer(learner);
  for (size_t first = 0; first < count; first += block)
    learn_stage(learner, learner->targets + first, MIN(block, count - first), share,
                first + block < count);
}

void induce_model(Run *run, const Dataset *dataset, const Word *training, Model *model) {
  Learner learner = {
      .run = run, .dataset = dataset, .model = model, .target_count = dataset->targets.count};
  learner.targets = NEW(Classes, learner.target_count);
  inputs_build(run, &learner.inputs, dataset, training, model);
  learner.inputs.problem.flat = run->options.structure != FREE;
  for (size_t t = 0; t < learner.target_count; t++) {
    learner.targets[t] =
        find_classes(&learner, dataset_target(dataset, t), training, dataset->table->rows);
    order_classes(&learner, &learner.targets[t]);
  }
  learn_in_stages(&learner, (Structure)run->options.structure);
  model_arrange(model);
  model_number_concepts(model);
  for (size_t t = 0; t < learner.target_count; t++)
    VEC_FREE(learner.targets[t]);
  free(learner.targets);
  inputs_free(&learner.inputs);
}
