/* The best cost and the lower bound over time, as SVG. Time is on a logarithmic scale, because
 * most of the progress comes early. */
#include "report/html.h"

#include <math.h>

enum { WIDTH = 760, HEIGHT = 250, LEFT = 56, RIGHT = 24, TOP = 12, BOTTOM = 28, TICKS = 5 };

typedef struct {
  Text *page;
  const json_t *points;
  double first_decade, last_decade, end; /* of time */
  double step, top;                      /* of cost */
} Plot;

static double x_of(const Plot *plot, double seconds) {
  double decade = fmax(log10(seconds), plot->first_decade);
  return LEFT + (WIDTH - LEFT - RIGHT) * (decade - plot->first_decade) /
                    (plot->last_decade - plot->first_decade);
}

static double y_of(const Plot *plot, double cost) {
  return HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * cost / plot->top;
}

static void choose_scales(Plot *plot) {
  double highest = 1;
  JSON_EACH (point, plot->points) {
    highest = fmax(highest, fmax(field_real(point, "cost"), field_real(point, "bound")));
    plot->end = fmax(plot->end, field_real(point, "seconds"));
  }
  double first = field_real(json_array_get(plot->points, 0), "seconds");
  plot->first_decade = log10(fmax(first, 1e-4)) - 0.1;
  plot->last_decade = fmax(plot->first_decade + 0.8, log10(plot->end) + 0.02);
  double rough = fmax(1, highest / TICKS), unit = pow(10, floor(log10(rough)));
  plot->step = unit * (rough <= unit ? 1 : rough <= 2 * unit ? 2 : rough <= 5 * unit ? 5 : 10);
  plot->top = plot->step * ceil(highest / plot->step);
}

static void draw_axes(const Plot *plot) {
  for (int tick = 0; tick * plot->step <= plot->top; tick++) {
    double y = y_of(plot, tick * plot->step);
    html_printf(plot->page,
                "<path class=\"grid\" d=\"M%ld %.1fH%ld\"/>"
                "<text class=\"cost\" x=\"%ld\" y=\"%.1f\">%.10g</text>",
                (long)LEFT, y, (long)WIDTH - RIGHT, (long)LEFT - 8, y, tick * plot->step);
  }
  static const double MULTIPLES[] = {1, 2, 5};
  for (int tick = 0;; tick++) {
    double seconds = MULTIPLES[tick % 3] * pow(10, floor(plot->first_decade) + floor(tick / 3.0));
    if (log10(seconds) > plot->last_decade + 1e-9)
      return;
    if (log10(seconds) >= plot->first_decade)
      html_printf(plot->page, "<text x=\"%.1f\" y=\"%ld\">%g %s</text>", x_of(plot, seconds),
                  (long)HEIGHT - 10, seconds < 1 ? 1000 * seconds : seconds,
                  seconds < 1 ? "ms" : "s");
  }
}

/* Sizes compare only among programs that fit, so the line starts with the first of those. */
static void draw_steps(const Plot *plot, const char *field, bool only_fitting) {
  bool started = false;
  JSON_EACH (point, plot->points) {
    if (only_fitting && field_integer(point, "errors"))
      continue;
    if (!started)
      html_printf(plot->page, "<path class=\"line %s\" d=\"", field);
    html_printf(plot->page, started ? "H%.1fV%.1f" : "M%.1f %.1f",
                x_of(plot, field_real(point, "seconds")), y_of(plot, field_real(point, field)));
    started = true;
  }
  if (started)
    html_printf(plot->page, "H%.1f\"/>\n", x_of(plot, plot->end));
}

static void draw_improvements(const Plot *plot, bool must_fit) {
  const json_t *last = NULL;
  JSON_EACH (point, plot->points) {
    double cost = field_real(point, "cost"), seconds = field_real(point, "seconds");
    long errors = field_integer(point, "errors");
    if (!last || cost != field_real(last, "cost") || errors != field_integer(last, "errors"))
      html_printf(plot->page,
                  "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\">"
                  "<title>cost %.10g after %.3g s</title></circle>",
                  must_fit && errors ? "partial" : "whole", x_of(plot, seconds), y_of(plot, cost),
                  cost, seconds);
    last = point;
  }
}

void draw_progress(Text *page, const json_t *result) {
  Plot plot = {.page = page,
               .points = json_object_get(result, "progress"),
               .end = field_real(result, "seconds")};
  bool bounded = json_object_get(result, "lower_bound");
  bool must_fit = bounded && !json_object_get(result, "cost");
  choose_scales(&plot);
  html_printf(page, "<p class=\"legend\"><span class=\"key cost\"></span>%s",
              must_fit  ? "size of the best program that fits (a hollow point is one with errors)"
              : bounded ? "best cost"
                        : "cost, in bits, of the best rules so far; this search proves no bound");
  text_add(page, bounded ? "<span class=\"key bound\"></span>proved lower bound</p>" : "</p>");
  html_printf(page,
              "<svg class=\"plot\" viewBox=\"0 0 %ld %ld\" role=\"img\" "
              "aria-label=\"Best cost and lower bound over time\">",
              (long)WIDTH, (long)HEIGHT);
  draw_axes(&plot);
  if (bounded)
    draw_steps(&plot, "bound", false);
  draw_steps(&plot, "cost", must_fit);
  draw_improvements(&plot, must_fit);
  text_add(page, "</svg>\n");
}
