/* A score as steps: a sum for each total, and from those the class and its probability. */
#include "model/model_scores.h"
#include "model/points.h"
#include "rewrite/export/translation.h"

/* SQLite and Python both limit the depth of an expression, and so the length of a plain sum. */
enum { TERMS_IN_BRACKET = 64 };

static const char *add_step(Translation *translation, const char *format, const char *stem,
                            const char *expression, uint32_t layer) {
  const char *name = new_name(translation, format, stem);
  size_t place = translation->steps.count;
  VEC_PUSH(translation->steps, (ExportStep){0});
  for (; place && translation->steps.items[place - 1].layer > layer; place--)
    translation->steps.items[place] = translation->steps.items[place - 1];
  translation->steps.items[place] = (ExportStep){name, expression, layer};
  return name;
}

static char *number_literal(const Translation *translation, double number) {
  return translation->language->ordered(TYPE_NUMBER, number);
}

static char *sum_expression(const Translation *translation, const char *const *names,
                            uint32_t target, uint32_t output) {
  const Model *model = translation->model;
  Text sum = {0};
  size_t terms = 0;
  text_printf(&sum, "(%s", number_literal(translation, points_for(&model->base, target, output)));
  VEC_EACH (index, model->printed) {
    double points = points_for(&model->concepts.items[*index].awards, target, output);
    if (points == 0)
      continue;
    text_add(&sum, ++terms % TERMS_IN_BRACKET ? "\n        + " : ")\n        + (");
    text_add(&sum, format_string(translation->language->points_if, names[*index],
                                 number_literal(translation, points)));
  }
  return format_string(terms < TERMS_IN_BRACKET ? "%s)" : "(%s))", sum.items);
}

typedef struct {
  const char *value, *total;
} ClassTotal;

static int by_falling_value(const void *a, const void *b) {
  return strcmp(((const ClassTotal *)b)->value, ((const ClassTotal *)a)->value);
}

/* Sets expressions for the class that wins and for its total. The classes are tried in the order in
 * which they win a tie, so the first that no later one beats is the winner. */
static ClassTotal winner_expressions(const Translation *translation, const ModelTarget *target,
                                     const Expressions *totals) {
  const Language *language = translation->language;
  size_t count = totals->count;
  ClassTotal *classes = NEW(ClassTotal, count);
  for (size_t i = 0; i < count; i++)
    classes[i] = (ClassTotal){target_value(translation->model, target, (int)i), totals->items[i]};
  if (count > 2)
    qsort(classes, count, sizeof *classes, by_falling_value);
  Expressions conditions = {0}, values = {0}, best = {0};
  for (size_t i = 0; i + 1 < count; i++) {
    Expressions beaten = {0};
    for (size_t later = i + 1; later < count; later++)
      VEC_PUSH(beaten, format_string("%s %s %s", classes[i].total, count > 2 ? ">=" : ">",
                                     classes[later].total));
    VEC_PUSH(conditions, list_expression(language->all, &beaten));
    VEC_PUSH(values, language->text(classes[i].value));
    VEC_PUSH(best, classes[i].total);
  }
  return (ClassTotal){
      language->choice(&conditions, &values, language->text(classes[count - 1].value)),
      language->choice(&conditions, &best, classes[count - 1].total)};
}

/* The greatest total is taken off, so that no power overflows. */
static void add_probabilities(Translation *translation, const ModelTarget *target,
                              const Expressions *totals, const char *greatest, uint32_t layer) {
  const Model *model = translation->model;
  const char *most = add_step(translation, "most_%s", target->column, greatest, layer + 1);
  Expressions odds = {0};
  for (size_t i = 0; i < totals->count; i++) {
    char *power =
        format_string("%s * (%s - %s) + %s", number_literal(translation, target->unit),
                      totals->items[i], most, number_literal(translation, target->shifts[i]));
    VEC_PUSH(odds,
             add_step(translation, "odds_%s", model->concepts.items[target->classes.items[i]].name,
                      format_string(translation->language->exp, power), layer + 2));
  }
  const char *sum = add_step(translation, "all_odds_%s", target->column,
                             list_expression((ListSyntax){"", " + ", "", NULL}, &odds), layer + 3);
  for (size_t i = 0; i < totals->count; i++)
    VEC_PUSH(translation->probabilities,
             (ExportStep){probability_name(model, target, (int)i),
                          format_string("%s / %s", odds.items[i], sum), 0});
}

const char *translate_points(Translation *translation, const char *const *names,
                             const ModelTarget *target) {
  const Model *model = translation->model;
  uint32_t layer = 1, index = (uint32_t)(target - model->targets.items);
  VEC_EACH (used, model->order)
    layer = MAX(layer, step_layer(&model->concepts.items[*used]) + 1);
  Expressions totals = {0};
  for (uint32_t output = 0; output < target_outputs(target); output++) {
    const char *stem = target->kind == NUMERIC
                           ? target->column
                           : model->concepts.items[target->classes.items[output]].name;
    VEC_PUSH(totals, add_step(translation, "total_%s", stem,
                              sum_expression(translation, names, index, output), layer));
  }
  if (target->kind == NUMERIC)
    return *totals.items;
  if (totals.count == 1)
    VEC_PUSH(totals, "0");
  ClassTotal winner = winner_expressions(translation, target, &totals);
  if (translation->options->scores)
    add_probabilities(translation, target, &totals, winner.total, layer);
  return winner.value;
}
