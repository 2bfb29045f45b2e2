/* A point lies above a line that has a set of points below it if the line's slope is between those
 * of the point's two tangents to the set's hull. So each example gives an interval of multipliers,
 * and a sweep finds where most intervals overlap. */
#include "space/literals/vocabulary.h"

#include "base/gap.h"
#include "base/numbers.h"
#include "space/literals/reachable.h"

#include <math.h>

/* The search tries every multiplier on every variable, so only a few lines are fitted. */
enum {
  MOST_ATTRIBUTES = 12,
  MOST_OF_A_CLASS = 20000,
  CUTS_PER_SIDE = 3,
  LEAST_PERCENT = 10, /* of its class, that a line must cut off */
  MOST_SLOPES = 24
};

typedef struct {
  double x, y;
} SlopePoint;
typedef VEC(SlopePoint) SlopePoints;

typedef struct {
  double number, share;
} Slope;

typedef struct {
  double *values; /* by example; NAN where it has none, or several */
  Term type;
} Attribute;

typedef struct {
  Database *database;
  const Signature *multiplication;
  VEC(const Term *) examples; /* a sample of one target's, with the positives first */
  size_t positives;
  VEC(Attribute) attributes;
  VEC(Slope) slopes;
} Fitting;

/* What a call gives for an argument of the head. Without a predicate, the argument itself. */
typedef struct {
  size_t argument;
  Predicate *predicate;
  size_t input, output;
} AttributeSource;

static Term value_from(Database *database, AttributeSource source, const Term *example) {
  if (!source.predicate)
    return example[source.argument];
  Term args[MAX_ARITY];
  for (size_t i = 0; i < source.predicate->signature.arity; i++)
    args[i] =
        i == source.input ? example[source.argument] : database->variables[i - (i > source.input)];
  Answers answers = database_call(database, source.predicate, args);
  return answers.count == 1 ? answers.rows[source.output] : NO_TERM;
}

/* Keeps it if it can be multiplied or added, and has a value for most examples. */
static void add_attribute(Fitting *fitting, AttributeSource source, Term type) {
  const Term *types = fitting->multiplication->types;
  if (fitting->attributes.count == MOST_ATTRIBUTES ||
      (!types_agree(type, types[0]) && !types_agree(type, types[2])))
    return;
  size_t count = fitting->examples.count, missing = 0;
  double *values = NEW(double, count);
  for (size_t i = 0; i < count && missing <= count / 2; i++) {
    Term value = value_from(fitting->database, source, fitting->examples.items[i]);
    if (!value || !term_to_number(fitting->database->terms, value, &values[i]))
      values[i] = NAN, missing++;
  }
  if (missing <= count / 2)
    VEC_PUSH(fitting->attributes, (Attribute){values, type});
  else
    free(values);
}

static void add_attributes(Fitting *fitting, size_t argument, Term type) {
  Database *database = fitting->database;
  add_attribute(fitting, (AttributeSource){.argument = argument}, type);
  for (size_t id = 0; id < database->task->signatures.count; id++) {
    Predicate *predicate = database->predicates.items[id];
    const Signature *signature = &predicate->signature;
    for (size_t input = 0; is_background(signature) && input < signature->arity; input++)
      if (types_agree(type, signature->types[input]) && is_callable(predicate, 1U << input))
        EACH_BIT (output, low_bits(signature->arity) & ~BIT(input))
          add_attribute(fitting, (AttributeSource){argument, predicate, input, output},
                        signature->types[output]);
  }
}

static void take_examples(Fitting *fitting, const Examples *examples) {
  for (size_t i = 0, count = MIN(examples->count, MOST_OF_A_CLASS); i < count; i++)
    VEC_PUSH(fitting->examples, examples->items[i * examples->count / count].args);
}

static int by_x(const void *a, const void *b) {
  const SlopePoint *p = a, *q = b;
  return p->x != q->x ? COMPARE(p->x, q->x) : COMPARE(p->y, q->y);
}

static bool turns_right(SlopePoint a, SlopePoint b, SlopePoint c) {
  return (b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x);
}

static void keep_upper_hull(SlopePoints *points) {
  VEC_SORT(*points, by_x);
  SlopePoint *hull = points->items;
  size_t kept = 0;
  VEC_EACH (point, *points) {
    while (kept >= 2 && !turns_right(hull[kept - 2], hull[kept - 1], *point))
      kept--;
    hull[kept++] = *point;
  }
  points->count = kept;
}

/* The open interval of multipliers, from x to y, that put the point above the hull. */
static SlopePoint multipliers_above(SlopePoint point, const SlopePoints *hull) {
  SlopePoint range = {-INFINITY, INFINITY};
  VEC_EACH (corner, *hull)
    if (point.x > corner->x)
      range.x = fmax(range.x, (corner->y - point.y) / (point.x - corner->x));
    else if (point.x < corner->x)
      range.y = fmin(range.y, (corner->y - point.y) / (point.x - corner->x));
    else if (point.y <= corner->y)
      range.y = -INFINITY;
  return range;
}

/* Returns how many of the intervals share the stretch `best`. */
static size_t deepest_overlap(const SlopePoints *ranges, SlopePoint *best) {
  SlopePoints ends = {0};
  VEC_EACH (range, *ranges)
    if (range->x < range->y) {
      VEC_PUSH(ends, (SlopePoint){range->x, 1});
      VEC_PUSH(ends, (SlopePoint){range->y, -1});
    }
  VEC_SORT(ends, by_x);
  double depth = 0, deepest = 0;
  VEC_EACH (end, ends)
    if ((depth += end->y) > deepest) {
      deepest = depth;
      *best = (SlopePoint){end->x, end[1].x};
    }
  VEC_FREE(ends);
  return (size_t)deepest;
}

/* A stretch that reaches 0 or infinity needs only one of the two values. */
static void cut_off(Fitting *fitting, SlopePoints *points, SlopePoints *others) {
  keep_upper_hull(others);
  VEC_EACH (point, *points)
    *point = multipliers_above(*point, others);
  for (int cut = 0; cut < CUTS_PER_SIDE; cut++) {
    SlopePoint best = {0};
    size_t count = deepest_overlap(points, &best);
    if (count < 2 || 100 * count < LEAST_PERCENT * points->count)
      return;
    if (isfinite(best.x) && isfinite(best.y) && best.x * best.y > 0)
      VEC_PUSH(fitting->slopes, (Slope){round_between(best.x, best.y, false),
                                        (double)count / (double)points->count});
    VEC_EACH (range, *points)
      if (range->x <= best.x && range->y >= best.y)
        range->y = -INFINITY;
  }
}

/* Either class may be the one that is cut off, and on either side. */
static void fit_pair(Fitting *fitting, const double *x, const double *y) {
  for (int way = 0; way < 4 && !run_stopped(fitting->database->task->run); way++) {
    SlopePoints classes[2] = {0};
    double sign = way & 2 ? -1 : 1;
    for (size_t i = 0; i < fitting->examples.count; i++)
      if (isfinite(x[i]) && isfinite(y[i]))
        VEC_PUSH(classes[i < fitting->positives], (SlopePoint){sign * x[i], sign * y[i]});
    cut_off(fitting, &classes[way & 1], &classes[!(way & 1)]);
    VEC_FREE(classes[0]);
    VEC_FREE(classes[1]);
  }
}

static void fit_target(Fitting *fitting, const Target *target) {
  const Signature *multiplication = fitting->multiplication;
  const Term *types = multiplication->types;
  const Signature *head = &fitting->database->task->signatures.items[target->signature];
  take_examples(fitting, &target->positives);
  fitting->positives = fitting->examples.count;
  take_examples(fitting, &target->negatives);
  for (size_t argument = 0; argument < head->arity; argument++)
    add_attributes(fitting, argument, head->types[argument]);
  /* Exchanging the two inverts the multiplier, which matters only if that may be out of bounds. */
  VEC_EACH (x, fitting->attributes)
    VEC_EACH (y, fitting->attributes)
      if (types_agree(x->type, types[0]) && x != y &&
          (x < y || !types_agree(y->type, types[0]) || multiplication->bounds.given))
        fit_pair(fitting, x->values, y->values);
  VEC_EACH (attribute, fitting->attributes)
    free(attribute->values);
  VEC_FREE(fitting->attributes);
  VEC_FREE(fitting->examples);
}

static int largest_share_first(const void *a, const void *b) {
  const Slope *p = a, *q = b;
  return by_x(&(SlopePoint){q->share, p->number}, &(SlopePoint){p->share, q->number});
}

Reals fit_slopes(Database *database, const Signature *multiplication) {
  Fitting fitting = {database, .multiplication = multiplication};
  VEC_EACH (target, database->task->targets)
    fit_target(&fitting, target);
  VEC_SORT(fitting.slopes, largest_share_first);
  Reals numbers = {0};
  for (size_t i = 0; i < MIN(fitting.slopes.count, MOST_SLOPES); i++)
    VEC_PUSH(numbers, fitting.slopes.items[i].number);
  VEC_FREE(fitting.slopes);
  return numbers;
}
