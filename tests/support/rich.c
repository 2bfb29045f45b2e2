#include "support/rich.h"

#include "logic/unify.h"

static bool chance(Random *random, size_t one_in) { return !random_below(random, one_in); }

static bool has_arithmetic(const Rich *rich) { return rich->kinds & (BIT(SUM) | BIT(DOUBLE)); }

static Word some_rows(Random *random, const Toy *toy, unsigned arity) {
  Word rows = random_next(random) & (arity > 2 ? random_next(random) : ~(Word)0);
  return rows & low_bits(toy_rows(toy, arity));
}

static void add_relations(Random *random, Rich *rich) {
  static const char *const NAMES[] = {"p", "q", "r"};
  Toy *toy = &rich->toy;
  bool directed = chance(random, 3);
  for (size_t i = 0, count = 2 + chance(random, 3); i < count; i++) {
    unsigned arity = !i && chance(random, 8) ? 3 : 1 + (!i || chance(random, 2));
    toy->predicates[toy->count++] =
        (ToyPredicate){NAMES[i], arity, some_rows(random, toy, arity), .directed = directed,
                       .inputs = directed ? random_below(random, BIT(arity)) : 0};
  }
}

/* The first literal mentions the head's variables, as a metarule must. */
static RichRule random_shape(Random *random, const Rich *rich) {
  unsigned arity = rich->toy.predicates[0].arity;
  arity -= rich->max_magic && arity > 1 && chance(random, 3);
  RichRule shape = {1 + random_below(random, rich->toy.max_body),
                    .head = {.arity = arity, .args = {0, 1}}};
  for (size_t n = 0; n < shape.length; n++) {
    RichLiteral *literal = &shape.body[n];
    literal->kind = n && (rich->kinds & BIT(NEGATION)) && chance(random, 3) ? NEGATION : CALL;
    literal->arity = n || arity == 1 ? 1 + chance(random, 2) : 2;
    for (size_t i = 0; i < literal->arity; i++)
      literal->args[i] = !n && i < arity ? i : random_below(random, RICH_VARS);
  }
  return shape;
}

Rich rich_task(Random *random) {
  Rich rich = {
      .kinds = BIT(CALL), .max_numeric = 1 + !chance(random, 4), .bounded = chance(random, 4)};
  unsigned features = 1 + random_below(random, 7);
  rich.max_magic = features & 1 ? 1 + chance(random, 2) : 0;
  rich.kinds |= features & 2 ? BIT(NEGATION) : 0;
  if (features & 4)
    rich.kinds |= (1 + random_below(random, 3)) << AT_LEAST |
                  (chance(random, 2) ? random_below(random, 4) << SUM : 0);
  Toy *toy = &rich.toy;
  *toy = (Toy){has_arithmetic(&rich) ? 3 : 4, .max_vars = 2 + !chance(random, 3), .count = 1,
               .predicates = {{"f", 1 + !chance(random, 4), .in_head = true}}};
  rich.range = has_arithmetic(&rich) ? 9 : 4;
  toy->max_body = 2 + (!rich.max_magic || toy->max_vars == 2 ? chance(random, 2) : 0);
  toy->constraint = chance(random, 5) ? BAN_PAIR : UNCONSTRAINED;
  add_relations(random, &rich);
  while (!toy->positives || count_bits(toy->positives) > 8)
    toy->positives = some_rows(random, toy, toy->predicates[0].arity);
  toy->negatives = some_rows(random, toy, toy->predicates[0].arity) & ~toy->positives;
  for (size_t count = chance(random, 5) ? RICH_SHAPES : 0; rich.shape_count < count;)
    rich.shapes[rich.shape_count++] = random_shape(random, &rich);
  return rich;
}

static void write_shape(Text *bias, const RichRule *shape) {
  for (size_t n = 0; n <= shape->length; n++) {
    const RichLiteral *literal = n ? &shape->body[n - 1] : &shape->head;
    text_add(bias, !n ? "metarule(\"" : n == 1 ? " :- " : ", ");
    text_printf(bias, "%sP%zu", literal->kind == NEGATION ? "\\\\+ " : "", n);
    for (size_t i = 0; i < literal->arity; i++)
      text_printf(bias, "%cV%u", i ? ',' : '(', literal->args[i]);
    text_add(bias, ")");
  }
  text_add(bias, "\").\n");
}

/* The toy writes the value 2 as c2. */
static void write_as_numbers(Text *text) {
  VEC_EACH (letter, *text)
    *letter = *letter == 'c' ? ' ' : *letter;
}

ToyFiles rich_files(const Rich *rich) {
  static const char *const DECLARATIONS[RICH_KINDS] = {
      "",
      "enable_negation.\n",
      "numerical_pred(geq,2).\n",
      "numerical_pred(leq,2).\n",
      "numerical_pred(add,3).\n",
      "numerical_pred(mult,3). type(mult,(int,int,int)). bounds(mult,1,(0,2)).\n"};
  ToyFiles files = toy_files(&rich->toy);
  write_as_numbers(&files.background);
  write_as_numbers(&files.examples);
  EACH_BIT (kind, rich->kinds)
    text_add(&files.bias, DECLARATIONS[kind]);
  if (rich->bounded)
    text_add(&files.bias, "bounds(P,1,(1,2)) :- numerical_pred(P,2).\n");
  text_printf(&files.bias, "enable_constants. max_magic(%u). max_numeric(%u).\n", rich->max_magic,
              rich->max_numeric);
  for (size_t i = 0; i < rich->shape_count; i++)
    write_shape(&files.bias, &rich->shapes[i]);
  return files;
}

static double value_of(const Terms *terms, Term term, const unsigned *values) {
  const Term *args = term_args(terms, term);
  double number = 0;
  if (term_is(terms, term, "+", 2))
    return value_of(terms, args[0], values) + value_of(terms, args[1], values);
  if (term_is(terms, term, "*", 2))
    return value_of(terms, args[0], values) * value_of(terms, args[1], values);
  return term_to_number(terms, term, &number) ? number : values[term_node(terms, term)->integer];
}

/* As a set, which is empty if an argument is outside the domain. */
static Word row_of(const Toy *toy, const Terms *terms, Term atom, const unsigned *values) {
  size_t row = 0;
  for (size_t i = term_arity(terms, atom); i--;) {
    size_t value = (size_t)value_of(terms, term_args(terms, atom)[i], values);
    if (value >= toy->domain)
      return 0;
    row = row * toy->domain + value;
  }
  return BIT(row);
}

static bool goal_holds(const Toy *toy, const Terms *terms, Term goal, const unsigned *values) {
  const Term *args = term_args(terms, goal);
  if (term_is(terms, goal, "\\+", 1))
    return !goal_holds(toy, terms, args[0], values);
  for (const ToyPredicate *each = toy->predicates; each < toy->predicates + toy->count; each++)
    if (term_is(terms, goal, each->name, each->arity))
      return each->rows & row_of(toy, terms, goal, values);
  double gap = value_of(terms, args[0], values) - value_of(terms, args[1], values);
  return term_is(terms, goal, ">=", 2)   ? gap >= 0
         : term_is(terms, goal, "=<", 2) ? gap <= 0
                                         : gap == 0;
}

static Word run_clause(const Rich *rich, const Terms *terms, const ProgramClause *clause,
                       unsigned *values, size_t unassigned) {
  Word rows = 0;
  if (unassigned) {
    for (unsigned *value = &values[unassigned - 1], n = 0; n < rich->range; n++) {
      *value = n;
      rows |= run_clause(rich, terms, clause, values, unassigned - 1);
    }
    return rows;
  }
  for (Term rest = clause->goals; rest != terms->nil; rest = term_args(terms, rest)[1])
    if (!goal_holds(&rich->toy, terms, term_args(terms, rest)[0], values))
      return 0;
  return row_of(&rich->toy, terms, clause->head, values);
}

Word rich_run(const Rich *rich, const Terms *terms, const Program *program) {
  Word rows = 0;
  VEC_EACH (clause, program->clauses)
    rows |= run_clause(rich, terms, clause, (unsigned[RICH_VARS + 1]){0},
                       count_variables(terms, (Term[]){clause->head, clause->goals}, 2));
  return rows;
}
