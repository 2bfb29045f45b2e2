/* The graph of predicates in Graphviz's language. */
#include "explain/report_data.h"
#include "report/html.h"

static void write_vertex(Text *text, const Vertex *vertex, size_t index) {
  const char *kind = field_text(vertex->predicate, "kind");
  text_printf(text, "    p%zu [label=\"", index);
  for (const char *at = field_text(vertex->predicate, "name"); *at; at++)
    if (*at == '&')
      text_add(text, "&amp;");
    else
      text_printf(text, "%s%c", strchr("\"\\", *at) ? "\\" : "",
                  (unsigned char)*at < ' ' ? ' ' : *at);
  text_printf(text, "\"%s];\n",
              !strcmp(kind, "target")    ? ", style=bold"
              : !strcmp(kind, "concept") ? ", style=rounded"
                                         : "");
}

void write_dot(Text *text, const json_t *data) {
  Layout layout = layout_new(data);
  text_add(text, "digraph rules {\n  rankdir=LR;\n  node [shape=box];\n");
  for (uint32_t layer = 0; layer < layout.layers; layer++) {
    text_add(text, "  {\n    rank=same;\n");
    for (size_t i = 0; i < layout.vertices.count; i++)
      if (layout.vertices.items[i].layer == layer)
        write_vertex(text, &layout.vertices.items[i], i);
    text_add(text, "  }\n");
  }
  VEC_EACH (arc, layout.arcs) {
    if (arc->signs & USED_PLAIN)
      text_printf(text, "  p%u -> p%u;\n", arc->from, arc->to);
    if (arc->signs & USED_NEGATED)
      text_printf(text, "  p%u -> p%u [style=dashed];\n", arc->from, arc->to);
  }
  text_add(text, "}\n");
}
