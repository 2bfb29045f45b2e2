#include "source/suggest_bias.h"

#include "bias/bias.h"
#include "logic/write.h"
#include "source/background.h"
#include "source/infer_types.h"

enum { SPARE_VARS = 2 };

typedef VEC(Signature) Signatures;

static void add_atoms(const Terms *terms, const Numbers *atoms, Facts *targets) {
  VEC_EACH (atom, *atoms)
    if (term_arity(terms, *atom) <= MAX_ARITY && *term_string(terms, term_name(terms, *atom)))
      fact_table_add(facts_table(targets, term_name(terms, *atom), term_arity(terms, *atom)),
                     term_args(terms, *atom));
}

/* A predicate without arguments tells no examples apart, and may be a script such as main/0. */
static bool is_useful(const Terms *terms, const FactTable *predicate) {
  static const char *const RESERVED[] = {"pos", "neg", "non_functional"};
  for (size_t i = 0; predicate->arity == 1 && i < COUNT_OF(RESERVED); i++)
    if (term_is(terms, predicate->name, RESERVED[i], 0))
      return false;
  return predicate->arity && predicate->arity <= MAX_ARITY &&
         !(predicate->arity == 4 && term_is(terms, predicate->name, "higher_order_predicate", 0));
}

static void add_body_predicates(Task *task, const Facts *targets, Signatures *signatures) {
  Facts loaded = {0};
  if (task->prolog)
    prolog_list_predicates(task->prolog, &loaded);
  VEC_EACH (table, (task->prolog ? &loaded : &task->background)->tables)
    if (is_useful(task->terms, *table) && !facts_find(targets, (*table)->name, (*table)->arity)) {
      Signature signature = {.name = (*table)->name, .arity = (*table)->arity};
      task_find_definition(task, &signature);
      VEC_PUSH(*signatures, signature);
    }
  facts_free(&loaded);
}

static void write_declaration(Text *text, const Terms *terms, const Signature *signature) {
  text_add(text, signature->in_head ? "head_pred(" : "body_pred(");
  write_bias_name(text, term_string(terms, signature->name));
  text_printf(text, ",%u).\n", signature->arity);
}

static void write_type(Text *text, const Terms *terms, const Signature *signature) {
  text_add(text, "type(");
  write_bias_name(text, term_string(terms, signature->name));
  for (size_t i = 0; i < signature->arity; i++)
    text_printf(text, "%s%s", i ? "," : ",(", term_string(terms, signature->types[i]));
  text_printf(text, "%s)).  %% ", signature->arity == 1 ? "," : "");
  Text example = {0};
  for (size_t i = 0; i < signature->arity; i++) {
    text_add(&example, i ? ", " : "as in ");
    write_term(&example, terms, fact_table_row(signature->facts, 0)[i]);
  }
  text_printf(text, "%s\n", example.count < 60 ? example.items : "");
  VEC_FREE(example);
}

static Text write_bias(const Terms *terms, const Signatures *signatures) {
  Text text = {0};
  text_add(&text, "% Suggested by Lakatos from the facts and the examples.\n");
  unsigned max_vars = USUAL_MAX_VARS;
  VEC_EACH (signature, *signatures) {
    write_declaration(&text, terms, signature);
    max_vars = MAX(max_vars, signature->arity + SPARE_VARS);
  }
  text_add(&text, "\n% Arguments that share a value have the same type.\n");
  VEC_EACH (signature, *signatures)
    if (signature->types[0] != ANY_TYPE)
      write_type(&text, terms, signature);
  text_printf(&text, "\nmax_vars(%u).\n", max_vars);
  text_add(&text, "% enable_recursion.\n% enable_negation.\n% enable_constants.\n");
  return text;
}

Text suggest_bias(Task *task, const Labelled *examples) {
  Facts targets = {0};
  add_atoms(task->terms, &examples->positives, &targets);
  add_atoms(task->terms, &examples->negatives, &targets);
  Signatures signatures = {0};
  VEC_EACH (table, targets.tables)
    VEC_PUSH(signatures, (Signature){.name = (*table)->name,
                                     .arity = (*table)->arity,
                                     .in_head = true,
                                     .facts = *table});
  add_body_predicates(task, &targets, &signatures);
  infer_types(task->terms, signatures.items, signatures.count);
  Text text = write_bias(task->terms, &signatures);
  VEC_FREE(signatures);
  facts_free(&targets);
  return text;
}
