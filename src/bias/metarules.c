/* Reading metarule("P(A,B) :- Q(A,C), R(C,B)"). A predicate may be a variable, so this is not
 * Prolog's syntax. */
#include "bias/bias.h"

#include <ctype.h>

typedef struct {
  Terms *terms;
  const char *at, *error;
  Metarule metarule;
  Numbers predicates, variables; /* names, in order of appearance */
} MetaruleParser;

static bool fail(MetaruleParser *parser, const char *error) {
  parser->error = error;
  return false;
}

static bool take(MetaruleParser *parser, const char *mark) {
  parser->at += strspn(parser->at, " \t\r\n");
  bool found = !strncmp(parser->at, mark, strlen(mark));
  parser->at += found ? strlen(mark) : 0;
  return found;
}

static Term take_word(MetaruleParser *parser) {
  take(parser, "");
  const char *start = parser->at;
  while (isalnum((unsigned char)*parser->at) || *parser->at == '_')
    parser->at++;
  return parser->at > start
             ? term_text(parser->terms, TERM_ATOM, start, (size_t)(parser->at - start))
             : NO_TERM;
}

static bool is_variable(const MetaruleParser *parser, Term word) {
  char first = *term_string(parser->terms, word);
  return isupper((unsigned char)first) || first == '_';
}

/* Each _ is a new name. */
static size_t number_of(const MetaruleParser *parser, Numbers *names, Term word) {
  for (size_t i = 0; i < names->count && !term_is(parser->terms, word, "_", 0); i++)
    if (names->items[i] == word)
      return i;
  VEC_PUSH(*names, word);
  return names->count - 1;
}

static bool take_arguments(MetaruleParser *parser, Literal *literal) {
  do {
    Term word = take_word(parser);
    if (!word || !is_variable(parser, word))
      return fail(parser, "an argument must be a variable");
    size_t variable = number_of(parser, &parser->variables, word);
    if (literal->arity == MAX_ARITY || variable == MAX_VARS)
      return fail(parser, "it has too many arguments or variables");
    literal->args[literal->arity++] = (uint8_t)variable;
  } while (take(parser, ","));
  return take(parser, ")") || fail(parser, "a bracket is not closed");
}

static bool take_literal(MetaruleParser *parser, Literal *literal) {
  Term word = take_word(parser);
  if (!word)
    return fail(parser, "a predicate is missing");
  literal->predicate = number_of(parser, &parser->predicates, word);
  parser->metarule.names[literal->predicate] = is_variable(parser, word) ? NO_TERM : word;
  return !take(parser, "(") || take_arguments(parser, literal);
}

static bool take_rule(MetaruleParser *parser) {
  Rule *shape = &parser->metarule.shape;
  if (!take_literal(parser, &shape->head))
    return false;
  if (parser->variables.count < shape->head.arity)
    return fail(parser, "the head repeats a variable");
  if (!take(parser, ":-"))
    return fail(parser, "the head must be followed by :- and a body");
  do {
    if (shape->length == MAX_BODY)
      return fail(parser, "the body is too long");
    parser->metarule.negated |= (uint32_t)take(parser, "\\+") << shape->length;
    if (!take_literal(parser, &shape->body[shape->length++]))
      return false;
  } while (take(parser, ","));
  shape->variables = (uint8_t)parser->variables.count;
  take(parser, ".");
  take(parser, "");
  return !*parser->at || fail(parser, "literals must be separated by commas");
}

/* What the bias forbids elsewhere would make the metarule useless without a word. */
static const char *find_conflict(const Task *task, const Metarule *metarule) {
  const Rule *shape = &metarule->shape;
  VarSet used = 0;
  for (size_t i = 0; i < shape->length; i++)
    used |= literal_vars(&shape->body[i]);
  if (metarule->negated && !task->limits.negation)
    return "it needs enable_negation";
  if ((rule_head_vars(shape) & ~used) && !task->limits.non_datalog)
    return "a head variable is not in the body, which needs non_datalog";
  for (size_t i = 0; i < COUNT_OF(metarule->names); i++) {
    bool declared = !metarule->names[i];
    VEC_EACH (signature, task->signatures)
      declared |= signature->name == metarule->names[i];
    if (!declared)
      return "it names a predicate that the bias does not declare";
  }
  return NULL;
}

static size_t metarule_line(const Bias *bias, const char *text) {
  size_t line = bias_line(bias, "metarule", text);
  VEC_EACH (word, bias->words) {
    char *string = *word->start == '"' ? bias_word_string(word) : NULL;
    line = !line && string && !strcmp(string, text) ? word->line : line;
    free(string);
  }
  return line ? line : bias_line(bias, "metarule", NULL);
}

/* Returns what is wrong with the text, or NULL. */
static const char *read_metarule(Terms *terms, const char *text, Metarule *metarule) {
  MetaruleParser parser = {terms, .at = text};
  take_rule(&parser);
  VEC_FREE(parser.predicates);
  VEC_FREE(parser.variables);
  *metarule = parser.metarule;
  return parser.error;
}

unsigned default_max_vars(const Bias *bias) {
  unsigned most = USUAL_MAX_VARS;
  VEC_EACH (word, bias->words) {
    char *text = *word->start == '"' ? bias_word_string(word) : NULL;
    Metarule metarule;
    if (text && strstr(text, ":-") && !read_metarule(bias->terms, text, &metarule))
      most = MAX(most, metarule.shape.variables);
    free(text);
  }
  return most;
}

static bool declare_metarule(Task *task, Term declared) {
  const char *text = term_string(task->terms, declared);
  Metarule metarule;
  const char *error = read_metarule(task->terms, text, &metarule);
  error = error ? error : find_conflict(task, &metarule);
  if (error)
    return run_bad_input(task->run, task->bias->path, metarule_line(task->bias, text),
                         "this metarule cannot be used: %s",
                         *text ? error : "write it as \"P(A,B) :- Q(A,C), R(C,B)\"");
  VEC_PUSH(task->metarules, metarule);
  return true;
}

/* Where the user sets no limits, the metarules do. */
static void fit_limits(Task *task) {
  const Options *options = &task->run->options;
  Limits *limits = &task->limits;
  unsigned variables = 0, length = 0;
  VEC_EACH (metarule, task->metarules) {
    variables = MAX(variables, metarule->shape.variables);
    length = MAX(length, metarule->shape.length);
  }
  if (!options->max_vars && !bias_facts(task->bias, "max_vars", 1)->count)
    limits->max_vars = MAX(limits->max_vars, variables);
  bool given = options->max_body || bias_facts(task->bias, "max_body", 1)->count;
  limits->max_body = given ? MIN(limits->max_body, length) : length;
}

bool declare_metarules(Task *task) {
  VEC_EACH (declared, bias_facts(task->bias, "metarule", 1)->cells)
    if (!declare_metarule(task, *declared))
      return false;
  if (task->metarules.count)
    fit_limits(task);
  return true;
}
