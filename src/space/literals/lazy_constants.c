/* The constants of Aleph's lazy_evaluate/1. Such a predicate computes them itself, when each input
 * is [Positives, Negatives]: the values that it takes in the solutions of the body so far. The
 * bodies are tried shortest first, on all the examples, and every rule may use every constant. */
#include "base/hash.h"
#include "base/numbers.h"
#include "eval/coverage.h"
#include "space/literals/reachable.h"
#include "space/literals/vocabulary.h"

KHASH_SET_INIT_INT(calls)

typedef struct {
  Rule rule;
  Term types[MAX_VARS];
} LazyContext;

typedef struct {
  Database *database;
  Predicate *lazy;
  const Target *target;
  size_t predicates; /* those before the constants from bodies of this length */
  Solver solver;
  long calls;
  bool lost_answers;     /* to a limit on one call */
  khash_t(calls) * seen; /* the calls made, and the rows of constants that they gave */
} LazySearch;

typedef void (*LiteralVisitor)(LazySearch *search, const LazyContext *context, Literal literal,
                               unsigned more);

static bool is_new(LazySearch *search, const Term *args, size_t count) {
  Terms *terms = search->database->terms;
  int unseen;
  kh_put(calls, search->seen, term_list(terms, args, count, terms->nil), &unseen);
  return unseen;
}

static bool is_spent(const LazySearch *search) {
  const Run *run = search->database->task->run;
  return search->calls >= run->tuning.lazy_calls || search->solver.work >= run->tuning.lazy_work ||
         run_stopped(run);
}

/* Visits each way to fill the inputs from `position` on with variables of the context. */
static void each_literal(LazySearch *search, const LazyContext *context, Literal literal,
                         size_t position, LiteralVisitor visit, unsigned more) {
  const Signature *signature = &database_predicate(search->database, &literal)->signature;
  if (position == literal.arity)
    visit(search, context, literal, more);
  else if (!(signature->inputs >> position & 1))
    each_literal(search, context, literal, position + 1, visit, more);
  else
    for (uint8_t v = 0; v < context->rule.variables && !is_spent(search); v++)
      if (types_agree(context->types[v], signature->types[position])) {
        literal.args[position] = v;
        each_literal(search, context, literal, position + 1, visit, more);
      }
}

typedef struct {
  const Literal *literal;
  Mode inputs;
  Numbers values[MAX_ARITY];
} Substitutions;

static bool note_substitution(void *data, const Term *values) {
  Substitutions *found = data;
  EACH_BIT (i, found->inputs)
    VEC_PUSH(found->values[i], values[found->literal->args[i]]);
  return false;
}

/* Sets each input's list of values, and returns their number. */
static size_t list_values(LazySearch *search, const Rule *rule, const Literal *literal,
                          const Examples *examples, Term *lists) {
  Terms *terms = search->database->terms;
  Substitutions found = {literal, .inputs = search->lazy->signature.inputs};
  Plan plan;
  plan_as_written(search->database, rule, &plan);
  Term values[MAX_VARS];
  VEC_EACH (example, *examples)
    solve_each(&search->solver, &plan, bind_example(example, rule->head.arity, values),
               note_substitution, &found);
  size_t count = 0;
  EACH_BIT (i, found.inputs) {
    lists[i] = term_list(terms, found.values[i].items, count = found.values[i].count, terms->nil);
    VEC_FREE(found.values[i]);
  }
  return count;
}

static void add_constants(LazySearch *search, const Term *args) {
  enum { INFERENCES = 10000000, ANSWERS = 100, SYMBOLS = 10000000 };
  const Signature *signature = &search->lazy->signature;
  FactTable answers = {.name = signature->name, .arity = signature->arity};
  Text error = {0};
  CallReport report = prolog_call(search->database->task->prolog, args,
                                  (CallLimits){INFERENCES, ANSWERS, SYMBOLS}, &answers, &error);
  search->solver.work += 100 * report.inferences;
  search->lost_answers |= report.end == CALL_EXCEEDED;
  if (!search->calls++ && report.end != CALL_FINISHED && !answers.count)
    run_warn(search->database->task->run, "the lazy call of %s/%u did not finish%s%.200s",
             term_string(search->database->terms, signature->name), signature->arity,
             error.count ? ": " : "", text_string(&error));
  for (size_t n = 0; n < answers.count; n++) {
    const Term *row = fact_table_row(&answers, n);
    Term constants[MAX_ARITY];
    select_cells(row, signature->must_be_constant, constants);
    size_t count = count_bits(signature->must_be_constant);
    if (!term_is_open(
            term_list(search->database->terms, constants, count, search->database->terms->nil)) &&
        is_new(search, constants, count))
      derive_with_constants(search->database, search->lazy, signature->must_be_constant, row,
                            (Answers){0});
  }
  VEC_FREE(answers.cells);
  VEC_FREE(error);
}

static void call_lazily(LazySearch *search, const LazyContext *context, Literal literal,
                        unsigned more) {
  (void)more;
  const Signature *signature = &search->lazy->signature;
  Terms *terms = search->database->terms;
  const Examples *negatives =
      signature->lazy == LAZY_ON_POSITIVES ? &(Examples){0} : &search->target->negatives;
  Term args[MAX_ARITY], others[MAX_ARITY];
  if (!list_values(search, &context->rule, &literal, &search->target->positives, args))
    return;
  list_values(search, &context->rule, &literal, negatives, others);
  for (size_t i = 0, unbound = 0; i < signature->arity; i++)
    args[i] = signature->inputs >> i & 1
                  ? term_list(terms, (Term[]){args[i], others[i]}, 2, terms->nil)
                  : search->database->variables[unbound++];
  if (is_new(search, args, signature->arity))
    add_constants(search, args);
}

static void try_bodies(LazySearch *search, const LazyContext *context, unsigned more);

/* Each output is a new variable, or one that the body has. */
static void choose_outputs(LazySearch *search, const LazyContext *context, Literal literal,
                           Mode outputs, unsigned more) {
  LazyContext longer = *context;
  search->solver.work += (long)sizeof longer;
  if (!outputs) {
    longer.rule.body[longer.rule.length++] = literal;
    try_bodies(search, &longer, more - 1);
    return;
  }
  size_t position = lowest_bit(outputs);
  Term type = database_predicate(search->database, &literal)->signature.types[position];
  if (longer.rule.variables < MAX_VARS) {
    longer.types[literal.args[position] = longer.rule.variables++] = type;
    choose_outputs(search, &longer, literal, outputs & (outputs - 1), more);
  }
  for (uint8_t v = 0; v < context->rule.variables && !is_spent(search); v++)
    if (types_agree(context->types[v], type)) {
      literal.args[position] = v;
      choose_outputs(search, context, literal, outputs & (outputs - 1), more);
    }
}

static void extend(LazySearch *search, const LazyContext *context, Literal literal, unsigned more) {
  Mode inputs = database_predicate(search->database, &literal)->signature.inputs;
  choose_outputs(search, context, literal, (Mode)low_bits(literal.arity) & ~inputs, more);
}

static void try_bodies(LazySearch *search, const LazyContext *context, unsigned more) {
  for (size_t id = 0; id < search->predicates && !is_spent(search); id++) {
    const Predicate *predicate = search->database->predicates.items[id];
    const Signature *signature = &predicate->signature;
    Literal literal = {.predicate = id, .arity = signature->arity};
    if (!more && predicate == search->lazy)
      each_literal(search, context, literal, 0, call_lazily, 0);
    else if (more && is_background(signature) && !signature->must_be_constant)
      each_literal(search, context, literal, 0, extend, more);
  }
}

/* From each head, with each choice of its constants. */
static void try_heads(LazySearch *search, unsigned length) {
  const Database *database = search->database;
  for (size_t id = 0; id < search->predicates; id++) {
    const Predicate *start = database->predicates.items[id], *head = start->base;
    if (!is_guard(start) &&
        (id >= database->task->targets.count || head->signature.must_be_constant))
      continue;
    LazyContext context = {.rule = {.variables = (uint8_t)head->signature.arity,
                                    .head = head_literal(head->id, head->signature.arity),
                                    .guard = start == head ? 0 : start->id}};
    memcpy(context.types, head->signature.types, sizeof head->signature.types);
    search->target = &database->task->targets.items[head->id];
    try_bodies(search, &context, length);
  }
}

static bool has_inputs_among(const Signature *signature, const Numbers *types) {
  EACH_BIT (i, signature->inputs & ~signature->must_be_constant) {
    bool found = false;
    VEC_EACH (type, *types)
      found |= types_agree(*type, signature->types[i]);
    if (!found)
      return false;
  }
  return true;
}

static void include_types(Numbers *types, const Signature *signature) {
  EACH_BIT (i, low_bits(signature->arity) & ~signature->must_be_constant)
    numbers_include(types, signature->types[i]);
}

/* A rule has its head, the literal, and a chain of others that leads to each of its inputs. */
static size_t least_size_with(const Task *task, const Signature *lazy) {
  Numbers types = {0};
  VEC_EACH (target, task->targets)
    include_types(&types, &task->signatures.items[target->signature]);
  size_t size = 2;
  for (; size <= task->limits.max_body && !has_inputs_among(lazy, &types); size++) {
    Numbers before = {duplicate(types.items, types.count, sizeof(Term)), types.count, types.count};
    VEC_EACH (signature, task->signatures)
      if (signature->in_body && has_inputs_among(signature, &before))
        include_types(&types, signature);
    VEC_FREE(before);
  }
  VEC_FREE(types);
  return size;
}

/* The size of the shortest rule whose constants may be missing, or 0, if all bodies shorter than
 * `tried` were tried. None of those has a threshold or a call. */
static size_t least_untried_size(const Task *task, const Signature *lazy, size_t tried) {
  size_t least = least_size_with(task, lazy), untried = tried + 2;
  VEC_EACH (signature, task->signatures)
    if (signature->numerical || (signature->in_head && signature->in_body))
      untried = MIN(untried, signature->numerical ? least + 1 : 3);
  least = MAX(least, untried);
  return least > task->limits.max_body + 1 ? 0 : least;
}

/* A body may hold the lazy literals that shorter ones gave, of any predicate. */
void derive_lazy_constants(Database *database) {
  const Task *task = database->task;
  VEC(LazySearch) searches = {0};
  for (size_t id = 0; id < task->signatures.count; id++)
    if (is_lazy(&task->signatures.items[id]))
      VEC_PUSH(searches, (LazySearch){database, database->predicates.items[id],
                                      .solver = solver_new(database), .seen = kh_init(calls)});
  size_t tried = 0;
  bool complete = true;
  for (unsigned length = 0; length < task->limits.max_body; length++) {
    size_t predicates = database->predicates.count;
    VEC_EACH (search, searches) {
      search->predicates = predicates;
      try_heads(search, length);
      complete &= !is_spent(search) && !search->lost_answers;
    }
    tried += complete;
  }
  size_t *least = &database->vocabulary->least_lazy_size;
  VEC_EACH (search, searches) {
    size_t size = least_untried_size(task, &search->lazy->signature, tried);
    *least = *least && size ? MIN(*least, size) : *least + size;
    solver_free(&search->solver);
    kh_destroy(calls, search->seen);
  }
  VEC_FREE(searches);
}
