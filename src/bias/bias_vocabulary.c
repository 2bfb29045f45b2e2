/* The atoms that a bias may consult, as an answer set program. Only those that it names are
 * defined, because all the body literals alone take longer to ground than most tasks to solve. */
#include "bias/bias.h"

#include "bias/higher_order.h"
#include "logic/write.h"
#include "runtime/file.h"

static const char COMMON_RULES[] =
    "#defined max_vars/1. #defined head_pred/2. #defined body_pred/2. #defined type/2.\n"
    "#defined enable_recursion/0. #defined enable_pi/0. #defined bad_body/2. #defined type/3.\n"
    "_several :- enable_recursion. _several :- enable_pi.\n"
    "_several :- head_pred(P,A), body_pred(P,A), head_pred(Q,B), (P,A) != (Q,B).\n"
    "_head(P,A) :- head_pred(P,A). _body(P,A) :- body_pred(P,A).\n"
    "_body(P,A) :- head_pred(P,A), enable_recursion.\n"
    "#defined max_invented_arity/1. _arity(A) :- max_invented_arity(A).\n"
    "_arity(A) :- head_pred(_,A), not max_invented_arity(_).\n"
    "_arity(A) :- body_pred(_,A), not max_invented_arity(_).\n"
    "_head(P,1..A) :- _invented(P), _arity(A). _body(P,1..A) :- _invented(P), _arity(A).\n"
    "#defined numerical_pred/2. _body(P,A) :- numerical_pred(P,A).\n"
    "_var(0..N+S-1) :- _max_vars(N), _spare(S), N <= 32.\n";

typedef enum { ALONE = 0, TUPLES = 1, POSITIONS = 2, TYPES = 4 } Prerequisites;

static const struct {
  const char *name, *definition;
  unsigned needs;
} WORDS[] = {
    {"clause", "{clause(C)} :- _clause(C).", ALONE},
    {"body_size", "{body_size(C,1..31)} :- _clause(C).", ALONE},
    {"clause_var", "{clause_var(C,V)} :- _clause(C), _var(V).", ALONE},
    {"head_var", "{head_var(C,V)} :- _clause(C), _var(V).", ALONE},
    {"body_var", "{body_var(C,V)} :- _clause(C), _var(V).", ALONE},
    {"var_type", "{var_type(C,V,T)} :- _clause(C), _var(V), type(_,_,T).", TYPES},
    {"type", "", TYPES},
    {"vars", "", TUPLES},
    {"var_pos", "", TUPLES | POSITIONS},
    {"var_member", "var_member(V,Vs) :- var_pos(V,Vs,_).", TUPLES | POSITIONS},
    {"head_literal", "{head_literal(C,P,A,Vs)} :- _clause(C), _head(P,A), vars(A,Vs).", TUPLES},
    {"body_literal", "{body_literal(C,P,A,Vs)} :- _clause(C), _body(P,A), vars(A,Vs).", TUPLES},
    {"var_in_literal",
     "{var_in_literal(C,P,Vs,V)} :- _clause(C), _body(P,A), vars(A,Vs), var_pos(V,Vs,_).\n"
     "{var_in_literal(C,P,Vs,V)} :- _clause(C), _head(P,A), vars(A,Vs), var_pos(V,Vs,_).",
     TUPLES | POSITIONS}};

static const char BAD_BODY[] =
    "{body_literal(C,P,A,Vs)} :- _clause(C), bad_body(P,Vs), _body(P,A), vars(A,Vs).\n"
    ":- body_literal(_,P,_,Vs), bad_body(P,Vs).\n";

/* Parsing these rules is not free, so they stop at the largest arity that the text could mean. */
static size_t largest_arity(const Bias *bias) {
  size_t largest = 1;
  VEC_EACH (word, bias->words) {
    size_t number = strtoul(word->start, NULL, 10);
    largest = number <= MAX_ARITY ? MAX(largest, number) : largest;
  }
  return largest;
}

static void define_tuples(Text *text, size_t arity, unsigned needs) {
  Text tuple = {0}, ranges = {0};
  for (size_t i = 0; i < arity; i++) {
    text_printf(&tuple, "%sX%zu%s", i ? "," : "", i, arity == 1 ? "," : "");
    text_printf(&ranges, ", _var(X%zu)", i);
  }
  const char *parts = text_string(&tuple);
  if (needs & TUPLES)
    text_printf(text, "vars(%zu,(%s)) :- _body(_,%zu)%s. vars(%zu,(%s)) :- _head(_,%zu)%s.\n",
                arity, parts, arity, text_string(&ranges), arity, parts, arity,
                text_string(&ranges));
  for (size_t i = 0; i < arity; i++) {
    if (needs & POSITIONS)
      text_printf(text, "var_pos(X%zu,(%s),%zu) :- vars(_,(%s)).\n", i, parts, i, parts);
    if (needs & TYPES)
      text_printf(text, "type(P,%zu,X%zu) :- type(P,(%s)).\n", i, i, parts);
  }
  VEC_FREE(tuple);
  VEC_FREE(ranges);
}

static void define_ranges(Text *text, const Bias *bias) {
  if (bias->run->options.max_vars)
    text_printf(text, "_max_vars(%ld).\n", bias->run->options.max_vars);
  else
    text_printf(text, "_max_vars(N) :- max_vars(N). _max_vars(%u) :- not max_vars(_).\n",
                default_max_vars(bias));
  bool constants = bias_line(bias, "enable_constants", NULL) ||
                   bias_line(bias, "magic_value_type", NULL) ||
                   bias_line(bias, "magic_value", NULL) || bias_line(bias, "numerical_pred", NULL);
  text_printf(text, "_spare(%d).\n", constants ? SPARE_VARIABLES : 0);
  if (bias_consults(bias, "head_literal"))
    text_add(text, "_several :- head_pred(P,A), head_pred(Q,B), (P,A) != (Q,B).\n");
  text_printf(text, "_clause(0). _clause(1..%d) :- _several.\n", NUMBERED_CLAUSES - 1);
  for (int i = 1; i <= MOST_INVENTED; i++)
    text_printf(text, "_invented(inv%d) :- enable_pi.\n", i);
}

static char *vocabulary_of(const Bias *bias) {
  Text text = {0};
  bool bans = bias_line(bias, "bad_body", NULL), consulted = bans;
  unsigned needs = bans ? TUPLES : ALONE;
  text_add(&text, bans ? BAD_BODY : "");
  for (size_t i = 0; i < COUNT_OF(WORDS); i++)
    if (bias_consults(bias, WORDS[i].name)) {
      text_printf(&text, "%s\n", WORDS[i].definition);
      needs |= WORDS[i].needs;
      consulted = true;
    }
  if (consulted) {
    text_add(&text, COMMON_RULES);
    define_ranges(&text, bias);
  }
  for (size_t arity = 0, largest = largest_arity(bias); needs && arity <= largest; arity++)
    define_tuples(&text, arity, needs);
  return text_take(&text);
}

/* Appends the files that a text includes, found as clingo finds them. It reports what is wrong. */
static void append_included(const Bias *bias, Text *all, int depth) {
  enum { DEEPEST = 8 };
  for (size_t i = 1; depth < DEEPEST && i < bias->words.count; i++) {
    const BiasWord *word = &bias->words.items[i];
    if (*word->start != '"' || !word_is(word - 1, "include"))
      continue;
    char *name = bias_word_string(word);
    const char *slash = strrchr(bias->path, '/');
    Bias included = {
        bias->run, bias->terms,
        .path = !slash || file_exists(bias->run, name)
                    ? duplicate_string(name)
                    : format_string("%.*s/%s", (int)(slash - bias->path), bias->path, name)};
    if (file_exists(bias->run, included.path) &&
        file_read(bias->run, included.path, &included.text)) {
      bias_scan_words(&included);
      text_printf(all, "\n%s", text_string(&included.text));
      append_included(&included, all, depth + 1);
    }
    bias_free_text(&included);
    free(name);
  }
}

bool bias_protect_included(Run *run, const char *path) {
  Bias bias = {.run = run, .path = duplicate_string(path)};
  Text included = {0};
  if (file_read(run, path, &bias.text)) {
    bias_scan_words(&bias);
    append_included(&bias, &included, 0);
  }
  VEC_FREE(included);
  bias_free_text(&bias);
  return !run->error;
}

char *bias_vocabulary(const Bias *bias) {
  if (!bias_line(bias, "include", NULL))
    return vocabulary_of(bias);
  Bias whole = {.run = bias->run, .terms = bias->terms};
  text_add(&whole.text, text_string(&bias->text));
  append_included(bias, &whole.text, 0);
  bias_scan_words(&whole);
  char *vocabulary = vocabulary_of(&whole);
  bias_free_text(&whole);
  return vocabulary;
}

/* clingo takes any other name as a string. */
void write_bias_name(Text *text, const char *name) {
  Text atom = {0};
  write_atom(&atom, name);
  bool plain = *atom.items != '\'' && strcmp(name, "not") != 0;
  VEC_FREE(atom);
  text_add(text, plain ? "" : "\"");
  for (const char *at = name; *at; at++)
    text_printf(text, "%s%c", strchr("\"\\\n", *at) ? "\\" : "", *at == '\n' ? 'n' : *at);
  text_add(text, plain ? "" : "\"");
}

static void name_predicate(Text *text, const Terms *terms, Term name, size_t arity, bool in_head) {
  for (int head = 0; head <= in_head; head++) {
    text_add(text, head ? "_head(" : "_body(");
    write_bias_name(text, term_string(terms, name));
    text_printf(text, ",%zu). ", arity);
  }
}

/* A predicate that is passed looks like a constant, so it takes a spare variable. */
static void name_form(Text *text, const Task *task, const HigherOrderForm *form) {
  const Signature *literal = &form->literal;
  text_printf(text, "\n_several. _spare(%d). ", literal->passed_at ? SPARE_VARIABLES : 0);
  name_predicate(text, task->terms, literal->name, literal->arity + count_bits(literal->passed_at),
                 false);
  EACH_PARAMETER (parameter, form) {
    const Signature *passed = &parameter->passed;
    if (passed->name)
      name_predicate(text, task->terms, passed->name, passed->arity, true);
    for (int n = 1; !passed->name && n <= MOST_INVENTED; n++)
      text_printf(text, "_head(inv%d,%u). _body(inv%d,%u). ", n, passed->arity, n, passed->arity);
  }
}

bool bias_add_forms(Task *task) {
  Bias *bias = task->bias;
  char *vocabulary = bias_vocabulary(bias);
  bool consulted = *vocabulary;
  free(vocabulary);
  if (!consulted)
    return true;
  if (bias_line(bias, "include", NULL) && strstr(text_string(&bias->text), "#include"))
    return run_bad_input(task->run, bias->path, bias_line(bias, "include", NULL),
                         "with constraints and higher-order predicates, the bias must be one file");
  Text text = {0};
  text_add(&text, text_string(&bias->text));
  VEC_EACH (form, task->forms)
    name_form(&text, task, form);
  task->bias = bias_ground_text(task->run, task->terms, bias->path, text);
  bias_free(bias);
  return task->bias;
}
