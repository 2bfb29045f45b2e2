/* The graph of predicates, as SVG. Pointing at a box lights up its arcs, and a click goes to its
 * rules. */
#include "explain/report_data.h"
#include "report/html.h"

#include <math.h>

enum {
  LONGEST_LABEL = 28,
  LONGEST_PHRASE = 72,
  PADDING = 10,
  HEADING_HEIGHT = 34,
  MARGIN = 16,
  PAGE_WIDTH = 1040
};
enum { LEAST_GAP = 40, MOST_GAP = 170, NEGATION_OFFSET = 4 };
static const double LETTER_WIDTH = 7.3;

typedef struct {
  Text *page;
  const Layout *layout;
  double *left, *right; /* by layer */
} Canvas;

static Text label_of(const Vertex *vertex) {
  Text label = {0};
  text_add(&label, field_text(vertex->predicate, "name"));
  text_shorten(&label, field_true(vertex->predicate, "computed") ? LONGEST_PHRASE : LONGEST_LABEL);
  return label;
}

static void measure_layers(Canvas *canvas) {
  const Layout *layout = canvas->layout;
  double boxes = 0, x = MARGIN;
  VEC_EACH (vertex, layout->vertices) {
    Text label = label_of(vertex);
    double width = fmax(60, LETTER_WIDTH * (double)label.count + 2 * PADDING);
    canvas->right[vertex->layer] = fmax(canvas->right[vertex->layer], width);
    VEC_FREE(label);
  }
  for (size_t layer = 0; layer < layout->layers; layer++)
    boxes += canvas->right[layer];
  double room = (PAGE_WIDTH - 2 * MARGIN - boxes) / fmax(1, layout->layers - 1);
  for (size_t layer = 0; layer < layout->layers; layer++) {
    canvas->left[layer] = x;
    canvas->right[layer] += x;
    x = canvas->right[layer] + fmax(LEAST_GAP, fmin(MOST_GAP, room));
  }
}

static double y_of(const Canvas *canvas, uint32_t place) {
  return HEADING_HEIGHT + canvas->layout->places.items[place].y;
}

static void trace_forward(const Canvas *canvas, const Arc *arc, double offset) {
  const Vertex *from = &canvas->layout->vertices.items[arc->from];
  uint32_t last = canvas->layout->vertices.items[arc->to].layer;
  double y = y_of(canvas, arc->from);
  html_printf(canvas->page, "M%.0f %.0f", canvas->right[from->layer], y);
  for (uint32_t layer = from->layer + 1; layer <= last; layer++) {
    double next = layer == last ? y_of(canvas, arc->to) + offset
                                : y_of(canvas, from->places.items[layer - from->layer]);
    double middle = (canvas->right[layer - 1] + canvas->left[layer]) / 2;
    html_printf(canvas->page, "C%.0f %.0f %.0f %.0f %.0f %.0f", middle, y, middle, next,
                canvas->left[layer], next);
    if (layer < last)
      html_printf(canvas->page, "H%.0f", canvas->right[layer]);
    y = next;
  }
}

/* Recursion leaves by the top of a box, and returns to the top of the same or an earlier one. */
static void trace_back(const Canvas *canvas, const Arc *arc) {
  const Vertex *vertices = canvas->layout->vertices.items;
  double x = canvas->right[vertices[arc->from].layer] - PADDING;
  double end = canvas->right[vertices[arc->to].layer] - 3 * PADDING;
  double y = y_of(canvas, arc->from) - BOX_HEIGHT / 2.0,
         next = y_of(canvas, arc->to) - BOX_HEIGHT / 2.0;
  double top = fmin(y, next) - 2 * PADDING;
  html_printf(canvas->page, "M%.0f %.0fC%.0f %.0f %.0f %.0f %.0f %.0f\" marker-end=\"url(#arrow)",
              x, y, x + 4, top, end - 4, top, end, next);
}

static void draw_arc(const Canvas *canvas, const Arc *arc) {
  const Vertex *vertices = canvas->layout->vertices.items;
  for (unsigned sign = USED_PLAIN; sign <= USED_NEGATED; sign++) {
    if (!(arc->signs & sign))
      continue;
    html_printf(canvas->page, "<path class=\"%s\" d=\"",
                sign == USED_PLAIN ? "use" : "use negated");
    if (vertices[arc->from].layer < vertices[arc->to].layer)
      trace_forward(canvas, arc, sign == USED_NEGATED ? NEGATION_OFFSET : 0);
    else
      trace_back(canvas, arc);
    text_add(canvas->page, "\"/>");
  }
}

static void draw_vertex(const Canvas *canvas, size_t index) {
  const Vertex *vertex = &canvas->layout->vertices.items[index];
  const char *kind = field_text(vertex->predicate, "kind");
  double left = canvas->left[vertex->layer], right = canvas->right[vertex->layer];
  html_printf(canvas->page, "<a class=\"vertex %s\"", kind);
  if (vertex->layer)
    html_printf(canvas->page, " href=\"#p%zu\"", index);
  html_printf(canvas->page, "><title>%s</title><g class=\"lit\">",
              field_text(vertex->predicate, "name"));
  VEC_EACH (arc, canvas->layout->arcs)
    if (arc->from == index || arc->to == index)
      draw_arc(canvas, arc);
  Text label = label_of(vertex);
  html_printf(canvas->page,
              "</g><rect x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%ld\" rx=\"5\"/>"
              "<text x=\"%.0f\" y=\"%.0f\">%s</text></a>\n",
              left, y_of(canvas, index) - BOX_HEIGHT / 2.0, right - left, (long)BOX_HEIGHT,
              (left + right) / 2, y_of(canvas, index), text_string(&label));
  VEC_FREE(label);
}

static void draw_heading(const Canvas *canvas, size_t layer) {
  html_printf(canvas->page, "<text class=\"heading\" x=\"%.0f\" y=\"10\">",
              (canvas->left[layer] + canvas->right[layer]) / 2);
  if (layer)
    html_printf(canvas->page, "layer %zu</text>", layer);
  else
    text_add(canvas->page, "given</text>");
}

void draw_graph(Text *page, Layout *layout) {
  layout_place(layout);
  Canvas canvas = {page, layout, NEW(double, layout->layers), NEW(double, layout->layers)};
  measure_layers(&canvas);
  double width = canvas.right[layout->layers - 1] + MARGIN,
         height = layout->height + HEADING_HEIGHT;
  /* A wide graph shrinks to fit, but only while it can be read; then it scrolls. */
  html_printf(page,
              "<svg class=\"graph\" viewBox=\"0 0 %.0f %.0f\" style=\"max-width:%.0fpx;"
              "min-width:%.0fpx\" role=\"img\" aria-label=\"Which predicates use which\">"
              "<marker id=\"arrow\" viewBox=\"0 0 6 6\" refX=\"5\" refY=\"3\" markerWidth=\"5\" "
              "markerHeight=\"5\" orient=\"auto\"><path d=\"M0 0L6 3L0 6z\"/></marker>\n",
              width, height, width, 0.65 * width);
  for (size_t layer = 0; layer < layout->layers; layer++)
    draw_heading(&canvas, layer);
  VEC_EACH (arc, layout->arcs)
    draw_arc(&canvas, arc);
  for (size_t i = 0; i < layout->vertices.count; i++)
    draw_vertex(&canvas, i);
  text_add(page, "</svg>\n");
}
