/* Declarations that are well formed, but have no effect in their bias. Each gets a message. */
#include "bias/bias.h"
#include "bias/higher_order.h"

/* A limit on something that only one of the others allows. */
static const struct {
  const char *name, *needs[3];
} DEPENDENT[] = {{"max_invented", {"enable_pi"}},
                 {"max_invented_arity", {"enable_pi"}},
                 {"max_recursive_calls", {"enable_recursion"}},
                 {"max_magic", {"enable_constants", "magic_value_type", "magic_value"}},
                 {"max_numeric", {"numerical_pred"}}};

static bool is_declared(const Bias *bias, const char *name) {
  VEC_EACH (table, bias->facts.tables)
    if ((*table)->count && !strcmp(term_string(bias->terms, (*table)->name), name))
      return true;
  return false;
}

/* Higher-order predicates invent without enable_pi, and Hopper's recurse by themselves. */
static bool forms_obey(const Task *task, const char *limit) {
  VEC_EACH (form, task->forms)
    if (!strcmp(limit, "max_invented_arity") ||
        !strcmp(limit, form_is_hoppers(form) ? "max_recursive_calls" : "max_invented"))
      return true;
  return false;
}

static void check_dependent_limits(const Task *task) {
  const Bias *bias = task->bias;
  for (size_t i = 0; i < COUNT_OF(DEPENDENT); i++) {
    const char *name = DEPENDENT[i].name, *const *needs = DEPENDENT[i].needs;
    bool idle = is_declared(bias, name) && !bias_consults(bias, name) && !forms_obey(task, name);
    for (size_t n = 0; n < COUNT_OF(DEPENDENT[i].needs) && needs[n]; n++)
      idle &= !is_declared(bias, needs[n]);
    if (idle)
      run_warn(bias->run, "%s:%zu: %s has no effect without %s", bias->path,
               bias_line(bias, name, NULL), name, needs[0]);
  }
}

static void check_targets_in_bodies(const Task *task) {
  VEC_EACH (signature, task->signatures)
    if (signature->in_head && signature->in_body && !task->limits.recursion &&
        task->targets.count == 1) {
      const char *name = term_string(task->terms, signature->name);
      run_warn(task->run,
               "%s:%zu: no rule will call %s/%u, as it is the target; enable_recursion allows that",
               task->bias->path, bias_line(task->bias, "body_pred", name), name, signature->arity);
    }
}

/* The predicate whose name is nearest, or that has this very name. */
static const Signature *nearest_signature(const Task *task, Term name) {
  Nearest nearest = {.wanted = term_string(task->terms, name)};
  const Signature *meant = NULL;
  VEC_EACH (signature, task->signatures)
    if (signature->name == name)
      return signature;
  VEC_EACH (signature, task->signatures) {
    const char *offered = term_string(task->terms, signature->name);
    nearest_offer(&nearest, offered);
    meant = nearest.name == offered ? signature : meant;
  }
  return meant;
}

static bool is_subject(const FactTable *table, Term name) {
  for (size_t row = 0; row < table->count; row++)
    if (*fact_table_row(table, row) == name)
      return true;
  return false;
}

/* The arities with which the higher-order declarations have this name, as a set. */
static Word arities_in_forms(const Task *task, Term name) {
  Word arities = 0;
  VEC_EACH (form, task->forms) {
    if (form->literal.name == name)
      arities |= BIT(form_is_hoppers(form) ? form->literal.arity : form->arity);
    EACH_PARAMETER (parameter, form)
      arities |= parameter->passed.name == name ? BIT(parameter->passed.arity) : 0;
  }
  return arities;
}

/* Returns whether the declaration is about a name of Hopper's, or a higher-order predicate. */
static bool check_higher_order(const Task *task, const char *keyword, const Term *declaration) {
  const char *name = term_string(task->terms, *declaration);
  Word arities = arities_in_forms(task, *declaration);
  size_t arity =
      is_tuple(task->terms, declaration[1]) ? term_arity(task->terms, declaration[1]) : 1;
  bool is_hoppers = false;
  VEC_EACH (form, task->forms)
    is_hoppers |= form_is_hoppers(form) && form->name != *declaration;
  if (is_hoppers && arities && (arity > MAX_ARITY || !(arities >> arity & 1)))
    run_warn(task->run, "%s:%zu: this %s is ignored: %s is not declared with %zu arguments",
             task->bias->path, bias_line(task->bias, keyword, name), keyword, name, arity);
  return arities;
}

/* Many biases keep the types of predicates that are commented out, so only a likely typo is a
 * warning. The rest share one note. */
static void check_subjects(const Task *task, const char *keyword) {
  enum { MOST_COMPARED = 20 };
  const Bias *bias = task->bias;
  const FactTable *table = bias_facts(bias, keyword, 2);
  const char *first = NULL;
  size_t idle = 0;
  for (size_t row = 0; row < table->count && idle < MOST_COMPARED; row++) {
    Term subject = *fact_table_row(table, row);
    const Signature *meant = nearest_signature(task, subject);
    const char *name = term_string(task->terms, subject);
    if ((meant && meant->name == subject) || !bias_line(bias, keyword, name) ||
        check_higher_order(task, keyword, fact_table_row(table, row)))
      continue;
    if (meant && !is_subject(table, meant->name))
      run_warn(task->run, "%s:%zu: this %s is ignored: %s is not declared; did you mean %s?",
               bias->path, bias_line(bias, keyword, name), keyword, name,
               term_string(task->terms, meant->name));
    else if (!idle++)
      first = name;
  }
  if (first)
    run_note(
        task->run, "%s:%zu: %s has no effect for %s%s, which no head_pred or body_pred declares",
        bias->path, bias_line(bias, keyword, first), keyword, first, idle > 1 ? " and others" : "");
}

void warn_of_idle_declarations(const Task *task) {
  check_dependent_limits(task);
  if (task->limits.argument_recursion && !count_reserved(task))
    run_warn(task->run,
             "%s:%zu: enable_ho_recursion has no effect without higher_order_predicate/4 in the "
             "background; enable_recursion lets any other invented predicate call itself",
             task->bias->path, bias_line(task->bias, "enable_ho_recursion", NULL));
  check_targets_in_bodies(task);
  check_subjects(task, "type");
  check_subjects(task, "direction");
  check_subjects(task, "bad_body");
}
