/* A decision tree as nested lists, which the style sheet joins with lines. */
#include "report/html.h"

/* Deeper nodes start folded. */
enum { LEVELS_OPEN = 4 };

static void draw_label(Text *page, const json_t *node) {
  html_printf(page, "%s", *field_text(node, "test") ? field_text(node, "test") : "all");
  if (json_object_get(node, "rows"))
    html_printf(page, " <small>%.10g</small>", field_real(node, "rows"));
  JSON_EACH (set, json_object_get(node, "sets"))
    html_printf(page, " <span class=\"tag target\">%s</span>", json_string_value(set));
}

static void draw_node(Text *page, const json_t *node, int depth) {
  const json_t *children = json_object_get(node, "children");
  bool splits = json_array_size(children);
  text_add(page, !splits               ? "<li>"
                 : depth < LEVELS_OPEN ? "<li><details open><summary>"
                                       : "<li><details><summary>");
  draw_label(page, node);
  text_add(page, splits ? "</summary><ul>\n" : "");
  JSON_EACH (child, children)
    draw_node(page, child, depth + 1);
  text_add(page, splits ? "</ul></details></li>\n" : "</li>\n");
}

void draw_tree(Text *page, const json_t *root) {
  html_printf(page,
              "<h2>Tree</h2>\n<p class=\"legend\">Each test is followed %sby what it decides.</p>"
              "<div class=\"scroll\"><ul class=\"tree\">",
              json_object_get(root, "rows") ? "by the training rows that reach it, and " : "");
  draw_node(page, root, 0);
  text_add(page, "</ul></div>\n");
}
