#include "explain/report_data.h"

#include "explain/rows.h"
#include "model/linked/row_names.h"
#include "model/linked/schema_sentences.h"
#include "model/model_scores.h"
#include "model/points.h"
#include "model/sentences.h"
#include "model/tree/tree_model.h"
#include "verify/scores.h"

enum { MISTAKES_SHOWN = 40 };

/* Columns and concepts may have the same names, so keys differ in their first letter. */
static json_t *predicate_of(json_t *data, const Model *model, Condition condition, json_t *user) {
  bool is_concept = condition.kind == IS_CONCEPT;
  /* All the rules of a score are shown as one predicate. */
  bool scores = is_concept && model->concepts.items[condition.subject].awards.count;
  char *key = format_string("%c%u",
                            scores       ? 's'
                            : is_concept ? 'p'
                                         : 'c',
                            scores ? 0 : condition.subject);
  const char *name = is_concept ? model->concepts.items[condition.subject].name
                                : model->columns.items[condition.subject];
  /* That a column has another value is a test like any other, and no negation to draw. */
  json_t *predicate = report_predicate(data, key, name, user, is_concept && condition.negated);
  free(key);
  if (!is_concept && model_aggregate(model, condition.subject))
    json_object_set_new(predicate, "computed", json_true());
  return predicate;
}

/* The points say all that there is to say of it. */
static bool is_scored_class(const Model *model, uint32_t index) {
  const Concept *own = &model->concepts.items[index];
  return own->value && model->targets.items[own->target].kind != BY_RULES;
}

static void add_uses(json_t *data, const Model *model, const ModelRule *rule, json_t *user) {
  VEC_EACH (condition, rule->body) {
    const Concept *choice = choice_in(model, condition);
    if (!choice)
      predicate_of(data, model, *condition, user);
    for (size_t i = 0; choice && i < choice->rules.count; i++)
      add_uses(data, model, &choice->rules.items[i], user);
  }
}

static void add_concept(json_t *data, const Model *model, uint32_t index) {
  const Concept *own = &model->concepts.items[index];
  json_t *predicate = predicate_of(data, model, concept_condition(index, false), NULL);
  json_object_set_new(predicate, "kind", json_string(is_invented(own) ? "concept" : "target"));
  VEC_EACH (rule, own->rules) {
    add_uses(data, model, rule, predicate);
    Text text = {0};
    write_rule_sentence(&text, model, index, rule, "\n");
    json_t *added = report_rule(data, predicate, &text, model_rule_size(model, rule), rule->line);
    field_add(added, "number", (long)json_array_size(json_object_get(data, "rules")));
    if (own->awards.count)
      json_object_set_new(added, "points", awards_json(model, &own->awards));
  }
}

/* The rules of a score come last, in the order of the file. */
static void count_rows_with_points(json_t *data, const ModelStream *stream) {
  json_t *rules =
      json_object_get(json_object_get(json_object_get(data, "predicates"), "s0"), "rules");
  const Numbers *printed = &stream->model.printed;
  JSON_EACH (rule, rules) {
    uint32_t index = printed->items[printed->count - json_array_size(rules) + rule_index];
    field_add((json_t *)rule, "rows",
              (long)bitset_count(coverage_of(&stream->coverage, index), stream->coverage.words));
  }
}

/* `wrong` has a set of rows for each target. */
static void count_rows(json_t *data, const ModelStream *stream, uint32_t index, const Word *wrong) {
  const Coverage *coverage = &stream->coverage;
  const Concept *own = &stream->model.concepts.items[index];
  json_t *predicate = predicate_of(data, &stream->model, concept_condition(index, false), NULL);
  field_add(predicate, "rows", (long)bitset_count(coverage_of(coverage, index), coverage->words));
  for (size_t i = 0; i < own->rules.count; i++) {
    long rows = 0, mistaken = 0;
    BITSET_EACH (row, coverage_of(coverage, index), coverage->words)
      if (rule_holds(coverage, &own->rules.items[i], row)) {
        rows++;
        mistaken += own->value && bitset_has(wrong + own->target * coverage->words, row);
      }
    json_t *rule = json_array_get(json_object_get(predicate, "rules"), i);
    field_add(rule, "rows", rows);
    if (own->value)
      field_add(rule, "wrong", mistaken);
  }
}

static void add_mistakes(json_t *data, const ModelStream *stream, size_t t, const Word *wrong) {
  const ModelTarget *target = &stream->model.targets.items[t];
  BITSET_EACH (row, wrong + t * stream->coverage.words, stream->coverage.words) {
    if (json_array_size(json_object_get(data, "mistakes")) == MISTAKES_SHOWN)
      return;
    json_t *mistake = explain_cell(stream, target, row);
    const char *predicted = field_text(mistake, "predicted");
    json_object_set_new(mistake, "verdict",
                        json_sprintf("%s is %s, but the model gives %s", target->column,
                                     field_text(mistake, "actual"),
                                     *predicted ? predicted : "no one class"));
    json_object_set_new(mistake, "title", row_title(stream, row));
    field_append(data, "mistakes", mistake);
  }
}

static void add_batch(json_t *data, const ModelStream *stream, ReportDetail detail) {
  const Model *model = &stream->model;
  Word *wrong = NEW(Word, (model->targets.count * stream->coverage.words));
  json_t *scores =
      model_scores(model, &stream->coverage, stream->table, NULL, stream->weights, wrong, true);
  scores_pool(field_object(data, "scores"), scores);
  json_decref(scores);
  if (detail == WITH_MISTAKES) {
    for (size_t t = 0; t < model->targets.count; t++)
      add_mistakes(data, stream, t, wrong);
    VEC_EACH (index, model->printed)
      if (!model->concepts.items[*index].awards.count && !is_scored_class(model, *index))
        count_rows(data, stream, *index, wrong);
    count_rows_with_points(data, stream);
  }
  free(wrong);
}

static void add_concepts(json_t *data, const Model *model) {
  VEC_EACH (index, model->printed)
    if (!model->concepts.items[*index].awards.count && !is_scored_class(model, *index))
      add_concept(data, model, *index);
  VEC_EACH (index, model->printed)
    if (model->concepts.items[*index].awards.count)
      add_concept(data, model, *index);
  if (!model_has_points(model))
    return;
  Text start = {0};
  write_awards_phrase(&start, model, &model->base);
  json_object_set_new(data, "start", json_taking(&start));
  if (model->targets.count == 1 && model->targets.items->classes.count == 2) {
    write_probability_table(&start, "", model->targets.items);
    json_object_set_new(data, "probabilities", json_taking(&start));
  }
  if (!model_has(model, BY_RULES))
    json_object_update_new(data,
                           json_pack("{ss s{ss}}", "counted", "The rows for which each rule holds.",
                                     "counts", "rows", "rows"));
}

void gather_from_table(Run *run, const char *path, const Source *program, ReportDetail detail,
                       json_t *data) {
  json_object_update_new(
      data,
      json_pack("{ss s{ss ss}}", "counted",
                "The rows for which each rule holds, and those of them that have another class.",
                "counts", "rows", "rows", "wrong", "wrong"));
  ModelStream stream;
  if (stream_open(&stream, run, program->path, &program->text, path) &&
      stream_keep_targets(&stream, true) &&
      (!stream.linked || detail != WITH_MISTAKES || keep_row_names(stream.linked))) {
    add_concepts(data, &stream.model);
    json_object_set_new(data, "size", json_integer((json_int_t)model_size(&stream.model)));
    if (stream.linked)
      json_object_set_new(data, "schema", schema_json(&stream.model));
    ModelTree tree;
    if (model_as_tree(&stream.model, &tree))
      json_object_set_new(data, "tree", model_tree_json(&stream.model, &tree));
    while (detail >= WITH_SCORES && stream_next(&stream))
      add_batch(data, &stream, detail);
  }
  if (detail >= WITH_SCORES && !run_stopped(run) &&
      !field_integer(json_object_get(data, "scores"), "examples"))
    run_bad_input(run, path, 0, "no row has a value for '%s'", stream.model.targets.items->column);
}
