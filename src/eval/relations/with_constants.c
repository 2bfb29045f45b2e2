/* Predicates with constants in some places. Over facts, such a predicate has a smaller table of its
 * own. Otherwise it passes each call on to its base. */
#include "eval/derived.h"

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

Term plain_goal(const Call *call) {
  const Signature *base = &call->predicate->base->signature;
  Term whole[MAX_ARITY] = {0};
  return term_compound(call->database->terms, base->name,
                       insert_constants(call->predicate, call->args, whole), base->arity);
}

static CallEnd compute(const Call *call, FactTable *rows, long *work) {
  Predicate *predicate = call->predicate, *base = predicate->base;
  Term whole[MAX_ARITY];
  FactTable wide = {.name = rows->name, .arity = base->signature.arity};
  Call passed = {call->database, base, .args = insert_constants(predicate, call->args, whole)};
  CallEnd end = base->relation->compute(&passed, &wide, work);
  for (size_t row = 0; row < wide.count; row++)
    fact_table_add(rows,
                   select_cells(fact_table_row(&wide, row), free_positions(predicate), whole));
  VEC_FREE(wide.cells);
  return end;
}

const Relation WITH_CONSTANTS = {memo_answer, compute, plain_goal};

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
  if (signature->facts)
    predicate->stored.frugal = true;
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
    predicate->relation = &WITH_CONSTANTS;
    inherit_modes(predicate);
    return predicate;
  }
  size_t column = 0;
  EACH_BIT (i, kept)
    predicate->stored.selectivity[column++] =
        MAX(base->stored.selectivity[i], 1 / (float)MAX(matching.count, 1));
  return predicate;
}

Predicate *derive_guard(Database *database, Predicate *head, Mode fixed, const Term *row) {
  Signature signature = narrow(&head->signature, fixed);
  signature.in_body = false;
  signature.facts =
      narrow_facts(database, &head->signature, fixed, (Answers){.rows = row, .count = 1});
  Predicate *guard = derive(database, &signature, head, fixed, row);
  guard->relation = &GUARD;
  return guard;
}

Predicate *derive_computed(Database *database, const Relation *relation, const Predicate *source,
                           Mode fixed, const Term *row, size_t inputs) {
  Signature signature =
      narrow(&source->signature, (Mode)low_bits(source->signature.arity) & ~fixed);
  signature.in_head = source->signature.in_head;
  signature.directed = true;
  signature.inputs = (Mode)low_bits(inputs);
  assert(!fixed || !source->fixed);
  Predicate *predicate = derive(database, &signature, source->base, source->fixed | fixed,
                                fixed ? row : source->constants);
  predicate->relation = relation;
  for (Mode mode = 0; mode < BIT(signature.arity); mode++)
    predicate->modes[mode] = (ModeProfile){.usable = !(signature.inputs & ~mode), .fanout = 0.9F};
  predicate->restricted = inputs > 0;
  return predicate;
}

Predicate *derive_alike(Database *database, const Relation *relation, Predicate *called) {
  Predicate *predicate =
      derive(database, &called->signature, called->base, called->fixed, called->constants);
  predicate->relation = relation;
  predicate->called = called;
  return predicate;
}

Literal guard_literal(const Database *database, const Rule *rule) {
  Literal literal = {.predicate = rule->guard};
  EACH_BIT (i, guard_positions(database->terms, database->predicates.items[rule->guard]))
    literal.args[literal.arity++] = rule->head.args[i];
  return literal;
}
