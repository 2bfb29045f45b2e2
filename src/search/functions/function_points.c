#include "search/functions/function_points.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "bias/implied_negatives.h"

/* Wrong labels may give some inputs a second output. */
enum { POSITIVES_PER_REPEAT = 8, MOST_VARIETY = 16 };

static bool agree_at(const Term *a, const Term *b, Mode positions) {
  EACH_BIT (i, positions)
    if (a[i] != b[i])
      return false;
  return true;
}

bool target_is_function(const Task *task, const Target *target) {
  const Signature *signature = &task->signatures.items[target->signature];
  if (!signature->directed || !signature->inputs || signature->must_be_constant ||
      signature->inputs == low_bits(signature->arity) || !target->positives.count)
    return false;
  size_t count = target->positives.count, repeats = 0;
  uint64_t *keys = NEW(uint64_t, count);
  for (size_t n = 0; n < count; n++)
    EACH_BIT (i, signature->inputs)
      keys[n] = hash_step(keys[n], target->positives.items[n].args[i]);
  qsort(keys, count, sizeof *keys, compare_keys);
  for (size_t n = 1; n < count; n++)
    repeats += keys[n] == keys[n - 1];
  free(keys);
  return repeats * POSITIVES_PER_REPEAT <= count;
}

static void add_constants(const Terms *terms, Term term, size_t most, Numbers *constants) {
  for (size_t arity; (arity = term_arity(terms, term)); term = term_args(terms, term)[arity - 1])
    for (size_t i = 0; i + 1 < arity; i++)
      add_constants(terms, term_args(terms, term)[i], most, constants);
  if (constants->count < most)
    numbers_include(constants, term);
}

static size_t variety_at(const Terms *terms, const Term *args, Mode positions) {
  Numbers constants = {0};
  EACH_BIT (i, positions)
    add_constants(terms, args[i], MOST_VARIETY, &constants);
  size_t count = constants.count;
  VEC_FREE(constants);
  return count;
}

bool points_add(FunctionPoints *points, const Example *example, bool positive) {
  if (points->points.count == WORD_BITS)
    return false;
  VEC_EACH (known, points->points)
    if (agree_at(known->args, example->args, points->inputs))
      return false;
  const Terms *terms = points->task->terms;
  FunctionPoint point = {example->args,
                         .variety = 2 * variety_at(terms, example->args, points->outputs) +
                                    variety_at(terms, example->args, points->inputs)};
  VEC_EACH (negative, points->target->negatives)
    if (agree_at(negative->args, example->args, points->inputs))
      VEC_PUSH(point.wrong, negative->atom);
  points->positive |= (Word)positive << points->points.count;
  VEC_PUSH(points->points, point);
  return true;
}

/* The first points are spread over the positives, since a file often lists like ones together. */
FunctionPoints points_new(const Task *task, const Target *target) {
  const Signature *signature = &task->signatures.items[target->signature];
  FunctionPoints points = {task, target, signature->inputs,
                           .outputs = (Mode)low_bits(signature->arity) & ~signature->inputs};
  size_t count = target->positives.count;
  size_t wanted = MIN(count, (size_t)task->run->tuning.first_points);
  for (size_t n = 0; n < wanted; n++)
    points_add(&points, &target->positives.items[n * count / wanted], true);
  return points;
}

void points_free(FunctionPoints *points) {
  VEC_EACH (point, points->points)
    VEC_FREE(point->wrong);
  VEC_FREE(points->points);
}

bool point_forbids(const FunctionPoints *points, size_t point, const Term *outputs) {
  Term args[MAX_ARITY];
  EACH_BIT (i, points->inputs | points->outputs)
    args[i] = points->inputs >> i & 1 ? points->points.items[point].args[i] : outputs[i];
  if (points->target->implied && is_implied_negative(points->target->implied, args))
    return true;
  VEC_EACH (negative, points->points.items[point].wrong)
    if (agree_at(term_args(points->task->terms, *negative), outputs, points->outputs))
      return true;
  return false;
}

static bool holds_constant(const Terms *terms, Term term, Term constant) {
  for (size_t arity; (arity = term_arity(terms, term)); term = term_args(terms, term)[arity - 1])
    for (size_t i = 0; i + 1 < arity; i++)
      if (holds_constant(terms, term_args(terms, term)[i], constant))
        return true;
  return term == constant;
}

size_t points_introducing(const FunctionPoints *points, Term constant) {
  size_t count = 0;
  EACH_BIT (n, points->positive) {
    Mode holding = 0;
    EACH_BIT (i, points->inputs | points->outputs)
      holding |=
          (Mode)holds_constant(points->task->terms, points->points.items[n].args[i], constant) << i;
    count += holding && !(holding & points->inputs);
  }
  return count;
}
