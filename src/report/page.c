/* The sections of a report. */
#include "base/embed.h"
#include "report/explanation.h"
#include "report/html.h"

#include <math.h>

EMBED_TEXT(page_style, "report/page.css");

static const char *status_meaning(const char *status) {
  static const char *const MEANINGS[][2] = {
      {"optimal", "Optimal: it is proved that no program in the space costs less."},
      {"no_solution", "No program in the space fits the examples; this one covers the most."},
      {"heuristic", "The best that the search found; not proved optimal."},
      {"", "Scored on the examples as given."}};
  for (size_t i = 0; i < COUNT_OF(MEANINGS); i++)
    if (!strcmp(MEANINGS[i][0], status))
      return MEANINGS[i][1];
  return "The best found before the search was stopped; not proved optimal.";
}

static void write_summary(Text *page, const char *title, const json_t *dossier,
                          const json_t *result) {
  const char *status = field_text(result, "status");
  html_printf(page, "<h1>%s</h1>\n<p>%s %s</p>\n", title, status_meaning(status),
              *status ? "The figures are on the training data." : "");
  if (!strcmp(status, "optimal") && *field_text(result, "proviso"))
    html_printf(page, "<p class=\"legend\">For the proof, %s.</p>\n",
                field_text(result, "proviso"));
  text_add(page, "<dl class=\"figures\">");
  JSON_FIELDS (label, figure, json_object_get(dossier, "figures"))
    html_printf(page, "<div><dt>%s</dt><dd>%s</dd></div>", label, json_string_value(figure));
  text_add(page, "</dl>\n");
  const json_t *findings = json_object_get(result, "diagnosis");
  if (!findings)
    return;
  text_add(page, "<h2>Why no program fits</h2>\n<ul>");
  JSON_EACH (finding, findings)
    html_printf(page, "<li>%s</li>\n", field_text(finding, "message"));
  text_add(page, "</ul>\n");
}

static void write_predicate(Text *page, const Vertex *vertex, size_t index) {
  html_printf(page,
              "<tbody id=\"p%zu\"><tr><th colspan=\"3\"><span class=\"tag %s\">%s</span> layer %ld",
              index, field_text(vertex->predicate, "kind"), field_text(vertex->predicate, "name"),
              (long)vertex->layer);
  const char *note = field_text(vertex->predicate, "note");
  html_printf(page, "%s%s</th></tr>\n", *note ? ", " : "", note);
  JSON_EACH (rule, json_object_get(vertex->predicate, "rules")) {
    html_printf(page, "<tr><td><code>%s</code></td>", field_text(rule, "text"));
    JSON_EACH (count, json_object_get(rule, "counts"))
      if (json_is_null(count))
        text_add(page, "<td></td>");
      else
        html_printf(page, "<td class=\"%s\">%ld</td>",
                    count_index && json_integer_value(count) ? "count bad" : "count",
                    (long)json_integer_value(count));
    text_add(page, "</tr>\n");
  }
  if (!json_array_size(json_object_get(vertex->predicate, "rules")))
    text_add(page, "<tr><td colspan=\"3\" class=\"legend\">no rules</td></tr>");
  text_add(page, "</tbody>\n");
}

static void write_rules(Text *page, const json_t *dossier, const Layout *layout) {
  html_printf(
      page, "<h2>Rules</h2>\n<p class=\"legend\">%s</p><table class=\"rules\"><thead><tr><th></th>",
      field_text(dossier, "counted"));
  JSON_EACH (heading, json_object_get(dossier, "counts"))
    html_printf(page, "<th class=\"count\">%s</th>", json_string_value(heading));
  text_add(page, "</tr></thead>\n");
  for (uint32_t layer = 1; layer < layout->layers; layer++)
    for (size_t i = 0; i < layout->vertices.count; i++)
      if (layout->vertices.items[i].layer == layer)
        write_predicate(page, &layout->vertices.items[i], i);
  text_add(page, "</table>\n");
}

static void write_graph(Text *page, Layout *layout) {
  text_add(page,
           "<h2>Structure</h2>\n<p class=\"legend\"><span class=\"tag input\">given</span>"
           "<span class=\"tag concept\">invented</span><span class=\"tag target\">target</span>"
           "<span class=\"key use\"></span>used<span class=\"key negated\"></span>negated</p>"
           "<div class=\"scroll wide\">");
  draw_graph(page, layout);
  text_add(page, "</div>\n");
}

static void write_matrix_row(Text *page, const json_t *row, size_t index) {
  double total = 0;
  JSON_EACH (cell, row)
    total += json_number_value(cell);
  JSON_EACH (cell, row)
    html_printf(page, "<td class=\"%s\" style=\"--share:%.2f\">%ld</td>",
                !json_integer_value(cell) ? "none"
                : cell_index == index     ? "right"
                                          : "wrong",
                json_number_value(cell) / fmax(1, total), (long)json_integer_value(cell));
}

static void write_matrix(Text *page, const json_t *matrix) {
  const json_t *classes = json_object_get(matrix, "classes");
  html_printf(page, "<table class=\"matrix\"><caption>%s</caption><tr><td></td>",
              field_text(matrix, "title"));
  JSON_EACH (class, classes)
    html_printf(page, "<th>%s</th>", json_string_value(class));
  JSON_EACH (row, json_object_get(matrix, "rows")) {
    html_printf(page, "</tr>\n<tr><th scope=\"row\">%s</th>",
                json_string_value(json_array_get(classes, row_index)));
    write_matrix_row(page, row, row_index);
  }
  text_add(page, "</tr></table>\n");
}

static void write_mistake(Text *page, const json_t *mistake, bool open) {
  Text trees = {0};
  JSON_EACH (tree, json_object_get(mistake, "explanations")) {
    text_add(&trees, tree_index ? "\n" : "");
    write_explanation(&trees, tree);
  }
  html_printf(page, "<details%s><summary><code>%s</code> %s</summary><pre>%s</pre></details>\n",
              open ? " open" : "", field_text(mistake, "title"), field_text(mistake, "verdict"),
              text_string(&trees));
  VEC_FREE(trees);
}

static void write_scores(Text *page, const json_t *dossier) {
  text_add(page,
           "<h2>Confusion matrix</h2>\n<p class=\"legend\">Each row is a true class, and each "
           "column a predicted one.</p><div class=\"matrices scroll\">");
  JSON_EACH (matrix, json_object_get(dossier, "matrices"))
    write_matrix(page, matrix);
  const json_t *mistakes = json_object_get(dossier, "mistakes");
  long count = field_integer(dossier, "mistake_count");
  text_add(page, "</div>\n<h2>Misclassified</h2>\n");
  if (!count)
    text_add(page, "<p>None.</p>\n");
  else if ((size_t)count > json_array_size(mistakes))
    html_printf(page,
                "<p class=\"legend\">%zu of %ld are shown; <code>lakatos explain</code> traces any "
                "other.</p>\n",
                json_array_size(mistakes), count);
  JSON_EACH (mistake, mistakes)
    write_mistake(page, mistake, !mistake_index);
}

void write_page(Text *page, const char *title, const json_t *dossier, const json_t *result) {
  html_printf(page,
              "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
              "<meta http-equiv=\"Content-Security-Policy\" "
              "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
              "<title>%s: Lakatos report</title>\n",
              title);
  text_printf(page, "<style>\n%s</style></head><body>\n", page_style);
  write_summary(page, title, dossier, result);
  Layout layout = layout_new(dossier);
  if (layout.layers) {
    write_graph(page, &layout);
    write_rules(page, dossier, &layout);
  }
  layout_free(&layout);
  if (json_array_size(json_object_get(result, "progress"))) {
    text_add(page, "<h2>Search</h2>\n");
    draw_progress(page, result);
  }
  write_scores(page, dossier);
  text_add(page, "</body></html>\n");
}
