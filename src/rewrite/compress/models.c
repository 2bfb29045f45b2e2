/* A table model is compressed as a propositional program: each concept and each test is an atom. */
#include "rewrite/compress/compress.h"

#include "rewrite/compress/compression.h"

/* Names that Prolog does not have. */
static const char CONCEPT_PREFIX[] = "concept ", TEST_PREFIX[] = "test ";

typedef struct {
  Theory theory;
  Model *model;
  Conditions by_procedure;
} Translation;

static Term goal_for(Translation *translation, Condition condition) {
  Theory *theory = &translation->theory;
  bool negated = condition.negated;
  condition.negated = false;
  Text name = {0};
  if (condition.kind == IS_CONCEPT)
    text_printf(&name, "%s%u", CONCEPT_PREFIX, condition.subject);
  else {
    text_add(&name, TEST_PREFIX);
    model_write_condition(&name, translation->model, &condition, 0);
  }
  Term atom = term_atom(theory->terms, name.items);
  if ((size_t)(procedure_of(theory, atom) - theory->procedures.items) ==
      translation->by_procedure.count)
    VEC_PUSH(translation->by_procedure, condition);
  VEC_FREE(name);
  return negated ? negate_goal(theory, atom) : atom;
}

static void take_rules(Translation *translation, uint32_t index) {
  Concept *predicate = &translation->model->concepts.items[index];
  Numbers parts = {0};
  VEC_EACH (rule, predicate->rules) {
    parts.count = 0;
    VEC_PUSH(parts, goal_for(translation, concept_condition(index, false)));
    VEC_EACH (condition, rule->body)
      VEC_PUSH(parts, goal_for(translation, *condition));
    theory_add_rule(&translation->theory,
                    make_rule(&translation->theory, parts.items, parts.count));
    VEC_FREE(rule->body);
  }
  predicate->rules.count = 0;
  VEC_FREE(parts);
}

static Condition condition_for(Translation *translation, Term goal) {
  Theory *theory = &translation->theory;
  const Procedure *procedure = procedure_of(theory, goal);
  Condition condition = translation->by_procedure.items[procedure - theory->procedures.items];
  condition.negated = is_negation(theory, goal);
  return condition;
}

static void return_rules(Translation *translation) {
  Theory *theory = &translation->theory;
  Conditions body = {0};
  for (size_t i = translation->by_procedure.count; i < theory->procedures.count; i++) {
    bool invented = theory->procedures.items[i].defined;
    VEC_PUSH(translation->by_procedure,
             concept_condition(invented ? model_invent(translation->model) : 0, false));
  }
  VEC_EACH (rule, theory->rules) {
    if (!rule->term)
      continue;
    body.count = 0;
    for (size_t i = 0; i < rule_length(theory, rule->term); i++)
      VEC_PUSH(body, condition_for(translation, rule_goals(theory, rule->term)[i]));
    model_add_rule(translation->model, translation->by_procedure.items[rule->owner].subject,
                   body.items, body.count);
  }
  VEC_FREE(body);
}

void compress_model(Run *run, Model *model) {
  Translation translation = {.model = model};
  compression_init(&translation.theory, run);
  VEC_EACH (index, model->order)
    take_rules(&translation, *index);
  theory_compress(&translation.theory);
  return_rules(&translation);
  model_arrange(model);
  VEC_FREE(translation.by_procedure);
  compression_free(&translation.theory);
}
