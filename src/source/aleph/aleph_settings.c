/* Aleph's set/2, as limits. The last value given is the one that counts. */
#include "source/aleph/aleph.h"

#include <math.h>

typedef enum { CLAUSELENGTH, DEPTH, NOISE, MINPOS, MINACC, SETTINGS } SettingName;

static const struct {
  const char *name;
  double initial, least, most;
  const char *range;
} KNOWN[SETTINGS] = {
    [CLAUSELENGTH] = {"clauselength", 4, 2, INFINITY, "this takes a number from 2 up"},
    [DEPTH] = {"i", 2, 1, INFINITY, "this takes a number from 1 up"},
    [NOISE] = {"noise", INFINITY, 0, INFINITY, "this takes a number from 0 up, or inf"},
    [MINPOS] = {"minpos", 0, 0, INT32_MAX, "this takes a number from 0 up"},
    [MINACC] = {"minacc", 0, 0, 1, "this takes a number from 0 to 1"}};

Numbers aleph_setting(Terms *terms, Prolog *prolog, const char *name) {
  FactTable rows = {.name = term_atom(terms, "$value"), .arity = 2};
  Term args[] = {term_atom(terms, name), term_variable(terms, 0)};
  prolog_call(prolog, args, (CallLimits){INT32_MAX, SIZE_MAX, INT32_MAX}, &rows, NULL);
  Numbers values = {0};
  for (size_t i = 0; i < rows.count; i++)
    VEC_PUSH(values, fact_table_row(&rows, i)[1]);
  VEC_FREE(rows.cells);
  return values;
}

size_t aleph_dependent(Terms *terms, Prolog *prolog) {
  Numbers values = aleph_setting(terms, prolog, "dependent");
  int64_t position = values.count == 1 && term_kind(terms, *values.items) == TERM_INTEGER
                         ? term_node(terms, *values.items)->integer
                         : 0;
  VEC_FREE(values);
  return position > 0 && position <= MAX_ARITY ? (size_t)position : 0;
}

/* The settings that are no numbers. Those of the examples have been read already. */
static bool read_other_setting(Aleph *aleph, const Declaration *declaration, Term value) {
  static const char *const OF_EXAMPLES[] = {"train_pos", "train_neg", "test_pos",
                                            "test_neg",  "classes",   "dependent"};
  Task *task = aleph->task;
  const char *name = term_string(task->terms, *term_args(task->terms, declaration->term));
  bool known = false;
  for (size_t i = 0; i < COUNT_OF(OF_EXAMPLES); i++)
    known |= !strcmp(name, OF_EXAMPLES[i]);
  if (!strcmp(name, "tree_type") &&
      (term_is(task->terms, value, "regression", 0) || term_is(task->terms, value, "model", 0)))
    return aleph_reject(aleph, declaration, "rules predict a class, and not a number");
  /* The second is Progol's spelling. */
  if (!strcmp(name, "evalfn") || !strcmp(name, "posonly"))
    known = task->positives_only =
        term_is(task->terms, value, "posonly", 0) || term_is(task->terms, value, "true", 0);
  if (!known && value != task->terms->nil)
    aleph_ignore(aleph, "set(%s,_)", name);
  return true;
}

static bool read_setting(Aleph *aleph, const Declaration *declaration, double *values) {
  const Terms *terms = aleph->task->terms;
  const Term *args = term_args(terms, declaration->term);
  const char *name = term_string(terms, args[0]);
  bool unset = term_is(terms, declaration->term, "noset", 1);
  for (size_t i = 0; i < SETTINGS; i++) {
    if (strcmp(name, KNOWN[i].name) != 0)
      continue;
    values[i] = unset ? KNOWN[i].initial : INFINITY;
    bool number =
        unset || term_is(terms, args[1], "inf", 0) || term_to_number(terms, args[1], &values[i]);
    return (number && values[i] >= KNOWN[i].least && values[i] <= KNOWN[i].most) ||
           aleph_reject(aleph, declaration, KNOWN[i].range);
  }
  return read_other_setting(aleph, declaration, unset ? terms->nil : args[1]);
}

/* Aleph does not bound the variables, so this is as many as the modes can bring in. */
static unsigned most_variables(const Task *task) {
  unsigned in_head = 0, in_literal = 0;
  VEC_EACH (signature, task->signatures) {
    unsigned added = signature->arity - count_bits(signature->inputs | signature->must_be_constant);
    in_head = MAX(in_head, signature->in_head ? signature->arity : 0);
    in_literal = MAX(in_literal, signature->in_body && !signature->numerical ? added : 0);
  }
  return MIN(in_head + task->limits.max_body * in_literal, MAX_VARS);
}

static void set_limits(Aleph *aleph, const double *values) {
  Task *task = aleph->task;
  const Options *options = &task->run->options;
  Limits *limits = &task->limits;
  double length = options->max_body ? (double)options->max_body : values[CLAUSELENGTH] - 1;
  if (length > MAX_BODY)
    aleph_ignore(aleph, "a clauselength above %d", MAX_BODY + 1);
  limits->max_body = (unsigned)fmin(length, MAX_BODY);
  limits->max_vars = options->max_vars ? (unsigned)options->max_vars : most_variables(task);
  limits->max_depth = values[DEPTH] < limits->max_body ? (unsigned)values[DEPTH] : 0;
  limits->max_magic = limits->max_numeric = limits->max_body;
  limits->max_recursive_calls = limits->max_body;
  limits->non_datalog = limits->free_heads = true;
  task->quality = (RuleQuality){values[NOISE] < INT32_MAX, (long)fmin(values[NOISE], INT32_MAX),
                                (long)ceil(values[MINPOS]), values[MINACC]};
}

bool aleph_read_settings(Aleph *aleph) {
  const Terms *terms = aleph->task->terms;
  double values[SETTINGS];
  for (size_t i = 0; i < SETTINGS; i++)
    values[i] = KNOWN[i].initial;
  VEC_EACH (declaration, aleph->declarations)
    if ((term_is(terms, declaration->term, "set", 2) ||
         term_is(terms, declaration->term, "noset", 1)) &&
        !read_setting(aleph, declaration, values))
      return false;
  set_limits(aleph, values);
  return true;
}
