/* The sections of a report. */
#include "base/embed.h"
#include "report/curves.h"
#include "report/html.h"
#include "report/plain_text.h"
#include "verify/scores.h"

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

static void write_count(Text *page, const char *label, long count) {
  html_printf(page, "<div><dt>%s</dt><dd>%ld</dd></div>", label, count);
}

static void write_main_figures(Text *page, const json_t *data) {
  const json_t *scores = json_object_get(data, "scores");
  json_t *figures = score_figures(scores);
  bool of_table = json_object_get(figures, "rows");
  long invented = 0;
  JSON_FIELDS (key, predicate, json_object_get(data, "predicates"))
    invented += !strcmp(field_text(predicate, "kind"), "concept");
  write_count(page, "rules", (long)json_array_size(json_object_get(data, "rules")));
  write_count(page, "literals", field_integer(data, "size"));
  if (of_table)
    write_count(page, "invented concepts", invented);
  write_count(page, of_table ? "rows" : "examples", field_integer(scores, "examples"));
  static const char *const SHARES[] = {"accuracy", "precision", "recall"};
  for (size_t i = 0; i < COUNT_OF(SHARES) && json_object_get(figures, SHARES[i]); i++)
    html_printf(page, "<div><dt>%s%s</dt><dd>%.1f%%</dd></div>",
                json_object_get(figures, "hamming_accuracy") ? "Hamming " : "", SHARES[i],
                100 * field_real(figures, SHARES[i]));
  if (json_object_get(figures, "r2"))
    html_printf(page, "<div><dt>R²</dt><dd>%.3f</dd></div>", field_real(figures, "r2"));
  if (json_object_get(figures, "auc"))
    html_printf(page, "<div><dt>AUC</dt><dd>%.3f</dd></div>", field_real(figures, "auc"));
}

static void write_summary(Text *page, const char *title, const json_t *data, const json_t *result) {
  const char *status = field_text(result, "status");
  html_printf(page, "<h1>%s</h1>\n<p>%s %s</p>\n", title, status_meaning(status),
              *status ? "The figures are on the training data." : "");
  if (!strcmp(status, "optimal") && *field_text(result, "proviso"))
    html_printf(page, "<p class=\"legend\">For the proof, %s.</p>\n",
                field_text(result, "proviso"));
  text_add(page, "<dl class=\"figures\">");
  write_main_figures(page, data);
  text_add(page, "</dl>\n");
  const json_t *findings = json_object_get(result, "diagnosis");
  if (!findings)
    return;
  bool is_empty = json_object_get(result, "cost_function");
  html_printf(page, "<h2>%s</h2>\n<ul>",
              is_empty ? "Options that do better" : "Why no program fits");
  JSON_EACH (finding, findings)
    html_printf(page, "<li>%s</li>\n", field_text(finding, "message"));
  text_add(page, "</ul>\n");
}

/* Each line of a sentence starts with a word such as IF. */
static void write_rule_text(Text *page, const json_t *rule) {
  const char *text = field_text(rule, "text");
  if (!json_object_get(rule, "number")) {
    html_printf(page, "<td><code>%s</code></td>", text);
    return;
  }
  html_printf(page, "<td class=\"sentence\"><small>%ld</small>", field_integer(rule, "number"));
  for (char *rest = duplicate_string(text), *line; (line = strsep(&rest, "\n"));) {
    const char *keyword = strsep(&line, " ");
    html_printf(page, "<b>%s</b> %s%s", keyword, line, rest ? " " : "");
  }
  text_add(page, "</td>");
}

static void write_predicate(Text *page, const Vertex *vertex, size_t index, json_t *counts) {
  html_printf(page,
              "<tbody id=\"p%zu\"><tr><th colspan=\"3\"><span class=\"tag %s\">%s</span> layer %ld",
              index, field_text(vertex->predicate, "kind"), field_text(vertex->predicate, "name"),
              (long)vertex->layer);
  if (json_object_get(vertex->predicate, "rows"))
    html_printf(page, ", holds for %ld rows", field_integer(vertex->predicate, "rows"));
  text_add(page, "</th></tr>\n");
  JSON_EACH (rule, json_object_get(vertex->predicate, "rules")) {
    text_add(page, "<tr>");
    write_rule_text(page, rule);
    size_t column = 0;
    JSON_FIELDS (heading, field, counts) {
      const json_t *count = json_object_get(rule, json_string_value(field));
      bool bad = column++ && json_integer_value(count);
      html_printf(page, count ? "<td class=\"%s\">%ld</td>" : "<td></td>",
                  bad ? "count bad" : "count", (long)json_integer_value(count));
    }
    text_add(page, "</tr>\n");
  }
  if (!json_array_size(json_object_get(vertex->predicate, "rules")))
    text_add(page, "<tr><td colspan=\"3\" class=\"legend\">no rules</td></tr>");
  text_add(page, "</tbody>\n");
}

static void write_rules(Text *page, const json_t *data, const Layout *layout) {
  html_printf(
      page, "<h2>Rules</h2>\n<p class=\"legend\">%s</p><table class=\"rules\"><thead><tr><th></th>",
      field_text(data, "counted"));
  json_t *counts = json_object_get(data, "counts");
  JSON_FIELDS (heading, field, counts)
    html_printf(page, "<th class=\"count\">%s</th>", heading);
  text_add(page, "</tr></thead>\n");
  for (uint32_t layer = 1; layer < layout->layers; layer++)
    for (size_t i = 0; i < layout->vertices.count; i++)
      if (layout->vertices.items[i].layer == layer)
        write_predicate(page, &layout->vertices.items[i], i, counts);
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

static const char *class_label(const json_t *class) {
  return json_string_length(class) ? json_string_value(class) : "(other)";
}

/* Returns the mistakes in it. */
static long write_matrix_row(Text *page, const json_t *classes, const json_t *actual, json_t *row) {
  double total = 0;
  long mistakes = 0;
  JSON_FIELDS (predicted, count, row)
    total += json_number_value(count);
  html_printf(page, "</tr>\n<tr><th scope=\"row\">%s</th>", class_label(actual));
  JSON_EACH (class, classes) {
    double count = field_real(row, json_string_value(class));
    bool right = class == actual && json_string_length(class);
    mistakes += right ? 0 : (long)ceil(count);
    html_printf(page, "<td class=\"%s\" style=\"--share:%.2f\">%.10g</td>",
                !count  ? "none"
                : right ? "right"
                        : "wrong",
                count > 0 ? count / total : 0, count);
  }
  return mistakes;
}

/* Returns the mistakes in it. */
static long write_matrix(Text *page, const json_t *target) {
  json_t *matrix = json_object_get(target, "matrix");
  json_t *classes = json_copy(json_object_get(target, "classes"));
  bool has_other = false;
  JSON_FIELDS (actual, row, matrix)
    has_other |= !*actual || json_object_get(row, "");
  if (has_other)
    json_array_append_new(classes, json_string(""));
  html_printf(page, "<table class=\"matrix\"><caption>%s</caption><tr><td></td>",
              field_text(target, "column"));
  JSON_EACH (class, classes)
    html_printf(page, "<th>%s</th>", class_label(class));
  long mistakes = 0;
  JSON_EACH (class, classes)
    mistakes +=
        write_matrix_row(page, classes, class, json_object_get(matrix, json_string_value(class)));
  text_add(page, "</tr></table>\n");
  return mistakes;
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

static void write_errors(Text *page, const json_t *data) {
  const json_t *targets = json_object_get(json_object_get(data, "scores"), "targets");
  bool has_classes = false;
  JSON_EACH (target, targets)
    has_classes |= json_object_get(target, "classes") != NULL;
  write_number_errors(page, data);
  if (!has_classes)
    return;
  write_curves(page, data);
  text_add(page,
           "<h2>Confusion matrix</h2>\n<p class=\"legend\">Each row is a true class, and each "
           "column a predicted one.</p><div class=\"matrices scroll\">");
  long count = 0;
  JSON_EACH (target, targets)
    count += json_object_get(target, "classes") ? write_matrix(page, target) : 0;
  const json_t *mistakes = json_object_get(data, "mistakes");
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

void write_page(Text *page, const char *title, const json_t *data, const json_t *result) {
  html_printf(page,
              "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
              "<meta http-equiv=\"Content-Security-Policy\" "
              "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
              "<title>%s: Lakatos report</title>\n",
              title);
  text_printf(page, "<style>\n%s</style></head><body>\n", page_style);
  write_summary(page, title, data, result);
  write_schema_section(page, data);
  write_points_section(page, data);
  const json_t *tree = json_object_get(data, "tree");
  Layout layout = tree ? (Layout){0} : layout_new(data);
  if (tree)
    draw_tree(page, tree);
  if (layout.layers) {
    write_graph(page, &layout);
    write_rules(page, data, &layout);
  }
  if (json_array_size(json_object_get(result, "progress"))) {
    text_add(page, "<h2>Search</h2>\n");
    draw_progress(page, result);
  }
  write_errors(page, data);
  text_add(page, "</body></html>\n");
}
