#include "model/points.h"

#include "base/numbers.h"

#include <stdio.h>

uint32_t model_add_number(Model *model, const char *column) {
  VEC_PUSH(model->targets, (ModelTarget){model_string(model, column), .kind = NUMERIC});
  return (uint32_t)model->targets.count - 1;
}

uint32_t model_add_scored(Model *model, const char *column, const char *const *classes,
                          size_t count) {
  for (size_t i = 0; i < count; i++)
    model_class(model, column, classes[i]);
  ModelTarget *target = &VEC_LAST(model->targets);
  assert(target->classes.count == count && count >= 2);
  target->kind = BY_POINTS;
  target->shifts = arena_zeroed(&model->strings, count, sizeof(double));
  return (uint32_t)model->targets.count - 1;
}

void model_add_points(Model *model, const Condition *body, size_t conditions, const Award *awards,
                      size_t count) {
  if (!conditions) {
    VEC_APPEND(model->base, awards, count);
    return;
  }
  assert(count);
  Concept rule = {.name = "points", .target = NO_TARGET};
  VEC_APPEND(rule.awards, awards, count);
  VEC_PUSH(model->concepts, rule);
  model_add_rule(model, (uint32_t)model->concepts.count - 1, body, conditions);
}

bool model_has(const Model *model, TargetKind kind) {
  VEC_EACH (target, model->targets)
    if (target->kind == kind)
      return true;
  return false;
}

double points_for(const Awards *awards, uint32_t target, uint32_t output) {
  double points = 0;
  VEC_EACH (award, *awards)
    points += award->target == target && award->output == output ? award->points : 0;
  return points;
}

double tidy_sum(double sum) {
  char digits[32];
  snprintf(digits, sizeof digits, "%.13g", sum);
  return strtod(digits, NULL) + 0;
}

void write_points(Text *text, double points) {
  text_add(text, points > 0 ? "+" : "");
  cell_write(text, TYPE_NUMBER, tidy_sum(points));
}

static int by_change(const void *a, const void *b) {
  const RulePoints *first = a, *second = b;
  return fabs(first->points) != fabs(second->points)
             ? COMPARE(fabs(second->points), fabs(first->points))
             : COMPARE(first->rule, second->rule);
}

RowPoints row_points(const Coverage *coverage, const Model *model, const ModelTarget *target,
                     uint32_t output, size_t row) {
  RowPoints parts = {0};
  VEC_EACH (index, model->printed) {
    double points = points_for(&model->concepts.items[*index].awards,
                               (uint32_t)(target - model->targets.items), output);
    if (points != 0 && bitset_has(coverage_of(coverage, *index), row))
      VEC_PUSH(parts, (RulePoints){*index, points});
  }
  VEC_SORT(parts, by_change);
  return parts;
}

static void award_rows(Coverage *coverage, const Model *model, const Awards *awards,
                       const Word *rows) {
  BITSET_EACH (row, rows, coverage->words) {
    double *totals = coverage->totals.items + row * coverage->outputs;
    VEC_EACH (award, *awards)
      totals[model->targets.items[award->target].first_output + award->output] += award->points;
  }
}

static size_t winning_class(const Model *model, const ModelTarget *target, const double *totals) {
  if (target->classes.count == 2)
    return totals[0] <= 0;
  size_t best = 0;
  for (size_t i = 1; i < target->classes.count; i++)
    if (totals[i] > totals[best] ||
        (totals[i] == totals[best] &&
         strcmp(target_value(model, target, (int)i), target_value(model, target, (int)best)) > 0))
      best = i;
  return best;
}

void coverage_add_points(Coverage *coverage, const Model *model) {
  coverage->outputs = model->outputs;
  if (!model->outputs)
    return;
  VEC_RESERVE(coverage->totals, coverage->rows * model->outputs + 1);
  memset(coverage->totals.items, 0, coverage->rows * model->outputs * sizeof(double));
  Word *all = bitset_new(coverage->rows);
  bitset_fill(all, coverage->rows);
  award_rows(coverage, model, &model->base, all);
  free(all);
  VEC_EACH (index, model->printed)
    if (model->concepts.items[*index].awards.count)
      award_rows(coverage, model, &model->concepts.items[*index].awards,
                 coverage_of(coverage, *index));
  VEC_EACH (target, model->targets)
    for (size_t row = 0; target->kind == BY_POINTS && row < coverage->rows; row++) {
      size_t class = winning_class(model, target, coverage_totals(coverage, target, row));
      bitset_add(coverage->bits.items + target->classes.items[class] * coverage->words, row);
    }
}
