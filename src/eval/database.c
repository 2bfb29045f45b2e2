#include "eval/database.h"

#include "eval/shared_calls.h"
#include "prolog/fast/interpreter.h"

Predicate *predicate_new(Database *database, const Signature *signature) {
  Predicate *predicate = NEW(Predicate, 1);
  *predicate = (Predicate){*signature, .relation = signature->facts ? &STORED_FACTS : &PROLOG_CALLS,
                           .base = predicate, .called = predicate};
  if (signature->facts)
    indexed_facts_start(&predicate->stored, signature->facts);
  else {
    predicate->memo = memo_new(database);
    predicate->modes = NEW(ModeProfile, BIT(signature->arity));
  }
  return predicate;
}

static void predicate_free(Predicate *predicate) {
  if (predicate->signature.facts)
    indexed_facts_free(&predicate->stored);
  else {
    free(predicate->modes);
    if (predicate->fallthrough)
      predicate_free(predicate->fallthrough);
  }
  free(predicate);
}

Predicate *database_add(Database *database, const Signature *signature) {
  Predicate *predicate = predicate_new(database, signature);
  predicate->id = (uint32_t)database->predicates.count;
  predicate->head_number = (uint8_t)predicate->id;
  VEC_PUSH(database->predicates, predicate);
  return predicate;
}

static Database *database_start(Task *task, bool spares_slow) {
  Database *database = NEW(Database, 1);
  *database =
      (Database){task, task->terms, .own_terms = task->terms->count,
                 .lock = PTHREAD_MUTEX_INITIALIZER, .tabling_lock = PTHREAD_MUTEX_INITIALIZER};
  for (uint32_t i = 0; i < MAX_VARS; i++)
    database->variables[i] = term_variable(task->terms, i);
  uint32_t *tally = NEW(uint32_t, task->terms->count);
  VEC_EACH (signature, task->signatures) {
    Predicate *predicate = database_add(database, signature);
    if (signature->facts)
      indexed_facts_measure(&predicate->stored, tally);
  }
  free(tally);
  database->interpreter = task->prolog ? interpreter_new(task->prolog, task->terms) : NULL;
  database_profile_modes(database, spares_slow);
  VEC_EACH (target, task->targets)
    if (task->signatures.items[target->signature].definition == HAS_RULES)
      background_add_fallthrough(database, database->predicates.items[target->signature]);
  return database;
}

Database *database_new(Task *task) { return database_start(task, false); }

Database *database_new_sparing(Task *task) { return database_start(task, true); }

static void keep_predicates(Database *database, size_t count) {
  while (database->predicates.count > count)
    predicate_free(database->predicates.items[--database->predicates.count]);
}

void database_forget_derived(Database *database) {
  keep_predicates(database, database->task->signatures.count);
  database->vocabulary = NULL;
}

void database_free(Database *database) {
  if (!database)
    return;
  keep_predicates(database, 0);
  if (database->any_goal)
    predicate_free(database->any_goal);
  VEC_FREE(database->predicates);
  interpreter_free(database->interpreter);
  shared_calls_free(database->shared_calls);
  VEC_FREE(database->deferred);
  VEC_EACH (failed, database->failed_calls)
    free(failed->message);
  VEC_FREE(database->failed_calls);
  arena_free(&database->arena);
  free(database);
}

Term literal_goal(const Database *database, const Literal *literal) {
  Predicate *predicate = database_predicate(database, literal);
  Term variables[MAX_ARITY] = {0};
  for (size_t i = 0; i < literal->arity; i++)
    variables[i] = database->variables[literal->args[i]];
  return predicate->relation->goal(&(Call){(Database *)database, predicate, literal, variables});
}
