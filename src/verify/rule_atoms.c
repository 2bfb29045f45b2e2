#include "verify/rule_atoms.h"

#include "base/numbers.h"

typedef enum {
  ATOM_CLAUSE,
  ATOM_BODY_SIZE,
  ATOM_CLAUSE_VAR,
  ATOM_HEAD_VAR,
  ATOM_BODY_VAR,
  ATOM_VAR_TYPE,
  ATOM_HEAD_LITERAL,
  ATOM_BODY_LITERAL,
  ATOM_VAR_IN_LITERAL,
  ATOM_KINDS
} AtomKind;

/* The first argument of each is the rule's number. */
static const struct {
  const char *name;
  uint32_t arity;
} ATOMS[ATOM_KINDS] = {{"clause", 1},       {"body_size", 2},    {"clause_var", 2},
                       {"head_var", 2},     {"body_var", 2},     {"var_type", 3},
                       {"head_literal", 4}, {"body_literal", 4}, {"var_in_literal", 4}};

typedef struct {
  const Outline *outline;
  const NumberedClause *rule;
  Numbers *atoms;
  size_t constants; /* so far */
} Describing;

static bool includes(const NumberedClause *rule, const OutlineLiteral *literal) {
  return !rule->part || literal->part == *rule->part;
}

/* A constant in the head looks like a variable that the body does not use. */
NumberedClause number_as_written(const OutlineClause *clause, const size_t *part) {
  NumberedClause rule = {.clause = clause, .part = part};
  const GoalReading *head = clause->head.readings.items;
  VEC_APPEND(rule.variables, head->args, head->signature->arity);
  VEC_EACH (literal, clause->body)
    VEC_EACH (variable, literal->variables)
      if (includes(&rule, literal))
        numbers_include(&rule.variables, *variable);
  return rule;
}

static Term integer(const Describing *describing, size_t value) {
  return term_integer(describing->outline->terms, (int64_t)value);
}

static void add_atom(const Describing *describing, AtomKind kind, Term a, Term b, Term c) {
  Terms *terms = describing->outline->terms;
  Term args[] = {integer(describing, describing->rule->number), a, b, c};
  numbers_include(describing->atoms, term_compound(terms, term_atom(terms, ATOMS[kind].name), args,
                                                   ATOMS[kind].arity));
}

/* A constant in the body looks like a variable past max_vars. */
static Term body_number(Describing *describing, Term argument) {
  if (!term_is_open(argument))
    return integer(describing, describing->outline->task->limits.max_vars + SPARE_VARIABLES - 1 -
                                   describing->constants++ % SPARE_VARIABLES);
  size_t number = 0;
  while (describing->rule->variables.items[number] != argument)
    number++;
  return integer(describing, number);
}

/* A predicate that is passed looks like a constant. Returns how many arguments that makes. */
static size_t arguments_seen(const GoalReading *reading, Term *args, Term *types) {
  const Signature *signature = reading->signature;
  size_t arity = signature->arity + count_bits(signature->passed_at);
  for (size_t i = 0, own = 0; i < arity; i++) {
    bool passed = signature->passed_at >> i & 1;
    args[i] = passed ? signature->name : reading->args[own];
    types[i] = passed ? ANY_TYPE : signature->types[own++];
  }
  return arity;
}

/* Only declared types count, and not those that an invented predicate's uses imply. */
static void describe_literal(Describing *describing, const OutlineLiteral *literal, bool head) {
  Terms *terms = describing->outline->terms;
  const GoalReading *reading = literal->readings.items;
  const Signature *signature = reading->signature;
  bool invented = literal->called && literal->called->kind == DEFINES_INVENTED;
  Term args[MAX_ARITY], types[MAX_ARITY], numbers[MAX_ARITY];
  size_t arity = arguments_seen(reading, args, types);
  if (invented)
    memcpy(types, literal->called->declared_types, sizeof types);
  for (size_t i = 0; i < arity; i++)
    numbers[i] = head ? integer(describing, i) : body_number(describing, args[i]);
  Term tuple = term_compound(terms, term_atom(terms, ""), numbers, arity);
  add_atom(describing, head ? ATOM_HEAD_LITERAL : ATOM_BODY_LITERAL, signature->name,
           integer(describing, arity), tuple);
  for (size_t i = 0; i < arity; i++) {
    if (!head && !term_is_open(args[i]))
      continue;
    add_atom(describing, ATOM_CLAUSE_VAR, numbers[i], NO_TERM, NO_TERM);
    add_atom(describing, head ? ATOM_HEAD_VAR : ATOM_BODY_VAR, numbers[i], NO_TERM, NO_TERM);
    add_atom(describing, ATOM_VAR_IN_LITERAL, signature->name, tuple, numbers[i]);
    if (types[i] != ANY_TYPE)
      add_atom(describing, ATOM_VAR_TYPE, numbers[i], types[i], NO_TERM);
  }
}

void describe_numbered_rule(const Outline *outline, const NumberedClause *rule, Numbers *atoms) {
  Describing describing = {outline, rule, .atoms = atoms};
  add_atom(&describing, ATOM_CLAUSE, NO_TERM, NO_TERM, NO_TERM);
  if (!rule->part)
    add_atom(&describing, ATOM_BODY_SIZE, integer(&describing, rule->clause->body.count), NO_TERM,
             NO_TERM);
  describe_literal(&describing, &rule->clause->head, true);
  VEC_EACH (literal, rule->clause->body)
    if (includes(rule, literal))
      describe_literal(&describing, literal, false);
}

static uint32_t place_of(const Numbers *variables, Term argument) {
  for (uint32_t place = 0; term_is_open(argument) && place < variables->count; place++)
    if (variables->items[place] == argument)
      return place;
  return CONSTANT_ARGUMENT;
}

void list_clause_literals(const OutlineClause *clause, ListedLiterals *literals) {
  Numbers variables = number_as_written(clause, NULL).variables;
  for (size_t n = 0; n <= clause->body.count; n++) {
    const OutlineLiteral *literal = n ? &clause->body.items[n - 1] : &clause->head;
    if (n && literal->called && !calls_within_group(clause, literal))
      continue; /* the call of a recursive part, whose rules are listed as the target's */
    const GoalReading *reading = literal->readings.items;
    Term args[MAX_ARITY], types[MAX_ARITY];
    ListedLiteral listed = {!n, reading->signature->name,
                            .arity = (uint32_t)arguments_seen(reading, args, types)};
    for (uint32_t i = 0; i < listed.arity; i++)
      listed.args[i] = n ? place_of(&variables, args[i]) : i;
    VEC_PUSH(*literals, listed);
  }
  VEC_FREE(variables);
}

static bool is_about_rules(const Terms *terms, Term atom, size_t rules) {
  for (AtomKind kind = 0; kind < ATOM_KINDS; kind++)
    if (term_is(terms, atom, ATOMS[kind].name, ATOMS[kind].arity))
      return (size_t)term_node(terms, *term_args(terms, atom))->integer < rules;
  return false;
}

bool atoms_satisfiable(const Bias *bias, const Numbers *atoms, size_t closed, uint32_t denied) {
  VEC(int32_t) assumptions = {0};
  VEC_EACH (open, bias->open)
    if (numbers_have(atoms, open->term))
      VEC_PUSH(assumptions, (int32_t)open->atom);
    else if (open->atom == denied || is_about_rules(bias->terms, open->term, closed))
      VEC_PUSH(assumptions, -(int32_t)open->atom);
  bool satisfiable = bias_solve(bias, assumptions.items, assumptions.count);
  VEC_FREE(assumptions);
  return satisfiable;
}
