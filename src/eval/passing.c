#include "eval/passing.h"

#include "eval/derived.h"
#include "prolog/fast/interpreter.h"

static Term goal(const Call *call) {
  const Passing *passing = call->predicate->passing;
  Term names[MOST_PARAMETERS], values[MAX_ARITY] = {0};
  for (size_t i = 0; i < passing->form->parameter_count; i++)
    names[i] = passing->passed[i]->signature.name;
  return form_goal(call->database->terms, passing->form, names,
                   insert_constants(call->predicate, call->args, values));
}

static const Relation PASSING = {.goal = goal};

static Passing passing_new(Database *database, const HigherOrderForm *form,
                           Predicate *const *passed) {
  Passing passing = {form,
                     .clauses = interpreter_find(database->interpreter, form->name, form->arity)};
  for (size_t i = 0; i < form->parameter_count; i++) {
    char *marker = format_string("$passed%zu", i);
    passing.markers[i] =
        form->calls_by_name ? passed[i]->signature.name : term_atom(database->terms, marker);
    free(marker);
    passing.passed[i] = passed[i];
    Word head = passed[i]->signature.in_head ? BIT(passed[i]->head_number) : 0;
    passing.heads |= head;
    passing.committed |= form->parameters[i].committed ? head : 0;
  }
  return passing;
}

static Predicate *any_goal_new(Database *database) {
  Predicate *predicate =
      predicate_new(database, &(Signature){term_atom(database->terms, ":"), .arity = 2});
  for (Mode mode = 0; mode < BIT(predicate->signature.arity); mode++)
    predicate->modes[mode].inferences = call_inferences(database->task->run);
  predicate->is_tabled = true; /* which keeps it from the interpreter */
  predicate->loop_checks = UINT16_MAX;
  return predicate;
}

Predicate *derive_passing(Database *database, const HigherOrderForm *form,
                          Predicate *const *passed) {
  const Signature *signatures[MOST_PARAMETERS];
  for (size_t i = 0; i < form->parameter_count; i++)
    signatures[i] = &passed[i]->signature;
  Signature signature;
  if (!form_signature(form, signatures, &signature))
    return NULL;
  signature.in_head = true;
  FactTable none = {.name = signature.name, .arity = signature.arity};
  signature.facts = arena_copy(&database->arena, &none, 1, sizeof none);
  Passing passing = passing_new(database, form, passed);
  assert(passing.heads && !form->opaque);
  Predicate *predicate = database_add(database, &signature);
  predicate->relation = &PASSING;
  predicate->passing = arena_copy(&database->arena, &passing, 1, sizeof passing);
  predicate->head_number = (uint8_t)lowest_bit(passing.heads);
  if (!database->any_goal)
    database->any_goal = any_goal_new(database);
  return predicate;
}

Predicate *derive_passing_from(Database *database, Predicate *literal, size_t position,
                               Term value) {
  Term row[MAX_ARITY] = {0};
  row[position] = value;
  Predicate *predicate =
      derive_with_constants(database, literal, 1U << position, row, (Answers){.rows = row});
  memset(predicate->stored.selectivity, 0, sizeof predicate->stored.selectivity);
  predicate->signature.in_head = true;
  predicate->relation = &PASSING;
  predicate->passing = literal->passing;
  predicate->head_number = literal->head_number;
  return predicate;
}

Answers database_call_goal(Database *database, const Term *args) {
  return database_call(database, database->any_goal, args);
}
