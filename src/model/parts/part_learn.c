#include "model/parts/part_learn.h"

#include "bias/higher_order.h"
#include "model/parts/part_program.h"
#include "search/confirm.h"
#include "source/typed_values.h"
#include "verify/checker.h"

/* Beyond both of these, more negatives add little but time, so a random share is learned from. */
enum { ENOUGH_NEGATIVES = 6000, NEGATIVES_PER_POSITIVE = 10 };
/* Of the time limit; it is kept for counting and checking a model that is cut short. */
static const double FINISHING_SHARE = 0.15;

/* The first --cost, mdl, only says that errors are allowed. */
static const char *unsuitable_option(const Options *options) {
  return options->cost > 0          ? "--cost"
         : options->all_opt         ? "--all-opt"
         : options->search >= 0     ? "--search"
         : options->functional_test ? "--functional-test"
         : options->compress        ? "--compress"
                                    : NULL;
}

/* A model is fitted to every example, so the implied negatives join the listed ones. */
static bool add_implied_negatives(Task *task) {
  VEC_EACH (target, task->targets) {
    Numbers atoms = {0};
    if (target->implied &&
        !can_list_negatives(task, target, "a score or a tree holds each in memory"))
      return false;
    if (target->implied)
      list_implied_negatives(task->terms, target->implied, &atoms);
    VEC_EACH (atom, atoms)
      VEC_PUSH(target->negatives, (Example){*atom, 1, term_args(task->terms, *atom)});
    target->added_negatives = atoms.count;
    VEC_FREE(atoms);
  }
  return true;
}

static bool check_suitable(const Task *task) {
  Run *run = task->run;
  const char *shape = run->options.model == SHAPE_TREE ? "tree" : "score";
  const char *option = unsuitable_option(&run->options);
  size_t negatives = 0;
  VEC_EACH (target, task->targets)
    negatives += target->negatives.count;
  if (option)
    return run_fail(run, LAKATOS_BAD_USAGE, "%s is for --model rules, and not for a %s", option,
                    shape);
  const char *obstacle =
      task->metarules.count ? "the bias has metarules, which give the shapes of whole rules"
      : task->positives_only || !negatives     ? "it needs negative examples too"
      : task_uses_name(task, "probability", 2) ? "it defines probability/2, and so does the task"
                                               : NULL;
  return !obstacle ||
         run_fail(run, LAKATOS_BAD_INPUT, "a %s cannot be learned: %s", shape, obstacle);
}

static void note_unused_bias(const Task *task) {
  Run *run = task->run;
  if (task->limits.recursion || task->limits.invention || task_invents_arguments(task))
    run_warn(run, "a score or a tree tests only the background; recursion and invention are for "
                  "--model rules");
  if (task_judges_each_rule(task))
    run_note(run, "noise, minpos and minacc are for --model rules, and do not apply");
  VEC_EACH (target, task->targets) {
    const Signature *signature = &task->signatures.items[target->signature];
    char *name = signature_text(task, signature);
    if (signature->definition != UNDEFINED)
      run_note(run, "the background's clauses for %s still apply, but not to probability/2", name);
    free(name);
  }
}

/* A model judges whole atoms, so a part may read any argument of the head, and need bind none. A
 * constant in the head is a test by itself, so the parts need a head without any. Where the bias
 * demands a constant, that head's variable has a type that no literal reads. */
static void relax_bias(Task *task) {
  VEC_EACH (target, task->targets) {
    Signature *signature = &task->signatures.items[target->signature];
    signature->inputs = signature->directed ? (Mode)low_bits(signature->arity) : 0;
    signature->outputs = 0;
    EACH_BIT (i, signature->must_be_constant)
      signature->types[i] = term_integer(task->terms, (int64_t)i);
    signature->may_be_constant |= signature->must_be_constant;
    signature->must_be_constant = 0;
  }
  task->limits.non_datalog = true;
  task->quality = (RuleQuality){0};
  task->run->options.noisy = true;
  task->run->options.join = false;
}

/* Returns the share that stays in the target. */
static double thin_negatives(Target *target, Random *random) {
  Examples all = target->negatives;
  size_t wanted = MAX(ENOUGH_NEGATIVES, NEGATIVES_PER_POSITIVE * target->positives.count);
  target->negatives = (Examples){0};
  for (size_t i = 0; i < all.count; i++)
    if (random_below(random, all.count - i) < wanted - target->negatives.count)
      VEC_PUSH(target->negatives, all.items[i]);
  return all.count ? (double)examples_weight(&target->negatives) / (double)examples_weight(&all)
                   : 1;
}

static PartOdds usual_odds(const Cost *cost) {
  return (PartOdds){1, (double)cost->fp / (double)(cost->fp + cost->fn)};
}

/* Gives the next of `targets` its share of a bound, of which `used` is gone. False if it is 0. */
static bool share_bound(long *option, long whole, size_t used, size_t targets) {
  *option = (whole - (long)used) / (long)targets;
  return !whole || *option;
}

static void learn_each_target(PartResult *result, Sample *sample, const PartOdds *odds) {
  Options *options = &sample->run->options, given = *options;
  BodyPool bodies = body_pool_new(sample, &(Cutoff){.ceiling = NO_PRICE}, false);
  RefinementCache *cache = refinement_cache_new(sample, &bodies);
  const Database *database = result->search.database;
  /* The literals that are spent include those that each target has before its first test. */
  size_t count = result->models.count, rules = 0, size = program_size(&result->search.best.program);
  for (size_t t = 0; t < count && !run_stopped(sample->run); t++) {
    if (!share_bound(&options->max_rules, given.max_rules, given.max_rules ? rules : 0,
                     count - t) ||
        !share_bound(&options->max_literals, given.max_literals, given.max_literals ? size : 0,
                     count - t) ||
        !bitset_count(sample->targets.items[t].examples, sample->words))
      continue;
    PartSource parts;
    PartModel *model = &result->models.items[t];
    size_t fixed = part_model_size(database, model);
    options->max_literals += given.max_literals ? (long)fixed : 0;
    part_source_open(&parts, sample, cache, t, count);
    part_model_free(model);
    *model = part_model_learn(&parts, odds[t]);
    part_source_close(&parts);
    rules += part_model_rules(model);
    size += part_model_size(database, model) - fixed;
  }
  options->max_rules = given.max_rules;
  options->max_literals = given.max_literals;
  refinement_cache_free(cache);
  body_pool_free(&bodies);
}

static void learn_models(PartResult *result, const Space *space) {
  Task *task = result->search.task;
  Target *whole = duplicate(task->targets.items, task->targets.count, sizeof *whole);
  PartOdds *odds = NEW(PartOdds, task->targets.count);
  Random random = {(uint64_t)task->run->options.seed};
  for (size_t t = 0; t < task->targets.count; t++) {
    odds[t] = usual_odds(&result->search.cost);
    odds[t].negatives_kept = thin_negatives(&task->targets.items[t], &random);
  }
  Sample *sample = sample_new(&result->search, space);
  sample->keeps_every_part = true;
  learn_each_target(result, sample, odds);
  sample_free(sample);
  for (size_t t = 0; t < task->targets.count; t++) {
    VEC_FREE(task->targets.items[t].negatives);
    task->targets.items[t] = whole[t];
  }
  free(whole);
  free(odds);
}

/* Counting all the examples comes last, as it also sets the model's figures. */
static void count_model(Search *search, PartModel *model) {
  Target *target = &search->task->targets.items[model->target];
  Confusion listed = {0};
  if (target->added_negatives) {
    target->negatives.count -= target->added_negatives;
    listed = part_model_count(search->database, model);
    target->negatives.count += target->added_negatives;
  }
  Confusion all = part_model_count(search->database, model);
  if (target->added_negatives) {
    search->best.implied_fp += all.fp - listed.fp;
    all.tn = listed.tn;
  }
  confusion_add(&search->best.score, all);
}

static void describe_models(PartResult *result) {
  Search *search = &result->search;
  program_free(&search->best.program);
  search->best = (Solution){.program = part_program(search->database, &result->models)};
  search_finish_program(search, &search->best.program);
  VEC_EACH (model, result->models)
    count_model(search, model);
}

/* Returns whether learning had all the time that it wanted. */
static bool learn_in_time(PartResult *result) {
  Search *search = &result->search;
  run_reserve(search->run, FINISHING_SHARE * search->run->options.timeout);
  if (database_defer_costly(search->database))
    run_note(search->run, "too slow for the time limit, and so left out: %s",
             search->database->deferred.items);
  Space *space = space_new(search->database, false);
  if (space) {
    learn_models(result, space);
    space_free(space);
  }
  run_reserve(search->run, 0);
  return !run_stopped(search->run);
}

void part_learn(Task *task, void (*report)(const PartResult *result)) {
  Run *run = task->run;
  Labelled listed = task_labelled(task);
  if (!add_implied_negatives(task) || !check_suitable(task)) {
    labelled_free(&listed);
    return;
  }
  note_unused_bias(task);
  relax_bias(task);
  PartResult result = {.search = {run, task, database_new(task), .examples = listed}};
  cost_of_task(task, &result.search.cost);
  for (size_t t = 0; t < task->targets.count; t++)
    VEC_PUSH(result.models, part_model_constant(task, t, usual_odds(&result.search.cost)));
  describe_models(&result);
  if (!check_room_for_fixed(run, program_size(&result.search.best.program)))
    return;
  report(&result);
  bool finished = learn_in_time(&result), resumed = run_resume(run);
  result.search.status = finished ? HEURISTIC : UNFINISHED;
  describe_models(&result);
  report(&result);
  Program tests = part_program_tests(result.search.database, &result.models);
  search_confirm_model(&result.search, &tests);
  report(&result);
  if (resumed && !finished)
    run_stop(run, STOP_TIMEOUT);
  program_free(&tests);
  VEC_EACH (model, result.models)
    part_model_free(model);
  VEC_FREE(result.models);
  search_free(&result.search);
}
