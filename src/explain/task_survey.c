#include "explain/task_survey.h"

#include "eval/failed_calls.h"
#include "explain/causes.h"
#include "explain/census.h"
#include "runtime/trials.h"
#include "source/unfold.h"

enum { CENSUS_WORK = 5000000, WORK_PER_LISTED_RULE = 1000 };
static const double PREPARING_SECONDS = 1, SHARE_OF_TIMEOUT = 0.8, NO_HURRY = 1e7;

/* Compares the space with one in which the discovered properties are unused. This is a trial, as
 * that one alone may be past the limit on kinds of literal. */
static void count_rules(Run *run, void *pruned) {
  const Space *space = pruned;
  Options options = run->options;
  run->options.no_pruning |= low_bits(PRUNE_DUPLICATE + 1);
  Space *unpruned = space_new(space->database, false);
  run->options = options;
  json_t *fields = allocated(json_object());
  Census before = {.work_left = CENSUS_WORK}, after = before;
  for (size_t length = 1; unpruned && length <= space->task->limits.max_body; length++) {
    before.count = after.count = 0;
    if (!census_take(&before, unpruned, length) || !census_take(&after, space, length))
      break;
    field_append(fields, "rule_counts",
                 json_pack("{si sI sI}", "size", (int)length + 1, "before",
                           (json_int_t)before.count, "after", (json_int_t)after.count));
  }
  run_publish(run, (Result){duplicate_string(""), fields, true});
}

static json_t *list_rules(const Space *space, long wanted) {
  Program listing = {0};
  Census census = {CENSUS_WORK + WORK_PER_LISTED_RULE * wanted, 0, &listing, (size_t)wanted};
  for (size_t length = 1;
       length <= space->task->limits.max_body && census_take(&census, space, length);)
    length++;
  task_unfold(space->task, &listing);
  json_t *rules = json_array();
  VEC_EACH (clause, listing.clauses) {
    Text text = {0};
    write_program_clause(&text, space->task->terms, clause);
    json_array_append_new(rules, json_taking(&text));
  }
  return rules;
}

/* Building a space may call a slow background many times. It is NULL if that takes too long. */
static Database *prepare(Task *task, Space **space) {
  Run *run = task->run;
  bool waits = run->options.rules || run->options.timeout > 0;
  double seconds = waits ? SHARE_OF_TIMEOUT * run_seconds_left(run) : PREPARING_SECONDS;
  run_limit_time(run, NO_HURRY); /* a reserve counts back from a limit */
  run_reserve(run, run_seconds_left(run) - seconds);
  Database *database = database_new(task);
  *space = run_stopped(run) ? NULL : space_new(database, false);
  database_try_calls(database);
  run_reserve(run, 0);
  run_resume(run);
  return database;
}

json_t *task_survey(Task *task) {
  Space *space;
  Database *database = prepare(task, &space);
  if (run_stopped(task->run))
    return NULL;
  json_t *survey = allocated(json_pack("{si si s[]}", "max_vars", task->limits.max_vars, "max_body",
                                       task->limits.max_body, "problems"));
  if (task->limits.invention)
    json_object_update_new(survey, json_pack("{si si}", "max_invented", task->limits.max_invented,
                                             "max_invented_arity", task_invented_arity(task)));
  add_inventory(survey, database, space);
  find_task_problems(database, json_object_get(survey, "problems"));
  if (space) {
    Trial counting = {.work = count_rules, .data = space};
    trial_run(task->run, &counting);
    json_object_update_new(survey, json_pack("{s[] si}", "rule_counts", "work_limit", CENSUS_WORK));
    json_object_update(survey, counting.outcome.result.fields);
  }
  if (space && task->run->options.rules)
    json_object_set_new(survey, "rules", list_rules(space, task->run->options.rules));
  return survey;
}
