/* body_pred(P,N,ho), and the library's predicates that need only be named. */
#include "source/popper/higher_order_forms.h"

#include "bias/bias.h"
#include "source/background.h"

/* One declared predicate, on its way to becoming forms. */
typedef struct {
  Task *task;
  Signature signature; /* with every argument */
  const char *name;
  HigherOrderForm plain; /* its parameters, before any has a context */
} HigherOrderDeclaration;

bool task_mentions_higher_order(const Task *task) {
  return (task->bias && bias_facts(task->bias, "body_pred", 3)->count) ||
         facts_find(&task->background, term_atom(task->terms, "higher_order_predicate"), 4);
}

void form_take_calls(Terms *terms, HigherOrderForm *form, PredicateParameter *parameter,
                     const CalledArgument *called) {
  parameter->committed = called->committed;
  form->may_hide |= called->committed;
  form->opaque = form->opaque ? form->opaque : called->opaque;
  for (Term list = called->carriers; list != terms->nil; list = term_args(terms, list)[1])
    form->carriers = term_list(terms, term_args(terms, list), 1, form->carriers);
}

static size_t line_of(const HigherOrderDeclaration *declaration, const char *keyword) {
  return bias_line(declaration->task->bias, keyword, declaration->name);
}

static bool reject(const HigherOrderDeclaration *declaration, const char *keyword, char *cause) {
  const Task *task = declaration->task;
  run_bad_input(task->run, task->bias->path, line_of(declaration, keyword), "%s/%u %s",
                declaration->name, declaration->signature.arity, cause);
  free(cause);
  return false;
}

static bool take_parameters(HigherOrderDeclaration *declaration, const CalledArguments *calls) {
  HigherOrderForm *form = &declaration->plain;
  if (calls->count > MOST_PARAMETERS)
    return reject(declaration, "body_pred",
                  format_string("calls more than %d of its arguments", MOST_PARAMETERS));
  VEC_EACH (called, *calls) {
    if (called->arity != called->other_arity || called->arity > MAX_ARITY)
      return reject(declaration, "body_pred",
                    format_string("must call its argument %u with one number of arguments, of at "
                                  "most %d, and it uses %u and %u",
                                  called->position + 1, MAX_ARITY, called->arity,
                                  called->other_arity));
    PredicateParameter *parameter = &form->parameters[form->parameter_count++];
    *parameter = (PredicateParameter){called->position, .passed = {.arity = called->arity}};
    form_take_calls(declaration->task->terms, form, parameter, called);
  }
  return true;
}

static bool is_direction(const Terms *terms, Term word) {
  return term_is(terms, word, "in", 0) || term_is(terms, word, "out", 0);
}

static bool has_only_directions(const Terms *terms, Term tuple) {
  for (size_t i = 0; i < term_arity(terms, tuple); i++)
    if (!is_direction(terms, term_args(terms, tuple)[i]))
      return false;
  return true;
}

/* A tuple in the predicate's place describes its arguments. Anything else only fills the place. */
static bool take_tuple(const HigherOrderDeclaration *declaration, const char *keyword, Term part,
                       Signature *passed, Annotate annotate) {
  const Terms *terms = declaration->task->terms;
  if (!part || !is_tuple(terms, part))
    return true;
  if (term_arity(terms, part) != passed->arity)
    return reject(declaration, keyword,
                  format_string("calls its predicate with %u arguments, and this %s gives it %u",
                                passed->arity, keyword, term_arity(terms, part)));
  if (annotate == give_directions && !has_only_directions(terms, part))
    return reject(declaration, keyword, duplicate_string("has a direction that is not in or out"));
  Signature named = *passed;
  named.name = declaration->signature.name;
  bool taken = annotate(declaration->task, &named, term_args(terms, part));
  *passed = named;
  passed->name = NO_TERM;
  return taken;
}

static bool take_tuples(const HigherOrderDeclaration *declaration, PredicateParameter *parameter) {
  const Terms *terms = declaration->task->terms;
  const Signature *signature = &declaration->signature;
  const FactTable *table = bias_facts(declaration->task->bias, "direction", 2);
  bool taken = take_tuple(declaration, "type", signature->types[parameter->position],
                          &parameter->passed, give_types);
  for (size_t row = 0; taken && row < table->count; row++) {
    const Term *args = fact_table_row(table, row);
    if (args[0] == signature->name && term_is(terms, args[1], "", signature->arity))
      taken = take_tuple(declaration, "direction", term_args(terms, args[1])[parameter->position],
                         &parameter->passed, give_directions);
  }
  return taken;
}

/* Reading the directions has let any word pass, as it may fill a predicate's place. */
static bool check_directions(const HigherOrderDeclaration *declaration,
                             const CalledArguments *calls) {
  const Terms *terms = declaration->task->terms;
  const Signature *signature = &declaration->signature;
  const FactTable *table = bias_facts(declaration->task->bias, "direction", 2);
  Mode others = (Mode)low_bits(signature->arity);
  VEC_EACH (called, *calls)
    others &= ~(1U << called->position);
  for (size_t row = 0; row < table->count; row++) {
    const Term *args = fact_table_row(table, row), *words = term_args(terms, args[1]);
    bool applies = args[0] == signature->name && term_is(terms, args[1], "", signature->arity);
    EACH_BIT (i, applies ? others : 0)
      if (!is_direction(terms, words[i]))
        return reject(
            declaration, "direction",
            format_string("does not call its argument %d, so that is in or out", (int)i + 1));
  }
  return true;
}

static void add_variable(const Signature *declared, size_t position, Signature *literal) {
  literal->types[literal->arity] = declared->types[position];
  literal->inputs |= (declared->inputs >> position & 1) << literal->arity;
  literal->may_be_constant |= (declared->may_be_constant >> position & 1) << literal->arity;
  literal->arity++;
}

/* The context is an input, and stands in the predicate's place among the literal's variables. */
static void add_context(PredicateParameter *parameter, Signature *literal) {
  Signature *passed = &parameter->passed;
  memmove(passed->types + 1, passed->types, passed->arity++ * sizeof *passed->types);
  passed->types[0] = ANY_TYPE;
  passed->inputs = passed->inputs << 1 | passed->directed;
  passed->is_closure = literal->is_closure = true;
  parameter->context = 1;
  parameter->first_context = literal->arity;
  literal->inputs |= (Mode)literal->directed << literal->arity;
  literal->arity++;
}

/* `closures` is the set of parameters that have a context. */
static void add_form(const HigherOrderDeclaration *declaration, Word closures) {
  const Signature *declared = &declaration->signature;
  HigherOrderForm form = declaration->plain;
  form.literal = (Signature){declared->name, .directed = declared->directed, .in_body = true,
                             .declared_as = declared->name};
  for (uint32_t position = 0, next = 0; position < form.arity; position++) {
    PredicateParameter *parameter = next < form.parameter_count ? &form.parameters[next] : NULL;
    if (!parameter || parameter->position != position) {
      form.variables[position] = (uint8_t)form.literal.arity;
      add_variable(declared, position, &form.literal);
    } else if (closures >> next++ & 1) {
      if (parameter->passed.arity == MAX_ARITY)
        return;
      add_context(parameter, &form.literal);
    } else
      form.literal.passed_at |= 1U << position;
  }
  VEC_PUSH(declaration->task->forms, form);
}

static void add_forms(const HigherOrderDeclaration *declaration) {
  for (Word closures = 0; closures < BIT(declaration->plain.parameter_count); closures++)
    add_form(declaration, closures);
}

void direct_by_default(Signature *signature, Mode others) {
  if (signature->directed)
    return;
  signature->directed = true;
  Mode last = 0;
  EACH_BIT (i, others)
    last = 1U << i;
  signature->inputs = last == others ? others : others & ~last;
}

static void add_own_forms(HigherOrderDeclaration declaration) {
  Mode others = (Mode)low_bits(declaration.signature.arity);
  EACH_PARAMETER (parameter, &declaration.plain)
    others &= ~(1U << parameter->position);
  direct_by_default(&declaration.signature, others);
  add_forms(&declaration);
}

/* A list that is a constant would only list an example. The first value of a fold may be one. */
static Mode library_constants(const HigherOrderDeclaration *declaration) {
  size_t arity = declaration->signature.arity;
  return (Mode)(!strcmp(declaration->name, "foldl")     ? BIT(arity - 2) | BIT(arity - 1)
                : !strcmp(declaration->name, "maplist") ? 0
                                                        : BIT(arity - 1));
}

/* The library's predicates take theirs first. maplist and foldl call it in their own mode, and
 * include and exclude call it as a test. */
static void add_library_forms(HigherOrderDeclaration declaration, Mode inputs) {
  Signature *passed = &declaration.plain.parameters->passed;
  declaration.plain.may_hide = false;
  declaration.signature.may_be_constant &= library_constants(&declaration);
  declaration.signature.directed = true;
  declaration.signature.inputs = inputs;
  if (!passed->directed)
    passed->inputs = passed->arity == 1 ? 1 : inputs >> 1;
  passed->directed = true;
  add_forms(&declaration);
}

/* Without a direction, the last argument is the one output. Any of maplist's later lists may be
 * one, so it has a form for each number of inputs. */
static void direct_library_forms(const HigherOrderDeclaration *declaration) {
  const Signature *signature = &declaration->signature;
  bool maps = !strcmp(declaration->name, "maplist");
  if (signature->directed)
    add_library_forms(*declaration, signature->inputs);
  else if (!maps)
    add_library_forms(*declaration, (Mode)low_bits(signature->arity - 1));
  for (size_t given = 2; !signature->directed && maps && given <= signature->arity; given++)
    add_library_forms(*declaration, (Mode)low_bits(given));
}

static bool take_declaration(HigherOrderDeclaration *declaration, const CalledArguments *calls) {
  const Task *task = declaration->task;
  const Signature *signature = &declaration->signature;
  HigherOrderForm *form = &declaration->plain;
  *form = (HigherOrderForm){signature->name, signature->arity, .carriers = task->terms->nil};
  bool taken = take_parameters(declaration, calls);
  for (size_t i = 0; taken && i < form->parameter_count; i++)
    taken = take_tuples(declaration, &form->parameters[i]);
  if (taken && is_library_higher_order(task->terms, signature->name) &&
      prolog_definition(task->prolog, signature->name, signature->arity) == FROM_LIBRARY)
    direct_library_forms(declaration);
  else if (taken)
    add_own_forms(*declaration);
  return taken;
}

static bool is_hoppers(const Task *task, const Signature *signature) {
  VEC_EACH (form, task->forms)
    if (form_is_hoppers(form) && form->name == signature->name && form->arity == signature->arity)
      return true;
  return false;
}

static bool reject_mark(const HigherOrderDeclaration *declaration) {
  const Signature *signature = &declaration->signature;
  Text cause = {0};
  if (prolog_definition(declaration->task->prolog, signature->name, signature->arity) != UNDEFINED)
    text_add(&cause, "is declared ho, but it calls none of its arguments");
  else {
    text_add(&cause, "is declared ho, but the background does not define it");
    task_suggest_predicate(declaration->task, declaration->name, &cause);
  }
  return reject(declaration, "body_pred", text_take(&cause));
}

/* A background may have its own include/3, say, that calls nothing. */
static bool declare_signature(Task *task, const Signature *signature, bool *is_higher_order) {
  HigherOrderDeclaration declaration = {task, *signature,
                                        .name = term_string(task->terms, signature->name)};
  bool marked = is_marked_ho(task, signature);
  *is_higher_order = false;
  if (marked && signature->in_head)
    return reject(&declaration, "body_pred", duplicate_string("is a target, and cannot be ho"));
  if (signature->in_head || !(may_be_higher_order(task, signature) || is_hoppers(task, signature)))
    return true;
  CalledArguments calls = prolog_called_arguments(task->prolog, signature->name, signature->arity);
  *is_higher_order = calls.count;
  bool declared = (calls.count || !marked || reject_mark(&declaration)) &&
                  check_directions(&declaration, &calls) &&
                  (!calls.count || take_declaration(&declaration, &calls));
  VEC_FREE(calls);
  return declared;
}

/* Only the first-order ones stay in the task. */
static bool declare_signatures(Task *task) {
  VEC(Signature) kept = {0};
  bool declared = true;
  for (size_t i = 0; declared && i < task->signatures.count; i++) {
    Signature signature = task->signatures.items[i];
    bool is_higher_order;
    declared = declare_signature(task, &signature, &is_higher_order);
    if (declared && !is_higher_order)
      VEC_PUSH(kept, signature);
  }
  task->signatures.count = 0;
  functor_index_free(&task->by_functor);
  VEC_EACH (signature, kept)
    task_add_signature(task, *signature);
  VEC_FREE(kept);
  return declared;
}

static bool suits_other_features(const Task *task) {
  const char *name = term_string(task->terms, task->forms.items->name);
  if (task->metarules.count)
    return run_bad_input(task->run, task->bias->path, bias_line(task->bias, "metarule", NULL),
                         "a metarule has no place for a predicate as an argument, so metarules "
                         "cannot be used with the higher-order %s",
                         name);
  return !task->run->options.join ||
         run_fail(task->run, LAKATOS_BAD_INPUT,
                  "--join cannot be used with the higher-order %s, as the parts of a big rule "
                  "cannot share what they pass; raise max_body instead",
                  name);
}

/* A search reads the clauses to run them on its own predicates. */
static void warn_of_opaque_forms(const Task *task) {
  VEC_EACH (form, task->forms)
    if (form->opaque && (form == task->forms.items || form[-1].name != form->name)) {
      const Term *parts = term_args(task->terms, form->opaque);
      run_warn(task->run,
               "%s: %s/%u calls its argument within %s/%d, which only Prolog can run, so it is "
               "passed only predicates of the background",
               task->background_path, term_string(task->terms, form->name), form->arity,
               term_string(task->terms, parts[0]), (int)term_node(task->terms, parts[1])->integer);
    }
}

bool declare_higher_order(Task *task) {
  if (task->prolog && !(declare_hoppers_forms(task) && declare_signatures(task)))
    return false;
  warn_of_idle_declarations(task);
  if (task->background_path)
    warn_of_opaque_forms(task);
  return !task->forms.count || (suits_other_features(task) && bias_add_forms(task));
}
