/* The arguments of one of Aleph's modes. */
#include "source/aleph/aleph.h"

#include "logic/unify.h"

enum { DEEPEST_MODE = 100, PROBE_INFERENCES = 10000 };

bool aleph_is_placeholder(const Terms *terms, Term term) {
  return term_is(terms, term, "+", 1) || term_is(terms, term, "-", 1) ||
         term_is(terms, term, "#", 1);
}

static Term add_argument(Terms *terms, Term placeholder, Signature *signature) {
  uint32_t position = signature->arity++;
  if (position >= MAX_ARITY)
    return NO_TERM;
  char mark = *term_string(terms, term_name(terms, placeholder));
  Term type = *term_args(terms, placeholder);
  signature->types[position] = term_kind(terms, type) == TERM_VARIABLE ? ANY_TYPE : type;
  signature->inputs |= (Mode)(mark == '+') << position;
  signature->must_be_constant |= (Mode)(mark == '#') << position;
  return term_variable(terms, position);
}

/* A variable in a mode is an output that nothing else can read, so it has a type of its own. */
static Term as_placeholder(Terms *terms, const Signature *signature) {
  char *name = format_string("_%s%u", term_string(terms, signature->name), signature->arity + 1);
  Term type = term_atom(terms, name);
  free(name);
  return term_compound(terms, term_atom(terms, "-"), &type, 1);
}

/* The term with a variable for each placeholder, or NO_TERM past a limit. */
static Term pattern_of(Terms *terms, Term term, Signature *signature, size_t depth) {
  size_t arity = term_arity(terms, term);
  if (term_kind(terms, term) == TERM_VARIABLE)
    return add_argument(terms, as_placeholder(terms, signature), signature);
  if (depth && aleph_is_placeholder(terms, term))
    return add_argument(terms, term, signature);
  if (!arity || depth > DEEPEST_MODE)
    return arity ? NO_TERM : term;
  Term *args = NEW(Term, arity);
  bool fits = true;
  for (size_t i = 0; fits && i < arity; i++) {
    args[i] = pattern_of(terms, term_args(terms, term)[i], signature, depth + 1);
    fits = args[i];
  }
  Term pattern = fits ? term_compound(terms, term_name(terms, term), args, arity) : NO_TERM;
  free(args);
  return pattern;
}

static size_t count_occurrences(const Terms *terms, Term term) {
  size_t count = term_kind(terms, term) == TERM_VARIABLE;
  for (size_t i = 0; term_is_open(term) && i < term_arity(terms, term); i++)
    count += count_occurrences(terms, term_args(terms, term)[i]);
  return count;
}

const char *aleph_flatten_mode(Terms *terms, Term mode, Signature *signature) {
  *signature = (Signature){.name = term_name(terms, mode), .directed = true};
  if (count_variables(terms, &mode, 1) != count_occurrences(terms, mode))
    return "a mode names no variable twice; write +type, -type or #type";
  if (term_kind(terms, signature->name) != TERM_ATOM || signature->name == terms->cons)
    return "a mode is a goal, such as parent(+person,-person)";
  Term pattern = pattern_of(terms, mode, signature, 0);
  if (!pattern)
    return signature->arity > MAX_ARITY ? "a mode may have at most 12 of +, - and #"
                                        : "a mode may be nested at most 100 deep";
  _Static_assert(MAX_ARITY == 12, "the message above states the limit");
  for (size_t i = 0; i < term_arity(terms, pattern); i++)
    if (term_kind(terms, term_args(terms, pattern)[i]) != TERM_VARIABLE)
      signature->unfolded = pattern;
  return NULL;
}

static bool holds(const Task *task, const Signature *signature, double input, double constant,
                  bool whole) {
  Terms *terms = task->terms;
  Term args[2];
  for (size_t i = 0; i < 2; i++) {
    double value = signature->inputs >> i & 1 ? input : constant;
    args[i] = whole ? term_integer(terms, (int64_t)value) : term_float(terms, value);
  }
  CallEnd end;
  return prolog_prove(task->prolog, term_compound(terms, signature->name, args, 2),
                      PROBE_INFERENCES, &end, NULL);
}

/* Whether it holds just when the input is above the constant (1), or below it (-1). */
static bool compares(const Task *task, const Signature *signature, int sign, bool whole) {
  static const double VALUES[] = {-7, 0, 1, 2, 5, 1000};
  for (size_t i = 0; i < COUNT_OF(VALUES); i++)
    for (size_t j = 0; j < COUNT_OF(VALUES); j++)
      if (i != j && holds(task, signature, VALUES[i], VALUES[j], whole) != ((i > j) == (sign > 0)))
        return false;
  return true;
}

/* Behaviour decides, not the name: the idiom goes by many, and its definitions differ. The
 * hooks must see the literal as the user wrote it, so with them it stays an ordinary one. */
void aleph_find_threshold(const Task *task, Signature *signature) {
  if (task_has_hooks(task) || signature->arity != 2 || signature->unfolded ||
      count_bits(signature->inputs) != 1 || count_bits(signature->must_be_constant) != 1)
    return;
  for (int sign = -1; sign <= 1; sign += 2)
    if (compares(task, signature, sign, false) || compares(task, signature, sign, true)) {
      Term type = signature->types[lowest_bit(signature->inputs)];
      *signature = (Signature){.name = signature->name,
                               .arity = 2,
                               .types = {type, type},
                               .in_body = true,
                               .numerical = sign > 0 ? NUMERICAL_GEQ : NUMERICAL_LEQ};
      return;
    }
}
