#include "space/literals/reachable.h"

#include "base/hash.h"

#include <math.h>

KHASH_SET_INIT_INT64(met)

typedef struct {
  Reachable *reachable;
  khash_t(met) * met;
  FollowedExample example;
  size_t first, fresh, end; /* the example's values; those from `fresh` on are last round's */
  long work_left;           /* in calls and answers */
  double largest;           /* no larger value is followed */
} Exploration;

static double magnitude(const Terms *terms, Term term) {
  double number;
  return term_to_number(terms, term, &number) ? fabs(number) : term_node(terms, term)->size;
}

static void reach(Exploration *exploration, Term value, Term type) {
  int unseen;
  kh_put(met, exploration->met, (uint64_t)value << 32 | type, &unseen);
  if (unseen)
    VEC_PUSH(exploration->reachable->values, (ReachedValue){value, type, exploration->example});
}

/* A higher-order predicate may take a value apart, and pass the parts on. */
static void reach_parts(Exploration *exploration, Term value) {
  const Terms *terms = exploration->reachable->database->terms;
  for (size_t arity; (arity = term_arity(terms, value)); value = term_args(terms, value)[arity - 1])
    for (size_t i = 0; i < arity; i++) {
      bool is_tail = term_name(terms, value) == terms->cons && i;
      if (!is_tail)
        reach(exploration, term_args(terms, value)[i], ANY_TYPE);
      if (i + 1 < arity)
        reach_parts(exploration, term_args(terms, value)[i]);
    }
}

/* A count that recursion builds up starts from a number that no example need lead to. */
static void reach_row(Exploration *exploration, const Signature *signature, const Term *row) {
  const Task *task = exploration->reachable->database->task;
  for (size_t i = 0; i < signature->arity; i++) {
    if (term_is_open(row[i]) || magnitude(task->terms, row[i]) > exploration->largest)
      continue;
    reach(exploration, row[i], signature->types[i]);
    if (task->forms.count)
      reach_parts(exploration, row[i]);
    bool counts = signature->in_head && task->limits.recursion &&
                  term_kind(task->terms, row[i]) == TERM_INTEGER;
    for (int64_t start = 0; counts && start <= 1; start++)
      reach(exploration, term_integer(task->terms, start), signature->types[i]);
  }
}

static void call(Exploration *exploration, Predicate *predicate, const Term *args) {
  Answers answers = database_call(exploration->reachable->database, predicate, args);
  SeenRows *seen = &exploration->reachable->answers[predicate->id];
  seen->unfinished |= answers.unfinished;
  for (size_t n = 0; n < answers.count && --exploration->work_left >= 0; n++) {
    const Term *row = answers.rows + n * predicate->signature.arity;
    reach_row(exploration, &predicate->signature, row);
    if (!predicate->signature.facts) {
      fact_table_add(&seen->rows, row);
      VEC_PUSH(seen->examples, exploration->example);
    }
  }
}

/* Fills the positions in `unfilled` in every way that uses one of last round's values. */
static void call_on_values(Exploration *exploration, Predicate *predicate, Mode unfilled,
                           bool has_fresh, Term *args) {
  if (!unfilled) {
    if (--exploration->work_left >= 0)
      call(exploration, predicate, args);
    return;
  }
  size_t position = lowest_bit(unfilled);
  Mode rest = unfilled & (unfilled - 1);
  for (size_t i = rest || has_fresh ? exploration->first : exploration->fresh;
       i < exploration->end && exploration->work_left >= 0; i++) {
    ReachedValue reached = exploration->reachable->values.items[i];
    args[position] = reached.value;
    if (types_agree(reached.type, predicate->signature.types[position]))
      call_on_values(exploration, predicate, rest, has_fresh || i >= exploration->fresh, args);
  }
}

/* A call that binds more finds nothing new. Only a predicate with few answers is called on nothing.
 */
static bool binds_least(const Task *task, const Predicate *predicate, Mode mode) {
  if (!is_callable(predicate, mode))
    return false;
  if (!mode)
    return predicate_fanout(predicate, 0) <= (float)task->run->tuning.listable_fanout;
  EACH_BIT (i, mode)
    if (mode != BIT(i) && is_callable(predicate, mode & ~BIT(i)))
      return false;
  return true;
}

static void call_in_each_mode(Exploration *exploration, Predicate *predicate) {
  size_t arity = predicate->signature.arity;
  /* A call that binds everything is only a test. */
  for (Mode mode = exploration->fresh > exploration->first; mode < low_bits(arity); mode++)
    if (binds_least(exploration->reachable->database->task, predicate, mode)) {
      Term args[MAX_ARITY] = {0};
      size_t unbound = 0;
      EACH_BIT (i, low_bits(arity) & ~mode)
        args[i] = exploration->reachable->database->variables[unbound++];
      call_on_values(exploration, predicate, mode, false, args);
    }
}

static double largest_part(const Terms *terms, Term term) {
  double largest = magnitude(terms, term);
  for (size_t arity; (arity = term_arity(terms, term)); term = term_args(terms, term)[arity - 1])
    for (size_t i = 0; i < arity; i++)
      largest = fmax(largest,
                     (i + 1 < arity ? largest_part : magnitude)(terms, term_args(terms, term)[i]));
  return largest;
}

/* Past the depth of one rule, only calls go on. They take the example apart, or count down. */
static void follow_example(Exploration *exploration, const Signature *head,
                           const Example *example) {
  Reachable *reachable = exploration->reachable;
  const Task *task = reachable->database->task;
  const Limits *limits = &task->limits;
  size_t one_rule = MIN(limits->max_body, limits->max_vars);
  size_t depth = limits->recursion || limits->invention || task->forms.count || task->callers.count
                     ? SIZE_MAX
                     : one_rule;
  exploration->largest = INFINITY;
  kh_clear(met, exploration->met);
  exploration->first = exploration->fresh = reachable->values.count;
  reach_row(exploration, head, example->args);
  for (size_t round = 0;
       round < depth && (!round || exploration->fresh < reachable->values.count) &&
       exploration->work_left >= 0 && !run_stopped(task->run);
       round++, exploration->fresh = exploration->end) {
    exploration->end = reachable->values.count;
    if (round == one_rule)
      exploration->largest = largest_part(task->terms, example->atom);
    for (size_t id = 0; id < task->signatures.count; id++)
      if (is_background(&task->signatures.items[id]))
        call_in_each_mode(exploration, reachable->database->predicates.items[id]);
  }
  reachable->cut_short |= exploration->work_left < 0;
}

static void follow_target(Exploration *exploration, const Target *target, const Examples *examples,
                          size_t count) {
  const Task *task = exploration->reachable->database->task;
  long left = task->run->tuning.reach_work;
  size_t done = 0;
  for (; done < count && left > 0; done++) {
    long share = exploration->work_left =
        MAX(task->run->tuning.reach_work_each, left / (long)(count - done));
    const Example *example = &examples->items[done * examples->count / count];
    exploration->example = (FollowedExample){exploration->reachable->followed++,
                                             examples == &target->positives ? example->weight : 0};
    follow_example(exploration, &task->signatures.items[target->signature], example);
    left -= share - exploration->work_left;
  }
  exploration->reachable->cut_short |= done < count;
}

Reachable reachable_new(Database *database, size_t examples) {
  const Task *task = database->task;
  Reachable reachable = {database, .answers = NEW(SeenRows, task->signatures.count)};
  for (size_t id = 0; id < task->signatures.count; id++)
    reachable.answers[id].rows.arity = task->signatures.items[id].arity;
  Exploration exploration = {&reachable, .met = kh_init(met)};
  VEC_EACH (target, task->targets)
    follow_target(&exploration, target, &target->positives, MIN(examples, target->positives.count));
  kh_destroy(met, exploration.met);
  return reachable;
}

void reachable_add_negatives(Reachable *reachable) {
  Exploration exploration = {reachable, .met = kh_init(met)};
  VEC_EACH (target, reachable->database->task->targets)
    follow_target(&exploration, target, &target->negatives, target->negatives.count);
  kh_destroy(met, exploration.met);
}

void reachable_free(Reachable *reachable) {
  for (size_t id = 0; id < reachable->database->task->signatures.count; id++) {
    VEC_FREE(reachable->answers[id].rows.cells);
    VEC_FREE(reachable->answers[id].examples);
  }
  free(reachable->answers);
  VEC_FREE(reachable->values);
}

typedef struct {
  Term type;
  Word *seen;
  Numbers values;
} ValueDomain;

static void admit(ValueDomain *domain, const Term *values, const Term *types, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (types_agree(domain->type, types[i]) && !bitset_has(domain->seen, values[i])) {
      bitset_add(domain->seen, values[i]);
      VEC_PUSH(domain->values, values[i]);
    }
}

static int in_standard_order(const void *a, const void *b, void *terms) {
  return term_compare(terms, *(const Term *)a, *(const Term *)b);
}

Numbers reachable_values(const Reachable *reachable, Term type) {
  const Task *task = reachable->database->task;
  ValueDomain domain = {type, .seen = bitset_new(task->terms->count)};
  VEC_EACH (target, task->targets) {
    const Signature *head = &task->signatures.items[target->signature];
    VEC_EACH (example, target->positives)
      admit(&domain, example->args, head->types, head->arity);
    VEC_EACH (example, target->negatives)
      admit(&domain, example->args, head->types, head->arity);
  }
  VEC_EACH (signature, task->signatures)
    for (size_t row = 0; signature->facts && row < signature->facts->count; row++)
      admit(&domain, fact_table_row(signature->facts, row), signature->types, signature->arity);
  VEC_EACH (reached, reachable->values)
    admit(&domain, &reached->value, &reached->type, 1);
  free(domain.seen);
  if (domain.values.count)
    qsort_r(domain.values.items, domain.values.count, sizeof(Term), in_standard_order, task->terms);
  return domain.values;
}
