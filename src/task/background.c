#include "task/background.h"

#include "base/file.h"
#include "logic/write.h"
#include "prolog/plain.h"
#include "task/bias.h"

bool task_consult(Task *task, const Source *source) {
  if (!task->prolog)
    task->prolog = prolog_new(task->run, task->terms);
  return task->prolog && prolog_consult(task->prolog, source->path, &source->text);
}

bool task_needs_library(const Task *task) {
  VEC_EACH (signature, task->signatures)
    if (!signature->in_head && !facts_find(&task->background, signature->name, signature->arity) &&
        prolog_name_status(term_string(task->terms, signature->name), signature->arity))
      return true;
  return false;
}

bool task_all_answers(Task *task, FactTable *answers, Text *error) {
  /* Examples may come from rules, which the time limit alone must bound. */
  static const CallLimits GENEROUS = {INT64_MAX / 2, SIZE_MAX, 1 << 26};
  return prolog_call(task->prolog, NULL, GENEROUS, answers, error).end == CALL_FINISHED;
}

static const FactTable *ground_facts(Task *task, const Signature *signature) {
  FactTable *table = facts_table(&task->background, signature->name, signature->arity);
  if (signature->definition == UNDEFINED)
    return table;
  bool ground = signature->definition == ONLY_FACTS && task_all_answers(task, table, NULL);
  VEC_EACH (cell, table->cells)
    ground = ground && !term_is_open(*cell);
  return ground ? table : NULL;
}

static void warn_undefined(Task *task, const Signature *signature, const char *declared_in) {
  Facts loaded = {0};
  if (task->prolog)
    prolog_list_predicates(task->prolog, &loaded);
  const char *name = term_string(task->terms, signature->name);
  Nearest nearest = {.wanted = name};
  const FactTable *meant = NULL;
  VEC_EACH (table, (task->prolog ? &loaded : &task->background)->tables)
    if (task->prolog || (*table)->count) {
      const char *before = nearest.name;
      nearest_offer(&nearest, term_string(task->terms, (*table)->name));
      meant = nearest.name != before ? *table : meant;
    }
  Text text = {0};
  size_t line = task->bias ? bias_line(task->bias, "body_pred", name) : 0;
  text_printf(&text, line ? "%s:%zu" : "%s", declared_in, line);
  text_printf(&text, ": the background does not define %s/%u", name, signature->arity);
  if (meant)
    text_printf(&text, "; did you mean %s/%u?", nearest.name, meant->arity);
  run_warn(task->run, "%s", text.items);
  VEC_FREE(text);
  facts_free(&loaded);
}

void task_find_definitions(Task *task, const char *declared_in) {
  VEC_EACH (signature, task->signatures) {
    if (task->prolog) {
      signature->definition = prolog_definition(task->prolog, signature->name, signature->arity);
      /* The learned program hides a library's definition of its target. */
      if (signature->in_head && signature->definition == FROM_LIBRARY)
        signature->definition = UNDEFINED;
      signature->facts = ground_facts(task, signature);
    } else {
      signature->facts = facts_table(&task->background, signature->name, signature->arity);
      signature->definition = signature->facts->count ? ONLY_FACTS : UNDEFINED;
    }
    if (signature->definition == UNDEFINED && !signature->in_head)
      warn_undefined(task, signature, declared_in);
  }
}

static bool reject_example(Task *task, Term atom, const Source *source, const char *cause) {
  Text text = {0};
  write_term(&text, task->terms, atom);
  const char *contents = text_string(&source->text), *found = strstr(contents, text.items);
  char *opening = format_string("%s(", term_string(task->terms, term_name(task->terms, atom)));
  found = found || term_is_open(atom) ? found : strstr(contents, opening);
  run_bad_input(task->run, source->path, found ? line_at(contents, found) : 0,
                "the example %.200s %s", text.items, cause);
  free(opening);
  VEC_FREE(text);
  return false;
}

bool task_add_examples(Task *task, const Numbers *atoms, bool positive, const Source *source) {
  const Terms *terms = task->terms;
  uint32_t *place = NEW(uint32_t, terms->count); /* from 1, among its target's examples */
  bool added = true;
  for (size_t i = 0; added && i < atoms->count; i++) {
    Term atom = atoms->items[i];
    const Signature *signature =
        task_signature(task, term_name(terms, atom), term_arity(terms, atom));
    if (!signature || !signature->in_head)
      added = reject_example(task, atom, source, "matches no head_pred in name and arity");
    else if (term_is_open(atom))
      added = reject_example(task, atom, source, "has a variable; quote names with capitals");
    else {
      Target *target = &task->targets.items[signature - task->signatures.items];
      Examples *examples = positive ? &target->positives : &target->negatives;
      if (!place[atom]) {
        VEC_PUSH(*examples, (Example){atom, 0, term_args(terms, atom)});
        place[atom] = (uint32_t)examples->count;
      }
      examples->items[place[atom] - 1].weight++;
    }
  }
  free(place);
  return added;
}
