#include "explain/task_survey.h"

#include "explain/causes.h"
#include "explain/census.h"

enum { CENSUS_WORK = 5000000, WORK_PER_LISTED_RULE = 1000 };
static const double PREPARING_SECONDS = 1, SHARE_OF_TIMEOUT = 0.8;

/* The same space, with the discovered properties unused. It is built for a trial, as it alone may
 * be past the limit on kinds of literal. */
static Space *unpruned_space(Database *database) {
  Task *task = database->task;
  Run *run = task->run;
  Options options = run->options;
  options.no_pruning |= low_bits(PRUNE_DUPLICATE + 1);
  task->run = run_new_trial(run, &options, 0);
  Space *space = space_new(database, false);
  run_free(task->run);
  task->run = run;
  return space;
}

static json_t *count_rules(const Space *space) {
  Space *unpruned = unpruned_space(space->database);
  json_t *counts = json_array();
  Census before = {.work_left = CENSUS_WORK}, after = before;
  for (size_t length = 1; unpruned && length <= space->task->limits.max_body; length++) {
    before.count = after.count = 0;
    if (!census_take(&before, unpruned, length) || !census_take(&after, space, length))
      break;
    json_array_append_new(counts,
                          json_pack("{si sI sI}", "size", (int)length + 1, "before",
                                    (json_int_t)before.count, "after", (json_int_t)after.count));
  }
  return counts;
}

static json_t *list_rules(const Space *space, long wanted) {
  Program listing = {0};
  Census census = {CENSUS_WORK + WORK_PER_LISTED_RULE * wanted, 0, &listing, (size_t)wanted};
  for (size_t length = 1;
       length <= space->task->limits.max_body && census_take(&census, space, length);)
    length++;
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
  Run *trial = task->run = run_new_trial(run, &run->options, seconds);
  Database *database = database_new(task);
  *space = run_stopped(trial) ? NULL : space_new(database, false);
  if (trial->error)
    run_fail(run, trial->error, "%s", trial->error_message);
  task->run = run;
  run_free(trial);
  return database;
}

json_t *task_survey(Task *task) {
  Space *space;
  Database *database = prepare(task, &space);
  if (run_stopped(task->run))
    return NULL;
  json_t *survey = allocated(json_pack("{si si s[]}", "max_vars", task->limits.max_vars, "max_body",
                                       task->limits.max_body, "problems"));
  add_inventory(survey, database, space);
  find_task_problems(database, json_object_get(survey, "problems"));
  if (space)
    json_object_update_new(survey, json_pack("{so si}", "rule_counts", count_rules(space),
                                             "work_limit", CENSUS_WORK));
  if (space && task->run->options.rules)
    json_object_set_new(survey, "rules", list_rules(space, task->run->options.rules));
  return survey;
}
