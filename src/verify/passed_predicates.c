/* Reading a goal that passes predicates, such as maplist(plus(N),A,B), as a literal over its other
 * arguments and those of its closures. */
#include "bias/higher_order.h"
#include "verify/outline.h"

static bool has_shape(const Terms *terms, const HigherOrderForm *form, Term goal) {
  bool matches = term_name(terms, goal) == form->name && term_arity(terms, goal) == form->arity;
  EACH_PARAMETER (parameter, form) {
    Term closure = matches ? term_args(terms, goal)[parameter->position] : NO_TERM;
    matches = matches && term_kind(terms, term_name(terms, closure)) == TERM_ATOM &&
              term_arity(terms, closure) == parameter->context;
  }
  return matches;
}

static const char *declared_fault(const Signature *wanted, const Signature *given) {
  if (given->numerical)
    return "it is a numerical_pred";
  for (size_t i = 0; i < wanted->arity; i++)
    if (!types_agree(wanted->types[i], given->types[i]))
      return "its types are not those that are declared for this argument";
  if (wanted->directed && given->directed && (given->inputs | wanted->inputs) != wanted->inputs)
    return "it needs an input that is not given to it there";
  return NULL;
}

/* It takes the parameter's types. */
static const char *invented_fault(const Task *task, const Signature *wanted, Defined *invented) {
  if (wanted->name && wanted->name != invented->name)
    return "Hopper's declarations have another name for what is invented there";
  if (!wanted->name && reserving_parameter(task, invented->name, wanted->arity))
    return "that name is for the argument of another predicate";
  for (size_t i = 0; i < wanted->arity; i++) {
    if (!types_agree(invented->declared_types[i], wanted->types[i]))
      return "it is passed elsewhere with other types";
    if (wanted->types[i] != ANY_TYPE)
      invented->declared_types[i] = invented->signature.types[i] = wanted->types[i];
  }
  return NULL;
}

/* Returns why the predicate cannot be passed, or else notes it in the reading. */
static const char *read_passed(const Outline *outline, const PredicateParameter *parameter,
                               Term name, GoalReading *reading) {
  const Signature *wanted = &parameter->passed;
  Defined *defined = outline_defined(outline, name, wanted->arity);
  reading->passed[parameter - reading->form->parameters] = defined;
  if (defined && defined->kind == DEFINES_INVENTED)
    return invented_fault(outline->task, wanted, defined);
  const Signature *given = task_signature(outline->task, name, wanted->arity);
  if (!given || given->declared_as)
    return "it is not a body_pred, and the program does not define it";
  Signature *literal = (Signature *)reading->signature;
  for (size_t i = 0; i < parameter->context; i++) {
    if (given->types[i] != ANY_TYPE)
      literal->types[parameter->first_context + i] = given->types[i];
    literal->may_be_constant |= (given->may_be_constant >> i & 1) << (parameter->first_context + i);
  }
  return declared_fault(wanted, given);
}

static void read_arguments(const Terms *terms, Term goal, GoalReading *reading) {
  const HigherOrderForm *form = reading->form;
  const PredicateParameter *next = form->parameters;
  for (size_t position = 0; position < form->arity; position++) {
    Term argument = term_args(terms, goal)[position];
    if (next == form->parameters + form->parameter_count || next->position != position) {
      reading->args[form->variables[position]] = argument;
      continue;
    }
    for (size_t i = 0; i < next->context; i++)
      reading->args[next->first_context + i] = term_args(terms, argument)[i];
    next++;
  }
}

/* Under Hopper's declarations, every predicate of a literal has the same context. */
static bool contexts_agree(const Terms *terms, Term goal, const GoalReading *reading) {
  bool agree = true;
  EACH_PARAMETER (parameter, reading->form)
    for (size_t i = 0; i < parameter->context; i++)
      agree &= term_args(terms, term_args(terms, goal)[parameter->position])[i] ==
               reading->args[parameter->first_context + i];
  return agree;
}

static void read_as_form(Outline *outline, const HigherOrderForm *form, Term goal,
                         OutlineLiteral *literal) {
  const Terms *terms = outline->terms;
  GoalReading reading = {arena_copy(&outline->arena, &form->literal, 1, sizeof form->literal),
                         .form = form};
  read_arguments(terms, goal, &reading);
  EACH_PARAMETER (parameter, form) {
    Term name = term_name(terms, term_args(terms, goal)[parameter->position]);
    const char *fault = contexts_agree(terms, goal, &reading)
                            ? read_passed(outline, parameter, name, &reading)
                            : "the predicates of this literal must have the same context";
    if (fault) {
      literal->refused = outline_indicator(outline, name, parameter->passed.arity);
      literal->refusal = fault;
      return;
    }
  }
  for (size_t i = 0; !literal->readings.count && i < form->parameter_count; i++)
    if (reading.passed[i])
      VEC_PUSH(literal->callees, reading.passed[i]);
  VEC_PUSH(literal->readings, reading);
}

void read_higher_order(Outline *outline, Term goal, OutlineLiteral *literal) {
  VEC_EACH (form, outline->task->forms)
    if (has_shape(outline->terms, form, goal))
      read_as_form(outline, form, goal, literal);
    else if (!literal->refusal && term_name(outline->terms, goal) == form->name &&
             term_arity(outline->terms, goal) == form->arity) {
      literal->refused = "this argument";
      literal->refusal = "it must be the name of a predicate, or a closure that the bias allows";
    }
}

bool is_passed(const Outline *outline, const Defined *defined) {
  VEC_EACH (clause, outline->clauses)
    VEC_EACH (literal, clause->body)
      VEC_EACH (callee, literal->callees)
        if (*callee == defined && !literal->called)
          return true;
  return false;
}
