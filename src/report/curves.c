#include "report/curves.h"

#include "report/html.h"
#include "verify/scores.h"

#include <math.h>

enum { SIDE = 220, LEFT_MARGIN = 48, TOP_MARGIN = 10, WIDTH = 284, HEIGHT = 274, BANDS = 10 };
enum { MOST_CLASSES_DRAWN = 12, MOST_BARS = 60 };

static double x_at(double share) { return LEFT_MARGIN + SIDE * share; }
static double y_at(double share) { return TOP_MARGIN + SIDE * (1 - share); }

/* Both axes run from 0 to 1, and the diagonal is chance, or perfect calibration. */
static void open_square(Text *page, const char *title, const char *across, const char *up) {
  html_printf(page, "<svg viewBox=\"0 0 %ld %ld\" role=\"img\" aria-label=\"%s\">", (long)WIDTH,
              (long)HEIGHT, title);
  for (int tick = 0; tick <= 4; tick++) {
    double share = tick / 4.0;
    html_printf(page,
                "<path class=\"grid\" d=\"M%.0f %.0fH%.0fM%.0f %.0fV%.0f\"/>"
                "<text x=\"%.0f\" y=\"%.0f\">%g</text><text x=\"%.0f\" y=\"%.0f\">%g</text>",
                x_at(0), y_at(share), x_at(1), x_at(share), y_at(0), y_at(1), x_at(share),
                y_at(0) + 12, share, x_at(0) - 17, y_at(share), share);
  }
  html_printf(page,
              "<path class=\"chance\" d=\"M%.0f %.0fL%.0f %.0f\"/><text x=\"%.0f\" y=\"%.0f\">%s"
              "</text><text transform=\"translate(8 %.0f) rotate(-90)\">%s</text>",
              x_at(0), y_at(0), x_at(1), y_at(1), x_at(0.5), y_at(0) + 32, across, y_at(0.5), up);
}

/* Points less than a pixel apart are left out. */
static void draw_roc(Text *page, const ProbabilityRanks *ranks, ProbabilityRank all) {
  open_square(page, "ROC curve", "false positive rate", "true positive rate");
  html_printf(page, "<path class=\"line\" d=\"M%.1f %.1f", x_at(0), y_at(0));
  double own = 0, other = 0, drawn = 0;
  for (size_t i = ranks->count; i--;) {
    own += ranks->items[i].own / all.own;
    other += ranks->items[i].other / all.other;
    bool before_leap =
        i &&
        SIDE * (ranks->items[i - 1].own / all.own + ranks->items[i - 1].other / all.other) >= 1;
    if (!i || before_leap || SIDE * (own + other - drawn) >= 1) {
      html_printf(page, "L%.1f %.1f", x_at(other), y_at(own));
      drawn = own + other;
    }
  }
  text_add(page, "\"/></svg>");
}

/* A dot for each tenth of the range of probabilities; its area is its share of the examples. */
static void draw_calibration(Text *page, const ProbabilityRanks *ranks, ProbabilityRank all) {
  ProbabilityRank bands[BANDS] = {0};
  VEC_EACH (rank, *ranks) {
    ProbabilityRank *band = &bands[MIN(BANDS - 1, (int)(rank->probability * BANDS))];
    band->probability += rank->probability * (rank->own + rank->other);
    band->own += rank->own;
    band->other += rank->other;
  }
  open_square(page, "Calibration curve", "predicted probability", "observed share");
  for (const ProbabilityRank *band = bands; band < bands + BANDS; band++) {
    double count = band->own + band->other;
    if (count > 0)
      html_printf(
          page,
          "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"><title>predicted %.3f, observed %.3f, "
          "of %.0f</title></circle>",
          x_at(band->probability / count), y_at(band->own / count),
          1 + 8 * sqrt(count / (all.own + all.other)), band->probability / count, band->own / count,
          count);
  }
  text_add(page, "</svg>");
}

/* Returns false, with nothing drawn, unless some examples have the class and some do not. */
static bool draw_class(Text *page, const json_t *target, const char *class) {
  ProbabilityRanks ranks = sorted_ranks(json_object_get(json_object_get(target, "ranks"), class));
  ProbabilityRank all = {0};
  VEC_EACH (rank, ranks)
    all = (ProbabilityRank){0, all.own + rank->own, all.other + rank->other};
  bool drawn = all.own > 0 && all.other > 0;
  if (drawn) {
    const char *column = field_text(target, "column");
    html_printf(page, "<figure><figcaption>%s%s%s</figcaption>", column, *column ? " = " : "",
                class);
    draw_roc(page, &ranks, all);
    draw_calibration(page, &ranks, all);
    text_add(page, "</figure>\n");
  }
  VEC_FREE(ranks);
  return drawn;
}

/* Of two classes, the second one's curves would only mirror the first's. */
void write_curves(Text *page, const json_t *data) {
  Text figures = {0}, unshown = {0};
  size_t count = 0;
  JSON_EACH (target, json_object_get(json_object_get(data, "scores"), "targets")) {
    const json_t *classes = json_object_get(target, "classes");
    JSON_EACH (class, classes)
      if (!class_index || json_array_size(classes) > 2)
        count += draw_class(count < MOST_CLASSES_DRAWN ? &figures : &unshown, target,
                            json_string_value(class));
  }
  if (count)
    text_printf(page,
                "<h2>ROC and calibration</h2>\n<p class=\"legend\">A ROC curve is better the "
                "further it is above the diagonal. Calibrated probabilities lie on it.</p>\n"
                "<div class=\"curves\">%s</div>\n",
                figures.items);
  if (count > MOST_CLASSES_DRAWN)
    html_printf(page, "<p class=\"legend\">%ld of %zu classes are shown.</p>\n",
                (long)MOST_CLASSES_DRAWN, count);
  VEC_FREE(figures);
  VEC_FREE(unshown);
}

/* Targets have points of different worth, so each has a scale of its own. */
static double most_points(const json_t *rules, const json_t *column) {
  double most = 0;
  JSON_EACH (rule, rules)
    JSON_EACH (award, json_object_get(rule, "points"))
      if (json_equal(json_object_get(award, "column"), column))
        most = fmax(most, fabs(field_real(award, "points")));
  return most;
}

static void write_bars(Text *page, const json_t *rules, const json_t *rule) {
  const char *text = field_text(rule, "text"), *end = strstr(text, "\nTHEN ");
  char *body = allocated(strndup(text, end ? (size_t)(end - text) : strlen(text)));
  const json_t *awards = json_object_get(rule, "points");
  JSON_EACH (award, awards) {
    double points = field_real(award, "points");
    double width =
        50 * fabs(points) / fmax(1e-300, most_points(rules, json_object_get(award, "column")));
    text_add(page, "<tr>");
    if (!award_index)
      html_printf(page, "<td rowspan=\"%zu\" class=\"sentence\"><small>%ld</small>%s</td>",
                  json_array_size(awards), field_integer(rule, "number"), body);
    html_printf(
        page,
        "<th>%s%s%s</th><td class=\"count\">%s%.10g</td><td class=\"bar\"><div class=\"%s\" "
        "style=\"margin-left:%.1f%%;width:%.1f%%\"></div></td></tr>\n",
        field_text(award, "column"), json_object_get(award, "value") ? " = " : "",
        field_text(award, "value"), points > 0 ? "+" : "", points, points < 0 ? "minus" : "plus",
        points < 0 ? 50 - width : 50, width);
  }
  free(body);
}

void write_points_section(Text *page, const json_t *data) {
  if (!json_object_get(data, "start"))
    return;
  html_printf(page, "<h2>Points</h2>\n<p>Start with %s.</p>\n<table class=\"points\">",
              field_text(data, "start"));
  const json_t *rules = json_object_get(data, "rules");
  size_t bars = 0;
  bool all = true;
  JSON_EACH (rule, rules)
    if (json_object_get(rule, "points") && (all &= bars < MOST_BARS)) {
      write_bars(page, rules, rule);
      bars += json_array_size(json_object_get(rule, "points"));
    }
  text_add(page, "</table>\n");
  if (!all)
    text_add(page, "<p class=\"legend\">These are the first rules; all are listed below.</p>\n");
  if (json_object_get(data, "probabilities"))
    html_printf(page, "<pre>%s</pre>\n", field_text(data, "probabilities"));
}

void write_number_errors(Text *page, const json_t *data) {
  json_t *figures = score_figures(json_object_get(data, "scores"));
  const json_t *numbers = json_object_get(figures, "numbers");
  if (numbers)
    text_add(page, "<h2>Errors</h2>\n<table class=\"points\"><tr><td></td><th>R²</th><th>RMSE</th>"
                   "<th>MAE</th></tr>\n");
  JSON_EACH (number, numbers)
    html_printf(page,
                "<tr><td>%s</td><td class=\"count\">%.3f</td><td class=\"count\">%.6g</td>"
                "<td class=\"count\">%.6g</td></tr>\n",
                field_text(number, "column"), field_real(number, "r2"), field_real(number, "rmse"),
                field_real(number, "mae"));
  text_add(page, numbers ? "</table>\n" : "");
  json_decref(figures);
}
