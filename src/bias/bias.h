/* bias.pl, an answer set program, grounded once by clingo.
 *
 * Its facts are the declarations. The atoms that describe a candidate rule, such as
 * body_literal/4, are left open, so what remains of the program is its constraints on them. */
#ifndef LAKATOS_BIAS_BIAS_H
#define LAKATOS_BIAS_BIAS_H

#include "bias/ground.h"
#include "bias/task.h"

/* Constraints can judge no larger group of recursive rules. */
enum { NUMBERED_CLAUSES = 8, MOST_INVENTED = 4 };
/* Constraints see a constant as one of so many variables past max_vars. */
enum { SPARE_VARIABLES = 3 };
enum { USUAL_MAX_VARS = 6 };

typedef struct {
  const char *start;
  uint32_t length, line, statement;
  bool in_body;
} BiasWord;

/* From its first mark to its full stop. */
typedef struct {
  const char *start;
  uint32_t length, line;
} BiasStatement;

typedef struct {
  Term term;
  uint32_t atom;
} OpenAtom;

typedef struct Bias {
  Run *run;
  Terms *terms;
  char *path;
  Text text;
  VEC(BiasWord) words; /* the names, numbers and strings in the text */
  VEC(BiasStatement) statements;
  Facts facts;        /* a tuple is a compound named '' */
  VEC(OpenAtom) open; /* the atoms that are not facts */
  GroundProgram program;
  size_t ground_facts;
  Control *control;
  Text log;
} Bias;

/* NULL means that the run failed or was stopped. */
Bias *bias_ground(Run *run, Terms *terms, const char *path);
/* The same for a text, which it takes, as if it were the file at `path`. */
Bias *bias_ground_text(Run *run, Terms *terms, const char *path, Text text);
void bias_free(Bias *bias);

/* Whether clingo finds an answer set where these open atoms are true, or false if they are
 * negative. One thread may ask at a time. */
bool bias_solve(const Bias *bias, const int32_t *assumptions, size_t count);

/* Whether the text has an answer set beside these definitions, in place of its vocabulary. */
bool bias_has_answer_set(const Bias *bias, const char *definitions);

/* An empty table if there are none. */
const FactTable *bias_facts(const Bias *bias, const char *name, size_t arity);

void bias_scan_words(Bias *bias);
/* Frees the path, the text and its words. */
void bias_free_text(Bias *bias);
bool word_is(const BiasWord *word, const char *name);
/* What a word in quotes stands for. The caller frees it. */
char *bias_word_string(const BiasWord *word);
/* Whether a rule's body or a constraint has this name. */
bool bias_consults(const Bias *bias, const char *name);
/* The line of the first statement that has `keyword` and, if it is not NULL, `name`; or 0. One that
 * starts with the keyword is preferred. */
size_t bias_line(const Bias *bias, const char *keyword, const char *name);

/* The line of the first statement that may speak of several rules at once, or 0. */
size_t bias_line_across_rules(const Bias *bias);

/* Fails the run if an output names the bias at `path`, or a file that it includes. */
bool bias_protect_included(Run *run, const char *path);
/* The definitions of the vocabulary that the bias consults. The caller frees them. */
char *bias_vocabulary(const Bias *bias);
/* Fills the task's signatures, targets and limits from its bias. */
bool task_declare(Task *task);
/* Its parts for constants, numbers and negation, and for metarules. */
bool declare_numerical_predicates(Task *task);
bool declare_language(Task *task);
bool declare_metarules(Task *task);
/* For a signature that the task does not list: its types and directions, and its constants. */
bool annotate_signature(Task *task, Signature *signature);
void allow_constants_in(const Task *task, Signature *signature);
/* Each takes the parts of one declaration's tuple. */
typedef bool (*Annotate)(Task *task, Signature *signature, const Term *parts);
bool give_types(Task *task, Signature *signature, const Term *parts);
bool give_directions(Task *task, Signature *signature, const Term *parts);
static inline bool is_tuple(const Terms *terms, Term term) {
  return term_is(terms, term, "", term_arity(terms, term));
}
/* Grounds the bias again if it has constraints, so that they see the higher-order literals. */
bool bias_add_forms(Task *task);
/* A predicate's name, as clingo reads it. */
void write_bias_name(Text *text, const char *name);
void warn_of_idle_declarations(const Task *task);
/* For a bias that sets no max_vars: enough for each metarule in its text. */
unsigned default_max_vars(const Bias *bias);
/* Reads a declaration such as max_vars(6), leaving `value` alone if there is none. */
bool bias_read_limit(const Bias *bias, const char *name, long least, long most, unsigned *value);

#endif
