/* A literal that passes only predicates of the background, such as maplist(succ,A,B), is part of
 * the background itself. So it becomes a body predicate like any other, which every search can use,
 * and is printed as the goal that it stands for. */
#include "bias/bias.h"
#include "logic/write.h"
#include "source/background.h"
#include "source/popper/higher_order_forms.h"
#include "source/unfold.h"

typedef struct {
  Task *task;
  size_t declared; /* the task's own signatures; the new ones follow */
  const HigherOrderForm *form;
  size_t chosen[MOST_PARAMETERS];
} GivenChoice;

/* An earlier form of the same predicate may need fewer inputs. */
static bool is_subsumed(const GivenChoice *choice, const Signature *added) {
  const Task *task = choice->task;
  for (size_t i = choice->declared; i < task->signatures.count; i++) {
    const Signature *earlier = &task->signatures.items[i];
    if (earlier->unfolded == added->unfolded && earlier->directed == added->directed &&
        !(earlier->inputs & ~added->inputs) &&
        !memcmp(earlier->types, added->types, sizeof added->types))
      return true;
  }
  return false;
}

/* For messages: maplist(succ), or maplist(plus(_)). */
static Term literal_name(const GivenChoice *choice, const Term *names) {
  Terms *terms = choice->task->terms;
  Text text = {0};
  write_atom(&text, term_string(terms, choice->form->literal.name));
  text_add(&text, "(");
  EACH_PARAMETER (parameter, choice->form) {
    write_atom(&text, term_string(terms, *names++));
    for (size_t i = 0; i < parameter->context; i++)
      text_printf(&text, "%s_%s", i ? "," : "(", i + 1 < parameter->context ? "" : ")");
    text_add(&text,
             parameter + 1 < choice->form->parameters + choice->form->parameter_count ? "," : ")");
  }
  Term name = term_atom(terms, text.items);
  VEC_FREE(text);
  return name;
}

static bool add_literal(const GivenChoice *choice) {
  Task *task = choice->task;
  const HigherOrderForm *form = choice->form;
  const Signature *passed[MOST_PARAMETERS];
  Term names[MOST_PARAMETERS], variables[MAX_ARITY];
  for (size_t i = 0; i < form->parameter_count; i++) {
    passed[i] = &task->signatures.items[choice->chosen[i]];
    names[i] = passed[i]->name;
  }
  for (uint32_t i = 0; i < MAX_ARITY; i++)
    variables[i] = term_variable(task->terms, i);
  Signature added;
  if (!form_signature(form, passed, &added))
    return true;
  added.unfolded = form_goal(task->terms, form, names, variables);
  added.name = literal_name(choice, names);
  if (is_subsumed(choice, &added) || task_signature(task, added.name, added.arity))
    return true;
  if (task->signatures.count >= MOST_PREDICATES)
    return run_bad_input(task->run, task->bias->path, 0,
                         "there are more than %d ways to pass predicates to %s; give it types",
                         MOST_PREDICATES, term_string(task->terms, form->name));
  task_add_signature(task, added);
  bool defined = define_unfolding(task, &added);
  task_find_definition(task, &VEC_LAST(task->signatures));
  return defined;
}

static bool choose_from(GivenChoice *choice, size_t next) {
  if (next == choice->form->parameter_count)
    return add_literal(choice);
  bool added = true;
  for (size_t i = 0; added && i < choice->declared; i++) {
    const Signature *given = &choice->task->signatures.items[i];
    choice->chosen[next] = i;
    if (!given->in_head && given->definition != UNDEFINED &&
        parameter_accepts(&choice->form->parameters[next], given))
      added = choose_from(choice, next + 1);
  }
  return added;
}

static bool reserved_names_are_free(const Task *task, const HigherOrderForm *form) {
  EACH_PARAMETER (parameter, form)
    if (parameter->passed.name && name_is_taken(task, parameter->passed.name))
      return run_bad_input(task->run, task->background_path, 0,
                           "%s is the name of the predicate to invent for %s, and the task has it",
                           term_string(task->terms, parameter->passed.name),
                           term_string(task->terms, form->literal.name));
  return true;
}

bool add_given_arguments(Task *task) {
  GivenChoice choice = {task, .declared = task->signatures.count};
  VEC_EACH (form, task->forms) {
    choice.form = form;
    if (!reserved_names_are_free(task, form) || !choose_from(&choice, 0))
      return false;
  }
  return true;
}
