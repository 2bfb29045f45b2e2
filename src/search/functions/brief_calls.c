#include "search/functions/brief_calls.h"

#include "eval/derived.h"

#include <math.h>

/* Intermediate values may be this many times the size of those in the examples. */
enum { SIZE_MARGIN = 4, LEAST_SYMBOLS = 64, LEAST_NUMBER = 1000 };
enum { LEAST_INFERENCES = 2000, INFERENCE_MARGIN = 20, MOST_ANSWERS = 32 };
/* Nanoseconds. */
enum { LOOKUP_WORK = 30, ENTRY_WORK = 150 };

/* The key is only a hash of the call. A collision could cost a program, but never a wrong count. */
KHASH_MAP_INIT_INT64(brief_answers, const Answers *)

static double largest_number(const Terms *terms, Term term) {
  double largest = 0, number;
  for (size_t arity; (arity = term_arity(terms, term)); term = term_args(terms, term)[arity - 1])
    for (size_t i = 0; i + 1 < arity; i++)
      largest = fmax(largest, largest_number(terms, term_args(terms, term)[i]));
  return term_to_number(terms, term, &number) ? fmax(largest, fabs(number)) : largest;
}

BriefCalls brief_calls_new(Database *database) {
  size_t symbols = 0;
  double number = 0;
  VEC_EACH (target, database->task->targets)
    VEC_EACH (positive, target->positives) {
      symbols = MAX(symbols, (size_t)term_node(database->terms, positive->atom)->size);
      number = fmax(number, largest_number(database->terms, positive->atom));
    }
  return (BriefCalls){database, LEAST_SYMBOLS + SIZE_MARGIN * symbols,
                      LEAST_NUMBER + number * number, .known = kh_init(brief_answers)};
}

void brief_calls_free(BriefCalls *calls) {
  kh_destroy(brief_answers, calls->known);
  VEC_FREE(calls->found.cells);
  arena_free(&calls->arena);
}

size_t brief_calls_bytes(const BriefCalls *calls) {
  return calls->arena.total + kh_n_buckets(calls->known) * (sizeof(uint64_t) + sizeof(Answers *));
}

static bool is_modest(const BriefCalls *calls, Term value) {
  const Terms *terms = calls->database->terms;
  double number;
  return !term_is_open(value) && term_node(terms, value)->size <= calls->most_symbols &&
         !(term_to_number(terms, value, &number) && fabs(number) > calls->most_number);
}

/* Leaves the rows in `found`, and returns whether they are all. */
static bool call_base(BriefCalls *calls, Predicate *predicate, const Term *args) {
  Predicate *base = predicate->base;
  FactTable *found = &calls->found;
  *found = (FactTable){base->signature.name, base->signature.arity, 0, found->cells};
  found->cells.count = 0;
  long usual = MAX((long)base->steps_per_call, (long)calls->most_symbols);
  CallLimits limits = {MAX(LEAST_INFERENCES, INFERENCE_MARGIN * usual), MOST_ANSWERS,
                       found->arity * calls->most_symbols};
  limits.inferences = MIN(limits.inferences, call_inferences(calls->database->task->run));
  Term whole[MAX_ARITY];
  return background_try(calls->database, base, insert_constants(predicate, args, whole), limits,
                        found, &calls->work) == CALL_FINISHED &&
         found->count <= MOST_ANSWERS;
}

static const Answers *compute(BriefCalls *calls, Predicate *predicate, const Term *args) {
  static const Answers NONE, UNFINISHED = {.unfinished = true};
  if (!call_base(calls, predicate, args))
    return &UNFINISHED;
  size_t arity = predicate->signature.arity;
  Term rows[MOST_ANSWERS * MAX_ARITY];
  Answers answers = {.rows = rows};
  for (size_t n = 0; n < calls->found.count; n++) {
    Term *row = select_cells(fact_table_row(&calls->found, n), free_positions(predicate),
                             rows + answers.count * arity);
    for (size_t i = 0; i < arity; i++)
      if (term_is_open(args[i]) && !is_modest(calls, row[i]))
        return &UNFINISHED;
    answers.count += !answers_have_row(answers, row, arity);
  }
  if (!answers.count)
    return &NONE;
  answers.rows = arena_copy(&calls->arena, rows, answers.count * arity, sizeof *rows);
  return arena_copy(&calls->arena, &answers, 1, sizeof answers);
}

static Answers remembered(BriefCalls *calls, Predicate *predicate, const Term *args) {
  uint64_t key = hash_step(0, predicate->id);
  for (size_t i = 0; i < predicate->signature.arity; i++)
    key = hash_step(key, args[i]);
  int is_new;
  khint_t slot = kh_put(brief_answers, calls->known, key, &is_new);
  if (is_new) {
    calls->work += ENTRY_WORK;
    kh_value(calls->known, slot) = compute(calls, predicate, args);
  }
  return *kh_value(calls->known, slot);
}

Answers brief_answers(BriefCalls *calls, Predicate *predicate, const Term *args) {
  calls->work += LOOKUP_WORK;
  if (predicate->relation == &PROLOG_CALLS || predicate->relation == &WITH_CONSTANTS)
    return remembered(calls, predicate, args);
  if (is_negated(predicate)) {
    Answers called = brief_answers(calls, predicate->called, args);
    return (Answers){args, !called.count && !called.unfinished, .unfinished = called.unfinished};
  }
  Answers answers = database_call(calls->database, predicate, args);
  answers.unfinished |= answers.threw || answers.open;
  return answers;
}
