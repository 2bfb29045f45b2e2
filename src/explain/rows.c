#include "explain/rows.h"

#include "explain/cell_words.h"
#include "explain/tuple_steps.h"
#include "model/calibration.h"
#include "model/linked/row_names.h"
#include "model/model_columns.h"
#include "model/model_scores.h"
#include "model/points.h"
#include "model/sentences.h"

enum { DEEPEST = 200 };

static void write_concept_name(Text *text, const Model *model, uint32_t index) {
  const Concept *predicate = &model->concepts.items[index];
  if (predicate->target != NO_TARGET) {
    write_word(text, model->targets.items[predicate->target].column);
    text_add(text, " = ");
  }
  write_word(text, predicate->target == NO_TARGET ? predicate->name : predicate->value);
}

static void write_cell_test(Text *text, const Model *model, const Condition *condition) {
  ColumnType type = model_column_type(model, condition->subject);
  if (model_aggregate(model, condition->subject))
    write_column_name(text, model, condition->subject);
  else
    write_word(text, model->columns.items[condition->subject]);
  if (condition->kind == IS_TEXT) {
    text_add(text, " = ");
    write_word(text, condition->text);
  } else if (condition->count) {
    for (size_t i = 0; i < condition->count; i++) {
      text_add(text, i ? ", " : " in {");
      if (condition->texts)
        write_word(text, condition->texts[i]);
      else
        cell_write(text, type, condition->numbers[i]);
    }
    text_add(text, "}");
  } else if (condition->kind == IS_BETWEEN) {
    text_printf(text, " %s ", condition_operator(lower_bound_of(condition).kind));
    cell_write(text, type, condition->number);
    text_printf(text, " and %s ", condition_operator(upper_bound_of(condition).kind));
    cell_write(text, type, condition->upper);
  } else if (condition->kind >= IS_EQUAL) {
    text_printf(text, " %s ",
                condition->kind == IS_EQUAL ? "=" : condition_operator(condition->kind));
    cell_write(text, type, condition->number);
  } else if (condition->kind == IS_PRESENT)
    text_add(text, " is given");
  else
    text_printf(text, " is a %s", type_name(type));
}

static void write_readable(Text *text, const Model *model, const Condition *condition) {
  const Concept *choice = choice_in(model, condition);
  text_add(text, condition->negated ? "not " : "");
  if (choice) {
    VEC_EACH (rule, choice->rules) {
      text_add(text, rule == choice->rules.items ? "( " : " ; ");
      write_readable(text, model, rule->body.items);
    }
    text_add(text, " )");
  } else if (condition->kind == IS_CONCEPT)
    write_concept_name(text, model, condition->subject);
  else
    write_cell_test(text, model, condition);
}

/* In short: `age > 30` for what the file spells as Prolog. */
static void write_readable_rule(Text *text, const Model *model, uint32_t index,
                                const ModelRule *rule) {
  write_concept_name(text, model, index);
  VEC_EACH (condition, rule->body) {
    text_add(text, condition == rule->body.items ? " :- " : ", ");
    write_readable(text, model, condition);
  }
  text_add(text, ".");
}

typedef struct {
  const ModelStream *stream;
  size_t row, depth;
  Word *shown; /* the concepts that are explained already */
} Tracer;

void explain_test(const ModelStream *stream, uint32_t column, size_t row, json_t *node) {
  const Aggregate *aggregate = model_aggregate(&stream->model, column);
  Text cell = {0};
  write_cell_word(&cell, stream->coverage.columns[column], row);
  json_object_set_new(node, "cell", json_taking(&cell));
  if (aggregate)
    json_object_update_new(node, json_pack("{sb so}", "computed", true, "steps",
                                           tuple_steps(stream->linked, aggregate, row)));
}

static json_t *trace(Tracer *tracer, Condition condition);

static json_t *with_rule(const Tracer *tracer, json_t *node, uint32_t index,
                         const ModelRule *rule) {
  Text text = {0};
  write_readable_rule(&text, &tracer->stream->model, index, rule);
  json_object_update_new(node, json_pack("{so ss sI s[]}", "rule", json_taking(&text), "file",
                                         tracer->stream->model_path, "line", (json_int_t)rule->line,
                                         "steps"));
  return node;
}

static void trace_success(Tracer *tracer, uint32_t index, json_t *node) {
  const ModelRule *rule = tracer->stream->model.concepts.items[index].rules.items;
  while (!rule_holds(&tracer->stream->coverage, rule, tracer->row))
    rule++;
  json_object_set_new(node, "reason", json_string("rule"));
  with_rule(tracer, node, index, rule);
  VEC_EACH (condition, rule->body)
    field_append(node, "steps", trace(tracer, *condition));
}

/* One failing condition is enough, and a cell is the plainest. */
static void trace_failure(Tracer *tracer, uint32_t index, json_t *node) {
  VEC_EACH (rule, tracer->stream->model.concepts.items[index].rules) {
    const Condition *failing = NULL;
    VEC_EACH (condition, rule->body)
      if ((!failing || (failing->kind == IS_CONCEPT && condition->kind != IS_CONCEPT)) &&
          !condition_holds(&tracer->stream->coverage, condition, tracer->row))
        failing = condition;
    json_t *attempt = json_pack("{sb ss}", "holds", false, "reason", "stops");
    field_append(with_rule(tracer, attempt, index, rule), "steps", trace(tracer, *failing));
    field_append(node, "steps", attempt);
  }
}

static void trace_concept(Tracer *tracer, uint32_t index, bool holds, json_t *node) {
  if (bitset_has(tracer->shown, index) || tracer->depth > DEEPEST) {
    if (holds)
      json_object_set_new(node, "reason",
                          json_string(tracer->depth > DEEPEST ? "omitted" : "above"));
    return;
  }
  bitset_add(tracer->shown, index);
  tracer->depth++;
  (holds ? trace_success : trace_failure)(tracer, index, node);
  tracer->depth--;
}

/* The first alternative that holds, or else all of them. */
static void trace_choice(Tracer *tracer, const Concept *choice, bool holds, json_t *node) {
  VEC_EACH (rule, choice->rules)
    if (rule_holds(&tracer->stream->coverage, rule, tracer->row) == holds) {
      field_append(node, "steps", trace(tracer, *rule->body.items));
      if (holds)
        return;
    }
}

static json_t *trace(Tracer *tracer, Condition condition) {
  const ModelStream *stream = tracer->stream;
  bool holds = condition_holds(&stream->coverage, &condition, tracer->row);
  Text goal = {0};
  write_readable(&goal, &stream->model, &condition);
  json_t *node = allocated(json_pack("{so sb ss}", "goal", json_taking(&goal), "holds", holds,
                                     "reason", holds ? "holds" : "fails"));
  if (condition.kind != IS_CONCEPT)
    explain_test(stream, condition.subject, tracer->row, node);
  else if (condition.negated)
    field_append(node, "steps", trace(tracer, concept_condition(condition.subject, false)));
  else if (choice_in(&stream->model, &condition))
    trace_choice(tracer, choice_in(&stream->model, &condition), holds, node);
  else
    trace_concept(tracer, condition.subject, holds, node);
  return node;
}

static json_t *points_node(double points, const char *source) {
  Text goal = {0};
  write_points(&goal, points);
  text_printf(&goal, " %s", source);
  return allocated(json_pack("{so sb ss sf}", "goal", json_taking(&goal), "holds", true, "reason",
                             "points", "points", tidy_sum(points)));
}

static json_t *trace_points(Tracer *tracer, RulePoints part) {
  const Model *model = &tracer->stream->model;
  const ModelRule *rule = model->concepts.items[part.rule].rules.items;
  char *source = format_string("by rule %zu", rule_number(model, part.rule, rule));
  json_t *node = points_node(part.points, source);
  free(source);
  json_object_update_new(node, json_pack("{ss sI}", "file", tracer->stream->model_path, "line",
                                         (json_int_t)rule->line));
  VEC_EACH (condition, rule->body)
    field_append(node, "steps", trace(tracer, *condition));
  return node;
}

static json_t *total_node(const Tracer *tracer, const ModelTarget *target, uint32_t output) {
  const ModelStream *stream = tracer->stream;
  double *probabilities = NEW(double, target->classes.count + 1);
  Text about = {0};
  text_add(&about, "for ");
  if (target->kind == NUMERIC)
    write_word(&about, target->column);
  else {
    class_probabilities(&stream->coverage, &stream->model, target, tracer->row, probabilities);
    write_concept_name(&about, &stream->model, target->classes.items[output]);
  }
  json_t *node =
      points_node(coverage_totals(&stream->coverage, target, tracer->row)[output], about.items);
  if (target->kind != NUMERIC)
    json_object_set_new(node, "probability", json_real(probabilities[output]));
  VEC_FREE(about);
  free(probabilities);
  return node;
}

static json_t *trace_total(Tracer *tracer, const ModelTarget *target, uint32_t output) {
  const Model *model = &tracer->stream->model;
  json_t *node = total_node(tracer, target, output);
  double base = points_for(&model->base, (uint32_t)(target - model->targets.items), output);
  field_append(node, "steps", points_node(base, "to start"));
  RowPoints parts = row_points(&tracer->stream->coverage, model, target, output, tracer->row);
  VEC_EACH (part, parts)
    field_append(node, "steps", trace_points(tracer, *part));
  VEC_FREE(parts);
  return node;
}

static void explain_points(Tracer *tracer, const ModelTarget *target, int predicted, int actual,
                           json_t *cell) {
  bool several = target_outputs(target) > 1;
  field_append(cell, "explanations",
               trace_total(tracer, target, several ? (uint32_t)predicted : 0));
  if (several && actual >= 0 && actual != predicted)
    field_append(cell, "explanations", trace_total(tracer, target, (uint32_t)actual));
  if (target->kind == NUMERIC) {
    Text amount = {0};
    cell_write(&amount, TYPE_NUMBER,
               tidy_sum(*coverage_totals(&tracer->stream->coverage, target, tracer->row)));
    json_object_set_new(cell, "predicted", json_taking(&amount));
  }
}

json_t *explain_cell(const ModelStream *stream, const ModelTarget *target, size_t row) {
  const Model *model = &stream->model;
  int predicted = coverage_class(&stream->coverage, model, target, row);
  const Column *truth = table_find(stream->table, target->column);
  const char *given = truth ? column_text(truth, row) : NULL;
  int actual = given ? target_class_named(model, target, given) : NO_CLASS;
  int count = (int)target->classes.count;
  json_t *cell =
      allocated(json_pack("{ss ss? ss? s[]}", "column", target->column, "predicted",
                          target_value(model, target, predicted), "actual", given, "explanations"));
  Tracer tracer = {.stream = stream, .row = row, .shown = bitset_new(model->concepts.count)};
  bool has_class = predicted >= 0 && predicted < count;
  if (target->kind != BY_RULES)
    explain_points(&tracer, target, predicted, actual, cell);
  /* The prediction comes first. Without a class, every one is traced. */
  for (int n = 0; target->kind == BY_RULES && n < count; n++) {
    int class = has_class ? (predicted + n) % count : n;
    if (!has_class || class == predicted || class == actual)
      field_append(cell, "explanations",
                   trace(&tracer, concept_condition(target->classes.items[class], false)));
  }
  free(tracer.shown);
  return cell;
}

json_t *row_title(const ModelStream *stream, size_t row) {
  Text title = {0};
  if (stream->linked)
    write_row_name(&title, stream->linked, 0, row);
  else
    text_printf(&title, "row %zu", stream->rows_before + row + 1);
  return json_taking(&title);
}
