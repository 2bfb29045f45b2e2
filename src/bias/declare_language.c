/* The declarations for constants, numbers and negation. */
#include "base/numbers.h"
#include "bias/bias.h"

enum { DEFAULT_MAGIC = 2, DEFAULT_NUMERIC = 2, MOST_MAGIC = 200 };

static const struct {
  const char *name;
  int64_t arity;
} NUMERICAL[] = {[NUMERICAL_GEQ] = {"geq", 2},
                 [NUMERICAL_LEQ] = {"leq", 2},
                 [NUMERICAL_ADD] = {"add", 3},
                 [NUMERICAL_MULT] = {"mult", 3}};

static Numerical numerical_named(const Terms *terms, Term name) {
  for (Numerical kind = NUMERICAL_GEQ; kind <= NUMERICAL_MULT; kind++)
    if (term_is(terms, name, NUMERICAL[kind].name, 0))
      return kind;
  return NOT_NUMERICAL;
}

static bool reject(const Task *task, const char *keyword, Term subject, const char *cause) {
  const char *name = term_string(task->terms, subject);
  return run_bad_input(task->run, task->bias->path,
                       bias_line(task->bias, keyword, *name ? name : NULL), "%s", cause);
}

bool declare_numerical_predicates(Task *task) {
  const FactTable *table = bias_facts(task->bias, "numerical_pred", 2);
  for (size_t row = 0; row < table->count; row++) {
    const Term *args = fact_table_row(table, row);
    Numerical kind = numerical_named(task->terms, args[0]);
    size_t arity = (size_t)NUMERICAL[kind].arity;
    if (!kind || args[1] != term_integer(task->terms, NUMERICAL[kind].arity))
      return reject(task, "numerical_pred", args[0],
                    "numerical_pred takes one of (geq,2), (leq,2), (add,3) and (mult,3)");
    if (!task_signature(task, args[0], arity))
      task_add_signature(task, (Signature){.name = args[0], .arity = (uint32_t)arity});
    Signature *signature = task_signature(task, args[0], arity);
    if (signature->in_head)
      return reject(task, "numerical_pred", args[0], "a head_pred cannot be a numerical_pred");
    signature->in_body = true;
    signature->numerical = kind;
  }
  return true;
}

static bool declare_bounds(Task *task, const Term *args) {
  Terms *terms = task->terms;
  Numerical kind = numerical_named(terms, args[0]);
  Bounds bounds = {.given = true};
  if (!kind)
    return reject(task, "bounds", args[0], "bounds are for geq, leq and mult");
  if (kind == NUMERICAL_ADD)
    return true;
  if (args[1] != term_integer(terms, 1))
    return reject(task, "bounds", args[0],
                  "the constant to bound is at position 1, counting from 0");
  if (!term_is(terms, args[2], "", 2) ||
      !term_to_number(terms, term_args(terms, args[2])[0], &bounds.least) ||
      !term_to_number(terms, term_args(terms, args[2])[1], &bounds.most) ||
      bounds.least > bounds.most)
    return reject(task, "bounds", args[0],
                  "bounds are a pair of integers (Low,High), the lower first");
  Signature *signature = task_signature(task, args[0], (size_t)NUMERICAL[kind].arity);
  if (!signature || !signature->numerical)
    run_warn(task->run, "%s:%zu: these bounds are ignored: %s is not a numerical_pred",
             task->bias->path, bias_line(task->bias, "bounds", NUMERICAL[kind].name),
             NUMERICAL[kind].name);
  else if (signature->bounds.given)
    return reject(task, "bounds", args[0], "a predicate is given two different bounds");
  else
    signature->bounds = bounds;
  return true;
}

/* Opens the arguments of a type to constants, and returns whether there are any. */
static bool allow_constants(Task *task, Term type) {
  bool found = false;
  VEC_EACH (signature, task->signatures)
    for (size_t i = 0; i < signature->arity; i++)
      if (type == ANY_TYPE || signature->types[i] == type) {
        signature->may_be_constant |= 1U << i;
        found = true;
      }
  return found;
}

void allow_constants_in(const Task *task, Signature *signature) {
  const Numbers *types = &bias_facts(task->bias, "magic_value_type", 1)->cells;
  for (size_t i = 0; i < signature->arity; i++)
    if (bias_facts(task->bias, "enable_constants", 0)->count ||
        numbers_have(types, signature->types[i]))
      signature->may_be_constant |= 1U << i;
}

/* NumSynth's magic_value(P, I) opens one position, of every predicate of that name that has it. */
static bool allow_constant_at(Task *task, const Term *args) {
  const TermNode *position = term_node(task->terms, args[1]);
  bool declared = false, found = false;
  VEC_EACH (signature, task->signatures) {
    bool has = signature->name == args[0] && position->kind == TERM_INTEGER &&
               position->integer >= 0 && position->integer < signature->arity;
    signature->may_be_constant |= has ? 1U << position->integer : 0;
    declared |= signature->name == args[0];
    found |= has;
  }
  const char *name = term_string(task->terms, args[0]);
  if (!declared)
    run_warn(task->run, "%s:%zu: this magic_value is ignored: %s is not a head_pred or a body_pred",
             task->bias->path, bias_line(task->bias, "magic_value", name), name);
  return found || !declared ||
         reject(task, "magic_value", args[0],
                "magic_value takes a predicate and one of its positions, counting from 0");
}

static bool reject_type(const Task *task, Term type) {
  Nearest nearest = {.wanted = term_string(task->terms, type)};
  VEC_EACH (signature, task->signatures)
    for (size_t i = 0; i < signature->arity; i++)
      if (signature->types[i] != ANY_TYPE)
        nearest_offer(&nearest, term_string(task->terms, signature->types[i]));
  Text text = {0};
  text_printf(&text, "no argument has the type %s of this magic_value_type", nearest.wanted);
  if (nearest.name)
    text_printf(&text, "; did you mean %s?", nearest.name);
  /* A bias may keep a type whose predicates are commented out, so only a likely typo is an error.
   */
  if (nearest.name)
    reject(task, "magic_value_type", type, text.items);
  else
    run_warn(task->run, "%s:%zu: %s", task->bias->path,
             bias_line(task->bias, "magic_value_type", nearest.wanted), text.items);
  VEC_FREE(text);
  return !nearest.name;
}

bool declare_language(Task *task) {
  const Bias *bias = task->bias;
  Limits *limits = &task->limits;
  bool anywhere = bias_facts(bias, "enable_constants", 0)->count;
  limits->max_magic = anywhere ? MOST_MAGIC : DEFAULT_MAGIC;
  limits->max_numeric = DEFAULT_NUMERIC;
  limits->negation = bias_facts(bias, "enable_negation", 0)->count;
  if (anywhere)
    allow_constants(task, ANY_TYPE);
  VEC_EACH (type, bias_facts(bias, "magic_value_type", 1)->cells)
    if (!allow_constants(task, *type) && !reject_type(task, *type))
      return false;
  const FactTable *positions = bias_facts(bias, "magic_value", 2);
  for (size_t row = 0; row < positions->count; row++)
    if (!allow_constant_at(task, fact_table_row(positions, row)))
      return false;
  const FactTable *bounds = bias_facts(bias, "bounds", 3);
  for (size_t row = 0; row < bounds->count; row++)
    if (!declare_bounds(task, fact_table_row(bounds, row)))
      return false;
  return bias_read_limit(bias, "max_magic", 0, MOST_MAGIC, &limits->max_magic) &&
         bias_read_limit(bias, "max_numeric", 0, MAX_BODY, &limits->max_numeric);
}
