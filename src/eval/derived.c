#include "eval/derived.h"

#include "eval/threshold.h"

Term *select_cells(const Term *row, Mode positions, Term *result) {
  size_t count = 0;
  EACH_BIT (i, positions)
    result[count++] = row[i];
  return result;
}

Term *insert_constants(const Predicate *predicate, const Term *args, Term *result) {
  for (size_t i = 0; i < predicate->base->signature.arity; i++)
    result[i] = predicate->fixed >> i & 1 ? predicate->constants[i] : *args++;
  return result;
}

/* The base's declaration at the positions that remain. */
static Signature narrow(const Signature *base, Mode kept) {
  Signature signature = {.name = base->name,
                         .directed = base->directed,
                         .in_body = true,
                         .numerical = base->numerical,
                         .bounds = base->bounds,
                         .definition = base->definition};
  EACH_BIT (i, kept) {
    signature.inputs |= (base->inputs >> i & 1) << signature.arity;
    signature.types[signature.arity++] = base->types[i];
  }
  return signature;
}

static Predicate *derive(Database *database, const Signature *signature, Predicate *base,
                         Mode fixed, const Term *row) {
  Predicate *predicate = database_add(database, signature);
  predicate->base = base;
  predicate->fixed = fixed;
  EACH_BIT (i, fixed)
    predicate->constants[i] = row[i];
  return predicate;
}

static const FactTable *narrow_facts(Database *database, const Signature *base, Mode kept,
                                     Answers rows) {
  size_t arity = count_bits(kept), cells = rows.count * arity;
  FactTable table = {base->name,
                     (uint32_t)arity,
                     rows.count,
                     {arena_allocate(&database->arena, cells, sizeof(Term)), cells, cells}};
  for (size_t row = 0; row < rows.count; row++)
    select_cells(rows.rows + row * base->arity, kept, table.cells.items + row * arity);
  return arena_copy(&database->arena, &table, 1, sizeof table);
}

static void inherit_modes(Predicate *predicate) {
  for (Mode mode = 0; mode < BIT(predicate->signature.arity); mode++) {
    Mode whole = predicate->fixed, rest = mode;
    EACH_BIT (i, free_positions(predicate)) {
      whole |= (rest & 1) << i;
      rest >>= 1;
    }
    predicate->modes[mode] = predicate->base->modes[whole];
  }
  predicate->restricted = !predicate->modes[0].usable;
}

Predicate *derive_with_constants(Database *database, Predicate *base, Mode fixed, const Term *row,
                                 Answers matching) {
  Mode kept = (Mode)low_bits(base->signature.arity) & ~fixed;
  Signature signature = narrow(&base->signature, kept);
  if (base->signature.facts)
    signature.facts = narrow_facts(database, &base->signature, kept, matching);
  Predicate *predicate = derive(database, &signature, base, fixed, row);
  if (!signature.facts) {
    inherit_modes(predicate);
    return predicate;
  }
  size_t column = 0;
  EACH_BIT (i, kept)
    predicate->selectivity[column++] = MAX(base->selectivity[i], 1 / (float)matching.count);
  return predicate;
}

Predicate *derive_guard(Database *database, Predicate *head, Mode fixed, const Term *row) {
  Signature signature = narrow(&head->signature, fixed);
  signature.in_body = false;
  signature.facts =
      narrow_facts(database, &head->signature, fixed, (Answers){.rows = row, .count = 1});
  return derive(database, &signature, head, fixed, row);
}

/* For a predicate that is computed here, once its inputs are bound. */
static Predicate *derive_computed(Database *database, Signature signature, size_t inputs,
                                  Predicate *base, Mode fixed, const Term *row) {
  signature.facts = NULL;
  signature.directed = true;
  signature.inputs = (Mode)low_bits(inputs);
  Predicate *predicate = derive(database, &signature, base, fixed, row);
  for (Mode mode = 0; mode < BIT(signature.arity); mode++)
    predicate->modes[mode] = (ModeProfile){.usable = !(signature.inputs & ~mode), .fanout = 0.9F};
  predicate->restricted = inputs > 0;
  return predicate;
}

Predicate *derive_negation(Database *database, Predicate *positive) {
  size_t arity = positive->signature.arity;
  Signature signature = narrow(&positive->signature, (Mode)low_bits(arity));
  signature.in_head = positive->signature.in_head;
  Predicate *predicate =
      derive_computed(database, signature, arity, positive->base ? positive->base : positive,
                      positive->fixed, positive->constants);
  predicate->denied = positive;
  return predicate;
}

Predicate *derive_numerical(Database *database, Predicate *base, Term multiplier) {
  bool adds = base->signature.numerical == NUMERICAL_ADD;
  Mode fixed = adds ? 0 : 2, kept = (Mode)low_bits(base->signature.arity) & ~fixed;
  return derive_computed(database, narrow(&base->signature, kept), adds ? 2 : 1, base, fixed,
                         (Term[MAX_ARITY]){NO_TERM, multiplier});
}

Literal guard_literal(const Database *database, const Rule *rule) {
  Literal literal = {.predicate = rule->guard};
  EACH_BIT (i, database->predicates.items[rule->guard]->fixed)
    literal.args[literal.arity++] = rule->head.args[i];
  return literal;
}

static Term operation(Terms *terms, const char *name, Term left, Term right) {
  return term_compound(terms, term_atom(terms, name), (Term[]){left, right}, 2);
}

static Term numerical_goal(Terms *terms, Numerical kind, const Literal *literal, const Term *args) {
  if (kind == NUMERICAL_GEQ || kind == NUMERICAL_LEQ)
    return operation(terms, kind == NUMERICAL_GEQ ? ">=" : "=<", args[0],
                     number_term(terms, literal_threshold(literal)));
  return operation(terms, "is", args[2],
                   operation(terms, kind == NUMERICAL_ADD ? "+" : "*", args[0], args[1]));
}

Term literal_goal(const Database *database, const Literal *literal) {
  Terms *terms = database->terms;
  const Predicate *predicate = database_predicate(database, literal);
  const Signature *signature = &(predicate->base ? predicate->base : predicate)->signature;
  Term variables[MAX_ARITY] = {0}, whole[MAX_ARITY] = {0};
  for (size_t i = 0; i < literal->arity; i++)
    variables[i] = database->variables[literal->args[i]];
  const Term *args = predicate->base ? insert_constants(predicate, variables, whole) : variables;
  if (signature->numerical)
    return numerical_goal(terms, signature->numerical, literal, args);
  Term goal = term_compound(terms, signature->name, args, signature->arity);
  return predicate->denied ? term_compound(terms, term_atom(terms, "\\+"), &goal, 1) : goal;
}

/* With a variable in the call, \+ would not mean "not". */
Answers negation_call(Database *database, const Predicate *predicate, const Term *args) {
  for (size_t i = 0; i < predicate->signature.arity; i++)
    if (term_is_open(args[i]))
      return (Answers){.unfinished = true};
  Answers answers = database_call(database, predicate->denied, args);
  return (Answers){.rows = args,
                   .count = !answers.count && !answers.unfinished,
                   .unfinished = !answers.count && answers.unfinished};
}
