/* Two tests of one column divide its cells into a few kinds, within which neither test can tell
 * cells apart. So it is enough to try one cell of each kind, and to name the kinds that pass. */
#include "model/condition.h"

#include <math.h>

typedef struct {
  const Condition *a, *b;
  MergeKind kind;
  bool negated; /* a missing cell passes, so the result is the negation of a test */
} ConditionPair;

/* Whether the cell passes the test that is being looked for. */
static bool pair_passes(const ConditionPair *pair, const char *text, double number) {
  bool a = cell_passes(pair->a, text, number), b = cell_passes(pair->b, text, number);
  return (pair->kind == BOTH ? a && b : a || b) != pair->negated;
}

static const char *const *texts_of(const Condition *condition, size_t *count) {
  *count = condition->kind == IS_TEXT ? 1 : condition->count;
  return condition->kind == IS_TEXT ? &condition->text : condition->texts;
}

static MergeResult merge_texts(const ConditionPair *pair, Arena *arena, Condition *merged) {
  const char **passing =
      arena_allocate(arena, pair->a->count + pair->b->count + 2, sizeof *passing);
  size_t passes = 0, fails = 0, count;
  Condition first = *pair->a;
  first.negated = false;
  for (int side = 0; side < 2; side++) {
    const char *const *texts = texts_of(side ? pair->b : pair->a, &count);
    for (size_t i = 0; i < count; i++)
      if (!pair_passes(pair, texts[i], NAN))
        fails++;
      else if (!side || !tests_text(&first) || !cell_passes(&first, texts[i], NAN))
        passing[passes++] = texts[i];
  }
  /* No cell's text is empty, so that stands for all that neither test names. */
  if (pair_passes(pair, "", NAN)) {
    *merged = (Condition){IS_PRESENT, .subject = first.subject};
    return fails ? NOT_MERGED : MERGED;
  }
  if (passes)
    *merged = among_texts(first.subject, passing, passes);
  return passes ? MERGED : NEVER_HOLDS;
}

/* A constant of the tests, or all the numbers between two constants that follow each other. */
typedef struct {
  double low, high;
  bool is_constant, passes;
} NumberRange;
typedef VEC(NumberRange) NumberRanges;

static size_t list_constants(const Condition *condition, double *constants) {
  if (condition->kind == IS_AMONG_NUMBERS)
    memcpy(constants, condition->numbers, condition->count * sizeof *constants);
  else {
    constants[0] = condition->number;
    constants[1] = condition->upper;
  }
  return condition->kind <= IS_NUMBER    ? 0
         : condition->kind == IS_BETWEEN ? 2
         : condition->kind < IS_BETWEEN  ? 1
                                         : condition->count;
}

static NumberRanges divide_numbers(const ConditionPair *pair, bool whole, Arena *arena) {
  double *constants = arena_allocate(arena, pair->a->count + pair->b->count + 5, sizeof *constants);
  size_t count = list_constants(pair->a, constants);
  count += list_constants(pair->b, constants + count);
  constants[count++] = INFINITY;
  among_numbers(0, constants, count);
  NumberRanges ranges = {0};
  double low = -INFINITY;
  for (size_t i = 0; i < count; low = constants[i++]) {
    double high = constants[i], inner = nextafter(low, high);
    inner = whole ? ceil(inner) : inner;
    if (inner < high)
      VEC_PUSH(ranges, (NumberRange){low, high, false, pair_passes(pair, NULL, inner)});
    if (low < high && i + 1 < count && (!whole || high == floor(high)))
      VEC_PUSH(ranges, (NumberRange){high, high, true, pair_passes(pair, NULL, high)});
  }
  return ranges;
}

/* The test for the ranges from `first` to `last`. A bound is written as the learner's are, with >
 * and =<, where the range next to it allows. */
static Condition interval_test(const NumberRanges *ranges, const NumberRange *first,
                               const NumberRange *last) {
  bool has_lower = first > ranges->items, has_upper = last < &VEC_LAST(*ranges);
  bool lower_closed = has_lower && first->is_constant && !first[-1].is_constant;
  double lower = has_lower && first->is_constant ? first[-1].high : first->low;
  if (has_lower && has_upper)
    return (Condition){IS_BETWEEN, .number = lower, .upper = last->high,
                       .lower_closed = lower_closed, .upper_closed = last->is_constant};
  if (has_lower)
    return (Condition){lower_closed ? IS_AT_LEAST : IS_ABOVE, .number = lower};
  if (has_upper)
    return (Condition){last->is_constant ? IS_AT_MOST : IS_BELOW, .number = last->high};
  return (Condition){.kind = IS_NUMBER};
}

static MergeResult merge_numbers(const ConditionPair *pair, bool whole, Arena *arena,
                                 Condition *merged) {
  NumberRanges ranges = divide_numbers(pair, whole, arena);
  double *constants = arena_allocate(arena, ranges.count, sizeof *constants);
  const NumberRange *first = NULL, *last = NULL;
  size_t passes = 0, count = 0;
  VEC_EACH (range, ranges)
    if (range->passes) {
      first = first ? first : range;
      last = range;
      passes++;
      if (range->is_constant)
        constants[count++] = range->low;
    }
  bool unbroken = passes && last == first + passes - 1;
  if (passes && count == passes)
    *merged = among_numbers(0, constants, count);
  else if (unbroken)
    *merged = interval_test(&ranges, first, last);
  merged->subject = pair->a->subject;
  VEC_FREE(ranges);
  return !passes ? NEVER_HOLDS : unbroken || count == passes ? MERGED : NOT_MERGED;
}

MergeResult condition_merge(const Condition *a, const Condition *b, MergeKind kind, bool whole,
                            Arena *arena, Condition *merged) {
  Condition opposite = *b;
  opposite.negated ^= true;
  *merged = *a;
  if (condition_equal(a, b))
    return MERGED;
  if (condition_equal(a, &opposite))
    return kind == BOTH ? NEVER_HOLDS : ALWAYS_HOLDS;
  bool numeric = a->kind >= IS_NUMBER;
  if (a->kind == IS_CONCEPT || b->kind == IS_CONCEPT || a->subject != b->subject ||
      numeric != (b->kind >= IS_NUMBER))
    return NOT_MERGED;
  ConditionPair pair = {a, b, kind, false};
  pair.negated = pair_passes(&pair, NULL, NAN);
  MergeResult result =
      numeric ? merge_numbers(&pair, whole, arena, merged) : merge_texts(&pair, arena, merged);
  merged->negated = pair.negated;
  return result == NEVER_HOLDS && pair.negated ? ALWAYS_HOLDS : result;
}
