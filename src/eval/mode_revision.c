#include "eval/mode_revision.h"

#include "eval/hidden_values.h"
#include "eval/mode_conflicts.h"

enum { ROWS_FOR_VALUES = 32 };
/* How many times the usual work the check of hidden values may take. */
enum { HIDDEN_WORK_FACTOR = 32 };
/* A search's calls are sampled again if there are new ones, and its turns have grown this much. */
enum { SAMPLING_GROWTH = 4 };

/* Any call against the others made, many on their own values, and a few on all values. */
static const Comparison COMPARISONS[] = {compare_with_memo, compare_on_own_values,
                                         compare_on_values};

/* Returns whether it revised a mode. */
static bool check_all_calls(Database *database, long share) {
  long asked = 0;
  VEC_EACH (predicate, database->predicates)
    asked += was_asked(*predicate);
  if (!asked)
    return false;
  const Tuning *tuning = &database->task->run->tuning;
  long each = (tuning->mode_check_work + database_work(database) / share) / asked /
              (long)COUNT_OF(COMPARISONS);
  long work = 0; /* what one comparison leaves goes to the next */
  TypedValues values = candidate_values(database, ROWS_FOR_VALUES);
  bool revised = false;
  for (size_t i = 0; i < COUNT_OF(COMPARISONS); i++)
    VEC_EACH (predicate, database->predicates)
      if (was_asked(*predicate) && !run_stopped(database->task->run)) {
        work = MAX(work, 0) + each;
        revised |= check_calls_of(database, *predicate, COMPARISONS[i], &values, &work);
      }
  VEC_FREE(values);
  return revised;
}

bool database_check_modes_early(Database *database) {
  const Tuning *tuning = &database->task->run->tuning;
  long work = database_work(database);
  if (++database->turns >= SAMPLING_GROWTH * database->sampled_turn &&
      work > MAX(database->sampled_work, tuning->mode_check_work)) {
    database->sampled_turn = database->turns;
    database->sampled_work = work;
    if (sample_hidden_values(database))
      return database->modes_revised = true;
  }
  if (database->modes_checked || work < tuning->early_mode_check)
    return false;
  database->modes_checked = true;
  return database->modes_revised = check_all_calls(database, tuning->early_mode_check_share);
}

bool database_revise_modes(Database *database) {
  const Tuning *tuning = &database->task->run->tuning;
  long work = HIDDEN_WORK_FACTOR * tuning->mode_check_work +
              database_work(database) / tuning->early_mode_check_share;
  if (!database->modes_revised && !check_all_calls(database, tuning->mode_check_share) &&
      !check_hidden_values(database, work))
    return false;
  database->modes_revised = false;
  database_forget_derived(database);
  return true;
}
