/* A point lies above a line that has a set of points below it if the line's slope is between those
 * of the point's two tangents to the set's hull. So each example gives an interval of multipliers,
 * and a sweep finds where most intervals overlap. */
#include "space/literals/slopes.h"

#include "base/gap.h"
#include "base/numbers.h"

#include <math.h>

enum {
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
  Database *database;
  const Signature *multiplication;
  Attributes attributes;
  VEC(Slope) slopes;
} Fitting;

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
    for (size_t i = 0; i < fitting->attributes.examples.count; i++)
      if (isfinite(x[i]) && isfinite(y[i]))
        VEC_PUSH(classes[i < fitting->attributes.positives],
                 (SlopePoint){sign * x[i], sign * y[i]});
    cut_off(fitting, &classes[way & 1], &classes[!(way & 1)]);
    VEC_FREE(classes[0]);
    VEC_FREE(classes[1]);
  }
}

static void fit_target(Fitting *fitting, const Target *target) {
  const Signature *multiplication = fitting->multiplication;
  const Term *types = multiplication->types;
  fitting->attributes = attributes_new(fitting->database, target, types[0], types[2]);
  /* Exchanging the two inverts the multiplier, which matters only if that may be out of bounds. */
  VEC_EACH (x, fitting->attributes.columns)
    VEC_EACH (y, fitting->attributes.columns)
      if (types_agree(x->type, types[0]) && x != y &&
          (x < y || !types_agree(y->type, types[0]) || multiplication->bounds.given))
        fit_pair(fitting, x->values, y->values);
  attributes_free(&fitting->attributes);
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
