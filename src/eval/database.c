#include "eval/database.h"

#include "eval/derived.h"
#include "eval/direct.h"
#include "eval/index.h"

enum { FIRST_MEMO_SLOTS = 16 };

/* `tally` has a zero for each term, before and after. */
static void measure_columns(Predicate *predicate, uint32_t *tally) {
  const FactTable *facts = predicate->signature.facts;
  for (size_t column = 0; facts->count && column < facts->arity; column++) {
    double agreeing = 0;
    for (size_t row = 0; row < facts->count; row++)
      agreeing += 2.0 * tally[fact_table_row(facts, row)[column]]++ + 1;
    for (size_t row = 0; row < facts->count; row++)
      tally[fact_table_row(facts, row)[column]] = 0;
    predicate->selectivity[column] =
        (float)(agreeing / (double)facts->count / (double)facts->count);
  }
}

Predicate *database_add(Database *database, const Signature *signature) {
  Predicate *predicate = NEW(Predicate, 1);
  predicate->signature = *signature;
  predicate->id = (uint32_t)database->predicates.count;
  if (signature->facts)
    predicate->indexes = allocate_zeroed(BIT(signature->arity), sizeof *predicate->indexes);
  else {
    predicate->memo = memo_new(database, FIRST_MEMO_SLOTS);
    predicate->modes = NEW(ModeProfile, BIT(signature->arity));
  }
  VEC_PUSH(database->predicates, predicate);
  return predicate;
}

Database *database_new(Task *task) {
  Database *database = NEW(Database, 1);
  database->task = task;
  database->terms = task->terms;
  database->own_terms = task->terms->count;
  pthread_mutex_init(&database->lock, NULL);
  for (uint32_t i = 0; i < MAX_VARS; i++)
    database->variables[i] = term_variable(task->terms, i);
  uint32_t *tally = NEW(uint32_t, task->terms->count);
  VEC_EACH (signature, task->signatures) {
    Predicate *predicate = database_add(database, signature);
    if (signature->facts)
      measure_columns(predicate, tally);
  }
  free(tally);
  database->direct = task->prolog ? direct_new(database) : NULL;
  database_profile_modes(database);
  return database;
}

void database_free(Database *database) {
  if (!database)
    return;
  VEC_EACH (predicate, database->predicates) {
    free((*predicate)->indexes);
    free((*predicate)->modes);
    free(*predicate);
  }
  VEC_FREE(database->predicates);
  direct_free(database->direct);
  VEC_FREE(database->deferred);
  pthread_mutex_destroy(&database->lock);
  arena_free(&database->arena);
  free(database);
}

Answers literal_call(Database *database, const Literal *literal, const Term *args) {
  Predicate *predicate = database_predicate(database, literal);
  return is_threshold(predicate) ? threshold_call(database, literal, args)
                                 : database_call(database, predicate, args);
}

Answers database_call(Database *database, Predicate *predicate, const Term *args) {
  if (predicate->denied)
    return negation_call(database, predicate, args);
  if (predicate->signature.numerical)
    return arithmetic_call(database, predicate, args);
  if (!predicate->signature.facts)
    return memo_call(database, predicate, args);
  Mode mode = 0;
  for (size_t i = 0; i < predicate->signature.arity; i++)
    mode |= (Mode)!term_is_open(args[i]) << i;
  const Index *index = index_of(database, predicate, mode);
  return index_find(index, args, index->positions);
}
