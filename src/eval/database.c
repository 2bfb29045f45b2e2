#include "eval/database.h"

#include "prolog/fast/interpreter.h"

Predicate *database_add(Database *database, const Signature *signature) {
  Predicate *predicate = NEW(Predicate, 1);
  *predicate = (Predicate){*signature, (uint32_t)database->predicates.count,
                           signature->facts ? &STORED_FACTS : &PROLOG_CALLS, .base = predicate,
                           .positive = predicate};
  predicate->head_number = (uint8_t)predicate->id;
  if (signature->facts)
    indexed_facts_start(&predicate->stored, signature->facts);
  else {
    predicate->memo = memo_new(database);
    predicate->modes = NEW(ModeProfile, BIT(signature->arity));
  }
  VEC_PUSH(database->predicates, predicate);
  return predicate;
}

Database *database_new(Task *task) {
  Database *database = NEW(Database, 1);
  *database = (Database){task, task->terms, .own_terms = task->terms->count,
                         .lock = PTHREAD_MUTEX_INITIALIZER};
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
  database_profile_modes(database);
  return database;
}

void database_free(Database *database) {
  if (!database)
    return;
  VEC_EACH (predicate, database->predicates) {
    if ((*predicate)->signature.facts)
      indexed_facts_free(&(*predicate)->stored);
    else
      free((*predicate)->modes);
    free(*predicate);
  }
  VEC_FREE(database->predicates);
  interpreter_free(database->interpreter);
  VEC_FREE(database->deferred);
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
