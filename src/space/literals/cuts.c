/* The candidates for thresholds that are not loose. */
#include "base/numbers.h"
#include "eval/threshold.h"
#include "space/literals/attributes.h"
#include "space/literals/reachable.h"
#include "space/literals/vocabulary.h"

#include <math.h>

enum { MOST_CUTS = 128, SAMPLED_CUTS = 48, SPLIT_DEPTH = 3 };

/* One level for each gap between neighbouring values, and one that admits them all. */
static Reals levels_in_gaps(const Terms *terms, const Predicate *threshold, const Numbers *values) {
  Reals levels = {0};
  double below = -INFINITY, number;
  bool rises = threshold->signature.numerical == NUMERICAL_GEQ;
  for (size_t i = 0; i < values->count; i++) {
    Term value = values->items[rises ? i : values->count - 1 - i];
    if (!term_to_number(terms, value, &number) || !isfinite(number))
      continue;
    double admitting = level_admitting(terms, threshold, value);
    if (admitting > below)
      VEC_PUSH(levels, level_between(terms, threshold, below, admitting));
    below = isinf(admitting) ? below : threshold_level(threshold, number);
  }
  return levels;
}

typedef struct {
  double level;
  size_t positives; /* this one, and once they are sorted, those before it too */
} Mark;

static int ascending(const void *a, const void *b) {
  return COMPARE(*(const double *)a, *(const double *)b);
}

/* What it takes to state the classes of the marks after `before`, up to `last`. */
static double surprise(const Mark *before, const Mark *last) {
  double count = (double)(last - before), positives = (double)(last->positives - before->positives);
  double negatives = count - positives;
  return positives * negatives == 0
             ? 0
             : positives * log(count / positives) + negatives * log(count / negatives);
}

/* Splits where the share of positives changes most, if that saves more than naming the place. */
static void add_changes(const Terms *terms, const Predicate *threshold, const Mark *before,
                        const Mark *last, int depth, Reals *levels) {
  const Mark *best = NULL;
  double least = surprise(before, last) - 2 * log((double)(last - before));
  for (const Mark *mark = before + 1; depth && mark < last; mark++) {
    double split = surprise(before, mark) + surprise(mark, last);
    if (mark->level < mark[1].level && split < least)
      least = split, best = mark;
  }
  if (!best)
    return;
  Bounds bounds = threshold->signature.bounds;
  double level = round_between(best->level, best[1].level, takes_integers(terms, threshold));
  double number = threshold_level(threshold, level);
  if (!bounds.given || (number >= bounds.least && number <= bounds.most))
    VEC_PUSH(*levels, level);
  add_changes(terms, threshold, before, best, depth - 1, levels);
  add_changes(terms, threshold, best, last, depth - 1, levels);
}

static void add_column_changes(const Terms *terms, const Predicate *threshold,
                               const Attributes *attributes, const double *values, Reals *levels) {
  VEC(Mark) marks = {0};
  VEC_PUSH(marks, (Mark){-INFINITY, 0});
  for (size_t i = 0; i < attributes->examples.count; i++)
    if (isfinite(values[i]))
      VEC_PUSH(marks, (Mark){threshold_level(threshold, values[i]), i < attributes->positives});
  VEC_SORT(marks, ascending);
  for (size_t i = 1; i < marks.count; i++)
    marks.items[i].positives += marks.items[i - 1].positives;
  add_changes(terms, threshold, marks.items, &VEC_LAST(marks), SPLIT_DEPTH, levels);
  VEC_FREE(marks);
}

/* Keeps evenly spaced levels, and adds those at which an attribute tells the classes apart. */
static void sample_levels(Database *database, const Predicate *threshold, Reals *levels) {
  for (size_t i = 0; i < SAMPLED_CUTS; i++)
    levels->items[i] = levels->items[i * levels->count / SAMPLED_CUTS];
  levels->count = SAMPLED_CUTS;
  Term type = threshold->signature.types[0];
  VEC_EACH (target, database->task->targets) {
    Attributes attributes = attributes_new(database, target, type, type);
    VEC_EACH (column, attributes.columns)
      add_column_changes(database->terms, threshold, &attributes, column->values, levels);
    attributes_free(&attributes);
  }
  VEC_SORT(*levels, ascending);
}

static Cuts choose_cuts(Database *database, const Reachable *reachable,
                        const Predicate *threshold) {
  Numbers values = reachable_values(reachable, threshold->signature.types[0]);
  Reals levels = levels_in_gaps(database->terms, threshold, &values);
  bool omits = levels.count > MOST_CUTS;
  if (omits)
    sample_levels(database, threshold, &levels);
  double *cuts = arena_allocate(&database->arena, levels.count, sizeof *cuts);
  size_t count = 0;
  VEC_EACH (level, levels)
    if (!count || *level != level[-1])
      cuts[count++] = threshold_level(threshold, *level) + 0.0;
  VEC_EACH (signature, database->task->signatures)
    omits |= signature->numerical == NUMERICAL_ADD;
  if (omits || reachable->cut_short)
    database->vocabulary->omission = "only a sample of the thresholds was tried";
  VEC_FREE(levels);
  VEC_FREE(values);
  return (Cuts){cuts, count};
}

/* If not, the examples and the facts hold every value of the type. */
static bool prolog_returns(const Task *task, Term type) {
  VEC_EACH (signature, task->signatures)
    EACH_BIT (i, low_bits(signature->arity) & ~signature->inputs)
      if (is_background(signature) && !signature->facts && types_agree(signature->types[i], type))
        return true;
  return false;
}

Cuts vocabulary_cuts(Database *database, const Predicate *threshold) {
  Vocabulary *vocabulary = database->vocabulary;
  if (!vocabulary->cuts) {
    const Task *task = database->task;
    bool computed = false;
    VEC_EACH (signature, task->signatures)
      computed |= signature->numerical && prolog_returns(task, signature->types[0]);
    Reachable reachable = reachable_new(database, computed ? SIZE_MAX : 0);
    vocabulary->cuts = arena_allocate(&database->arena, task->signatures.count, sizeof(Cuts));
    VEC_EACH (predicate, database->predicates)
      if (is_threshold(*predicate))
        vocabulary->cuts[(*predicate)->base->id] = choose_cuts(database, &reachable, *predicate);
    reachable_free(&reachable);
  }
  return vocabulary->cuts[threshold->base->id];
}
