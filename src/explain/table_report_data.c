#include "explain/report_data.h"

#include "explain/rows.h"
#include "model/model_scores.h"

typedef struct {
  long rows, wrong;
} RuleCount;

typedef struct {
  Applied applied;
  json_t *dossier;
  long *concept_rows;
  RuleCount **rules; /* by concept */
  long **matrices;   /* by target; the last class stands for any other value, or none */
  long cells, wrong_cells;
} Tally;

static size_t matrix_side(const Model *model, const ModelTarget *target) {
  return target_value_count(model, target) + 1;
}

static void tally_open(Tally *tally) {
  const Model *model = &tally->applied.model;
  tally->concept_rows = NEW(long, model->concepts.count);
  tally->rules = NEW(RuleCount *, model->concepts.count);
  tally->matrices = NEW(long *, model->targets.count);
  for (size_t i = 0; i < model->concepts.count; i++)
    tally->rules[i] = NEW(RuleCount, model->concepts.items[i].rules.count);
  for (size_t t = 0; t < model->targets.count; t++) {
    size_t side = matrix_side(model, &model->targets.items[t]);
    tally->matrices[t] = NEW(long, (side * side));
  }
}

static void tally_close(Tally *tally) {
  for (size_t i = 0; i < tally->applied.model.concepts.count; i++)
    free(tally->rules[i]);
  for (size_t t = 0; t < tally->applied.model.targets.count; t++)
    free(tally->matrices[t]);
  free(tally->concept_rows);
  free(tally->rules);
  free(tally->matrices);
}

static void add_mistake(Tally *tally, const ModelTarget *target, size_t row) {
  json_t *mistake = explain_cell(&tally->applied, target, row);
  const char *predicted = field_text(mistake, "predicted");
  json_t *verdict =
      json_sprintf("%s is %s, but the model gives %s", target->column,
                   field_text(mistake, "actual"), *predicted ? predicted : "no one class");
  json_object_set_new(mistake, "verdict", verdict);
  json_object_set_new(mistake, "title",
                      json_sprintf("row %zu", tally->applied.rows_before + row + 1));
  field_append(tally->dossier, "mistakes", mistake);
}

/* Sets the rows whose class the model gets wrong. */
static void tally_target(Tally *tally, size_t t, Word *wrong) {
  const Applied *applied = &tally->applied;
  const ModelTarget *target = &applied->model.targets.items[t];
  size_t side = matrix_side(&applied->model, target);
  for (size_t row = 0; row < applied->table->rows; row++) {
    int actual = actual_class(applied, target, row);
    int predicted = coverage_class(&applied->coverage, &applied->model, target, row);
    if (actual == NOT_GIVEN)
      continue;
    tally->cells++;
    tally->matrices[t][(actual < 0 ? side - 1 : (size_t)actual) * side +
                       (predicted < 0 ? side - 1 : (size_t)predicted)]++;
    if (actual >= 0 && actual == predicted)
      continue;
    bitset_add(wrong, row);
    if (tally->wrong_cells++ < MOST_MISTAKES_SHOWN)
      add_mistake(tally, target, row);
  }
}

static void tally_concept(Tally *tally, uint32_t index, const Word *wrong) {
  const Coverage *coverage = &tally->applied.coverage;
  const Concept *predicate = &tally->applied.model.concepts.items[index];
  BITSET_EACH (row, coverage_of(coverage, index), coverage->words) {
    tally->concept_rows[index]++;
    for (size_t i = 0; i < predicate->rules.count; i++)
      if (rule_holds(coverage, &predicate->rules.items[i], row)) {
        tally->rules[index][i].rows++;
        tally->rules[index][i].wrong += wrong && bitset_has(wrong, row);
      }
  }
}

static void tally_batch(Tally *tally) {
  const Model *model = &tally->applied.model;
  size_t words = tally->applied.coverage.words;
  Word *wrong = NEW(Word, (model->targets.count * words));
  for (size_t t = 0; t < model->targets.count; t++)
    tally_target(tally, t, wrong + t * words);
  VEC_EACH (index, model->order) {
    int target = model->concepts.items[*index].target;
    tally_concept(tally, *index, target == NO_TARGET ? NULL : wrong + target * words);
  }
  free(wrong);
}

/* Columns and concepts may have the same names, so keys differ in their first letter. */
static json_t *predicate_of(json_t *dossier, const Model *model, const Condition *condition,
                            json_t *user) {
  bool is_concept = condition->kind == IS_CONCEPT;
  char *key = format_string("%c%u", is_concept ? 'p' : 'c', condition->subject);
  const char *name = is_concept ? model->concepts.items[condition->subject].name
                                : model->columns.items[condition->subject];
  json_t *predicate = dossier_predicate(dossier, key, name);
  /* That a column has another value is a test like any other, and no negation to draw. */
  if (user)
    dossier_use(user, key, is_concept && condition->negated);
  free(key);
  return predicate;
}

static void add_concept(const Tally *tally, uint32_t index) {
  const Model *model = &tally->applied.model;
  const Concept *own = &model->concepts.items[index];
  Condition self = concept_condition(index, false);
  json_t *predicate = predicate_of(tally->dossier, model, &self, NULL);
  json_object_set_new(predicate, "kind",
                      json_string(own->target == NO_TARGET ? "concept" : "target"));
  json_object_set_new(predicate, "note",
                      json_sprintf("holds for %ld rows", tally->concept_rows[index]));
  VEC_EACH (rule, own->rules) {
    VEC_EACH (condition, rule->body)
      predicate_of(tally->dossier, model, condition, predicate);
    RuleCount count = tally->rules[index][rule - own->rules.items];
    Text text = {0};
    write_readable_rule(&text, model, index, rule);
    dossier_rule(predicate, text.items, count.rows, own->target == NO_TARGET ? -1 : count.wrong);
    VEC_FREE(text);
  }
}

static void add_matrix(const Tally *tally, size_t t) {
  const Model *model = &tally->applied.model;
  const ModelTarget *target = &model->targets.items[t];
  const long *counts = tally->matrices[t];
  size_t side = matrix_side(model, target), shown = side - 1;
  for (size_t i = 0; i < side; i++)
    shown = counts[i * side + side - 1] || counts[(side - 1) * side + i] ? side : shown;
  json_t *matrix = json_pack("{ss}", "title", target->column);
  for (size_t i = 0; i < shown; i++) {
    field_append(matrix, "classes",
                 json_string(i + 1 < side ? target_value(model, target, (int)i) : "(other)"));
    json_t *row = json_array();
    for (size_t j = 0; j < shown; j++)
      json_array_append_new(row, json_integer(counts[i * side + j]));
    field_append(matrix, "rows", row);
  }
  field_append(tally->dossier, "matrices", matrix);
}

static void fill_dossier(const Tally *tally) {
  const Model *model = &tally->applied.model;
  size_t rules = 0, invented = 0;
  VEC_EACH (index, model->order) {
    add_concept(tally, *index);
    rules += model->concepts.items[*index].rules.count;
    invented += model->concepts.items[*index].target == NO_TARGET;
  }
  for (size_t t = 0; t < model->targets.count; t++)
    add_matrix(tally, t);
  json_t *dossier = tally->dossier;
  json_object_set_new(dossier, "mistake_count", json_integer(tally->wrong_cells));
  dossier_figure(dossier, "rules", "%zu", rules);
  dossier_figure(dossier, "literals", "%zu", model_size(model));
  dossier_figure(dossier, "invented concepts", "%zu", invented);
  dossier_figure(dossier, "rows", "%zu", tally->applied.rows_before);
  dossier_figure(dossier, model->targets.count > 1 ? "Hamming accuracy" : "accuracy", "%.1f%%",
                 100 * (double)(tally->cells - tally->wrong_cells) / fmax(1, (double)tally->cells));
}

json_t *table_dossier(Run *run, const char *path, const char *name, const Text *program,
                      bool scored) {
  Tally tally = {
      .dossier = dossier_new(
          "The rows for which each rule holds, and those of them that have another class.", "rows",
          "wrong")};
  if (applied_open(&tally.applied, run, name, program, path)) {
    tally_open(&tally);
    while (scored && applied_next(&tally.applied))
      tally_batch(&tally);
    fill_dossier(&tally);
    tally_close(&tally);
  }
  applied_close(&tally.applied);
  if (!run_stopped(run))
    return tally.dossier;
  json_decref(tally.dossier);
  return NULL;
}
