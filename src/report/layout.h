/* The predicates of report data as a layered graph, with a place for each on the page.
 *
 * Inputs are layer 0, and a predicate is one layer above the highest that it uses, recursion
 * aside. An arc that skips layers passes through a dummy vertex in each, as in Sugiyama's method,
 * so no line crosses a box. */
#ifndef LAKATOS_REPORT_LAYOUT_H
#define LAKATOS_REPORT_LAYOUT_H

#include "base/json.h"
#include "base/memory.h"

enum { BOX_HEIGHT = 24 };

typedef struct {
  const json_t *predicate;
  uint32_t layer;
  Numbers places; /* its box, and then its dummy in each later layer that it passes */
} Vertex;

typedef struct {
  uint32_t from, to; /* `to` uses `from` */
  unsigned signs;
} Arc;

typedef struct {
  uint32_t layer;
  bool is_box;
  double y, wanted;      /* of its middle */
  Numbers neighbours[2]; /* to the left, and to the right */
} Place;

typedef struct {
  VEC(Vertex) vertices; /* in the order of the report data */
  VEC(Arc) arcs;
  VEC(Place) places;
  uint32_t layers;
  double height;
} Layout;

/* Finds the vertices, their layers and the arcs. */
Layout layout_new(const json_t *data);
/* Then gives them places. */
void layout_place(Layout *layout);

#endif
