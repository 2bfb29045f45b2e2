/* NumberingSearch rules: each numbering becomes a set of true input atoms for the ground program.
 */
#include "base/numbers.h"
#include "bias/constraints_internal.h"

static const struct {
  const char *name;
  unsigned arity;
} INPUTS[INPUT_KINDS] = {{"clause", 1},       {"body_size", 2},    {"clause_var", 2},
                         {"head_var", 2},     {"body_var", 2},     {"var_type", 3},
                         {"head_literal", 4}, {"body_literal", 4}, {"var_in_literal", 4}};

InputKind input_kind(const Constraints *constraints, Term input) {
  InputKind kind = 0;
  while (kind < INPUT_KINDS && (term_name(constraints->terms, input) != constraints->names[kind] ||
                                term_arity(constraints->terms, input) != INPUTS[kind].arity))
    kind++;
  return kind;
}

uint32_t input_atom(const Constraints *constraints, Term input) {
  khint_t slot = kh_get(inputs, constraints->atoms, input);
  return slot == kh_end(constraints->atoms) ? CONTRADICTION : kh_value(constraints->atoms, slot);
}

/* Drops the choices that stand for the inputs, and the facts that nothing consults. */
static void trim_program(Constraints *constraints, bool *consulted) {
  GroundProgram *program = constraints->program;
  VEC_EACH (part, program->literals)
    consulted[abs(part->literal)] = true;
  size_t kept = 0;
  VEC_EACH (rule, program->rules) {
    bool stands_for_input = rule->optional && constraints->input_of[rule->head];
    if (rule->head == CONTRADICTION || (consulted[rule->head] && !stands_for_input))
      program->rules.items[kept++] = *rule;
  }
  program->rules.count = kept;
}

static void find_inputs(Constraints *constraints, const Bias *bias) {
  size_t atoms = constraints->program->atoms;
  constraints->input_of = NEW(Term, atoms + 1);
  VEC_EACH (open, bias->open)
    if (open->atom <= atoms && input_kind(constraints, open->term) < INPUT_KINDS)
      constraints->input_of[open->atom] = open->term;
  bool *consulted = NEW(bool, atoms + 1);
  trim_program(constraints, consulted);
  for (uint32_t atom = 1; atom <= atoms; atom++) {
    Term input = constraints->input_of[atom] = consulted[atom] ? constraints->input_of[atom] : 0;
    if (input) {
      khint_t slot = kh_put(inputs, constraints->atoms, input, &(int){0});
      kh_value(constraints->atoms, slot) = atom;
      constraints->consulted |= 1U << input_kind(constraints, input);
    }
  }
  free(consulted);
}

Constraints *constraints_new(const Task *task) {
  Terms *terms = task->terms;
  Constraints *constraints = NEW(Constraints, 1);
  *constraints = (Constraints){.task = task,
                               .terms = terms,
                               .program = &task->bias->program,
                               .tuple = term_atom(terms, ""),
                               .atoms = kh_init(inputs),
                               .verdicts = kh_init(inputs)};
  pthread_mutex_init(&constraints->solver_lock, NULL);
  for (size_t kind = 0; kind < INPUT_KINDS; kind++)
    constraints->names[kind] = term_atom(terms, INPUTS[kind].name);
  for (int64_t number = 0; number <= MAX_VARS; number++)
    constraints->numbers[number] = term_integer(terms, number);
  find_inputs(constraints, task->bias);
  if (!constraints->program->rules.count) {
    constraints_free(constraints);
    return NULL;
  }
  ground_index(constraints->program);
  constraints_analyse(constraints);
  return constraints;
}

void constraints_free(Constraints *constraints) {
  if (!constraints)
    return;
  kh_destroy(inputs, constraints->atoms);
  kh_destroy(inputs, constraints->verdicts);
  pthread_mutex_destroy(&constraints->solver_lock);
  VEC_FREE(constraints->seen_predicates);
  VEC_FREE(constraints->seen_types);
  free(constraints->input_of);
  free(constraints);
}

void constraint_scratch_free(ConstraintScratch *scratch) {
  ground_scratch_free(&scratch->ground);
  VEC_FREE(scratch->inputs);
}

typedef struct {
  Constraints *constraints;
  ConstraintScratch *scratch;
  const NamedRule *rules;
  size_t count;
  Word placed; /* the rules that have a number */
} NumberingSearch;

/* A rule with its number, and those of its variables. */
typedef struct {
  const NamedRule *named;
  size_t clause;
  Term numbers[MAX_VARS];
} RuleNumbering;

static void assume(const NumberingSearch *search, InputKind kind, const Term *args) {
  const Constraints *constraints = search->constraints;
  if (!(constraints->consulted >> kind & 1))
    return;
  uint32_t atom =
      input_atom(constraints, term_compound(constraints->terms, constraints->names[kind], args,
                                            INPUTS[kind].arity));
  if (atom != CONTRADICTION)
    VEC_PUSH(search->scratch->inputs, atom);
}

/* A constant looks like a variable that nothing else uses, and that is not counted. */
static Term spare_variable(const Constraints *constraints, size_t *taken) {
  size_t last = constraints->task->limits.max_vars + SPARE_VARIABLES - 1;
  size_t number = last - (*taken)++ % SPARE_VARIABLES;
  return constraints->numbers[MIN(number, MAX_VARS)];
}

static void assume_literal(const NumberingSearch *search, const RuleNumbering *numbered,
                           InputKind kind, const Literal *literal, Term name, Mode constants,
                           size_t *spares) {
  const Constraints *constraints = search->constraints;
  Term clause = constraints->numbers[numbered->clause], vars[MAX_ARITY];
  size_t arity = literal->arity + count_bits(constants);
  for (size_t i = 0, next = 0; i < arity; i++) {
    bool constant = constants >> i & 1;
    vars[i] =
        constant ? spare_variable(constraints, spares) : numbered->numbers[literal->args[next++]];
    if (!constant)
      assume(search, kind == HEAD_LITERAL ? HEAD_VAR : BODY_VAR, (Term[]){clause, vars[i]});
  }
  if (!(constraints->consulted >> HEAD_LITERAL))
    return;
  Term tuple = term_compound(constraints->terms, constraints->tuple, vars, arity);
  assume(search, kind, (Term[]){clause, name, constraints->numbers[arity], tuple});
  EACH_BIT (i, low_bits(arity) & ~constants)
    assume(search, VAR_IN_LITERAL, (Term[]){clause, name, tuple, vars[i]});
}

static void assume_rule(const NumberingSearch *search, const RuleNumbering *numbered) {
  const NamedRule *named = numbered->named;
  const Rule *rule = named->rule;
  const Term *numbers = search->constraints->numbers, clause = numbers[numbered->clause];
  assume(search, CLAUSE, &clause);
  if (!named->is_fragment)
    assume(search, BODY_SIZE, (Term[]){clause, numbers[rule->length]});
  for (size_t v = 0; v < rule->variables; v++) {
    assume(search, CLAUSE_VAR, (Term[]){clause, numbered->numbers[v]});
    if (named->types[v] != ANY_TYPE)
      assume(search, VAR_TYPE, (Term[]){clause, numbered->numbers[v], named->types[v]});
  }
  size_t spares = 0;
  assume_literal(search, numbered, HEAD_LITERAL, &rule->head, named->head, 0, &spares);
  for (size_t i = 0; i < rule->length; i++)
    assume_literal(search, numbered, BODY_LITERAL, &rule->body[i], named->body[i],
                   named->constants[i], &spares);
}

static bool solver_accepts(Constraints *constraints, const Numbers *inputs) {
  VEC(int32_t) assumptions = {0};
  for (uint32_t atom = 1; atom <= constraints->program->atoms; atom++)
    if (constraints->input_of[atom])
      VEC_PUSH(assumptions, numbers_have(inputs, atom) ? (int32_t)atom : -(int32_t)atom);
  pthread_mutex_lock(&constraints->solver_lock);
  bool accepted = bias_solve(constraints->task->bias, assumptions.items, assumptions.count);
  pthread_mutex_unlock(&constraints->solver_lock);
  VEC_FREE(assumptions);
  return accepted;
}

static bool place_rules(NumberingSearch *search);

static bool try_numbering(NumberingSearch *search, const RuleNumbering *numbered) {
  ConstraintScratch *scratch = search->scratch;
  size_t before = scratch->inputs.count;
  assume_rule(search, numbered);
  bool fits = !ground_surely_violated(search->constraints->program, &scratch->ground,
                                      &scratch->inputs, NULL) &&
              place_rules(search);
  scratch->inputs.count = before;
  return fits;
}

static bool number_variables(NumberingSearch *search, RuleNumbering *numbered, size_t variable,
                             Word unused) {
  const Rule *rule = numbered->named->rule;
  if (variable == rule->variables)
    return try_numbering(search, numbered);
  EACH_BIT (number, variable < rule->head.arity ? BIT(variable) : unused) {
    numbered->numbers[variable] = search->constraints->numbers[number];
    if (number_variables(search, numbered, variable + 1, unused & ~BIT(number)))
      return true;
    if (search->constraints->ignores_numbering || run_stopped(search->constraints->task->run))
      break;
  }
  return false;
}

static Word variable_numbers(const Constraints *constraints, const NamedRule *named) {
  return low_bits(
      MAX(named->is_fragment ? constraints->task->limits.max_vars : 0, named->rule->variables));
}

static bool place_rules(NumberingSearch *search) {
  Word placed = search->placed, waiting = low_bits(search->count) & ~placed, bases = 0;
  if (!waiting) {
    if (!search->count || search->rules->is_fragment)
      return true;
    ConstraintScratch *scratch = search->scratch;
    GroundVerdict verdict =
        ground_decide(search->constraints->program, &scratch->ground, &scratch->inputs);
    return verdict == GROUND_UNDECIDED ? solver_accepts(search->constraints, &scratch->inputs)
                                       : verdict == GROUND_CONSISTENT;
  }
  EACH_BIT (i, waiting)
    bases |= (Word)search->rules[i].is_base << i;
  EACH_BIT (i, bases ? bases : waiting) {
    RuleNumbering numbered = {.named = &search->rules[i], .clause = count_bits(placed)};
    search->placed = placed | BIT(i);
    if (number_variables(search, &numbered, 0,
                         variable_numbers(search->constraints, numbered.named)))
      return true;
  }
  search->placed = placed;
  return false;
}

bool constraints_allow(Constraints *constraints, ConstraintScratch *scratch, const NamedRule *rules,
                       size_t count) {
  return count <= NUMBERED_CLAUSES &&
         place_rules(&(NumberingSearch){constraints, scratch, rules, count, 0});
}

bool constraints_forbid(Constraints *constraints, ConstraintScratch *scratch,
                        const NamedRule *fragment, size_t clauses) {
  NumberingSearch search = {.constraints = constraints, .scratch = scratch};
  Word numbers = variable_numbers(constraints, fragment);
  for (size_t clause = 0; clause < MIN(clauses, NUMBERED_CLAUSES); clause++)
    if (number_variables(&search, &(RuleNumbering){.named = fragment, .clause = clause}, 0,
                         numbers))
      return false;
  return true;
}

bool constraints_require(Constraints *constraints, ConstraintScratch *scratch, size_t variable) {
  const Term *numbers = constraints->numbers;
  Term use = term_compound(constraints->terms, constraints->names[BODY_VAR],
                           (Term[]){numbers[0], numbers[variable]}, 2);
  assume(&(NumberingSearch){.constraints = constraints, .scratch = scratch}, CLAUSE, numbers);
  Numbers possible = {0};
  for (uint32_t atom = 1; atom <= constraints->program->atoms; atom++)
    if (constraints->input_of[atom] && constraints->input_of[atom] != use)
      VEC_PUSH(possible, atom);
  bool required =
      ground_surely_violated(constraints->program, &scratch->ground, &scratch->inputs, &possible);
  VEC_FREE(possible);
  scratch->inputs.count = 0;
  return required;
}

bool constraints_forbid_length(Constraints *constraints, ConstraintScratch *scratch,
                               size_t length) {
  NumberingSearch search = {.constraints = constraints, .scratch = scratch};
  const Term *numbers = constraints->numbers;
  assume(&search, CLAUSE, numbers);
  assume(&search, BODY_SIZE, (Term[]){numbers[0], numbers[length]});
  bool forbidden =
      ground_surely_violated(constraints->program, &scratch->ground, &scratch->inputs, NULL);
  scratch->inputs.count = 0;
  return forbidden;
}
