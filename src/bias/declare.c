/* The declarations of a bias, checked and turned into signatures and limits. */
#include "bias/bias.h"

#include "bias/higher_order.h"
#include "bias/implied_negatives.h"

static const Limits DEFAULT_LIMITS = {
    .max_vars = USUAL_MAX_VARS, .max_body = 10, .max_recursive_calls = 1, .max_invented = 2};

static const struct {
  const char *name;
  unsigned arity;
} KEYWORDS[] = {{"head_pred", 2},
                {"body_pred", 2},
                {"body_pred", 3},
                {"type", 2},
                {"type", 3},
                {"direction", 2},
                {"max_vars", 1},
                {"max_body", 1},
                {"max_clauses", 1},
                {"non_datalog", 0},
                {"allow_singletons", 0},
                {"bad_body", 2},
                {"enable_recursion", 0},
                {"enable_ho_recursion", 0},
                {"enable_pi", 0},
                {"max_invented", 1},
                {"max_invented_arity", 1},
                {"max_recursive_calls", 1},
                {"enable_constants", 0},
                {"magic_value_type", 1},
                {"magic_value", 2},
                {"max_magic", 1},
                {"numerical_pred", 2},
                {"bounds", 3},
                {"max_numeric", 1},
                {"enable_negation", 0},
                {"functional", 1},
                {"closed_world", 1},
                {"metarule", 1}};
/* A name within so many edits of one of the first keywords is an error, not just a warning. */
enum { ESSENTIAL_KEYWORDS = 2, TYPO_EDITS = 2 };

static bool check_keyword(const Bias *bias, const FactTable *table) {
  const char *name = term_string(bias->terms, table->name);
  Nearest nearest = {.wanted = name};
  size_t meant = 0;
  for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
    if (!strcmp(KEYWORDS[i].name, name) && KEYWORDS[i].arity == table->arity)
      return true;
    const char *before = nearest.name;
    nearest_offer(&nearest, KEYWORDS[i].name);
    meant = nearest.name != before ? i : meant;
  }
  /* A name that the text lacks is our own, and one that it consults is the user's own. */
  size_t line = bias_line(bias, name, NULL);
  if (!line || bias_consults(bias, name))
    return true;
  Text text = {0};
  text_printf(&text, "unknown declaration %s/%u", name, table->arity);
  if (nearest.name)
    text_printf(&text, "; did you mean %s/%u?", nearest.name, KEYWORDS[meant].arity);
  bool fatal = nearest.name && meant < ESSENTIAL_KEYWORDS && nearest.distance <= TYPO_EDITS;
  if (fatal)
    run_bad_input(bias->run, bias->path, line, "%s", text.items);
  else
    run_warn(bias->run, "%s:%zu: %s", bias->path, line, text.items);
  VEC_FREE(text);
  return !fatal;
}

static bool check_keywords(const Bias *bias) {
  VEC_EACH (table, bias->facts.tables)
    if (!check_keyword(bias, *table))
      return false;
  VEC_EACH (open, bias->open)
    for (size_t i = 0; i < ESSENTIAL_KEYWORDS; i++)
      if (term_is(bias->terms, open->term, KEYWORDS[i].name, KEYWORDS[i].arity))
        return run_bad_input(bias->run, bias->path, bias_line(bias, KEYWORDS[i].name, NULL),
                             "%s must not depend on a choice or on the rule", KEYWORDS[i].name);
  return true;
}

static bool integer_within(const Terms *terms, Term term, long least, long most, unsigned *value) {
  const TermNode *node = term_node(terms, term);
  if (node->kind != TERM_INTEGER || node->integer < least || node->integer > most)
    return false;
  *value = (unsigned)node->integer;
  return true;
}

bool bias_read_limit(const Bias *bias, const char *name, long least, long most, unsigned *value) {
  const FactTable *table = bias_facts(bias, name, 1);
  size_t line = bias_line(bias, name, NULL);
  if (table->count > 1)
    return run_bad_input(bias->run, bias->path, line, "%s is given more than one value", name);
  return !table->count || integer_within(bias->terms, *table->cells.items, least, most, value) ||
         run_bad_input(bias->run, bias->path, line, "%s takes a number from %ld to %ld", name,
                       least, most);
}

static bool declare_limits(Task *task) {
  const Bias *bias = task->bias;
  const Options *options = &task->run->options;
  Limits *limits = &task->limits;
  *limits = DEFAULT_LIMITS;
  limits->non_datalog = bias_facts(bias, "non_datalog", 0)->count;
  limits->recursion = bias_facts(bias, "enable_recursion", 0)->count;
  limits->argument_recursion = bias_facts(bias, "enable_ho_recursion", 0)->count;
  limits->invention = bias_facts(bias, "enable_pi", 0)->count;
  bool read =
      (options->max_vars || bias_read_limit(bias, "max_vars", 0, MAX_VARS, &limits->max_vars)) &&
      (options->max_body || bias_read_limit(bias, "max_body", 1, MAX_BODY, &limits->max_body)) &&
      bias_read_limit(bias, "max_clauses", 1, INT32_MAX, &limits->max_clauses) &&
      bias_read_limit(bias, "max_recursive_calls", 1, MAX_BODY, &limits->max_recursive_calls) &&
      bias_read_limit(bias, "max_invented", 0, MOST_INVENTED, &limits->max_invented) &&
      bias_read_limit(bias, "max_invented_arity", 1, MAX_ARITY, &limits->max_invented_arity);
  limits->max_vars = options->max_vars ? (unsigned)options->max_vars : limits->max_vars;
  limits->max_body = options->max_body ? (unsigned)options->max_body : limits->max_body;
  return read;
}

static bool declare_predicates(Task *task, const char *keyword, size_t width, bool in_head) {
  const Bias *bias = task->bias;
  const FactTable *table = bias_facts(bias, keyword, width);
  if (table->count > MOST_PREDICATES)
    return run_bad_input(task->run, bias->path, 0, "more than %d predicates", MOST_PREDICATES);
  for (size_t row = 0; row < table->count; row++) {
    const Term *args = fact_table_row(table, row);
    unsigned arity;
    const char *name = term_string(task->terms, args[0]);
    if (!*name || !integer_within(task->terms, args[1], 0, MAX_ARITY, &arity))
      return run_bad_input(task->run, bias->path, bias_line(bias, keyword, *name ? name : NULL),
                           "%s takes a name, and an arity from 0 to %d", keyword, MAX_ARITY);
    if (width > 2 && !term_is(task->terms, args[2], "ho", 0))
      return run_bad_input(task->run, bias->path, bias_line(bias, keyword, name),
                           "the third argument of %s is ho, for a higher-order predicate", keyword);
    if (!task_signature(task, args[0], arity))
      task_add_signature(task, (Signature){.name = args[0], .arity = arity, .in_head = in_head});
    if (in_head)
      VEC_PUSH(task->targets, (Target){.signature = (uint32_t)row});
    else
      task_signature(task, args[0], arity)->in_body = true;
  }
  return true;
}

static size_t line_of(const Task *task, const char *keyword, Term name) {
  return bias_line(task->bias, keyword, term_string(task->terms, name));
}

bool give_types(Task *task, Signature *signature, const Term *parts) {
  for (size_t i = 0; i < signature->arity; i++)
    if (!types_agree(signature->types[i], parts[i]))
      return run_bad_input(task->run, task->bias->path, line_of(task, "type", signature->name),
                           "%s is given two different types",
                           term_string(task->terms, signature->name));
  memcpy(signature->types, parts, signature->arity * sizeof *parts);
  return true;
}

/* Those of a higher-order predicate are checked once its clauses are known. */
bool give_directions(Task *task, Signature *signature, const Term *parts) {
  Mode inputs = 0;
  for (size_t i = 0; i < signature->arity; i++)
    if (term_is(task->terms, parts[i], "in", 0))
      inputs |= 1U << i;
    else if (!term_is(task->terms, parts[i], "out", 0) && !may_be_higher_order(task, signature))
      return run_bad_input(task->run, task->bias->path, line_of(task, "direction", signature->name),
                           "a direction is in or out");
  /* As in Popper, an argument is an input if any declaration says so. */
  signature->inputs |= inputs;
  signature->directed = true;
  return true;
}

static bool is_named(const Task *task, Term name) {
  VEC_EACH (signature, task->signatures)
    if (signature->name == name)
      return true;
  return false;
}

/* (t) is t, where (t,) was meant. */
static size_t declared_arity(const Terms *terms, const Term *declaration) {
  return is_tuple(terms, declaration[1]) ? term_arity(terms, declaration[1]) : 1;
}

static const Term *declared_parts(const Terms *terms, const Term *declaration) {
  return is_tuple(terms, declaration[1]) ? term_args(terms, declaration[1]) : declaration + 1;
}

static bool declare_tuples(Task *task, const char *keyword, Annotate annotate) {
  const Terms *terms = task->terms;
  const FactTable *table = bias_facts(task->bias, keyword, 2);
  for (size_t row = 0; row < table->count; row++) {
    const Term *args = fact_table_row(table, row);
    size_t arity = declared_arity(terms, args);
    const char *name = term_string(terms, args[0]);
    Signature *signature = task_signature(task, args[0], arity);
    if (signature && !annotate(task, signature, declared_parts(terms, args)))
      return false;
    if (!signature && is_named(task, args[0]))
      run_warn(task->run, "%s:%zu: this %s is ignored: %s is not declared with %zu arguments",
               task->bias->path, line_of(task, keyword, args[0]), keyword, name, arity);
  }
  return true;
}

static bool annotate_from(Task *task, Signature *signature, const char *keyword,
                          Annotate annotate) {
  const FactTable *table = bias_facts(task->bias, keyword, 2);
  for (size_t row = 0; row < table->count; row++) {
    const Term *args = fact_table_row(table, row);
    if (args[0] == signature->name && declared_arity(task->terms, args) == signature->arity &&
        !annotate(task, signature, declared_parts(task->terms, args)))
      return false;
  }
  return true;
}

/* For a fact of type/3. Returns whether it applies. */
static bool give_single_type(const Task *task, Signature *signature, const Term *args) {
  unsigned position;
  if (signature->name != args[0] ||
      !integer_within(task->terms, args[1], 0, (long)signature->arity - 1, &position) ||
      !types_agree(signature->types[position], args[2]))
    return false;
  signature->types[position] = args[2];
  return true;
}

bool annotate_signature(Task *task, Signature *signature) {
  bool annotated = annotate_from(task, signature, "type", give_types) &&
                   annotate_from(task, signature, "direction", give_directions);
  const FactTable *table = bias_facts(task->bias, "type", 3);
  for (size_t row = 0; row < table->count; row++)
    give_single_type(task, signature, fact_table_row(table, row));
  return annotated;
}

static void declare_single_types(Task *task) {
  const FactTable *table = bias_facts(task->bias, "type", 3);
  for (size_t row = 0; row < table->count; row++) {
    const Term *args = fact_table_row(table, row);
    bool applies = false;
    VEC_EACH (signature, task->signatures)
      applies |= give_single_type(task, signature, args);
    /* The vocabulary of constraints derives these from type/2, which has had its own warning. */
    if (!applies && is_named(task, args[0]) && !bias_consults(task->bias, "type") &&
        !bias_consults(task->bias, "var_type"))
      run_warn(task->run,
               "%s:%zu: this type is ignored: %s has no such position, counting from 0, or has "
               "another type there",
               task->bias->path, line_of(task, "type", args[0]), term_string(task->terms, args[0]));
  }
}

bool task_declare(Task *task) {
  bool declared = check_keywords(task->bias) && declare_limits(task) &&
                  declare_predicates(task, "head_pred", 2, true) &&
                  declare_predicates(task, "body_pred", 2, false) &&
                  declare_predicates(task, "body_pred", 3, false) &&
                  declare_numerical_predicates(task) && declare_tuples(task, "type", give_types) &&
                  declare_tuples(task, "direction", give_directions);
  if (!declared)
    return false;
  declare_single_types(task);
  if (!task->targets.count)
    return run_bad_input(task->run, task->bias->path, 0, "no head_pred says what to learn");
  return declare_implied_negatives(task) && declare_language(task) && declare_metarules(task);
}
