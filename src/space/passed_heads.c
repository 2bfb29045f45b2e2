/* The predicates that may be invented in order to be passed, and the literals that pass a head. */
#include "eval/passing.h"
#include "space/call_graph.h"

typedef struct {
  Database *database;
  bool invents;
  const HigherOrderForm *form;
  size_t end; /* of the predicates that may be passed */
  Predicate *chosen[MOST_PARAMETERS];
} PassedChoice;

static bool is_declared_as(const Signature *signature, const Signature *wanted) {
  return signature->arity == wanted->arity && signature->directed == wanted->directed &&
         signature->inputs == wanted->inputs &&
         !memcmp(signature->types, wanted->types, wanted->arity * sizeof *wanted->types);
}

/* Parameters with the same declaration share a variant, so one predicate may be passed to both. */
static void add_argument(Database *database, Signature signature, size_t number) {
  VEC_EACH (known, database->predicates)
    if ((*known)->is_argument && (*known)->head_number == number &&
        is_declared_as(&(*known)->signature, &signature)) {
      (*known)->signature.is_closure &= signature.is_closure;
      return;
    }
  if (signature.arity > database->task->limits.max_vars)
    return;
  Predicate *predicate = add_invented_head(database, signature, number);
  predicate->is_argument = true;
  const Limits *limits = &database->task->limits;
  if (limits->negation && limits->invention && !is_reserved(database->task, number))
    derive_negation(database, predicate);
}

static void add_arguments(Database *database) {
  const Task *task = database->task;
  size_t reserved = task->targets.count + task->limits.max_invented;
  unsigned widest = task->limits.max_invented_arity ? task->limits.max_invented_arity : MAX_ARITY;
  VEC_EACH (form, task->forms)
    EACH_PARAMETER (parameter, form) {
      Signature signature = parameter->passed;
      bool allowed = !form->opaque && signature.arity && signature.arity <= widest;
      if (form_is_hoppers(form) && allowed)
        add_argument(database, signature, reserved);
      reserved += form_is_hoppers(form);
      unsigned suffix = 0;
      for (size_t n = 0; allowed && !form_is_hoppers(form) && n < task->limits.max_invented; n++) {
        signature.name = unused_name(task, &suffix);
        add_argument(database, signature, task->targets.count + n);
      }
    }
}

static bool may_be_passed(const PassedChoice *choice, const PredicateParameter *parameter,
                          const Predicate *predicate) {
  const Task *task = choice->database->task;
  const Signature *signature = &predicate->signature;
  if (predicate->is_argument)
    return choice->invents && is_declared_as(signature, &parameter->passed) &&
           (parameter->passed.name ? parameter->passed.name == signature->name
                                   : !is_reserved(task, predicate->head_number));
  if (predicate->id >= task->signatures.count || !parameter_accepts(parameter, signature))
    return false;
  if (signature->in_head)
    return task->limits.recursion || (signature->in_body && task->targets.count > 1);
  return signature->definition != UNDEFINED && !signature->declared_as;
}

/* An earlier form of the same predicate may need fewer inputs. */
static bool is_subsumed(const PassedChoice *choice) {
  const HigherOrderForm *form = choice->form;
  for (size_t id = choice->end; id < choice->database->predicates.count; id++) {
    const Passing *earlier = choice->database->predicates.items[id]->passing;
    if (earlier && form_subsumes(earlier->form, form) &&
        !memcmp(earlier->passed, choice->chosen, form->parameter_count * sizeof(Predicate *)))
      return true;
  }
  return false;
}

/* No call shows which constants would serve, as the answers depend on the program. So there are
 * only those that a fold starts from, or that say "none". */
static void add_start_values(Database *database, Predicate *literal) {
  Terms *terms = database->terms;
  const Term values[] = {term_integer(terms, 0), term_integer(terms, 1), terms->nil};
  bool allowed = literal->signature.arity > 1 && database->task->limits.max_magic;
  EACH_BIT (position, allowed ? literal->signature.may_be_constant : 0)
    for (size_t i = 0; i < COUNT_OF(values); i++)
      derive_passing_from(database, literal, position, values[i]);
}

/* Targets are not negated. */
static void add_literal(const PassedChoice *choice) {
  bool passes_target = false, passes_argument = false;
  for (size_t i = 0; i < choice->form->parameter_count; i++) {
    passes_argument |= choice->chosen[i]->is_argument;
    passes_target |= choice->chosen[i]->signature.in_head && !choice->chosen[i]->is_argument;
  }
  if (!(choice->invents ? passes_argument : passes_target) || is_subsumed(choice))
    return;
  Database *database = choice->database;
  Predicate *literal = derive_passing(database, choice->form, choice->chosen);
  if (!literal)
    return;
  add_start_values(database, literal);
  bool negates = !passes_target && database->task->limits.negation;
  for (size_t id = literal->id, end = database->predicates.count; negates && id < end; id++)
    derive_negation(database, database->predicates.items[id]);
}

static void choose_from(PassedChoice *choice, size_t next) {
  if (next == choice->form->parameter_count)
    add_literal(choice);
  for (size_t id = 0; next < choice->form->parameter_count && id < choice->end &&
                      !run_stopped(choice->database->task->run);
       id++) {
    choice->chosen[next] = choice->database->predicates.items[id];
    if (may_be_passed(choice, &choice->form->parameters[next], choice->chosen[next]))
      choose_from(choice, next + 1);
  }
}

static void add_target_callers(Database *database) {
  const Task *task = database->task;
  VEC_EACH (form, task->callers) {
    Predicate *targets[MOST_PARAMETERS];
    for (size_t i = 0; i < form->parameter_count; i++) {
      const Signature *called = &form->parameters[i].passed;
      const Signature *target = task_signature(task, called->name, called->arity);
      targets[i] = database->predicates.items[target - task->signatures.items];
    }
    derive_passing(database, form, targets);
  }
}

void passed_heads_add(Database *database, bool invents) {
  const Task *task = database->task;
  VEC_EACH (predicate, database->predicates)
    if (invents ? (*predicate)->is_argument : (*predicate)->passing != NULL)
      return;
  if (invents)
    add_arguments(database);
  else
    add_target_callers(database);
  PassedChoice choice = {database, invents, .end = database->predicates.count};
  VEC_EACH (form, task->forms) {
    choice.form = form;
    if (!form->opaque)
      choose_from(&choice, 0);
  }
}
