#include "bias/implied_negatives.h"

#include "base/hash.h"
#include "bias/bias.h"

#include <math.h>

/* A member is its number of terms, and then those. */
static khint_t member_hash(const Term *member) {
  return (khint_t)hash_bytes(member, (1 + *member) * sizeof *member);
}

static bool members_equal(const Term *a, const Term *b) {
  return !memcmp(a, b, (1 + *a) * sizeof *a);
}

KHASH_INIT(row_set, const Term *, char, 0, member_hash, members_equal)

static Term *member_of(const RowSet *set, const Term *row, Term *member) {
  *member = 0;
  EACH_BIT (i, set->positions)
    member[++*member] = row[i];
  return member;
}

bool row_set_has(const RowSet *set, const Term *row) {
  Term member[1 + MAX_ARITY];
  return set->rows && kh_get(row_set, set->rows, member_of(set, row, member)) != kh_end(set->rows);
}

bool row_set_add(RowSet *set, const Term *row) {
  if (row_set_has(set, row))
    return false;
  if (!set->rows)
    set->rows = kh_init(row_set);
  Term *member = arena_allocate(&set->arena, 1 + count_bits(set->positions), sizeof *member);
  kh_put(row_set, set->rows, member_of(set, row, member), &(int){0});
  return true;
}

void row_set_free(RowSet *set) {
  kh_destroy(row_set, set->rows);
  arena_free(&set->arena);
  *set = (RowSet){.positions = set->positions};
}

static ImpliedNegatives *implied_of(Task *task, Target *target) {
  const Signature *signature = &task->signatures.items[target->signature];
  if (target->implied)
    return target->implied;
  ImpliedNegatives *implied = target->implied = NEW(ImpliedNegatives, 1);
  *implied = (ImpliedNegatives){task->terms, signature->name, signature->arity,
                                .listed.positions = (Mode)low_bits(signature->arity)};
  for (size_t i = 0; i < signature->arity; i++)
    implied->typed[i].positions = (Mode)BIT(i);
  return implied;
}

/* Without directions, the last argument is the output. */
static bool declare_functional(Task *task, Target *target, size_t line) {
  Signature *signature = &task->signatures.items[target->signature];
  if (!signature->arity || (signature->directed && signature->inputs == low_bits(signature->arity)))
    return run_bad_input(task->run, task->bias->path, line,
                         "%s cannot be functional, as it has no argument with the direction out",
                         term_string(task->terms, signature->name));
  if (!signature->directed)
    signature->inputs = (Mode)low_bits(signature->arity - 1);
  signature->directed = implied_of(task, target)->functional = true;
  target->implied->asked.positions = signature->inputs;
  return true;
}

static bool declare_for(Task *task, const char *keyword, Term subject) {
  const char *name = term_string(task->terms, subject);
  size_t line = bias_line(task->bias, keyword, *name ? name : NULL);
  bool found = false;
  Nearest nearest = {.wanted = name};
  VEC_EACH (target, task->targets) {
    Term own = task->signatures.items[target->signature].name;
    nearest_offer(&nearest, term_string(task->terms, own));
    if (own != subject)
      continue;
    found = true;
    if (strcmp(keyword, "functional") != 0)
      implied_of(task, target)->closed_world = true;
    else if (!declare_functional(task, target, line))
      return false;
  }
  /* Some of Popper's biases define functional/1 for their own constraints. */
  return found || bias_consults(task->bias, keyword) ||
         run_bad_input(task->run, task->bias->path, line, "%s takes the name of a head_pred%s%s%s",
                       keyword, nearest.name ? "; did you mean " : "",
                       nearest.name ? nearest.name : "", nearest.name ? "?" : "");
}

/* To clingo, the f/2 of functional(f/2) is a division without a value, so it drops the fact. */
static bool check_no_arity(const Task *task, const char *keyword) {
  const Bias *bias = task->bias;
  for (size_t i = 1; i < bias->words.count; i++) {
    const BiasWord *subject = &bias->words.items[i], *before = subject - 1;
    const char *after = subject->start + subject->length;
    if (word_is(before, keyword) && !before->in_body && before->statement == subject->statement &&
        after[strspn(after, " ")] == '/')
      return run_bad_input(task->run, bias->path, subject->line,
                           "%s takes a name without its arity; write %s(%.*s)", keyword, keyword,
                           (int)subject->length, subject->start);
  }
  return true;
}

bool declare_implied_negatives(Task *task) {
  static const char *const KEYWORDS[] = {"functional", "closed_world"};
  for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
    if (!check_no_arity(task, KEYWORDS[i]))
      return false;
    VEC_EACH (subject, bias_facts(task->bias, KEYWORDS[i], 1)->cells)
      if (!declare_for(task, KEYWORDS[i], *subject))
        return false;
  }
  return true;
}

void implied_negatives_free(ImpliedNegatives *implied) {
  if (!implied)
    return;
  for (size_t i = 0; i < implied->arity; i++) {
    VEC_FREE(implied->values[i]);
    row_set_free(&implied->typed[i]);
  }
  row_set_free(&implied->listed);
  row_set_free(&implied->asked);
  VEC_FREE(implied->listed_atoms);
  VEC_FREE(implied->asking);
  free(implied);
}

bool task_implies_negatives(const Task *task) {
  VEC_EACH (target, task->targets)
    if (target->implied)
      return true;
  return false;
}

void implied_set_positives(ImpliedNegatives *implied, const Numbers *atoms) {
  const Terms *terms = implied->terms;
  row_set_free(&implied->asked);
  implied->asking.count = 0;
  VEC_EACH (atom, *atoms)
    if (implied->functional && term_name(terms, *atom) == implied->name &&
        term_arity(terms, *atom) == implied->arity &&
        row_set_add(&implied->asked, term_args(terms, *atom)))
      VEC_PUSH(implied->asking, *atom);
}

/* An atom's fold is the sum of its arguments' shares, so that a fold can be counted. */
static uint32_t fold_share(const ImpliedNegatives *implied, size_t position, Term value) {
  Random random = {hash_step(implied->seed + position, term_node(implied->terms, value)->hash)};
  return random_below(&random, implied->folds);
}

static bool in_closed_world(const ImpliedNegatives *implied, const Term *args) {
  size_t fold = 0;
  for (size_t i = 0; i < implied->arity; i++) {
    if (!row_set_has(&implied->typed[i], args))
      return false;
    fold += implied->folds ? fold_share(implied, i, args[i]) : 0;
  }
  return !implied->folds || (fold % implied->folds == implied->fold) == implied->held_out;
}

bool is_implied_negative(const ImpliedNegatives *implied, const Term *args) {
  return !row_set_has(&implied->listed, args) &&
         (row_set_has(&implied->asked, args) ||
          (implied->closed_world && in_closed_world(implied, args)));
}

static double atoms_in_fold(const ImpliedNegatives *implied) {
  size_t folds = implied->folds;
  double *counts = NEW(double, folds);
  counts[0] = 1;
  for (size_t i = 0; i < implied->arity; i++) {
    double *longer = NEW(double, folds);
    VEC_EACH (value, implied->values[i])
      for (size_t sum = 0, share = fold_share(implied, i, *value); sum < folds; sum++)
        longer[(sum + share) % folds] += counts[sum];
    free(counts);
    counts = longer;
  }
  double count = counts[implied->fold];
  free(counts);
  return count;
}

double count_closed_world(const ImpliedNegatives *implied) {
  double count = 1;
  for (size_t i = 0; i < implied->arity; i++)
    count *= (double)implied->values[i].count;
  if (implied->folds)
    count = implied->held_out ? atoms_in_fold(implied) : count - atoms_in_fold(implied);
  VEC_EACH (atom, implied->listed_atoms)
    count -= in_closed_world(implied, term_args(implied->terms, *atom));
  return count;
}

double count_for_target(const ImpliedNegatives *implied) {
  return implied->functional ? INFINITY : count_closed_world(implied);
}

double count_implied_negatives(const Task *task) {
  double count = 0;
  VEC_EACH (target, task->targets)
    if (target->implied)
      count += count_for_target(target->implied);
  return count;
}
