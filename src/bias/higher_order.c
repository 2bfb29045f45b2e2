#include "bias/higher_order.h"

#include "bias/bias.h"

void form_arguments(Terms *terms, const HigherOrderForm *form, const Term *names,
                    const Term *values, Term *args) {
  for (size_t i = 0; i < form->arity; i++)
    args[i] = values[form->variables[i]];
  if (form->calls_by_name)
    return;
  EACH_PARAMETER (parameter, form)
    args[parameter->position] =
        term_compound(terms, *names++, values + parameter->first_context, parameter->context);
}

Term form_goal(Terms *terms, const HigherOrderForm *form, const Term *names, const Term *values) {
  Term args[MAX_ARITY];
  form_arguments(terms, form, names, values, args);
  return term_compound(terms, form->name, args, form->arity);
}

void form_values(const Terms *terms, const HigherOrderForm *form, const Term *args, Term *values) {
  Mode others = (Mode)low_bits(form->arity);
  EACH_PARAMETER (parameter, form) {
    if (form->calls_by_name)
      break;
    others &= ~(1U << parameter->position);
    memcpy(values + parameter->first_context, term_args(terms, args[parameter->position]),
           parameter->context * sizeof *values);
  }
  EACH_BIT (i, others)
    values[form->variables[i]] = args[i];
}

bool parameter_accepts(const PredicateParameter *parameter, const Signature *signature) {
  const Signature *wanted = &parameter->passed;
  bool fits = signature->arity == wanted->arity && !signature->numerical &&
              !(wanted->directed && signature->inputs & ~wanted->inputs);
  for (size_t i = 0; fits && i < wanted->arity; i++)
    fits = types_agree(signature->types[i], wanted->types[i]);
  return fits;
}

bool form_signature(const HigherOrderForm *form, const Signature *const *passed,
                    Signature *signature) {
  *signature = form->literal;
  EACH_PARAMETER (parameter, form) {
    const Signature *given = *passed++;
    for (size_t i = 0; i < parameter->context; i++) {
      Term *type = &signature->types[parameter->first_context + i];
      if (!types_agree(*type, given->types[i]))
        return false;
      *type = *type == ANY_TYPE ? given->types[i] : *type;
      signature->may_be_constant |= (given->may_be_constant >> i & 1)
                                    << (parameter->first_context + i);
    }
  }
  return true;
}

/* Hopper's uses are apart, since constraints can tell them apart. */
bool form_subsumes(const HigherOrderForm *general, const HigherOrderForm *form) {
  const Signature *wide = &general->literal, *narrow = &form->literal;
  return wide->name == narrow->name && general->arity == form->arity &&
         wide->arity == narrow->arity && wide->passed_at == narrow->passed_at &&
         !(wide->inputs & ~narrow->inputs);
}

const HigherOrderForm *target_caller(const Task *task, const Signature *signature) {
  VEC_EACH (form, task->callers)
    if (form->name == signature->name && form->arity == signature->arity)
      return form;
  return NULL;
}

const PredicateParameter *reserving_parameter(const Task *task, Term name, size_t arity) {
  VEC_EACH (form, task->forms)
    EACH_PARAMETER (parameter, form)
      if (parameter->passed.name == name && parameter->passed.arity == arity)
        return parameter;
  return NULL;
}

size_t count_reserved(const Task *task) {
  size_t count = 0;
  VEC_EACH (form, task->forms)
    count += form_is_hoppers(form) ? form->parameter_count : 0;
  return count;
}

bool task_invents_arguments(const Task *task) {
  VEC_EACH (form, task->forms)
    if (form_is_hoppers(form) || task->limits.max_invented)
      return true;
  return false;
}

bool task_commits_to_calls(const Task *task) {
  VEC_EACH (form, task->forms)
    EACH_PARAMETER (parameter, form)
      if (parameter->committed)
        return true;
  return false;
}

bool task_has_opaque_form(const Task *task) {
  VEC_EACH (form, task->forms)
    if (form->opaque)
      return true;
  return false;
}

bool is_marked_ho(const Task *task, const Signature *signature) {
  const FactTable *marked = bias_facts(task->bias, "body_pred", 3);
  for (size_t row = 0; row < marked->count; row++) {
    const Term *args = fact_table_row(marked, row);
    if (args[0] == signature->name && args[1] == term_integer(task->terms, signature->arity))
      return true;
  }
  return false;
}

bool may_be_higher_order(const Task *task, const Signature *signature) {
  return is_marked_ho(task, signature) || is_library_higher_order(task->terms, signature->name);
}

bool is_library_higher_order(const Terms *terms, Term name) {
  static const char *const NAMES[] = {"maplist", "foldl", "include", "exclude"};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (term_is(terms, name, NAMES[i], 0))
      return true;
  return false;
}
