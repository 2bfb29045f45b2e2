/* A table model is compressed as a propositional program: each concept and each test is an atom. */
#include "rewrite/compress/compress.h"

#include "model/simplify.h"

typedef struct {
  Model *model;
  Terms *terms;
  json_t *numbers;       /* for the name of each atom, its index in `conditions` */
  Conditions conditions; /* none negated */
} Propositions;

static void add_proposition(Propositions *atoms, const char *name, Condition condition) {
  field_add(atoms->numbers, name, (long)atoms->conditions.count);
  VEC_PUSH(atoms->conditions, condition);
}

/* An atom is named by its condition's text, which is no built-in's name. */
static Term literal_for(Propositions *atoms, Condition condition) {
  bool negated = condition.negated;
  condition.negated = false;
  Text name = {0};
  model_write_condition(&name, atoms->model, &condition, 0);
  if (!json_object_get(atoms->numbers, name.items))
    add_proposition(atoms, name.items, condition);
  Term atom = term_atom(atoms->terms, name.items);
  VEC_FREE(name);
  return negated ? term_compound(atoms->terms, term_atom(atoms->terms, "\\+"), &atom, 1) : atom;
}

/* An atom that is new stands for an invented concept. */
static Condition condition_for(Propositions *atoms, Term literal) {
  bool negated = term_arity(atoms->terms, literal);
  const char *name =
      term_string(atoms->terms, negated ? *term_args(atoms->terms, literal) : literal);
  if (!json_object_get(atoms->numbers, name))
    add_proposition(atoms, name, concept_condition(model_invent(atoms->model), false));
  Condition condition = atoms->conditions.items[field_integer(atoms->numbers, name)];
  condition.negated = negated;
  return condition;
}

static void take_rules(Propositions *atoms, uint32_t index, Program *program) {
  Concept *predicate = &atoms->model->concepts.items[index];
  VEC_EACH (rule, predicate->rules) {
    Numbers literals = {0};
    VEC_PUSH(literals, literal_for(atoms, concept_condition(index, false)));
    VEC_EACH (condition, rule->body)
      VEC_PUSH(literals, literal_for(atoms, *condition));
    VEC_PUSH(program->clauses, clause_from_literals(atoms->terms, literals.items, literals.count));
    VEC_FREE(literals);
    VEC_FREE(rule->body);
  }
  predicate->rules.count = 0;
}

static void return_rule(Propositions *atoms, const ProgramClause *clause) {
  Numbers literals = clause_literals(atoms->terms, clause);
  Conditions parts = {0};
  VEC_EACH (literal, literals)
    VEC_PUSH(parts, condition_for(atoms, *literal));
  model_add_rule(atoms->model, parts.items->subject, parts.items + 1, parts.count - 1);
  VEC_FREE(parts);
  VEC_FREE(literals);
}

void compress_model(Run *run, Model *model) {
  Propositions atoms = {.model = model, .terms = terms_new(), .numbers = allocated(json_object())};
  Program program = {0};
  model->calibration = NULL;
  /* A choice is compressed as any concept is. If it is still one afterwards, it is put back. */
  bool has_choices = model->printed.count < model->order.count;
  VEC_EACH (index, model->order)
    model->concepts.items[*index].is_choice = false;
  VEC_EACH (index, model->order)
    take_rules(&atoms, *index, &program);
  compress_program(run, atoms.terms, &program, atoms.terms->nil, NULL);
  /* Concepts are numbered in the order of their invention. */
  VEC_EACH (clause, program.clauses)
    if (clause->head)
      condition_for(&atoms, clause->head);
  VEC_EACH (clause, program.clauses)
    if (clause->head)
      return_rule(&atoms, clause);
  model_arrange(model);
  if (has_choices)
    model_find_choices(model);
  program_free(&program);
  VEC_FREE(atoms.conditions);
  json_decref(atoms.numbers);
  terms_free(atoms.terms);
}
