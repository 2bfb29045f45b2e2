/* What a bias's constraints can notice, which decides the redundancies that the search may skip.
 * Every answer errs on the side of skipping less. */
#include "base/numbers.h"
#include "bias/constraints_internal.h"

static size_t smallest_head_arity(const Task *task) {
  size_t smallest = task->limits.invention || task->forms.count ? 1 : MAX_ARITY;
  VEC_EACH (target, task->targets)
    smallest = MIN(smallest, task->signatures.items[target->signature].arity);
  return smallest;
}

static size_t number_in(const Constraints *constraints, Term term) {
  return (size_t)term_node(constraints->terms, term)->integer;
}

/* A ban is a constraint against one literal. Replacing a body variable by another variable cannot
 * break it, if every literal that could so become this one is banned too. */
static bool ban_covers_its_sources(const Constraints *constraints, Term ban) {
  Terms *terms = constraints->terms;
  Term args[4], vars[MAX_ARITY];
  memcpy(args, term_args(terms, ban), sizeof args);
  size_t arity = term_arity(terms, args[3]);
  const Term *banned = term_args(terms, args[3]);
  Word spare = low_bits(constraints->task->limits.max_vars) &
               ~low_bits(smallest_head_arity(constraints->task));
  for (size_t i = 0; i < arity; i++)
    spare &= ~BIT(number_in(constraints, banned[i]));
  for (Mode places = 1; places < BIT(arity); places++) {
    bool one_variable = true;
    EACH_BIT (i, places)
      one_variable &= banned[i] == banned[lowest_bit(places)];
    EACH_BIT (number, one_variable ? spare : 0) {
      for (size_t i = 0; i < arity; i++)
        vars[i] = places >> i & 1 ? constraints->numbers[number] : banned[i];
      args[3] = term_compound(terms, constraints->tuple, vars, arity);
      if (!input_atom(constraints, term_compound(terms, constraints->names[BODY_LITERAL], args, 4)))
        return false;
    }
  }
  return true;
}

/* Whether the rule also asks for the type of this variable, so that it sees only that type. */
static bool guarded_by_type(const Constraints *constraints, const GroundRule *rule, Term variable) {
  for (size_t i = rule->first; i < rule->first + rule->count; i++) {
    int32_t literal = constraints->program->literals.items[i].literal;
    Term input = literal > 0 ? constraints->input_of[literal] : NO_TERM;
    if (input && input_kind(constraints, input) == VAR_TYPE &&
        term_args(constraints->terms, input)[1] == variable)
      return rule->bound == (int32_t)rule->count;
  }
  return false;
}

static bool is_ban(const Constraints *constraints, const GroundRule *rule) {
  return rule->head == CONTRADICTION && rule->count == 1 &&
         constraints->program->literals.items[rule->first].literal > 0;
}

/* Merging may bring a head variable into the body. That is harmless if it is there already. */
static bool only_required(Constraints *constraints, Term use) {
  ConstraintScratch scratch = {0};
  size_t variable = number_in(constraints, term_args(constraints->terms, use)[1]);
  bool required = !constraints->task->limits.non_datalog ||
                  constraints_require(constraints, &scratch, variable);
  constraint_scratch_free(&scratch);
  return required;
}

static void note_input(Constraints *constraints, const GroundRule *rule, Term input) {
  const Term *args = term_args(constraints->terms, input);
  InputKind kind = input_kind(constraints, input);
  if (kind == VAR_TYPE)
    numbers_include(&constraints->seen_types, args[2]);
  else if (kind == CLAUSE_VAR || kind == BODY_VAR)
    constraints->watches_variables |=
        number_in(constraints, args[1]) >= smallest_head_arity(constraints->task)
            ? !guarded_by_type(constraints, rule, args[1])
            : kind == BODY_VAR && !only_required(constraints, input);
  else if (kind == BODY_LITERAL || kind == VAR_IN_LITERAL) {
    numbers_include(&constraints->seen_predicates, args[1]);
    constraints->relates_literals |= kind == VAR_IN_LITERAL || !is_ban(constraints, rule);
    constraints->merging_breaks = constraints->merging_breaks || constraints->relates_literals ||
                                  !ban_covers_its_sources(constraints, input);
  }
}

/* The program with each derived atom named by what derives it, under a renumbering of variables. */
typedef struct {
  const Constraints *constraints;
  Term renumbered[MAX_VARS];
  uint64_t *names; /* by atom */
} Renumbering;

static Term renumber_input(const Renumbering *renumbering, Term input) {
  const Constraints *constraints = renumbering->constraints;
  Terms *terms = constraints->terms;
  InputKind kind = input_kind(constraints, input);
  Term args[4], vars[MAX_ARITY];
  memcpy(args, term_args(terms, input), term_arity(terms, input) * sizeof *args);
  if (kind >= CLAUSE_VAR && kind != HEAD_LITERAL && kind != BODY_LITERAL) {
    Term *variable = &args[kind == VAR_IN_LITERAL ? 3 : 1];
    *variable = renumbering->renumbered[number_in(constraints, *variable)];
  }
  if (kind >= HEAD_LITERAL) {
    Term *tuple = &args[kind == VAR_IN_LITERAL ? 2 : 3];
    for (size_t i = 0; i < term_arity(terms, *tuple); i++)
      vars[i] = renumbering->renumbered[number_in(constraints, term_args(terms, *tuple)[i])];
    *tuple = term_compound(terms, constraints->tuple, vars, term_arity(terms, *tuple));
  }
  return term_compound(terms, constraints->names[kind], args, term_arity(terms, input));
}

static uint64_t digest(uint64_t a, uint64_t b) { return hash_bytes((uint64_t[]){a, b}, 16); }

/* Returns a digest of what derives a contradiction, or 0 if that does not unfold to the inputs. */
static uint64_t unfold(const Renumbering *renumbering) {
  enum { DEEPEST = 16 };
  const GroundProgram *program = renumbering->constraints->program;
  size_t bytes = (program->atoms + 1) * sizeof(uint64_t);
  uint64_t *inputs = NEW(uint64_t, program->atoms + 1), *names = renumbering->names, result = 0;
  for (size_t atom = 1; atom <= program->atoms; atom++)
    if (renumbering->constraints->input_of[atom])
      inputs[atom] = renumber_input(renumbering, renumbering->constraints->input_of[atom]);
  memcpy(names, inputs, bytes);
  for (int depth = 0; !result && depth < DEEPEST; depth++) {
    uint64_t *next = duplicate(inputs, 1, bytes);
    VEC_EACH (rule, program->rules) {
      uint64_t body = 0;
      for (size_t i = rule->first; i < rule->first + rule->count; i++) {
        WeightedLiteral part = program->literals.items[i];
        body += digest(names[abs(part.literal)], 2 * (uint64_t)part.weight + (part.literal < 0));
      }
      next[rule->head] += digest(body, (uint64_t)rule->bound);
    }
    result = memcmp(next, names, bytes) ? 0 : next[CONTRADICTION];
    memcpy(names, next, bytes);
    free(next);
  }
  free(inputs);
  return result;
}

/* A swap and a rotation generate every renumbering of the body's variables. */
static bool ignores_numbering(const Constraints *constraints) {
  VEC_EACH (rule, constraints->program->rules)
    if (rule->optional)
      return false;
  size_t first = smallest_head_arity(constraints->task), end = constraints->task->limits.max_vars;
  Renumbering renumbering = {constraints, .names = NEW(uint64_t, constraints->program->atoms + 1)};
  uint64_t digests[3];
  for (size_t turn = 0; turn < COUNT_OF(digests); turn++) {
    size_t last = turn == 2 ? end - 1 : MIN(first + turn, end - 1);
    for (size_t v = 0; v < MAX_VARS; v++)
      renumbering.renumbered[v] = constraints->numbers[v < first || v > last ? v
                                                       : v == last           ? first
                                                                             : v + 1];
    digests[turn] = unfold(&renumbering);
  }
  free(renumbering.names);
  return digests[0] && digests[0] == digests[1] && digests[0] == digests[2];
}

static Word rules_behind(const GroundProgram *program, const GroundRule *rule,
                         const Word *by_atom) {
  Word rules = 0;
  for (size_t i = rule->first; i < rule->first + rule->count; i++)
    rules |= by_atom[abs(program->literals.items[i].literal)];
  return rules;
}

/* For each atom, the numbers of the rules that it depends on. */
static Word *find_rules_behind_atoms(const Constraints *constraints) {
  const GroundProgram *program = constraints->program;
  Word *by_atom = NEW(Word, program->atoms + 1);
  for (size_t atom = 1; atom <= program->atoms; atom++)
    if (constraints->input_of[atom])
      by_atom[atom] =
          BIT(number_in(constraints, *term_args(constraints->terms, constraints->input_of[atom])));
  for (bool grew = true; grew;) {
    grew = false;
    VEC_EACH (rule, program->rules) {
      Word more = rules_behind(program, rule, by_atom) & ~by_atom[rule->head];
      by_atom[rule->head] |= more;
      grew |= more != 0;
    }
  }
  return by_atom;
}

/* A bias that allows no calls is grounded for rule 0 alone. */
static bool numbers_several_rules(const Constraints *constraints) {
  VEC_EACH (open, constraints->task->bias->open)
    if (input_kind(constraints, open->term) < INPUT_KINDS &&
        *term_args(constraints->terms, open->term) == constraints->numbers[1])
      return true;
  return false;
}

/* Some constraint depends on two rules, or some rule's number has more constraints than another. */
static bool relates_rules(const Constraints *constraints) {
  Word *by_atom = find_rules_behind_atoms(constraints);
  size_t counts[NUMBERED_CLAUSES] = {0};
  bool relates = false;
  VEC_EACH (rule, constraints->program->rules) {
    Word rules = rules_behind(constraints->program, rule, by_atom);
    relates |= rule->head == CONTRADICTION && count_bits(rules) > 1;
    EACH_BIT (number, rule->head == CONTRADICTION ? rules : 0)
      counts[number]++;
  }
  free(by_atom);
  for (size_t number = 1; number < NUMBERED_CLAUSES; number++)
    relates |= counts[number] != counts[0];
  return relates;
}

/* Whether a body literal bears on a constraint through a negation or a choice. If none does, fewer
 * literals derive no more contradictions. */
static bool may_need_a_literal(const Constraints *constraints) {
  const GroundProgram *program = constraints->program;
  Word *needed = bitset_new(program->atoms + 1);
  bool found = false;
  for (bool grew = true; grew && !found;) {
    grew = false;
    VEC_EACH (rule, program->rules)
      for (size_t i = rule->first; i < rule->first + rule->count; i++) {
        WeightedLiteral part = program->literals.items[i];
        size_t atom = (size_t)abs(part.literal);
        if (bitset_has(needed, atom) || (part.literal > 0 && part.weight >= 0 && !rule->optional &&
                                         !bitset_has(needed, rule->head)))
          continue;
        bitset_add(needed, atom);
        grew = true;
        Term input = constraints->input_of[atom];
        found |= input && (input_kind(constraints, input) == BODY_LITERAL ||
                           input_kind(constraints, input) == VAR_IN_LITERAL);
      }
  }
  free(needed);
  return found;
}

void constraints_analyse(Constraints *constraints) {
  const GroundProgram *program = constraints->program;
  VEC_EACH (rule, program->rules)
    for (size_t i = rule->first; i < rule->first + rule->count; i++) {
      Term input = constraints->input_of[abs(program->literals.items[i].literal)];
      constraints->asks_for_literals |= program->literals.items[i].literal < 0;
      if (input)
        note_input(constraints, rule, input);
    }
  constraints->relates_rules = numbers_several_rules(constraints) && relates_rules(constraints);
  constraints->ignores_numbering = ignores_numbering(constraints);
  constraints->may_need_a_literal = may_need_a_literal(constraints);
}

bool constraints_see_predicate(const Constraints *constraints, Term name) {
  return constraints && numbers_have(&constraints->seen_predicates, name);
}

const Numbers *constraints_seen_types(const Constraints *constraints) {
  return &constraints->seen_types;
}

bool constraints_relate_literals(const Constraints *constraints) {
  return constraints && constraints->relates_literals;
}

bool constraints_relate_rules(const Constraints *constraints) {
  return constraints && constraints->relates_rules;
}

/* Without a negation, more literals only derive more. */
bool constraints_ask(const Constraints *constraints) { return constraints->asks_for_literals; }

bool constraints_may_ask_for(const Constraints *constraints, Term name) {
  return constraints_see_predicate(constraints, name) && constraints->asks_for_literals;
}

bool constraints_measure_rules(const Constraints *constraints) {
  return constraints && constraints->consulted &
                            (BIT(BODY_SIZE) | BIT(CLAUSE_VAR) | BIT(BODY_VAR) | BIT(VAR_TYPE));
}

bool constraints_survive_shrinking(const Constraints *constraints) {
  return !constraints || !(constraints->consulted >> BODY_SIZE & 1);
}

static bool survive_losing_variable(const Constraints *constraints, Term type) {
  return constraints_survive_shrinking(constraints) && constraints->ignores_numbering &&
         !constraints->watches_variables && !numbers_have(&constraints->seen_types, type);
}

bool constraints_survive_merging(const Constraints *constraints, Term type) {
  return !constraints ||
         (survive_losing_variable(constraints, type) && !constraints->merging_breaks);
}

bool constraints_survive_dropping(const Constraints *constraints, Term type) {
  return !constraints ||
         (survive_losing_variable(constraints, type) && !constraints->may_need_a_literal);
}
