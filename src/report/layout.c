#include "report/layout.h"

#include <math.h>

enum { BOX_PITCH = BOX_HEIGHT + 8, DUMMY_PITCH = 7, SWEEPS = 12 };
enum { LEFT = 1, RIGHT = 2 };
enum { UNSEEN, ON_PATH, LAYERED };

static void read_graph(Layout *layout, json_t *predicates) {
  json_t *numbers = json_object();
  JSON_FIELDS (key, predicate, predicates) {
    json_object_set_new(numbers, key, json_integer((json_int_t)layout->vertices.count));
    VEC_PUSH(layout->vertices, (Vertex){.predicate = predicate});
  }
  JSON_FIELDS (key, predicate, predicates)
    JSON_FIELDS (used, signs, json_object_get(predicate, "uses"))
      VEC_PUSH(layout->arcs, (Arc){field_integer(numbers, used), field_integer(numbers, key),
                                   json_integer_value(signs)});
}

static bool is_kind(const Vertex *vertex, const char *kind) {
  return !strcmp(field_text(vertex->predicate, "kind"), kind);
}

static void assign_layer(Layout *layout, uint32_t index, uint8_t *states) {
  Vertex *vertex = &layout->vertices.items[index];
  if (states[index] != UNSEEN)
    return;
  states[index] = ON_PATH;
  vertex->layer = !is_kind(vertex, "input");
  VEC_EACH (arc, layout->arcs)
    if (arc->to == index && states[arc->from] != ON_PATH) {
      assign_layer(layout, arc->from, states);
      vertex->layer = MAX(vertex->layer, layout->vertices.items[arc->from].layer + 1);
    }
  states[index] = LAYERED;
  layout->layers = MAX(layout->layers, vertex->layer + 1);
}

Layout layout_new(const json_t *data) {
  Layout layout = {0};
  read_graph(&layout, json_object_get(data, "predicates"));
  uint8_t *states = NEW(uint8_t, layout.vertices.count);
  /* Starting at the targets puts them last in a cycle. */
  for (int pass = 0; pass < 2; pass++)
    for (uint32_t i = 0; i < layout.vertices.count; i++)
      if (pass || is_kind(&layout.vertices.items[i], "target"))
        assign_layer(&layout, i, states);
  return layout;
}

static void add_place(Layout *layout, Vertex *vertex) {
  VEC_PUSH(vertex->places, (uint32_t)layout->places.count);
  VEC_PUSH(layout->places, (Place){.layer = vertex->layer + vertex->places.count - 1,
                                   .is_box = vertex->places.count == 1});
}

static void link_places(Layout *layout, uint32_t left, uint32_t right) {
  VEC_PUSH(layout->places.items[left].neighbours[1], right);
  VEC_PUSH(layout->places.items[right].neighbours[0], left);
}

static void add_places(Layout *layout) {
  VEC_EACH (vertex, layout->vertices)
    add_place(layout, vertex);
  VEC_EACH (arc, layout->arcs) {
    Vertex *from = &layout->vertices.items[arc->from], *to = &layout->vertices.items[arc->to];
    while (from->layer + from->places.count < to->layer) {
      uint32_t last = VEC_LAST(from->places);
      add_place(layout, from);
      link_places(layout, last, VEC_LAST(from->places));
    }
    if (from->layer < to->layer)
      link_places(layout, from->places.items[to->layer - from->layer - 1], arc->to);
  }
}

static double mean_of_neighbours(const Layout *layout, const Place *place, unsigned sides) {
  double sum = 0, count = 0;
  for (size_t side = 0; side < 2; side++)
    if (sides >> side & 1)
      VEC_EACH (other, place->neighbours[side]) {
        sum += layout->places.items[*other].y;
        count++;
      }
  return count > 0 ? sum / count : place->y;
}

static int by_wanted(const void *a, const void *b) {
  const Place *first = *(Place *const *)a, *second = *(Place *const *)b;
  if (first->wanted != second->wanted)
    return first->wanted < second->wanted ? -1 : 1;
  return first < second ? -1 : 1;
}

static double pitch(const Place *place) { return place->is_box ? BOX_PITCH : DUMMY_PITCH; }

/* Keeps the order and the distances, and is otherwise as near as can be to what is wanted. This is
 * isotonic regression: blocks that would overlap merge, and sit at their mean. */
static void spread(Place **column, size_t count) {
  struct Block {
    size_t end;
    double sum, size;
  } *blocks = NEW(struct Block, count);
  size_t used = 0;
  for (size_t i = 0; i < count; i++) {
    column[i]->y = i ? column[i - 1]->y + (pitch(column[i - 1]) + pitch(column[i])) / 2 : 0;
    struct Block block = {i + 1, column[i]->wanted - column[i]->y, 1};
    for (; used && blocks[used - 1].sum / blocks[used - 1].size > block.sum / block.size; used--)
      block = (struct Block){block.end, block.sum + blocks[used - 1].sum,
                             block.size + blocks[used - 1].size};
    blocks[used++] = block;
  }
  for (size_t i = 0, r = 0; i < count; i++) {
    r += i == blocks[r].end;
    column[i]->y += blocks[r].sum / blocks[r].size;
  }
  free(blocks);
}

static void arrange_layer(Layout *layout, uint32_t layer, unsigned sides) {
  VEC(Place *) column = {0};
  VEC_EACH (place, layout->places)
    if (place->layer == layer) {
      place->wanted = mean_of_neighbours(layout, place, sides);
      VEC_PUSH(column, place);
    }
  VEC_SORT(column, by_wanted);
  spread(column.items, column.count);
  VEC_FREE(column);
}

void layout_place(Layout *layout) {
  add_places(layout);
  for (unsigned sweep = 0; sweep <= SWEEPS; sweep++)
    for (uint32_t n = 0; n < layout->layers; n++)
      arrange_layer(layout, sweep % 2 ? layout->layers - 1 - n : n,
                    sweep + 2 > SWEEPS ? LEFT | RIGHT
                    : sweep % 2        ? RIGHT
                                       : LEFT);
  double top = INFINITY;
  VEC_EACH (place, layout->places)
    top = fmin(top, place->y - pitch(place) / 2);
  VEC_EACH (place, layout->places) {
    place->y -= top;
    layout->height = fmax(layout->height, place->y + pitch(place) / 2);
  }
}
