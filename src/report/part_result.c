#include "report/part_result.h"

#include "model/score/probability_table.h"
#include "report/solution.h"

#include <math.h>

/* It spans the examples' totals, and both sides of the threshold. */
static ProbabilityTable table_of(const PartModel *model) {
  return table_between_totals(model->unit, fmin(model->least, model->threshold),
                              fmax(model->most, model->threshold + 1));
}

static void write_table(Text *text, const Task *task, const PartModel *model) {
  char *name = signature_text(task, &task->signatures.items[model->target]);
  text_printf(text, "%% %s holds above %ld points\n", name, lround(model->threshold));
  write_totals_table(text, "% ", table_of(model));
  free(name);
}

static json_t *rule_figures(const PartModel *model, const PartRule *rule) {
  bool is_leaf = model->shape == SHAPE_TREE;
  return json_pack("{so sI sI}", is_leaf ? "probability" : "points",
                   is_leaf ? json_real(rule->value) : json_integer((json_int_t)rule->value),
                   "positives", (json_int_t)rule->examples[0], "negatives",
                   (json_int_t)rule->examples[1]);
}

static json_t *target_json(const Task *task, const PartModel *model) {
  char *name = signature_text(task, &task->signatures.items[model->target]);
  json_t *fields =
      model->shape == SHAPE_TREE
          ? json_pack("{ss sf}", "target", name, "threshold", model->threshold)
          : json_pack("{ss sI sf so}", "target", name, "threshold", (json_int_t)model->threshold,
                      "unit", model->unit, "table", totals_table_json(table_of(model)));
  for (size_t i = 0; model->shape == SHAPE_TREE && i < model->rules.count; i++)
    field_append(fields, "leaves", rule_figures(model, &model->rules.items[i]));
  free(name);
  return fields;
}

static json_t *rules_json(const PartResult *result) {
  json_t *rules = program_json(result->search.task->terms, &result->search.best.program);
  size_t next = 0;
  VEC_EACH (model, result->models)
    for (size_t i = 0; model->shape == SHAPE_SCORE && i < model->rules.count; i++)
      json_object_update_new(json_array_get(rules, next++),
                             rule_figures(model, &model->rules.items[i]));
  return rules;
}

void publish_part_result(const PartResult *result) {
  const Search *search = &result->search;
  bool is_tree = search->run->options.model == SHAPE_TREE;
  size_t size = program_size(&search->best.program);
  json_t *targets = allocated(json_array());
  bool is_constant = true;
  VEC_EACH (model, result->models) {
    json_array_append_new(targets, target_json(search->task, model));
    is_constant &= !part_model_rules(model);
  }
  Text text = {0};
  write_verdict(&text, search, size);
  for (size_t t = 0; !is_tree && t < result->models.count; t++)
    write_table(&text, search->task, &result->models.items[t]);
  write_program(&text, search->task->terms, &search->best.program);
  declare_encoding(&text);
  json_t *fields = solution_fields(search, text.items, size, rules_json(result));
  json_object_update_new(fields, json_pack("{ss so sb}", "model", is_tree ? "tree" : "score",
                                           "targets", targets, "constant", is_constant));
  run_publish(search->run, (Result){text_take(&text), fields, true});
}
