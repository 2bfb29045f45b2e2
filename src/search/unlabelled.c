#include "search/unlabelled.h"

#include "base/hash.h"
#include "source/typed_values.h"

/* Enough to tell a rule that entails one atom in a thousand from one that entails none. */
enum { FEWEST_DRAWN = 2000, DRAWN_PER_POSITIVE = 10 };

KHASH_SET_INIT_INT(terms)

static bool is_new(khash_t(terms) * seen, Term term) {
  int unseen;
  kh_put(terms, seen, term, &unseen);
  return unseen;
}

/* A column holds values of an argument if it has its type, or, without types, one of its values. */
static bool column_matches(const Signature *signature, size_t column, Term type,
                           const khash_t(terms) * observed) {
  if (type != ANY_TYPE && signature->types[column] != ANY_TYPE)
    return type == signature->types[column];
  for (size_t row = 0; row < signature->facts->count; row++)
    if (kh_get(terms, observed, fact_table_row(signature->facts, row)[column]) != kh_end(observed))
      return true;
  return false;
}

/* In Aleph a type may be a predicate of the background, which lists its values. */
static void add_type_values(const Task *task, Term type, khash_t(terms) * seen, Numbers *domain) {
  if (!task->aleph || type == ANY_TYPE || term_kind(task->terms, type) != TERM_ATOM)
    return;
  FactTable values = {.name = type, .arity = 1};
  list_background_rows(task, &values);
  VEC_EACH (value, values.cells)
    if (is_new(seen, *value))
      VEC_PUSH(*domain, *value);
  VEC_FREE(values.cells);
}

static Numbers argument_domain(const Task *task, const Target *target, size_t position) {
  Term type = task->signatures.items[target->signature].types[position];
  khash_t(terms) *observed = kh_init(terms), *seen = kh_init(terms);
  Numbers domain = {0};
  VEC_EACH (positive, target->positives)
    if (is_new(observed, positive->args[position]) && is_new(seen, positive->args[position]))
      VEC_PUSH(domain, positive->args[position]);
  VEC_EACH (signature, task->signatures)
    for (size_t column = 0; signature->facts && column < signature->arity; column++) {
      size_t rows = column_matches(signature, column, type, observed) ? signature->facts->count : 0;
      for (size_t row = 0; row < rows; row++)
        if (is_new(seen, fact_table_row(signature->facts, row)[column]))
          VEC_PUSH(domain, fact_table_row(signature->facts, row)[column]);
    }
  add_type_values(task, type, seen, &domain);
  kh_destroy(terms, observed);
  kh_destroy(terms, seen);
  return domain;
}

/* Lists every atom over the domains if they are few, and otherwise draws them. */
static Examples unlabelled_atoms(Task *task, const Target *target, const Numbers *domains) {
  const Signature *signature = &task->signatures.items[target->signature];
  size_t wanted = MAX(FEWEST_DRAWN, DRAWN_PER_POSITIVE * target->positives.count), possible = 1;
  for (size_t i = 0; i < signature->arity; i++)
    possible = MIN(possible * domains[i].count, wanted + 1);
  khash_t(terms) *seen = kh_init(terms);
  VEC_EACH (positive, target->positives)
    is_new(seen, positive->atom);
  Random random = {(uint64_t)task->run->options.seed};
  Examples atoms = {0};
  for (size_t n = 0; n < MIN(possible, wanted); n++) {
    Term args[MAX_ARITY];
    for (size_t i = 0, rest = n; i < signature->arity; rest /= domains[i++].count)
      args[i] = domains[i].items[possible > wanted ? random_below(&random, domains[i].count)
                                                   : rest % domains[i].count];
    Term atom = term_compound(task->terms, signature->name, args, signature->arity);
    if (is_new(seen, atom))
      VEC_PUSH(atoms, (Example){atom, 1, term_args(task->terms, atom)});
  }
  kh_destroy(terms, seen);
  return atoms;
}

static void substitute(Task *task, Target *target) {
  const Signature *signature = &task->signatures.items[target->signature];
  char *name = signature_text(task, signature);
  if (target->negatives.count)
    run_warn(task->run, "--cost positive ignores the negative examples of %s", name);
  Numbers domains[MAX_ARITY];
  for (size_t i = 0; i < signature->arity; i++)
    domains[i] = argument_domain(task, target, i);
  VEC_FREE(target->negatives);
  target->negatives = unlabelled_atoms(task, target, domains);
  if (!target->negatives.count && target->positives.count)
    run_warn(
        task->run,
        "the facts name no values for %s beyond its positives, so nothing tells a general rule "
        "from a precise one",
        name);
  for (size_t i = 0; i < signature->arity; i++)
    VEC_FREE(domains[i]);
  free(name);
}

void unlabelled_substitute(Task *task) {
  VEC_EACH (target, task->targets)
    substitute(task, target);
}
