#include "explain/survey.h"

#include "explain/causes.h"
#include "explain/census.h"
#include "explain/inventory.h"
#include "explain/reach.h"

enum { CENSUS_WORK = 5000000, WORK_PER_LISTED_RULE = 1000 };

/* The same space, with the discovered properties unused. It is built for a trial, as it alone may
 * be past the limit on kinds of literal. */
static Space *unpruned_space(Database *database) {
  Task *task = database->task;
  Run *run = task->run;
  Options options = run->options;
  options.no_pruning |= low_bits(PRUNE_DUPLICATE + 1);
  task->run = run_new_trial(run, &options, 0);
  Space *space = space_new_loose(database, false);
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
  space_free(unpruned);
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
  program_free(&listing);
  return rules;
}

static json_t *list_problems(Database *database) {
  json_t *findings = json_array();
  find_contradictions(database, findings);
  find_undefined(database->task, findings);
  find_unreachable(database->task, findings);
  return findings;
}

static json_t *survey(const Space *space) {
  const Task *task = space->task;
  json_t *fields =
      allocated(json_pack("{si si so so so so si}", "max_vars", task->limits.max_vars, "max_body",
                          task->limits.max_body, "predicates", list_predicates(space), "exclusive",
                          list_exclusive(space), "problems", list_problems(space->database),
                          "rule_counts", count_rules(space), "work_limit", CENSUS_WORK));
  if (task->run->options.rules)
    json_object_set_new(fields, "rules", list_rules(space, task->run->options.rules));
  return fields;
}

json_t *task_survey(Task *task) {
  Database *database = database_new(task);
  Space *space = space_new_loose(database, false);
  json_t *fields = space ? survey(space) : NULL;
  space_free(space);
  database_free(database);
  return fields;
}
