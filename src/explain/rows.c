#include "explain/rows.h"

#include "logic/write.h"
#include "model/model_scores.h"

enum { BATCH_ROWS = 4096, DEEPEST = 200 };

bool applied_open(Applied *applied, Run *run, const char *model_path, const Text *text,
                  const char *path) {
  *applied = (Applied){.model_path = model_path};
  if (!model_read_text(run, model_path, text, &applied->model))
    return false;
  Table *table = applied->table = table_open(run, path);
  if (!table || !coverage_bind(run, &applied->coverage, &applied->model, table))
    return false;
  VEC_EACH (target, applied->model.targets)
    if (table_find(table, target->column))
      table_find(table, target->column)->keep |= KEEP_TEXT;
  return true;
}

bool applied_next(Applied *applied) {
  applied->rows_before += applied->table->rows;
  if (!table_read(applied->table, BATCH_ROWS))
    return false;
  coverage_evaluate(&applied->coverage, &applied->model, applied->table->rows);
  return applied->table->rows;
}

void applied_close(Applied *applied) {
  model_free(&applied->model);
  table_free(applied->table);
  coverage_free(&applied->coverage);
}

/* A value that is a number or one word needs no quotes here. */
static void write_word(Text *text, const char *word) {
  bool plain = *word;
  for (const char *at = word; *at; at++)
    plain &= (unsigned char)*at > ' ' && !strchr(",'\\\x7F", *at);
  plain ? text_add(text, word) : write_atom(text, word);
}

static void write_concept_name(Text *text, const Model *model, uint32_t index) {
  const Concept *predicate = &model->concepts.items[index];
  if (predicate->target != NO_TARGET) {
    write_word(text, model->targets.items[predicate->target].column);
    text_add(text, " = ");
  }
  write_word(text, predicate->target == NO_TARGET ? predicate->name : predicate->value);
}

static void write_readable(Text *text, const Model *model, const Condition *condition) {
  text_add(text, condition->negated ? "not " : "");
  if (condition->kind == IS_CONCEPT) {
    write_concept_name(text, model, condition->subject);
    return;
  }
  write_word(text, model->columns.items[condition->subject]);
  if (condition->kind == IS_TEXT) {
    text_add(text, " = ");
    write_word(text, condition->text);
  } else if (condition->kind >= IS_EQUAL) {
    text_printf(text, " %s ",
                condition->kind == IS_EQUAL ? "=" : condition_operator(condition->kind));
    model_write_number(text, condition->number);
  } else
    text_add(text, condition->kind == IS_PRESENT ? " is given" : " is a number");
}

void write_readable_rule(Text *text, const Model *model, uint32_t index, const ModelRule *rule) {
  write_concept_name(text, model, index);
  VEC_EACH (condition, rule->body) {
    text_add(text, condition == rule->body.items ? " :- " : ", ");
    write_readable(text, model, condition);
  }
  text_add(text, ".");
}

typedef struct {
  const Applied *applied;
  size_t row, depth;
  Word *shown; /* the concepts that are explained already */
} Tracer;

static json_t *describe_cell(const Column *column, size_t row) {
  Text text = {0};
  if (!isnan(column_number(column, row)))
    model_write_number(&text, column_number(column, row));
  else if (column_text(column, row))
    write_word(&text, column_text(column, row));
  else
    text_add(&text, "missing");
  return json_taking(&text);
}

static json_t *trace(Tracer *tracer, Condition condition);

static json_t *with_rule(const Tracer *tracer, json_t *node, uint32_t index,
                         const ModelRule *rule) {
  Text text = {0};
  write_readable_rule(&text, &tracer->applied->model, index, rule);
  json_object_update_new(node, json_pack("{so ss sI s[]}", "rule", json_taking(&text), "file",
                                         tracer->applied->model_path, "line",
                                         (json_int_t)rule->line, "steps"));
  return node;
}

static void trace_success(Tracer *tracer, uint32_t index, json_t *node) {
  const ModelRule *rule = tracer->applied->model.concepts.items[index].rules.items;
  while (!rule_holds(&tracer->applied->coverage, rule, tracer->row))
    rule++;
  json_object_set_new(node, "reason", json_string("rule"));
  with_rule(tracer, node, index, rule);
  VEC_EACH (condition, rule->body)
    field_append(node, "steps", trace(tracer, *condition));
}

/* One failing condition is enough, and a cell is the plainest. */
static void trace_failure(Tracer *tracer, uint32_t index, json_t *node) {
  VEC_EACH (rule, tracer->applied->model.concepts.items[index].rules) {
    const Condition *failing = NULL;
    VEC_EACH (condition, rule->body)
      if ((!failing || (failing->kind == IS_CONCEPT && condition->kind != IS_CONCEPT)) &&
          !condition_holds(&tracer->applied->coverage, condition, tracer->row))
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

static json_t *trace(Tracer *tracer, Condition condition) {
  const Applied *applied = tracer->applied;
  bool holds = condition_holds(&applied->coverage, &condition, tracer->row);
  Text goal = {0};
  write_readable(&goal, &applied->model, &condition);
  json_t *node = allocated(json_pack("{so sb ss}", "goal", json_taking(&goal), "holds", holds,
                                     "reason", holds ? "holds" : "fails"));
  if (condition.kind != IS_CONCEPT)
    json_object_set_new(node, "cell",
                        describe_cell(applied->coverage.columns[condition.subject], tracer->row));
  else if (condition.negated)
    field_append(node, "steps", trace(tracer, concept_condition(condition.subject, false)));
  else
    trace_concept(tracer, condition.subject, holds, node);
  return node;
}

static const char *actual_text(const Applied *applied, const ModelTarget *target, size_t row) {
  const Column *truth = table_find(applied->table, target->column);
  return truth ? column_text(truth, row) : NULL;
}

int actual_class(const Applied *applied, const ModelTarget *target, size_t row) {
  const char *text = actual_text(applied, target, row);
  return text ? target_class_named(&applied->model, target, text) : NOT_GIVEN;
}

json_t *explain_cell(const Applied *applied, const ModelTarget *target, size_t row) {
  const Model *model = &applied->model;
  int predicted = coverage_class(&applied->coverage, model, target, row);
  int actual = actual_class(applied, target, row), count = (int)target->classes.count;
  json_t *cell = allocated(json_pack("{ss ss? ss? s[]}", "column", target->column, "predicted",
                                     target_value(model, target, predicted), "actual",
                                     actual_text(applied, target, row), "explanations"));
  Tracer tracer = {.applied = applied, .row = row, .shown = bitset_new(model->concepts.count)};
  bool has_class = predicted >= 0 && predicted < count;
  /* The prediction comes first. Without a class, every one is traced. */
  for (int n = 0; n < count; n++) {
    int class = has_class ? (predicted + n) % count : n;
    if (!has_class || class == predicted || class == actual)
      field_append(cell, "explanations",
                   trace(&tracer, concept_condition(target->classes.items[class], false)));
  }
  free(tracer.shown);
  return cell;
}
