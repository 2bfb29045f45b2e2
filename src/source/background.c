#include "source/background.h"

#include "bias/bias.h"
#include "prolog/fast/plain_facts.h"

enum { MOST_WARNINGS = 20 };

bool task_consult(Task *task, const Source *source) {
  if (!task->prolog)
    task->prolog = prolog_new(task->run, task->terms);
  return task->prolog && prolog_consult(task->prolog, source->path, &source->text);
}

bool task_needs_library(const Task *task) {
  VEC_EACH (signature, task->signatures)
    if (!signature->in_head && !signature->numerical &&
        !facts_find(&task->background, signature->name, signature->arity) &&
        prolog_name_status(term_string(task->terms, signature->name), signature->arity))
      return true;
  return false;
}

static const FactTable *ground_facts(Task *task, const Signature *signature) {
  if (signature->definition != ONLY_FACTS)
    return signature->definition == UNDEFINED
               ? facts_table(&task->background, signature->name, signature->arity)
               : NULL;
  if (task->has_blanks)
    return NULL;
  const FactTable *held = prolog_facts(task->prolog, signature->name, signature->arity);
  if (held)
    return held;
  FactTable *table = facts_table(&task->background, signature->name, signature->arity);
  bool ground = table->count || prolog_all_answers(task->prolog, table, NULL);
  VEC_EACH (cell, table->cells)
    ground = ground && !term_is_open(*cell);
  return ground ? table : NULL;
}

void task_suggest_predicate(const Task *task, const char *name, Text *text) {
  Facts loaded = {0};
  if (task->prolog)
    prolog_list_predicates(task->prolog, &loaded);
  Nearest nearest = {.wanted = name};
  const FactTable *meant = NULL;
  VEC_EACH (table, (task->prolog ? &loaded : &task->background)->tables)
    if (task->prolog || (*table)->count) {
      const char *before = nearest.name;
      nearest_offer(&nearest, term_string(task->terms, (*table)->name));
      meant = nearest.name != before ? *table : meant;
    }
  if (meant)
    text_printf(text, "; did you mean %s/%u?", nearest.name, meant->arity);
  facts_free(&loaded);
}

static void warn_undefined(Task *task, const Signature *signature, const char *declared_in) {
  const char *name = term_string(task->terms, signature->name);
  Text text = {0};
  size_t line = task->bias ? bias_line(task->bias, "body_pred", name) : 0;
  text_printf(&text, line ? "%s:%zu" : "%s", declared_in, line);
  text_printf(&text, ": the background does not define %s/%u", name, signature->arity);
  task_suggest_predicate(task, name, &text);
  run_warn(task->run, "%s", text.items);
  VEC_FREE(text);
}

void task_find_definition(Task *task, Signature *signature) {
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
}

void task_find_definitions(Task *task, const char *declared_in) {
  size_t undefined = 0;
  VEC_EACH (signature, task->signatures) {
    if (signature->numerical)
      continue;
    task_find_definition(task, signature);
    if (signature->definition == UNDEFINED && !signature->in_head && undefined++ < MOST_WARNINGS)
      warn_undefined(task, signature, declared_in);
  }
  if (undefined > MOST_WARNINGS)
    run_warn(task->run, "%s: the background lacks %zu more of the body predicates", declared_in,
             undefined - MOST_WARNINGS);
}

/* Only Prolog can match a blank against facts. */
static void note_blanks(Task *task, Signature *target, Term atom) {
  task->has_blanks = true;
  for (size_t i = 0; i < term_arity(task->terms, atom); i++)
    target->blanks |= (Mode)(term_kind(task->terms, term_args(task->terms, atom)[i]) == TERM_BLANK)
                      << i;
  task->has_blank_argument |= target->blanks != 0;
  VEC_EACH (signature, task->signatures)
    if (signature->definition == ONLY_FACTS)
      signature->facts = NULL;
}

static void add_example(Task *task, const Signature *signature, Term atom, bool positive,
                        uint32_t *place) {
  Target *target = &task->targets.items[signature - task->signatures.items];
  Examples *examples = positive ? &target->positives : &target->negatives;
  if (!*place) {
    if (term_is_open(atom))
      note_blanks(task, &task->signatures.items[target->signature],
                  atom = with_blanks(task->terms, atom));
    VEC_PUSH(*examples, (Example){atom, 0, term_args(task->terms, atom)});
    *place = (uint32_t)examples->count;
  }
  examples->items[*place - 1].weight++;
}

bool task_add_examples(Task *task, const Numbers *atoms, bool positive, const Source *source) {
  Terms *terms = task->terms;
  uint32_t *place = NEW(uint32_t, terms->count); /* from 1, among its target's examples */
  bool added = check_variables(task->run, terms, task->prolog, atoms, source);
  for (size_t i = 0; added && i < atoms->count; i++) {
    Term atom = atoms->items[i];
    const Signature *signature =
        task_signature(task, term_name(terms, atom), term_arity(terms, atom));
    if (!signature || !signature->in_head)
      added = reject_example(task->run, terms, atom, source,
                             task->aleph ? "matches no modeh in name and arity"
                                         : "matches no head_pred in name and arity");
    else
      add_example(task, signature, atom, positive, &place[atom & ~TERM_OPEN]);
  }
  free(place);
  return added;
}
