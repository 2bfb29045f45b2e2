/* Hopper's declarations. higher_order_predicate(map,[2],2,1) in the background says that map takes
 * a predicate of 2 arguments and then 2 others, and has 1 use. The bias knows that use as map_a,
 * and the predicate that is invented for it as map_p_a. A second use is map_b, and a second
 * predicate map_q_a. */
#include "bias/bias.h"
#include "logic/write.h"
#include "source/popper/higher_order_forms.h"

enum { MOST_USES = 8 };

typedef struct {
  Term fact, name;
  uint32_t arities[MOST_PARAMETERS], parameters, arguments, uses;
} HopperDeclaration;

static bool read_number(const Terms *terms, Term term, long least, long most, uint32_t *number) {
  const TermNode *node = term_node(terms, term);
  *number = node->kind == TERM_INTEGER ? (uint32_t)node->integer : 0;
  return node->kind == TERM_INTEGER && node->integer >= least && node->integer <= most;
}

static bool read_declaration(const Terms *terms, Term fact, HopperDeclaration *declaration) {
  const Term *args = term_args(terms, fact);
  *declaration = (HopperDeclaration){fact, .name = args[0]};
  Term list = args[1];
  for (; term_name(terms, list) == terms->cons && declaration->parameters < MOST_PARAMETERS;
       list = term_args(terms, list)[1])
    if (!read_number(terms, *term_args(terms, list), 0, MAX_ARITY,
                     &declaration->arities[declaration->parameters++]))
      return false;
  return term_kind(terms, args[0]) == TERM_ATOM && list == terms->nil && declaration->parameters &&
         read_number(terms, args[2], 0, MAX_ARITY - declaration->parameters,
                     &declaration->arguments) &&
         read_number(terms, args[3], 0, MOST_USES, &declaration->uses);
}

/* Takes the cause. An error returns false. */
static bool complain(const Task *task, const HopperDeclaration *declaration, bool is_error,
                     char *cause) {
  Text fact = {0};
  write_term(&fact, task->terms, declaration->fact);
  if (is_error)
    run_bad_input(task->run, task->background_path, 0, "%s: %s", fact.items, cause);
  else
    run_warn(task->run, "%s: %s %s", task->background_path, fact.items, cause);
  VEC_FREE(fact);
  free(cause);
  return !is_error;
}

/* Hopper's more_context_predicate/4 would define a longer predicate, which hands its last arguments
 * to every call. A closure says the same with the predicate that the background has. Returns how
 * many such arguments there are, or -1 if no predicate serves. */
static int find_context(const Task *task, const HopperDeclaration *declaration) {
  uint32_t most = declaration->arguments;
  for (size_t i = 0; i < declaration->parameters; i++)
    most = MIN(most, declaration->arities[i]);
  size_t arity = declaration->parameters + declaration->arguments;
  if (prolog_definition(task->prolog, declaration->name, arity) != UNDEFINED)
    return 0;
  for (uint32_t context = 1; context <= most; context++) {
    CalledArguments calls =
        prolog_called_arguments(task->prolog, declaration->name, arity - context);
    bool is_higher_order = calls.count;
    VEC_FREE(calls);
    if (is_higher_order)
      return (int)context;
  }
  return -1;
}

static char *describe_calls(const Task *task, const HigherOrderForm *form,
                            const CalledArguments *calls) {
  Text text = {0};
  text_printf(&text, "the clauses of %s/%u call %s", term_string(task->terms, form->name),
              form->arity, calls->count ? "" : "none of its arguments");
  VEC_EACH (called, *calls)
    text_printf(&text, "%sargument %u with %u arguments", called == calls->items ? "" : ", and ",
                called->position + 1, called->other_arity);
  return text_take(&text);
}

/* A predicate that is declared and never called does no harm, so long as some other is called. */
static bool take_calls(const Task *task, const HopperDeclaration *declaration,
                       HigherOrderForm *form) {
  CalledArguments calls = prolog_called_arguments(task->prolog, form->name, form->arity);
  bool agrees = calls.count;
  VEC_EACH (called, calls) {
    if (!(agrees &= called->position < form->parameter_count))
      break;
    PredicateParameter *parameter = &form->parameters[called->position];
    uint32_t declared = parameter->passed.arity - parameter->context;
    agrees &= called->arity == declared || called->other_arity == declared;
    form_take_calls(task->terms, form, parameter, called);
  }
  agrees = agrees || complain(task, declaration, true, describe_calls(task, form, &calls));
  VEC_FREE(calls);
  return agrees;
}

static HigherOrderForm unnamed_form(const Task *task, const HopperDeclaration *declaration,
                                    uint32_t context) {
  uint32_t own = declaration->arguments - context;
  HigherOrderForm form = {declaration->name, declaration->parameters + own,
                          .literal = {.arity = declaration->arguments, .in_body = true},
                          .parameter_count = declaration->parameters, .carriers = task->terms->nil};
  for (uint32_t i = 0; i < own; i++)
    form.variables[declaration->parameters + i] = (uint8_t)i;
  for (uint32_t i = 0; i < declaration->parameters; i++)
    form.parameters[i] =
        (PredicateParameter){i, {.arity = declaration->arities[i]}, context, .first_context = own};
  return form;
}

static Term atom_taking(Terms *terms, char *text) {
  Term atom = term_atom(terms, text);
  free(text);
  return atom;
}

/* Hopper declares the context last, and a closure has it first. It is always an input. */
static void move_context_first(Signature *passed, size_t context) {
  Signature declared = *passed;
  size_t own = passed->arity - context;
  for (size_t i = 0; i < passed->arity; i++)
    passed->types[(i + context) % passed->arity] = declared.types[i];
  if (passed->directed)
    passed->inputs = (Mode)((declared.inputs & low_bits(own)) << context | low_bits(context));
}

static bool add_use(Task *task, HigherOrderForm form, char use) {
  const char *name = term_string(task->terms, form.name);
  Signature *literal = &form.literal;
  literal->name = literal->declared_as =
      atom_taking(task->terms, format_string("%s_%c", name, use));
  bool declared = annotate_signature(task, literal);
  allow_constants_in(task, literal);
  direct_by_default(literal, (Mode)low_bits(form.parameters->first_context));
  for (size_t i = 0; declared && i < form.parameter_count; i++) {
    PredicateParameter *parameter = &form.parameters[i];
    parameter->passed.name =
        atom_taking(task->terms, format_string("%s_%c_%c", name, (char)('p' + i), use));
    declared = annotate_signature(task, &parameter->passed);
    move_context_first(&parameter->passed, parameter->context);
    literal->inputs |= (Mode)low_bits(parameter->context) << parameter->first_context;
  }
  VEC_PUSH(task->forms, form);
  return declared;
}

static bool declare_fact(Task *task, Term fact) {
  HopperDeclaration declaration;
  if (!read_declaration(task->terms, fact, &declaration))
    return complain(task, &declaration, true,
                    format_string("this takes a name, the arities of 1 to %d predicates, the "
                                  "number of other arguments, and up to %d uses",
                                  MOST_PARAMETERS, MOST_USES));
  int context = find_context(task, &declaration);
  if (context < 0)
    return complain(task, &declaration, false,
                    format_string("is ignored: the background does not define %s/%u",
                                  term_string(task->terms, declaration.name),
                                  declaration.parameters + declaration.arguments));
  HigherOrderForm form = unnamed_form(task, &declaration, (uint32_t)context);
  bool declared = take_calls(task, &declaration, &form);
  for (uint32_t use = 0; declared && use < declaration.uses; use++)
    declared = add_use(task, form, (char)('a' + use));
  return declared;
}

static bool is_repeated(const FactTable *facts, size_t row) {
  for (size_t earlier = 0; earlier < row; earlier++)
    if (!memcmp(fact_table_row(facts, earlier), fact_table_row(facts, row), 4 * sizeof(Term)))
      return true;
  return false;
}

bool declare_hoppers_forms(Task *task) {
  FactTable facts = {.name = term_atom(task->terms, "higher_order_predicate"), .arity = 4};
  if (prolog_definition(task->prolog, facts.name, facts.arity) == UNDEFINED)
    return true;
  bool declared = prolog_all_answers(task->prolog, &facts, NULL) ||
                  run_bad_input(task->run, task->background_path, 0,
                                "higher_order_predicate/4 cannot list its answers");
  for (size_t row = 0; declared && row < facts.count; row++)
    declared = is_repeated(&facts, row) ||
               declare_fact(task, term_compound(task->terms, facts.name,
                                                fact_table_row(&facts, row), facts.arity));
  VEC_FREE(facts.cells);
  size_t reserved = count_reserved(task);
  return declared && (reserved <= MOST_RESERVED ||
                      run_bad_input(task->run, task->background_path, 0,
                                    "the uses of higher_order_predicate/4 take %zu predicates in "
                                    "all, and at most %d may be invented for them",
                                    reserved, MOST_RESERVED));
}
