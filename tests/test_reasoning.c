/* Proofs, abduced sets and subsumption on random inputs, against naive code that shares nothing
 * with them. The programs are stratified Datalog, with recursion and negation. */
#include "support/testing.h"

#include "base/hash.h"
#include "base/json.h"
#include "base/numbers.h"
#include "explain/deduction.h"
#include "logic/subsume.h"

#include <stdio.h>

/* Every predicate is binary. The first are facts, and the individuals past KNOWN are new ones. */
enum { BASE = 2, PREDICATES = 5, KNOWN = 3, INDIVIDUALS = 7, RULES = 6, LONGEST = 3, VARS = 3 };
enum { BINDINGS = INDIVIDUALS * INDIVIDUALS * INDIVIDUALS, MOST_FACTS = 2 };

typedef struct {
  unsigned predicate, args[2];
  bool negated;
} Atom;

typedef struct {
  bool holds[PREDICATES][INDIVIDUALS][INDIVIDUALS];
} World;
#define HOLDS(world, atom) (world).holds[(atom).predicate][(atom).args[0]][(atom).args[1]]

typedef struct {
  Atom head, body[LONGEST];
  size_t length;
} Horn;

typedef struct {
  Horn rules[RULES]; /* by rising head; rule i is on line i + 2 */
  World facts, model;
  Run *run;
  Judge theory;
} Sample;

static Atom instance(Atom atom, unsigned binding) {
  unsigned values[VARS] = {binding % INDIVIDUALS, binding / INDIVIDUALS % INDIVIDUALS,
                           binding / INDIVIDUALS / INDIVIDUALS};
  return (Atom){atom.predicate, {values[atom.args[0]], values[atom.args[1]]}, atom.negated};
}

static bool fire(const Horn *rule, World *world) {
  bool grew = false;
  for (unsigned binding = 0; binding < BINDINGS; binding++) {
    bool fires = true;
    for (size_t i = 0; fires && i < rule->length; i++) {
      Atom literal = instance(rule->body[i], binding);
      fires = HOLDS(*world, literal) != literal.negated;
    }
    Atom head = instance(rule->head, binding);
    if (fires && !HOLDS(*world, head))
      grew = HOLDS(*world, head) = true;
  }
  return grew;
}

static World least_model(const Sample *sample, World world) {
  for (const Horn *pair = sample->rules; pair < sample->rules + RULES; pair += 2)
    while (fire(pair, &world) + fire(pair + 1, &world))
      continue;
  return world;
}

/* The positive literals bind every variable. */
static Horn random_rule(Random *random, unsigned head) {
  static const unsigned SHAPES[][2][2] = {{{0, 2}, {2, 1}}, {{2, 0}, {2, 1}}, {{1, 0}, {0, 2}}};
  Horn rule = {.head = {head, {0, 1}, false}, .length = 1 + random_below(random, LONGEST)};
  unsigned shape = random_below(random, COUNT_OF(SHAPES));
  for (size_t i = 0; i < 2; i++)
    rule.body[i] = (Atom){.predicate = random_below(random, head + 1),
                          .args = {SHAPES[shape][i][0], SHAPES[shape][i][1]}};
  if (rule.length == 1)
    rule.body[0] =
        (Atom){.predicate = random_below(random, head), .args = {shape % 2, !(shape % 2)}};
  rule.body[2] =
      (Atom){random_below(random, head), {random_below(random, 3), random_below(random, 3)}, true};
  return rule;
}

static void write_literal(Text *text, const char *before, Atom atom, char first) {
  text_printf(text, "%s%sp%u(%c,%c)", before, atom.negated ? "\\+ " : "", atom.predicate,
              first + atom.args[0], first + atom.args[1]);
}

static Atom numbered_atom(unsigned number) {
  return (Atom){.predicate = number / KNOWN / KNOWN,
                .args = {number / KNOWN % KNOWN, number % KNOWN}};
}

static void sample_open(Sample *sample, uint64_t seed) {
  Random random = {seed};
  *sample = (Sample){.run = test_run()};
  Text text = {0};
  text_add(&text, ":- table p2/2, p3/2, p4/2.\n");
  for (unsigned i = 0; i < RULES; i++) {
    const Horn *rule = &sample->rules[i];
    sample->rules[i] = random_rule(&random, BASE + i / 2);
    write_literal(&text, "", rule->head, 'A');
    for (size_t n = 0; n < rule->length; n++)
      write_literal(&text, n ? ", " : " :- ", rule->body[n], 'A');
    text_add(&text, ".\n");
  }
  for (unsigned number = 0; number < BASE * KNOWN * KNOWN; number++)
    if (!random_below(&random, 3)) {
      HOLDS(sample->facts, numbered_atom(number)) = true;
      write_literal(&text, "", numbered_atom(number), 'a');
      text_add(&text, ".\n");
    }
  sample->model = least_model(sample, sample->facts);
  test_provide(sample->run, "bk.pl", text.items);
  sample->run->options.max_facts = MOST_FACTS;
  sample->run->options.max_sets = 1000;
  assert_true(deduction_open(&sample->theory, sample->run, "bk.pl", NULL));
  VEC_FREE(text);
}

static void sample_close(Sample *sample) {
  judge_close(&sample->theory);
  terms_free(sample->theory.terms);
  run_free(sample->run);
}

static Term term_of(const Sample *sample, Atom atom) {
  Terms *terms = sample->theory.terms;
  Term args[2];
  for (size_t i = 0; i < 2; i++)
    args[i] = term_atom(terms, (char[]){(char)('a' + atom.args[i]), 0});
  Term name = term_atom(terms, (char[]){'p', (char)('0' + atom.predicate), 0});
  return term_compound(terms, name, args, 2);
}

static Atom parse(const char *text) {
  Atom atom = {.negated = *text == '\\'};
  char args[2][16];
  assert_int_equal(
      sscanf(strchr(text, 'p'), "p%u(%15[^,],%15[^)])", &atom.predicate, *args, args[1]), 3);
  for (size_t i = 0; i < 2; i++) {
    atom.args[i] = args[i][1] ? KNOWN + args[i][strlen("some_")] - '1' : *args[i] - 'a';
    assert_in_range(atom.args[i], 0, INDIVIDUALS - 1);
  }
  return atom;
}

static bool same(Atom a, Atom b) {
  return a.predicate == b.predicate && a.negated == b.negated && a.args[0] == b.args[0] &&
         a.args[1] == b.args[1];
}

static bool is_instance(const Horn *rule, Atom goal, const json_t *steps) {
  Atom body[LONGEST] = {0};
  assert_int_equal(json_array_size(steps), rule->length);
  JSON_EACH (step, steps)
    body[step_index] = parse(field_text(step, "goal"));
  for (unsigned binding = 0; binding < BINDINGS; binding++) {
    bool matches = same(instance(rule->head, binding), goal);
    for (size_t i = 0; matches && i < rule->length; i++)
      matches = same(instance(rule->body[i], binding), body[i]);
    if (matches)
      return true;
  }
  return false;
}

static void check_proof(const Sample *sample, const json_t *node, World *proved) {
  Atom goal = parse(field_text(node, "goal"));
  const char *reason = field_text(node, "reason");
  if (!strcmp(reason, "rule")) {
    const json_t *steps = json_object_get(node, "steps");
    assert_true(is_instance(&sample->rules[field_integer(node, "line") - 2], goal, steps));
    JSON_EACH (step, steps)
      check_proof(sample, step, proved);
    HOLDS(*proved, goal) = true;
  } else if (!strcmp(reason, "negation"))
    assert_true(goal.negated && !HOLDS(sample->model, goal));
  else if (!strcmp(reason, "above"))
    assert_true(HOLDS(*proved, goal));
  else {
    assert_string_equal(reason, "fact");
    assert_true(HOLDS(sample->facts, goal));
  }
}

/* Each of the goal's two rules holds up to its last step, which fails. */
static void check_failure(const Sample *sample, const json_t *node) {
  const json_t *attempts = json_object_get(node, "steps");
  assert_int_equal(json_array_size(attempts), 2);
  JSON_EACH (attempt, attempts) {
    const json_t *steps = json_object_get(attempt, "steps");
    JSON_EACH (step, steps) {
      bool holds = step_index + 1 < json_array_size(steps);
      assert_int_equal(field_true(step, "holds"), holds);
      if (strchr(field_text(step, "goal"), '_'))
        continue;
      Atom literal = parse(field_text(step, "goal"));
      assert_int_equal(HOLDS(sample->model, literal) != literal.negated, holds);
    }
  }
}

static void every_proof_holds(void **state) {
  (void)state;
  size_t proofs = 0;
  for (uint64_t seed = 0; seed < 16; seed++) {
    Sample sample;
    sample_open(&sample, seed);
    for (unsigned number = BASE * KNOWN * KNOWN; number < PREDICATES * KNOWN * KNOWN; number++) {
      Atom goal = numbered_atom(number);
      json_t *tree = explain_atom(&sample.theory, term_of(&sample, goal));
      assert_true(same(parse(field_text(tree, "goal")), goal));
      assert_int_equal(field_true(tree, "holds"), HOLDS(sample.model, goal));
      proofs += HOLDS(sample.model, goal);
      if (HOLDS(sample.model, goal))
        check_proof(&sample, tree, &(World){0});
      else
        check_failure(&sample, tree);
      json_decref(tree);
    }
    sample_close(&sample);
  }
  assert_true(proofs > 60);
}

static bool follows_with(const Sample *sample, Atom goal, const Atom *facts, unsigned chosen) {
  World world = sample->facts;
  EACH_BIT (i, chosen)
    HOLDS(world, facts[i]) = true;
  return HOLDS(least_model(sample, world), goal);
}

static void check_minimal(const Sample *sample, Atom goal, const json_t *set) {
  Atom facts[MOST_FACTS];
  assert_in_range(json_array_size(set), 0, MOST_FACTS);
  JSON_EACH (fact, set)
    facts[fact_index] = parse(json_string_value(fact));
  unsigned all = (unsigned)low_bits(json_array_size(set));
  for (unsigned chosen = 0; chosen <= all; chosen++)
    assert_int_equal(follows_with(sample, goal, facts, chosen), chosen == all);
}

/* A new individual in a listed fact stands for a known one too. */
static bool lists_single(const json_t *sets, Atom wanted) {
  JSON_EACH (set, sets) {
    Atom fact = parse(json_string_value(json_array_get(set, 0)));
    for (size_t i = 0; i < 2; i++)
      fact.args[i] = fact.args[i] < KNOWN ? fact.args[i] : wanted.args[i];
    if (json_array_size(set) == 1 && same(fact, wanted))
      return true;
  }
  return false;
}

static void every_abduced_set_is_sufficient_and_minimal(void **state) {
  (void)state;
  size_t pairs = 0;
  for (uint64_t seed = 0; seed < 24; seed++) {
    Sample sample;
    sample_open(&sample, seed);
    Atom goal = numbered_atom(BASE * KNOWN * KNOWN + seed * 7 % (3 * KNOWN * KNOWN));
    json_t *answer = abduce_atom(&sample.theory, term_of(&sample, goal));
    const json_t *sets = json_object_get(answer, "sets");
    JSON_EACH (set, sets) {
      check_minimal(&sample, goal, set);
      pairs += json_array_size(set) == 2;
    }
    for (unsigned number = 0; !HOLDS(sample.model, goal) && number < BASE * KNOWN * KNOWN; number++)
      if (follows_with(&sample, goal, (Atom[]){numbered_atom(number)}, 1))
        assert_true(lists_single(sets, numbered_atom(number)));
    json_decref(answer);
    sample_close(&sample);
  }
  assert_true(pairs > 10);
}

static Term random_literal(Random *random, Terms *terms, const char *name) {
  Term args[] = {term_variable(terms, random_below(random, VARS)),
                 term_variable(terms, random_below(random, VARS))};
  return term_compound(terms, term_atom(terms, name), args, 2);
}

static bool maps_into(Terms *terms, const Numbers *general, const Numbers *specific,
                      const Term *theta) {
  VEC_EACH (literal, *general) {
    Term args[2];
    for (size_t i = 0; i < 2; i++)
      args[i] = theta[term_node(terms, term_args(terms, *literal)[i])->integer];
    Term image = term_compound(terms, term_name(terms, *literal), args, 2);
    bool found = false;
    VEC_EACH (other, *specific)
      found |= *other == image;
    if (!found)
      return false;
  }
  return true;
}

static bool is_permutation(const Term *values) {
  return values[0] != values[1] && values[0] != values[2] && values[1] != values[2];
}

static void variants_agree_with_trying_every_renaming(void **state) {
  (void)state;
  Run *run = test_run();
  Terms *terms = terms_new();
  Random random = {1};
  size_t variants = 0;
  for (size_t round = 0; round < 20000; round++) {
    Numbers clauses[2] = {0};
    for (size_t which = 0; which < 2; which++)
      while (clauses[which].count < 2 + round % 3)
        numbers_include(&clauses[which],
                        random_literal(&random, terms, clauses[which].count ? "p" : "h"));
    bool expected = false;
    for (unsigned n = 0; n < VARS * VARS * VARS; n++) {
      Term values[] = {term_variable(terms, n % VARS), term_variable(terms, n / VARS % VARS),
                       term_variable(terms, n / VARS / VARS)};
      expected |= is_permutation(values) && maps_into(terms, &clauses[0], &clauses[1], values);
    }
    assert_int_equal(clauses_are_variants(run, terms, &clauses[0], &clauses[1]), expected);
    variants += expected;
    VEC_FREE(clauses[0]);
    VEC_FREE(clauses[1]);
  }
  assert_in_range(variants, 200, 10000);
  terms_free(terms);
  run_free(run);
}

static void subsumption_agrees_with_trying_every_substitution(void **state) {
  (void)state;
  Run *run = test_run();
  Terms *terms = terms_new();
  Random random = {1};
  size_t subsumed = 0;
  for (size_t round = 0; round < 3000; round++) {
    Numbers clauses[2] = {0}, theta = {0};
    for (size_t which = 0; which < 2; which++)
      for (size_t n = 0, length = 2 + 4 * which + random_below(&random, 3); n < length; n++)
        VEC_PUSH(clauses[which], random_literal(&random, terms, !n ? "h" : n % 3 ? "p" : "q"));
    bool expected = false;
    for (unsigned n = 0; n < VARS * VARS * VARS; n++) {
      Term values[] = {term_variable(terms, n % VARS), term_variable(terms, n / VARS % VARS),
                       term_variable(terms, n / VARS / VARS)};
      expected |= maps_into(terms, &clauses[0], &clauses[1], values);
    }
    assert_int_equal(clause_subsumes(run, terms, &clauses[0], &clauses[1], &theta), expected);
    assert_true(!expected || maps_into(terms, &clauses[0], &clauses[1], theta.items));
    subsumed += expected;
    VEC_FREE(clauses[0]);
    VEC_FREE(clauses[1]);
    VEC_FREE(theta);
  }
  assert_in_range(subsumed, 300, 2700);
  terms_free(terms);
  run_free(run);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_proof_holds),
      cmocka_unit_test(every_abduced_set_is_sufficient_and_minimal),
      cmocka_unit_test(variants_agree_with_trying_every_renaming),
      cmocka_unit_test(subsumption_agrees_with_trying_every_substitution)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
