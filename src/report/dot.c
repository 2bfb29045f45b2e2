/* The graph of predicates in Graphviz's language. */
#include "explain/report_data.h"
#include "report/html.h"

static void write_escaped(Text *text, const char *label) {
  for (; *label; label++)
    if (*label == '&')
      text_add(text, "&amp;");
    else
      text_printf(text, "%s%c", strchr("\"\\", *label) ? "\\" : "",
                  (unsigned char)*label < ' ' ? ' ' : *label);
}

static void write_vertex(Text *text, const Vertex *vertex, size_t index) {
  const char *kind = field_text(vertex->predicate, "kind");
  text_printf(text, "    p%zu [label=\"", index);
  write_escaped(text, field_text(vertex->predicate, "name"));
  text_printf(text, "\"%s];\n",
              !strcmp(kind, "target")    ? ", style=bold"
              : !strcmp(kind, "concept") ? ", style=rounded"
                                         : "");
}

static size_t table_number(const json_t *schema, const char *name) {
  size_t number = 0;
  while (strcmp(field_text(json_array_get(json_object_get(schema, "tables"), number), "name"),
                name) != 0)
    number++;
  return number;
}

static void write_tables(Text *text, const json_t *schema) {
  JSON_EACH (table, json_object_get(schema, "tables")) {
    text_printf(text, "  t%zu [shape=cylinder, label=\"", table_index);
    write_escaped(text, field_text(table, "name"));
    text_add(text, "\"];\n");
  }
  JSON_EACH (link, json_object_get(schema, "links")) {
    text_printf(text, "  t%zu -> t%zu [arrowhead=%s, label=\"",
                table_number(schema, field_text(link, "from")),
                table_number(schema, field_text(link, "to")),
                field_true(link, "many") ? "crow" : "tee");
    write_escaped(text, field_text(link, "name"));
    text_add(text, "\"];\n");
  }
}

/* A computed column comes from the table at the end of its links, and any other from the first. */
static void write_source(Text *text, const json_t *schema, const Vertex *vertex, size_t index) {
  size_t table = 0;
  JSON_EACH (column, json_object_get(schema, "computed"))
    if (!strcmp(field_text(column, "name"), field_text(vertex->predicate, "name")))
      table = table_number(schema, field_text(column, "table"));
  text_printf(text, "  t%zu -> p%zu [style=dotted];\n", table, index);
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
  const json_t *schema = json_object_get(data, "schema");
  write_tables(text, schema);
  for (size_t i = 0; schema && i < layout.vertices.count; i++)
    if (!layout.vertices.items[i].layer)
      write_source(text, schema, &layout.vertices.items[i], i);
  text_add(text, "}\n");
}
