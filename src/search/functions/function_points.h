/* The few examples on which expressions are compared. Each point has its own inputs, and a set of
 * points is one word. */
#ifndef LAKATOS_SEARCH_FUNCTIONS_FUNCTION_POINTS_H
#define LAKATOS_SEARCH_FUNCTIONS_FUNCTION_POINTS_H

#include "bias/task.h"

typedef struct {
  const Term *args; /* of a positive, or else of a negative */
  Numbers wrong;    /* the negatives with these inputs */
  size_t variety;   /* the more distinct constants it has, the fewer expressions match by chance */
} FunctionPoint;

typedef struct {
  const Task *task;
  const Target *target;
  Mode inputs, outputs;
  VEC(FunctionPoint) points;
  Word positive;
} FunctionPoints;

/* Whether the target has inputs and outputs, and its positives mostly differ in their inputs. */
bool target_is_function(const Task *task, const Target *target);
FunctionPoints points_new(const Task *task, const Target *target);
void points_free(FunctionPoints *points);
/* False if there is no room, or there is a point with these inputs. */
bool points_add(FunctionPoints *points, const Example *example, bool positive);
/* Whether these outputs, by position, are an error at the point. */
bool point_forbids(const FunctionPoints *points, size_t point, const Term *outputs);
size_t points_introducing(const FunctionPoints *points, Term constant);

#endif
