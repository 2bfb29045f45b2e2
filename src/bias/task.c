#include "bias/task.h"

#include "bias/bias.h"
#include "bias/constraints.h"
#include "bias/higher_order.h"
#include "bias/implied_negatives.h"
#include "logic/write.h"

Task *task_new(Run *run) {
  Task *task = NEW(Task, 1);
  task->run = run;
  task->terms = terms_new();
  return task;
}

void task_free(Task *task) {
  if (!task)
    return;
  VEC_EACH (target, task->targets) {
    VEC_FREE(target->positives);
    VEC_FREE(target->negatives);
    implied_negatives_free(target->implied);
  }
  VEC_FREE(task->targets);
  VEC_FREE(task->signatures);
  functor_index_free(&task->by_functor);
  VEC_FREE(task->metarules);
  VEC_FREE(task->forms);
  VEC_FREE(task->callers);
  constraints_free(task->constraints);
  bias_free(task->bias);
  facts_free(&task->background);
  prolog_free(task->prolog);
  free(task->background_path);
  terms_free(task->terms);
  free(task);
}

Signature *task_signature(const Task *task, Term name, size_t arity) {
  size_t place = functor_index_find(&task->by_functor, name, arity);
  return place == NO_FUNCTOR ? NULL : &task->signatures.items[place];
}

void task_add_signature(Task *task, Signature signature) {
  functor_index_add(&task->by_functor, signature.name, signature.arity, task->signatures.count);
  VEC_PUSH(task->signatures, signature);
}

unsigned task_invented_arity(const Task *task) {
  unsigned widest = 1, given = task->limits.max_invented_arity;
  VEC_EACH (signature, task->signatures)
    widest = MAX(widest, signature->declared_as ? 0 : signature->arity);
  return MIN(given ? given : widest, MAX(1, task->limits.max_vars));
}

Term list_indicators(const Task *task, bool targets_only) {
  Terms *terms = task->terms;
  Term list = terms->nil;
  VEC_EACH (signature, task->signatures)
    if (targets_only ? signature->in_head : !signature->numerical)
      list = term_list(terms, &(Term){signature_indicator(terms, signature)}, 1, list);
  return list;
}

bool some_target_may_be_called(const Task *task) {
  VEC_EACH (target, task->targets)
    if (target_may_be_called(task, &task->signatures.items[target->signature]))
      return true;
  return false;
}

bool targets_are_independent(const Task *task) {
  bool shared = (task->limits.invention && task->limits.max_invented) ||
                task_invents_arguments(task) || task->callers.count;
  VEC_EACH (target, task->targets)
    shared |= task->signatures.items[target->signature].in_body;
  return task->targets.count > 1 && !shared;
}

long examples_weight(const Examples *examples) {
  long weight = 0;
  VEC_EACH (example, *examples)
    weight += example->weight;
  return weight;
}

void write_signature(Text *text, const Terms *terms, const Signature *signature) {
  if (signature->declared_as)
    text_printf(text, "%s/%u", term_string(terms, signature->name), signature->arity);
  else
    write_indicator(text, terms, signature->name, signature->arity);
}

char *signature_text(const Task *task, const Signature *signature) {
  Text text = {0};
  write_signature(&text, task->terms, signature);
  return text_take(&text);
}

bool name_is_taken(const Task *task, Term name) {
  for (size_t arity = 0; arity <= MAX_ARITY; arity++)
    if (task_signature(task, name, arity) || facts_find(&task->background, name, arity))
      return true;
  Facts loaded = {0};
  if (task->prolog)
    prolog_list_predicates(task->prolog, &loaded);
  bool taken = false;
  VEC_EACH (table, loaded.tables)
    taken |= (*table)->name == name;
  facts_free(&loaded);
  return taken;
}

Term unused_name(const Task *task, unsigned *number) {
  for (;;) {
    char *text = format_string("inv%u", ++*number);
    Term name = term_atom(task->terms, text);
    free(text);
    if (!name_is_taken(task, name))
      return name;
  }
}

Term signature_indicator(Terms *terms, const Signature *signature) {
  return term_compound(terms, term_atom(terms, "/"),
                       (Term[]){signature->name, term_integer(terms, signature->arity)}, 2);
}

Examples *task_save_negatives(const Task *task) {
  Examples *saved = NEW(Examples, task->targets.count);
  VEC_EACH (target, task->targets)
    VEC_APPEND(saved[target - task->targets.items], target->negatives.items,
               target->negatives.count);
  return saved;
}

void task_restore_negatives(Task *task, Examples *saved) {
  for (size_t i = 0; i < task->targets.count; i++) {
    VEC_FREE(task->targets.items[i].negatives);
    task->targets.items[i].negatives = saved[i];
  }
  free(saved);
}
